"""Flags and categories that repeat another under other labels, as a branch may its city."""

from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from kddreport.core.decision import Decision
from kddreport.screens.leaks.variables import FEWEST_TELLING
from kddreport.training import Training

MOST_TRIED = 30


def find_repeats(training: Training) -> Iterator[Decision]:
    found = {name: ("indicator", other) for name, other in _indicators(training)}
    for name, other in _one_to_one(training, [one for one in training.labels if one not in found]):
        found[name] = ("one-to-one", other)
    for name, (sign, other) in found.items():
        if name not in training.kept_by_user:
            overrule = {"keep_column": (name,)}
            yield Decision("repeat", sign, (name,), {"other": other}, True, overrule)


def _one_to_one(training: Training, names: list[str]) -> Iterator[tuple[str, str]]:
    """The first stays; but words read better than numbers."""
    labels, by_counts = training.tally.labels, defaultdict(list)
    for name in names:
        counts = sorted(labels[name].values())
        # Columns that are nearly constant, or nearly all different, agree by luck.
        if min(sum(counts[:-1]), sum(counts) - len(counts)) >= FEWEST_TELLING:
            by_counts[tuple(counts)].append(name)
    for alike in (alike for alike in by_counts.values() if len(alike) > 1):
        first: dict[bytes, str] = {}
        for name in sorted(alike, key=lambda name: all(map(str.isdigit, labels[name]))):
            other = first.setdefault(pd.factorize(training.frame[name])[0].tobytes(), name)
            if other != name:
                yield name, other


def _indicators(training: Training) -> Iterator[tuple[str, str]]:
    """Flags that each mark one level of a category. A lone one may be a trait of that level."""
    labels, frame, by_count = training.tally.labels, training.frame, defaultdict(list)
    for name in training.labels:
        for level, count in labels[name].items() if len(labels[name]) == 2 else ():
            by_count[count].append((name, level))
    for category in (name for name in training.labels if len(labels[name]) > 2):
        flags = {
            flag: level
            for level, count in labels[category].items()
            for flag, on in by_count[count][:MOST_TRIED]
            if (frame[flag] == on).equals(frame[category] == level)
        }
        if len(set(flags.values())) >= len(labels[category]) / 2:
            yield from ((flag, category) for flag in training.labels if flag in flags)
