"""Cells of a sheet that are merged over several rows, and hold for each of them."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from python_calamine import CalamineSheet, CalamineWorkbook, MergedCellsNotSupported

from kddreport.tables.cells import filled

_ODF = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class Merge(NamedTuple):
    column: int
    top: int
    bottom: int


def load_with_merges(
    book: CalamineWorkbook, name: str, content: bytes
) -> tuple[CalamineSheet, list[Merge]]:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merges = [Merge(left, top, bottom) for (top, left), (bottom, _) in sheet.merged_cell_ranges]
    except MergedCellsNotSupported:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        merges = list(_merges_in_ods(name, content))
    return sheet, [merge for merge in merges if merge.bottom > merge.top]


def fill_down(rows: Sequence[list[str]], merges: Sequence[Merge]) -> None:
    """A row with no cell of its own stays blank: it is only the lower half of a tall one."""
    has_cells = [bool(filled(row)) for row in rows] if merges else []
    for column, top, bottom in merges:
        for at in range(top + 1, min(bottom + 1, len(rows))):
            if has_cells[at] and column < len(rows[at]):
                rows[at][column] = rows[top][column]


def _merges_in_ods(sheet: str, content: bytes) -> Iterator[Merge]:
    """The reader of workbooks does not report them for this format."""
    from lxml import etree

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        xml = archive.read("content.xml")
    if not re.search(rb'number-rows-spanned="(?!1")', xml):
        return
    tables = etree.fromstring(xml, etree.XMLParser(resolve_entities=False)).iter(f"{_ODF}table")
    table = next(one for one in tables if one.get(f"{_ODF}name") == sheet)
    top = 0
    for row in table.iter(f"{_ODF}table-row"):
        column = 0
        for cell in row:
            if height := cell.get(f"{_ODF}number-rows-spanned"):
                yield Merge(column, top, top + int(height) - 1)
            column += int(cell.get(f"{_ODF}number-columns-repeated", "1"))
        top += int(row.get(f"{_ODF}number-rows-repeated", "1"))
