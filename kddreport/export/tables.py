"""The reduced tables: ids, then the projected or the selected columns, then the target."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from kddreport.core.arrays import Floats
from kddreport.core.options import Names
from kddreport.engines.rows import Rows
from kddreport.export.csv import header_line, lines
from kddreport.steps.model import Model
from kddreport.tables.names import unique_names
from kddreport.tables.schema import Schema

Output = Literal["components", "selected"]
BLOCK_CELLS = 2_000_000


def axis_names(count: int) -> Names:
    return tuple(f"PC{number}" for number in range(1, count + 1))


def selected_places(model: Model) -> list[tuple[str, int | None]]:
    """Each selected column's name and its place in the matrix; a label not encoded has none."""
    preparation = model.preparation
    made_from: dict[str, list[tuple[str, int | None]]] = defaultdict(list)
    for at, (source, name) in enumerate(zip(preparation.sources, preparation.names, strict=True)):
        made_from[source].append((name, at))
    return [one for kept in model.selected or () for one in made_from.get(kept, [(kept, None)])]


@dataclass(frozen=True)
class Layout:
    model: Model
    output: Output
    ids: Names
    target: Names
    """Empty where the rows have none."""

    @classmethod
    def of(cls, model: Model, output: Output, schema: Schema, present: Collection[str]) -> Self:
        ids, target = (
            tuple(name for name in names if name in present)
            for names in (schema.named("id"), schema.named("target"))
        )
        return cls(model, output, ids, target)

    @property
    def names(self) -> Names:
        """Scripts rely on `PC1` and `segment`, so a column that has such a name gives way."""
        if self.output == "selected":
            made = tuple(name for name, _ in selected_places(self.model))
        else:
            made = axis_names(len(self.model.projector.weights))
            made += ("segment",) * (self.model.segment_centres is not None)
        names = unique_names(made + self.target + self.ids)
        first_id = len(made + self.target)
        return names[first_id:] + names[:first_id]

    def table(self, frame: pd.DataFrame, matrix: Floats | None = None) -> pd.DataFrame:
        """Training rows bring their own `matrix`, whose target encodings are cross-fitted."""
        matrix = self.model.preparation.transform(frame) if matrix is None else matrix
        ids = [_as_read(frame[name]) for name in self.ids]
        columns = [*ids, *self._made(frame, matrix), *(frame[name].array for name in self.target)]
        return pd.DataFrame(dict(zip(self.names, columns, strict=True)), copy=False)

    def csv_of_rows(self, rows: Rows) -> Iterator[bytes]:
        yield header_line(self.names)
        yield from rows.map(lambda frame: lines(self.table(frame)))

    def csv_of_matrix(self, frame: pd.DataFrame, matrix: Floats) -> Iterator[bytes]:
        yield header_line(self.names)
        step = max(BLOCK_CELLS // len(self.names), 1)
        for start in range(0, len(frame), step):
            block = slice(start, start + step)
            yield lines(self.table(frame.iloc[block], matrix[block]))

    def _made(self, frame: pd.DataFrame, matrix: Floats) -> list[Any]:
        if self.output == "selected":
            places = selected_places(self.model)
            return [frame[name].array if at is None else matrix[:, at] for name, at in places]
        scores = self.model.projector.transform(matrix)
        has_segments = self.model.segment_centres is not None
        return [*scores.T, *([self.model.segments(scores) + 1] if has_segments else [])]


def _as_read(ids: "pd.Series[Any]") -> Any:
    """Whole numbers as integers: as floats, long ones would be written with an exponent."""
    if ids.dtype != "float64":
        return ids.array
    known = ids.dropna().to_numpy()
    is_whole = ((known == np.round(known)) & (np.abs(known) < 2**63)).all()
    return (ids.astype("Int64") if is_whole else ids).array
