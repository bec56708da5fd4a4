"""A depth-1 tree on the original columns, as a cross-check of the plotted plane.

It finds the split of scikit-learn's tree, as a test shows. That tree is not used because its
import would add about half a second to a streamed run, and it rounds values to single precision.
"""

from dataclasses import dataclass

import numpy as np

from kddreport.stats.indicators import Design
from kddreport.stats.target import Target
from kddreport.stats.validation import Folds, Score

MAX_CELLS = 600_000  # rows × columns × classes, up to which every column is searched
SHORTLIST_CELLS = 100_000  # past that, for the columns whose means follow the target best
MIN_COLUMNS = 20  # searched however large the table


@dataclass(frozen=True)
class Stump:
    column: int
    threshold: float  # rows at or below it go one way; for a nominal column, the level
    level: int | None  # for a nominal column, the level that is split off
    score: Score
    ceiling: float  # the best value that any two leaves could score on this target


def best_stump(
    columns: np.ndarray,
    nominal: np.ndarray,
    target: Target,
    seed: int,
    groups: np.ndarray | None = None,
) -> Stump | None:
    """The best single split, classes weighted equally, scored on the same folds as the plane."""
    folds = Folds.stratified(target, seed, groups)
    if folds is None:
        return None
    design = Design.of(columns.T.take(folds.rows, axis=1).T, np.asarray(nominal, dtype=bool))
    variables = np.ascontiguousarray(design.matrix.T)
    spreads = np.where(np.ptp(variables, axis=1) > 0, variables.std(axis=1), np.inf)

    def fit(rows: np.ndarray) -> _Split | None:
        return _fit(variables, spreads, rows, folds.target.take(rows))

    split = fit(np.arange(len(folds.rows)))
    if split is None:
        return None

    def predict(train: np.ndarray, held: np.ndarray) -> np.ndarray:
        known = folds.target.take(train)
        fitted = fit(train)
        low = np.ones(len(folds.rows), dtype=bool)
        if fitted is not None:
            low = variables[fitted.variable] <= fitted.threshold
        return np.where(low[held], _leaf(known, low[train]), _leaf(known, ~low[train]))

    column, code = int(design.owners[split.variable]), int(design.levels[split.variable])
    level = None if code < 0 else code
    threshold = split.threshold if level is None else float(level)
    return Stump(column, threshold, level, folds.score(predict), _ceiling(folds.target))


@dataclass(frozen=True)
class _Split:
    variable: int
    threshold: float
    gain: float  # the fall in weighted squared error


def _fit(
    variables: np.ndarray, spreads: np.ndarray, rows: np.ndarray, target: Target
) -> _Split | None:
    """Least squares on the number or on the class indicators, which is Gini's criterion."""
    if target.classes is None:
        weights, outputs = np.full(len(rows), 1 / len(rows)), target.values[None]
    else:
        codes, sizes = target.present
        weights, outputs = 1 / (sizes[codes] * len(sizes)), np.eye(len(sizes))[:, codes]
        outputs = outputs[: max(1, len(sizes) - (len(sizes) == 2))]  # two indicators mirror
    outputs = weights * (outputs - (outputs @ weights)[:, None])

    searched = np.arange(len(variables))
    if len(variables) > max(MIN_COLUMNS, MAX_CELLS // outputs.size):
        padded = np.zeros((variables.shape[1], len(outputs)))
        padded[rows] = outputs.T
        links = np.linalg.norm(variables @ padded, axis=1) / spreads
        count = max(MIN_COLUMNS, SHORTLIST_CELLS // outputs.size)
        searched = np.sort(np.argsort(-links, kind="stable")[:count])
    known = variables[np.ix_(searched, rows)]
    order = np.argsort(known, axis=1)
    ordered = np.take_along_axis(known, order, axis=1)
    between = ordered[:, 1:] > ordered[:, :-1]
    if not between.any():
        return None
    low = np.cumsum(weights[order[:, :-1]], axis=1)
    gain = sum(np.cumsum(output[order[:, :-1]], axis=1) ** 2 for output in outputs)
    gain = np.where(between, gain / (low * (1 - low)), -1.0)
    # Of splits that are equal but for rounding, take the first.
    best, place = np.argwhere(gain >= gain.max() * (1 - 1e-9))[0]
    threshold = float(ordered[best, place : place + 2].mean())
    return _Split(int(searched[best]), threshold, float(gain[best, place]))


def _leaf(target: Target, inside: np.ndarray) -> float:
    if not inside.any():
        return 0.0
    if target.classes is None:
        return float(target.values[inside].mean())
    sizes = np.bincount(target.values)
    return float((np.bincount(target.values, inside) / np.maximum(sizes, 1)).argmax())


def _ceiling(target: Target) -> float:
    if target.classes is not None:
        return 1 / (len(target.classes) - 1)
    split = _fit(target.values[None], np.ones(1), np.arange(len(target.values)), target)
    return 0.0 if split is None else min(1.0, split.gain / float(target.values.var()))
