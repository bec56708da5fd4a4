"""Where a table starts among the rows of a file or a sheet, and what its columns are called."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile

from kddreport.core.options import Options
from kddreport.errors import InputError
from kddreport.tables.cells import PADDING, Row, filled
from kddreport.tables.head import Head
from kddreport.tables.names import loose, matching, unique_names
from kddreport.tables.numbers import is_number, is_word

HEAD_ROWS = 150


@dataclass(frozen=True)
class Layout:
    names: tuple[str, ...]
    """They are as written, so some may be blank or repeated."""
    header: int
    """The row of the names, from 1; 0 if there is none."""
    start: int
    """How many rows come before the data."""
    header_rows: tuple[tuple[str, ...], ...]
    """The filled cells of each row of the header, to know it when it comes again."""
    numeric: tuple[int, ...]
    """The places of some columns that hold numbers."""

    def numeric_cells(self, row: Row) -> tuple[str, ...]:
        """What a row has where numbers belong."""
        return tuple(row[place].strip() for place in self.numeric if place < len(row))


def find_layout(name: str, rows: Sequence[Row], options: Options) -> Layout:
    """Find the header among the first rows. If it lacks the target, take the row that names it."""
    layout, target = _layout(name, rows, options.header), options.target
    if options.header is not None or not target or matching(target, unique_names(layout.names)):
        return layout
    if target.isdecimal() and len(target) < 4:
        return layout  # A column's number, miscounted.
    naming = [at for at, row in enumerate(rows) if loose(target) in map(loose, row)]
    # A value that recurs is a class, which people also give as the target.
    if len(naming) != 1 or naming[0] >= layout.start + (not layout.header):
        return layout
    is_full = len(filled(rows[naming[0]])) > len(layout.names) / 2
    return _layout(name, rows, naming[0] + 1) if is_full else layout


def _layout(name: str, rows: Sequence[Row], header: int | None) -> Layout:
    if header and (header > len(rows) or not filled(rows[header - 1])):
        raise InputError(f"Row {header} of {name} is empty. Give --header the row with the names.")
    skipped = header - 1 if header else int(header is None and _starts_with_shape(rows))
    head = Head(rows, skipped)
    if not head.body:
        raise InputError(f"{name} is empty. Check that it was saved or downloaded in full.")
    first = head.first_data(header or 0)
    if header is None and (names_row := head.header_after_metadata(first)):
        return _layout(name, rows, names_row + 1)
    above = [at for at in range(skipped, first) if head.is_header(at)]
    if wholes := [at for at in above if head.coverage(at) > 0.75]:
        # Prose with commas can look like names, but a gap parts it from the real ones.
        gap = max((at for at in range(wholes[-1]) if not head.counts[at]), default=-1)
        top = min(at for at in wholes if at > gap)
        above = [at for at in above if at > gap and (at <= top or head.continues_header(at))]
    if header is None and not head.numeric:
        above = [at for at in head.body if head.counts[at] > head.usual / 2][:1]
        first = above[0]
        above = [] if head.recurs(first) else above
    chosen = skipped if header else max(above, key=head.merit, default=None)
    if header is None and chosen is not None and head.coverage(chosen) < 0.5:
        chosen = None
    if header == 0 or chosen is None:
        width = _usual_length(rows, head.body)
        while first > skipped and (
            head.could_be_data(first - 1, header == 0)
            or (len(rows[first - 1]) == width and head.lacks_only_numbers(first - 1))
        ):
            first -= 1
        width = max(width, _extent(rows[head.body[0]]))
        used = max(_extent(rows[at]) for at in head.body)
        names = tuple(str(place + 1) if place < used else "" for place in range(width))
        return Layout(names, 0, first, (), tuple(at for at in head.numeric if at < width))

    last = chosen
    while last - chosen < 4 and head.continues_header(last + 1):
        last += 1
    lower = list(range(chosen + 1, last + 1))
    upper = list(takewhile(head.may_head_columns, range(chosen - 1, skipped - 1, -1)))[:3]
    upper = [at for at in upper if _extent(rows[at]) <= len(rows[chosen])]
    body = [at for at in head.body if at > last]
    names = _names(rows, chosen, upper, lower, head.numeric)
    width = _usual_length(rows, body) if body else len(names)
    if len(rows[chosen]) + 1 == width and _has_row_names([rows[at] for at in body], width):
        names = ("", *names)
    elif len(rows[chosen]) < width:
        # Cells past the header's end have no name, so they are allowed only while empty.
        extents = [_extent(rows[at]) for at in body]
        width = len(rows[chosen]) if min(extents) > len(rows[chosen]) else width
    names = (*names, *[""] * width)[: max(width, _extent(names))]
    header_rows = tuple(filled(rows[at]) for at in [*upper, chosen, *lower])
    numeric = tuple(place for place in head.numeric if place < len(names))
    return Layout(names, chosen + 1, last + 1, header_rows, numeric)


def _names(
    rows: Sequence[Row], chosen: int, upper: list[int], lower: list[int], numeric: tuple[int, ...]
) -> tuple[str, ...]:
    """The chosen row's names, completed from the other rows of the header."""
    width = max(len(rows[at]) for at in [*upper, chosen, *lower])

    def cells(at: int) -> list[str]:
        row = [cell.strip(PADDING) for cell in rows[at]] + [""] * (width - len(rows[at]))
        # A lone letter beside the names is a footnote mark.
        return row if at == chosen else [re.sub("^[a-z]$", "", cell) for cell in row]

    def distinct(names: list[str]) -> int:
        return len({names[place] for place in numeric if place < width} - {""})

    names = cells(chosen)
    for at in upper:
        if distinct(joined := _under_headings(cells(at), names, names)) > distinct(names) + 1:
            names = joined
    for at in lower[:1]:
        names = _under_headings(names, cells(at), names)
    for at in [*lower, *upper[:1]]:
        names = [name or other for name, other in zip(names, cells(at), strict=True)]
    # NumPy writes its header as a comment.
    names[0] = re.sub(r"^# (?!of )", "", names[0])
    return tuple(names)


