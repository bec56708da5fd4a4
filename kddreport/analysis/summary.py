"""What was done to the training rows, as results."""

import numpy as np

from kddreport.analysis.fit import Fit
from kddreport.results import Prepared, Resampling, Reshaped, TextFeatures
from kddreport.results.preparation import Changes, ColumnsUsed, RowsUsed, Sensitivity
from kddreport.stats.axes import skewness
from kddreport.steps.balance import Balancing
from kddreport.steps.transform import Transform
from kddreport.training import Training


def prepared(fit: Fit, sampling: Resampling | None) -> Prepared:
    parts = _rows(fit.training, sampling), _columns(fit), _changes(fit), _sensitivity(fit)
    return Prepared(**{name: value for part in parts for name, value in vars(part).items()})


def _rows(training: Training, sampling: Resampling | None) -> RowsUsed:
    at_hand = len(training.frame) + (0 if training.rare is None else len(training.rare))
    return RowsUsed(
        rows=training.tally.rows,
        classes=training.classes,
        sampling=sampling,
        balancing=Balancing.chosen(training.options).summary(training),
        streamed_sample=at_hand if training.stream else None,
    )


def _columns(fit: Fit) -> ColumnsUsed:
    training, named = fit.training, fit.training.schema.named
    used = {*training.measures, *training.labels}
    return ColumnsUsed(
        measures=training.measures,
        flags=tuple(name for name in named("flag") if name in used),
        categories=tuple(name for name in named("category") if name in used),
        constant=tuple(name for name in named("measure", "flag", "category") if name not in used),
        candidates=len(fit.candidates.names),
    )


def _changes(fit: Fit) -> Changes:
    training, preparation = fit.training, fit.model.preparation
    tally, measures, topics = training.tally, preparation.measures, preparation.topics
    gaps = dict(zip(training.schema.named("measure"), tally.gaps, strict=True))
    transform, encodings = Transform.named(measures.method), preparation.encodings
    by_mode = {one.column for one in encodings} - set(preparation.gap_levels)
    text = None
    if topics:
        text = TextFeatures(topics.column, len(topics.terms), len(topics.names), topics.share)
    return Changes(
        filled_cells=int(sum(gaps[name] for name in measures.columns)),
        filled_labels=sum(tally.rows - tally.labels[name].total() for name in by_mode),
        pooled=tuple(one.column for one in encodings if one.merged or len(one.others) > 1),
        gap_levels=preparation.gap_levels,
        reshaped=_reshaped(fit),
        shifted=any(transform.shifts(*one) for one in measures.parameters.values()),
        products=len(measures.products),
        text=text,
        encoding=fit.encoder.name,
        encoded_columns=sum(len(one.names) for one in encodings),
    )


def _reshaped(fit: Fit) -> tuple[Reshaped, ...]:
    measures = fit.model.preparation.measures
    if not measures.parameters:
        return ()
    observed = fit.training.frame[list(measures.columns)].to_numpy(float)
    before = skewness(observed)
    after = skewness(np.where(np.isnan(observed), np.nan, fit.matrix[:, : len(measures.columns)]))

    def added(at: int) -> float:
        return Transform.named(measures.method).added(*measures.parameters[measures.columns[at]])

    return tuple(
        Reshaped(measures.columns[at], float(before[at]), float(after[at]), added(at))
        for at in np.argsort(-np.abs(before), kind="stable")
        if measures.columns[at] in measures.parameters
    )


def _sensitivity(fit: Fit) -> Sensitivity:
    if fit.validation is None:
        return Sensitivity(len(fit.training.observations), False, None, None)
    relevance = fit.candidates.relevance
    return Sensitivity(
        checked_rows=len(fit.validation.frame),
        checks_sampled=fit.validation.is_sample,
        too_few=relevance.too_few,
        detectable_r=float(relevance.detectable) if relevance.can_tell else None,
    )
