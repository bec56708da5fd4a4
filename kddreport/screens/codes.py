"""Numbers that only other columns show to be labels."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from kddreport.core.arrays import Floats, Indices
from kddreport.core.decision import Decision, Topic
from kddreport.screens.fields import Field, Fields
from kddreport.stats.sampling import thinned
from kddreport.tables.identifiers import MOST_CODES, MOST_PLACES
from kddreport.tables.roles import Column

FEWEST_ROWS = 30
MOST_ROWS = 3_000
FEW_LEVELS = 12
FEW_YEARS = 12
IDLE_YEAR = "only tells when a row was observed"
MOST_JUDGED = 24
POOLS_A_LEVEL = 4
TIES = 5
"""Measured values that chance would make equal so often, and never does, are codes."""
IN_ORDER = 0.4
"""So close a rank correlation with another measure shows that the order matters."""
MOST_OF_ONE_RANGE = 3
"""More columns than this on one scale are the items of a questionnaire."""


def numbers_labels(field: Field, fields: Fields) -> Field | None:
    """It is one-to-one with a column of labels. So is a country's area, which leaves wide gaps."""
    would_tie = field.levels * field.density / 2 > TIES
    if field.density < 0.5 and not (field.is_sorted or would_tie):
        return None
    twins = (
        other
        for other in fields
        if other.role in ("category", "id", "text") and other.levels == field.levels
    )
    return next(
        (one for one in twins if one.is_constant_within(field) and field.is_constant_within(one)),
        None,
    )


def counter_within_groups(field: Field, fields: Fields) -> Field | None:
    """It counts 1, 2, 3 down the rows of each group."""
    values = field.numbers
    assert values is not None
    first = np.nanmin(values)
    if first not in (0, 1) or np.isin(np.diff(values), (0, *range(2, 10))).mean() > 0.2:
        return None
    for group in fields:
        if group is not field and group.role in ("id", "category", "text") and group.levels > 2:
            later, earlier = group.pairs
            counts_on = values[later] == values[earlier] + 1
            if len(later) >= FEWEST_ROWS / 2 and counts_on.mean() >= 0.95:
                # A person's years of experience count on too, but from anywhere.
                return group if (values == first).sum() >= 0.9 * group.levels else None
    return None


def numbers_groups_of(subject: Field, field: Field) -> bool:
    """As a village's number does, when the rows are sorted by village and then by family."""
    if not (
        _may_be_label(field) and field.levels > FEW_LEVELS and field.is_in_runs and field.is_sorted
    ):
        return False
    return not field.thins_out and field.is_constant_within(subject)


def unordered(values: Floats, others: Floats, columns: int, strength: float) -> bool:
    """Its levels differ clearly in other columns, yet no line or curve along them shows it.

    `others` holds standardised columns, of which so many `columns` must differ, by η² that add
    up to `strength`. Their sums of squares between the levels are compared with the part that a
    line or parabola explains, each less what chance would give.
    """
    between, along, chance = _sums_of_squares(values, others)
    differ = between > 4 * np.sqrt(2 * chance) + 8
    if differ.sum() < columns or between[differ].sum() < strength * np.isfinite(values).sum():
        return False
    return bool(along[differ].sum() < 0.45 * between[differ].sum())


def _sums_of_squares(values: Floats, others: Floats) -> tuple[Floats, Floats, int]:
    """Between the levels and along their order, each less chance; and the degrees of freedom."""
    known = ~np.isnan(values)
    _, level, sizes = np.unique(values[known], return_inverse=True, return_counts=True)
    degree = 1 if np.nanmin(values) == 1 and len(sizes) <= 4 else 2
    # The rare ends of a scale are pooled, since a few rows there would outweigh all the rest.
    pools = (_middles(sizes) * POOLS_A_LEVEL * len(sizes)).astype(int)
    _, level, sizes = np.unique(pools[level], return_inverse=True, return_counts=True)
    means = pd.DataFrame(others[known] - others[known].mean(axis=0)).groupby(level).mean()
    weighted, chance = np.sqrt(sizes)[:, None] * means.to_numpy(), len(sizes) - 1

    def along(places: Floats) -> Floats:
        curves = np.linalg.qr(np.sqrt(sizes)[:, None] * np.vander(places, degree + 1))[0]
        return np.asarray(((curves.T @ weighted) ** 2).sum(axis=0) - degree)

    by_rank, by_step = along(_middles(sizes)), along(np.linspace(0, 1, len(sizes)))
    return (weighted**2).sum(axis=0) - chance, max(by_rank, by_step, key=np.sum), chance


