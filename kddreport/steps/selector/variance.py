"""Keep the columns that vary."""

import numpy as np

from kddreport.core.options import Options
from kddreport.stats.indicators import Design
from kddreport.stats.target import Target
from kddreport.steps.selector import Ranked, RankingSelector

LEAST_VARIANCE = 0.01


class Variance(RankingSelector):
    title = "variance threshold"
    needs_target = False

    def rank(self, design: Design, target: Target | None, options: Options) -> Ranked:
        """Columns are rescaled to 0–1 first, since raw variances would rank the units."""
        from sklearn.preprocessing import minmax_scale

        variances = minmax_scale(design.matrix).var(axis=0)
        return Ranked.above(design.by_owner(variances, np.maximum), LEAST_VARIANCE, options.keep)


STEP = Variance()
