"""The table as it was read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from kddreport.core.options import Names, Task
from kddreport.tables.schema import Column

Counts = Mapping[str, int]


@dataclass(frozen=True)
class Dataset:
    rows: int
    """Training and test rows together."""
    rows_without_target: int
    target: str | None
    task: Task | None
    columns: tuple[Column, ...]
    unreadable: Counts
    repairs: Counts
    """Rows of the file that were left out or mended, by cause."""
    missing_codes: Mapping[str, tuple[float, ...]]
    hash: str
    test_hash: str | None
    row_labels: Names = ()
    """The ids that are ignored when equal rows are counted."""
    durations: Names = ()
    """Columns written as spans of time, and read as seconds."""
    bounds: Mapping[str, str] = field(default_factory=dict)
    """By column, one of the cells such as `>20` that were read as their number."""

    @cached_property
    def is_headless(self) -> bool:
        return all(column.name == str(at) for at, column in enumerate(self.columns, 1))
