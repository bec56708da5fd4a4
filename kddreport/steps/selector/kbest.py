"""Keep the columns with the highest F statistics."""

import numpy as np

from kddreport.core.arrays import Floats
from kddreport.core.options import Options
from kddreport.stats.indicators import Design
from kddreport.stats.target import Target
from kddreport.steps.selector import Ranked, RankingSelector, best

MOST_KEPT = 10


class KBest(RankingSelector):
    title = "SelectKBest"

    def rank(self, design: Design, target: Target | None, options: Options) -> Ranked:
        assert target is not None
        scores = f_scores(design, target)
        return Ranked(scores, best(scores, options.keep or min(MOST_KEPT, (len(scores) + 1) // 2)))


def f_scores(design: Design, target: Target) -> Floats:
    from sklearn.feature_selection import f_classif, f_regression

    test = f_regression if target.classes is None else f_classif
    scores, _ = test(design.matrix - design.matrix.mean(axis=0), target.values)
    # A column that reproduces the target has an infinite F, or a negative one by rounding.
    return design.by_owner(np.minimum(np.abs(np.nan_to_num(scores)), 1e12), np.maximum)


STEP = KBest()
