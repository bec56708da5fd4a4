"""The numbers of the appendix. All come from the training rows, and none is a data row."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from kddreport.analysis.fit import Fit
from kddreport.analysis.scoring import Scores, Unscored, cross_validate
from kddreport.core.arrays import CELLS_IN_PRODUCT, Floats, blocks
from kddreport.core.options import Names
from kddreport.core.sklearn_config import plain_arrays
from kddreport.errors import InputError
from kddreport.results import Components
from kddreport.stats.adequacy import Adequacy, adequacy
from kddreport.stats.axes import tied_with
from kddreport.stats.correlation import unit_rows
from kddreport.stats.moments import Moments
from kddreport.stats.stability import Stability, stability
from kddreport.steps.scale import Scaling

MAPPED_COLUMNS = 30
REBUILT_FROM = (1, 2, 3, 5, 10)


@dataclass(frozen=True)
class Correlations:
    columns: Names
    """All that were decomposed or, of very many, some evenly spaced ones."""
    values: Floats


@dataclass(frozen=True)
class Loadings:
    values: Floats
    """One retained axis a row. Except for factors, in units of each column's own spread."""
    initial: Floats | None
    """SPSS's initial communalities. Factors have none if the correlations are singular."""
    extraction: Floats
    tied: tuple[int, ...]
    """The retained or plotted axes, from 1, whose directions are not unique."""


@dataclass(frozen=True)
class Reconstruction:
    axes: int
    rmse: float
    """For one cell, in the units that were decomposed."""
    lost: float
    """The squared error, as a share of the total."""


@dataclass(frozen=True)
class Diagnostics:
    """What is missing is `None`, and the field after it says why."""

    correlations: Correlations
    adequacy: Adequacy | None
    no_adequacy: Literal["wide", "singular"] | None
    loadings: Loadings
    singular_values: Floats
    stability: Stability | None
    reconstruction: tuple[Reconstruction, ...]
    relevance: Floats | None
    """η² or R² of each axis that has any variance; `None` with no target."""
    scores: Scores | None
    no_scores: Unscored | None


@plain_arrays()
def diagnose(fit: Fit) -> Diagnostics:
    components, target = fit.components, fit.training.target
    if len(components.columns) == 1:
        raise InputError("One column has no correlations to diagnose. Leave out --appendix.")
    moments = fit.moments
    adequate = adequacy(moments.correlation, moments.rows) if moments else None
    divisor = Scaling.chosen(fit.training.options).variance_divisor(fit.training.tally.rows)
    scores, varying = cross_validate(fit), np.flatnonzero(components.axis_shares > 0).tolist()
    return Diagnostics(
        correlations=_correlations(fit, moments),
        adequacy=adequate,
        no_adequacy=None if adequate else "singular" if moments else "wide",
        loadings=_loadings(components, fit.scree.rows),
        singular_values=np.sqrt(components.eigenvalues * divisor),
        stability=_stability(fit),
        reconstruction=_reconstruction(fit),
        relevance=target.explained(fit.scores_on(varying)) if target else None,
        scores=scores if isinstance(scores, Scores) else None,
        no_scores=None if isinstance(scores, Scores) else scores,
    )


def _scaled(fit: Fit, matrix: Floats) -> Floats:
    return (matrix - fit.model.projector.centre) / fit.model.projector.scale


def _correlations(fit: Fit, moments: Moments | None) -> Correlations:
    names = fit.components.columns
    shown = np.linspace(0, len(names) - 1, min(len(names), MAPPED_COLUMNS)).round().astype(int)
    if moments:
        values = moments.correlation[np.ix_(shown, shown)]
    else:
        unit = unit_rows(fit.matrix[:, shown].T)
        values = np.clip(unit @ unit.T, -1, 1)
    return Correlations(tuple(names[at] for at in shown), values)


def _loadings(components: Components, rows: int) -> Loadings:
    eigenvalues, variances, kept = components.eigenvalues, components.variances, components.retained
    if factors := components.factors:
        initial = _shared_variances(components, variances) if eigenvalues.all() else None
        return Loadings(factors.loadings, initial, factors.communalities, ())
    values = components.loadings[:kept]
    tied = [at + 1 for at in range(max(kept, 2)) if tied_with(at, eigenvalues, rows) is not None]
    return Loadings(values, np.where(variances > 0, 1.0, 0.0), (values**2).sum(axis=0), tuple(tied))


def _shared_variances(components: Components, variances: Floats) -> Floats:
    """What a regression on all the other columns explains of each."""
    precisions = components.weights.T**2 @ (1 / components.eigenvalues)
    return np.asarray(variances - 1 / precisions)


def _stability(fit: Fit) -> Stability | None:
    components = fit.components
    return stability(
        _scaled(fit, fit.matrix),
        fit.scree,
        components.by_criterion,
        standardise=components.standardised,
        centre=components.centred,
    )


def _reconstruction(fit: Fit) -> tuple[Reconstruction, ...]:
    components, kept = fit.components, fit.components.retained
    # Rotated factors are not nested: the first few of them are no solution with fewer factors.
    wanted = {kept} if components.factors else {*REBUILT_FROM, kept, kept + 1}
    counts = [0, *sorted(count for count in wanted if count <= len(components.axis_shares))]
    errors, steps = np.zeros(len(counts)), []
    project = fit.projector.leading(counts[-1]).transform
    for rows in blocks(fit.matrix, CELLS_IN_PRODUCT):
        residual, scores = _scaled(fit, fit.matrix[rows]), project(fit.matrix[rows])
        for at, (done, axes) in enumerate(pairwise([0, *counts])):
            residual -= scores[:, done:axes] @ components.axis_weights[done:axes]
            errors[at] += np.einsum("ij,ij->", residual, residual)
    total = errors[0]
    for axes, error in zip(counts[1:], errors[1:], strict=True):
        error *= error > 1e-20 * total  # Rounding error, which would be shown to four digits.
        steps.append(
            Reconstruction(axes, float(np.sqrt(error / fit.matrix.size)), float(error / total))
        )
    return tuple(steps)
