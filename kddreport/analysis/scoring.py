"""Cross-validated scores of a linear model and a tree on all, selected and projected columns.

Every step is fitted again in each fold, so the rows that are scored have taught it nothing.
"""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from kddreport.analysis.fit import Fit, fit
from kddreport.core.arrays import Floats, Indices, Mask
from kddreport.core.threads import spread
from kddreport.errors import InputError
from kddreport.stats.decomposition import NEGLIGIBLE
from kddreport.stats.sampling import thinned
from kddreport.stats.validation import FOLDS, Folds, Score
from kddreport.steps.encode.onehot import one_hot
from kddreport.training import Training

Inputs = Literal["all", "selected", "projected"]
Learner = Literal["linear", "tree"]
Unscored = Literal["no-target", "few-rows", "cannot-refit"]

LEARNERS: tuple[Learner, ...] = get_args(Learner)
SCORED_CELLS = 1_000_000
FEW_CLASSES = 8
"""Past these, the models' cost grows with the classes."""
FEWEST_THINNED_ROWS = 500
FEWEST_FOLDS = 3
"""For a table too wide to be thinned enough."""
LARGEST_LEAF = 10
FARTHEST = 1e12
"""Standard deviations. A wilder value would overflow a tree's single precision."""


@dataclass(frozen=True)
class Result:
    score: float
    """Balanced accuracy, or R²."""
    error: float
    against_all: Literal["higher", "lower", "unclear"]


@dataclass(frozen=True)
class Trial:
    columns: tuple[int, int]
    """The fewest and the most that a fold used."""
    results: Mapping[Learner, Result]


@dataclass(frozen=True)
class Scores:
    rows: int
    folds: int
    classes: int
    """Those with rows enough to be scored; 0 for a number."""
    chance: float
    leaf: int
    trials: Mapping[Inputs, Trial]

    @property
    def beats_chance(self) -> bool:
        results = (result for trial in self.trials.values() for result in trial.results.values())
        return any(result.score - 2 * result.error > self.chance for result in results)


@dataclass(frozen=True)
class _Features:
    learn: Floats
    held: Floats
    columns: int
    """A category counts once, however it is encoded."""


def cross_validate(fitted: Fit) -> Scores | Unscored:
    training, validation = fitted.training, fitted.validation
    if validation is None:
        return "no-target"
    seed = training.options.seed
    columns = fitted.matrix.shape[1] + len(training.labels)
    most = _most_rows(columns, len(training.classes or ()))
    rows = thinned(np.arange(len(validation.frame)), most, seed)
    groups = None if validation.groups is None else validation.groups[rows]
    count = FEWEST_FOLDS if len(rows) * columns > 2 * SCORED_CELLS else FOLDS
    folds = Folds.stratified(validation.target.take(rows), seed, groups, count=count)
    if folds is None:
        return "few-rows"
    units = (rows if groups is None else groups)[folds.rows]
    try:
        return _scores(training, validation.frame.take(rows[folds.rows]), folds, units)
    except InputError:
        return "cannot-refit"


