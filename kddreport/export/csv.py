"""CSV text, block by block, in which no cell runs as a formula."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Any

import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from kddreport.core.dtypes import TEXT
from kddreport.core.files import spreadsheet_text

_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")


def header_line(names: Iterable[str]) -> bytes:
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(map(_inert, names))
    return line.getvalue().encode(errors="replace")


def lines(frame: pd.DataFrame) -> bytes:
    columns = [_cells(column) for _, column in frame.items()]
    texts = (column for column in columns if column.dtype == TEXT)
    # Arrow quotes either every text cell or none.
    needs_quotes = any(column.str.contains('[",\r\n]', na=False).any() for column in texts)
    options = arrow_csv.WriteOptions(
        include_header=False, quoting_style="needed" if needs_quotes else "none"
    )
    table = pa.table([pa.array(column) for column in columns], names=list(frame.columns))
    sink = io.BytesIO()
    arrow_csv.write_csv(table, sink, options)
    return sink.getvalue()


def _cells(column: "pd.Series[Any]") -> "pd.Series[Any]":
    if column.dtype != TEXT:
        return column
    doubtful = column[column.str.match("[^0-9A-Za-z]", na=False)].unique()
    changed = {cell: safe for cell in doubtful if (safe := _inert(cell)) != cell}
    return column.map(changed).fillna(column).astype(TEXT) if changed else column


def _inert(cell: str) -> str:
    return cell if _NUMBER.fullmatch(cell) else spreadsheet_text(cell)
