"""Ranks, normal scores and quantile bins of many variables at once, one variable a row."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

FREQUENT = 0.1  # a value that fills this share of the rows gets a bin of its own


@dataclass(frozen=True)
class Ranks:
    """Each run of equal values, as the first and last of its places in sorted order."""

    places: np.ndarray  # where each sorted entry came from, in the flattened input
    first: np.ndarray
    last: np.ndarray

    @classmethod
    def of(cls, variables: np.ndarray) -> Ranks:
        count, rows = variables.shape
        places = np.argsort(variables, axis=1) + rows * np.arange(count)[:, None]
        ordered = variables.ravel()[places]
        edge = np.ones((count, rows + 1), dtype=bool)
        edge[:, 1:-1] = ordered[:, 1:] != ordered[:, :-1]
        starts = np.flatnonzero(edge[:, :-1]).astype(np.int32)
        lengths = np.diff(starts, append=count * rows).astype(np.int32)
        first = np.repeat(starts % rows, lengths).reshape(count, rows)
        return cls(places, first, first + np.repeat(lengths - 1, lengths).reshape(count, rows))

    def mid_ranks(self) -> np.ndarray:
        return self._unsorted((self.first + self.last) / 2)

    def normal_scores(self) -> np.ndarray:
        """The normal quantile of each mid-rank: deaf to outliers, yet as keen as Pearson's r."""
        rows = self.first.shape[1]
        quantiles = ndtri(np.arange(1, 2 * rows) / (2 * rows))
        return self._unsorted(quantiles[self.first + self.last])

    def quantiles(self, count: int) -> np.ndarray:
        """Bin numbers below `count`. Equal values share a bin, so a bin may be empty."""
        return self._unsorted(self._quantiles(count))

    def bins(self, count: int, nominal: np.ndarray) -> np.ndarray:
        """Quantile bins numbered without gaps, frequent values and nominal levels apart."""
        apart = self.last - self.first + 1 >= max(2, FREQUENT * self.first.shape[1])
        apart |= nominal[:, None]
        quantile = self._quantiles(count)
        opens = np.zeros(apart.shape, dtype=bool)
        opens[:, 1:] = (quantile[:, 1:] != quantile[:, :-1]) | apart[:, 1:] | apart[:, :-1]
        opens[:, 1:] &= self.first[:, 1:] != self.first[:, :-1]
        return self._unsorted(np.cumsum(opens, axis=1, dtype=np.int32))

    def _quantiles(self, count: int) -> np.ndarray:
        return np.asarray((self.first + self.last + 1) * count // (2 * self.first.shape[1]))

    def _unsorted(self, ordered: np.ndarray) -> np.ndarray:
        result = np.empty(ordered.size, dtype=ordered.dtype)
        result[self.places] = ordered
        return result.reshape(ordered.shape)


def commonest(codes: np.ndarray, count: int) -> np.ndarray:
    """Renumber levels by frequency, pooling the rarest so that at most `count` remain."""
    _, level, sizes = np.unique(codes, return_inverse=True, return_counts=True)
    place = np.argsort(np.argsort(-sizes, kind="stable"))
    return np.asarray(np.minimum(place, count - 1)[level])
