"""Workbooks: xlsx, xls, xlsb and ods."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from kddreport.core.options import Options
from kddreport.errors import InputError
from kddreport.tables.cells import cell_text, filled, text_table
from kddreport.tables.delimited import read_delimited
from kddreport.tables.files import (
    DAMAGE,
    MOST_CELLS_IN_MEMORY,
    File,
    check_packing,
    check_size,
    damaged,
)
from kddreport.tables.layout import HEAD_ROWS, find_layout
from kddreport.tables.merges import fill_down, load_with_merges
from kddreport.tables.names import matching, quoted
from kddreport.tables.raw import Part, RawTable
from kddreport.tables.records import RowSpan, data_rows
from kddreport.tables.styles import Styles

_DAMAGE = (CalamineError, OverflowError, *DAMAGE)
_DIMENSION = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]+)(\d+)"[^>/]*>(?!</)')


def read_workbook(file: File, options: Options, like: Styles | None) -> RawTable:
    content = file.whole()
    with _reading(file.name):
        if content.startswith(b"PK"):
            _check_limits(file.name, content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        chosen, others = _choose(file.name, book, options, like)
        sheet, merges = load_with_merges(book, chosen, content)
        rows = _rows(sheet, options.last_row)
    name = f"{file.name} (sheet '{sheet.name}')"
    facts = {"format": "workbook", "sheet": sheet.name}
    facts |= {"other sheets": quoted(others)} if others else {}
    if sheet.width == 1:
        # Excel leaves each line in one cell when it opens a CSV file with the wrong delimiter.
        lines = File.of(name, "\n".join(row[-1] for row in rows).encode())
        raw = read_delimited(lines, replace(options, encoding="utf-8"), like)
        return replace(raw, facts={**raw.facts, **facts})
    layout = find_layout(name, rows[: HEAD_ROWS + (options.header or 0)], options)
    fill_down(rows, [merge for merge in merges if merge.top >= layout.start])
    where = RowSpan(name, layout.start, end_is_given=options.last_row is not None)
    table, repairs = data_rows(text_table(rows[layout.start :], len(layout.names)), layout, where)
    facts["header"] = str(layout.header)
    part = Part(table, file.size, repairs)
    return RawTable(layout.names, part, facts, header_rows=layout.header_rows)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except BaseException as error:  # A panic in the Rust reader has no class to import.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        raise damaged(name, error) from None


def _rows(sheet: CalamineSheet, most: int | None) -> list[list[str]]:
    rows = sheet.to_python(skip_empty_area=False, nrows=most) if sheet.height else []
    return [list(map(cell_text, row)) for row in islice(rows, most)]


def _choose(
    name: str, book: CalamineWorkbook, options: Options, like: Styles | None
) -> tuple[str, list[str]]:
    """Name the first sheet with the target and a fair share of the cells, and the others."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    candidates = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    asked = matching(options.sheet or "", names)
    # The sheet that was named for the training table need not exist in the test table's file.
    if options.sheet and not asked and not (like and len(names) == 1):
        raise InputError(
            f"{name} has no sheet '{options.sheet}'. Give --sheet {quoted(names, 'or')}."
        )
    load = partial(book.get_sheet_by_name, load_merged_cells=False)
    if len(candidates := asked[:1] or candidates or names) > 1:
        merits = {one: _merit(load(one), options) for one in candidates}
        has_target, most = max(merits.values())
        candidates = [one for one in candidates if merits[one] >= (has_target, most / 2)]
    return candidates[0], [one for one in names if one != candidates[0]]


def _merit(sheet: CalamineSheet, options: Options) -> tuple[bool, float]:
    head = _rows(sheet, HEAD_ROWS)
    with suppress(InputError):
        layout = find_layout(sheet.name, head, options)
        cells = sum(len(filled(row)) for row in head) * max(sheet.height / len(head), 1)
        has_target = bool(options.target and matching(options.target, layout.names))
        # Lists of contents and of variables hold words alone.
        return has_target, cells * (1 if len(layout.numeric) > 1 else 0.2)
    return False, 0


def _check_limits(name: str, content: bytes) -> None:
    """The reader holds a sheet as a full grid, so one far cell could take all the memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        unpacked = sum(entry.file_size for entry in archive.infolist())
        check_packing(name, unpacked, len(content))
        check_size(name, unpacked)
        for member in archive.namelist():
            if member.startswith("xl/worksheets/") and member.endswith(".xml"):
                with archive.open(member) as stream:
                    stated = _DIMENSION.findall(stream.read(4096))
                # Formatting alone can make the stated size large.
                if not stated or _area(stated) > MOST_CELLS_IN_MEMORY:
                    cells = _FILLED_CELL.finditer(archive.read(member))
                    check_size(name, cells=_area(cell.groups() for cell in cells))


def _area(cells: Iterable[tuple[bytes, ...]]) -> int:
    height, last = 0, b""
    for letters, row in cells:
        height, last = max(height, int(row)), max(last, letters.rjust(3))
    return height * sum((letter - 64) * 26**at for at, letter in enumerate(last.strip()[::-1]))
