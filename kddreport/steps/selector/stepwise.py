"""Forward selection under cross-validation."""

from collections.abc import Callable
from typing import Any

import numpy as np

from kddreport.core.arrays import Floats, Indices
from kddreport.core.options import Options
from kddreport.errors import InputError
from kddreport.stats.indicators import Design
from kddreport.stats.target import Target
from kddreport.steps.selector import Ranked, RankingSelector, best
from kddreport.steps.selector.kbest import f_scores

LEAST_GAIN = 0.005
SHORTLIST = 25
MOST_STEPS = 15


class Stepwise(RankingSelector):
    title = "forward selection"
    most_rows = 3_000

    def rank(self, design: Design, target: Target | None, options: Options) -> Ranked:
        assert target is not None
        keep = options.keep
        if (np.bincount(target.values).max() if target.classes else len(target.values) // 2) < 5:
            raise InputError(
                "There are too few rows to cross-validate a stepwise search. Use kbest."
            )
        score, alone = _linear_score(design, target, options.seed), f_scores(design, target)
        waiting = sorted(best(alone, max(SHORTLIST, keep or 0)))
        shortlist = len(waiting) if len(waiting) < len(alone) else None
        gains, chosen = np.zeros(len(alone)), list[int]()
        reached = 0.0 if target.classes is None else 1 / len(np.unique(target.values))
        while waiting and len(chosen) < (keep or MOST_STEPS):
            gains[waiting] = [score([*chosen, candidate]) - reached for candidate in waiting]
            added = waiting[int(np.argmax(gains[waiting]))]
            if chosen and not keep and gains[added] < LEAST_GAIN:
                break
            chosen.append(added)
            waiting.remove(added)
            reached += gains[added]
        ran_dry = not keep and bool(waiting) and len(chosen) < MOST_STEPS
        return Ranked(gains, np.array(chosen), LEAST_GAIN if ran_dry else None, shortlist)


def _linear_score(design: Design, target: Target, seed: int) -> Callable[[list[int]], float]:
    """Cross-validated R² of least squares, or balanced accuracy of a linear discriminant."""
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import KFold, StratifiedKFold

    values, is_number = target.values, target.classes is None
    splitter = (KFold if is_number else StratifiedKFold)(5, shuffle=True, random_state=seed)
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


STEP = Stepwise()
