"""Bounding the rows that a computation sees."""

import numpy as np

from kddreport.core.arrays import Indices


def thinned(rows: Indices, most: int, seed: int) -> Indices:
    """The rows, or a seeded sample of them in their own order."""
    if len(rows) <= most:
        return rows
    return np.sort(np.random.default_rng(seed).choice(rows, most, replace=False))