def _middles(sizes: Indices) -> Floats:
    """The mean rank of each level's rows, from 0 to 1."""
    return np.asarray((np.cumsum(sizes) - sizes / 2) / sizes.sum())


SIGNS: dict[str, tuple[Callable[[Field, Fields], Field | None], str]] = {
    "numbers-labels": (numbers_labels, "numbers the labels of '{}'"),
    "counter-within-groups": (counter_within_groups, "counts the rows of each '{}'"),
}


def hidden_ids(fields: Fields) -> Iterator[tuple[Column, Decision]]:
    for field in filter(_may_be_label, fields):
        for sign, (rule, reason) in SIGNS.items():
            if other := rule(field, fields):
                column = Column(field.name, "id", reason.format(other.name))
                yield column, role_decision(column, "id", sign, other=other.name)
                break


def copied_ids(fields: Fields) -> Iterator[tuple[Column, Decision]]:
    """An id again, counted from elsewhere, whatever it is called. A join leaves such columns."""
    whole = [one for one in fields if one.is_whole and one.levels > MOST_CODES]
    # In a life table, the age or the year counts the rows.
    untimed = (one for one in whole if not (one.said.is_occasion or one.said.words == "age"))
    measures = (one for one in untimed if one.role == "measure")
    for field, other in product(measures, (one for one in whole if one.role == "id")):
        assert field.numbers is not None and other.numbers is not None
        offsets = field.numbers[:MOST_ROWS] - other.numbers[:MOST_ROWS]
        if np.ptp(offsets) == 0 and abs(offsets[0]) <= 1:
            column = Column(field.name, "id", f"the numbers of '{other.name}' again")
            yield column, role_decision(column, "id", "numbers-labels", other=other.name)


def balanced_lists(fields: Fields) -> Iterator[tuple[Column, Decision]]:
    """Only a design gives each number from 1 the same count of rows."""
    for field in filter(_may_be_label, fields):
        is_list = field.lowest == 1 and field.density == 1
        if is_list and 1 < field.counts.min() == field.counts.max():
            reason = "numbers groups of one size"
            if field.levels > FEW_LEVELS:
                column = Column(field.name, "id", reason)
                yield column, role_decision(column, "id", "numbers-subjects")
            else:
                column = Column(field.name, "category", reason)
                yield column, role_decision(column, "code", "balanced", levels=field.levels)


def hidden_codes(fields: Fields, subject: Field | None) -> Iterator[tuple[Column, Decision]]:
    """A subject's age would pass for a code, since the subjects of one age are few."""
    listed = _lists(fields)
    listed = [one for one in listed if not (subject and one.is_constant_within(subject))]
    if not listed:
        return
    rows = thinned(np.arange(len(fields.frame)), MOST_ROWS, 0)
    witnesses = [one for one in fields if one.role in ("measure", "flag")]
    ranks = pd.DataFrame({at: one.cells.array[rows] for at, one in enumerate(witnesses)}).rank()
    others = _standardised(ranks)
    for field in listed[:MOST_JUDGED]:
        assert field.numbers is not None
        shared = (one is not field and one.is_constant_within(field) for one in fields)
        if field.levels > MOST_CODES and not any(shared):
            continue
        # The indicators of its own levels say nothing of their order.
        apart = [
            one is not field and not (one.role == "flag" and one.is_constant_within(field))
            for one in witnesses
        ]
        # Codes are mostly short lists from 1, while counts start at 0, so those need less proof.
        proof = (2, 0.1) if field.lowest == 1 and field.levels <= 9 else (3, 0.5)
        if unordered(field.numbers[rows], others[:, apart], *proof):
            reason = "its values differ in other columns, but not in their order"
            column = Column(field.name, "id" if field.levels > MOST_PLACES else "category", reason)
            topic: Topic = "id" if column.role == "id" else "code"
            sign = "numbers-subjects" if column.role == "id" else "unordered"
            yield column, role_decision(column, topic, sign, levels=field.levels)


