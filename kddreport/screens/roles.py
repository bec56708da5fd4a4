"""The roles that a table's structure gives to its numbers, with the reasons."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd

from kddreport.core.decision import Decision
from kddreport.core.options import Options
from kddreport.errors import InputError
from kddreport.screens.codes import (
    balanced_lists,
    copied_ids,
    hidden_codes,
    hidden_ids,
    numbers_groups_of,
    role_decision,
)
from kddreport.screens.fields import Field, Fields
from kddreport.screens.series import Clock, years_of_dates
from kddreport.screens.splitting import FEW_UNITS, is_ambiguous
from kddreport.screens.subjects import FEWEST_SUBJECTS, Subject
from kddreport.tables.identifiers import MOST_CODES, RULES
from kddreport.tables.names import matching
from kddreport.tables.roles import Column, Role
from kddreport.tables.schema import Schema
from kddreport.tables.source import Source
from kddreport.tables.split import split_columns
from kddreport.tables.vocabulary import Name

MOST_DOUBTS = 8
"""More columns of a few whole numbers than this are a questionnaire's items, not codes."""
FEW_YEARS = 12
ROWS_A_YEAR = 10
WEIGHTED_ROWS = 300
ROLE_TOPICS = ("id", "code", "calendar")
_SIDE = re.compile(r"(\d_)?(train|test|valid|val|holdout)(ing|ation)?", re.IGNORECASE)
_RULES = {rule.name: rule for rule in RULES}


def screen_roles(
    schema: Schema,
    fields: Fields,
    panel: list[Subject],
    timed: tuple[Clock, str] | None,
    source: Source,
    options: Options,
) -> tuple[Schema, list[Decision]]:
    """A column's own name and pattern have spoken; here the other columns do."""
    decisions = list(_decisions_by_column(schema, fields.frame, source))
    found = [
        *_partitions(fields),
        *_survey_weights(fields),
        *_parts_of_time(panel, timed, fields),
        *_subject_numbers(panel, fields),
        *hidden_ids(fields),
        *copied_ids(fields),
        *balanced_lists(fields),
        *hidden_codes(fields, panel[0].field if panel else None),
    ]
    settled = chosen_by_user(schema, options)
    for column, decision in found:
        if column.name not in settled and _can_spare(schema, column.name):
            schema, decisions = schema.with_columns([column]), superseded(decisions, [decision])
            settled.add(column.name)
    return schema, decisions


def with_years(
    schema: Schema, decisions: list[Decision], fields: Fields, options: Options
) -> tuple[Schema, list[Decision]]:
    """A year that dates the rows is no quantity, yet it may predict. So it becomes a category."""
    dating = {one.columns[0] for one in decisions if one.sign == "date-part"}
    # Many years would swamp the other columns, where categories enter the components.
    most = min(max(FEW_YEARS, 3 * len(schema.named("measure"))), MOST_CODES)
    for field in fields:
        if field.name in dating and _are_years_to_learn(field, most, options):
            role: Role = "flag" if field.levels == 2 else "category"
            column = Column(field.name, role, "the year in which a row was observed")
            schema = schema.with_columns([column])
            decisions = superseded(decisions, [role_decision(column, "calendar", "year")])
    return schema, decisions


def with_few_units(
    schema: Schema, decisions: list[Decision], split: Decision, fields: Fields, options: Options
) -> tuple[Schema, list[Decision]]:
    """Under a split by time the same few units are seen on both sides, so they may predict."""
    unit = next(one for one in fields if one.name == split.evidence["other"])
    is_free = unit.name not in chosen_by_user(schema, options) and not unit.said.is_person
    if not (is_free and unit.name in schema.named("id", "measure") and unit.levels <= FEW_UNITS):
        return schema, decisions
    column = Column(unit.name, "category", "a few units, each followed over time")
    made = [role_decision(column, "code", "named", levels=unit.levels)]
    return schema.with_columns([column]), superseded(decisions, made * (unit.numbers is not None))


def with_split_roles(
    schema: Schema, rows: pd.DataFrame, source: Source, options: Options
) -> Schema:
    columns = split_columns(schema, options)
    if not columns:
        return schema
    name, roles = columns[0], {column.name: column.role for column in schema.columns}
    if options.split_method == "time":
        if is_ambiguous(rows[name], source.styles):
            raise InputError(
                f"In column '{name}', {source.styles.columns[name].doubt} could start with the day "
                "or the month, so the order in time is unknown. Save the dates as year-month-day."
            )
        changed = Column(name, "date", "the time that the split orders by")
        is_number = roles[name] == "flag" or (roles[name] == "measure" and _can_spare(schema, name))
        # Within a single year, the test rows' months would be levels that training never saw.
        is_month = Name(name).calendar_part == "month" and _can_spare(schema, name)
        is_changed = is_month or (len(columns) == 1 and is_number and rows[name].dtype == "float64")
    else:
        if name == schema.target:
            raise InputError(f"--split names '{name}', which is the target. Name another column.")
        changed = Column(name, "id", "the groups that the split keeps together")
        is_changed = roles[name] in ("text", "excluded", "date") or _can_spare(schema, name)
    is_kept = any(matching(one, [name]) for one in (*options.role, *options.keep_column))
    return schema.with_columns([changed]) if is_changed and not is_kept else schema


