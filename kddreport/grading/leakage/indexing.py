"""Reading and writing the rows and columns of a table."""

import re
from dataclasses import replace
from math import inf

from kddreport.grading.leakage.knowledge import SIDE_KEY, TEST_NAME, TRAIN_NAME, Role
from kddreport.grading.leakage.learning import cut_off, imputers_behind, refine, use
from kddreport.grading.leakage.ledger import Ledger
from kddreport.grading.leakage.rows import (
    RowPart,
    Side,
    covers,
    cut,
    narrow,
    overlap,
    sources,
)
from kddreport.grading.leakage.values import (
    WILDCARD,
    Const,
    DataTable,
    Items,
    Slice,
    Trace,
    Value,
    as_table,
    columns_in,
    combine,
    flatten,
    statistics_in,
    tables_in,
)

_MOST_PATTERNS = 20
_TABLE_NAME = re.compile(r"\w+(?=[.\[])|^\w+(?= [=!<>])")  # in train[train.y == 1], no side
_ALL = Slice(start=False, stop=False)


def side_named(name: str) -> Side | None:
    train, test = TRAIN_NAME.search(name), TEST_NAME.search(name)
    return None if bool(train) == bool(test) else "train" if train else "test"


def select(table: DataTable, columns: tuple[str, ...] | None) -> DataTable:
    """Some columns, with only their history. `Embarked_S` descends from `Embarked`."""
    chosen = replace(table.copy(), view=(table, columns))
    if columns is None:
        return chosen
    if len(columns) == 1 and SIDE_KEY.fullmatch(columns[0]):  # a bundle such as data["X_test"]
        side = side_named(columns[0]) or "some"
        return table.subset(RowPart(side, side))
    names = (*columns, *(name.rpartition("_")[0] for name in columns))
    kept = {None, *_matching(table, names)}
    chosen.traces = frozenset(_if_kept(t) for t in table.traces if t.column in kept)
    return chosen


def _if_kept(trace: Trace) -> Trace:
    """A trace after columns were picked by name, which added ones without a name may not pass."""
    return trace.doubted() if trace.added and trace.column is None else trace


def _matching(table: DataTable, names: tuple[str, ...]) -> set[str]:
    """The table's columns with a history that the names may mean."""
    columns = {trace.column for trace in table.traces if trace.column}
    patterns = [name for name in {*columns, *names} if WILDCARD in name][:_MOST_PATTERNS]
    found = columns & set(names)
    for pattern in patterns:
        if pattern in names:
            found |= {column for column in columns if _fits(column, pattern)}
        elif any(_fits(name, pattern) for name in names):
            found.add(pattern)
    return found


def _fits(name: str, pattern: str) -> bool:
    start, _, end = pattern.partition(WILDCARD)
    return name.startswith(start) and name.endswith(end)


def unnamed(table: DataTable) -> DataTable:
    """The table under column names that cannot be matched with the old ones."""
    traces = (Trace(t.origin, None, t.added or t.column is not None) for t in table.traces)
    return replace(table.copy(), traces=frozenset(traces))


def left_out_by(columns: Value | None) -> float:
    """The most columns that an index of positions leaves out; 0 for any other index."""
    if isinstance(columns, Slice) and columns != _ALL:
        exact = columns.exact
        if exact and (exact.start or 0) >= 0 and (exact.stop or -1) < 0 and not exact.step:
            return int((exact.start or 0) - (exact.stop or 0))
        return inf
    if any(isinstance(one, Const) and type(one.value) is int for one in flatten([columns])):
        return inf
    return as_table(columns).left_out


def short_of(table: DataTable, count: float) -> DataTable:
    """The table less some columns, which may be the very ones that have a history."""
    components = {t.column for t in table.traces if t.is_projection}
    named = {trace.column for trace in table.traces} - components - {None}
    if len(named) <= count:
        table.traces = frozenset(t.doubted() if t.column in named else t for t in table.traces)
    return table


def as_added(table: DataTable) -> DataTable:
    """The table as more columns of another."""
    if not table.is_projected:
        return table
    return replace(table.copy(), traces=frozenset(replace(t, added=True) for t in table.traces))


def dummies(column: DataTable) -> DataTable:
    """They are named by the column's values, which the code does not show."""
    traces = frozenset(replace(trace, column=None, added=True) for trace in column.traces)
    return DataTable(column.rows, traces)


def beside(*values: Value | None) -> DataTable:
    """Tables side by side. After a lone column, such as the target, components are the data."""
    first, *rest = tables_in(*values) or [DataTable()]
    return combine(first, *(rest if first.is_one_column else map(as_added, rest)))


def without(table: DataTable, columns: tuple[str, ...] | None) -> DataTable:
    gone = _matching(table, columns or ())
    kept = (trace for trace in table.traces if trace.column not in gone)
    # Components that were added for a plot may be what is dropped, while dummies are there to stay.
    traces = frozenset(map(_if_kept, kept) if table.is_projected else kept)
    return replace(table.copy(), traces=traces)


def write(
    table: DataTable, columns: tuple[str, ...] | None, value: DataTable, *, whole: bool
) -> None:
    """Put a value into columns, in place; `whole` if no old cell of theirs survives."""
    traces = value.traces
    if columns:
        # In df[[a, b]] = f(df[[a, b]]), the history of a stays with a.
        own = frozenset(trace for trace in traces & table.traces if trace.column in columns)
        origins = {replace(trace, column=None) for trace in traces - own}
        traces = own | {replace(trace, column=name) for trace in origins for name in columns}
        if whole:
            gone = _matching(table, columns)
            table.traces = frozenset(trace for trace in table.traces if trace.column not in gone)
    table.traces |= traces
    if not table.rows and not value.statistics:
        table.rows, table.form = value.rows, "frame"


