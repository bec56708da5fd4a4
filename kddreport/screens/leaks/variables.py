"""Columns and the target in the one form that every sign of a leak reads."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, SupportsFloat

import numpy as np
import pandas as pd

from kddreport.core.arrays import Floats, Indices, Mask

EXACT = 0.995  # an agreement that honest labels do not reach: a mushroom's odour has 0.97
FEWEST_TELLING = 8  # rows off the commonest value; fewer agree with something by luck


@dataclass(frozen=True)
class Variable:
    name: str
    values: Floats
    """Numbers, or the positions of `labels`. A gap is NaN."""
    labels: tuple[str, ...] | None = None

    @classmethod
    def of(cls, column: "pd.Series[Any]") -> Self:
        if column.dtype == "float64":
            return cls(str(column.name), column.to_numpy())
        codes, labels = pd.factorize(column, sort=True)
        return cls(str(column.name), np.where(codes < 0, np.nan, codes), tuple(labels))

    def take(self, rows: Mask) -> Self:
        return self if rows.all() else replace(self, values=self.values[rows])

    @property
    def is_measure(self) -> bool:
        return self.labels is None

    @property
    def is_flag(self) -> bool:
        return len(self.labels or ()) == 2

    @cached_property
    def filled(self) -> Mask:
        return ~np.isnan(self.values)

    @cached_property
    def codes(self) -> Indices:
        """Distinct values numbered in order, with the gaps last."""
        return np.unique(self.values, return_inverse=True)[1]

    @cached_property
    def counts(self) -> Indices:
        return np.bincount(self.codes)

    @property
    def levels(self) -> int:
        return len(self.counts)

    @property
    def telling(self) -> int:
        """The rows off the commonest value, which are those that a blind guess gets wrong."""
        return int(len(self.values) - self.counts.max(initial=0))

    @cached_property
    def ranks(self) -> Floats:
        return np.asarray((np.cumsum(self.counts) - self.counts / 2)[self.codes])

    @cached_property
    def numbers(self) -> Floats | None:
        """As quantities: labels that spell numbers count as those, and other flags as 0 and 1."""
        if self.labels is None:
            return self.values
        try:
            spelt = np.array([*map(float, self.labels), np.nan])
        except ValueError:
            return self.values if self.is_flag else None
        return np.asarray(spelt[np.nan_to_num(self.values, nan=-1).astype(int)])


@dataclass(frozen=True)
class Context:
    subjects: int
    """How many independent things the rows describe."""
    is_series: bool
    neighbours: tuple[Floats, ...] = ()
    """The target in the table's row above each row, and in the row below, if it is a number."""
    beside: tuple[str, ...] = ()
    """The columns that stand next to the target."""
    names: tuple[str, ...] = ()
    """All the columns that are judged."""


def agreement(misses: SupportsFloat, telling: int) -> float:
    """1 if a rule never fails, and 0 if it does no better than a blind guess."""
    return max(1 - float(misses) / telling, 0.0) if telling >= FEWEST_TELLING else 0.0
