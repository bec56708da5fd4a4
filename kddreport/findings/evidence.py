"""What a check may look at. All of it comes from the training rows."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import pandas as pd

from kddreport.core.arrays import Floats, Indices, Mask
from kddreport.core.decision import Decision
from kddreport.core.options import Names, Options
from kddreport.results import Components, Counts, Projection, Selection
from kddreport.stats.target import Target


@dataclass(frozen=True)
class Supervised:
    target: Target
    related: Mask
    """For each column of the matrix."""
    can_tell: bool
    checked_target: Target
    """Of the rows behind tests and scores, as is everything below."""
    as_scored: Callable[[Target], Target]
    """A target as the plotted plane is scored on it."""
    checked_matrix: Floats
    checked_scores: Floats
    groups: Indices | None


@dataclass(frozen=True)
class Evidence:
    options: Options
    components: Components
    projection: Projection
    selection: Selection | None
    matrix: Floats
    scores: Floats
    """On the axes up to the last that is shown."""
    scores_on: Callable[[Iterable[int]], Floats]
    sources: Names
    measures: pd.DataFrame
    """As they were read. They are also the first columns of the matrix."""
    repeats: int
    repeats_by_chance: bool
    classes: Counts | None
    missing_codes: Mapping[str, tuple[float, ...]]
    supervised: Supervised | None
    decisions: tuple[Decision, ...]

    @property
    def plotted_axes(self) -> list[int]:
        """As indices."""
        return [number - 1 for number in self.projection.numbers]

    @property
    def shown_axes(self) -> list[int]:
        """The indices of the axes that are kept or plotted."""
        return sorted({*range(self.components.retained), *self.plotted_axes})
