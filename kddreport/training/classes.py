"""The order in which classes are listed."""

import re
from collections.abc import Iterable

import numpy as np

_NEGATIVE_LABEL = re.compile(
    r"(no|not|non|neg|false|benign)(\b|_|[a-z]*ative$)|n$|[否不未非无]", re.I
)


def in_reading_order(classes: Iterable[str]) -> list[str]:
    """Of two classes, the second is the one that a student would call positive."""
    names = sorted(classes, key=_reading_order)
    if len(names) == 2:
        names.sort(key=lambda name: not _NEGATIVE_LABEL.match(name))
    return names


def _reading_order(label: str) -> tuple[float, str, str]:
    """Numbers by value, then words, with any digits in them by value too."""
    is_number = re.fullmatch(r"-?\d+(\.\d+)?", label)
    padded = re.sub(r"\d+", lambda digits: digits[0].zfill(20), label.casefold())
    return float(label) if is_number else np.inf, padded, label
