"""A bounded sample of a large table that does not depend on how it was cut into blocks."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kddreport.core.arrays import Indices
from kddreport.engines.rows import Rows
from kddreport.tables.coded import decoded
from kddreport.tables.hashing import Keys, block_keys, reseeded, row_keys

SAMPLE_ROWS = 20_000
SAMPLE_CELLS = 5_000_000
FEWEST_SAMPLE_ROWS = 2_000
UNUSUAL_ROWS = 500
SPARE = 1.5
"""So many times the sample is foreseen, which allows for a third of the rows being copies."""
_LARGEST_KEY = ~np.uint64(0)


def sample_size(columns: int) -> int:
    return max(min(SAMPLE_ROWS, SAMPLE_CELLS // columns), FEWEST_SAMPLE_ROWS)


@dataclass(frozen=True)
class Sample:
    """Distinct rows in the order of their keys, and how often each occurs."""

    parts: tuple[pd.DataFrame, ...]
    rows: Indices
    """Their places among the parts, which are not copied at every merge."""
    keys: Keys
    copies: NDArray[np.int64]
    checksum: Keys
    """The sum of the keys of all the rows that it was drawn from."""

    @property
    def held(self) -> int:
        return sum(map(len, self.parts))

    @cached_property
    def frame(self) -> pd.DataFrame:
        whole = pd.concat(self.parts) if len(self.parts) > 1 else self.parts[0]
        return decoded(whole.take(self.rows).reset_index(drop=True))

    def compact(self) -> "Sample":
        return replace(self, parts=(self.frame,), rows=np.arange(len(self.rows)))

    def with_repeats(self, most: int, seed: int) -> pd.DataFrame:
        """Repeat the rows as often as they occur, thinned at random if that is too many."""
        count = min(int(self.copies.sum()), most)
        copies = np.random.default_rng(seed).multivariate_hypergeometric(self.copies, count)
        return self.frame.take(np.repeat(np.arange(len(copies)), copies)).reset_index(drop=True)


@dataclass
class Sampler:
    """Keeps the distinct rows with the smallest keys."""

    size: int
    keys_of: Callable[[pd.DataFrame], Keys]
    _largest: np.uint64 = _LARGEST_KEY
    """No larger key can be among them. Knowing that saves copying, and changes no result."""

    @classmethod
    def expecting(cls, rows: float, size: int, keys_of: Callable[[pd.DataFrame], Keys]) -> Self:
        """Keys are uniform, so the number of rows tells how small the kept ones will be."""
        share = SPARE * size / rows
        return cls(size, keys_of, np.uint64(share * 2**64) if share < 1 else _LARGEST_KEY)

    def completed(self, sample: Sample, rows: Rows) -> Sample:
        """Drawn again, if there were fewer distinct rows than expected."""
        if len(sample.keys) == self.size or self._largest == _LARGEST_KEY:
            return sample
        self._largest = _LARGEST_KEY
        return rows.fold_coded(self.summarise, self.merge)

    def summarise(self, frame: pd.DataFrame) -> Sample:
        keys, rows = self.keys_of(frame), np.arange(len(frame))
        every = Sample((frame,), rows, keys, np.ones_like(rows, np.int64), keys.sum(keepdims=True))
        return self._smallest(every).compact()

    def merge(self, one: Sample, other: Sample) -> Sample:
        both = Sample(
            one.parts + other.parts,
            np.concatenate([one.rows, other.rows + one.held]),
            np.concatenate([one.keys, other.keys]),
            np.concatenate([one.copies, other.copies]),
            one.checksum + other.checksum,
        )
        found = self._smallest(both)
        return found.compact() if found.held > 2 * self.size else found

    def _smallest(self, among: Sample) -> Sample:
        keys, copies = among.keys, among.copies
        rows = np.flatnonzero(keys <= self._largest)
        distinct, first, inverse = np.unique(keys[rows], return_index=True, return_inverse=True)
        totals, kept = np.bincount(inverse, copies[rows]).astype(np.int64), slice(self.size)
        if len(distinct) >= self.size:
            self._largest = distinct[self.size - 1]
        return replace(
            among, rows=among.rows[rows[first[kept]]], keys=distinct[kept], copies=totals[kept]
        )


@dataclass(frozen=True)
class Survey:
    """What one pass finds in a large table."""

    frame: pd.DataFrame
    """Distinct rows from all over it, to judge the columns' roles by."""
    checksum: Keys
    """The order of a large table's rows changes no result, so this ignores that order."""


def survey(rows: Rows) -> Survey:
    census = rows.table.census
    sampler = Sampler.expecting(
        census.rows, sample_size(census.columns), lambda frame: reseeded(block_keys(frame), 0)
    )
    sample = sampler.completed(rows.fold_coded(sampler.summarise, sampler.merge), rows)
    return Survey(_with_rare_values(sample.frame, rows), sample.checksum)


def _with_rare_values(frame: pd.DataFrame, rows: Rows) -> pd.DataFrame:
    """A column that is constant or empty in the sample may still have some."""
    doubtful = frame.columns[frame.head(100).nunique() <= 1]
    flat = [name for name in doubtful if frame[name].nunique() <= 1]
    if not flat:
        return frame

    def unusual(*frames: pd.DataFrame) -> pd.DataFrame:
        distinct = pd.concat(frames, ignore_index=True).drop_duplicates(flat)
        return distinct.take(np.argsort(row_keys(distinct[flat]))[:UNUSUAL_ROWS])

    return pd.concat([frame, rows.fold(unusual, unusual)], ignore_index=True).drop_duplicates()
