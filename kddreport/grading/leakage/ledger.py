"""The record of what a program did, and a call that may add to it."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import count

from kddreport.grading.leakage.knowledge import Role
from kddreport.grading.leakage.parsing import CodeLine
from kddreport.grading.leakage.rows import RowPart, Rows, Side, overlap, sources
from kddreport.grading.leakage.values import (
    Const,
    DataTable,
    ModelTrial,
    Statistic,
    StepFit,
    Value,
    as_table,
)

_MOST_STEPS = 400_000
_MOST_EVENTS = 500


class TooMuchWorkError(Exception):
    """The submission is larger than the audit will follow."""


@dataclass
class Ledger:
    """All that was learnt, split and evaluated, in order. The dictionaries are ordered sets."""

    fits: dict[StepFit, None] = field(default_factory=dict)
    trials: dict[ModelTrial, None] = field(default_factory=dict)
    splits: dict[ModelTrial, None] = field(default_factory=dict)
    named_sides: dict[Side, DataTable] = field(default_factory=dict)
    named_splits: dict[ModelTrial, None] = field(default_factory=dict)
    scored: set[ModelTrial] = field(default_factory=set)
    files: dict[str, DataTable] = field(default_factory=dict)
    unread: list[CodeLine] = field(default_factory=list)
    never_called: dict[ast.AST, CodeLine] = field(default_factory=dict)
    guessing: bool = False  # inside a branch that may well not be taken
    choosers: frozenset[Statistic] = frozenset()  # scores of columns that decide the branch
    _steps: int = 0
    _sources: Iterator[int] = field(default_factory=count)

    def spend(self, steps: int = 1) -> None:
        self._steps += steps
        events = max(len(self.fits), len(self.trials), len(self.splits), len(self.named_splits))
        if self._steps > _MOST_STEPS or events > _MOST_EVENTS:
            raise TooMuchWorkError

    @contextmanager
    def searching(self) -> Iterator[None]:
        """Cross-validating until a score stops rising chooses columns, and evaluates nothing."""
        earlier = set(self.trials)
        yield
        for trial in self.trials.keys() - earlier:
            if any(region[-1].side == "fold" for region in trial.rows):
                del self.trials[trial]

    def source(self, side: Side = "some") -> DataTable:
        return DataTable(((RowPart(f"source {next(self._sources)}", side),),))

    def data(self, value: Value | None) -> DataTable:
        """A value that is being used as a data set, and so has rows even if none were seen."""
        table = as_table(value)
        table.rows = table.rows or self.source().rows
        return table

    def name_side(self, side: Side, table: DataTable, line: CodeLine) -> None:
        """Tables called train and test show a split made by hand, should no model be run."""
        self.named_sides[side] = table.copy()
        train, test = self.named_sides.get("train"), self.named_sides.get("test")
        if train and test and not overlap(train.rows, test.rows):
            has_labels = sources(train.rows) == sources(test.rows) and len(test.rows) == 1
            fits = test.fits if has_labels else frozenset()
            self.named_splits[ModelTrial(line, test.rows, train.rows, fits)] = None

    def learn(self, line: CodeLine, role: Role, rows: Rows, around: Rows = ()) -> StepFit:
        fit = StepFit(line, Role.OTHER if self.guessing else role, rows, around)
        self.fits[fit] = None
        return fit


@dataclass(frozen=True)
class Call:
    """A call of a library's function or method."""

    name: str
    args: list[Value]
    keywords: dict[str, Value]
    line: CodeLine
    ledger: Ledger
    invoke: Callable[[Value, list[Value]], Value]

    @property
    def values(self) -> list[Value]:
        return [*self.args, *self.keywords.values()]

    def argument(self, position: int, *names: str) -> Value | None:
        if 0 <= position < len(self.args):
            return self.args[position]
        return next((self.keywords[name] for name in names if name in self.keywords), None)

    def option(self, name: str, position: int = -1) -> object:
        value = self.argument(position, name)
        return value.value if isinstance(value, Const) else None

    def across(self, position: int = -1) -> bool:
        """Whether the call works along each row, not down the columns."""
        return self.option("axis", position) in (1, -1, "columns")

    def on(self, receiver: Value) -> Call:
        """A method call as the function call that does the same."""
        return replace(self, args=[receiver, *self.args])
