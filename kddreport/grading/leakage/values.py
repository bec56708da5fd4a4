"""The abstract values that stand for a program's objects."""

from __future__ import annotations

import ast
from collections import ChainMap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

from kddreport.grading.leakage.knowledge import Role
from kddreport.grading.leakage.parsing import CodeLine, CodeSource
from kddreport.grading.leakage.rows import RowPart, Rows, narrow, overlap, stack

MOST_ITEMS = 200
WILDCARD = "\0"  # the unknown piece of a text such as f"{column}_scaled"


@dataclass(frozen=True)
class StepFit:
    """A step that learnt from `rows`. If they are one group, `around` is all the groups."""

    line: CodeLine
    role: Role
    rows: Rows
    around: Rows = ()

    def doubted(self) -> StepFit:
        """The same fit, as one that can lead to no more than `unsure`."""
        return replace(self, role=Role.OTHER)


@dataclass(frozen=True)
class ModelTrial:
    """A model that learnt from `trained` is run on `rows`; `fits` shaped either of them."""

    line: CodeLine
    rows: Rows
    trained: Rows
    fits: frozenset[StepFit]


@dataclass(frozen=True)
class Trace:
    """A fit or a prediction that shaped a column; None is any column.

    What was `added` lies in some columns that have no known name, and may be left out again, as
    components often are after a plot.
    """

    origin: StepFit | ModelTrial
    column: str | None = None
    added: bool = False

    @property
    def is_projection(self) -> bool:
        return isinstance(self.origin, StepFit) and self.origin.role is Role.PROJECTION

    def doubted(self) -> Trace:
        return (
            replace(self, origin=self.origin.doubted())
            if isinstance(self.origin, StepFit)
            else self
        )


@dataclass(frozen=True)
class Statistic:
    """Something computed over rows. It becomes a fit only when it is used to change a table."""

    measure: str
    line: CodeLine
    rows: Rows


@dataclass(eq=False)
class DataTable:
    """Data of any shape, and anything unknown. Mutable, because frames are changed in place.

    With `statistics` it is a summary of its rows. The form `cell` is one row or one number, over
    which a mean learns nothing about other rows. `view` is the table that it is a column of.
    `pair` is the two sets of rows that went into unknown code, should two come out. As a list of
    column names that is not spelt out, it is known only by those that it `lacks`, and by how many
    at most were `left_out` by position.
    """

    rows: Rows = ()
    traces: frozenset[Trace] = frozenset()
    statistics: frozenset[Statistic] = frozenset()
    form: Literal["frame", "cell", "mask", "groups", "indexer"] = "frame"
    view: tuple[DataTable, tuple[str, ...] | None] | None = None
    as_model: Estimator | None = None
    pair: tuple[DataTable, DataTable] | None = None
    lacks: tuple[str, ...] = ()
    left_out: float = 0

    def copy(self) -> DataTable:
        form = self.form if self.form in ("cell", "mask", "groups") else "frame"
        return DataTable(
            self.rows, self.traces, self.statistics, form, lacks=self.lacks, left_out=self.left_out
        )

    def subset(self, part: RowPart) -> DataTable:
        return DataTable(narrow(self.rows, part), self.traces)

    def shaped_by(self, origins: Iterable[StepFit | ModelTrial]) -> DataTable:
        return DataTable(self.rows, self.traces | {Trace(origin) for origin in origins})

    def less(self, names: Value | None) -> DataTable:
        """A list of column names without some."""
        lacks = (*self.lacks, *(columns_in(names) or ()))[:MOST_ITEMS]
        return self if self.rows else replace(self.copy(), lacks=lacks)

    @property
    def fits(self) -> frozenset[StepFit]:
        return frozenset(t.origin for t in self.traces if isinstance(t.origin, StepFit))

    @property
    def is_projected(self) -> bool:
        return any(trace.is_projection for trace in self.traces)

    @property
    def is_one_column(self) -> bool:
        return self.view is not None and len(self.view[1] or ()) == 1

    @property
    def trials(self) -> frozenset[ModelTrial]:
        return frozenset(t.origin for t in self.traces if isinstance(t.origin, ModelTrial))


@dataclass(eq=False)
class Estimator:
    """A transformer, a model, or a pipeline of `steps`. `seen` is what it was last fitted on."""

    role: Role
    settings: dict[str, Value] = field(default_factory=dict)
    steps: list[Estimator] = field(default_factory=list)
    spark: bool = False
    seen: DataTable | None = None
    fitted_at: CodeLine | None = None
    fit: StepFit | None = None
    tuning: ModelTrial | None = None


