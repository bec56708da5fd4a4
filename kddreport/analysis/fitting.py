"""Fit every step on the training rows."""

from dataclasses import dataclass

import pandas as pd

from kddreport.analysis.checking import Checked
from kddreport.analysis.decomposing import decompose, moments_of
from kddreport.analysis.preparing import prepare, refuse_unusable
from kddreport.analysis.resampling import balanced
from kddreport.analysis.selecting import Candidates, filtered, ranked
from kddreport.analysis.training import Training
from kddreport.core.arrays import Floats
from kddreport.model.model import Model
from kddreport.results import Components, Resampling, Selection
from kddreport.stats.moments import Moments
from kddreport.stats.relevance import Relevance, assess
from kddreport.stats.retention import Scree


@dataclass(frozen=True)
class Fit:
    training: Training
    model: Model
    components: Components
    scree: Scree
    selection: Selection | None
    candidates: Candidates | None
    relevance: Relevance | None
    moments: Moments | None
    """Of every training row."""
    matrix: Floats
    """Of `training.frame`."""
    scores: Floats
    """Of those rows, on every axis."""
    checked: Checked | None
    """`None` without a target."""
    checked_scores: Floats
    balancing: Resampling | None
    for_models: tuple[pd.DataFrame, Floats]
    """The rows that later models should learn from, and their matrix: balanced, if asked for."""


def fit(training: Training) -> Fit:
    refuse_unusable(training)
    options = training.options
    preparation, matrix = prepare(training)
    moments = moments_of(preparation, matrix, training.stream)

    checked = candidates = relevance = selection = None
    names = preparation.numeric_names
    numeric = slice(len(names))
    if training.target is not None:
        checked = Checked.of(training, preparation, matrix)
        candidates = Candidates.of(checked.levels, names, checked.matrix[:, numeric])
        relevance = assess(candidates.values, candidates.nominal, checked.target)
        if options.selector != "filter":
            selection = ranked(candidates, checked.target, options)
        elif options.route != "pca":
            correlation = moments.correlation[numeric, numeric] if moments else None
            selection = filtered(candidates, relevance, correlation)
    elif options.selector == "variance":
        rows = training.observations
        levels = training.levels_of(training.frame.take(rows))
        candidates = Candidates.of(levels, names, matrix[rows, numeric])
        selection = ranked(candidates, None, options)

    components, projector, scree = decompose(preparation, matrix, moments, training)
    # What an axis without variance holds is rounding error, which must not be plotted or tested.
    is_real = components.axis_shares > 0
    scores = projector.transform(matrix) * is_real
    checked_scores = scores
    if checked and checked.matrix is not matrix:
        checked_scores = projector.transform(checked.matrix) * is_real

    # Balancing comes last. Axes found on rows that were chosen by class would know the target.
    for_models, balancing = (training.frame, matrix), None
    if options.balance != "none":
        for_models, balancing = balanced(training, preparation, matrix)

    kept = projector.leading(max(components.retained, 2))
    return Fit(
        training=training,
        model=Model(preparation, kept, components.retained, selection.kept if selection else None),
        components=components,
        scree=scree,
        selection=selection,
        candidates=candidates,
        relevance=relevance,
        moments=moments,
        matrix=matrix,
        scores=scores,
        checked=checked,
        checked_scores=checked_scores,
        balancing=balancing,
        for_models=for_models,
    )
