"""Keep the columns with the highest F statistics."""

import numpy as np

from kddreport.core.arrays import Floats
from kddreport.core.options import Options
from kddreport.stats.indicators import Design
from kddreport.stats.target import Target
from kddreport.steps.notebook import Code, FittedRun
from kddreport.steps.notebook.ranking import ranking_in_scikit_learn, ranking_on_spark
from kddreport.steps.selector import Ranked, RankingSelector, best

MOST_KEPT = 10
LARGEST_F = 1e12
_TEXT = "Each column is scored by its F statistic against the target, a category by its best level."


class KBest(RankingSelector):
    title = "SelectKBest"

    def rank(self, design: Design, target: Target | None, options: Options) -> Ranked:
        assert target is not None
        scores = f_scores(design, target)
        return Ranked(scores, best(scores, options.keep or min(MOST_KEPT, (len(scores) + 1) // 2)))

    def scikit_learn(self, run: FittedRun) -> Code:
        test = "f_classif" if run.training.classes else "f_regression"
        lines = f"""
from sklearn.feature_selection import SelectKBest, {test}
tested = SelectKBest({test}, k="all").fit(X - X.mean(axis=0), y)
values = np.abs(np.nan_to_num(tested.scores_)).clip(max={LARGEST_F:g})
"""
        return ranking_in_scikit_learn(run, Code(_TEXT, lines), "max")

    def spark(self, run: FittedRun) -> Code:
        if run.training.classes:
            explained = """
by_class = candidates.groupBy(TARGET).agg(F.count("*"), *map(F.var_pop, X)).collect()
within = sum(row[1] * np.array(row[2:]) for row in by_class) / n
explained, freedom = 1 - within / candidates.agg(*map(F.var_pop, X)).first(), len(by_class) - 1"""
        else:
            explained = """
r = np.array(candidates.agg(*[F.corr(term, F.col(TARGET)) for term in X]).first(), float)
explained, freedom = r**2, 1"""
        lines = f"""
n = candidates.count(){explained}
values = np.nan_to_num(explained / freedom / ((1 - explained).clip(1e-12) / (n - 1 - freedom)))
"""
        return ranking_on_spark(run, Code(_TEXT, lines), "max")


def f_scores(design: Design, target: Target) -> Floats:
    from sklearn.feature_selection import f_classif, f_regression

    test = f_regression if target.classes is None else f_classif
    scores, _ = test(design.matrix - design.matrix.mean(axis=0), target.values)
    # A column that reproduces the target has an infinite F, or a negative one by rounding.
    return design.by_owner(np.minimum(np.abs(np.nan_to_num(scores)), LARGEST_F), np.maximum)


STEP = KBest()
