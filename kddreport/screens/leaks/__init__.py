"""Columns that give the target away, because one was computed from the other."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from kddreport.core.decision import Decision
from kddreport.core.options import Names
from kddreport.screens.leaks import several, single
from kddreport.screens.leaks.several import Together
from kddreport.screens.leaks.variables import EXACT, Context, Variable
from kddreport.stats.identities import MOSTLY
from kddreport.stats.target import Target
from kddreport.tables.cells import places_of

__all__ = ["Context", "find_leaks"]

MOST_SUSPECTS = 60
MOST_FORMULAS = 3
TWIN = 0.95


@dataclass(frozen=True)
class Sign:
    """A sign that one column is a leak."""

    name: str
    test: Callable[[Variable, Variable, Context], float]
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
    Sign("cut", single.cut, 0.98),
    Sign("banded", single.banded, 0.98),
    Sign("recoded", single.recoded, EXACT),
    Sign("merged", single.merged, EXACT, single.told_by_levels, much=0.45),
    Sign("gaps", single.gaps, 0.9, single.told_by_gaps, much=0.15),
    Sign("zeros", single.zeros, 0.9),
)
DOUBTS = (
    Sign("near", single.near, 0.98),
    *(replace(sign, much=0.1) for sign in LEAKS if sign.told),
    Sign("zeros", single.one_sided, 0.9, single.told_by_zeros, much=0.4),
)
SEVERAL: tuple[tuple[str, Callable[[list[Variable], Variable], Together | None], float], ...] = (
    ("siblings", several.siblings, 1.0),
    ("kinds", several.kinds, 0.9),
    ("formula", several.summed, MOSTLY),
    ("formula", several.multiplied, MOSTLY),
    ("formula", several.shared, MOSTLY),
)


def find_leaks(rows: pd.DataFrame, names: Names, target: str, context: Context) -> list[Decision]:
    """Judge the named columns on some training rows. A doubtful leak is not `taken`."""
    outcome = Variable.of(rows[target])
    if not outcome.telling:
        return []
    waiting = {name: Variable.of(rows[name]) for name in _suspects(rows[list(names)], outcome)}
    leaks, forms, finer = [], [outcome], []
    for column in list(waiting.values()):
        if leak := _first(LEAKS, column, outcome, context):
            leaks.append(leak)
            del waiting[column.name]
            # What adds up to the score gives the class that is cut from the score.
            forms += [column] if leak.sign == "cut" else []
            finer += [column] if leak.sign == "recoded" and column.levels > outcome.levels else []
    for leaked in finer[:MOST_FORMULAS]:
        leaks += _twins(waiting, leaked, context)
    for form in forms[:MOST_FORMULAS]:
        leaks += _joint_leaks(waiting, form)
    doubts = filter(None, (_first(DOUBTS, one, outcome, context) for one in waiting.values()))
    return leaks + [replace(one, taken=False, overrule={"exclude": one.columns}) for one in doubts]


def _first(
    signs: tuple[Sign, ...], column: Variable, target: Variable, context: Context
) -> Decision | None:
    for sign in signs:
        evidence = {"agreement": sign.test(column, target, context)}
        if evidence["agreement"] < sign.least:
            continue
        if sign.told:
            evidence["explained"] = sign.told(column, target)
        if evidence.get("explained", 1.0) >= sign.much:
            names = (column.name,)
            return Decision("leak", sign.name, names, evidence, True, {"keep_column": names})
    return None


def _twins(waiting: dict[str, Variable], leak: Variable, context: Context) -> Iterator[Decision]:
    """The codes of a leak's labels, which a few dirty rows hide from the exact signs."""
    for name, column in list(waiting.items()):
        if (agreement := single.recoded(column, leak, context)) >= TWIN:
            del waiting[name]
            evidence: dict[str, float | str] = {"agreement": agreement, "other": leak.name}
            yield Decision("leak", "twin", (name,), evidence, True, {"keep_column": (name,)})


def _joint_leaks(waiting: dict[str, Variable], target: Variable) -> Iterator[Decision]:
    """Each leak leaves `waiting`, and the search is repeated, for there may be another."""
    for sign, test, least in SEVERAL:
        for _ in range(MOST_FORMULAS):
            found = test(list(waiting.values()), target)
            if found is None or found.agreement < least:
                break
            yield _leak(sign, found)
            for name in found.columns:
                del waiting[name]


def _leak(sign: str, found: Together) -> Decision:
    evidence: dict[str, float | str] = {"agreement": found.agreement}
    if found.helpers:
        sign, evidence["other"] = "total", found.helpers[0]
    return Decision("leak", sign, found.columns, evidence, True, {"keep_column": found.columns})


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
