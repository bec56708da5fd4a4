"""Signs that one column is a leak. Each gives its agreement with the target, from 0 to 1."""

from bisect import bisect_right
from collections.abc import Callable
from itertools import pairwise
from string import digits

import numpy as np

from kddreport.core.arrays import Floats, Indices, Mask
from kddreport.screens.leaks import names
from kddreport.screens.leaks.variables import Context, Variable, agreement
from kddreport.stats.correlation import unit_rows
from kddreport.tables.identifiers import MOST_CODES
from kddreport.tables.names import is_named_as_target, words_of
from kddreport.tables.vocabulary import Name

FEWEST_ROWS = 30  # with fewer, an honest column can put the rows in the target's order
ROWS_A_LEVEL = 4  # levels with fewer name rows or subjects, and so give any target
SAME_CURVE = 0.9999  # R²; series that merely trend together stay below it
TRENDING = 0.8
FEW = 0.1
FEW_GRADES = 8
MANY_SECONDS = 200  # different values, which a term in months or days does not have
MOST_CHANGES = 300
SAME_CHANGE = 0.03  # the relative error that rounding may leave
NEAR_THE_CUT = 2.0  # standard deviations; an even spread has its mean 1.73 from its edge


def copy(column: Variable, target: Variable, context: Context) -> float:
    """It equals the target wherever it is filled."""
    column, target = _where_filled(column, target)
    if column.is_measure or target.is_measure:
        if column.numbers is None or target.numbers is None:
            return 0.0
        same = np.isclose(column.numbers, target.numbers, rtol=1e-6, atol=0)
    else:
        ours, theirs = (np.array(one.labels, object) for one in (column, target))
        same = ours[column.values.astype(int)] == theirs[target.values.astype(int)]
    return agreement(np.count_nonzero(~same), target.telling)


def transform(column: Variable, target: Variable, context: Context) -> float:
    """It is the target on another scale: it puts the rows in the same order."""
    if not (column.is_measure and target.is_measure):
        return 0.0
    # A zero has no logarithm, so tables often leave it as zero.
    rows = column.filled & target.filled & ((column.values != 0) | (target.values != 0))
    column, target = column.take(rows), target.take(rows)
    telling = min(column.telling, target.telling)
    if not agreement(0, telling) or abs(rho := _correlation(column.ranks, target.ranks)) < 0.5:
        return 0.0
    ordered = target.values[np.lexsort((target.values, column.values * np.sign(rho)))]
    in_order = agreement(len(ordered) - _longest_rise(ordered), telling)
    trend = abs(_correlation(target.ranks, np.arange(len(ordered), dtype=float)))
    enough = FEWEST_ROWS * (3 if context.is_series else 1)
    is_weak = trend >= TRENDING or min(telling, context.subjects) < enough
    if is_weak and not Name(column.name).is_rank:
        # Here an honest column can have the same order, but not follow a known curve.
        return in_order if _best_curve(column.values, target.values) >= SAME_CURVE else 0.0
    return rho**2 if rho**2 >= SAME_CURVE else in_order


def change(column: Variable, target: Variable, context: Context) -> float:
    """It is the target's rise since the row before: in its unit, in percent or in logarithms."""
    rows = np.flatnonzero(np.nan_to_num(column.values))[:MOST_CHANGES]
    if not column.is_measure or len(rows) < FEWEST_ROWS / 2:
        return 0.0
    best, now = 0, target.values[rows]
    with np.errstate(all="ignore"):
        for before in (one[rows] for one in context.neighbours):
            logs = np.log(now / before), np.log((now + 1) / (before + 1))
            ratios = np.array([now - before, now / before - 1, *logs]) / column.values[rows]
            hits = np.abs(ratios * np.array([1, 100])[:, None, None] - 1) < SAME_CHANGE
            best = max(best, hits.sum(axis=2).max())
    return best / len(rows) if column.levels > MOST_CODES / 2 else 0.0


def namesake(column: Variable, target: Variable, context: Context) -> float:
    """It is named after the target, and all but gives it."""
    return _follows(column, target, context, names.is_named_after)


def often_equal(column: Variable, target: Variable, context: Context) -> float:
    """As `salary` is to `salary_in_usd`, or a first attempt's time to the total time."""
    if not (column.is_measure and target.is_measure and target.levels > MOST_CODES):
        return 0.0
    is_named = names.is_total(target.name) or names.is_named_after(target.name, column.name)
    return copy(column, target, context) if is_named else 0.0


def estimate(column: Variable, target: Variable, context: Context) -> float:
    """It is named as a model's estimate of the target, and follows it."""
    return _follows(column, target, context, names.is_estimate)