def _under_headings(top: Row, bottom: Row, otherwise: Row) -> list[str]:
    """A heading over several columns is written above the first of them, or above each."""
    headings: Iterable[str] = accumulate(top, lambda before, cell: cell or before)
    pairs = list(zip(headings, bottom, strict=True))
    spans = Counter(heading for heading, cell in set(pairs) if cell)
    return [
        f"{heading} {cell}".strip() if cell and spans[heading] > 1 else name
        for (heading, cell), name in zip(pairs, otherwise, strict=True)
    ]


def _starts_with_shape(rows: Sequence[Row]) -> bool:
    """scikit-learn's files start with their numbers of rows and features: `150,4,setosa`."""
    if len(rows) < 3 or len(rows[0]) < 2:
        return False
    count, features, *classes = rows[0]
    if not count.isdecimal() or features != str(len(rows[1]) - 1) or len(count) < 2:
        return False
    below = [row[2:] for row in rows[2:5]]
    return not any(map(is_number, classes)) and all(all(map(is_number, row)) for row in below)


def _extent(row: Row) -> int:
    """The length of a row without its trailing empty cells."""
    return next((place + 1 for place in reversed(range(len(row))) if row[place].strip(PADDING)), 0)


def _usual_length(rows: Sequence[Row], body: list[int]) -> int:
    return Counter(len(rows[at]) for at in body).most_common(1)[0][0]


def _has_row_names(body: list[Row], width: int) -> bool:
    """R writes a name before each row, and none above them."""
    full = [row for row in body if len(row) == width]
    # Names may repeat, if a decimal point shows that the extra cell is not half a number.
    repeat = len({row[0] for row in full}) < len(full)
    if repeat and not (is_word(full[0][0]) and "." in full[0][-1] and is_number(full[0][-1])):
        return False
    return any(row[-1].strip() for row in full)
