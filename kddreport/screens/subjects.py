"""Whether several rows belong to one subject: a patient, a firm, a country."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from kddreport.screens.fields import Field, Fields
from kddreport.tables.split import COUNT_SUFFIX, stems

FEWEST_SUBJECTS = 7
"""Two to test on, and five to make the folds."""
REPEATING, REPEATING_IDS = 0.15, 0.05
MOST_CANDIDATES = 12
MOST_TIMES = 3
MOSTLY = 0.75
LONGEST_ID = 2.0**53
"""Longer ones have lost digits, as in 3.7E+18, and so repeat by accident."""
MANY_LABELS = 100
REPLICATES, MOMENT = "replicates", "same-moment"
FEWEST_STEMS = 20
"""Fewer are kinds or sites, within which the rows are numbered."""
PROBED = 50
ROWS_A_KIND = 30
UNEVEN = 5
"""Times the usual unit's rows, which no unit of a panel has."""


@dataclass(frozen=True)
class Subject:
    field: Field
    sign: str
    other: Field | None
    """The occasion, or a column that is constant within each subject."""


def repeating_id(unit: Field, fields: Fields) -> Field | None:
    """Its name says that it tells people or things apart, and yet its values repeat."""
    name = unit.said
    is_kind = (name.is_kind and not name.is_thing) or (name.is_code and not name.is_id)
    if name.is_row_number or name.is_postal or name.is_id_of_kind:
        return None
    if is_kind:
        return unit if _is_coarser_code(unit, fields) else None
    return unit if _names_people(unit) or _is_id_of_things(unit, fields) else None


def _is_coarser_code(unit: Field, fields: Fields) -> bool:
    """As a district's code is, where another code names each school."""
    codes = [one for one in fields if one.role == "id" and one.said.is_code]
    is_many = unit in codes and unit.levels > MANY_LABELS
    return is_many and any(fields.repeat_share(one.filled, one.levels) < 0.01 for one in codes)


def _names_people(unit: Field) -> bool:
    if unit.numbers is not None:
        return unit.said.is_person and unit.role == "id"
    if unit.said.words == "name":  # Namesakes do not lie together.
        return bool((np.diff(unit.codes) == 0).mean() >= MOSTLY)
    # A school's subjects are words, and a study's are numbered.
    first = str(unit.cells.dropna().iloc[0])
    is_taught = unit.said.words == "subject" and not any(map(str.isdigit, first))
    return unit.said.is_person and not is_taught


def _is_id_of_things(unit: Field, fields: Fields) -> bool:
    name = unit.said
    # An unknown word in `id` may number a slot that unrelated rows pass through.
    is_named = name.is_id or name.is_serial or name.is_thing
    is_named = is_named or (name.ends_in_id and _has_like_rows(unit, fields))
    is_id = unit.role == "id" or (unit.numbers is None and name.ends_in_id)
    if not (is_named and is_id) or name.words == "subject" or _starts_again(unit):
        return False
    if _collides(unit, fields) or _numbers_kinds(unit, fields):
        return False
    # Where each row is one person, a `ManagerID` describes that person.
    return name.is_thing or not any(_names_each_person(one, fields) for one in fields)


def _has_like_rows(unit: Field, fields: Fields) -> bool:
    shared = (one is not unit and one.is_constant_within(unit) for one in fields)
    return unit.is_in_runs or any(shared)


def _numbers_kinds(unit: Field, fields: Fields) -> bool:
    """As a dozen scattered `product_id`s do, whose names stand in another column."""
    if unit.levels > FEWEST_STEMS or unit.is_in_runs or unit.filled < ROWS_A_KIND * unit.levels:
        return False
    twins = (one for one in fields if one.role == "category" and one is not unit)
    alike = (one for one in twins if abs(one.levels - unit.levels) <= 1)
    return any(one.is_constant_within(unit) for one in alike)


def _collides(unit: Field, fields: Fields) -> bool:
    """Numbers drawn at random from a short range repeat now and then, in unrelated rows."""
    if unit.numbers is None or fields.share < 1 or unit.levels < 0.85 * unit.filled:
        return False
    by_chance = unit.density / unit.levels
    return unit.agreement < 1.3 * by_chance and not _has_like_rows(unit, fields)


def _starts_again(unit: Field) -> bool:
    """As a serial number does where two files were joined."""
    counts_on = unit.numbers is not None and (np.diff(unit.numbers) == 1).mean() > MOSTLY
    return bool(counts_on) and not unit.is_in_runs


def unit_and_occasion(unit: Field, fields: Fields) -> Field | None:
    """Each unit has one row on an occasion, or as many as the others, which chance would not do."""
    for other in fields:
        if other is not unit and _is_occasion(other, unit) and _is_key(unit, other, fields):
            return other
    if unit.levels < FEWEST_SUBJECTS:
        return None
    times = [one for one in fields if one.said.is_occasion or one.role == "date"][:MOST_TIMES]
    return next((one for one in times if _has_rows_by_design(unit, one, fields)), None)


