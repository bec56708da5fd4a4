"""The reduced tables: ids, then the projected or the selected columns, then the target."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self, get_args

import numpy as np
import pandas as pd

from kddreport.analysis.run import Outcome
from kddreport.core.arrays import Floats
from kddreport.core.options import Names
from kddreport.engines.rows import Rows
from kddreport.errors import InputError
from kddreport.export.csv import header_line, lines, pieces
from kddreport.steps.encode import Encoder, Encoding
from kddreport.steps.encode.onehot import one_hot
from kddreport.steps.model import Model
from kddreport.tables.names import unique_names
from kddreport.tables.schema import Schema
from kddreport.training import Training

Output = Literal["components", "selected"]
Split = tuple[pd.DataFrame, pd.DataFrame, "pd.Series[Any] | None", "pd.Series[Any] | None"]


@dataclass(frozen=True)
class Reduction:
    """It turns rows and their matrix into the components, or into the selected columns."""

    model: Model
    output: Output
    labels: dict[str, Encoding | None] = field(default_factory=dict)
    """The selected columns that the matrix does not give. With no encoding they stay text."""
    for_models: bool = False
    """Whether to give only numbers, and only the kept axes."""

    @classmethod
    def of(cls, model: Model, training: Training, output: Output, for_models: bool) -> Self:
        if output not in get_args(Output):
            raise InputError(f"output cannot be '{output}'. Choose 'components' or 'selected'.")
        if output == "components":
            return cls(model, output, {}, for_models)
        if model.selected is None:
            raise InputError(
                "No columns were selected. That needs a target or selector='variance', and not "
                "route='pca'."
            )
        # Levels that are pooled and weighed serve the components alone.
        is_weighed = Encoder.chosen(training.options).weighs_levels
        given = set(model.preparation.numeric_names if is_weighed else model.preparation.sources)
        labels = {
            name: one_hot(name, training.tally.labels[name]) if for_models else None
            for name in model.selected
            if name not in given
        }
        return cls(model, output, labels, for_models)

    @cached_property
    def names(self) -> Names:
        model = self.model
        if self.output == "components":
            axes = model.retained if self.for_models else len(model.projector.weights)
            has_segments = model.segment_centres is not None and not self.for_models
            return (*(f"PC{at + 1}" for at in range(axes)), *["segment"] * has_segments)
        made, names = model.preparation.names, list[str]()
        for kept in model.selected or ():
            if kept in self.labels:
                names += one.names if (one := self.labels[kept]) else [kept]
            else:
                names += [made[at] for at in self._places[kept]]
        return unique_names(names)

    def columns(self, frame: pd.DataFrame, matrix: Floats | None = None) -> list[Any]:
        """Training rows bring their own `matrix`, whose target encodings are cross-fitted."""
        model = self.model
        matrix = model.preparation.transform(frame) if matrix is None else matrix
        if self.output == "components":
            scores = model.projector.transform(matrix)
            segments = [] if model.segment_centres is None else [model.segments(scores) + 1]
            return [*scores.T, *segments][: len(self.names)]
        # Measures keep their own units, so that a tree's thresholds can be read.
        originals, columns = model.preparation.measures.filled(frame), list[Any]()
        for kept in model.selected or ():
            if kept in self.labels:
                one = self.labels[kept]
                columns += [*one.transform(frame).T] if one else [frame[kept].array]
            else:
                places = self._places[kept]
                source = originals if places[0] < originals.shape[1] else matrix
                columns += [source[:, at] for at in places]
        return columns

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for at, source in enumerate(self.model.preparation.sources):
            places[source].append(at)
        return places


@dataclass(frozen=True)
class ReducedTable:
    reduction: Reduction
    ids: Names
    target: Names
    """It is empty where the rows have no target."""

    @classmethod
    def of(cls, reduction: Reduction, schema: Schema, present: Collection[str]) -> Self:
        ids, target = (
            tuple(name for name in schema.named(role) if name in present)
            for role in ("id", "target")
        )
        return cls(reduction, ids, target)

    @property
    def names(self) -> Names:
        """Scripts rely on `PC1` and `segment`, so a column that has such a name gives way."""
        first = self.reduction.names + self.target
        names = unique_names(first + self.ids)
        return names[len(first) :] + names[: len(first)]

    def table(self, frame: pd.DataFrame, matrix: Floats | None = None) -> pd.DataFrame:
        ids, made = (
            [as_read(frame[name]) for name in self.ids],
            self.reduction.columns(frame, matrix),
        )
        columns = [*ids, *made, *(frame[name].array for name in self.target)]
        return pd.DataFrame(dict(zip(self.names, columns, strict=True)), copy=False)

    def csv(self, rows: Rows) -> Iterator[bytes]:
        yield header_line(self.names)
        yield from rows.map(lambda frame: lines(self.table(frame)))


def reduced_tables(outcome: Outcome) -> dict[str, Iterable[bytes]]:
    rows, files = outcome.handover, dict[str, Iterable[bytes]]()
    outputs: dict[str, Output] = {"pca": "components", "selected": "selected"}
    for kind, output in list(outputs.items())[: 2 if outcome.analysis.selection else 1]:
        train, test = _tables(outcome, output, for_models=False)
        files[f"train_{kind}.csv"] = (
            train.csv(rows.stream) if rows.stream else pieces(train.table(rows.fitted, rows.matrix))
        )
        files[f"test_{kind}.csv"] = test.csv(rows.test)
        if outcome.analysis.preparation.balancing:
            files[f"train_{kind}_balanced.csv"] = pieces(train.table(*rows.balanced()))
    return files


def split(outcome: Outcome, output: Output, balanced: bool, index: "pd.Index[Any] | None") -> Split:
    """`index` is that of the user's frame. Rows that are the table's own keep their labels."""
    rows = outcome.handover
    if balanced and not outcome.analysis.preparation.balancing:
        raise InputError("No rows were balanced. Add --balance over to build.")
    tables = [replace(one, ids=()) for one in _tables(outcome, output, for_models=True)]
    if rows.stream:
        train = rows.stream.then(tables[0].table).collect()
    else:
        train = tables[0].table(*(rows.balanced() if balanced else (rows.fitted, rows.matrix)))
    sides = train, rows.test.then(tables[1].table).collect()
    if rows.positions is not None:
        labels = pd.Index(rows.positions) if index is None else index.take(rows.positions)
        is_test = np.zeros(len(labels), bool) if rows.is_test is None else rows.is_test
        if not (balanced or rows.is_sample):
            sides[0].index = labels[~is_test]
        if rows.is_test is not None:
            sides[1].index = labels[is_test]
    width, classes = len(tables[0].reduction.names), outcome.analysis.preparation.classes
    y_train, y_test = (
        _as_written(one.iloc[:, width], classes) if one.shape[1] > width else None for one in sides
    )
    return sides[0].iloc[:, :width].copy(), sides[1].iloc[:, :width].copy(), y_train, y_test


def are_plain_values(labels: Iterable[str]) -> bool:
    """Whether pandas would read labels as whole numbers or booleans, and write them back alike."""
    found = set(labels)
    are_whole = all(one.removeprefix("-").isdecimal() and one == str(int(one)) for one in found)
    return (are_whole and max(map(len, found), default=0) < 18) or found <= {"True", "False"}


def as_read(ids: "pd.Series[Any]") -> Any:
    """Whole numbers as integers: as floats, long ones would be written with an exponent."""
    if ids.dtype != "float64":
        return ids.array
    known = ids.dropna().to_numpy()
    is_whole = ((known == np.round(known)) & (np.abs(known) < 2**63)).all()
    return (ids.astype("Int64") if is_whole else ids).array


def _tables(outcome: Outcome, output: Output, for_models: bool) -> list[ReducedTable]:
    rows = outcome.handover
    reduction = Reduction.of(outcome.model, outcome.training, output, for_models)
    return [
        ReducedTable.of(reduction, rows.schema, one) for one in (rows.columns, rows.test_columns)
    ]


def _as_written(target: "pd.Series[Any]", classes: Collection[str] | None) -> "pd.Series[Any]":
    """Classes such as 0 and 1 become numbers again, which scikit-learn's metrics expect."""
    if classes is None:
        return target
    labels = {*classes, *target.unique()}
    if not are_plain_values(labels):
        return target.astype(object)
    return target.map({one: one == "True" if one.isalpha() else int(one) for one in labels})
