"""The patterns that tell numbered labels from counts and measurements."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kddreport.core.arrays import Floats, Indices
from kddreport.tables.vocabulary import Name


def thins_out(values: Floats) -> bool:
    """Counts and measurements do at their upper end, and numbered labels do not."""
    return bool((values > values.max() - np.ptp(values) / 4).mean() < 0.08)


@dataclass
class WholeNumbers:
    """A column of three or more different whole numbers."""

    name: Name
    values: Floats
    """In the order of the rows, without the missing ones."""
    distinct: int
    low: float
    high: float
    is_first: bool

    @property
    def rows(self) -> int:
        return len(self.values)

    @property
    def density(self) -> float:
        """The share of its range that occurs."""
        return self.distinct / (self.high - self.low + 1)

    @property
    def is_unique(self) -> bool:
        return self.distinct >= 0.9 * self.rows

    @cached_property
    def steps(self) -> Floats:
        return np.diff(self.values)

    @cached_property
    def counts(self) -> Indices:
        return np.unique(self.values, return_counts=True)[1]

    @property
    def rises(self) -> bool:
        return bool((self.steps >= 0).mean() > 0.95)

    @property
    def is_in_runs(self) -> bool:
        return bool((self.steps != 0).sum() < 1.2 * self.distinct <= 0.9 * self.rows)

    @property
    def is_long(self) -> bool:
        """Numbers of five or more digits, and of about one length."""
        if self.high < 1e4:
            return False
        tenth, median = np.quantile(self.values, [0.1, 0.5])
        return bool(median >= 1e4 and self.high < 10 * max(self.low, tenth))

    @property
    def round_share(self) -> float:
        return float((self.values % 10 == 0).mean())

    @property
    def thins_out(self) -> bool:
        return thins_out(self.values)

    @property
    def is_like_count(self) -> bool:
        """It starts at 0, and each of its first values is rarer than the one before."""
        falls = self.distinct > 3 and bool((np.diff(self.counts[:4]) < 0).all())
        return self.low == 0 and falls and self.thins_out

    @property
    def is_row_number(self) -> bool:
        if not (self.distinct == self.rows >= (8 if self.is_first else 20) and 0 <= self.low <= 1):
            return False
        return bool((self.steps == 1).all())

    @property
    def are_years(self) -> bool:
        return 1500 < self.low < self.high <= 2100

    @property
    def may_be_label(self) -> bool:
        """Neither its name nor its range speaks for a quantity."""
        is_quantity = self.name.is_quantity or (self.are_years and self.name.is_bare)
        return self.low >= 0 and not is_quantity

    @property
    def is_even(self) -> bool:
        """Each value has several rows, and about as many as any other."""
        return bool(max(self.counts.max() / 1.5, 2) <= self.counts.min())

    @property
    def is_short_list(self) -> bool:
        return self.low in (0, 1) and self.density >= 0.6