def write_through(table: DataTable, value: DataTable) -> None:
    """Change a table in place, and the table that it is a column of."""
    if table.view:
        write(*table.view, value, whole=False)
    table.rows, table.traces = value.rows, value.traces


def read(table: DataTable, index: Value, is_pair: bool, text: str, ledger: Ledger) -> DataTable:
    """`table[index]`, where `text` is the source of the index's first position."""
    rows, columns = _axes(table, index, is_pair)
    if table.statistics or not table.rows:
        return _of_summary(table, index)
    result = select(_indexed(table), columns_in(columns))
    if isinstance(columns, DataTable) and columns.lacks:
        result = without(result, columns.lacks)
    if columns != _ALL and not columns_in(columns):
        result.traces = frozenset(t.doubted() if t.added else t for t in result.traces)
        result = short_of(result, left_out_by(columns))
    if statistics_in(columns):
        result = use(result, "choose", columns, ledger)
    return _some_rows(result, rows, text)


def _of_summary(table: DataTable, index: Value) -> DataTable:
    """Part of a table of statistics, or of a list of names."""
    narrows = statistics_in(index) or as_table(index).lacks
    result = combine(table, *([as_table(index)] if narrows else []))
    if not table.statistics:  # df.columns[:4]
        result.left_out += left_out_by(index)
    if isinstance(index, Const) and columns_in(index):  # one column of a matrix is the target's
        return refine(result, "correlation", "relevance")
    return cut_off(result) if isinstance(index, Slice) and index.stop else result


def _indexed(table: DataTable) -> DataTable:
    return table.view[0] if table.form == "indexer" and table.view else table


def assign(table: DataTable, index: Value, is_pair: bool, value: Value, ledger: Ledger) -> None:
    """`table[index] = value`."""
    rows, columns = _axes(table, index, is_pair)
    written = as_table(value)
    if written.statistics and (table.statistics or not table.rows):  # a table of means, say
        table.statistics |= written.statistics
    elif written.statistics:
        how = "feature" if rows == _ALL else "replace"
        written = use(DataTable(table.rows), how, written, ledger)
    if isinstance(rows, DataTable):
        of_mask = [fit for fit in rows.fits if fit.role is Role.IMPUTER]
        written = written.shaped_by(of_mask + imputers_behind(written, table, ledger))
    table = _indexed(table)
    if table.rows and columns_in(columns) and not table.is_one_column:
        written = as_added(written)
    elif table.rows and left_out_by(columns) == inf:
        fresh = frozenset(replace(t, added=True) for t in written.traces - table.traces)
        written = replace(written.copy(), traces=fresh)
    write(table, columns_in(columns), written, whole=rows == _ALL)
    if table.view and rows != _ALL:  # df["Age"][mask] = ...
        write(*table.view, written, whole=False)


def _axes(table: DataTable, index: Value, is_pair: bool) -> tuple[Value, Value]:
    """What an index says of the rows, and of the columns."""
    if is_pair and isinstance(index, Items) and len(index.values) > 1:
        first, second = index.values[:2]
        is_spark = table.form != "indexer" and columns_in(first)  # df["a", "b"]
        return (_ALL, index) if is_spark else (first, second)
    picks_rows = (
        table.form == "indexer"
        or isinstance(index, Slice)
        or (isinstance(index, DataTable) and not index.statistics and _is_positions(index, table))
    )
    return (index, _ALL) if picks_rows else (_ALL, index)


def _is_positions(index: DataTable, table: DataTable) -> bool:
    """Whether an unknown index picks rows. It may as well be the names of columns."""
    is_a_part = any(len(region) > 1 for region in index.rows)
    is_foreign = not overlap(sources(index.rows), table.rows)
    if index.form == "cell":
        return not index.rows or (is_a_part and is_foreign and index.rows[0][-1].side != "some")
    return index.form == "mask" or (is_a_part and (is_foreign or covers(table.rows, index.rows)))


def _some_rows(table: DataTable, index: Value, text: str) -> DataTable:
    if index == _ALL or index == Const(...):
        return table
    form = table.form
    if isinstance(index, Slice):
        rows = narrow(table.rows, RowPart(text))
        if len(table.rows) > 1:
            rows = cut(table.rows, first=not index.start)
            rows = narrow(rows, RowPart(text)) if index.start and index.stop else rows
    elif isinstance(index, DataTable) and index.form == "mask":
        side = side_named(_TABLE_NAME.sub("", text)) or "filter"
        rows = narrow(table.rows, RowPart(text, side, by_value=True))
    elif len(table.rows) > 1 and columns_in(index) and side_named(text):  # stacked with keys
        rows = cut(table.rows, first=side_named(text) == "train")
    elif isinstance(index, Const) or (
        isinstance(index, DataTable) and index.form == "cell" and not index.rows
    ):
        rows, form = table.rows, "cell"
    elif isinstance(index, DataTable) and covers(table.rows, index.rows):
        rows = index.rows
    elif isinstance(index, DataTable) and index.rows and len(index.rows[0]) > 1:
        rows = narrow(table.rows, index.rows[0][-1])
    else:
        rows = narrow(table.rows, RowPart(text))
    return DataTable(rows, table.traces, form=form)