@dataclass(frozen=True)
class Const:
    value: object


@dataclass(frozen=True)
class Name:
    """Something imported or built in, by its dotted name."""

    path: str


@dataclass(frozen=True)
class Slice:
    """A slice, by which ends it cuts off; `exact` if its bounds are known."""

    start: bool
    stop: bool
    exact: slice | None = field(default=None, compare=False)


@dataclass(eq=False)
class Items:
    """A list or tuple, or with `keys` a dictionary."""

    values: list[Value]
    keys: list[Value] | None = None


@dataclass(frozen=True, eq=False)
class Function:
    node: ast.FunctionDef | ast.Lambda
    source: CodeSource
    scope: Scope

    def takes_owner(self, is_called_on_class: bool) -> bool:
        decorators = {ast.unparse(one) for one in getattr(self.node, "decorator_list", ())}
        return (
            "classmethod" in decorators if is_called_on_class else "staticmethod" not in decorators
        )


@dataclass(eq=False)
class Instance:
    """A class that the submission defines, or an object of it."""

    members: dict[str, Value]
    is_class: bool = False


Value: TypeAlias = DataTable | Estimator | Const | Name | Slice | Items | Function | Instance
Scope: TypeAlias = ChainMap[str, Value]


def _walk(values: Iterable[Value | None]) -> Iterator[Value | None]:
    """Any nesting of containers, up to a limit, since they may be huge or hold themselves."""
    pending = list(values)[::-1]
    for _ in range(3 * MOST_ITEMS):
        if not pending:
            return
        yield (value := pending.pop())
        pending += reversed(value.values) if isinstance(value, Items) else ()


def flatten(values: Iterable[Value | None]) -> list[Value]:
    return [value for value in _walk(values) if value is not None and not isinstance(value, Items)]


def weight(value: Value) -> int:
    """The steps to charge for handling a value."""
    sizes = (
        1 + len(each.traces) + len(each.statistics) + sum(map(len, each.rows)) // 10
        if isinstance(each, DataTable)
        else 1
        for each in _walk([value])
    )
    return 1 + sum(sizes) // 8


def tables_in(*values: Value | None) -> list[DataTable]:
    return [value for value in flatten(values) if isinstance(value, DataTable)]


def statistics_in(*values: Value | None) -> frozenset[Statistic]:
    return frozenset(found for table in tables_in(*values) for found in table.statistics)


def columns_in(*values: Value | None) -> tuple[str, ...] | None:
    """The column names that the values spell out, or None if any of them is unknown."""
    found = flatten(values)
    names = tuple(v.value for v in found if isinstance(v, Const) and isinstance(v.value, str))
    return names if names and len(names) == len(found) else None


def combine(*values: Value | None) -> DataTable:
    """Values side by side: the rows of the best-known table, and the history of all."""
    tables = tables_in(*values)
    data = [table for table in tables if table.rows and not table.statistics]
    lead = max(
        data or tables,
        key=lambda table: (max(map(len, table.rows), default=0), bool(table.traces)),
        default=DataTable(),
    ).copy()
    lead.traces = frozenset(
        t for table in tables if not (data and table.statistics) for t in table.traces
    )
    lead.lacks = () if data else next((table.lacks for table in tables if table.lacks), ())
    lead.left_out = 0 if data else max((table.left_out for table in tables), default=0)
    lead.statistics = frozenset() if data else statistics_in(*tables)
    return lead


def passed_on(*values: Value | None) -> DataTable:
    """What unknown code makes of its arguments."""
    result, data = combine(*values), [table for table in tables_in(*values) if table.rows]
    if data and not overlap(data[0].rows, data[-1].rows):
        result.pair = data[0], data[-1]
    return result


def pile(*values: Value | None) -> DataTable:
    """Values one under another."""
    piled = combine(*values)
    if not piled.statistics:
        piled.rows = stack(table.rows for table in tables_in(*values) if not table.statistics)
        piled.form = "frame"
    return piled


def as_table(value: Value | None) -> DataTable:
    if isinstance(value, Name):  # defined in a cell or file that is not here
        return DataTable(((RowPart(value.path),),))
    return value if isinstance(value, DataTable) else pile(value)
