"""Flags and categories that repeat another under other labels, as a branch may its city."""

from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from kddreport.core.decision import Decision
from kddreport.screens.leaks.variables import FEWEST_TELLING
from kddreport.training import Training


def find_repeats(training: Training) -> Iterator[Decision]:
    """Of those that are one-to-one, the first stays; but words read better than numbers."""
    labels, by_counts = training.tally.labels, defaultdict(list)
    for name in training.labels:
        counts = sorted(labels[name].values())
        # Columns that are nearly constant, or nearly all different, agree by luck.
        if min(sum(counts[:-1]), sum(counts) - len(counts)) >= FEWEST_TELLING:
            by_counts[tuple(counts)].append(name)
    for names in (names for names in by_counts.values() if len(names) > 1):
        first: dict[bytes, str] = {}
        for name in sorted(names, key=lambda name: all(map(str.isdigit, labels[name]))):
            other = first.setdefault(pd.factorize(training.frame[name])[0].tobytes(), name)
            if other != name and name not in training.kept_by_user:
                overrule = {"keep_column": (name,)}
                yield Decision("repeat", "one-to-one", (name,), {"other": other}, True, overrule)
