"""The training rows to plot. They travel beside the analysis and are never saved."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from kddreport.analysis.fit import Fit
from kddreport.core.arrays import Floats, Indices
from kddreport.core.options import Options
from kddreport.core.sklearn_config import plain_arrays
from kddreport.core.threads import one_thread
from kddreport.stats.sampling import thinned
from kddreport.stats.target import Target
from kddreport.steps.embed import Embedder
from kddreport.steps.model import Projector

PLOTTED_ROWS = 5_000
EMBEDDED_ROWS = 1_000
EMBEDDED_AXES = 50
FEWEST_PER_CLASS = 50
LONG_NUMBER = r"\d{11}|\de\+"
"""It would run across the plot, and tell a reader nothing."""


@dataclass(frozen=True)
class Points:
    scores: Floats
    colour: Target
    names: pd.Series | None = None
    """The values of a column that identifies the rows."""


@dataclass(frozen=True)
class Cloud:
    """Prepared rows, of which only those that are plotted get projected."""

    matrix: Floats
    projector: Projector
    colour: Target
    names: pd.Series | None

    @classmethod
    def by_target(cls, fit: Fit) -> "Cloud | None":
        """A stream's validation rows show its rare classes, which its uniform sample may lack."""
        training, rows = fit.training, fit.validation
        if rows and training.rare is not None:
            return cls(rows.matrix, fit.projector, rows.target, _names(rows.frame, fit))
        return cls.by(training.target, fit) if training.target else None

    @classmethod
    def by(cls, colour: Target, fit: Fit) -> "Cloud":
        return cls(fit.matrix, fit.projector, colour, _names(fit.training.frame, fit))

    def sample(self, most: int, axes: Iterable[int], seed: int) -> Points:
        """At most so many rows, on those axes, numbered from 1."""
        rows, classes = thinned(np.arange(len(self.matrix)), most, seed), self.colour.classes
        if classes is not None and len(rows) < len(self.matrix):
            rows = _with_rare_classes(rows, self.colour.values, len(classes))
        scores = self.projector.onto(number - 1 for number in axes).transform(self.matrix[rows])
        names = None if self.names is None else self.names.take(rows)
        return Points(scores, self.colour.take(rows), names)


def _names(frame: pd.DataFrame, fit: Fit) -> pd.Series | None:
    """Words say more than numbers do."""
    ids = [frame[name] for name in fit.training.schema.named("id", "text") if name in frame]
    ids = [one for one in ids if not one[:50].astype(str).str.contains(LONG_NUMBER).any()]
    return min(ids, key=pd.api.types.is_numeric_dtype, default=None)


def _with_rare_classes(rows: Indices, codes: Indices, classes: int) -> Indices:
    """Trade some of the commonest class's rows for classes that the sample all but missed."""
    counts = np.bincount(codes[rows], minlength=classes)
    rare = np.argsort(counts, kind="stable")[: min((counts < FEWEST_PER_CLASS).sum(), 12)]
    wanted = [np.flatnonzero(codes == code)[:FEWEST_PER_CLASS] for code in rare]
    extra = np.setdiff1d(np.concatenate([rows[:0], *wanted]), rows)
    spare = rows[codes[rows] == counts.argmax()][: min(len(extra), counts.max() // 2)]
    return np.union1d(np.setdiff1d(rows, spare), extra[: len(spare)])


@dataclass(frozen=True)
class Embedding:
    """A non-linear picture. It takes seconds, so it is computed only when it is drawn."""

    points: Points
    options: Options

    @property
    def neighbours(self) -> int:
        return Embedder.chosen(self.options).neighbours(len(self.points.scores))

    @cached_property
    def plane(self) -> Points:
        with plain_arrays(), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            estimator = Embedder.chosen(self.options).estimator(self.neighbours, self.options.seed)
            with one_thread():
                return Points(estimator.fit_transform(self.points.scores), self.points.colour)
