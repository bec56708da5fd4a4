"""Open a table, whatever its form, and hand out its rows in clean blocks."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import pandas as pd
import pyarrow as pa

from kddreport.core.options import Options
from kddreport.core.threads import WORKERS, map_in_order
from kddreport.errors import InputError
from kddreport.tables.cells import Cells
from kddreport.tables.cleaning import Block, clean
from kddreport.tables.files import open_file
from kddreport.tables.formats import read_file
from kddreport.tables.frames import read_frame
from kddreport.tables.hashing import with_keys
from kddreport.tables.names import is_unnamed, loose, matching, unique_names
from kddreport.tables.numbers import is_number, read_number
from kddreport.tables.raw import Job, Part, RawTable
from kddreport.tables.styles import Styles, decide_styles

__all__ = ["Block", "Data", "Source", "open_source"]

Data = str | os.PathLike[str] | pd.DataFrame

READERS = min(WORKERS, 4)
"""Each holds a part three times over: as text, parsed and clean."""


@dataclass(frozen=True)
class Source:
    name: str
    size: int | None
    """The file's bytes as stored, or `None` for a DataFrame."""
    styles: Styles
    raw: RawTable
    places: Sequence[int]
    """Where each column lies in the raw table."""
    inherited: bool = False
    """The kinds of its columns are those of another table."""

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.styles.columns)

    @property
    def facts(self) -> Mapping[str, str]:
        """How the file was read, mostly under the names of the options that would change it."""
        return {**self.raw.facts, "decimal": "comma" if self.styles.decimal == "," else "point"}

    def blocks(self, coded: bool = False) -> Iterator[Block]:
        """Yield the clean blocks in the file's order. A usual file gives one.

        With `coded`, those of a larger file are made ready for many passes: their text is coded,
        and they remember their rows' keys.
        """
        head, rest, foreseen = self.raw.head, self.raw.rest, not self.inherited
        if rest is None:
            yield self.block(head, foreseen)
            return

        def block_of(job: Job | None) -> Block:
            return self.block(job(), False, coded) if job else self.block(head, foreseen, coded)

        blocks = map_in_order(block_of, chain([None], rest(self.styles)), READERS)
        yield from (block for block in blocks if len(block.frame))

    def cleaner(self) -> Callable[..., Block]:
        """Return `block` without the table's head, which is too large to send with every task."""
        return replace(self, raw=RawTable((), Part(pa.table({})), {})).block

    def block(self, part: Part, foreseen: bool, coded: bool = False) -> Block:
        table = part.table
        if len(self.places) < table.num_columns:
            for place in set(range(table.num_columns)).difference(self.places):
                if not _is_blank(table, place):
                    raise InputError(
                        f"Far down {self.name} there are values in column {place + 1}, which "
                        "has no name. Give it one in the header, or mend those rows."
                    )
            table = table.select(self.places)
        block = clean(table, self.styles, coded)
        if not foreseen:
            self._refuse_changed_kinds(block)
        frame = with_keys(block.frame) if coded else block.frame
        return replace(block, frame=frame, size=part.size, repairs=part.repairs)

    def _refuse_changed_kinds(self, block: Block) -> None:
        for name, strays in block.unreadable.items():
            style, read = self.styles.columns[name], block.frame[name].count()
            if strays > read or (style.plain and strays > max(20, read / 10)):
                first = "the training table" if self.inherited else "its first rows"
                as_labels = f"Give --role '{name}=category' to read it as labels"
                raise InputError(
                    f"Column '{name}' of {self.name} has {strays:,} cells that are not "
                    f"{style.kind}s, unlike {first}. {'Mend them' if self.inherited else as_labels}"
                    f", or give --missing '{name}=VALUE' if they stand for missing values."
                )


def open_source(
    data: Data | RawTable, options: Options, like: Source | Styles | None = None
) -> Source:
    """Decide from the head of a table how to read it. "-" is standard input.

    With `like`, these are further rows for that table: the columns get its names and kinds.
    """
    model = like.styles if isinstance(like, Source) else like
    if isinstance(like, Source):
        # The row numbers given for the training table say nothing about this file.
        options = replace(options, last_row=None, header=None if options.header else options.header)
    if isinstance(data, pd.DataFrame | RawTable):
        name, size = "the DataFrame", None
        raw = data if isinstance(data, RawTable) else read_frame(data)
    elif isinstance(data, str | os.PathLike):
        file = open_file(data)
        name, size, raw = file.name, file.size, read_file(file, options, model)
    else:
        raise InputError(f"The data must be a path or a DataFrame, not {type(data).__name__}.")

    names = unique_names(raw.names)
    if model:
        names = _as_in(list(model.columns), names, raw.facts.get("header") == "0")
    table = raw.head.table
    places = [at for at, one in enumerate(names) if not (is_unnamed(one) and _is_blank(table, at))]
    if not places or not table.num_rows:
        raise InputError(
            f"{name} has no rows of data. Check that it is complete; "
            "if its only row is data, give --header 0."
        )
    if len(places) < len(names):
        table, names = table.select(places), tuple(names[place] for place in places)
    if options.target and not model and _names_a_row(options.target, table, names, raw):
        raise InputError(
            f"'{options.target}' names a row of {name}, not a column, so the table seems to be "
            "transposed. Save it with one row for each case and one column for each variable "
            "(in Excel: Paste Special, Transpose; in pandas: frame.T)."
        )
    styles = decide_styles(table, names, options, raw.defaults, model)
    return Source(name, size, styles, raw, places, inherited=model is not None)


def _is_blank(table: pa.Table, place: int) -> bool:
    column = table.column(place)
    if column.type == pa.float64():
        return bool(column.is_null(nan_is_null=True).to_numpy().all())
    return bool(Cells.of([column], table.num_rows).among([""]).all())


def _names_a_row(target: str, table: pa.Table, names: Sequence[str], raw: RawTable) -> bool:
    """Whether the first column lists variables, the target among them."""
    found = matching(target, names)
    if found not in ([], [names[0]]) or len(names) < 5 or table.column(0).type == pa.float64():
        return False
    labels = [loose(label) for label in table.column(0).to_pylist() if label]
    if len(set(labels)) < 0.9 * len(labels):
        return False
    if not found:
        return labels.count(loose(target)) == 1
    # The target's row was taken for the header, or for a part of it.
    rows = (row[1:] for row in raw.header_rows if len(row) > 4 and matching(target, row[:1]))
    has_values = any(len(set(row)) <= len(row) / 2 or all(map(is_number, row)) for row in rows)
    return has_values and not any(map(read_number, labels))


def _as_in(known: Sequence[str], names: Sequence[str], headless: bool) -> tuple[str, ...]:
    """Spell the names as the other table spells them."""
    if headless and len(known) == sum(not is_unnamed(name) for name in names):
        return (*known, *names[len(known) :])
    exact, present = set(known), set(names)
    absent = {loose(name): name for name in known if name not in present}
    return tuple(name if name in exact else absent.pop(loose(name), name) for name in names)
