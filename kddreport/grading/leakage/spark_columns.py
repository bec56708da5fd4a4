"""Spark's column expressions, which name their inputs as text and belong to no frame."""

import ast
from collections.abc import Callable
from dataclasses import replace

from kddreport.grading.leakage.indexing import select
from kddreport.grading.leakage.knowledge import TAKE_LITERALS
from kddreport.grading.leakage.values import Const, DataTable, Items, Value, as_table, columns_in

Evaluate = Callable[[ast.expr], Value]


def read_by(expression: ast.expr, evaluate: Evaluate) -> tuple[str, ...]:
    """The columns that it names, at any depth."""
    calls = (one for one in ast.walk(expression) if isinstance(one, ast.Call))
    given = (
        argument
        for one in calls
        if getattr(one.func, "attr", getattr(one.func, "id", "")) not in TAKE_LITERALS
        for argument in one.args
        if isinstance(argument, ast.Constant | ast.Name)
    )
    return tuple(name for one in given for name in columns_in(evaluate(one)) or ())


def derived(value: Value, table: DataTable, names: tuple[str, ...]) -> Value:
    """A value with the history of the columns that it was computed from."""
    if columns_in(value) or not names:
        return value
    made = as_table(value)
    return replace(made, traces=made.traces | select(table, names).traces)


def origin(value: Value, expression: ast.expr, evaluate: Evaluate) -> Value | None:
    """What an aliased column is made from. Whole frames and aggregates take aliases too."""
    table = as_table(value)
    if table.statistics:
        return None
    if not table.traces and (names := read_by(expression, evaluate)):
        return Items([Const(name) for name in names])
    return value if table.is_one_column or columns_in(value) else None
