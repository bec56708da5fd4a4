"""Keep the columns of more than average importance in a random forest."""

import numpy as np

from kddreport.core.options import Options
from kddreport.stats.indicators import Design
from kddreport.stats.target import Target
from kddreport.steps.selector import Ranked, RankingSelector


class ForestImportance(RankingSelector):
    title = "random forest"
    most_rows = 5_000

    def rank(self, design: Design, target: Target | None, options: Options) -> Ranked:
        from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

        assert target is not None
        kind = RandomForestRegressor if target.classes is None else RandomForestClassifier
        forest = kind(100, max_features="sqrt", random_state=options.seed, n_jobs=-1)
        importances = forest.fit(design.matrix, target.values).feature_importances_
        scores = design.by_owner(importances, np.add)
        return Ranked.above(scores, float(scores.mean()), options.keep)


STEP = ForestImportance()
