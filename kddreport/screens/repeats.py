"""Columns that only restate another: its labels, its bands, its square or its logarithm."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from kddreport.core.decision import Decision
from kddreport.screens.leaks import single
from kddreport.screens.leaks.variables import FEWEST_TELLING, Context, Variable
from kddreport.screens.roles import chosen_by_user
from kddreport.stats.identities import curves
from kddreport.tables.split import split_columns
from kddreport.tables.vocabulary import Name
from kddreport.training import Training

MOST_TRIED = 30
MOST_COMPARED = 150
"""Among more columns than this, a repeat cannot make an axis."""
MOST_BANDS = 12
FEW_VALUES, MANY_VALUES = 5, 20
NEARLY_ALWAYS = 0.95
Pairs = Iterator[tuple[str, str]]
"""Each repeat, and the column that stays for it."""


def find_repeats(training: Training, rows: pd.DataFrame, context: Context) -> Iterator[Decision]:
    """`rows` are some of the training rows."""
    gone: set[str] = set()
    chosen = chosen_by_user(training.schema, training.options)

    def decided(sign: str, pairs: Pairs) -> Iterator[Decision]:
        for name, other in pairs:
            if name not in chosen and not {name, other} & gone:
                gone.add(name)
                overrule = {"keep_column": (name,)}
                yield Decision("repeat", sign, (name,), {"other": other}, True, overrule)

    yield from decided("indicator", _indicators(training))
    labels = [name for name in training.labels if name not in gone]
    yield from decided("one-to-one", _one_to_one(training, labels))
    if len(training.measures + training.labels) > MOST_COMPARED:
        return
    columns = [Variable.of(rows[name]) for name in training.measures + training.labels]
    columns = [one for one in columns if one.take(one.filled).telling >= FEWEST_TELLING]
    followed = [rows[name] for name in split_columns(training.schema, training.options)]
    subjects = [] if context.is_series else [Variable.of(one) for one in followed]
    times = [Variable.of(one) for one in followed if context.is_series and one.dtype == "float64"]
    yield from decided("one-to-one", _relabelled(columns, subjects))
    yield from decided("curve", _curves([*times, *(one for one in columns if one.is_measure)]))
    # Whatever begins in the course of a series is a band of whatever trends.
    if not context.is_series:
        yield from decided("bands", _bands(columns, context))


def _curves(measures: list[Variable]) -> Pairs:
    """The fullest stays, and else the first."""
    measures = [one for one in measures if one.levels >= FEW_VALUES or _counts(one)]
    measures.sort(key=lambda one: -one.filled.sum())
    if len(measures) > 1:
        found = curves(np.column_stack([one.values for one in measures]))
        for stays, goes in np.argwhere(np.triu(found | found.T, 1)):
            yield measures[goes].name, measures[stays].name


def _bands(columns: list[Variable], context: Context) -> Pairs:
    """A few scattered values, such as the taxes of five towns, would fall into bands by luck."""
    measures = [one for one in columns if one.is_measure and one.levels >= FEW_VALUES]
    measures = [one for one in measures if one.levels >= MANY_VALUES or _counts(one)]
    values = pd.DataFrame({at: one.values for at, one in enumerate(measures)})
    for column in (one for one in columns if measures and one.levels <= MOST_BANDS):
        groups = values.groupby(column.values)
        lows, highs = (np.sort(one.to_numpy(), axis=0) for one in (groups.min(), groups.max()))
        for at in np.flatnonzero((lows[1:] > highs[:-1]).all(axis=0)):
            measure = measures[at]
            covers = measure.filled[column.filled].mean() >= NEARLY_ALWAYS
            is_finer = covers and measure.levels > column.levels
            # That a patient was treated at all says more than the dose does.
            marks_any = column.is_flag and highs[0, at] == 0
            if (
                is_finer
                and not marks_any
                and single.banded(column, measure, context) >= NEARLY_ALWAYS
            ):
                yield column.name, measure.name


def _counts(measure: Variable) -> bool:
    """Its values mostly go up in ones."""
    return bool((np.diff(np.unique(measure.values[measure.filled])) == 1).mean() > 0.5)


def _relabelled(columns: list[Variable], subjects: list[Variable]) -> Pairs:
    """Codes of a category but for a few slips, or the words for the steps of a scale."""
    listed = [one for one in columns if not one.is_flag and one.levels * 4 <= len(one.values)]
    listed = [one for one in listed if not one.is_measure or _counts(one)]
    listed.sort(key=_preference)
    for stays, goes in combinations(subjects + listed, 2):
        is_alike = abs(goes.levels - stays.levels) <= stays.levels / 10
        if is_alike and stays.name != goes.name and not (stays.is_measure and goes.is_measure):
            pairs = (stays, goes), (goes, stays)
            if all(single.determines(*pair) >= NEARLY_ALWAYS for pair in pairs):
                yield goes.name, stays.name


def _preference(column: Variable) -> tuple[bool, bool]:
    """A scale, such as years of education, comes before its words, and words before codes."""
    return not (column.is_measure and Name(column.name).is_ordered), column.numbers is not None


def _one_to_one(training: Training, names: list[str]) -> Pairs:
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


def _indicators(training: Training) -> Pairs:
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