def codes_by_target(fields: Fields, target: str) -> Iterator[tuple[Column, Decision]]:
    """The same sign, seen in the target. So `fields` must hold independent training rows."""
    listed = [one for one in _lists(fields) if one.levels <= MOST_CODES and not _tails_off(one)]
    if not listed:
        return
    outputs = _outputs(fields.frame[target])
    for field in listed[:MOST_JUDGED]:
        assert field.numbers is not None
        is_suspect = unordered(field.numbers, outputs, columns=1, strength=0.03)
        if is_suspect and not _goes_with_a_measure(field, fields):
            reason = "its values differ in the target, but not in their order"
            column = Column(field.name, "category", reason)
            yield column, role_decision(column, "code", "unordered-target", levels=field.levels)


def _goes_with_a_measure(field: Field, fields: Fields) -> bool:
    others = (one.cells for one in fields if one.role == "measure" and one is not field)
    ranks = _standardised(pd.concat([field.cells, *others], axis=1).rank())
    return bool((np.abs(ranks[:, 0] @ ranks[:, 1:]) >= IN_ORDER * len(ranks)).any())


def lone_years(fields: Fields, target: str | None) -> Iterator[tuple[Column, Decision]]:
    """A year that says nothing of the target only dates the rows, and a few years are no scale.

    What is left is a quantity, as a car's year is.
    """
    for field in fields:
        if field.column.rule != "lone-year" or field.role != "measure" or field.levels < 3:
            continue
        assert field.numbers is not None
        is_related = field.levels > FEW_YEARS
        if target:
            between, along, chance = _sums_of_squares(field.numbers, _outputs(fields.frame[target]))
            is_related = between.mean() > 2 * np.sqrt(2 * chance) or along.mean() > 4
        if not is_related:
            column = Column(field.name, "date", IDLE_YEAR)
            yield column, role_decision(column, "calendar", "idle-year")
        elif field.levels <= FEW_YEARS:
            column = Column(field.name, "category", "a few years")
            yield column, role_decision(column, "calendar", "year")


def _outputs(target: "pd.Series[Any]") -> Floats:
    if target.dtype == "float64":
        return _standardised(target.rank().to_frame())
    common = target.value_counts().index[:MOST_JUDGED]
    return _standardised(pd.DataFrame({name: target == name for name in common}))


def role_decision(column: Column, topic: Topic, sign: str, **evidence: float | str) -> Decision:
    """The decision that gave a number its role, or raised a doubt and left it a measure."""
    taken = column.role != "measure"
    otherwise = "measure" if taken else "date" if topic == "calendar" else "category"
    overrule = {"role": (f"{column.name}={otherwise}",)}
    return Decision(topic, sign, (column.name,), evidence, taken, overrule)


def _lists(fields: Fields) -> list[Field]:
    """Numbers that run from 0 or 1 with few holes, as a list of codes does."""
    listed = [
        one
        for one in filter(_may_be_label, fields)
        if one.lowest in (0, 1) and one.density >= 0.6 and 3 <= one.levels <= one.filled / 5
    ]
    ranges = Counter((one.lowest, one.levels) for one in listed)
    listed = [one for one in listed if ranges[one.lowest, one.levels] <= MOST_OF_ONE_RANGE]
    stems = Counter(one.said.words.partition(" ")[0] for one in fields if one.role == "measure")
    listed = [one for one in listed if not _is_item(one, stems)]
    return [one for one in listed if one.levels <= FEW_LEVELS or not one.thins_out]


def _tails_off(field: Field) -> bool:
    """As a count does: each number is much rarer than the one before."""
    counts = field.cells.value_counts().sort_index().to_numpy()
    is_long = field.lowest == 1 and len(counts) > 4
    return is_long and field.thins_out and bool((counts[1:4] < 0.6 * counts[:3]).all())


def _is_item(field: Field, stems: Counter[str]) -> bool:
    """One of several ratings that are named alike. Numbered names, as `V7`, tell nothing."""
    stem, _, rest = field.said.words.partition(" ")
    return not rest.isdigit() and stems[stem] > MOST_OF_ONE_RANGE


def _standardised(columns: pd.DataFrame) -> Floats:
    columns = columns.astype(float)
    return ((columns - columns.mean()) / columns.std()).fillna(0).to_numpy()


def _may_be_label(field: Field) -> bool:
    if field.role != "measure" or not field.is_whole or field.filled < FEWEST_ROWS:
        return False
    return not field.said.is_ordered
