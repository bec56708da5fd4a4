"""Signs that one column is a leak which need its name as well as its values."""

from collections.abc import Callable

import numpy as np

from kddreport.screens.leaks import names
from kddreport.screens.leaks.comparing import correlation, where_filled
from kddreport.screens.leaks.single import FEW, copy, near
from kddreport.screens.leaks.variables import Context, Variable, agreement
from kddreport.tables.identifiers import MOST_CODES
from kddreport.tables.vocabulary import Name

CLOSE = 0.8
MANY_SECONDS = 200  # different values, which a term in months or days does not have


def namesake(column: Variable, target: Variable, context: Context) -> float:
    """It is named after the target, and all but gives it."""
    return _follows(column, target, context, names.is_named_after)


def variant(column: Variable, target: Variable, context: Context) -> float:
    """It is named as the same figure in another form, and follows it."""
    return _follows(column, target, context, names.is_variant, names.is_in_other_units)


def adjusted(column: Variable, target: Variable, context: Context) -> float:
    """After a split of the shares, an adjusted price no longer even follows the plain one."""
    is_named = Name(column.name).has(r"\badjusted\b|^adj close$")
    return float(is_named and column.is_measure and names.is_variant(column.name, target.name))


def rate(column: Variable, leak: Variable, context: Context) -> float:
    """It is named as a rate, and follows a leak, as a share of income does what was spent."""
    return float(_follows(column, leak, context, lambda name, _: names.is_derived(name)) >= CLOSE)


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
    column: Variable, target: Variable, context: Context, *signs: Callable[[str, str], bool]
) -> float:
    is_named = column.is_measure and any(says(column.name, target.name) for says in signs)
    return near(column, target, context) if is_named else 0.0


def part(column: Variable, target: Variable, context: Context) -> float:
    """It counts some of what the target counts, as `night_crashes` does of `crashes`."""
    if not (column.is_measure and target.is_measure and names.is_part(column.name, target.name)):
        return 0.0
    column, target = where_filled(column, target)
    are_counts = all(((one.values % 1 == 0) & (one.values >= 0)).all() for one in (column, target))
    # A head's length is no part of a count, though it never exceeds the body's.
    rises = column.telling and correlation(column.ranks, target.ranks) >= 0.3
    counts_some = are_counts and rises and not Name(target.name).is_quantity
    is_item = names.is_total(target.name) and (rises or names.is_item(column.name, target.name))
    if not (counts_some or is_item):
        return 0.0
    return agreement(np.count_nonzero(column.values > target.values), target.telling)


def whole(column: Variable, target: Variable, context: Context) -> float:
    """It is named as the total of which the target is a part."""
    return part(target, column, context) if names.is_total(column.name) else 0.0


def per_area(column: Variable, target: Variable, context: Context) -> float:
    """It is the price for a unit of area, though the areas may be measured in another way."""
    are_measures = column.is_measure and target.is_measure
    return float(are_measures and names.is_price_per_area(column.name, target.name))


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


def follow_up(column: Variable, target: Variable, context: Context) -> float:
    """It is the time until the event or the end of the study, which is known only then."""
    is_time = column.is_measure and column.levels > len(column.values) ** 0.5
    if not is_time or target.is_measure:
        return 0.0
    is_plain, is_named = column.name.lower() == "time", names.is_follow_up(column.name, target.name)
    if not (is_plain or is_named):
        return 0.0
    # An event may have any name, if a plain `time` that tails off from about zero stands by it.
    low, middle, high = np.nanquantile(column.values, [0, 0.5, 1])
    is_beside = target.is_flag and column.name in context.beside and is_plain
    tails_off = 0 <= low <= high / 20 and middle < high / 3
    # A status of many kinds, as causes of death are, needs both signs.
    return float((is_beside and tails_off) or (is_named and (target.levels <= 4 or tails_off)))


def ending(column: Variable, target: Variable, context: Context) -> float:
    """It tells how the follow-up time that is the target came to its end."""
    is_pair = target.is_measure and column.levels <= 4
    return float(is_pair and names.is_ending(column.name, target.name))