def _most_rows(columns: int, classes: int) -> int:
    """Many classes lower the budget, but not below two rows of each a fold."""
    affordable = int(SCORED_CELLS / columns / max(classes / FEW_CLASSES, 1))
    needed = min(2 * FOLDS * classes, SCORED_CELLS // columns)
    return max(affordable, needed, FEWEST_THINNED_ROWS)


def _scores(training: Training, frame: pd.DataFrame, folds: Folds, units: Indices) -> Scores:
    """`units` gives each row the number of its group, or one of its own."""
    leaf = int(np.clip(len(frame) // 50, 1, LARGEST_LEAF))

    def try_fold(held: Mask) -> dict[Inputs, tuple[int, dict[Learner, Floats]]]:
        refitted = fit(Training.in_memory(frame[~held], training.schema, training.options))
        answers = _answers(refitted.balanced[0][training.schema.target], folds)
        learners = _learners(folds.target.classes is not None, leaf, training.options.seed)
        return {
            inputs: (features.columns, _predicted(learners, features, answers))
            for inputs, features in _features(refitted, frame[held]).items()
        }

    guesses: dict[tuple[Inputs, Learner], Floats] = {}
    counts: dict[Inputs, list[int]] = {}
    masks = [folds.fold == fold for fold in np.unique(folds.fold)]
    # Threads share the filters of warnings, so those of the steps are set here for all.
    with warnings.catch_warnings(action="ignore"):
        tried = list(spread(try_fold, masks, len(masks)))
    for held, found in zip(masks, tried, strict=True):
        for inputs, (columns, predicted) in found.items():
            counts.setdefault(inputs, []).append(columns)
            for name, guess in predicted.items():
                guesses.setdefault((inputs, name), np.empty(len(frame)))[held] = guess

    scores = {key: _score(guess, folds, units) for key, guess in guesses.items()}
    trials = {
        inputs: Trial(
            (min(columns), max(columns)),
            {name: _result(scores[inputs, name], scores["all", name]) for name in LEARNERS},
        )
        for inputs, columns in counts.items()
    }
    first = scores["all", "linear"]
    return Scores(len(frame), first.folds, first.classes, first.chance, leaf, trials)


def _learners(for_classes: bool, leaf: int, seed: int) -> dict[Learner, Any]:
    tree = {"min_samples_leaf": leaf, "random_state": seed}
    if not for_classes:
        return {"linear": RidgeCV(np.logspace(-2, 4, 7)), "tree": DecisionTreeRegressor(**tree)}
    # The score counts every class alike, so the models must too.
    return {
        "linear": LogisticRegression(class_weight="balanced", max_iter=200),
        "tree": DecisionTreeClassifier(class_weight="balanced", **tree),
    }


def _answers(column: "pd.Series[Any]", folds: Folds) -> Floats | Indices:
    if folds.target.classes is None:
        return column.to_numpy(float)
    return pd.Index(folds.target.classes).get_indexer(pd.Index(column))


def _features(fitted: Fit, held: pd.DataFrame) -> dict[Inputs, _Features]:
    model, training, (frame, matrix) = fitted.model, fitted.training, fitted.balanced
    preparation = model.preparation
    # Flags and categories are candidates even where the components leave them out.
    waiting = [name for name in training.labels if name not in preparation.inputs]
    added = tuple(one_hot(name, training.tally.labels[name]) for name in waiting)
    widened = replace(preparation, encodings=preparation.encodings + added)
    learn = np.hstack([matrix, *(encoding.transform(frame) for encoding in added)])
    unseen = widened.transform(held)

    features: dict[Inputs, _Features] = {"all": _Features(learn, unseen, len(set(widened.sources)))}
    if model.selected is not None:
        kept = np.isin(widened.sources, model.selected)
        features["selected"] = _Features(learn[:, kept], unseen[:, kept], len(model.selected))
    axes = int(np.count_nonzero(fitted.components.axis_shares[: model.retained]))
    project = model.projector.leading(axes).transform
    features["projected"] = _Features(project(matrix), project(unseen[:, : matrix.shape[1]]), axes)
    return features


def _predicted(
    learners: dict[Learner, Any], features: _Features, answers: Floats | Indices
) -> dict[Learner, Floats]:
    scaler = StandardScaler().fit(features.learn)
    held = np.clip(
        np.nan_to_num((features.held - scaler.mean_) / scaler.scale_), -FARTHEST, FARTHEST
    )
    learn = (features.learn - scaler.mean_) / scaler.scale_
    inputs = {"linear": _within_rows(learn, held), "tree": (learn, held)}
    return {
        name: learner.fit(inputs[name][0], answers).predict(inputs[name][1])
        for name, learner in learners.items()
    }


def _within_rows(learn: Floats, held: Floats) -> tuple[Floats, Floats]:
    """A ridge penalty keeps the weights in the span of the rows, which has few axes."""
    if learn.shape[1] <= 2 * len(learn):
        return learn, held
    squares, vectors = np.linalg.eigh(learn @ learn.T)
    real = squares > NEGLIGIBLE * squares[-1]
    lengths, vectors = np.sqrt(squares[real]), vectors[:, real]
    return vectors * lengths, held @ learn.T @ vectors / lengths


def _score(guess: Floats, folds: Folds, units: Indices) -> Score:
    score, truth = folds.score(lambda _, held: guess[held]), folds.target.values
    # The rows of a group are missed together, so they are less evidence than their number says.
    missed = (guess != truth) * 1.0 if score.classes else (guess - truth) ** 2
    if np.ptp(missed) == 0:
        return score
    missed = (missed - missed.mean()) / np.ptp(missed)
    widening = np.linalg.norm(np.bincount(units, missed)) / np.linalg.norm(missed)
    return replace(score, error=score.error * max(float(widening), 1.0))


def _result(score: Score, on_all: Score) -> Result:
    # A score's error is on the scale where chance is 0.
    error, other_error = (one.error * (1 - one.chance) for one in (score, on_all))
    lead = score.raw - on_all.raw
    if abs(lead) <= max(2 * np.hypot(error, other_error), 0.01):
        return Result(score.raw, error, "unclear")
    return Result(score.raw, error, "higher" if lead > 0 else "lower")
