"""Categories as 0/1 columns."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kddreport.core.arrays import Floats, Indices, Mask

MOST_LEVELS = 30


def indicated_levels(counts: Indices) -> Indices:
    """The levels that get a column, in order: the commonest, but only the second of two."""
    if len(counts) == 2:
        return np.array([1])
    return np.sort(np.argsort(-counts, kind="stable")[:MOST_LEVELS])


@dataclass(frozen=True)
class Design:
    """Numeric columns, then the indicators of the nominal ones."""

    matrix: Floats
    owners: Indices
    """For each column of the matrix, the position of the column that it came from."""
    levels: Indices
    """For each column of the matrix, the level that it indicates, or -1."""

    @classmethod
    def of(cls, columns: Floats, nominal: Mask) -> Self:
        if not nominal.any():
            return cls(columns, np.arange(len(nominal)), np.full(len(nominal), -1))
        parts, owners = [columns[:, ~nominal]], [np.flatnonzero(~nominal)]
        levels = [np.full(len(owners[0]), -1)]
        for at in np.flatnonzero(nominal):
            codes, counts = np.unique(columns[:, at], return_counts=True)
            shown = codes[indicated_levels(counts)]
            parts.append((columns[:, [at]] == shown).astype(float))
            owners.append(np.full(len(shown), at))
            levels.append(shown.astype(np.intp))
        return cls(np.hstack(parts), np.concatenate(owners), np.concatenate(levels))

    def by_owner(self, scores: Floats, combine: np.ufunc) -> Floats:
        totals = np.zeros(self.owners.max() + 1)
        combine.at(totals, self.owners, scores)
        return totals
