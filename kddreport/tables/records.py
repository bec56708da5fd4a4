"""Telling the rows of data from what people put between and below them."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from kddreport.core.arrays import Mask
from kddreport.errors import InputError
from kddreport.tables.cells import Cells, Row, filled, holds_numbers, places_of
from kddreport.tables.layout import Layout
from kddreport.tables.numbers import is_word

_TOTAL = re.compile(
    r"(grand |sub)?(totals?|totales|total (general|nacional|estatal)|sum|suma|mean|average"
    r"|promedio|media|mitjana):?|合 ?计|总 ?计|平均值?",
    re.IGNORECASE,
)
_SPREAD = re.compile(
    r"(sd|std|st(andard|d)?\.? ?dev\w*|variance|m(in|ax)(imum)?|median|count)\.?"
    r"|标准差|最[大小]值",
    re.IGNORECASE,
)
CREDIT = re.compile(r"(sources?|notes?|notas?|fuentes?|font|(数据|资料)?来源|备?注) ?[:：].*", re.I)
NOTE = re.compile(
    r"(sources?|notes?|notas?|fuentes?|font|data from|last updated?|generated|exported|copyright)\b"
    r"|[#*©]+ |\(\d+ rows|(数据|资料)?来源|备?注[:：\d]|```|.*[:：]$",
    re.IGNORECASE,
)
_LIKE_A_NUMBER = r"[^\p{L}]*\p{Nd}.*|\p{L}{1,3}\W{1,2}\d.*"
_RULE = re.compile(r"[-=_*:+ ]{3,}")


@dataclass(frozen=True)
class RowSpan:
    """Where some rows lie in their file."""

    name: str
    before: int = 0
    """How many rows come before them."""
    is_last: bool = True
    end_is_given: bool = False


def all_data(table: pa.Table, layout: Layout) -> bool:
    """A quick proof, for a table parsed with numbers, that no row needs a closer look."""
    typed = [table.column(place) for place in places_of(holds_numbers(table))[:50]]
    counts = np.zeros(table.num_rows, np.int8)
    for done, column in enumerate(typed):
        if done >= 3 and counts.min(initial=3) >= 3:
            break
        counts += np.asarray(column.is_valid())
    return bool(counts.all()) and not any(
        _repeats_header(_row(table, at), layout) for at in _same_start(table, layout)
    )


def may_end_in_footer(tail: str) -> bool:
    """Whether the end of a text has a total or a credit, which could pass for data."""
    cells = map(str.strip, re.split(r'[\n\r,;\t|"]', tail))
    stands_apart = re.search(r"\n\r?\n[,;\t]", tail)
    return bool(stands_apart) or any(_TOTAL.fullmatch(cell) or CREDIT.match(cell) for cell in cells)


def data_rows(table: pa.Table, layout: Layout, where: RowSpan) -> tuple[pa.Table, Counter[str]]:
    """A table of text without its blank rows, headings, repeated headers, notes and totals."""
    cells = Cells.of(table.columns, table.num_rows)
    counts = (~cells.among([""]))[cells.codes].sum(axis=0)
    numeric = cells.codes[list(layout.numeric)]
    has_number = cells.matching(_LIKE_A_NUMBER)[numeric].sum(axis=0) > 0
    unusual = counts <= min(2, table.num_columns - 2)
    unusual = unusual | ~has_number if layout.numeric else unusual
    unusual[_same_start(table, layout)] = True
    credits = cells.matching(f"(?i:{CREDIT.pattern})")[cells.codes[0]]
    credits &= credits.sum() <= 5  # More would be what the column holds.
    unusual |= credits
    keep, repairs = counts > 0, Counter[str]()
    rows = {at: cells.texts(cells.codes[:, at]) for at in places_of(unusual & keep)}
    headers = {at for at, row in rows.items() if _repeats_header(row, layout)}
    end = 1 + max(np.flatnonzero(keep & ~unusual), default=table.num_rows - 1)
    # In a file with a blank line after every row, a blank line says nothing.
    gaps = ~keep & ((~keep[:end]).sum() <= 0.3 * end)

    in_footer = False
    for at, row in rows.items():
        after_gap = at > 0 and bool(gaps[at - 1])
        if at in headers:
            keep[at] = False
            repairs["repeated headers left out"] += 1
            continue
        ending = where.is_last and bool(at >= end)
        in_footer = in_footer or (
            ending and bool(credits[at] or (after_gap and not has_number[at]))
        )
        apart = after_gap or at + 1 in headers
        if in_footer or _is_heading(row, layout, cells, at, apart):
            keep[at], in_footer = False, ending
            repairs["headings and notes left out"] += 1
        if after_gap and not ending and not has_number[at] and not where.end_is_given:
            _refuse_second_table(row, at, layout, where, keep, headers)

    if where.is_last and layout.numeric and not where.end_is_given:
        totals = _totals(cells, layout, keep, gaps)
        keep[totals] = False
        repairs += Counter({"rows of totals left out": len(totals)})
    return table if keep.all() else table.filter(keep), repairs


def _row(table: pa.Table, at: int) -> list[str]:
    cells = (column[at].as_py() for column in table.columns)
    return [cell if isinstance(cell, str) else f"{cell or 0:g}" for cell in cells]


def _same_start(table: pa.Table, layout: Layout) -> list[int]:
    """The rows that share their first cell of text with the header."""
    texts = [place for place in places_of(~holds_numbers(table)) if layout.names[place]]
    if not layout.header or not texts:
        return []
    cells = Cells.of([table.column(texts[0])], table.num_rows)
    return places_of(cells.among([layout.names[texts[0]]])[cells.codes[0]])


def _repeats_header(row: Row, layout: Layout) -> bool:
    cells = [cell.casefold() for cell in filled(row)]
    return any(cells == [cell.casefold() for cell in header] for header in layout.header_rows)


def _is_heading(row: Row, layout: Layout, cells: Cells, at: int, apart: bool) -> bool:
    """Whether a row with next to nothing in it is a heading or a note, not a case with gaps."""
    texts = filled(row)
    if all(map(_RULE.fullmatch, texts)) and (len(texts) == 1 or "---" in texts[0]):
        return True
    place = row.index(texts[0])
    if len(texts) > 2 or len(texts) == len(row) or not is_word(texts[0]):
        return False
    if NOTE.match(texts[0]):
        return True
    if len(texts) == 2 or len(row) < 3:
        return False
    column = cells.codes[place]
    if place in layout.numeric or apart:
        return True
    if (column == column[at]).sum() > 1:
        return False
    others = [text for text in cells.texts(column[:50]) if text]
    shouts = texts[0].isupper() and sum(map(str.isupper, others)) < len(others) / 2
    usual = float(np.median(list(map(len, others or [""]))))
    return len(texts[0]) > (4 if shouts else 3 * usual + 20)


def _refuse_second_table(
    row: Row, at: int, layout: Layout, where: RowSpan, keep: Mask, headers: set[int]
) -> None:
    """After a gap, a new heading or other names may start totals or another table."""
    words = sum(map(is_word, layout.numeric_cells(row)))
    is_new = words >= max(2, len(layout.numeric) / 2) or not keep[at]
    if not is_new or not keep[:at].any() or headers & {at + 1, at + 2, at + 3}:
        return
    if keep[at] or not NOTE.match(filled(row)[0]):
        last = where.before + int(np.flatnonzero(keep[:at])[-1]) + 1
        whole = f"--last-row {where.before + len(keep)}" if where.is_last else "a later --last-row"
        raise InputError(
            f"In {where.name}, a gap follows row {last}, and then '{filled(row)[0][:60]}' starts "
            f"what may be totals or another table. Give --last-row {last} to stop there, "
            f"or {whole} to read on."
        )


def _totals(cells: Cells, layout: Layout, keep: Mask, gaps: Mask) -> list[int]:
    """The last rows, if they sum up the others: they say so, or stand apart without a label."""
    last, count = [int(at) for at in np.flatnonzero(keep)[:-9:-1]], 0
    gap = max(np.flatnonzero(gaps[: max(last, default=0)]), default=0)
    labelled = ~cells.among([""])[cells.codes[0, :gap]][keep[:gap]]
    apart = len(labelled) > 5 and labelled.all() and keep[gap:].sum() <= 3
    for seen, at in enumerate(last, 1):
        row = cells.texts(cells.codes[:, at])
        place = next(place for place, cell in enumerate(row) if cell)
        column = cells.codes[place]
        says_so = _TOTAL.fullmatch(row[place]) and (column == column[at]).sum() == 1
        if says_so or (apart and place > 0 and place in layout.numeric):
            count = seen
        elif not _SPREAD.fullmatch(row[place]):  # Max may be a person, unless below a mean.
            break
    return last[:count]
