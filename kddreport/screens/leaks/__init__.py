"""Columns that give the target away, because one was computed from the other."""

from collections.abc import Callable, Iterator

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
DOUBTFUL = 0.98

SINGLE: tuple[tuple[str, Callable[[Variable, Variable, Context], float], float], ...] = (
    # The sign, its test, and the agreement that it needs. The first that holds speaks.
    ("copy", single.copy, EXACT),
    ("transform", single.transform, 0.95),
    ("cut", single.cut, 0.98),
    ("recoded", single.banded, 0.98),
    ("recoded", single.recoded, EXACT),
    ("recoded", single.merged, EXACT),
    ("gaps", single.gaps, 0.9),
    ("gaps", single.zeros, 0.9),
)
SEVERAL: tuple[tuple[str, Callable[[list[Variable], Variable], Together | None], float], ...] = (
    ("recoded", several.siblings, 1.0),
    ("gaps", several.kinds, 0.9),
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
    decisions, forms = [], [outcome]
    for column in list(waiting.values()):
        for sign, test, least in SINGLE:
            if (agreement := test(column, outcome, context)) >= least:
                decisions.append(_leak(sign, Together((column.name,), agreement)))
                del waiting[column.name]
                # What adds up to the score gives the class that is cut from the score.
                forms += [column] if sign == "cut" else []
                break
    for form in forms[:MOST_FORMULAS]:
        decisions += _joint_leaks(waiting, form)
    for column in waiting.values():
        if (agreement := single.near(column, outcome, context)) >= DOUBTFUL:
            evidence, overrule = {"agreement": agreement}, {"exclude": (column.name,)}
            decisions.append(Decision("leak", "near", (column.name,), evidence, False, overrule))
    return decisions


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
    target = Target(outcome.levels if outcome.labels else outcome.values, outcome.labels)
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
