"""Rows with too few or too many cells: mended where the cause is plain, or else refused."""

from collections import Counter
from collections.abc import Iterable

import pyarrow as pa

from kddreport.errors import InputError
from kddreport.tables.cells import PADDING, Row, filled, text_table
from kddreport.tables.files import check_size
from kddreport.tables.layout import Layout
from kddreport.tables.numbers import is_number, is_word
from kddreport.tables.records import CREDIT, NOTE, RowSpan


def rectangular(
    rows: Iterable[Row], layout: Layout, where: RowSpan, delimiter: str
) -> tuple[pa.Table, Counter[str]]:
    """Make a table of rows of any length, and count the repairs that it took."""
    width, repairs = len(layout.names), Counter[str]()
    blank = [""] * width
    square: list[Row] = []
    for number, row in enumerate(rows, where.before + 1):
        check_size(where.name, cells=(len(square) + 4) * max(width, 8))
        if len(row) != width:
            cells = filled(row)
            if not cells or cells in layout.header_rows:
                row = [*row, *blank][:width]
            elif len(row) == width - 1 and (shifted := _shifted_back(row, layout, delimiter)):
                row = shifted
                repairs["rows with a lost separator mended"] += 1
            elif _is_remark(row, cells, layout):
                row = [f"# {cells[0]}", *blank[1:]]
            elif mended := _mended(list(row), layout, delimiter, repairs):
                row = mended
            else:
                raise InputError(
                    f"Row {number:,} of {where.name} has {len(row)} cells, but the table has "
                    f"{width} columns. Mend that row (a cell that holds the separator needs "
                    f"quotes), or give --delimiter, --header or --last-row {number - 1}."
                )
        square.append(row)
    return text_table(square, width), repairs


def _mended(
    row: list[str], layout: Layout, delimiter: str, repairs: Counter[str]
) -> list[str] | None:
    width = len(layout.names)
    if len(row) < width:
        # Between runs of spaces, nothing shows which cell is absent.
        if delimiter == " ":
            return None
        if any(layout.names[len(row) :]):
            repairs["short rows filled with missing cells"] += 1
        return row + [""] * (width - len(row))
    while len(row) > width and not row[-1].strip(PADDING):
        row.pop()
    surplus = len(row) - width
    if not surplus:
        return row
    compact = [cell for cell in row if cell.strip(PADDING)]
    if len(compact) == width:
        repairs["rows with a doubled separator mended"] += 1
        return compact
    # A separator inside unquoted text: join the cells again, if that puts the numbers in place.
    for place in sorted(range(width), key=lambda place: not row[place + 1].startswith(" ")):
        parts = row[place : place + surplus + 1]
        if place in layout.numeric or not all(is_word(part.strip()) for part in parts[::surplus]):
            continue
        joined = [*row[:place], delimiter.join(parts), *row[place + surplus + 1 :]]
        numbers = layout.numeric_cells(joined)
        if numbers and not any(is_word(cell) and not cell[0].isdigit() for cell in numbers):
            repairs["rows with a separator inside unquoted text mended"] += 1
            return joined
    return None


def _shifted_back(row: Row, layout: Layout, delimiter: str) -> list[str] | None:
    """A row that lacks a cell, if just one way to restore it puts its numbers in their columns."""
    found = layout.numeric_cells(row)
    if delimiter == " " or not any(map(is_word, found)) or NOTE.match(row[0]):
        return None
    most, best = sum(map(is_number, found)) + 1, dict[tuple[str, ...], list[str]]()
    for place, cell in enumerate(row[: layout.numeric[-1] + 1]):
        pair = cell.split()
        pair = pair if len(pair) == 2 and all(map(is_number, pair)) else ["", cell]
        whole = [*row[:place], *pair, *row[place + 1 :]]
        found = layout.numeric_cells(whole)
        if (count := sum(map(is_number, found))) >= most and not any(map(is_word, found)):
            most, best = count, (best if count == most else {}) | {found: whole}
    return next(iter(best.values())) if len(best) == 1 else None


def _is_remark(row: Row, cells: tuple[str, ...], layout: Layout) -> bool:
    """Whether a row of the wrong length is prose."""
    if len(cells) == 1 and len(layout.names) > 2 and is_word(cells[0]):
        return True
    numeric = layout.numeric_cells(row)
    if any(map(is_number, numeric)):
        return cells[0].startswith("#") or cells[0].endswith(":") or bool(CREDIT.match(cells[0]))
    return bool(NOTE.match(cells[0])) or (
        any(map(is_word, numeric)) and len(cells) < len(layout.names)
    )
