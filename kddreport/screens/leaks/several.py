"""Signs that several columns together are a leak."""

import itertools
import math
import re
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from kddreport.core.arrays import Floats, Mask
from kddreport.core.options import Names
from kddreport.screens.leaks.comparing import determines, in_bands, marks, sharp_bands, where_filled
from kddreport.screens.leaks.names import is_derived
from kddreport.screens.leaks.variables import EXACT, FEWEST_TELLING, Context, Variable, agreement
from kddreport.stats.correlation import unit_rows
from kddreport.stats.identities import MOSTLY, Identity, product, resolution, surface, weighted_sum
from kddreport.tables.names import words_of
from kddreport.tables.vocabulary import Name

RARE = 0.25  # a class this small is an event, which flags may be kinds of
FEWEST_EXPECTED = 5  # rows that two flags would share by chance, for none to be remarkable
SLIGHT = 0.02
MANY_VALUES = 20
PROBES = 50
MANY_EVENTS = 100  # rows of the rarer class, which a rule does not fit by luck
MANY_CLASSES = 4  # that a ratio does not put in order by luck
_MARKUP = r"premium|mark ?up|growth|change|increase|return"
_LEVEL_SUFFIX = re.compile(r"(?<=.)([_.=: ][^_.=:]*|\d+)$")


@dataclass(frozen=True)
class Together:
    columns: Names
    agreement: float
    holds_target: bool = False
    """They were computed from the target and from honest columns, which stay."""


def summed(columns: list[Variable], target: Variable) -> Together | None:
    """The target is their sum or mean, or a part of a total among them."""
    columns, numbers = _quantities(columns)
    if not columns or target.numbers is None:
        return None
    if (found := weighted_sum(numbers, target.numbers)) is None:
        return None
    # Indicators that predict a class well come close to a formula, so only a plain sum counts.
    is_plain = np.ptp(found.weights) <= 0.25 * np.abs(found.weights).max()
    if not target.is_measure and not (is_plain and found.agreement >= EXACT):
        return None
    # A term that hardly counts, under an odd weight, only fits some of the rounding.
    shares = np.abs(found.weights) * np.nanstd(numbers[:, found.columns], axis=0)
    counts = (shares >= SLIGHT * shares.max()) | (np.abs(np.abs(found.weights) - 1) < 0.25)
    if counts.sum() > 1:
        found = replace(found, columns=found.columns[counts], weights=found.weights[counts])
    # A residual is the target less the other terms, which may be honest.
    is_rest = np.array(["resid" in columns[at].name.lower() for at in found.columns])
    if is_rest.sum() == 1:
        return _together(columns, found, is_rest)
    adds = found.weights > 0
    is_part = adds.sum() == 1 and np.nanmin(target.numbers) >= 0 and found.agreement >= MOSTLY
    if not is_part:
        return _together(columns, found, np.ones_like(adds))
    return _together(columns, found, _named_as_derived(columns, found, target, adds))


def itemised(columns: list[Variable], target: Variable) -> Together | None:
    """Columns whose names open alike, as `from_home` and `from_ads` do, all but add up to it."""
    groups = defaultdict(list)
    for one in columns if target.is_measure else ():
        if one.is_measure and len(words := words_of(one.name)) > 1:
            groups[words[0]].append(one)
    for items in (items for items in groups.values() if len(items) > 2):
        missed = np.abs(np.nansum([one.values for one in items], axis=0) - target.values)
        if (found := 1 - missed.sum() / np.abs(target.values - target.values.mean()).sum()) > 0.9:
            return Together(tuple(one.name for one in items), float(found))
    return None


def multiplied(columns: list[Variable], target: Variable) -> Together | None:
    """The target is their product or ratio, or one of them is a rate computed from it."""
    columns, numbers = _quantities([column for column in columns if column.is_measure])
    found = product(numbers, target.values) if columns and target.is_measure else None
    if found is None:
        return None
    # Whichever was computed from the others has the most decimals.
    steps = np.array([resolution(numbers[:, at]) for at in found.columns])
    is_computed = (steps == steps.min()) & (steps < resolution(target.values))
    is_computed |= ~is_computed.any()
    return _together(columns, found, _named_as_derived(columns, found, target, is_computed))


def shared(columns: list[Variable], target: Variable) -> Together | None:
    """The target is one column's share of the sum of two, as a rate of wins is."""
    columns, numbers = _quantities([column for column in columns if column.is_measure])
    highest = np.nanmax(target.values)
    if not columns or not target.is_measure or highest > 100:
        return None
    found = product(numbers, target.values, 1 if highest <= 1 else 100)
    return _together(columns, found, np.ones(len(found.columns), bool)) if found else None


