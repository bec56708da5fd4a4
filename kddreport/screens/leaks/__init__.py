"""Columns that give the target away, because one was computed from the other."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from kddreport.core.decision import Decision
from kddreport.core.options import Names
from kddreport.screens.leaks import by_name, comparing, several, single
from kddreport.screens.leaks.names import is_derived, is_earlier
from kddreport.screens.leaks.several import Together
from kddreport.screens.leaks.variables import EXACT, Context, Variable
from kddreport.stats.target import Target
from kddreport.tables.cells import places_of

__all__ = ["Context", "find_leaks"]

MOST_SUSPECTS = 60
MOST_FORMULAS = 3
MOST_TWINNED = 12
TWIN = 0.95
MUCH = 0.4
SORTS, CROWD = 0.85, 5
Test = Callable[[Variable, Variable, Context], float]


@dataclass(frozen=True)
class Sign:
    """A sign that one column is a leak."""

    name: str
    test: Test
    least: float
    """The agreement that it needs."""
    told: Callable[[Variable, Variable], float] | None = None
    """For a mark of only some classes, the share of the target that it explains."""
    much: float = 0.0
    """The share that it must explain. A symptom marks a disease or two, and is no leak."""


# The first that holds speaks.
LEAKS = (
    Sign("copy", single.copy, EXACT),
    Sign("transform", single.transform, 0.95),
    Sign("change", single.change, 0.6),
    Sign("follow-up", by_name.follow_up, 1.0),
    Sign("ending", by_name.ending, 1.0),
    Sign("afterwards", by_name.duration, 0.9),
    Sign("cut", single.cut, 0.98),
    Sign("banded", single.banded, 0.98),
    Sign("recoded", single.recoded, EXACT),
    Sign("merged", single.merged, EXACT, comparing.told_by_levels, much=0.45),
    Sign("gaps", single.gaps, 0.9, comparing.told_by_gaps, much=0.15),
    Sign("gaps", single.filled_for_one, EXACT, comparing.told_by_gaps, MUCH),
    Sign("zeros", single.zeros, 0.9),
)
# These wait for the formulas, in which such a column may be one term of several.
NAMED = (
    Sign("estimate", by_name.estimate, 0.5),
    Sign("rank", by_name.rank, 0.9),
    Sign("namesake", by_name.namesake, 0.95),
    Sign("adjusted", by_name.adjusted, 1.0),
    Sign("variant", by_name.variant, 0.7),
    Sign("namesake", by_name.often_equal, 0.5),
    Sign("part", by_name.part, 0.95),
    Sign("total", by_name.whole, 0.95),
    Sign("total", by_name.per_area, 1.0),
    Sign("margin", by_name.margin, 1.0),
    Sign("subgroup", by_name.subgroup, 0.4),
    Sign("numerator", by_name.numerator, 1.0),
)
DOUBTS = (
    Sign("near", single.near, 0.98),
    Sign("gaps", single.gaps, 0.9, comparing.told_by_gaps, much=0.1),
    Sign("gaps", single.filled_for_one, 0.9, comparing.told_by_gaps, MUCH),
    Sign("zeros", single.non_zero_for_one, 0.9, comparing.told_by_zeros, MUCH),
)
SEVERAL: tuple[tuple[str, Callable[[list[Variable], Variable], Together | None]], ...] = (
    ("siblings", several.siblings),
    ("kinds", several.kinds),
    ("crossed", several.crossed),
    ("chosen", several.chosen),
    ("matched", several.matched),
    ("rule", several.compared),
    ("formula", several.summed),
    ("items", several.itemised),
    ("formula", several.multiplied),
    ("formula", several.shared),
    ("formula", several.grown),
    ("formula", several.marked_up),
    ("ratio", several.cut_from_ratio),
)


def find_leaks(rows: pd.DataFrame, names: Names, target: str, context: Context) -> list[Decision]:
    """Judge the named columns on some training rows. A doubtful leak is not `taken`."""
    outcome = Variable.of(rows[target])
    if not outcome.telling:
        return []
    context = replace(context, names=names)
    columns = {name: Variable.of(rows[name]) for name in _suspects(rows[list(names)], outcome)}
    waiting, earlier = dict(columns), {one for one in columns if is_earlier(one, target, columns)}
    leaks = list(_single(_signs(columns, outcome), waiting, outcome, context))
    leaks = [_as_term(one, columns, waiting, outcome) for one in leaks]
    # What gives the score that the classes are cut from gives them. This comes first, since it
    # can tell a total that holds the score from the total's honest terms.
    for score in (*(columns[name] for name in _named(leaks, "cut")[:MOST_FORMULAS]), outcome):
        leaks += _joint(waiting, score, earlier)
    for name in _named(leaks, "total")[:MOST_FORMULAS] if earlier else ():  # The target's change.
        leaks += _joint(waiting, columns[name], earlier)
    leaks += _shares(waiting, [columns[name] for name in _named(leaks, "total")], outcome)
    waiting = {name: one for name, one in waiting.items() if name not in earlier}
    leaks += _single(NAMED, waiting, outcome, context)
    for name in _named(leaks)[:MOST_TWINNED]:
        is_finer = name in _named(leaks, "recoded") and columns[name].levels > outcome.levels
        signs: tuple[Test, ...] = (single.transform, by_name.namesake)
        signs += (single.banded,) * (name in _named(leaks, "cut"))
        signs += (by_name.rate,) * (name in _named(leaks, "zeros"))
        leaks += _twins(waiting, columns[name], (single.recoded,) if is_finer else signs, context)
    for name in _named(leaks, "follow-up"):
        leaks += _single((Sign("afterwards", single.censored, 1),), waiting, columns[name], context)
        leaks += _end_of(waiting, columns[name])
    for name in _named(leaks, "follow-up", "afterwards"):  # How the wait for another event ended.
        leaks += _single((Sign("ending", by_name.ending, 1.0),), waiting, columns[name], context)
    for name in _named(leaks, "gaps")[:MOST_TWINNED]:
        leaks += _single((Sign("gaps", single.nested_gaps, TWIN),), waiting, columns[name], context)
    doubts = list(_single(DOUBTS, waiting, outcome, context))
    # Speed and mass give a braking distance as closely as dew point and humidity do the heat.
    if curved := several.fitted(list(waiting.values()), outcome):
        doubts.append(_leak("fitted", curved.columns, agreement=curved.agreement))
    # A bank's rule on two honest facts decides as surely as two consents decide a match.
    if ruling := several.ruled(list(waiting.values()), outcome):
        doubts.append(_leak("rule", ruling.columns, agreement=ruling.agreement))
    return leaks + [
        one
        if _outweighs(one, waiting, outcome)
        else replace(one, taken=False, overrule={"exclude": one.columns})
        for one in doubts
    ]


def _signs(columns: dict[str, Variable], target: Variable) -> tuple[Sign, ...]:
    """Where many measures each sort the classes, these are simply far apart, and cut from none."""
    if target.is_measure:
        return LEAKS
    pairs = (comparing.where_filled(one, target) for one in columns.values() if one.is_measure)
    fits = [comparing.in_bands(one, classes)[0] for one, classes in pairs if classes.telling]
    if sum(fit >= SORTS for fit in fits) < CROWD:
        return LEAKS
    # A final mark stands out from the exams behind it by never failing.
    least = EXACT if sum(fit >= EXACT for fit in fits) < CROWD / 2 else np.inf
    return tuple(
        replace(one, least=least) if one.name in ("cut", "zeros") else one for one in LEAKS
    )


def _outweighs(doubt: Decision, honest: dict[str, Variable], target: Variable) -> bool:
    """The whole report would rest on gaps or zeros that may come from the target."""
    told = float(doubt.evidence.get("explained", 0))
    is_exclusive = doubt.sign == "zeros" and doubt.evidence["agreement"] == 1
    if (
        not (doubt.sign == "gaps" or is_exclusive)
        or not target.is_flag
        or told < MUCH
        or len(honest) < 2
    ):
        return False
    others = (one for name, one in honest.items() if name not in doubt.columns)
    return all(told >= 2 * comparing.told_by_values(one, target) for one in others)


def _named(leaks: list[Decision], *signs: str) -> list[str]:
    return [name for one in leaks if not signs or one.sign in signs for name in one.columns]


def _single(
    signs: tuple[Sign, ...], waiting: dict[str, Variable], target: Variable, context: Context
) -> Iterator[Decision]:
    """Here and below, each leak leaves `waiting`."""
    for name, column in list(waiting.items()):
        for sign in signs:
            evidence = {"agreement": sign.test(column, target, context)}
            if evidence["agreement"] < sign.least:
                continue
            if sign.told:
                evidence["explained"] = sign.told(column, target)
            if evidence.get("explained", 1.0) >= sign.much:
                del waiting[name]
                yield _leak(sign.name, (name,), **evidence)
                break


def _twins(
    waiting: dict[str, Variable], leak: Variable, tests: tuple[Test, ...], context: Context
) -> Iterator[Decision]:
    """A leak in another form: its logarithm, or the codes of its labels but for a few rows."""
    for name in list(waiting):
        if (agreement := max(test(waiting[name], leak, context) for test in tests)) >= TWIN:
            del waiting[name]
            yield _leak("twin", (name,), agreement=agreement, other=leak.name)


def _joint(waiting: dict[str, Variable], target: Variable, earlier: set[str]) -> Iterator[Decision]:
    """The search is repeated, for there may be another."""
    for sign, test in SEVERAL:
        for _ in range(MOST_FORMULAS):
            if (found := test(list(waiting.values()), target)) is None:
                break
            # Last year's price is honest. The change since then is what holds this year's.
            later = tuple(name for name in found.columns if name not in earlier)
            names = later if sign == "formula" and len(later) == 1 else found.columns
            holds_target = found.holds_target or names != found.columns
            yield _leak("total" if holds_target else sign, names, agreement=found.agreement)
            for name in names:
                del waiting[name]


def _as_term(
    leak: Decision, columns: dict[str, Variable], waiting: dict[str, Variable], target: Variable
) -> Decision:
    """What is nearly the target may be its main term, beside small ones that give the rest."""
    if leak.sign not in ("copy", "transform"):
        return leak
    (name,) = leak.columns
    found = several.summed([columns[name], *waiting.values()], target)
    if not found or name not in found.columns or len(found.columns) == 1:
        return leak
    for term in set(found.columns) - {name}:
        del waiting[term]
    return _leak("formula", found.columns, agreement=found.agreement)


def _end_of(waiting: dict[str, Variable], time: Variable) -> Iterator[Decision]:
    """The age at exit is the age at entry plus the follow-up time."""
    found = several.summed(list(waiting.values()), time)
    if found and found.holds_target:
        for name in found.columns:
            del waiting[name]
        yield _leak("afterwards", found.columns, agreement=found.agreement)


def _shares(
    waiting: dict[str, Variable], totals: list[Variable], target: Variable
) -> Iterator[Decision]:
    """The target's share of a total that has been set aside."""
    for name in list(filter(is_derived, waiting)):
        pairs = ([waiting[name], total] for total in totals[:MOST_FORMULAS])
        if found := next(filter(None, (several.multiplied(one, target) for one in pairs)), None):
            del waiting[name]
            yield _leak("total", (name,), agreement=found.agreement)


