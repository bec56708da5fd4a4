"""The target as the statistics see it: class codes or numbers."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from kddreport.stats.correlation import unit_blocks, unit_rows

FEW_CLASSES = 20  # up to here, dense indicators multiply faster than sparse ones


@dataclass(frozen=True)
class Target:
    values: np.ndarray  # class codes from 0, or numbers
    classes: tuple[str, ...] | None  # None for regression; a class may have no row here

    def take(self, rows: np.ndarray | slice) -> Target:
        return Target(self.values[rows], self.classes)

    @cached_property
    def present(self) -> tuple[np.ndarray, np.ndarray]:
        """Class codes renumbered to skip the classes with no row, and each class's size."""
        _, codes, sizes = np.unique(self.values, return_inverse=True, return_counts=True)
        return codes, sizes

    def explained(self, columns: np.ndarray) -> np.ndarray:
        """Per column: η² with the classes, or R² with the number. Constants give 0."""
        if self.classes is None:
            return np.asarray(_pearson(columns, self.values) ** 2)
        sums = np.vstack([self.class_sums(unit) for unit in unit_blocks(columns.T)])
        return np.asarray(np.minimum((sums**2 / self.present[1]).sum(axis=1), 1.0))

    def balanced_explained(self, columns: np.ndarray) -> np.ndarray:
        """Per column: η² as if the classes were equally large."""
        unit, sizes = unit_rows(columns.T), self.present[1]
        means, squares = self.class_sums(unit) / sizes, self.class_sums(unit**2) / sizes
        total = squares.mean(axis=1) - means.mean(axis=1) ** 2
        return np.asarray(means.var(axis=1) / np.where(total > 0, total, np.inf))

    def class_sums(self, variables: np.ndarray) -> np.ndarray:
        """For each variable, given as a row, its sum in each class that is present."""
        return np.asarray(self._indicators @ variables.T).T

    @cached_property
    def _indicators(self) -> np.ndarray | csr_array:
        codes, sizes = self.present
        indicators = membership(codes, len(sizes))
        return indicators if len(sizes) > FEW_CLASSES else indicators.toarray()

    def correlation(self, columns: np.ndarray) -> np.ndarray | None:
        """Pearson's r with the number, or with the second of two classes; else None."""
        if self.classes is not None and len(self.classes) > 2:
            return None
        return _pearson(columns, self.values)


def membership(codes: np.ndarray, groups: int) -> csr_array:
    """A row for each group, so that a product with it sums that group's rows."""
    return csr_array((np.ones(len(codes)), (codes, np.arange(len(codes)))), (groups, len(codes)))


def _pearson(columns: np.ndarray, values: np.ndarray) -> np.ndarray:
    number = unit_rows(values)
    r = np.concatenate([unit @ number for unit in unit_blocks(columns.T)])
    return np.asarray(np.clip(r, -1.0, 1.0))
