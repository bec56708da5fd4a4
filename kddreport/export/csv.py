"""CSV text, block by block, in which no cell runs as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from kddreport.core.dtypes import TEXT

BLOCK_CELLS = 2_000_000
FEWEST_BLOCK_ROWS = 100
GUARD = r"^'('*[\s=+@-])"
"""Replacing this by its group gives back the very text that `inert` was given."""
_RISKY = re.compile(r"'*[\s=+@-]", re.ASCII)
_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")


def header_line(names: Iterable[str]) -> bytes:
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(map(inert, names))
    return line.getvalue().encode(errors="replace")


def lines(frame: pd.DataFrame) -> bytes:
    # Numbers are taken as one matrix: a Series for each would be most of a wide table's time.
    is_float = (frame.dtypes == "float64").to_numpy()
    floats = iter(np.ascontiguousarray(frame.loc[:, is_float].to_numpy(float).T))
    columns: list[Any] = [
        next(floats) if flag else _cells(frame.iloc[:, at]) for at, flag in enumerate(is_float)
    ]
    texts = (columns[at] for at in np.flatnonzero(~is_float) if columns[at].dtype == TEXT)
    # Arrow quotes either every text cell or none.
    needs_quotes = any(column.str.contains('[",\r\n]', na=False).any() for column in texts)
    options = arrow_csv.WriteOptions(
        include_header=False, quoting_style="needed" if needs_quotes else "none"
    )
    table = pa.table([pa.array(one, from_pandas=True) for one in columns], frame.columns.tolist())
    sink = io.BytesIO()
    arrow_csv.write_csv(table, sink, options)
    return sink.getvalue()


def pieces(frame: pd.DataFrame) -> Iterator[bytes]:
    yield header_line(frame.columns)
    step = max(BLOCK_CELLS // frame.shape[1], FEWEST_BLOCK_ROWS)
    for start in range(0, len(frame), step):
        yield lines(frame.iloc[start : start + step])


def inert(cell: str) -> str:
    return f"'{cell}" if _RISKY.match(cell) and not _NUMBER.fullmatch(cell) else cell


def _cells(column: "pd.Series[Any]") -> "pd.Series[Any]":
    if column.dtype != TEXT:
        return column
    doubtful = column[column.str.match("[^0-9A-Za-z]", na=False)].unique()
    changed = {cell: safe for cell in doubtful if (safe := inert(cell)) != cell}
    return column.map(changed).fillna(column).astype(TEXT) if changed else column
