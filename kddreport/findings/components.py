"""What the eigenvalues leave in doubt."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from kddreport.core.options import Criterion
from kddreport.findings.evidence import Evidence
from kddreport.results import Finding

NEAR_MISS = 0.05


@dataclass(frozen=True)
class LittleCorrelation(Finding):
    code = "little-correlation"
    needed: int
    total: int


def little_correlation(evidence: Evidence) -> LittleCorrelation | None:
    components = evidence.components
    if components.collinearity != "little":
        return None
    return LittleCorrelation((), components.by_criterion["cumulative"], len(components.shares))


@dataclass(frozen=True)
class TiedComponents(Finding):
    code = "tied-components"
    components: tuple[int, ...]


def tied_components(evidence: Evidence) -> TiedComponents | None:
    axes = evidence.projection.axes
    tied = {number for axis in axes if axis.tied_with for number in (axis.number, axis.tied_with)}
    return TiedComponents((), tuple(sorted(tied))) if tied else None


@dataclass(frozen=True)
class KaiserBorderline(Finding):
    code = "kaiser-borderline"
    component: int
    eigenvalue: float
    is_near_cut: bool
    """It could change K, or lies at the cut that was made."""


def kaiser_borderline(evidence: Evidence) -> KaiserBorderline | None:
    eigenvalues = evidence.components.eigenvalues
    if len(evidence.components.columns) == 1:
        return None
    nearest = int(np.abs(eigenvalues - 1).argmin())
    if not evidence.components.standardised or abs(eigenvalues[nearest] - 1) > NEAR_MISS:
        return None
    at_cut = nearest + 1 - evidence.components.retained in (0, 1)
    matters = at_cut or evidence.options.criterion == "kaiser"
    return KaiserBorderline((), nearest + 1, float(eigenvalues[nearest]), matters)


@dataclass(frozen=True)
class CriteriaDisagree(Finding):
    code = "criteria-disagree"
    by_criterion: Mapping[Criterion, int]


def criteria_disagree(evidence: Evidence) -> CriteriaDisagree | None:
    counts = evidence.components.by_criterion
    has_choice = len(evidence.components.columns) > 1
    return CriteriaDisagree((), counts) if has_choice and len(set(counts.values())) > 1 else None
