"""Preprocessing written by hand: when a statistic over rows turns into a fit."""

from dataclasses import replace

from kddreport.grading.leakage.knowledge import GAP_TEST, MEASURES, OPERATORS, USES, Role
from kddreport.grading.leakage.ledger import Call, Ledger
from kddreport.grading.leakage.rows import covers, unfiltered
from kddreport.grading.leakage.values import (
    Const,
    DataTable,
    Statistic,
    StepFit,
    Value,
    as_table,
    columns_in,
    combine,
    flatten,
    statistics_in,
)


def summarise(table: DataTable, name: str, call: Call) -> DataTable:
    """The mean, maximum or the like of a table."""
    measure = MEASURES[name]
    if measure == "level" and [v for v in flatten(call.values) if _is_share(v)] == [Const(0.5)]:
        measure = "centre"
    if table.statistics or not table.rows or (table.form == "cell" and measure != "axes"):
        return table.copy()
    if table.form == "groups" and measure == "total":  # totals per group are a new data set
        return DataTable(table.rows, table.traces)
    if table.form == "groups" and measure == "centre":
        measure = "group centre"
    return DataTable(
        table.rows, table.traces, frozenset({Statistic(measure, call.line, table.rows)})
    )


def _is_share(value: Value) -> bool:
    return isinstance(value, Const) and isinstance(value.value, float) and 0.2 < value.value < 1


def refine(table: DataTable, old: str, new: str) -> DataTable:
    """The table with its statistics of one measure taken as another."""
    statistics = (replace(s, measure=new) if s.measure == old else s for s in table.statistics)
    return replace(table, statistics=frozenset(statistics))


def cut_off(scores: DataTable) -> DataTable:
    """Correlations with the target select columns once they are cut, not when only sorted."""
    return refine(scores, "relevance", "choice")


def imputers_behind(fill: DataTable, table: DataTable, ledger: Ledger) -> list[StepFit]:
    """The models that predicted a table's gaps. Its rows without a gap stand for all of them."""
    fits = []
    for trial in fill.trials:
        if any(GAP_TEST.search(region[-1].key) for region in trial.rows):
            is_complete_rows = all(region[-1].by_value for region in trial.trained)
            is_own = is_complete_rows and covers(table.rows, trial.trained)
            rows = table.rows if is_own else trial.trained
            fits.append(ledger.learn(trial.line, Role.IMPUTER, rows))
    return fits


def choosers_in(*values: Value | None) -> frozenset[Statistic]:
    """The statistics by which columns can be chosen."""
    return frozenset(found for found in statistics_in(*values) if found.measure in USES["choose"])


def use(table: DataTable, how: str, value: Value | None, ledger: Ledger) -> DataTable:
    """The table after the statistics in `value` were used on it."""
    roles = USES[how]
    used = [found for found in statistics_in(value) if found.measure in roles]
    # One doubtful ingredient marks them all: mean + 3 * std is a cap, not an imputed mean.
    doubtful = how == "replace" and any(roles[found.measure] is Role.OTHER for found in used)
    fits = [
        ledger.learn(
            found.line,
            Role.OTHER if doubtful else roles[found.measure],
            found.rows,
            unfiltered(found.rows, table.rows),
        )
        for found in used
        if not table.statistics
    ]
    return replace(table.copy(), traces=table.shaped_by(fits).traces)


def operate(operator: str, left: Value, right: Value, ledger: Ledger) -> DataTable:
    result, how = combine(left, right), OPERATORS.get(operator)
    if how == "dot":
        return use(result, how, DataTable(statistics=statistics_in(left, right)), ledger)
    if how == "over" and not statistics_in(right):  # a sum over a count
        result = refine(result, "total", "centre") if _is_a_count(right) else result
    if how is None or statistics_in(left):
        return result
    if how == "minus":
        note_comparison(left, right, ledger)
    is_used = any(found.measure in USES[how] for found in statistics_in(right))
    if _is_spark_column(left) and (is_used or columns_in(left)):
        result = DataTable(traces=as_table(left).traces)
    return use(result, how, right, ledger)


def _is_a_count(value: Value) -> bool:
    return isinstance(value, DataTable) and value.form == "cell" and not value.rows


def _is_spark_column(value: Value) -> bool:
    rowless = isinstance(value, DataTable) and not value.rows and value.form != "cell"
    return rowless or bool(columns_in(value))


def note_comparison(left: Value, right: Value, ledger: Ledger) -> None:
    """Setting a prediction against data that is not a prediction scores it."""
    one, other = as_table(left), as_table(right)
    if one.rows and other.rows and not (one.statistics or other.statistics):
        ledger.scored |= one.trials | other.trials if not (one.trials and other.trials) else set()


def either(values: list[Value], ledger: Ledger) -> Value:
    """One of several results. Choosing between a row's value and a statistic is imputing."""
    tables = [value for value in values if isinstance(value, DataTable)]
    cells = [t for t in tables if t.form == "cell" and t.rows and not t.statistics]
    if cells and statistics_in(*tables):
        return use(combine(*cells), "replace", DataTable(statistics=statistics_in(*tables)), ledger)
    return max(reversed(values), key=_how_much_is_known)


def _how_much_is_known(value: Value) -> tuple[bool, int, bool]:
    table = as_table(value)
    return not isinstance(value, Const), len(table.traces), bool(table.rows)
