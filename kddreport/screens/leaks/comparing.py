"""How closely one variable follows another, in the terms that the signs share."""

from bisect import bisect_right
from itertools import pairwise

import numpy as np

from kddreport.core.arrays import Floats, Indices, Mask
from kddreport.screens.leaks.variables import Context, Variable, agreement
from kddreport.stats.correlation import unit_rows
from kddreport.tables.names import is_named_as_target, words_of

FEWEST_ROWS = 30  # with fewer, an honest column can put the rows in the target's order
ROWS_A_LEVEL = 4  # levels with fewer name rows or subjects, and so give any target
NEAR_THE_CUT = 2.0  # standard deviations; an even spread has its mean 1.73 from its edge


def told_by_levels(column: Variable, target: Variable) -> float:
    """The share of the target that its levels explain; all of it, if it is named after it."""
    said = set(words_of(column.name))
    is_named = any(
        (words := {word for word in words_of(name) if not word.isdigit()}) and words <= said
        for name in (target.name, *(target.labels or ()))
    )
    return 1.0 if is_named or is_named_as_target(column.name) else _explained(column.codes, target)


def told_by_gaps(column: Variable, target: Variable) -> float:
    return 1.0 if target.is_measure else _explained(column.filled.astype(int), target)


def told_by_zeros(column: Variable, target: Variable) -> float:
    column, target = where_filled(column, target)
    return _explained((column.values != 0).astype(int), target)


def told_by_values(column: Variable, target: Variable) -> float:
    """The share of the classes that its labels or twenty bands of it explain, beyond luck."""
    rows = len(column.values)
    groups = (20 * column.ranks / rows).astype(int) if column.is_measure else column.codes
    return _explained(groups, target) - int(groups.max()) / rows


def _explained(groups: Indices, target: Variable) -> float:
    """The share of the classes' Gini impurity that a split into these groups removes."""
    cells, counts = np.unique(groups * target.levels + target.codes, return_counts=True)
    rows, sizes = len(groups), np.bincount(groups)[cells // target.levels]
    after, before = rows - (counts**2 / sizes).sum(), rows - (target.counts**2).sum() / rows
    return float(1 - after / before)


def where_filled(column: Variable, target: Variable) -> tuple[Variable, Variable]:
    rows = column.filled & target.filled
    return column.take(rows), target.take(rows)


def correlation(one: Floats, other: Floats) -> float:
    return float(np.clip(unit_rows(one) @ unit_rows(other), -1, 1))


def best_curve(one: Floats, other: Floats) -> float:
    """The best R² between one variable and the other, its logarithm, root or reciprocal."""
    fits = [0.0]
    with np.errstate(all="ignore"):
        for plain, bent in ((one, other), (other, one)):
            for curve in (bent, np.log(bent), np.log1p(bent), np.sqrt(bent), 1 / bent):
                defined = np.isfinite(curve)
                if defined.mean() > 0.5:
                    fits.append(correlation(plain[defined], curve[defined]) ** 2)
    return max(fits)


def longest_rise(values: Floats) -> int:
    """The length of the longest subsequence that never falls, by patience sorting."""
    tails: list[float] = []
    for value in values.tolist():
        at = bisect_right(tails, value)
        tails[at : at + 1] = [value]
    return len(tails)


def surely_determines(one: Variable, other: Variable, context: Context) -> float:
    is_shown = one.levels * ROWS_A_LEVEL <= min(context.subjects, len(one.values))
    return determines(one, other) if is_shown else 0.0


def determines(one: Variable, other: Variable) -> float:
    """How well each level's commonest value of `other` stands for the level."""
    cells, counts = np.unique(one.codes * other.levels + other.codes, return_counts=True)
    hits = np.zeros(one.levels, int)
    np.maximum.at(hits, cells // other.levels, counts)
    return agreement(len(one.values) - hits.sum(), other.telling)


def in_bands(measure: Variable, groups: Variable) -> tuple[float, list[Floats]]:
    """How well the groups follow each other along the measure, and the measure cut to match."""
    places = np.bincount(groups.codes, measure.ranks) / groups.counts
    sequence = np.argsort(places)
    # Rows of equal value are shuffled, since the table may be sorted by group.
    luck = np.random.default_rng(0).random(len(measure.values))
    order = np.argsort(measure.codes + luck)
    strays = groups.codes[order] != np.repeat(sequence, groups.counts[sequence])
    bands = np.split(measure.values[order], np.cumsum(groups.counts[sequence])[:-1])
    # A stray row pushes one other over the border.
    return agreement(np.count_nonzero(strays) / 2, groups.telling), bands


def sharp_bands(measure: Variable, groups: Variable, context: Context) -> float:
    """A cut runs through the thick of the values. Species that differ have thin tails between."""
    # A few subjects may fall on two sides by luck, but their rows hardly into several bands.
    cases = max(context.subjects, measure.levels * (groups.levels > 2))
    if min(len(measure.values), cases) < max(FEWEST_ROWS, 2 * groups.levels):
        return 0.0
    found, bands = in_bands(measure, groups)
    if found < 0.9 or measure.levels < 2:
        return 0.0
    step = np.median(np.diff(np.unique(measure.values)))
    sharp = [
        low.mean() + NEAR_THE_CUT * low.std() >= high[0] - step
        or high.mean() - NEAR_THE_CUT * high.std() <= low[-1] + step
        for low, high in pairwise(bands)
    ]
    return found if np.mean(sharp) > 0.5 else 0.0


def only_in_one(mark: Mask, target: Variable) -> float:
    """How far one of two classes falls short of its share of the marked rows."""
    if target.levels != 2:
        return 0.0
    found = np.bincount(target.codes[mark], minlength=2)
    shares = found / target.counts
    return agreement(found[shares.argmin()], int(mark.mean() * target.counts[shares.argmin()]))


def marks(mark: Mask, classes: Indices) -> float:
    """How well the marked rows are exactly those of some classes."""
    marked, sizes = np.bincount(classes, mark), np.bincount(classes)
    misses = np.minimum(marked, sizes - marked).sum()
    return agreement(misses, int(min(mark.sum(), (~mark).sum())))
