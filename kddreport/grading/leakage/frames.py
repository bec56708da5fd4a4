"""The attributes and methods of pandas and Spark frames and of arrays."""

from dataclasses import replace
from math import inf

from kddreport.grading.leakage import estimators, operations
from kddreport.grading.leakage import knowledge as known
from kddreport.grading.leakage.indexing import (
    beside,
    left_out_by,
    select,
    short_of,
    unnamed,
    without,
    write,
    write_through,
)
from kddreport.grading.leakage.knowledge import Role
from kddreport.grading.leakage.learning import choosers_in, cut_off, refine, summarise, use
from kddreport.grading.leakage.ledger import Call
from kddreport.grading.leakage.rows import RowPart, covers, cut, overlap, sources
from kddreport.grading.leakage.values import (
    Const,
    DataTable,
    Estimator,
    Function,
    Items,
    Name,
    StepFit,
    Trace,
    Value,
    as_table,
    columns_in,
    combine,
    flatten,
    passed_on,
    statistics_in,
)


def attribute(table: DataTable, name: str) -> Value:
    if name in known.SHAPES:
        return DataTable(form="cell")
    if table.statistics:
        return table.copy()
    if name in known.INDEXERS:
        return replace(table.copy(), form="indexer", view=(table, None))
    if name in ("columns", "feature_names"):
        return DataTable()
    if name == "index":
        return DataTable(table.rows)
    if name == "T":  # after transposing, what is computed down the columns is per row
        return replace(table.copy(), form="frame" if table.form == "cell" else "cell")
    return select(table, None if name in known.SAME_TABLE else (name,))


def method(table: DataTable, call: Call) -> Value:
    first = as_table(call.argument(0))
    if call.name in known.ESTIMATOR_METHODS or (call.name == "transform" and first.rows):
        # An unknown object turns out to be a model. In statsmodels it already holds its data.
        table.as_model = table.as_model or Estimator(Role.MODEL)
        holds_its_data = call.name == "fit" and not combine(*call.values).rows
        return estimators.method(table.as_model, call.on(table) if holds_its_data else call)
    if call.name in known.WRITERS or (
        call.name in known.SPARK_WRITERS and ".write" in call.line.code
    ):
        call.ledger.files |= dict.fromkeys(columns_in(call.argument(0)) or (), table.copy())
        return Const(None)
    if call.name in known.SET_DIFFERENCES and not (table.rows or table.statistics):
        names = combine(table, *call.values).less(call.argument(0))
        table.lacks = names.lacks if call.name == "remove" else table.lacks
        return names
    result = (
        _take_rows(table, call)
        or _change_columns(table, call)
        or _regroup(table, call)
        or operations.shared(call.on(table))
        or (table.copy() if table.rows else combine(table, *call.values))
    )
    if isinstance(result, DataTable) and (
        call.option("inplace") or call.name in ("insert", "update")
    ):
        write_through(table, result)
    return result


def _take_rows(table: DataTable, call: Call) -> Value | None:
    name, first = call.name, call.argument(0)
    if name == "randomSplit":
        operations.note_split(table, call)
        third = table.subset(RowPart(f"{call.line} third", "test", call.line))
        return Items([*operations.split(table, call), third])
    if table.statistics and name in known.CUTS:
        by_column = columns_in(call.argument(1, "columns"))
        return cut_off(refine(table, "correlation", "relevance") if by_column else table.copy())
    if table.statistics or statistics_in(first):
        return None
    if name == "sample":
        return operations.draw(
            table, call, replacing=Const(True) in (first, call.keywords.get("withReplacement"))
        )
    if name in ("head", "tail") and len(table.rows) > 1:
        return DataTable(cut(table.rows, first=name == "head"), table.traces)
    if name in ("head", "tail", "limit", "take", "subtract", "exceptAll", "sampleBy"):
        return table.subset(RowPart(f"{call.line} {name}"))
    if name == "filter" and isinstance(items := call.argument(0, "items"), Items):
        return select(table, columns_in(items))
    if name in ("query", "filter") or (name == "where" and len(call.values) == 1):
        return table.subset(operations.filter_at(call))
    if name == "withColumn" and known.REPEATED_ROWS.search(call.line.code):
        return operations.draw(table, call, replacing=True)
    return None


