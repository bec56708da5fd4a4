"""What an engine must offer, and a view of some of its rows."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

import pandas as pd

from kddreport.tables.coded import decoded
from kddreport.tables.source import Block

T = TypeVar("T")
Operation = Callable[[pd.DataFrame], pd.DataFrame]
IndexOf = Callable[[pd.DataFrame], "pd.Index[int]"]
Progress = Callable[[str, float | None], None]
"""A callback that is told what is being done and, if known, the share of it that is done."""

EXACT_ROWS = 200_000
EXACT_CELLS = 25_000_000


def no_progress(stage: str, share: float | None) -> None:
    pass


@dataclass(frozen=True)
class Census:
    """What reading a table counted."""

    rows: int = 0
    columns: int = 0
    unreadable: Counter[str] = field(default_factory=Counter)
    repairs: Counter[str] = field(default_factory=Counter)

    @classmethod
    def of(cls, block: Block) -> "Census":
        return cls(*block.frame.shape, block.unreadable, block.repairs)

    def merge(self, other: "Census") -> "Census":
        return Census(
            self.rows + other.rows,
            max(self.columns, other.columns),
            self.unreadable + other.unreadable,
            self.repairs + other.repairs,
        )

    @property
    def is_large(self) -> bool:
        """Whether to stream it. A short, wide table is held: its cross-products would be larger."""
        is_long = self.rows * self.columns > EXACT_CELLS and self.rows > 10 * self.columns
        return self.rows > EXACT_ROWS or is_long


class ParsedTable(Protocol):
    """Parsed rows, in blocks. Their text may be coded."""

    census: Census

    def map(self, work: Callable[[pd.DataFrame], T]) -> Iterator[T]:
        """The result for each block, in the table's order."""

    def fold(self, summarise: Callable[[pd.DataFrame], T], merge: Callable[[T, T], T]) -> T:
        """Summarise each block, and merge the summaries in order."""

    def prepared(self, operation: Operation, index_of: IndexOf) -> "ParsedTable":
        """The blocks after the operation, each with this index."""


@dataclass(frozen=True)
class Rows:
    """The rows of a table that come through some operations. Whoever holds it sees no others."""

    table: ParsedTable
    operations: tuple[Operation, ...] = ()

    def then(self, operation: Operation) -> "Rows":
        return Rows(self.table, (*self.operations, operation))

    def map(self, work: Callable[[pd.DataFrame], T]) -> Iterator[T]:
        return self.table.map(_after((decoded, *self.operations), work))

    def fold(self, summarise: Callable[[pd.DataFrame], T], merge: Callable[[T, T], T]) -> T:
        return self.table.fold(_after((decoded, *self.operations), summarise), merge)

    def fold_coded(self, summarise: Callable[[pd.DataFrame], T], merge: Callable[[T, T], T]) -> T:
        """Much quicker, for a function that can take text as `tables.coded` describes."""
        return self.table.fold(_after(self.operations, summarise), merge)

    def collect(self) -> pd.DataFrame:
        return pd.concat(self.map(lambda frame: frame), ignore_index=True)


def _after(
    operations: tuple[Operation, ...], work: Callable[[pd.DataFrame], T]
) -> Callable[[pd.DataFrame], T]:
    def run(frame: pd.DataFrame) -> T:
        for operation in operations:
            frame = operation(frame)
        return work(frame)

    return run
