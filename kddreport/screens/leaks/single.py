"""Signs of a leak in one column's values. Each gives its agreement with the target, from 0 to 1."""

from string import digits

import numpy as np

from kddreport.screens.leaks.comparing import (
    FEWEST_ROWS,
    ROWS_A_LEVEL,
    best_curve,
    correlation,
    in_bands,
    longest_rise,
    marks,
    only_in_one,
    sharp_bands,
    surely_determines,
    where_filled,
)
from kddreport.screens.leaks.variables import Context, Variable, agreement
from kddreport.tables.identifiers import MOST_CODES
from kddreport.tables.vocabulary import Name

SAME_CURVE = 0.9999  # R²; series that merely trend together stay below it
TRENDING = 0.8
FEW = 0.1
EXCLUSIVE = 0.98
FEW_GRADES = 8
MOST_CHANGES = 300
SAME_CHANGE = 0.03  # the relative error that rounding may leave


def copy(column: Variable, target: Variable, context: Context) -> float:
    """It equals the target wherever it is filled."""
    column, target = where_filled(column, target)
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
    if not agreement(0, telling) or abs(rho := correlation(column.ranks, target.ranks)) < 0.5:
        return 0.0
    ordered = target.values[np.lexsort((target.values, column.values * np.sign(rho)))]
    in_order = agreement(len(ordered) - longest_rise(ordered), telling)
    trend = abs(correlation(target.ranks, np.arange(len(ordered), dtype=float)))
    enough = FEWEST_ROWS * (3 if context.is_series else 1)
    is_weak = trend >= TRENDING or min(telling, context.subjects) < enough
    if is_weak and not Name(column.name).is_rank:
        # Here an honest column can have the same order, but not follow a known curve.
        return in_order if best_curve(column.values, target.values) >= SAME_CURVE else 0.0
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


def censored(column: Variable, time: Variable, context: Context) -> float:
    """It ends with that follow-up: another wait that often equals it, or a visit not reached."""
    if column.is_measure and column.levels > MOST_CODES:
        return float(copy(column, time, context) >= 0.2)
    seen, unseen = (time.values[time.filled & rows] for rows in (column.filled, ~column.filled))
    if not len(seen):
        return 0.0
    return agreement(np.count_nonzero(unseen >= seen.min()), len(unseen))


def cut(column: Variable, target: Variable, context: Context) -> float:
    """The classes are bands of this measure."""
    is_possible = column.is_measure and not target.is_measure
    return sharp_bands(*where_filled(column, target), context) if is_possible else 0.0


def banded(column: Variable, target: Variable, context: Context) -> float:
    """Its levels are bands of the target."""
    if not target.is_measure or (column.is_measure and column.levels > MOST_CODES):
        return 0.0
    column, target = where_filled(column, target)
    if 0 < column.telling < FEW * len(column.values):
        marked = target.values[column.codes != column.counts.argmax()]
        if np.ptp(marked) == 0:  # Such as the days on which a shop is shut, known beforehand.
            return 0.0
    return sharp_bands(target, column, context)


def recoded(column: Variable, target: Variable, context: Context) -> float:
    """Each of its levels belongs to one value of the target."""
    if column.is_measure and (column.levels > MOST_CODES or (column.values % 1 > 0).any()):
        return 0.0
    return surely_determines(*where_filled(column, target), context)


def merged(column: Variable, target: Variable, context: Context) -> float:
    """It is the classes with some of them merged, as an indicator of one class is."""
    if column.is_measure or target.is_measure:
        return 0.0
    column, target = where_filled(column, target)
    return surely_determines(target, column, context)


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
    return only_in_one(column.filled, target) if target.is_flag else 0.0


def zeros(column: Variable, target: Variable, context: Context) -> float:
    """It is zero for one of two classes, and not for the other."""
    if not (column.is_measure and target.is_flag):
        return 0.0
    column, target = where_filled(column, target)
    # A room's light is on whenever it is in use, and now and then when it is not.
    is_exclusive = only_in_one(column.values != 0, target) >= EXCLUSIVE
    return marks(column.values != 0, target.codes) if is_exclusive else 0.0


def non_zero_for_one(column: Variable, target: Variable, context: Context) -> float:
    """It is other than zero almost only in one of two classes, as a worker's wage is."""
    # A grade of a symptom is zero in the healthy, too.
    if not (column.is_measure and target.is_flag and column.levels > FEW_GRADES):
        return 0.0
    column, target = where_filled(column, target)
    return only_in_one(column.values != 0, target)


def near(column: Variable, target: Variable, context: Context) -> float:
    """It all but gives the target, as an honest column may."""
    column, target = where_filled(column, target)
    if len(target.values) < FEWEST_ROWS:
        return 0.0
    if not column.is_measure and column.levels * ROWS_A_LEVEL > context.subjects:
        return 0.0
    if target.is_measure and column.is_measure:
        return correlation(column.ranks, target.ranks) ** 2
    if target.is_measure:
        means = np.bincount(column.codes, target.ranks) / column.counts
        return correlation(means[column.codes], target.ranks) ** 2
    return (
        in_bands(column, target)[0]
        if column.is_measure
        else surely_determines(column, target, context)
    )
