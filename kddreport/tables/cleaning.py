"""From raw cells to a block of clean ones. Pure, so that any engine can run it anywhere."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from kddreport.core.arrays import Floats, Mask
from kddreport.tables.cells import Cells, assemble, holds_numbers, number_matrix, places_of
from kddreport.tables.coded import with_labels
from kddreport.tables.dates import ISO, read_dates
from kddreport.tables.durations import read_duration
from kddreport.tables.numbers import (
    MULTIPLES,
    QUOTED_NA,
    Mark,
    is_currency,
    number_text,
    plain_pattern,
    read_number,
    without_bound,
)
from kddreport.tables.styles import ONES, Styles, has_unit


@dataclass(frozen=True)
class Block:
    frame: pd.DataFrame
    """Numbers are float64, finite or NaN, in one matrix. All else is `TEXT`, dates in ISO form."""
    unreadable: Counter[str]
    """By column, the stray cells that were set to missing."""
    size: int
    """The bytes of input that it took."""
    repairs: Counter[str] = field(default_factory=Counter)
    """Rows that were left out or mended, by what was done."""


def clean(table: pa.Table, styles: Styles, coded: bool = False) -> Block:
    """Read the cells of a table that has the columns of `styles`, each as float64 or text.

    With `coded`, its text stays as `tables.coded` describes.
    """
    names, rows = list(styles.columns), table.num_rows
    typed = holds_numbers(table)
    numeric = np.array([style.kind == "number" for style in styles.columns.values()], bool)
    strays = np.zeros(len(names), int)

    numbers = number_matrix(table.select(places_of(numeric & typed)))
    if (numeric & ~typed).any():
        ready, numbers = numbers, np.empty((numeric.sum(), rows))
        numbers[typed[numeric]] = ready
    slots = np.cumsum(numeric) - 1
    alike = defaultdict(list)
    for place in places_of(numeric & ~typed):
        style = styles.columns[names[place]]
        declared = styles.declared(names[place])
        alike[style.decimal, style.unit, bool(style.duration), declared].append(place)
    for (decimal, unit, are_durations, declared), places in alike.items():
        cells = Cells.of(table.select(places).columns, rows)
        missing = cells.no_number() | cells.among(declared)
        values = (
            _seconds(cells, missing) if are_durations else _numbers(cells, missing, decimal, unit)
        )
        stray = np.isnan(values) & ~missing
        numbers[slots[places]], strays[places] = values[cells.codes], stray[cells.codes].sum(axis=1)
    if (infinite := np.isinf(numbers)).any():
        numbers[infinite] = np.nan
        strays[numeric] += infinite.sum(axis=1)
    numbers += 0.0  # Turns -0.0 into 0.0, so that equal rows have equal bytes.

    texts: dict[int, pa.Array] = {}
    groups = defaultdict(list)
    for place in places_of(~numeric):
        style = styles.columns[names[place]]
        order = style.day_first if style.kind == "date" else None
        groups[order, styles.blanks(names[place]), coded and place].append(place)
    for (day_first, blanks, _), places in groups.items():
        cells = Cells.of([_as_text(table.column(place)) for place in places], rows)
        labels = pc.if_else(cells.among(blanks), None, cells.values)
        if day_first is not None:
            labels, stray = _dates(cells, day_first, blanks)
            strays[places] = stray[cells.codes].sum(axis=1)
        elif not pc.all(pc.string_is_ascii(labels)).as_py():
            labels = _composed(pc.replace_substring(labels, QUOTED_NA, "NA"))
        for place, codes in zip(places, cells.codes, strict=True):
            texts[place] = with_labels(codes, labels) if coded else labels.take(codes)

    frame = assemble(names, numbers, places_of(numeric), texts, pd.RangeIndex(rows))
    return Block(frame, Counter({names[at]: int(strays[at]) for at in places_of(strays)}), 0)


def _numbers(cells: Cells, missing: Mask, decimal: Mark, unit: str) -> Floats:
    """The value of each distinct cell."""
    # Arrow reads the usual forms, ten times as fast as `read_number` would.
    symbol = re.escape(unit) if unit == "%" or is_currency(unit) else ""
    grouping = "," if decimal == "." else "."
    grouped = rf"-?[1-9][0-9]{{0,2}}(?:[{grouping}][0-9]{{3}})+(?:[{decimal}][0-9]+)?"
    digits = f"(?:{plain_pattern(decimal)}|{grouped})"
    forms = [digits, f"{digits} ?{symbol}", *[f"{symbol}{digits}"] * is_currency(unit)]
    plain = cells.matching("|".join(forms)) & ~missing & has_unit("", unit)
    bare = cells.values.filter(plain)
    for old, new in ((unit * bool(symbol), ""), (" ", ""), (grouping, ""), (decimal, ".")):
        bare = pc.replace_substring(bare, old, new) if old and old != new else bare
    values = np.full(len(plain), np.nan)
    values[plain] = bare.cast(pa.float64())
    others = places_of(~plain & ~missing)
    for place, cell in zip(others, cells.texts(others), strict=True):
        number = read_number(without_bound(cell))
        if number and (has_unit(number.unit, unit) or number.value(decimal) == 0):
            multiple = MULTIPLES.get(number.unit, 1) if unit == ONES else 1
            values[place] = number.value(decimal) * multiple
    return values


def _seconds(cells: Cells, missing: Mask) -> Floats:
    seconds = np.array([read_duration(cell) for cell in cells.values.to_pylist()], float)
    return np.where(missing, np.nan, seconds)


def _dates(cells: Cells, day_first: bool, blanks: frozenset[str]) -> tuple[pa.Array, Mask]:
    missing = cells.no_number() | cells.among(blanks)
    others = ~cells.matching(ISO) & ~missing
    read = read_dates(cells.values.filter(others), day_first)
    dates = pc.replace_with_mask(cells.values, others, read)
    dates = pc.replace_substring_regex(dates, " 00:00:00$", "")
    return pc.if_else(missing, None, dates), np.asarray(dates.is_null())


def _composed(labels: pa.Array) -> pa.Array:
    """A Mac may write `é` as two characters."""
    composed = [label and unicodedata.normalize("NFC", label) for label in labels.to_pylist()]
    return pa.array(composed, labels.type)


def _as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if column.type != pa.float64():
        return column.cast(pa.large_string())
    encoded = column.combine_chunks().dictionary_encode()
    labels = pa.array(map(number_text, encoded.dictionary.to_pylist()), pa.large_string())
    return pa.chunked_array([labels.take(encoded.indices)])
