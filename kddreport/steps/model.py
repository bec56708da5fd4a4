"""Everything that was learnt from the training rows, and how it applies to any rows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from kddreport.core.arrays import CELLS_IN_PRODUCT, Floats, Indices, blocks, side_by_side
from kddreport.core.options import Names
from kddreport.core.threads import spread
from kddreport.steps.encode import GAP, Encoding
from kddreport.steps.measures import Measures
from kddreport.steps.topics import Topics

CELLS_IN_BLOCK = 2**20
FEWEST_BLOCK_ROWS = 1_000


@dataclass(frozen=True)
class Preparation:
    """It makes the matrix that is decomposed: measures, topics, then encoded labels."""

    measures: Measures
    topics: Topics | None
    encodings: tuple[Encoding, ...]

    @property
    def numeric_names(self) -> Names:
        return self.measures.names + (self.topics.names if self.topics else ())

    @property
    def topic_places(self) -> slice:
        """Where the topics lie among the matrix's columns."""
        return slice(len(self.measures.names), len(self.numeric_names))

    @property
    def names(self) -> Names:
        return self.numeric_names + tuple(name for one in self.encodings for name in one.names)

    @property
    def sources(self) -> Names:
        """Name the candidate for selection that each column of the matrix stands for."""
        encoded = tuple(one.column for one in self.encodings for _ in one.names)
        return self.numeric_names + encoded

    @property
    def gap_levels(self) -> Names:
        """The columns whose gaps are a level, rather than filled."""
        return tuple(one.column for one in self.encodings if one.commonest == GAP)

    @property
    def inputs(self) -> Names:
        """The columns of the table that it reads."""
        texts = (self.topics.column,) if self.topics else ()
        return self.measures.columns + texts + tuple(one.column for one in self.encodings)

    def transform(self, frame: pd.DataFrame) -> Floats:
        if not (self.topics or self.encodings):
            return self.measures.transform(frame)
        steps: list[Measures | Topics | Encoding | None]
        steps = [self.measures, self.topics, *self.encodings]
        parts = (step.transform(frame) for step in steps if step is not None)
        return side_by_side(parts, len(frame), len(self.names))

    def in_blocks(self, frame: pd.DataFrame) -> Iterator[Floats]:
        """The matrix a few rows at a time, since indicators can make it far larger than `frame`."""
        step = max(CELLS_IN_BLOCK // len(self.names), FEWEST_BLOCK_ROWS)
        for start in range(0, max(len(frame), 1), step):
            yield self.transform(frame.iloc[start : start + step])


@dataclass(frozen=True)
class Projector:
    centre: Floats
    scale: Floats
    weights: Floats
    """Each row is an axis."""

    def onto(self, axes: Iterable[int]) -> "Projector":
        """Only those, by index."""
        return Projector(self.centre, self.scale, self.weights[list(axes)])

    def leading(self, axes: int) -> "Projector":
        return self.onto(range(min(axes, len(self.weights))))

    def transform(self, matrix: Floats) -> Floats:
        weights, scores = self.weights / self.scale, np.empty((len(self.weights), len(matrix)))

        def project(rows: slice) -> None:
            np.matmul(weights, (matrix[rows] - self.centre).T, out=scores[:, rows])

        parts = blocks(matrix, CELLS_IN_PRODUCT)
        list(spread(project, parts, len(parts)))
        return scores.T


@dataclass(frozen=True)
class Model:
    preparation: Preparation
    projector: Projector
    """The kept axes, and at least the two that are plotted."""
    retained: int
    selected: Names | None
    """Columns of the matrix, flags and categories; `None` if no selection ran."""
    segment_centres: Floats | None = None

    def transform(self, frame: pd.DataFrame) -> Floats:
        return np.vstack([*map(self.projector.transform, self.preparation.in_blocks(frame))])

    def segments(self, scores: Floats) -> Indices:
        """The nearest centre, from 0."""
        assert self.segment_centres is not None
        centres = self.segment_centres
        closeness = scores[:, : self.retained] @ centres.T - (centres**2).sum(axis=1) / 2
        return np.asarray(closeness.argmax(axis=1))
