"""Columns that only restate others: as labels, bands, a square, a logarithm or a sum."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd

from kddreport.core.arrays import Floats, Mask
from kddreport.core.decision import Decision
from kddreport.core.options import Names
from kddreport.screens.codes import IDLE_YEAR
from kddreport.screens.leaks import single
from kddreport.screens.leaks.comparing import determines
from kddreport.screens.leaks.names import is_derived, is_total
from kddreport.screens.leaks.variables import FEWEST_TELLING, Context, Variable
from kddreport.screens.roles import chosen_by_user
from kddreport.stats.identities import MOSTLY, curves, dependent, weighted_sum
from kddreport.stats.target import Target
from kddreport.tables.split import split_columns
from kddreport.tables.vocabulary import Name
from kddreport.training import Training

MOST_LABELS = 500
PROBES = 200
FEWEST_INDICATORS = 3
MOST_COMPARED = 150
"""Among more columns than this, a repeat cannot make an axis."""
MOST_BANDS = 12
MOST_TOTALS, MOST_DEPENDENT = 12, 40
SUMMED_ROWS = 500
CLEARLY_RELATED = 0.1
FEW_VALUES, MANY_VALUES = 5, 20
NEARLY_ALWAYS = 0.95
Pairs = Iterator[tuple[str, str]]
"""Each repeat, and the column that stays for it."""


def find_repeats(training: Training, rows: pd.DataFrame, context: Context) -> Iterator[Decision]:
    """`rows` are some of the training rows."""
    gone: dict[str, str | None] = {}
    """Each with the column that stays for it, if that holds all that it did."""
    chosen = chosen_by_user(training.schema, training.options)

    def decided(sign: str, pairs: Pairs) -> Iterator[Decision]:
        for name, other in pairs:
            other = gone.get(other) or other
            if name not in (*chosen, other) and not {name, other} & gone.keys():
                gone[name] = other if sign in ("copy", "curve") else None
                overrule = {"keep_column": (name,)}
                yield Decision("repeat", sign, (name,), {"other": other}, True, overrule)

    followed = [rows[name] for name in split_columns(training.schema, training.options)]
    subjects = [] if context.is_series else [Variable.of(one) for one in followed]
    is_narrow = len(training.measures + training.labels) <= MOST_COMPARED
    names = training.measures * is_narrow + training.labels[:MOST_LABELS]
    columns = [Variable.of(rows[name]) for name in names]
    dates = [Variable.of(rows[name]) for name in training.schema.named("date")[:MOST_BANDS]]
    listed = [one for one in columns if not one.is_flag and _is_list(one)]
    listed += [one for one in dates if one.levels * 4 <= len(rows)]
    flags = [one for one in columns if one.is_flag]
    listed.sort(key=_preference)
    parents = [one for one in listed + subjects if 2 < one.levels <= MOST_COMPARED]
    yield from decided("indicator", _indicators(flags, parents, training.labels))
    labels = [name for name in training.labels if name not in gone]
    yield from decided("one-to-one", _one_to_one(training, labels))
    if not is_narrow:
        return
    columns = [one for one in columns if one.take(one.filled).telling >= FEWEST_TELLING]
    times = [Variable.of(one) for one in followed if context.is_series and one.dtype == "float64"]
    idle = (one for one in training.schema.columns if one.reason == IDLE_YEAR)
    times += [Variable.of(rows[one.name]) for one in idle]
    yield from decided("one-to-one", _relabelled(columns, subjects))
    curved = list(_curves([*times, *(one for one in columns if one.is_measure)]))
    yield from decided("copy", (pair for pair in curved if rows[pair[0]].equals(rows[pair[1]])))
    yield from decided("curve", iter(curved))
    # Whatever begins in the course of a series is a band of whatever trends.
    if not context.is_series:
        yield from decided("bands", _bands(columns, context))
    measures = [one for one in columns if one.is_measure and one.name not in gone]
    target = training.schema.target
    outcome = Variable.of(rows[target]) if target else None
    for total, terms in _sums(measures):
        # A house's living area is worth more to the selection than the areas of its floors.
        stays = outcome is not None and _follows_best(total, terms, outcome)
        for one in decided("sum", iter([(total.name, ", ".join(term.name for term in terms))])):
            yield replace(one, taken=False, overrule={"exclude": one.columns}) if stays else one


def _sums(measures: list[Variable]) -> Iterator[tuple[Variable, list[Variable]]]:
    """Each plain sum, mean or difference, and its terms. Of shares of a whole, none is derived."""
    if len(measures) < 3:
        return
    step = len(measures[0].values) // SUMMED_ROWS + 1
    values = np.column_stack([one.values[::step] for one in measures])
    left = dependent(values).tolist()
    if len(left) > MOST_DEPENDENT:  # In a spectrum, each band is nearly the mean of its neighbours.
        return
    for at in sorted(left, key=lambda at: (_is_named_as_sum(measures[at]), at))[::-1][:MOST_TOTALS]:
        others = np.array([one for one in left if one != at])
        found = weighted_sum(values[:, others], values[:, at]) if len(others) > 1 else None
        if found is None or found.agreement < MOSTLY or not _is_plain(found.weights):
            continue
        left.remove(at)
        yield measures[at], [measures[one] for one in others[found.columns]]


def _follows_best(total: Variable, terms: list[Variable], outcome: Variable) -> bool:
    """It is clearly related to the target, and more so than any of its terms."""
    rows = np.all([one.filled for one in (total, *terms)], axis=0)
    total, outcome, *terms = (one.take(rows) for one in (total, outcome, *terms))
    target = Target(outcome.codes if outcome.labels else outcome.ranks, outcome.labels)
    explained = target.explained(np.column_stack([one.ranks for one in (total, *terms)]))
    return bool(explained[0] > max(explained[1:].max(), CLEARLY_RELATED))


def _is_named_as_sum(measure: Variable) -> bool:
    return is_total(measure.name) or is_derived(measure.name)


def _is_plain(weights: Floats) -> bool:
    signs = np.sign(weights)
    if (signs > 0).all() and np.allclose(weights * len(weights), 1, atol=0.1):
        return True
    is_sum = (signs > 0).all() or sorted(signs) == [-1, 1]
    return bool(is_sum and np.allclose(weights, signs, atol=0.05))


def _curves(measures: list[Variable]) -> Pairs:
    """The fullest stays, and else the first."""
    measures = [one for one in measures if one.levels >= FEW_VALUES or _counts(one)]
    measures.sort(key=lambda one: -one.filled.sum())
    if len(measures) > 1:
        values = np.column_stack([one.values for one in measures])
        found = curves(values)
        for stays, goes in np.argwhere(np.triu(found | found.T, 1)):
            # One row of shifted fields can put any two columns on a line.
            pair = values[:, [stays, goes]]
            wildest = np.nanargmax(np.abs(pair - np.nanmean(pair, axis=0)), axis=0)
            if curves(np.delete(pair, wildest, axis=0))[[0, 1], [1, 0]].any():
                yield measures[goes].name, measures[stays].name
    # A logarithm may have had any constant added first.
    for logged in (one for one in measures if Name(one.name).has(r"^(log|ln)\b|\b(log|ln)$")):
        alike = (one for one in measures if np.array_equal(one.codes, logged.codes))
        yield from ((logged.name, one.name) for one in alike if one.levels >= MANY_VALUES)


def _bands(columns: list[Variable], context: Context) -> Pairs:
    """A few scattered values, such as the taxes of five towns, would fall into bands by luck."""
    measures = [one for one in columns if one.is_measure]
    measures = [one for one in measures if one.levels >= MANY_VALUES or _counts(one)]
    measures += [one for one in columns if one.labels and Name(one.name).calendar_part == "year"]
    values = pd.DataFrame({at: one.values for at, one in enumerate(measures)})
    for column in columns if measures else ():
        if column.levels > MOST_BANDS or np.median(column.counts) < FEW_VALUES:
            continue
        groups = values.groupby(column.values)
        lows, highs = (np.sort(one.to_numpy(), axis=0) for one in (groups.min(), groups.max()))
        for at in np.flatnonzero((lows[1:] > highs[:-1]).all(axis=0)):
            whole = measures[at]
            is_sharp = whole.labels or single.banded(column, whole, context) >= NEARLY_ALWAYS
            if is_sharp and _is_cut(column, whole, lows[:, at], highs[:, at]):
                yield column.name, whole.name


def _is_cut(column: Variable, measure: Variable, lows: Floats, highs: Floats) -> bool:
    """Kinds that differ leave a gap between them, and a cut leaves none."""
    if column.is_flag and highs[0] == 0:  # That a patient was treated says more than the dose.
        return False
    covers = measure.filled[column.filled].mean() >= NEARLY_ALWAYS
    gap, step = np.median(lows[1:] - highs[:-1]), (highs[-1] - lows[0]) / measure.levels
    return bool(covers and measure.levels > column.levels and gap <= 3 * step)


def _counts(measure: Variable) -> bool:
    """Its values mostly go up in ones."""
    steps = np.diff(np.unique(measure.values[measure.filled]))
    return bool((steps == 1).sum() > len(steps) / 2)


def _relabelled(columns: list[Variable], subjects: list[Variable]) -> Pairs:
    """Codes of a category but for a few slips, or the words for the steps of a scale."""
    sizes = {one.levels for one in subjects}
    lists = [one for one in columns if _is_list(one) or (one.labels and one.levels in sizes)]
    lists = [one for one in lists if not one.is_flag]
    listed = subjects + sorted(lists, key=_preference)
    probes = np.array([one.codes[:: len(one.codes) // PROBES + 1] for one in listed])
    for at, stays in enumerate(listed):
        # Only those are compared that keep their value in a few rows where it does.
        order = np.argsort(probes[at])
        changes = np.diff(probes[at + 1 :, order])[:, np.diff(probes[at, order]) == 0] != 0
        for goes in compress(listed[at + 1 :], changes.sum(axis=1) <= changes.shape[1] / 5):
            is_alike = abs(goes.levels - stays.levels) <= stays.levels / 10
            if is_alike and stays.name != goes.name and not (stays.is_measure and goes.is_measure):
                pairs = (stays, goes), (goes, stays)
                if all(determines(*pair) >= NEARLY_ALWAYS for pair in pairs):
                    yield goes.name, stays.name


def _is_list(column: Variable) -> bool:
    if column.levels * 4 > len(column.values):
        return False
    return not column.is_measure or (_counts(column) and not (column.values < 0).any())


def _preference(column: Variable) -> tuple[float, bool, bool, int]:
    """The fullest; a scale, such as years of education; words before codes; then the finest."""
    gaps = round(1 - float(column.filled.mean()), 2)
    is_scale = column.is_measure and Name(column.name).is_ordered
    return gaps, not is_scale, column.numbers is not None, -column.levels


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


def _indicators(flags: list[Variable], parents: list[Variable], used: Names) -> Pairs:
    """Flags that each mark one level of a column. Among many levels, one or two may be traits."""
    if not flags:
        return
    flags = flags * 2  # Either of its values may be the mark.
    on = np.array([one.values == (2 * at < len(flags)) for at, one in enumerate(flags)], float)
    for parent in parents:
        shared = on @ np.eye(parent.levels)[parent.codes]
        sizes = on.sum(axis=1, keepdims=True)
        slips, telling = sizes + parent.counts - 2 * shared, np.minimum(sizes, on.shape[1] - sizes)
        marks = (slips <= (1 - NEARLY_ALWAYS) * telling) & (telling > 0)
        # A rarer level is pooled, and so adds nothing to its flag.
        least = max(FEWEST_TELLING, on.shape[1] / 100 * (parent.levels > FEW_VALUES))
        is_whole = parent.name in used and parent.filled.all()
        is_recoded = is_whole and ((slips == 0) & (telling >= least)).any()
        if is_recoded or marks.any(axis=0).sum() >= min(parent.levels / 2, FEWEST_INDICATORS):
            for flag in compress(flags, marks.any(axis=1) | _mark_the_rest(flags, parent, shared)):
                yield flag.name, parent.name


def _mark_the_rest(flags: list[Variable], parent: Variable, shared: Floats) -> Mask:
    """As `is_other_state` does."""
    slips = np.minimum(shared, parent.counts - shared).sum(axis=1)
    is_named = np.array(["other" in one.name.lower() for one in flags])
    return np.asarray(is_named & (slips <= (1 - NEARLY_ALWAYS) ** 2 * len(parent.values)))