def rank(column: Variable, target: Variable, context: Context) -> float:
    """It is named as a rank, and follows the target, as it would if ranked within each year."""
    return _follows(column, target, context, lambda name, _: Name(name).is_rank)


def subgroup(column: Variable, target: Variable, context: Context) -> float:
    """It is the same figure for some of the people, as child poverty is of poverty."""
    return _follows(column, target, context, names.is_for_subgroup)


def numerator(column: Variable, target: Variable, context: Context) -> float:
    """It counts the events whose rate is the target."""
    is_pair = column.is_measure and target.is_measure
    return float(is_pair and names.is_numerator(column.name, target.name))


def _follows(
    column: Variable, target: Variable, context: Context, says: Callable[[str, str], bool]
) -> float:
    is_named = column.is_measure and says(column.name, target.name)
    return near(column, target, context) if is_named else 0.0


def part(column: Variable, target: Variable, context: Context) -> float:
    """It counts some of what the target counts, as `night_crashes` does of `crashes`."""
    if not (column.is_measure and target.is_measure and names.is_part(column.name, target.name)):
        return 0.0
    column, target = _where_filled(column, target)
    are_counts = all(((one.values % 1 == 0) & (one.values >= 0)).all() for one in (column, target))
    # A head's length is no part of a count, though it never exceeds the body's.
    rises = column.telling and _correlation(column.ranks, target.ranks) >= 0.3
    counts_some = are_counts and rises and not Name(target.name).is_quantity
    is_item = names.is_total(target.name) and (rises or names.is_item(column.name, target.name))
    if not (counts_some or is_item):
        return 0.0
    return agreement(np.count_nonzero(column.values > target.values), target.telling)


def whole(column: Variable, target: Variable, context: Context) -> float:
    """It is named as the total of which the target is a part."""
    return part(target, column, context) if names.is_total(column.name) else 0.0


def margin(column: Variable, target: Variable, context: Context) -> float:
    """It is named as the target's standard error, or as a bound of its interval."""
    is_beside = column.name in context.beside
    is_named = names.is_margin(column.name, target.name, is_beside)
    are_measures = column.is_measure and target.is_measure
    return float(is_named and are_measures and (column.values % 1 > 0).any())


def duration(column: Variable, target: Variable, context: Context) -> float:
    """It is how long an attempt lasted, such as a sales call, and the shortest never succeed."""
    is_named = names.is_length_of_call(column.name, context.names)
    if not (is_named and target.is_flag) or column.levels < MANY_SECONDS:
        return 0.0
    low, short, high = np.nanquantile(column.values, [0, FEW, 1])
    is_event = target.codes == target.counts.argmin()
    is_timed = 0 <= low < short / 4 and short < high / 20
    expected = int(FEW * is_event.sum())
    return agreement(is_event[column.values <= short].sum(), expected) if is_timed else 0.0


def censored(column: Variable, time: Variable, context: Context) -> float:
    """It ends with that follow-up: another wait that often equals it, or a visit not reached."""
    if column.is_measure and column.levels > MOST_CODES:
        return float(copy(column, time, context) >= 0.2)
    seen, unseen = (time.values[time.filled & rows] for rows in (column.filled, ~column.filled))
    if not len(seen):
        return 0.0
    return agreement(np.count_nonzero(unseen >= seen.min()), len(unseen))


def follow_up(column: Variable, target: Variable, context: Context) -> float:
    """It is the time until the event or the end of the study, which is known only then."""
    is_time = column.is_measure and column.levels > len(column.values) ** 0.5
    if not is_time or target.is_measure:
        return 0.0
    if not (column.name.lower() == "time" or names.is_follow_up(column.name, target.name)):
        return 0.0
    # An event may have any name, if a plain `time` that tails off from about zero stands by it.
    low, middle, high = np.nanquantile(column.values, [0, 0.5, 1])
    is_beside = target.is_flag and column.name in context.beside and column.name.lower() == "time"
    tails_off = 0 <= low <= high / 20 and middle < high / 3
    # A status of many kinds, as causes of death are, needs both signs.
    is_named = names.is_follow_up(column.name, target.name) and (target.levels <= 4 or tails_off)
    return float((is_beside and tails_off) or is_named)


def ending(column: Variable, target: Variable, context: Context) -> float:
    """It tells how the follow-up time that is the target came to its end."""
    is_pair = target.is_measure and column.levels <= 4
    return float(is_pair and names.is_ending(column.name, target.name))


def cut(column: Variable, target: Variable, context: Context) -> float:
    """The classes are bands of this measure."""
    is_possible = column.is_measure and not target.is_measure
    return sharp_bands(*_where_filled(column, target), context) if is_possible else 0.0


