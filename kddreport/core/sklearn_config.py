"""Keeping a notebook's scikit-learn settings out of our own fits."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext


@contextmanager
def plain_arrays() -> Iterator[None]:
    """Under `set_config(transform_output="pandas")`, transformers would hand us frames."""
    # Whoever set it has imported scikit-learn, which a default run must not wait for.
    sklearn = sys.modules.get("sklearn")
    with sklearn.config_context(transform_output="default") if sklearn else nullcontext():
        yield
