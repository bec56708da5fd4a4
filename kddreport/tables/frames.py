"""Tables whose columns have types: DataFrames and Parquet."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import types

from kddreport.tables.cells import cell_text, table_of
from kddreport.tables.files import File, check_width, damaged
from kddreport.tables.names import unique_names
from kddreport.tables.raw import Hint, Job, Part, RawTable
from kddreport.tables.styles import FormatDefaults, Styles

CELLS_IN_A_PART = 2_500_000
EXACT_INTEGERS = 2**53


def read_frame(frame: pd.DataFrame, kind: str = "DataFrame") -> RawTable:
    check_width(f"The {kind}", frame.shape[1])
    levels = [place for place, name in enumerate(frame.index.names) if name is not None]
    levels = [place for place in levels if frame.index.names[place] not in frame.columns]
    index = [frame.index.get_level_values(place).to_series() for place in levels]
    names = unique_names(map(_name, [*(level.name for level in index), *frame.columns]))
    dtypes = list(frame.dtypes)
    floats = np.array([dtype == np.float64 for dtype in dtypes], bool)
    matrix = iter(np.ascontiguousarray(frame.loc[:, floats].to_numpy(np.float64).T))
    columns = [_from_pandas(level) for level in index] + [
        pa.array(next(matrix)) if is_float else _from_pandas(frame.iloc[:, place])
        for place, is_float in enumerate(floats)
    ]
    labels = frozenset(
        name
        for name, dtype in zip(names[len(index) :], dtypes, strict=True)
        if isinstance(dtype, pd.CategoricalDtype)
    )
    head = Part(table_of([_plain(column) for column in columns]))
    hints: dict[str, Hint] = dict.fromkeys(names[: len(index)], "index")
    return RawTable(names, head, {"format": kind}, FormatDefaults(labels=labels), hints=hints)


def read_parquet(file: File) -> RawTable:
    from pyarrow import parquet

    def tables() -> Iterator[tuple[pa.Table, int]]:
        try:
            with io.BytesIO(file.whole()) if file.unpack else file.open() as stream:
                reader = parquet.ParquetFile(stream, buffer_size=2**16, pre_buffer=False)
                width, rows = len(reader.schema_arrow), reader.metadata.num_rows
                check_width(file.name, width)
                if not rows:
                    yield reader.schema_arrow.empty_table(), 0
                for batch in reader.iter_batches(max(CELLS_IN_A_PART // max(width, 1), 500)):
                    batch.validate(full=True)
                    yield pa.Table.from_batches([batch]), rows
        except (pa.ArrowException, OSError, UnicodeError) as error:
            raise damaged(file.name, error) from None

    first, rows = next(tables(), (pa.table({}), 0))
    conversion, raw = Conversion.of(first, "Parquet", file.size / max(rows, 1))

    def rest(_: Styles) -> Iterator[Job]:
        return (partial(conversion.part, table) for table, _ in islice(tables(), 1, None))

    return replace(raw, rest=rest if first.num_rows < rows else None)


@dataclass(frozen=True)
class Conversion:
    """Turns typed Arrow rows into parts, with the choices that were made for the first of them."""

    numeric: Sequence[bool | None]
    row_size: float

    @classmethod
    def of(cls, first: pa.Table, kind: str, row_size: float = 0) -> tuple["Conversion", RawTable]:
        first = _flattened(first)
        head = cls([None] * first.num_columns, row_size).part(first)
        names = unique_names(first.column_names)
        kinds = zip(names, first.schema.types, strict=True)
        labels = frozenset(name for name, type_ in kinds if types.is_dictionary(type_))
        numeric = [type_ == pa.float64() for type_ in head.table.schema.types]
        return cls(numeric, row_size), RawTable(
            names, head, {"format": kind}, FormatDefaults(labels=labels)
        )

    def part(self, table: pa.Table) -> Part:
        pairs = zip(_flattened(table).columns, self.numeric, strict=True)
        return Part(
            table_of([_plain(*pair) for pair in pairs]), int(self.row_size * table.num_rows)
        )


def _flattened(table: pa.Table) -> pa.Table:
    while any(map(types.is_struct, table.schema.types)):
        table = table.flatten()
    return table


def _name(label: object) -> str:
    parts = label if isinstance(label, tuple) else (label,)
    return " ".join(cell_text(part if isinstance(part, str) else str(part)) for part in parts)


def _from_pandas(column: "pd.Series[float]") -> pa.Array | pa.ChunkedArray:
    is_typed = column.dtype.kind in "biufMm" or isinstance(column.dtype, pd.StringDtype)
    if is_typed and not isinstance(column.dtype, pd.SparseDtype):
        return pa.array(column)
    return pa.array(map(cell_text, column.astype(object)), pa.string())


def _plain(column: pa.Array | pa.ChunkedArray, numeric: bool | None = None) -> pa.ChunkedArray:
    """Cast any column to float64 or text. `numeric` repeats the choice for the first rows."""
    if column.type == pa.float64():
        return column
    if types.is_dictionary(column.type):
        return _plain(column.cast(column.type.value_type), numeric)
    kind = column.type
    if types.is_integer(kind):
        numbers = column.cast(pa.float64(), safe=False)
        if numeric is None:
            numeric = (
                pc.mean(pc.greater(pc.abs(numbers), float(EXACT_INTEGERS))).as_py() or 0
            ) < 0.5
        return numbers if numeric else column.cast(pa.string())
    if types.is_floating(kind) or types.is_decimal(kind):
        return column.cast(pa.float64(), safe=False)
    if types.is_duration(kind):
        per_second = {"s": 1.0, "ms": 1e3, "us": 1e6, "ns": 1e9}[kind.unit]
        return pc.divide(column.cast(pa.int64()).cast(pa.float64(), safe=False), per_second)
    if types.is_boolean(kind):
        return pc.if_else(column, "True", "False")
    if types.is_timestamp(kind):
        text = column.cast(pa.timestamp(kind.unit)).cast(pa.string())
        return pc.replace_substring_regex(text, r"\.0+$", "")
    if types.is_temporal(kind) or types.is_string(kind) or types.is_large_string(kind):
        return column.cast(pa.string())
    return pa.array(map(cell_text, column.to_pylist()), pa.string())