def banded(column: Variable, target: Variable, context: Context) -> float:
    """Its levels are bands of the target."""
    if not target.is_measure or (column.is_measure and column.levels > MOST_CODES):
        return 0.0
    column, target = _where_filled(column, target)
    if 0 < column.telling < FEW * len(column.values):
        marked = target.values[column.codes != column.counts.argmax()]
        if np.ptp(marked) == 0:  # Such as the days on which a shop is shut, known beforehand.
            return 0.0
    return sharp_bands(target, column, context)


def recoded(column: Variable, target: Variable, context: Context) -> float:
    """Each of its levels belongs to one value of the target."""
    if column.is_measure and (column.levels > MOST_CODES or (column.values % 1 > 0).any()):
        return 0.0
    return _determines(*_where_filled(column, target), context)


def merged(column: Variable, target: Variable, context: Context) -> float:
    """It is the classes with some of them merged, as an indicator of one class is."""
    if column.is_measure or target.is_measure:
        return 0.0
    column, target = _where_filled(column, target)
    return _determines(target, column, context)


def gaps(column: Variable, target: Variable, context: Context) -> float:
    """Whether it is filled tells the class, or whether the target has its usual value."""
    if column.filled.all():
        return 0.0
    classes = target.codes == target.counts.argmax() if target.is_measure else target.codes
    return marks(column.filled, classes.astype(int))


def nested_gaps(column: Variable, leak: Variable, context: Context) -> float:
    """It is empty only where that leak is, as each visit is after a subject has left."""
    empty = ~column.filled
    is_kin = column.name.rstrip(digits) == leak.name.rstrip(digits)
    if is_kin and empty.sum() > 2:
        return float(1 - leak.filled[empty].mean())
    if 2 * empty.sum() < (~leak.filled).sum():
        return 0.0
    return agreement((empty & leak.filled).sum(), int(empty.sum() * leak.filled.mean()))


def filled_for_one(column: Variable, target: Variable, context: Context) -> float:
    """It is filled only in one of two classes, as a question that the other was not asked."""
    return _only_in_one(column.filled, target) if target.is_flag else 0.0


def zeros(column: Variable, target: Variable, context: Context) -> float:
    """It is zero for one of two classes, and not for the other."""
    if not (column.is_measure and target.is_flag):
        return 0.0
    column, target = _where_filled(column, target)
    return marks(column.values != 0, target.codes)


def non_zero_for_one(column: Variable, target: Variable, context: Context) -> float:
    """It is other than zero almost only in one of two classes, as a worker's wage is."""
    # A grade of a symptom is zero in the healthy, too.
    if not (column.is_measure and target.is_flag and column.levels > FEW_GRADES):
        return 0.0
    column, target = _where_filled(column, target)
    return _only_in_one(column.values != 0, target)


def near(column: Variable, target: Variable, context: Context) -> float:
    """It all but gives the target, as an honest column may."""
    column, target = _where_filled(column, target)
    if len(target.values) < FEWEST_ROWS:
        return 0.0
    if not column.is_measure and column.levels * ROWS_A_LEVEL > context.subjects:
        return 0.0
    if target.is_measure and column.is_measure:
        return _correlation(column.ranks, target.ranks) ** 2
    if target.is_measure:
        means = np.bincount(column.codes, target.ranks) / column.counts
        return _correlation(means[column.codes], target.ranks) ** 2
    return (
        in_bands(column, target)[0] if column.is_measure else _determines(column, target, context)
    )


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
    column, target = _where_filled(column, target)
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


def _where_filled(column: Variable, target: Variable) -> tuple[Variable, Variable]:
    rows = column.filled & target.filled
    return column.take(rows), target.take(rows)


def _correlation(one: Floats, other: Floats) -> float:
    return float(np.clip(unit_rows(one) @ unit_rows(other), -1, 1))


def _best_curve(one: Floats, other: Floats) -> float:
    """The best R² between one variable and the other, its logarithm, root or reciprocal."""
    fits = [0.0]
    with np.errstate(all="ignore"):
        for plain, bent in ((one, other), (other, one)):
            for curve in (bent, np.log(bent), np.log1p(bent), np.sqrt(bent), 1 / bent):
                defined = np.isfinite(curve)
                if defined.mean() > 0.5:
                    fits.append(_correlation(plain[defined], curve[defined]) ** 2)
    return max(fits)


def _longest_rise(values: Floats) -> int:
    """The length of the longest subsequence that never falls, by patience sorting."""
    tails: list[float] = []
    for value in values.tolist():
        at = bisect_right(tails, value)
        tails[at : at + 1] = [value]
    return len(tails)


def _determines(one: Variable, other: Variable, context: Context) -> float:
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


def _only_in_one(mark: Mask, target: Variable) -> float:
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