def _leak(sign: str, columns: Names, **evidence: float | str) -> Decision:
    return Decision("leak", sign, columns, evidence, True, {"keep_column": columns})


def _suspects(rows: pd.DataFrame, outcome: Variable) -> list[str]:
    """Of a wide table, the columns whose values or gaps follow the target most closely."""
    if rows.shape[1] <= MOST_SUSPECTS:
        return list(rows.columns)
    is_measure = (rows.dtypes == "float64").to_numpy()
    target = Target(outcome.codes if outcome.labels else outcome.values, outcome.labels)
    values = np.empty(rows.shape, order="F")
    values[:, is_measure] = rows.loc[:, is_measure].to_numpy(float)
    for at in places_of(~is_measure):
        # A label stands for the target's mean rank in its rows, which orders the labels.
        codes = pd.factorize(rows.iloc[:, at], use_na_sentinel=False)[0]
        values[:, at] = (np.bincount(codes, outcome.ranks) / np.bincount(codes))[codes]
    empty = np.isnan(values)
    gappy = empty.any(axis=0)
    means = np.nansum(values[:, gappy], axis=0) / np.maximum((~empty[:, gappy]).sum(axis=0), 1)
    values[:, gappy] = np.where(empty[:, gappy], means, values[:, gappy])
    strength = target.explained(values)
    strength[gappy] /= np.maximum(1 - empty[:, gappy].mean(axis=0), 0.1)
    strength[gappy] = np.maximum(strength[gappy], target.explained(empty[:, gappy]))
    return list(rows.columns[np.sort(np.argsort(-strength, kind="stable")[:MOST_SUSPECTS])])