def constant_within(unit: Field, fields: Fields) -> Field | None:
    """Some measures stay the same in each unit's rows, and other columns do not."""
    # The people of a state share its tax rate too, so scattered rows need a further sign.
    is_named = unit.numbers is None and unit.said.is_thing and unit.filled >= 4 * unit.levels
    if not (unit.is_in_runs or is_named or unit.role == "measure"):
        return None
    if unit.levels < max(10, np.sqrt(unit.filled) / 2):
        return None
    measures = [one for one in fields if one.role == "measure" and one is not unit]
    constant = [one for one in measures if one.is_constant_within(unit)]
    others = measures if len(measures) > 1 else [one for one in fields if one.role == "flag"]
    if all(one.is_constant_within(unit) for one in others):
        return None
    return next((one for one in constant if one.levels >= 5 and not _follows(one, unit)), None)


def listed_again(unit: Field, fields: Fields) -> Field | None:
    """A name brings most measures with it each time, as a site does to each country's list."""
    if unit.numbers is not None or unit.levels < max(MANY_LABELS, unit.filled / 10):
        return None
    used = [one for one in fields.candidates if one is not unit]
    measures = [one for one in used if one.role == "measure"]
    traits = [one for one in measures if one.is_constant_within(unit)]
    # Rows in which nothing else changes are copies.
    later, earlier = unit.pairs
    varies = any((one.codes[later] != one.codes[earlier]).mean() > MOSTLY for one in used)
    return traits[0] if varies and len(traits) >= max(3, len(measures) / 2) else None


SIGNS: dict[str, Callable[[Field, Fields], Field | None]] = {
    "listed-again": listed_again,
    "unit-and-occasion": unit_and_occasion,
    "repeating-id": repeating_id,
    "constant-within": constant_within,
}


def subjects(fields: Fields) -> list[Subject]:
    """The likeliest first: ids and people before other units, and small groups before large."""
    found = [one for unit in _units(fields) if (one := _subject(unit, fields))]
    found = found or list(_replicates(fields)) or list(_moments(fields))
    return sorted(
        found,
        key=lambda one: (
            one.field.levels < FEWEST_SUBJECTS,
            not one.field.said.is_person,
            not one.field.said.is_id,
            [*SIGNS, REPLICATES, MOMENT].index(one.sign),
            one.field.role == "measure",
            -one.field.levels,
        ),
    )


def _replicates(fields: Fields) -> Iterator[Subject]:
    """Ids such as 309_1 and 309_2, in which a count follows the subject's number."""
    for field in fields:
        if field.role != "id" or field.numbers is not None or field.said.is_row_number:
            continue
        probe = field.cells[:PROBED].dropna()
        if probe.empty or not probe.str.fullmatch(rf".+{COUNT_SUFFIX}").all():
            continue
        unit = Field(field.column, stems(field.cells))
        firsts = field.cells.str.contains(r"\D0?1$").sum()
        # Each subject has a first row, which numbers that run through the table do not give.
        is_counted = fields.share < 1 or firsts >= 0.9 * unit.levels
        repeats = fields.repeat_share(unit.filled, unit.levels) >= REPEATING
        # A stem that has a column of its own, as a district's state does, was judged there.
        twins = (one for one in fields if one.levels == unit.levels and one.numbers is None)
        is_hidden = not any(one.is_constant_within(unit) for one in twins)
        if is_counted and repeats and unit.levels >= FEWEST_STEMS and is_hidden:
            yield Subject(unit, REPLICATES, None)


def _moments(fields: Fields) -> Iterator[Subject]:
    """Rows that were stamped in the same odd second tell of one event."""
    for field in fields:
        if field.role == "date" and field.numbers is None and field.levels >= FEWEST_STEMS:
            probe = field.cells[: 10 * PROBED].dropna()
            is_odd = probe.str.contains(r"\d:\d\d:(?:[1-5]\d|0[1-9])").mean() >= MOSTLY
            repeats = fields.repeat_share(field.filled, field.levels) >= REPEATING
            # A logger's channels share their stamps too, but in equal numbers.
            if is_odd and repeats and (field.counts == 1).mean() >= REPEATING:
                yield Subject(field, MOMENT, None)


def _is_key(unit: Field, occasion: Field, fields: Fields) -> bool:
    known = (unit.codes >= 0) & (occasion.codes >= 0)
    rows = int(known.sum())
    if rows < 0.9 * unit.filled or unit.levels * occasion.levels < 0.95 * rows:
        return False
    # A log of one row an hour has a key in its time alone.
    if unit.role == "category" and fields.share == 1 and rows < 1.5 * occasion.levels:
        return False
    distinct = len(pd.unique(unit.codes[known] * occasion.levels + occasion.codes[known]))
    by_chance = rows * (rows - 1) / 2 * unit.agreement * occasion.agreement
    is_unique = fields.repeat_share(rows, distinct) <= 0.02
    return is_unique and by_chance >= 8 and rows - distinct <= 0.1 * by_chance


