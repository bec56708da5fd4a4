"""Keep the columns that vary."""

import numpy as np

from kddreport.core.options import Options
from kddreport.stats.indicators import Design
from kddreport.stats.target import Target
from kddreport.steps.notebook import Code, FittedRun
from kddreport.steps.notebook.ranking import ranking_in_scikit_learn, ranking_on_spark
from kddreport.steps.selector import Ranked, RankingSelector

LEAST_VARIANCE = 0.01
_TEXT = "Each column is rescaled to run from 0 to 1, and then scored by its variance."


class Variance(RankingSelector):
    title = "variance threshold"
    needs_target = False

    def rank(self, design: Design, target: Target | None, options: Options) -> Ranked:
        """Columns are rescaled to 0–1 first, since raw variances would rank the units."""
        from sklearn.preprocessing import minmax_scale

        variances = minmax_scale(design.matrix).var(axis=0)
        return Ranked.above(design.by_owner(variances, np.maximum), LEAST_VARIANCE, options.keep)

    def scikit_learn(self, run: FittedRun) -> Code:
        lines = (
            "from sklearn.preprocessing import minmax_scale\nvalues = minmax_scale(X).var(axis=0)"
        )
        return ranking_in_scikit_learn(run, Code(_TEXT, lines), "max", f"{LEAST_VARIANCE}")

    def spark(self, run: FittedRun) -> Code:
        lines = """
variances = np.array(candidates.agg(*map(F.var_pop, X)).first())
ranges = np.array(candidates.agg(*[F.max(term) - F.min(term) for term in X]).first())
values = variances / np.where(ranges > 0, ranges, 1) ** 2
"""
        return ranking_on_spark(run, Code(_TEXT, lines), "max", f"{LEAST_VARIANCE}")


STEP = Variance()
