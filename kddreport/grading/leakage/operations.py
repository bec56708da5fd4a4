"""Operations that are spelt both as `f(table, ...)` and as `table.f(...)`."""

import re
from dataclasses import replace

from kddreport.grading.leakage import knowledge as known
from kddreport.grading.leakage.indexing import beside, select, side_named, write
from kddreport.grading.leakage.knowledge import Role
from kddreport.grading.leakage.learning import imputers_behind, operate, summarise, use
from kddreport.grading.leakage.ledger import Call
from kddreport.grading.leakage.rows import RowPart, halves, inside
from kddreport.grading.leakage.values import (
    DataTable,
    Items,
    ModelTrial,
    StepFit,
    Value,
    as_table,
    columns_in,
    combine,
    pile,
    tables_in,
)


def shared(call: Call) -> Value | None:
    name, ledger = call.name, call.ledger
    data = as_table(call.argument(0, "a", "objs"))
    if known.METRIC.search(name):
        ledger.scored |= combine(*call.values).trials
        return DataTable()
    if name in known.RUNS_TEXT and any(
        map(known.RELEVANT.search, columns_in(*call.args[-1:]) or ())
    ):
        ledger.unread.append(call.line)
    if known.READER.search(name):
        return _read(call)
    if name == "count" and data.form == "groups":  # Spark's way to the most frequent value
        return summarise(data, "value_counts", call)
    if name in known.SIZES | known.BLANKS:
        return DataTable(form="cell" if name in known.SIZES else "frame")
    if name in known.MEASURES:
        pairwise = name in ("min", "max") and bool(tables_in(*call.args[1:]))
        return combine(*call.args) if call.across(1) or pairwise else summarise(data, name, call)
    if name in known.MASKS:
        return replace(data.copy(), form="mask")
    if name in known.STACKS:
        return beside(*call.values) if call.across(1) else _stack(data, call)
    if name in known.OPERATORS and len(call.args) > 1:
        return operate(name, call.args[0], call.args[1], ledger)
    if name in known.FILLS | known.REPLACEMENTS:
        return _fill(data, call)
    return None


def _stack(data: DataTable, call: Call) -> DataTable:
    """Stacking rows of one class onto a table that already holds them is over-sampling."""
    piled = pile(*call.args, data)
    repeated = tuple(
        region
        for region in piled.rows
        if inside(region[:-1], piled.rows) and any(map(_is_a_class, region[-2:]))
    )
    if not repeated or "duplicates" in call.line.code:
        return piled
    return piled.shaped_by([call.ledger.learn(call.line, Role.OVERSAMPLER, repeated)])


def _is_a_class(part: RowPart) -> bool:
    return part.side == "filter" and "==" in part.key and not known.GAP_TEST.search(part.key)


def _read(call: Call) -> DataTable:
    """A new source, or a table that the program saved as a file or as a view for SQL."""
    ledger = call.ledger
    names = [name for each in call.args[:2] for name in columns_in(each) or ()]
    words = re.findall(r"\w+|\*", " ".join(names)) if call.name == "sql" else []
    saved = next((ledger.files[name] for name in names + words if name in ledger.files), None)
    if saved is None:
        return ledger.source(side_named(" ".join(names)) or side_named(call.line.code) or "some")
    table = select(saved, tuple(words) if words and "*" not in words else None).copy()
    is_filtered = "where" in map(str.lower, words)
    return table.subset(filter_at(call)) if is_filtered else table


def filter_at(call: Call) -> RowPart:
    return RowPart(f"{call.line} {call.line.code}", "filter", by_value=True)


def _fill(data: DataTable, call: Call) -> DataTable:
    given = call.argument(1, "value", "to_replace")
    fills: list[tuple[Value | None, Value | None]]
    if isinstance(given, Items) and given.keys and call.name in known.FILLS:
        fills = list(zip(given.keys, given.values, strict=True))
    elif call.name in known.FILLS:
        fills = [(call.argument(2, "subset"), given or call.keywords.get("nan"))]
    elif call.name == "replace":
        is_mapping = isinstance(given, Items) and given.keys
        fills = [(None, given if is_mapping else call.argument(2, "value"))]
    else:
        fills = [(None, each) for each in tables_in(*call.values[1:]) if each.form != "mask"]
    # In np.where and Spark's when, the first argument is only the condition.
    result = combine(*call.values) if data.form == "mask" else data.copy()
    result.form = "cell" if data.form == "cell" else "frame"
    how = "fill" if call.name in known.FILLS else "replace"
    for columns, value in fills:
        filled = use(DataTable(data.rows), how, value, call.ledger)
        if how == "fill" and isinstance(value, DataTable) and not value.statistics:
            filled = filled.shaped_by(_imputers_in(value, data, call))
        write(result, columns_in(columns), filled, whole=False)
    if result.fits and not data.rows:
        result.statistics = frozenset()
    return result


def _imputers_in(column: DataTable, data: DataTable, call: Call) -> list[StepFit]:
    """Gaps may be filled from another column, which holds predictions or the groups' means."""
    means = (fit for fit in column.fits if fit.role is Role.GROUP_MEAN)
    return imputers_behind(column, data, call.ledger) + [
        call.ledger.learn(fit.line, Role.IMPUTER, fit.rows, fit.around) for fit in means
    ]


def split(data: DataTable, call: Call) -> list[Value]:
    return [data.subset(part) for part in halves(call.line)]


def note_split(data: DataTable, call: Call) -> None:
    training, test = map(as_table, split(data, call))
    call.ledger.splits[ModelTrial(call.line, test.rows, training.rows, data.fits)] = None


def draw(data: DataTable, call: Call, *, replacing: bool) -> DataTable:
    """Drawing more copies of one class is over-sampling; any other draw is just some rows."""
    option = call.option("replace")
    if not (replacing if option is None else option):
        is_shuffle = call.option("frac") == 1
        return data.copy() if is_shuffle else data.subset(RowPart(f"{call.line} sample"))
    classes = [region[-1].key for region in data.rows if region[-1].by_value]
    names = call.line.code.partition(",")[0]
    share = call.option("fraction", 1) or call.option("frac")
    is_fewer = known.MAJORITY_NAME.search(names) or (isinstance(share, float) and share <= 1)
    if is_fewer or not (classes or data.form in ("groups", "cell")):
        return data.copy()
    # The negative class is usually the larger, and may be drawn with replacement to shrink it.
    may_shrink = any(map(known.NEGATIVE_CLASS.search, classes))
    role = Role.OTHER if may_shrink and not known.MINORITY_NAME.search(names) else Role.OVERSAMPLER
    return data.shaped_by([call.ledger.learn(call.line, role, data.rows)])
