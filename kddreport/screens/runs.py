"""Rows that depend on their neighbours, in a table with no id or date to say so."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from kddreport.core.decision import Decision
from kddreport.screens.fields import FIRST_ROWS, Field, Fields
from kddreport.screens.series import are_alike, drifts, first_numbers

FEWEST_RUNS = 20
LONGEST_RUN = 60
FEWEST_IN_ORDER = 48
FEWEST_ALIKE = 80
FEWEST_CHANGES = 8
MOST_COMPARED = 40
LARGEST_FAMILY = 6
MANY_TRAITS = 4
SUBJECTS_A_RUN = 10
"""Where their lengths differ, so that few of them are cut in two."""
JUMP = 1.5
"""Times the next largest step, which a step from one subject to another must be."""


def by_place(fields: Fields) -> Iterator[Decision]:
    """The splits that the order of the rows calls for, the best first."""
    rows, plain = len(fields.frame), {"split": "plain"}
    if fields.share < 1:
        return
    if length := _constant_runs(fields):
        yield Decision("subject", "equal-runs", (), {"rows_each": length}, overrule=plain)
    numbers = first_numbers(fields)
    is_smooth = rows >= FEWEST_IN_ORDER and numbers.shape[1] >= 2 and are_alike(numbers)
    if is_smooth and drifts(fields):
        yield Decision("series", "undated", (), overrule=plain)
    if is_smooth and rows >= FEWEST_ALIKE and numbers.shape[1] >= 3 and _wander(numbers):
        length = _replicate_runs(numbers) or rows // FEWEST_RUNS
        yield Decision("subject", "like-neighbours", (), {"rows_each": length}, overrule=plain)
    if rows >= FEWEST_ALIKE and (usual := _uneven_runs(fields) or _runs_of_many_traits(fields)):
        length = min(SUBJECTS_A_RUN * usual, rows // FEWEST_RUNS)
        yield Decision("subject", "like-neighbours", (), {"rows_each": length}, overrule=plain)


def _lengths(rows: int) -> range:
    return range(min(LONGEST_RUN, rows // FEWEST_RUNS), 1, -1)


def _constant_runs(fields: Fields) -> int | None:
    """The length of the runs in which two traits stay the same, as in a balanced panel."""
    rows = len(fields.frame)
    lengths = [length for length in _lengths(rows) if rows % length == 0]
    changes = {one: one.changes for one in fields.candidates} if lengths else {}
    for length in lengths:
        constant = [one for one, at in changes.items() if (at % length > 0).sum() <= len(at) / 100]
        traits = [one for one in constant if len(changes[one]) >= FEWEST_CHANGES]
        # Runs in which nothing changes are copies.
        if len(constant) < len(changes) and sum(_is_trait(one, length) for one in traits) >= 2:
            return length
    return None


def _uneven_runs(fields: Fields) -> int | None:
    """The usual length of the short runs in which two fine traits stay the same, as a family's."""
    rows = min(len(fields.frame), FIRST_ROWS)
    full = [one for one in fields if one.role == "measure" and one.filled > 0.9 * len(one.cells)]
    changes = {one: one.changes for one in full[:MOST_COMPARED] if one.agreement < 0.1}
    short = (one for one, at in changes.items() if rows / LARGEST_FAMILY <= len(at) < 0.6 * rows)
    traits = [one for one in short if _is_trait(one, 1)]
    # Runs in which nothing changes are copies.
    for one, other in combinations(traits, 2) if len(traits) < len(changes) else ():
        shared = len(np.intersect1d(changes[one], changes[other]))
        # A few dozen regions' figures come back run after run; a family's income does not.
        is_own = min(one.agreement, other.agreement) < 0.01
        if is_own and shared >= 0.9 * min(len(changes[one]), len(changes[other])):
            return round(rows / shared)
    return None


def _runs_of_many_traits(fields: Fields) -> int | None:
    """The usual length of the runs in which several columns stay the same, as a respondent's do."""
    used = fields.candidates[:MOST_COMPARED]
    changing = [one for one in used if one.levels > 1 and len(one.changes) >= FEWEST_RUNS]
    if len(changing) <= MANY_TRAITS:
        return None
    # A trait changes with the respondent, unless two have the same value by chance.
    slowest = sorted(changing, key=lambda one: len(one.changes) / (1 - one.agreement))[:MANY_TRAITS]
    lengths = np.diff(np.unique(np.concatenate([one.changes for one in slowest])))
    usual = int(np.median(lengths))
    # Each respondent gets the same questions, while a town may have any number of houses.
    if not (3 <= usual <= LONGEST_RUN and np.mean(lengths == usual) > 0.5):
        return None
    are_copies = max(len(one.changes) for one in changing) <= len(lengths) + 1
    return usual if not are_copies and all(_is_trait(one, usual) for one in slowest) else None


def _is_trait(field: Field, length: int) -> bool:
    """The table is not sorted by it, and it does not go round as a design's factors do."""
    if field.is_in_runs if field.numbers is None else field.is_sorted:
        return False
    codes = field.codes[:FIRST_ROWS:length]
    visited = codes[np.r_[True, np.diff(codes) != 0]]
    # Two values can only take turns, so their turns must differ in length.
    turns = codes if field.levels == 2 else visited
    return not any((turns[lag:] == turns[:-lag]).all() for lag in range(1, len(turns) // 2 + 1))


def _wander(numbers: pd.DataFrame) -> bool:
    """Measures that mostly rise, or mostly fall, follow a column by which the rows are sorted."""
    return bool(np.sign(numbers.diff()).mean().abs().median() < 0.2)


def _replicate_runs(numbers: pd.DataFrame) -> int | None:
    """The length of the runs at whose ends the measures jump."""
    steps = numbers.rank(pct=True).diff().abs().mean(axis=1).fillna(0).to_numpy()
    for length in _lengths(len(steps)):
        by_turn = steps[: len(steps) // length * length].reshape(-1, length).mean(axis=0)
        if by_turn[0] >= JUMP * by_turn[1:].max():
            return length
    return None
