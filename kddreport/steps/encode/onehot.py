"""A 0/1 column for each of the commonest levels, scaled like any other column."""

from collections.abc import Mapping

import numpy as np

from kddreport.stats.indicators import indicated_levels
from kddreport.steps.encode import Encoder, Encoding, commonest
from kddreport.training import Training


class OneHot(Encoder):
    title = "one-hot"

    def fit(self, training: Training) -> tuple[Encoding, ...]:
        return tuple(one_hot(name, training.tally.labels[name]) for name in training.labels)


def one_hot(column: str, counts: Mapping[str, int]) -> Encoding:
    seen = sorted(counts)
    shown = [seen[at] for at in indicated_levels(np.array([counts[level] for level in seen]))]
    levels = seen if len(seen) == 2 else shown
    values = np.eye(len(levels) + 1)[:, len(levels) - len(shown) : -1]
    names = tuple(f"{column}={level}" for level in shown)
    others = tuple(sorted(counts.keys() - levels))
    return Encoding(column, names, tuple(levels), values, commonest(counts), others)


STEP = OneHot()