def chosen_by_user(schema: Schema, options: Options) -> set[str]:
    names = [column.name for column in schema.columns]
    asked = (*options.role, *options.include, *options.keep_column)
    return {name for one in asked for name in matching(one, names)}


def _can_spare(schema: Schema, name: str) -> bool:
    """A plane needs two columns."""
    usable = schema.named("measure", "flag", "category")
    return name in usable and len(usable) > 2


def superseded(earlier: Iterable[Decision], later: Sequence[Decision]) -> list[Decision]:
    """A column's role has one reason, the last."""
    decided = {one.columns for one in later if one.topic in ROLE_TOPICS}
    stand = (one for one in earlier if one.topic not in ROLE_TOPICS or one.columns not in decided)
    return [*stand, *later]


def _is_year(field: Field) -> bool:
    return field.said.calendar_part == "year" and field.is_whole


def _are_years_to_learn(field: Field, most: int, options: Options) -> bool:
    """Under a split by time, the last year must begin among the training rows."""
    if field.role == "date" or not _is_year(field):
        return False
    assert field.numbers is not None
    latest = np.mean(field.numbers == np.nanmax(field.numbers))
    is_seen = options.split_method != "time" or latest > 1.2 * options.test_size
    return bool(is_seen) and field.levels <= min(most, field.filled / ROWS_A_YEAR)


def _decisions_by_column(schema: Schema, rows: pd.DataFrame, source: Source) -> Iterator[Decision]:
    are_items = sum(column.looks_like_code for column in schema.columns) > MOST_DOUBTS
    for column in schema.columns:
        name = column.name
        if column.looks_like_code and are_items:
            continue
        if column.rule:
            rule = _RULES[column.rule]
            levels = {"levels": rows[name].nunique()} if rule.topic == "code" else {}
            yield role_decision(column, rule.topic, rule.sign, **levels)
        elif steps := schema.ratings.get(name):
            lowest, *_, highest = steps
            yield Decision(
                "ordered",
                "worded-scale",
                (name,),
                {"lowest": lowest, "highest": highest, "levels": len(steps)},
                overrule={"role": (f"{name}=category",)},
            )
        elif name in schema.blank_is_zero and column.role != "excluded":
            sign = "checkbox" if rows[name].nunique() == 1 else "none-counted"
            yield Decision("blank", sign, (name,), overrule={"exclude": (name,)})
        elif column.role == "category" and source.raw.hints.get(name) == "code":
            yield role_decision(column, "code", "labelled", levels=len(schema.labels[name]))


def _partitions(fields: Fields) -> Iterator[tuple[Column, Decision]]:
    """What an earlier split left behind, as in an exported table."""
    for field in fields.candidates:
        if field.numbers is None:
            is_partition = all(map(_SIDE.fullmatch, field.cells.dropna().unique()))
        else:
            is_partition = field.said.matches("(k ?|cv )?fold") and field.is_whole
        if is_partition and field.levels <= MOST_CODES:
            column = Column(field.name, "id", "marks the parts of an earlier split")
            role = (f"{field.name}={field.role}",)
            yield column, Decision("id", "partition", (field.name,), overrule={"role": role})


def _survey_weights(fields: Fields) -> Iterator[tuple[Column, Decision]]:
    """They tell how a row was drawn, and nothing of its subject."""
    for field in fields:
        if field.role == "measure" and (field.said.is_survey_weight or _averages_one(field)):
            column = Column(field.name, "id", "named as a sampling weight")
            yield column, role_decision(column, "id", "survey-weight")


def _averages_one(field: Field) -> bool:
    """A plain `weight` that was scaled to the size of the sample."""
    is_named = field.said.matches("weights?|wt") and field.filled >= WEIGHTED_ROWS
    if not is_named or field.numbers is None:
        return False
    # Packs of one kilo hardly vary.
    return bool(abs(np.nanmean(field.numbers) - 1) < 0.02 and np.nanstd(field.numbers) > 0.25)


def _parts_of_time(
    panel: list[Subject], timed: tuple[Clock, str] | None, fields: Fields
) -> Iterator[tuple[Column, Decision]]:
    """What dates the rows. Time that has elapsed for a subject, such as its age, is a measure."""
    occasions = [one.other for one in panel if one.sign == "unit-and-occasion" and one.other]
    years = [one for one in occasions if _is_year(one)]
    if timed:  # Another column may be the clock, such as a saved index.
        years += [one for one in fields if _is_year(one) and one.lowest > 1000 and one.is_sorted]
    dating: list[Field] = [*(timed[0].parts if timed else ()), *years, *years_of_dates(fields)]
    for field in dating:
        if field.role in ("measure", "flag") and field.numbers is not None:
            column = Column(field.name, "date", "tells when a row was observed")
            yield column, role_decision(column, "calendar", "date-part")


def _subject_numbers(panel: list[Subject], fields: Fields) -> Iterator[tuple[Column, Decision]]:
    """The subjects' own numbers, and those of the larger groups by which they are sorted."""
    if not panel or (subject := panel[0].field).levels < FEWEST_SUBJECTS:
        return
    for field in fields:
        if field.role == "measure" and (field is subject or numbers_groups_of(subject, field)):
            column = Column(field.name, "id", "numbers the subjects, or groups of them")
            yield column, role_decision(column, "id", "numbers-subjects")
