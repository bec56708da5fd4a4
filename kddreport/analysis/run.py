"""The whole analysis, stage by stage."""

import operator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from kddreport.analysis.deciding import settled
from kddreport.analysis.fit import Fit, fit
from kddreport.analysis.handover import Handover
from kddreport.analysis.loading import Loaded, load
from kddreport.analysis.planes import refuse_absent_axes, second_plane
from kddreport.analysis.points import (
    EMBEDDED_AXES,
    EMBEDDED_ROWS,
    PLOTTED_ROWS,
    Cloud,
    Embedding,
    Points,
)
from kddreport.analysis.projecting import original_columns, read_plane, read_segmented_plane
from kddreport.analysis.segmenting import segment
from kddreport.analysis.summary import prepared
from kddreport.core.decision import Decision
from kddreport.core.options import Options, flag
from kddreport.core.threads import threads_for
from kddreport.engines.rows import Progress
from kddreport.errors import InputError
from kddreport.findings import Evidence, Supervised, find_all
from kddreport.results import Analysis, Projection
from kddreport.steps import needing_a_target, refuse_options
from kddreport.steps.model import Model
from kddreport.steps.notebook import FittedRun
from kddreport.steps.sample import sampled
from kddreport.tables.source import Data
from kddreport.training import Training

if TYPE_CHECKING:
    from kddreport.analysis.diagnostics import Diagnostics


@dataclass(frozen=True)
class Outcome:
    """The analysis, and what figures, the appendix and the export need besides."""

    analysis: Analysis
    loaded: Loaded
    fit: Fit
    target_points: Points | None
    segment_points: Points | None
    embedding: Embedding | None

    @property
    def options(self) -> Options:
        """With each `auto` replaced by what it became."""
        return self.fit.training.options

    @property
    def model(self) -> Model:
        return self.fit.model

    @property
    def training(self) -> Training:
        return self.fit.training

    @cached_property
    def handover(self) -> Handover:
        return Handover.of(self.fit, self.loaded)

    @property
    def run(self) -> FittedRun:
        """What each step writes its exported code from."""
        fitted = self.fit
        return FittedRun(
            fitted.training, self.model, self.analysis, fitted.scree, self.handover.gaps()
        )

    def plane(self, axes: tuple[int, int]) -> Points:
        """The rows to plot on any two axes, numbered from 1, coloured by the target."""
        points = Cloud.by_target(self.fit)
        assert points is not None
        return points.sample(PLOTTED_ROWS, axes, self.options.seed)

    @cached_property
    def diagnostics(self) -> "Diagnostics":
        """They take seconds, so they wait until an appendix needs them."""
        from kddreport.analysis.diagnostics import diagnose

        with threads_for(len(self.analysis.pca.columns)):
            return diagnose(self.fit)


def analyse(data: Data, test: Data | None, options: Options, progress: Progress) -> Outcome:
    if test is not None and options.test_size != Options.test_size:
        raise InputError("--test gives the test rows, so leave out --test-size.")
    refuse_options(options)
    if options.target is None and options.segments and (needy := needing_a_target(options)):
        asked = f"{flag(needy[0].option)} {needy[0].name}"
        raise InputError(f"{asked} needs a target. Add --target COLUMN.")
    loaded = load(data, test, options, progress)
    levels = sum(map(len, loaded.training.tally.labels.values()))
    with threads_for(len(loaded.data.columns) + levels):
        return _analysed(loaded, options, progress)


def _analysed(loaded: Loaded, options: Options, progress: Progress) -> Outcome:
    progress("Fitting on the training rows", None)
    training, sampling = sampled(loaded.training)
    training, decisions = settled(training)
    fitted = fit(training)
    refuse_absent_axes(fitted)
    segments = members = None
    if options.segments:
        fitted, segments, members = segment(fitted, options.segments)
    if training.target and fitted.validation:
        originals = original_columns(fitted, fitted.validation)
        projection = read_plane(fitted, training.target, fitted.validation, originals)
    else:
        assert members is not None and segments is not None
        projection = read_segmented_plane(fitted, members, segments.separation)

    progress("Projecting the test rows", None)
    model = fitted.model
    _refuse_missing_columns(loaded, fitted)
    projected = loaded.test.fold_coded(lambda frame: len(model.transform(frame)), operator.add)

    findings = find_all(_evidence(fitted, projection, loaded.decisions))
    analysis = Analysis(
        data=loaded.data,
        split=loaded.split,
        preparation=prepared(fitted, sampling),
        selection=fitted.selection,
        pca=fitted.components,
        projection=projection,
        segments=segments,
        findings=findings,
        projected_test_rows=projected,
        engine=options.engine,
        decisions=loaded.decisions + decisions,
        second_plane=second_plane(fitted, projection, findings),
    )
    by_target = Cloud.by_target(fitted)
    by_segment = Cloud.by(members, fitted) if members else None
    target_points, segment_points = (
        points.sample(PLOTTED_ROWS, projection.numbers, options.seed) if points else None
        for points in (by_target, by_segment)
    )
    embedding = None
    if options.embed and (points := by_target or by_segment):
        axes = range(1, min(len(fitted.projector.weights), EMBEDDED_AXES) + 1)
        embedding = Embedding(points.sample(EMBEDDED_ROWS, axes, options.seed), options)
    return Outcome(analysis, loaded, fitted, target_points, segment_points, embedding)


def _refuse_missing_columns(loaded: Loaded, fitted: Fit) -> None:
    training, topics = fitted.training, fitted.model.preparation.topics
    needed = [*training.measures, *training.labels, *([topics.column] if topics else [])]
    if missing := [name for name in needed if name not in loaded.test_columns]:
        listed = ", ".join(f"'{name}'" for name in missing[:5]) + ", …" * (len(missing) > 5)
        raise InputError(
            f"The test table lacks {listed}. Give it the training table's columns, "
            "or leave those out with --exclude."
        )


def _evidence(fitted: Fit, projection: Projection, decisions: tuple[Decision, ...]) -> Evidence:
    training, preparation = fitted.training, fitted.model.preparation
    supervised = None
    if training.target and fitted.validation:
        place = {name: at for at, name in enumerate(fitted.candidates.names)}
        owners = [place[name] for name in preparation.sources]
        supervised = Supervised(
            target=training.target,
            related=fitted.candidates.relevance.related[owners],
            can_tell=fitted.candidates.relevance.can_tell,
            checked_target=fitted.validation.target,
            as_scored=fitted.validation.as_scored,
            checked_matrix=fitted.validation.matrix,
            checked_scores=fitted.validation_scores,
            groups=fitted.validation.groups,
        )
    return Evidence(
        options=training.options,
        components=fitted.components,
        projection=projection,
        selection=fitted.selection,
        matrix=fitted.matrix,
        scores=fitted.scores,
        scores_on=fitted.scores_on,
        sources=preparation.sources,
        measures=training.frame[list(training.measures)],
        repeats=training.repeats,
        repeats_by_chance=not training.schema.has_copies,
        classes=training.classes,
        missing_codes=training.schema.missing_codes,
        supervised=supervised,
        decisions=decisions,
    )