def _change_columns(table: DataTable, call: Call) -> DataTable | None:
    first = call.argument(0, "columns", "labels", "index")
    match call.name:
        case "drop":
            columns = columns_in(*call.args) or columns_in(first)
            if as_table(first).lacks:
                return select(table, as_table(first).lacks).copy()
            if columns or call.across(1) or "columns" in call.keywords or not as_table(first).rows:
                rest = short_of(without(table, columns), inf if left_out_by(first) else 0)
                return use(rest, "choose", first, call.ledger)
            return table.subset(RowPart(f"{call.line} rest"))
        case "pop":
            column = select(table, columns_in(first)).copy()
            table.traces = without(table, columns_in(first)).traces
            return column
        case "withColumn" | "insert" | "assign":
            named: list[tuple[Value, Value]] = [(Const(k), v) for k, v in call.keywords.items()]
            added = [(call.args[-2], call.args[-1])] if len(call.args) > 1 else named
            return _add_columns(table.copy(), table, added, call)
        case "withColumns" if isinstance(first, Items) and first.keys:
            added = list(zip(first.keys, first.values, strict=True))
            return _add_columns(table.copy(), table, added, call)
        case "select" if statistics_in(*call.args) == choosers_in(*call.args):
            return use(_select(table, call.args, call), "choose", Items(call.args), call.ledger)
        case "selectExpr":
            return _select(table, [_sql_column(each) for each in flatten(call.args)], call)
        case "withColumnRenamed" if len(call.args) == 2:
            rest = without(table, columns_in(first))
            return _add_columns(rest, table, [(call.args[1], call.args[0])], call)
        case "rename" if isinstance(first, Items) and first.keys:
            renamed = list(zip(first.values, first.keys, strict=True))
            return _add_columns(without(table, columns_in(*first.keys)), table, renamed, call)
        case "align":
            return passed_on(table, first)
        case "toDF" | "add_prefix" | "add_suffix":
            return unnamed(table)
        case "createDataFrame":
            return unnamed(as_table(first)) if as_table(first).rows else call.ledger.source()
        case "merge" | "join" | "zip" | "update" if table.rows:
            return join(table, call)
    return None


def join(table: DataTable, call: Call) -> DataTable:
    """Two files with other columns of the same rows: a fit on all of one saw all these rows."""
    joined = DataTable(table.rows, beside(table, *call.values).traces)
    is_a_side = any(part.side in ("train", "test") for region in table.rows for part in region)
    other = as_table(call.argument(0, "right", "other"))
    if other.statistics:
        return use(joined, "feature", other, call.ledger)
    if is_a_side or overlap(sources(table.rows), other.rows):
        return joined
    moved = {
        Trace(call.ledger.learn(fit.line, fit.role, table.rows), trace.column)
        for trace in other.traces
        if isinstance(fit := trace.origin, StepFit) and covers(fit.rows, other.rows)
    }
    return DataTable(table.rows, joined.traces | moved)


def _sql_column(value: Value) -> Value:
    """`a` or `a as b` in the form that `_select` takes; any other expression is unknown."""
    match (columns_in(value) or ("",))[0].split():
        case [name] if name == "*" or name.isidentifier():
            return value
        case [old, "as" | "AS", new] if old.isidentifier():
            return Items([Const(old)], [Const(new)])
    return DataTable()


def _select(table: DataTable, items: list[Value], call: Call) -> DataTable:
    """Spark's select. An aliased column arrives as a dictionary from its new name to its old."""
    lists = (one.values if isinstance(one, Items) and not one.keys else [one] for one in items)
    items = [each for listed in lists for each in listed]
    aliases = [each for each in items if isinstance(each, Items) and each.keys]
    plain = [each for each in items if each not in aliases]
    columns = columns_in(*plain) if plain else ()
    chosen = select(table, None if "*" in (columns or ()) else columns)
    added = [(each.keys[0], each.values[0]) for each in aliases if each.keys]
    return _add_columns(DataTable(table.rows, combine(chosen, *plain).traces), table, added, call)


def _add_columns(
    result: DataTable, old: DataTable, added: list[tuple[Value, Value]], call: Call
) -> DataTable:
    for column, value in added:
        if isinstance(value, Function):
            value = call.invoke(value, [result])
        made = select(old, columns_in(value)) if columns_in(value) else as_table(value)
        write(result, columns_in(column), made, whole=bool(made.rows))
    return result


def _regroup(table: DataTable, call: Call) -> DataTable | None:
    if call.name in ("groupby", "groupBy"):
        return replace(table.copy(), form="groups")
    if call.name == "keys" and not table.statistics:
        return DataTable()
    if call.name in known.WINDOWS:
        return replace(table.copy(), form="cell")
    # Means per group become the data, while medians are looked up to fill gaps.
    if call.name == "reset_index" and any("median" not in s.line.code for s in table.statistics):
        return DataTable(table.rows, table.traces, choosers_in(table))
    return _map(table, call) if call.name in known.MAPS else None


def _map(table: DataTable, call: Call) -> DataTable:
    """apply, transform and agg: run a function, given or named, over a table."""
    first = call.argument(0, "func", "arg")
    if found := statistics_in(*call.args):  # a look-up table, or Spark's aggregate expressions
        bound = frozenset(replace(each, rows=each.rows or table.rows) for each in found)
        return DataTable(table.rows, statistics=bound)
    for value in flatten(call.values):
        name = value.path.rpartition(".")[2] if isinstance(value, Name) else None
        name = str(value.value) if isinstance(value, Const) and columns_in(value) else name
        if name in known.MEASURES and not call.across():
            return summarise(table, name, call)
    if not isinstance(first, Function | Name):
        return DataTable(table.rows, table.traces)
    by_cell = call.across() or "map" in call.name or (table.is_one_column and call.name == "apply")
    given = table.copy()
    if table.form != "groups":
        given.form = "cell" if by_cell else "frame"
    made = as_table(call.invoke(first, [given, *call.args[1:]]))
    return DataTable(table.rows, made.traces if made.rows else table.traces, made.statistics)
