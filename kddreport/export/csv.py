"""CSV text, block by block, in which no cell runs as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from kddreport.core.arrays import Floats
from kddreport.core.dtypes import TEXT
from kddreport.core.threads import spread

BLOCK_CELLS = 1_000_000
FEWEST_BLOCK_ROWS = 20
GUARD = r"^'('*[\s=+@-])"
"""Replacing this by its group gives back the very text that `inert` was given."""
_STRING = pa.large_string()
_RISKY = re.compile(r"'*[\s=+@-]", re.ASCII)
_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")


def header_line(names: Iterable[str]) -> bytes:
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(map(inert, names))
    return line.getvalue().encode(errors="replace")


def lines(frame: pd.DataFrame) -> bytes:
    # A run of numbers is written as one array: a Series for each is most of a wide table's time.
    is_float = (frame.dtypes == "float64").to_numpy()
    cells = {at: _cells(frame.iloc[:, at]) for at in np.flatnonzero(~is_float).tolist()}
    texts = {at for at, column in cells.items() if column.dtype == TEXT}
    needs_quotes = any(cells[at].str.contains('[",\r\n]', na=False).any() for at in texts)
    parts = []
    for are_floats, run in groupby(range(len(is_float)), lambda at: is_float[at]):
        places = list(run)
        if are_floats:
            parts.append(_numbers(frame.iloc[:, places[0] : places[-1] + 1].to_numpy(float)))
        else:
            parts += [_written(cells[at], needs_quotes and at in texts) for at in places]
    rows = _joined(_joined(*parts, ","), "", "\n")
    return b"".join(rows.cast(pa.large_binary()).to_pylist())


def pieces(frame: pd.DataFrame) -> Iterator[bytes]:
    yield header_line(frame.columns)
    if frame.shape[1] > len(frame):
        frame = frame.copy()  # That joins its columns' arrays.
    step = max(BLOCK_CELLS // frame.shape[1], FEWEST_BLOCK_ROWS)
    blocks = [frame.iloc[start : start + step] for start in range(0, len(frame), step)]
    yield from spread(lines, blocks, len(blocks))


def _numbers(matrix: Floats) -> pa.Array:
    cells = pa.array(matrix.ravel(), from_pandas=True).cast(_STRING).fill_null("")
    rows = pa.LargeListArray.from_arrays(np.arange(len(matrix) + 1) * matrix.shape[1], cells)
    return pc.binary_join(rows, pa.scalar(",", _STRING))


def _written(column: "pd.Series[Any]", quoted: bool) -> pa.Array:
    cells = pa.array(column, from_pandas=True).cast(_STRING)
    if quoted:
        cells = _joined('"', pc.replace_substring(cells, '"', '""'), '"', "")
    return cells.fill_null("")


def _joined(*parts: pa.Array | str) -> pa.Array:
    """Row by row. The last is put between the others."""
    return pc.binary_join_element_wise(
        *(pa.scalar(one, _STRING) if isinstance(one, str) else one for one in parts)
    )


def inert(cell: str) -> str:
    return f"'{cell}" if _RISKY.match(cell) and not _NUMBER.fullmatch(cell) else cell


def _cells(column: "pd.Series[Any]") -> "pd.Series[Any]":
    if column.dtype != TEXT:
        return column
    doubtful = column[column.str.match("[^0-9A-Za-z]", na=False)].unique()
    changed = {cell: safe for cell in doubtful if (safe := inert(cell)) != cell}
    return column.map(changed).fillna(column).astype(TEXT) if changed else column