def grown(columns: list[Variable], target: Variable) -> Together | None:
    """The target is the growth from one column to another, as a share or in percent."""
    columns, numbers = _quantities([column for column in columns if column.is_measure])
    if not columns or not target.is_measure:
        return None
    bases = (base for base in (1, 100) if np.nanmin(target.values) > -base)
    found = next(filter(None, (product(numbers, target.values + base) for base in bases)), None)
    is_ratio = found is not None and sorted(found.weights.round()) == [-1, 1]
    return _together(columns, found, np.ones(2, bool)) if found and is_ratio else None


def marked_up(columns: list[Variable], target: Variable) -> Together | None:
    """One of them is how far the target lies above another, as a share or in percent."""
    columns = [one for one in columns if one.is_measure and target.is_measure]
    rates = [at for at, one in enumerate(columns) if Name(one.name).has(_MARKUP)]
    for at, base in itertools.product(rates[:3], (1, 100)):
        lifted = _quantities(columns)[1]
        lifted[:, at] += base
        found = product(lifted, target.values)
        if found and at in found.columns and found.weights.round().tolist() == [1, 1]:
            return _together(columns, found, found.columns == at)
    return None


def fitted(columns: list[Variable], target: Variable) -> Together | None:
    """Two give the target by a curved formula, as dew point and humidity do the temperature."""
    columns, numbers = _quantities([one for one in columns if _is_fine(one)])
    if len(columns) < 2 or not _is_fine(target):
        return None
    found = surface(numbers, target.values)
    return _together(columns, found, np.ones(2, bool)) if found else None


def cut_from_ratio(columns: list[Variable], target: Variable) -> Together | None:
    """The classes are bands of a ratio of two, as those of obesity are of weight to height²."""
    columns = [one for one in columns if _is_fine(one) and (one.values > 0).all()]
    if target.is_measure or len(columns) < 2:
        return None
    logs = unit_rows(np.log([one.values for one in columns]))
    means = np.array([np.bincount(target.codes, one) / target.counts for one in logs])
    first = (means**2 @ target.counts).argmax()
    # The other column accounts for the first one's spread within the classes.
    within = unit_rows(logs - means[:, target.codes])
    shared = within @ within[first]
    shared[first] = -np.inf
    top, bottom = columns[first], columns[shared.argmax()]
    if shared.max() < 0.3:
        return None
    context = Context(len(target.values), is_series=False)
    ratios = (Variable("", top.values / bottom.values**power) for power in (0.5, 1, 2))
    found = max(sharp_bands(ratio, target, context) for ratio in ratios)
    is_cut = found >= (0.9 if target.levels >= MANY_CLASSES else 0.98)
    needs_both = is_cut and 1 - found < (1 - in_bands(top, target)[0]) / 3
    return Together((top.name, bottom.name), found) if needs_both else None


def _is_fine(column: Variable) -> bool:
    return column.is_measure and column.levels > MANY_VALUES


def siblings(columns: list[Variable], target: Variable) -> Together | None:
    """Indicators of the same category as the target: named alike, and never on with it."""
    stem = _LEVEL_SUFFIX.sub("", target.name)
    if not target.is_flag or stem == target.name:
        return None
    on = target.values == 1
    named = [one for one in columns if one.is_flag and _LEVEL_SUFFIX.sub("", one.name) == stem]
    flags = np.array([one.values == 1 for one in named]).reshape(len(named), len(on))
    if (flags.sum(axis=0) + on).max() > 1 or flags.sum() * on.mean() < FEWEST_EXPECTED:
        return None
    return Together(tuple(one.name for one in named), 1.0)


def kinds(columns: list[Variable], target: Variable) -> Together | None:
    """Flags that are on only in a rare class and between them cover it, as kinds of failure do."""
    event = target.codes == target.counts.argmin()
    if not target.is_flag or event.mean() > RARE:
        return None
    flags = {one.name: one.values == one.counts[:2].argmin() for one in columns if one.is_flag}
    within = {name: on for name, on in flags.items() if on.sum() > 2 and event[on].all()}
    covered = np.any([*within.values(), np.zeros_like(event)], axis=0)
    found = agreement(event.sum() - covered.sum(), int(event.sum()))
    return Together(tuple(within), found) if found >= 0.9 else None


def crossed(columns: list[Variable], target: Variable) -> Together | None:
    """Each class is one combination of their levels, as the arms of an experiment are."""
    if target.is_measure or target.levels < MANY_CLASSES:
        return None
    labels = (one for one in columns if not one.is_measure and 1 < one.levels < target.levels)
    factors = [one for one in labels if determines(target, one) >= EXACT]
    arms = len(set(zip(*(one.codes for one in factors), strict=True)))
    is_design = arms == target.levels == math.prod(one.levels for one in factors)
    return Together(tuple(one.name for one in factors), 1.0) if is_design else None