def _has_rows_by_design(unit: Field, occasion: Field, fields: Fields) -> bool:
    """As a state has one row a disease in each year, or a shop one a month."""
    known = (unit.codes >= 0) & (occasion.codes >= 0)
    if fields.share < 1 or not 2 <= occasion.levels <= known.sum() / 10:
        return False
    cells, sizes = np.unique(
        unit.codes[known] * occasion.levels + occasion.codes[known], return_counts=True
    )
    usual = pd.Series(sizes).groupby(cells % occasion.levels).transform("median").to_numpy()
    # Scattered rows lie one to a cell by chance, unless they fill every cell.
    is_full = len(cells) >= 0.95 * unit.levels * occasion.levels
    is_usual = (sizes == usual) & ((sizes > 1) | is_full)
    return len(cells) >= 2 * unit.levels and sizes[is_usual].sum() >= MOSTLY * sizes.sum()


def _names_each_person(field: Field, fields: Fields) -> bool:
    is_unique = fields.repeat_share(field.filled, field.levels) < 0.01
    return field.role == "id" and field.said.is_person and is_unique


def _changes_sex(unit: Field, fields: Fields) -> bool:
    """As the first pupil of one school and of the next would."""
    traits = (one for one in fields if one.said.is_trait and one.levels == 2)
    later, earlier = unit.pairs
    return unit.said.is_person and any(
        (one.codes[later] != one.codes[earlier]).mean() > (1 - one.agreement) / 2 for one in traits
    )


def _has_opponent(unit: Field, fields: Fields) -> bool:
    """Where another column draws on the same names, a row is a meeting, and belongs to neither."""
    if unit.numbers is not None or not FEWEST_SUBJECTS <= unit.levels <= MANY_LABELS:
        return False
    if unit.said.is_id or any(
        one.role == "measure" and one.is_constant_within(unit) for one in fields
    ):
        return False
    own = set(unit.cells.dropna().unique())
    rivals = (one for one in fields if one.numbers is None and one.levels <= MANY_LABELS)
    return any(
        len(own.intersection(one.cells.unique())) >= MOSTLY * len(own)
        and (one.cells == unit.cells).mean() < MOSTLY
        for one in rivals
    )


def _subject(unit: Field, fields: Fields) -> Subject | None:
    if not unit.is_in_runs and (_changes_sex(unit, fields) or _has_opponent(unit, fields)):
        return None
    for sign, rule in SIGNS.items():
        if other := rule(unit, fields):
            return Subject(unit, sign, None if other is unit else other)
    return None


def _units(fields: Fields) -> Iterator[Field]:
    """Columns that label rather than measure, and whose values repeat."""
    labels = sorted(filter(_is_label, fields), key=lambda one: one.role != "id")
    repeating = [
        one
        for one in labels
        if fields.repeat_share(one.filled, one.levels)
        >= (REPEATING_IDS if one.role == "id" and one.said.is_id else REPEATING)
    ]
    yield from sorted(repeating, key=lambda one: one.levels < FEWEST_SUBJECTS)[:MOST_CANDIDATES]


def _is_label(field: Field) -> bool:
    if field.role == "date" or field.said.is_occasion or field.said.is_saved_index:
        return False
    if 2 * field.filled < len(field.cells):
        return False
    if field.numbers is not None and np.nanmax(field.numbers) > LONGEST_ID:
        return False
    if field.numbers is None or field.role in ("id", "category", "flag"):
        return True
    if not field.is_whole or field.said.is_quantity or field.lowest < 0:
        return False
    return _numbers_blocks(field) or _is_spread_evenly(field)


def _numbers_blocks(field: Field) -> bool:
    return field.is_in_runs and (field.is_sorted or field.counts.min() == field.counts.max())


def _is_spread_evenly(field: Field) -> bool:
    """Over a list of numbers from 0 or 1, or over very many."""
    is_listed = field.lowest <= 1 and field.density >= 0.5 and field.levels >= FEWEST_SUBJECTS
    is_even = field.counts.max() <= UNEVEN * np.median(field.counts)
    return (is_listed or field.levels > MANY_LABELS) and bool(is_even) and not field.thins_out


def _follows(measure: Field, unit: Field) -> bool:
    """As a square or a band does: it turns at most twice along the unit's values."""
    assert measure.numbers is not None
    order = np.argsort(unit.codes if unit.numbers is None else unit.numbers, kind="stable")
    values = measure.numbers[order[unit.codes[order] >= 0]]
    directions = np.sign(np.diff(values[~np.isnan(values)]))
    return bool((np.diff(directions[directions != 0]) != 0).sum() <= 2)


def _is_occasion(field: Field, unit: Field) -> bool:
    if field.role == "date" or field.said.is_occasion:
        return not field.said.is_life_event
    # Every subject meets every condition once.
    if not (unit.said.is_thing or unit.said.is_place or unit.role == "id"):
        return False
    if field.said.is_place and not unit.said.is_person:  # Each site numbers its own plots.
        return False
    return field.levels * unit.levels <= 1.1 * unit.filled and field.levels < unit.levels
