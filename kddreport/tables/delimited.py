"""Delimited text: decided from its head, then parsed in slices by Arrow."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import cast

import numpy as np
import pyarrow as pa
from pyarrow import csv

from kddreport.core.encoding import find_encoding
from kddreport.core.options import Options
from kddreport.errors import InputError
from kddreport.tables.cells import Cells, places_of
from kddreport.tables.dialect import (
    DELIMITER_NAMES,
    SPACES,
    Dialect,
    find_dialect,
    parted_fully,
    without_sep_line,
)
from kddreport.tables.files import LONGEST_LINE, MB, File, check_width
from kddreport.tables.layout import HEAD_ROWS, Layout, find_layout
from kddreport.tables.mending import rectangular
from kddreport.tables.names import unique_names
from kddreport.tables.numbers import BLANKS, QUOTED_NA, Mark, plain_pattern
from kddreport.tables.raw import Job, Part, RawTable
from kddreport.tables.records import RowSpan, all_data, data_rows, may_end_in_footer
from kddreport.tables.slices import Slice, slices, too_long, utf8_pieces
from kddreport.tables.styles import EITHER_MARK, MARKS, SERIAL, FormatDefaults, Styles, wanted_kinds

SLICE = 16 * MB
MANY_COLUMNS = 1_000
HEAD_CELLS = 60_000
GAPS = (*BLANKS, " ", " ?")


@dataclass(frozen=True)
class SliceParser:
    """Turns whole rows of UTF-8 text into a table. Plain data, to be sent wherever the text is."""

    dialect: Dialect
    layout: Layout
    plain: frozenset[int] = frozenset()
    """The columns that Arrow may parse as numbers."""
    decimal: Mark = "."
    na_is_missing: bool = False
    last_row: int | None = None
    quotes_labels: bool = False
    """The file quotes some cells and not others, so a quoted NA is a label."""
    likely_gaps: tuple[str, ...] | None = None
    """Arrow builds a search tree of gaps for each column, so a wide table tries these few first."""
    on_every_core: bool = True
    """So the first slice is parsed. The later ones are parsed side by side, a core to each."""

    def following(self, styles: Styles) -> "SliceParser":
        found = (styles.columns.get(name) for name in unique_names(self.layout.names))
        plain = frozenset(
            place
            for place, style in enumerate(found)
            if style and style.plain and style.decimal == styles.decimal
        )
        later = replace(self, plain=plain, decimal=styles.decimal, on_every_core=False)
        gaps = self.likely_gaps if styles.na_is_missing == self.na_is_missing else None
        return replace(later, na_is_missing=styles.na_is_missing, likely_gaps=gaps)

    def parse(self, text: bytes | memoryview, where: RowSpan) -> tuple[Part, int]:
        """The rows of data, and the number of rows that the text spans."""
        if self.quotes_labels and _may_hold(text, b'"'):
            text = self._with_quoted_na(text)
        has_footer = where.is_last and may_end_in_footer(
            bytes(text[-4000:]).decode(errors="ignore")
        )
        if self.plain and self.last_row is None and not has_footer:
            table = self._by_arrow(text, self.plain)
            if table is not None and all_data(table, self.layout):
                return Part(table), table.num_rows
        text = bytes(text)
        most = None if self.last_row is None else max(self.last_row - where.before, 0)
        # Arrow would make a full row of every empty line.
        dense = text.count(b"\n") * len(self.layout.names) <= 2 * len(text)
        table, mended = self._by_arrow(text, frozenset()) if dense else None, Counter[str]()
        if table is None:
            rows = islice(self.dialect.rows(text.decode()), most)
            table, mended = rectangular(rows, self.layout, where, self.dialect.delimiter)
        table = table.slice(0, most)
        data, left_out = data_rows(table, self.layout, where)
        return Part(data, repairs=mended + left_out), table.num_rows

    def _with_quoted_na(self, text: bytes | memoryview) -> bytes | memoryview:
        edge = re.escape(self.dialect.delimiter) + r"\s"
        cell = re.compile(rf'"NA"(?<![^{edge}]"NA")(?![^{edge}])'.encode())
        return cell.sub(f'"{QUOTED_NA}"'.encode(), text) if cell.search(text) else text

    def _by_arrow(self, text: bytes | memoryview, numbers: frozenset[int]) -> pa.Table | None:
        """Parse quickly, or return `None` if a row or a cell is not as expected."""
        delimiter, width = self.dialect.delimiter, len(self.layout.names)
        if delimiter == SPACES:
            text = bytes(text)
            if self.dialect.quote.encode() in text:
                return None
            text = b"\n".join(b" ".join(line.split()) for line in text.splitlines())
        if self.dialect.padded or not text:
            return None
        kinds = [pa.float64() if place in numbers else pa.string() for place in range(width)]
        names = [str(place) for place in range(width)]
        gaps = self.likely_gaps
        if gaps is None:
            gaps = (*GAPS, *["NA"] * self.na_is_missing)
        try:
            return csv.read_csv(
                pa.py_buffer(text),
                # Arrow pays for each column of each of its blocks.
                csv.ReadOptions(
                    use_threads=self.on_every_core,
                    block_size=max(MB, 2000 * width),
                    column_names=names,
                ),
                csv.ParseOptions(
                    delimiter=delimiter,
                    quote_char=self.dialect.quote,
                    escape_char=self.dialect.escape or False,
                    # Allowing for them costs Arrow a pass.
                    newlines_in_values=_may_hold(text, self.dialect.quote.encode()),
                    ignore_empty_lines=bool(numbers),
                ),
                csv.ConvertOptions(
                    column_types=dict(zip(names, kinds, strict=True)),
                    null_values=gaps,
                    decimal_point=self.decimal,
                ),
            )
        except pa.ArrowInvalid as error:
            stray = re.match(r"In CSV column #(\d+)", str(error))
        if stray and self.likely_gaps is not None:
            return replace(self, likely_gaps=None)._by_arrow(text, numbers)
        # Stray cells in a few columns should not slow down all the others.
        fewer = numbers - {int(stray[1])} if stray else numbers
        may_retry = len(numbers) > len(fewer) >= max(len(self.plain) - 3, 4)
        return self._by_arrow(text, fewer) if may_retry else None


def _may_hold(text: bytes | memoryview, part: bytes) -> bool:
    """A view cannot be searched quickly, but the bytes behind it can."""
    return part in (cast(bytes, text.obj) if isinstance(text, memoryview) else text)


def read_delimited(file: File, options: Options, like: Styles | None) -> RawTable:
    start = file.start(SLICE)
    encoding = find_encoding(_whole_characters(start), options.encoding)
    head = _head_text(file.name, start, encoding, options.header or 0)
    dialect = find_dialect(head, options.delimiter)
    rows, ends, cells = [], [0], 0
    for row, end in islice(dialect.rows_with_ends(without_sep_line(head)), options.last_row):
        rows.append(row)
        ends.append(end)
        check_width(file.name, len(row))
        cells += len(row)
        below = len(rows) - (options.header or 0)
        if below >= HEAD_ROWS or (below >= 6 and cells > HEAD_CELLS):
            break
    rows = parted_fully(rows) if dialect.delimiter == SPACES else rows
    layout = find_layout(file.name, rows, options)
    if len(layout.names) == 1 and not options.delimiter and file.size <= SLICE:
        # Excel quotes whole lines when it has opened a file with the wrong delimiter.
        text = b"".join(piece for piece, _ in utf8_pieces(file, encoding, SLICE)).decode()
        lines = "\n".join(row[0] if row else "" for row in dialect.rows(text))
        if head.startswith('"') and len(next(find_dialect(lines, None).rows(lines), ())) > 1:
            inner = File.of(file.name, lines.encode())
            return read_delimited(inner, replace(options, encoding="utf-8"), like)

    parser = _first_parser(
        SliceParser(dialect, layout, last_row=options.last_row), rows, options, like
    )
    body = head[ends[layout.start] : ends[-1]]
    unquoted = re.sub(r'"[^"]*"', "", body)
    # Where the gaps among numbers are quoted too, quotes tell nothing.
    quotes_labels = re.search(r"\bNA\b" if parser.na_is_missing else r"\w", unquoted) is not None
    parser = replace(parser, quotes_labels=quotes_labels and dialect.quote == '"')
    skip = len(head[: ends[layout.start]].encode())
    size = max(SLICE, min(2000 * len(layout.names), 4 * SLICE))

    def parse(parser: SliceParser, piece: Slice, before: int) -> tuple[Part, int]:
        where = RowSpan(file.name, before, piece.is_last, options.last_row is not None)
        part, spanned = parser.parse(piece.text, where)
        return replace(part, size=piece.size), before + spanned

    def job(parser: SliceParser, piece: Slice, before: int) -> Job:
        return lambda: parse(parser, piece, before)[0]

    opening = next(slices(file, encoding, dialect, size, skip))
    first, after_first = parse(parser, opening, layout.start)

    def rest(styles: Styles) -> Iterator[Job]:
        later, before = parser.following(styles), after_first
        for piece in islice(slices(file, encoding, dialect, size, skip), 1, None):
            yield job(later, piece, before)
            if options.last_row is None:
                # Lines are near enough to rows for a message.
                before += int(np.count_nonzero(np.frombuffer(piece.text, np.uint8) == ord("\n")))
            elif (before := parse(later, piece, before)[1]) >= options.last_row:
                return

    named = {mark: name for name, mark in reversed(DELIMITER_NAMES.items())}
    facts = {
        "format": "delimited text",
        "encoding": encoding,
        "delimiter": named.get(dialect.delimiter, dialect.delimiter),
        "header": str(layout.header),
    }
    # R's write.csv quotes every text but a gap; readr quotes only a label that looks like one.
    has_bare_words = re.search(r"[A-Za-z]{3}", re.sub("TRUE|FALSE|Inf|NaN", "", unquoted))
    quotes_text = head.startswith('"') and '"' in body and not has_bare_words
    as_r_writes = parser.quotes_labels and (quotes_text or '"NA"' in head)
    decimal = parser.decimal if parser.plain or dialect.delimiter != ";" else None
    defaults = FormatDefaults(decimal, parser.na_is_missing or as_r_writes)
    more = None if opening.is_last or after_first >= (options.last_row or np.inf) else rest
    return RawTable(
        layout.names, first, facts, defaults, more, dialect=dialect, header_rows=layout.header_rows
    )


def _whole_characters(start: bytes) -> bytes:
    """A full slice may end inside a character. A separator ends one, at an even place in UTF-16."""
    ends = (end for end in range(SLICE & ~1, 0, -2) if start[end - 1] < ord("0"))
    return start if len(start) < SLICE else start[: next(ends, SLICE)]


def _first_parser(
    parser: SliceParser, rows: Sequence[Sequence[str]], options: Options, like: Styles | None
) -> SliceParser:
    """Guess from the first rows which columns Arrow can parse. A wrong guess costs only time."""
    layout = parser.layout
    body = [row for row in rows[layout.start :] if len(row) == len(layout.names)]
    if not body:
        return parser
    cells = Cells.of(
        [pa.chunked_array([list(chain(*body))], pa.string())], len(body) * len(body[0])
    )
    codes = cells.codes.reshape(len(body), -1)
    bare = {mark: cells.matching(plain_pattern(mark)) for mark in MARKS.values()}
    certain = ~cells.matching(EITHER_MARK)
    points = (bare["."] & ~bare[","] & certain)[codes].any(axis=0).sum()
    commas = (bare[","] & ~bare["."] & certain)[codes].any(axis=0).sum()
    if not (points or commas or options.decimal) and parser.dialect.delimiter == ";":
        return parser
    decimal = MARKS.get(options.decimal) or ("," if commas > points else ".")
    number = bare[decimal] & ~cells.matching(SERIAL)
    plain = (number | cells.among(BLANKS | {"NA"}))[codes].all(axis=0) & number[codes].any(axis=0)
    names = unique_names(layout.names)
    kinds = wanted_kinds(names, options, frozenset(), like)
    places = (int(at) for at in np.flatnonzero(plain) if kinds.get(names[at], "number") == "number")
    uses_na = bool(cells.among(["NA"])[codes[:, plain]].any())
    if len(names) > MANY_COLUMNS:
        seen = cells.texts(places_of(cells.among(GAPS))) + ["NA"] * uses_na
        parser = replace(parser, likely_gaps=tuple(seen))
    return replace(parser, plain=frozenset(places), decimal=decimal, na_is_missing=uses_na)


def _head_text(name: str, start: bytes, encoding: str, header: int) -> str:
    line = max(start.find(b"\n"), start.find(b"\r", 0, MB), 0) or len(start)
    # Enough for a few rows of the widest table.
    size = max(MB // 2, 8 * line, 2000 * header)
    head = start[:size].decode(encoding, "replace").removeprefix("\ufeff")
    if len(re.findall("[\x00-\x08\x0e-\x19]", head[:4000])) > 2 + len(head[:4000]) / 50:
        raise InputError(f"{name} is not a table in a known format. Save it as CSV or xlsx.")
    if len(start) > size:
        head = head[: max(head.rfind("\n"), head.rfind("\r")) + 1] or head
    elif len(start) >= LONGEST_LINE and "\n" not in head and "\r" not in head:
        raise too_long(name)
    return head
