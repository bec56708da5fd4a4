"""Selectors that rank columns. A category is scored through its 0/1 columns, as one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from kddreport.core.arrays import Floats, Indices, Mask
from kddreport.core.options import Selector
from kddreport.stats.target import Target

LEVELS_SCORED = 30
LEAST_VARIANCE = 0.01
LEAST_GAIN = 0.005
SHORTLIST = 25
MOST_STEPS = 15


@dataclass(frozen=True)
class Design:
    matrix: Floats
    owners: Indices
    """For each column of the matrix, the candidate that it came from."""

    @classmethod
    def of(cls, columns: Floats, nominal: Mask) -> "Design":
        parts, owners = [columns[:, ~nominal]], [np.flatnonzero(~nominal)]
        for at in np.flatnonzero(nominal):
            levels, counts = np.unique(columns[:, at], return_counts=True)
            common = levels[np.argsort(-counts, kind="stable")[:LEVELS_SCORED]]
            shown = levels[1:] if len(levels) == 2 else np.sort(common)
            parts.append((columns[:, [at]] == shown).astype(float))
            owners.append(np.full(len(shown), at))
        return cls(np.hstack(parts), np.concatenate(owners))

    def per_candidate(self, scores: Floats, combine: np.ufunc) -> Floats:
        totals = np.zeros(self.owners.max() + 1)
        combine.at(totals, self.owners, scores)
        return totals


@dataclass(frozen=True)
class TargetedDesign(Design):
    target: Target
    seed: int


@dataclass(frozen=True)
class Ranked:
    scores: Floats
    kept: Indices
    cut: float | None = None
    shortlist: int | None = None


def by_variance(design: Design, keep: int | None) -> Ranked:
    """On columns rescaled to 0–1: raw variances would rank the units."""
    from sklearn.preprocessing import minmax_scale

    variances = minmax_scale(design.matrix).var(axis=0)
    return _cut(design.per_candidate(variances, np.maximum), LEAST_VARIANCE, keep)


def by_f_score(design: TargetedDesign, keep: int | None) -> Ranked:
    scores = _f_scores(design)
    return Ranked(scores, _best(scores, keep or min(10, (len(scores) + 1) // 2)))


def by_importance(design: TargetedDesign, keep: int | None) -> Ranked:
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    kind = RandomForestRegressor if design.target.classes is None else RandomForestClassifier
    forest = kind(100, max_features="sqrt", random_state=design.seed, n_jobs=-1)
    importances = forest.fit(design.matrix, design.target.values).feature_importances_
    scores = design.per_candidate(importances, np.add)
    return _cut(scores, float(scores.mean()), keep)


def stepwise(design: TargetedDesign, keep: int | None) -> Ranked:
    """Forward selection. `SequentialFeatureSelector` gives no gains, and would split categories."""
    score = _linear_score(design)
    f_scores = _f_scores(design)
    waiting = sorted(_best(f_scores, max(SHORTLIST, keep or 0)))
    shortlist = len(waiting) if len(waiting) < len(f_scores) else None
    gains, chosen = np.zeros(len(f_scores)), list[int]()
    reached = 0.0 if design.target.classes is None else 1 / len(np.unique(design.target.values))
    while waiting and len(chosen) < (keep or MOST_STEPS):
        gains[waiting] = [score([*chosen, candidate]) - reached for candidate in waiting]
        best = waiting[int(np.argmax(gains[waiting]))]
        if chosen and not keep and gains[best] < LEAST_GAIN:
            break
        chosen.append(best)
        waiting.remove(best)
        reached += gains[best]
    ran_dry = not keep and bool(waiting) and len(chosen) < MOST_STEPS
    return Ranked(gains, np.array(chosen), LEAST_GAIN if ran_dry else None, shortlist)


def _linear_score(design: TargetedDesign) -> Callable[[list[int]], float]:
    """Cross-validated R² of least squares, or balanced accuracy of a linear discriminant."""
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import KFold, StratifiedKFold

    values, is_number = design.target.values, design.target.classes is None
    splitter = (KFold if is_number else StratifiedKFold)(5, shuffle=True, random_state=design.seed)
    folds = list(splitter.split(values, values))

    def fold_score(matrix: Floats, train: Indices, test: Indices) -> float:
        truth, classes = values[test], len(np.unique(values[train]))
        if is_number:
            return float(
                LinearRegression().fit(matrix[train], values[train]).score(matrix[test], truth)
            )
        model: Any = LinearDiscriminantAnalysis("lsqr", priors=np.full(classes, 1 / classes))
        right = model.fit(matrix[train], values[train]).predict(matrix[test]) == truth
        return float(np.mean([right[truth == code].mean() for code in np.unique(truth)]))

    deviation = design.matrix.std(axis=0)
    scaled = (design.matrix - design.matrix.mean(axis=0)) / np.where(deviation > 0, deviation, 1)

    def score(candidates: list[int]) -> float:
        matrix = scaled[:, np.isin(design.owners, candidates)]
        return float(np.mean([fold_score(matrix, train, test) for train, test in folds]))

    return score


def _f_scores(design: TargetedDesign) -> Floats:
    from sklearn.feature_selection import f_classif, f_regression

    test = f_regression if design.target.classes is None else f_classif
    scores, _ = test(design.matrix - design.matrix.mean(axis=0), design.target.values)
    # A column that reproduces the target has an infinite F, or a negative one by rounding.
    scores = np.minimum(np.abs(np.nan_to_num(scores)), 1e12)
    return design.per_candidate(scores, np.maximum)


def _best(scores: Floats, count: int) -> Indices:
    return np.argsort(-scores, kind="stable")[:count]


def _cut(scores: Floats, cut: float, keep: int | None) -> Ranked:
    passing = int((scores >= cut).sum())
    if keep or not passing:
        return Ranked(scores, _best(scores, keep or len(scores)))
    return Ranked(scores, _best(scores, passing), cut)


# Each with the most rows that it is given, which keeps the slow ones in proportion.
SELECTORS: dict[Selector, tuple[Callable[[TargetedDesign, int | None], Ranked], int]] = {
    "variance": (by_variance, 20_000),
    "kbest": (by_f_score, 20_000),
    "tree": (by_importance, 5_000),
    "stepwise": (stepwise, 3_000),
}
