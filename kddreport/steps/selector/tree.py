"""Keep the columns of more than average importance in a random forest."""

import numpy as np

from kddreport.core.options import Options
from kddreport.errors import InputError
from kddreport.stats.indicators import Design
from kddreport.stats.target import Target
from kddreport.steps.notebook import Code, FittedRun
from kddreport.steps.notebook.ranking import ranking_in_scikit_learn
from kddreport.steps.selector import Ranked, RankingSelector
from kddreport.training import Training

MOST_CLASSES = 100
"""Every node of every tree holds a count for each."""


class ForestImportance(RankingSelector):
    title = "random forest"
    most_rows = 5_000

    def refuse_rows(self, training: Training) -> None:
        if (classes := len(training.classes or ())) > MOST_CLASSES:
            raise InputError(
                f"--selector tree takes at most {MOST_CLASSES} classes, and the target has "
                f"{classes:,}. Use --selector stepwise."
            )

    def rank(self, design: Design, target: Target | None, options: Options) -> Ranked:
        from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

        assert target is not None
        kind = RandomForestRegressor if target.classes is None else RandomForestClassifier
        forest = kind(100, max_features="sqrt", random_state=options.seed, n_jobs=-1)
        importances = forest.fit(design.matrix, target.values).feature_importances_
        scores = design.by_owner(importances, np.add)
        return Ranked.above(scores, float(scores.mean()), options.keep)

    def scikit_learn(self, run: FittedRun) -> Code:
        kind = "RandomForestClassifier" if run.training.classes else "RandomForestRegressor"
        lines = f"""
from sklearn.ensemble import {kind}
forest = {kind}(100, max_features="sqrt", random_state=SEED).fit(X, y)
values = forest.feature_importances_
"""
        text = (
            "Each column is scored by its importance in a random forest, a category by its levels'."
        )
        return ranking_in_scikit_learn(run, Code(text, lines), "sum", "np.mean([*scores.values()])")


STEP = ForestImportance()