def ruled(columns: list[Variable], target: Variable) -> Together | None:
    """Two labels give one of two classes by an `and` or an `or`, as two consents give a match."""
    if not target.is_flag or target.telling < MANY_EVENTS:
        return None
    labels = (one for one in columns if not one.is_measure and one.levels <= FEWEST_TELLING)
    settled = {one.name: (one, rows) for one in labels if (rows := _settled(one, target))}
    if not settled:
        return None
    first = max(settled.values(), key=lambda pair: pair[1])[0]
    for other, _ in settled.values():
        both = Variable("", first.codes * float(other.levels) + other.codes, ())
        if other is not first and (found := determines(both, target)) >= EXACT:
            return Together((first.name, other.name), found)
    return None


def _settled(column: Variable, target: Variable) -> int:
    """The rows of those of its levels that lie in one class."""
    events = np.bincount(column.codes, target.codes)
    return int(column.counts[(events == 0) | (events == column.counts)].sum())


def compared(columns: list[Variable], target: Variable) -> Together | None:
    """The class tells which of two counts is the larger, as a win does of the two teams' points."""
    if target.is_measure or target.levels > 3:
        return None
    measures = [one for one in columns if one.is_measure and not (one.values % 1 > 0).any()]
    if len(measures) < 2:
        return None
    common = np.argsort(-target.counts)[:2]
    probes = (np.flatnonzero(target.codes == code)[:PROBES] for code in common)
    ours, theirs = (np.array([one.values[rows] for one in measures]) for rows in probes)
    is_less, is_more = (ours[:, None] < ours).any(axis=2), (theirs[:, None] > theirs).any(axis=2)
    for pair in np.argwhere(~is_less & ~is_more & ~np.eye(len(measures), dtype=bool)):
        one, other = (measures[at] for at in pair)
        found = determines(Variable("", np.sign(one.values - other.values), ()), target)
        # Either alone may part two species, which no comparison made.
        if (
            found >= EXACT
            and max(in_bands(*where_filled(each, target))[0] for each in (one, other)) < 0.8
        ):
            return Together(tuple(measures[at].name for at in sorted(pair)), found)
    return None


def chosen(columns: list[Variable], target: Variable) -> Together | None:
    """In each class it equals another column, as the price paid does the chosen option's."""
    measures = [one for one in columns if one.is_measure]
    classes = np.flatnonzero(target.counts >= FEWEST_TELLING)
    if target.is_measure or not 2 <= len(classes) < len(measures):
        return None
    copied = defaultdict(list)
    for rows in (np.flatnonzero(target.codes == one) for one in classes):
        alike = defaultdict(list)
        for one in measures:
            if np.ptp(cells := one.values[rows]) > 0:
                alike[cells.tobytes()].append(one.name)
        for names in alike.values():
            for name in names:
                copied[name].append(frozenset(names) - {name})
    # An option may have few values, but the choice among them needs many to rule out luck.
    names = [
        one.name
        for one in measures
        if sum(map(bool, sources := copied[one.name])) == len(classes)
        and not frozenset.intersection(*sources)
        and one.levels > FEWEST_TELLING
    ]
    return Together(tuple(names), 1.0) if names else None


def matched(columns: list[Variable], target: Variable) -> Together | None:
    """In one of two classes it equals an earlier column, as what is repaid does a settled loan.

    Or it cancels that column, as the change in a habit does in those who gave it up.
    """
    measures = [one for one in columns if one.is_measure and one.levels > FEWEST_TELLING]
    if not target.is_flag or len(measures) < 2:
        return None
    values = np.array([np.where(one.values == 0, np.nan, one.values) for one in measures])
    for code, sign in ((0, 1), (1, 1), (0, -1), (1, -1)):
        probes = values[:, np.flatnonzero(target.codes == code)[:PROBES]]
        are_equal = (probes[:, None] == sign * probes).sum(axis=2) > probes.shape[1] / 2
        for earlier, later in np.argwhere(np.triu(are_equal, 1)):
            known = ~np.isnan(values[earlier]) & measures[later].filled
            found = marks((values[earlier] == sign * values[later])[known], target.codes[known])
            if found >= 0.9:
                return Together((measures[later].name,), found)
    return None


def _quantities(columns: list[Variable]) -> tuple[list[Variable], Floats]:
    numbers = [(one, one.numbers) for one in columns if one.numbers is not None]
    return [one for one, _ in numbers], np.array([values for _, values in numbers]).T


def _named_as_derived(
    columns: list[Variable], found: Identity, target: Variable, otherwise: Mask
) -> Mask:
    """A price per carat comes from the price, and the carats are honest."""
    is_named = np.array([is_derived(columns[at].name) for at in found.columns])
    return is_named if is_named.sum() == 1 and not is_derived(target.name) else otherwise


def _together(columns: list[Variable], found: Identity, is_leak: Mask) -> Together:
    names = tuple(columns[at].name for at in found.columns[is_leak])
    return Together(names, found.agreement, not is_leak.all())
