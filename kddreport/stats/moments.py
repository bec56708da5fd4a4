"""Means and cross-products that merge exactly, block by block."""

import operator
from dataclasses import dataclass
from functools import reduce

import numpy as np

from kddreport.core.arrays import CELLS_IN_PRODUCT, Floats, blocks
from kddreport.core.threads import THREADED_COLUMNS, spread


@dataclass(frozen=True)
class Moments:
    rows: int
    mean: Floats
    products: Floats
    """Cross-products about the mean: raw sums of squares would lose every digit at a large mean."""

    @classmethod
    def of(cls, matrix: Floats) -> "Moments":
        mean = matrix.sum(axis=0) / max(len(matrix), 1)

        def products(rows: slice) -> Floats:
            centred = matrix[rows] - mean
            return np.asarray(centred.T @ centred)

        parts = blocks(matrix, CELLS_IN_PRODUCT)
        # A wide matrix's products are too large to hold several, and use every core as it is.
        is_wide = matrix.shape[1] >= THREADED_COLUMNS
        found = map(products, parts) if is_wide else spread(products, parts, len(parts))
        return cls(len(matrix), mean, reduce(operator.iadd, found))

    def merge(self, other: "Moments") -> "Moments":
        rows = self.rows + other.rows
        share = other.rows / max(rows, 1)
        step = other.mean - self.mean
        between = np.outer(step, step) * self.rows * share
        return Moments(rows, self.mean + step * share, self.products + other.products + between)

    @property
    def deviation(self) -> Floats:
        """With divisor n, like `StandardScaler`."""
        return np.sqrt(np.diag(self.products) / self.rows)

    @property
    def correlation(self) -> Floats:
        length = np.sqrt(np.diag(self.products))
        length[length == 0] = 1
        return np.asarray(np.clip(self.products / np.outer(length, length), -1, 1))
