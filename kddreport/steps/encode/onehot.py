"""A 0/1 column for each of the commonest levels, scaled like any other column."""

from collections.abc import Mapping

import numpy as np

from kddreport.stats.indicators import indicated_levels
from kddreport.steps.encode import (
    Encoder,
    Encoding,
    commonest,
    filled,
    one_hot_encoder,
    spark_labels,
)
from kddreport.steps.notebook import Code, FittedRun, literal
from kddreport.training import Training

_TEXT = "Each level becomes a 0/1 column; of two levels, only the second needs one."


class OneHot(Encoder):
    title = "one-hot"

    def fit(self, training: Training) -> tuple[Encoding, ...]:
        fitted = tuple(one_hot(name, training.tally.labels[name]) for name in training.labels)
        self.refuse_added(sum(len(one.names) - 1 for one in fitted))
        return fitted

    def scikit_learn(self, run: FittedRun) -> Code:
        encodings, lines = run.model.preparation.encodings, ""
        settings = ['handle_unknown="ignore"']
        if any(one.others for one in encodings):
            lines = (
                f"LEVELS = {literal([one.levels for one in encodings])}  # Only the commonest.\n"
            )
            settings.append("categories=LEVELS")
        lines += f"levels = {filled(run, one_hot_encoder(*settings))}"
        return Code(_TEXT, lines, ("(levels, CATEGORIES)",))

    def spark(self, run: FittedRun) -> Code:
        shown = {
            one.column: one.levels[-len(one.names) :] for one in run.model.preparation.encodings
        }
        lines = f"""
{spark_labels(run, shown)}
for name, levels in LEVELS.items():
    for level in levels:
        features[f"{{name}}={{level}}"] = (labels[name] == level).cast("double")
"""
        return Code(_TEXT, lines)


def one_hot(column: str, counts: Mapping[str, int]) -> Encoding:
    seen = sorted(counts)
    shown = [seen[at] for at in indicated_levels(np.array([counts[level] for level in seen]))]
    levels = seen if len(seen) == 2 else shown
    values = np.eye(len(levels) + 1)[:, len(levels) - len(shown) : -1]
    names = tuple(f"{column}={level}" for level in shown)
    others = tuple(sorted(counts.keys() - levels))
    return Encoding(column, names, tuple(levels), values, commonest(counts), others)


STEP = OneHot()
