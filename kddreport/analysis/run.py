"""The whole analysis, stage by stage."""

import operator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from kddreport.analysis.fitting import Fit, fit
from kddreport.analysis.loading import Loaded, load
from kddreport.analysis.points import EMBEDDED_AXES, EMBEDDED_ROWS, PLOTTED_ROWS, Embedding, Points
from kddreport.analysis.preparing import encoding_of
from kddreport.analysis.projecting import original_columns, read_plane, read_segmented_plane
from kddreport.analysis.resampling import sampled
from kddreport.analysis.segmenting import segment
from kddreport.analysis.selecting import Candidates
from kddreport.core.options import Options
from kddreport.engines.rows import Progress
from kddreport.errors import InputError
from kddreport.findings import Evidence, Supervised, find_all
from kddreport.results import Analysis, Prepared, Projection, Resampling, Reshaped, TextFeatures
from kddreport.stats.axes import skewness
from kddreport.stats.target import Target
from kddreport.tables.source import Data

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

    @cached_property
    def diagnostics(self) -> "Diagnostics":
        """They take seconds, so they wait until an appendix needs them."""
        from kddreport.analysis.diagnostics import diagnose

        return diagnose(self.fit)


def analyse(data: Data, test: Data | None, options: Options, progress: Progress) -> Outcome:
    if test is not None and (options.split, options.test_size) != ("distinct", 0.2):
        raise InputError("--test gives the test rows, so leave out --split and --test-size.")
    loaded = load(data, test, options, progress)

    progress("Fitting on the training rows", None)
    training, sampling = sampled(loaded.training)
    fitted = fit(training)
    segments = members = originals = None
    if options.segments:
        fitted, segments, members = segment(fitted, options.segments)
    if training.target and fitted.checked:
        originals = original_columns(fitted, fitted.checked)
        projection = read_plane(fitted, training.target, fitted.checked, originals)
    else:
        assert members is not None and segments is not None
        projection = read_segmented_plane(fitted, members, segments.separation)

    progress("Projecting the test rows", None)
    model = fitted.model
    _refuse_missing_columns(loaded, fitted)
    projected = loaded.test.fold(lambda frame: len(model.transform(frame)), operator.add)

    analysis = Analysis(
        data=loaded.data,
        split=loaded.split,
        preparation=_prepared(fitted, sampling),
        selection=fitted.selection,
        pca=fitted.components,
        projection=projection,
        segments=segments,
        findings=find_all(_evidence(fitted, projection, originals)),
        projected_test_rows=projected,
    )
    by_target = _points(fitted, training.target) if training.target else None
    by_segment = Points(fitted.scores, members) if members else None
    target_points, segment_points = (
        points.sample(PLOTTED_ROWS, 2, options.seed) if points else None
        for points in (by_target, by_segment)
    )
    embedding = None
    if options.embed and (points := by_target or by_segment):
        embedding = Embedding(points.sample(EMBEDDED_ROWS, EMBEDDED_AXES, options.seed), options)
    return Outcome(analysis, loaded, fitted, target_points, segment_points, embedding)


def _points(fitted: Fit, target: Target) -> Points:
    """A stream's checked rows show its rare classes, which its uniform sample may lack."""
    if fitted.checked and fitted.training.rare is not None:
        return Points(fitted.checked_scores, fitted.checked.target)
    return Points(fitted.scores, target)


def _refuse_missing_columns(loaded: Loaded, fitted: Fit) -> None:
    training, topics = fitted.training, fitted.model.preparation.topics
    needed = [*training.measures, *training.labels, *([topics.column] if topics else [])]
    if missing := [name for name in needed if name not in loaded.test_columns]:
        listed = ", ".join(f"'{name}'" for name in missing[:5]) + ", …" * (len(missing) > 5)
        raise InputError(
            f"The test table lacks {listed}. Give it the training table's columns, "
            "or leave those out with --exclude."
        )


def _evidence(fitted: Fit, projection: Projection, originals: Candidates | None) -> Evidence:
    training, preparation = fitted.training, fitted.model.preparation
    supervised = None
    if training.target and fitted.relevance and fitted.candidates and fitted.checked and originals:
        related = dict(zip(fitted.candidates.names, fitted.relevance.related, strict=True))
        supervised = Supervised(
            target=training.target,
            related=np.array([related[name] for name in preparation.sources]),
            can_tell=fitted.relevance.can_tell,
            names=originals.names,
            originals=originals.values,
            nominal=originals.nominal,
            checked_target=fitted.checked.target,
            checked_matrix=fitted.checked.matrix,
            checked_scores=fitted.checked_scores,
            groups=fitted.checked.groups,
        )
    return Evidence(
        options=training.options,
        components=fitted.components,
        projection=projection,
        matrix=fitted.matrix,
        scores=fitted.scores,
        sources=preparation.sources,
        measures=training.frame[list(training.measures)],
        repeats=training.repeats,
        repeats_by_chance=training.repeats_by_chance,
        classes=training.classes,
        missing_codes=training.schema.missing_codes,
        supervised=supervised,
    )


def _prepared(fitted: Fit, sampling: Resampling | None) -> Prepared:
    training, relevance, checked = fitted.training, fitted.relevance, fitted.checked
    tally, sampled_rows = training.tally, len(training.frame)
    sampled_rows += 0 if training.rare is None else len(training.rare)
    schema, numbers, text = training.schema, fitted.model.preparation.numbers, None
    if topics := fitted.model.preparation.topics:
        text = TextFeatures(topics.column, len(topics.terms), len(topics.names), topics.share)
    encodings = fitted.model.preparation.encodings
    candidates = len(fitted.model.preparation.numeric_names) + len(training.labels)
    used = {*training.measures, *training.labels}
    gaps = zip(schema.named("measure"), tally.gaps, strict=True)
    return Prepared(
        rows=tally.rows,
        classes=training.classes,
        measures=training.measures,
        flags=tuple(name for name in schema.named("flag") if name in used),
        categories=tuple(name for name in schema.named("category") if name in used),
        constant=tuple(n for n in schema.named("measure", "flag", "category") if n not in used),
        filled_cells=int(sum(count for name, count in gaps if name in used)),
        reshaped=_reshaped(fitted),
        filled_labels=sum(tally.rows - tally.labels[one.column].total() for one in encodings),
        shifted=any(numbers.log_floors.values()),
        products=len(numbers.products),
        text=text,
        encoding=encoding_of(training),
        encoded_columns=sum(len(one.names) for one in encodings),
        sampling=sampling,
        balancing=fitted.balancing,
        streamed_sample=sampled_rows if training.stream else None,
        candidates=candidates,
        checked_rows=len(checked.frame if checked else training.observations),
        checks_sampled=bool(checked and checked.is_sample),
        too_few=relevance.too_few if relevance else None,
        detectable_r=float(relevance.detectable) if relevance and relevance.can_tell else None,
    )


def _reshaped(fitted: Fit) -> tuple[Reshaped, ...]:
    """The most skewed first."""
    numbers = fitted.model.preparation.numbers
    changed = numbers.log_floors | numbers.powers
    if not changed:
        return ()
    before = skewness(numbers.filled(fitted.training.frame))
    after = skewness(fitted.matrix[:, : len(numbers.columns)])
    return tuple(
        Reshaped(numbers.columns[at], float(before[at]), float(after[at]))
        for at in np.argsort(-np.abs(before), kind="stable")
        if numbers.columns[at] in changed
    )
