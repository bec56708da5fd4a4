"""Many columns of text at once, each distinct cell held and examined a single time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kddreport.core.arrays import Floats, Mask
from kddreport.tables.coded import as_column
from kddreport.tables.numbers import BLANKS, NO_NUMBER, number_text

Row = Sequence[str]

PADDING = " \t\r\n\xa0\u3000\u202f\u200b\ufeff\x00\x1a"


@dataclass(frozen=True)
class Cells:
    values: pa.Array
    """The distinct cells, trimmed."""
    codes: NDArray[np.int32]
    """The place of each cell in `values`, as a matrix of columns by rows."""

    @classmethod
    def of(cls, columns: Sequence[pa.ChunkedArray], rows: int) -> Self:
        chunks = [chunk for column in columns for chunk in column.chunks]
        flat = pa.chunked_array(chunks, None if chunks else pa.string()).cast(pa.large_string())
        encoded = flat.combine_chunks().dictionary_encode(null_encoding="encode")
        values = pc.utf8_trim(encoded.dictionary.fill_null(""), PADDING)
        return cls(values, encoded.indices.to_numpy().reshape(len(columns), rows))

    def matching(self, pattern: str) -> Mask:
        """Mark the distinct cells that match as a whole."""
        return _mask(pc.match_substring_regex(self.values, f"^(?:{pattern})$"))

    def among(self, texts: Iterable[str]) -> Mask:
        return _mask(pc.is_in(self.values, pa.array(list(texts), pa.large_string())))

    def no_number(self) -> Mask:
        return self.among(BLANKS) | self.matching(f"(?i:{NO_NUMBER})")

    def texts(self, codes: NDArray[np.integer] | list[int]) -> list[str]:
        return list(self.values.take(np.asarray(codes, np.intp)).to_pylist())


def filled(row: Row) -> tuple[str, ...]:
    return tuple(trimmed for cell in row if cell and (trimmed := cell.strip(PADDING)))


def places_of(mask: Mask) -> list[int]:
    return list(np.flatnonzero(mask).tolist())


def cell_text(value: object) -> str:
    """A cell of a sheet, of JSON or of a column of mixed objects, as a CSV file would hold it."""
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, float | np.floating):
        text = number_text(float(value))
        # This is known to be a fraction, so keep it from looking like thousands.
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, datetime):
        return value.isoformat(" ")
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def text_table(rows: Sequence[Sequence[str]], width: int) -> pa.Table:
    """Make a table of rows that have one length."""
    flat = pa.array([cell for column in zip(*rows, strict=True) for cell in column], pa.string())
    return table_of([flat.slice(place * len(rows), len(rows)) for place in range(width)])


def table_of(columns: Sequence[pa.Array | pa.ChunkedArray]) -> pa.Table:
    return pa.Table.from_arrays(list(columns), [str(place) for place in range(len(columns))])


def holds_numbers(table: pa.Table) -> Mask:
    return np.array([kind == pa.float64() for kind in table.schema.types], bool)


def number_matrix(table: pa.Table) -> Floats:
    """A table of float64 as a matrix of columns by rows."""
    matrix = np.empty((table.num_columns, table.num_rows))
    start = 0
    for batch in table.to_batches() if matrix.size else ():
        if rows := batch.num_rows:
            tensor = batch.to_tensor(null_to_nan=True, row_major=False)
            matrix[:, start : start + rows] = tensor.to_numpy().T
            start += rows
    return matrix


def assemble(
    names: Sequence[str] | pd.Index,
    numbers: Floats,
    places: Sequence[int],
    texts: dict[int, pa.Array],
    index: pd.Index,
) -> pd.DataFrame:
    """A frame whose numeric columns, at `places`, stay one matrix."""
    frame = pd.DataFrame({at: as_column(cells) for at, cells in texts.items()}, copy=False)
    if len(places):
        measures = pd.DataFrame(numbers.T, columns=list(places), copy=False)
        frame = pd.concat([measures, frame], axis=1) if texts else measures
    if not frame.columns.is_monotonic_increasing:
        frame = frame.sort_index(axis=1)
    frame.index, frame.columns = index, pd.Index(names)
    return frame


def _mask(found: pa.Array) -> Mask:
    return np.asarray(found.to_numpy(zero_copy_only=False), bool)
