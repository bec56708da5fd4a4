"""Text as codes into a list of labels, which is how a large table waits between its passes.

The list may repeat a label, or hold one that no row has. `Series.array.factorize` gives both as
they are, and a gap has the code -1.
"""

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from kddreport.core.dtypes import TEXT


def with_labels(codes: NDArray[np.integer], labels: pa.Array) -> pa.DictionaryArray:
    """A null among the labels stands for a gap."""
    gaps = np.asarray(labels.is_null())[codes] if labels.null_count else None
    indices = pa.array(codes.astype(np.int32, copy=False), mask=gaps)
    return pa.DictionaryArray.from_arrays(indices, labels.fill_null(""), safe=False)


def as_column(cells: pa.Array) -> pd.api.extensions.ExtensionArray:
    is_coded = pa.types.is_dictionary(cells.type)
    return pd.arrays.ArrowExtensionArray(cells) if is_coded else pd.array(cells, TEXT)


def decoded(frame: pd.DataFrame) -> pd.DataFrame:
    """With all its text as `TEXT`. The very same frame, if none is coded."""
    if not any(isinstance(kind, pd.ArrowDtype) for kind in set(frame.dtypes)):
        return frame
    plain = frame.copy(deep=False)
    for name, kind in frame.dtypes.items():
        if isinstance(kind, pd.ArrowDtype):
            plain[name] = pd.array(pa.array(frame[name]).cast(pa.large_string()), TEXT)
    return plain
