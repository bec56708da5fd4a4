"""The columns as the screens of structure compare them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from kddreport.core.arrays import Floats, Indices
from kddreport.tables.roles import Column
from kddreport.tables.schema import Schema
from kddreport.tables.vocabulary import Name
from kddreport.tables.whole_numbers import thins_out

MOST_FIELDS = 40
"""Of each kind. Those that give a wide table its structure lie at its ends."""
FIRST_ROWS = 3000
"""The signs that need the order of the rows read only so many."""


@dataclass(eq=False)
class Field:
    column: Column
    cells: "pd.Series[str]"

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def role(self) -> str:
        return self.column.role

    @cached_property
    def said(self) -> Name:
        return Name(self.name)

    @cached_property
    def numbers(self) -> Floats | None:
        return self.cells.to_numpy(float) if self.cells.dtype == "float64" else None

    @cached_property
    def is_whole(self) -> bool:
        return self.numbers is not None and not (np.floor(self.numbers) < self.numbers).any()

    @cached_property
    def codes(self) -> Indices:
        """A number for each value, and -1 for a gap."""
        return pd.factorize(self.cells)[0]

    @cached_property
    def counts(self) -> Indices:
        return np.bincount(self.codes[self.codes >= 0])

    @property
    def levels(self) -> int:
        return len(self.counts)

    @cached_property
    def filled(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def _present(self) -> Floats:
        assert self.numbers is not None
        return np.asarray(self.numbers[~np.isnan(self.numbers)])

    @property
    def lowest(self) -> float:
        return float(self._present.min(initial=np.inf))

    @property
    def density(self) -> float:
        """The share of the whole numbers in its range that occur."""
        return self.levels / float(np.ptp(self._present) + 1)

    @property
    def thins_out(self) -> bool:
        return thins_out(self._present)

    @cached_property
    def is_sorted(self) -> bool:
        steps = np.diff(self._present)
        rises, falls = (steps > 0).sum(), (steps < 0).sum()
        return bool(min(rises, falls) <= 0.1 * (rises + falls))

    @cached_property
    def is_in_runs(self) -> bool:
        """The rows of each value lie together."""
        runs = int((np.diff(self.codes[self.codes >= 0]) != 0).sum()) + 1
        return runs <= 1.1 * self.levels < self.filled

    @cached_property
    def changes(self) -> Indices:
        """Those of the first rows that differ from the row above."""
        first = self.cells[:FIRST_ROWS]
        codes = pd.factorize(first)[0] if self.numbers is None else np.nan_to_num(first.to_numpy())
        return np.flatnonzero(codes[1:] != codes[:-1]) + 1

    @cached_property
    def pairs(self) -> tuple[Indices, Indices]:
        """Each row whose value has occurred before, and the last row in which it did."""
        order = np.argsort(self.codes, kind="stable")
        ordered = self.codes[order]
        same = (ordered[1:] == ordered[:-1]) & (ordered[1:] >= 0)
        return order[1:][same], order[:-1][same]

    @cached_property
    def agreement(self) -> float:
        """The chance that two rows have the same value."""
        return float(
            (self.counts * (self.counts - 1.0)).sum() / max(self.filled**2 - self.filled, 1)
        )

    def is_constant_within(self, other: "Field") -> bool:
        """Beyond chance, which a nearly constant column also meets."""
        later, earlier = (self.codes[rows[:2000]] for rows in other.pairs)
        known = (later >= 0) & (earlier >= 0)
        changes = (later != earlier)[known].sum()
        by_chance = known.sum() * (1 - self.agreement)
        return bool(by_chance >= 8 and changes <= 0.01 * by_chance)


@dataclass(frozen=True)
class Fields:
    """A bounded choice of a table's columns. The target is never among them."""

    frame: pd.DataFrame
    fields: tuple[Field, ...]
    share: float
    """Of the table's rows that `frame` holds: less than 1 for the unordered sample of a stream."""

    @classmethod
    def of(cls, frame: pd.DataFrame, schema: Schema, share: float) -> "Fields":
        idle = ("target", "constant", "empty")
        chosen = set()
        for roles in (("measure", "excluded"), ("flag",), ("id", "date"), ("category", "text")):
            names = schema.named(*roles)
            chosen |= {*names[: MOST_FIELDS * 3 // 4], *names[-MOST_FIELDS // 4 :]}
        chosen -= set(schema.blank_is_zero)
        columns = [one for one in schema.columns if one.name in chosen and one.role not in idle]
        return cls(frame, tuple(Field(one, frame[one.name]) for one in columns), share)

    def __iter__(self) -> Iterator[Field]:
        return iter(self.fields)

    @property
    def candidates(self) -> list[Field]:
        return [one for one in self.fields if one.role in ("measure", "flag", "category")]

    def repeat_share(self, rows: int, distinct: int) -> float:
        """The share of the table's rows that repeat another's value.

        A sample holds both rows of a pair less often than it holds one.
        """
        return min((rows - distinct) / max(rows, 1) / self.share, 1.0)
