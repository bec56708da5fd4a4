"""Fit every step on the training rows, in order."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from kddreport.analysis.decomposing import decompose, moments_of
from kddreport.analysis.preparing import prepare, refuse_unusable
from kddreport.core.arrays import Floats
from kddreport.core.sklearn_config import plain_arrays
from kddreport.results import Components, Selection
from kddreport.stats.moments import Moments
from kddreport.stats.retention import Scree
from kddreport.steps.balance import Balancing
from kddreport.steps.encode import Encoder
from kddreport.steps.model import Model, Preparation, Projector
from kddreport.steps.selector import Selector
from kddreport.training import Training
from kddreport.training.candidates import Candidates
from kddreport.training.validation import ValidationRows


@dataclass(frozen=True)
class Fit:
    """The workings of the analysis. They stay within this package: later stages read results."""

    training: Training
    model: Model
    encoder: Encoder
    components: Components
    scree: Scree
    selection: Selection | None
    candidates: Candidates
    moments: Moments | None
    """Of every training row."""
    matrix: Floats
    """Of `training.frame`."""
    projector: Projector
    """Onto every axis."""
    scores: Floats
    """Of those rows, on the axes up to the last that is kept or plotted."""
    validation: ValidationRows | None
    """`None` without a target."""
    validation_scores: Floats
    """On every axis."""

    def scores_on(self, axes: Iterable[int]) -> Floats:
        """By index. Late axes are seldom wanted, and would cost most of a long table's time."""
        return self.projector.onto(axes).transform(self.matrix)

    @cached_property
    def balanced(self) -> tuple[pd.DataFrame, Floats]:
        """The rows that later models should learn from, and their matrix."""
        balancing = Balancing.chosen(self.training.options)
        with plain_arrays():
            return balancing.resample(self.training, self.model.preparation, self.matrix)


@plain_arrays()
def fit(training: Training) -> Fit:
    """The options of `training` must be settled, with no `auto` left."""
    refuse_unusable(training)
    options = training.options
    encoder, selector = Encoder.chosen(options).in_effect(training), Selector.chosen(options)
    preparation, matrix = prepare(training, encoder)
    moments = moments_of(preparation, matrix, training.stream)

    validation = None
    if training.target:
        count = len(preparation.numeric_names + training.labels)
        validation = ValidationRows.of(training, matrix, preparation.transform, count)
    candidates = _candidates(training, preparation, matrix, validation, moments)
    selects = options.route != "pca" and (validation or not selector.needs_target)
    selection = selector.run(candidates, training) if selects else None

    decomposed = decompose(training, preparation, encoder, matrix, moments)
    components, projector = decomposed.components, decomposed.projector
    kept = projector.leading(max(components.retained, 2))
    scores = projector.leading(max(components.retained, *options.plane_axes)).transform(matrix)
    validation_scores = projector.transform(validation.matrix) if validation else scores
    return Fit(
        training=training,
        model=Model(preparation, kept, components.retained, selection.kept if selection else None),
        encoder=encoder,
        components=components,
        scree=decomposed.scree,
        selection=selection,
        candidates=candidates,
        moments=moments,
        matrix=matrix,
        projector=projector,
        scores=scores,
        validation=validation,
        validation_scores=validation_scores,
    )


def _candidates(
    training: Training,
    preparation: Preparation,
    matrix: Floats,
    validation: ValidationRows | None,
    moments: Moments | None,
) -> Candidates:
    names = preparation.numeric_names
    numeric = slice(len(names))
    if validation is None:
        rows = training.observations
        levels = training.levels_of(training.frame.take(rows))
        return Candidates.of(levels, names, matrix[rows, numeric])
    return replace(
        Candidates.of(validation.levels, names, validation.matrix[:, numeric]),
        target=validation.target,
        groups=validation.groups,
        correlation=moments.correlation[numeric, numeric] if moments else None,
    )
