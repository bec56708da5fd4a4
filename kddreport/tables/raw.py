"""What every format's reader hands on."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import pyarrow as pa

from kddreport.tables.dialect import Dialect
from kddreport.tables.styles import FormatDefaults, Styles

Hint = Literal["index", "code"]


@dataclass(frozen=True)
class Part:
    """Some rows of data, not yet cleaned. Each column is float64 or text."""

    table: pa.Table
    size: int = 0
    repairs: Counter[str] = field(default_factory=Counter)


Job = Callable[[], Part]
"""A part that is cut out but not yet parsed, so that any thread or machine can do that."""


@dataclass(frozen=True)
class RawTable:
    names: Sequence[str]
    """They are as written, so some may be blank or repeated."""
    head: Part
    facts: Mapping[str, str]
    """How the file was read, for `inspect`."""
    defaults: FormatDefaults = field(default_factory=FormatDefaults)
    rest: Callable[[Styles], Iterator[Job]] | None = None
    """The parts after the head, if the table has more."""
    hints: Mapping[str, Hint] = field(default_factory=dict)
    """What the file itself says of a column."""
    dialect: Dialect | None = None
    """Only delimited text has one."""
    header_rows: Sequence[Sequence[str]] = ()
    """For text and sheets, the filled cells of each row that the names were made from."""
