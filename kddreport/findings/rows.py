"""Rows that weigh more, or less, than they seem to."""

from dataclasses import dataclass

import numpy as np

from kddreport.core.arrays import Floats
from kddreport.findings.evidence import Evidence
from kddreport.results import Analysis, Finding

FAR_OUT = 4.0
"""Standard deviations."""
STEERING_SHARE = 0.2
RARE = 0.1
IMBALANCE = 3


@dataclass(frozen=True)
class Outliers(Finding):
    code = "outliers"
    component: int
    rows: int
    share: float
    is_rare_value: bool
    """The axis is led by a level or a 0/1 column, which has no extremes to mend."""

    def changes_reading(self, analysis: Analysis) -> bool:
        return self.component in analysis.projection.numbers


def outliers(evidence: Evidence) -> Outliers | None:
    return next(filter(None, (_outliers_on(axis, evidence) for axis in evidence.shown_axes)), None)


def far_rows(scores: Floats) -> tuple[int, float]:
    """How many lie far out on an axis, and their share of its variance; none, unless few."""
    squares = (scores - scores.mean()) ** 2
    far = squares[squares > FAR_OUT**2 * squares.mean()]
    are_few = len(far) <= max(0.02 * len(scores), 1)
    return (len(far), float(far.sum() / (squares.sum() or 1))) if are_few else (0, 0.0)


def _outliers_on(axis: int, evidence: Evidence) -> Outliers | None:
    rows, share = far_rows(evidence.scores[:, axis])
    if share < STEERING_SHARE:
        return None
    heaviest = int(np.abs(evidence.components.axis_weights[axis]).argmax())
    return Outliers(
        columns=(evidence.sources[heaviest],),
        component=axis + 1,
        rows=rows,
        share=share,
        is_rare_value=len(np.unique(evidence.matrix[:, heaviest])) <= 2,
    )


@dataclass(frozen=True)
class ClassImbalance(Finding):
    code = "class-imbalance"
    rarest: str
    rarest_share: float
    commonest: str
    commonest_share: float

    @property
    def is_aside(self) -> bool:
        return self.rarest_share >= RARE / 2

    def changes_reading(self, analysis: Analysis) -> bool:
        """The page's scores are balanced, but so rare a class is hard to see in the plot."""
        return analysis.preparation.balancing is None and self.rarest_share < RARE


def class_imbalance(evidence: Evidence) -> ClassImbalance | None:
    counts = evidence.classes
    if counts is None:
        return None
    rarest, commonest = min(counts, key=counts.__getitem__), max(counts, key=counts.__getitem__)
    if counts[commonest] < IMBALANCE * counts[rarest]:
        return None
    rows = sum(counts.values())
    return ClassImbalance((), rarest, counts[rarest] / rows, commonest, counts[commonest] / rows)


@dataclass(frozen=True)
class DuplicateRows(Finding):
    code = "duplicate-rows"
    repeats: int
    rows: int
    by_chance: bool


def duplicate_rows(evidence: Evidence) -> DuplicateRows | None:
    if not evidence.repeats:
        return None
    return DuplicateRows((), evidence.repeats, len(evidence.matrix), evidence.repeats_by_chance)
