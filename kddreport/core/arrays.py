"""The kinds of array that pass between stages, and how to work on large ones in little memory."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

CELLS_IN_CACHE = 2**15
CELLS_IN_PRODUCT = 2**21
"""A matrix product manages the cache itself, and is quicker on long blocks."""


def blocks(matrix: Floats, cells: int = CELLS_IN_CACHE) -> list[slice]:
    """Runs of rows with about so many cells. There is at least one."""
    count, step = len(matrix), max(cells // max(matrix.shape[1], 1), 1)
    return [slice(start, start + step) for start in range(0, max(count, 1), step)]


def side_by_side(parts: Iterable[Floats], rows: int, columns: int) -> Floats:
    """As `np.hstack`, which would hold all the parts at once."""
    matrix, start = np.empty((rows, columns), order="F"), 0
    for part in parts:
        matrix[:, start : (start := start + part.shape[1])] = part
    return matrix


def columnwise(summary: Callable[[Floats], Floats]) -> Callable[[Floats], Floats]:
    """Summarise a few columns at a time, so that the copies made on the way stay in the cache."""
    return lambda matrix: np.concatenate([summary(matrix[:, some]) for some in blocks(matrix.T)])


@columnwise
def medians(values: Floats) -> Floats:
    """Of each column. This equals `nanmedian`, which loops over the columns in Python."""
    ordered = np.sort(values, axis=0)
    present, columns = (~np.isnan(values)).sum(axis=0), np.arange(values.shape[1])
    return np.asarray((ordered[(present - 1) // 2, columns] + ordered[present // 2, columns]) / 2)
