"""What the columns are and how the rows hang together, which decide the roles and the split.

All of it may be read from every row: the target plays no part, except that a split must leave
its classes on both sides and that copies are equal in it too.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import pandas as pd

from kddreport.core.decision import Decision
from kddreport.core.options import Options
from kddreport.errors import InputError
from kddreport.screens.codes import about, hidden_codes, hidden_ids, numbers_groups_of
from kddreport.screens.copies import judge_copies
from kddreport.screens.fields import Field, Fields
from kddreport.screens.series import Clock, series, years_of_dates
from kddreport.screens.splitting import Trial, is_ambiguous, proposals, split_for
from kddreport.screens.subjects import FEWEST_SUBJECTS, Subject, subjects
from kddreport.tables.identifiers import RULES
from kddreport.tables.names import matching
from kddreport.tables.roles import Column
from kddreport.tables.schema import Schema, infer_schema
from kddreport.tables.source import Source
from kddreport.tables.split import split_columns

MOST_DOUBTS = 8
"""More columns of a few whole numbers than this are a questionnaire's items, not codes."""
_RULES = {rule.name: rule for rule in RULES}


@dataclass(frozen=True)
class Structure:
    schema: Schema
    options: Options
    """With what `--split auto` became."""
    decisions: tuple[Decision, ...]
    rows: pd.DataFrame
    """Those given that have a target, conformed."""


def read_structure(
    rows: pd.DataFrame, source: Source, options: Options, table_rows: int | None = None
) -> Structure:
    """From a whole table, or from an unordered sample of one that has `table_rows`."""
    schema = infer_schema(rows, source, options)
    share = 1.0 if table_rows is None else min(len(rows) / table_rows, 0.999)
    fields = Fields.of(rows, schema, share)
    decisions = list(_decisions_by_column(schema, rows, source))
    chosen = _chosen_by_user(schema, options)

    as_measures = {one.name for one in schema.columns if one.role == "measure"} & chosen
    panel = [one for one in subjects(fields) if one.field.name not in as_measures]
    timed = series(fields)
    found = [
        *_parts_of_time(panel, timed, fields),
        *_subject_numbers(panel, fields),
        *hidden_ids(fields),
    ]
    found += hidden_codes(fields, panel[0].field if panel else None)
    for column, decision in found:
        if column.name not in chosen and _can_spare(schema, column.name):
            schema = schema.with_columns([column])
            decisions = [one for one in decisions if one.columns != decision.columns] + [decision]
            chosen.add(column.name)

    usable = with_target(rows, schema)
    trial = Trial(usable, schema, source.styles, options, table_rows is not None)
    best = _best(proposals(panel, timed, fields, options.test_size), trial)
    if options.split == "auto" and best and best.taken:
        options = replace(options, split=split_for(best))
    if best and (best := _as_asked(best, schema, options)):
        decisions.append(best)

    before, schema = schema, _with_split_roles(schema, rows, source, options)
    schema = replace(schema, subject=_subject(panel, schema, options))
    if schema.named("flag", "category") != before.named("flag", "category"):
        usable = with_target(rows, schema)
    structure = Structure(schema, options, tuple(decisions), usable)
    return structure if table_rows is not None else with_copies_judged(structure, usable)


def with_copies_judged(structure: Structure, rows: pd.DataFrame) -> Structure:
    """The last step, which a stream takes on the sample of its training rows."""
    copies, options = judge_copies(rows, structure.schema), structure.options
    schema = replace(structure.schema, has_copies=bool(copies and copies.taken))
    if options.split == "auto":
        options = replace(options, split="distinct" if schema.has_copies else "plain")
    if copies and copies.taken and options.split == "plain":
        copies = _hindered(copies, "overruled", "distinct")
    decisions = structure.decisions + ((copies,) if copies else ())
    return replace(structure, schema=schema, options=options, decisions=decisions)


def with_target(frame: pd.DataFrame, schema: Schema) -> pd.DataFrame:
    frame = schema.conform(frame)
    if schema.target not in frame:  # Kaggle's test tables have none, yet can be projected.
        return frame
    present = frame[schema.target].notna()
    return frame if present.all() else frame[present]


def _decisions_by_column(schema: Schema, rows: pd.DataFrame, source: Source) -> Iterator[Decision]:
    are_items = sum(column.looks_like_code for column in schema.columns) > MOST_DOUBTS
    for column in schema.columns:
        name = column.name
        if column.looks_like_code and are_items:
            continue
        if column.rule:
            rule = _RULES[column.rule]
            levels = {"levels": rows[name].nunique()} if rule.topic == "code" else {}
            yield about(column, rule.topic, rule.sign, **levels)
        elif steps := schema.ratings.get(name):
            lowest, *_, highest = steps
            yield Decision(
                "ordered",
                "worded-scale",
                (name,),
                {"lowest": lowest, "highest": highest, "levels": len(steps)},
                overrule={"role": (f"{name}=category",)},
            )
        elif column.role == "category" and source.raw.hints.get(name) == "code":
            yield about(column, "code", "labelled", levels=len(schema.labels[name]))


def _chosen_by_user(schema: Schema, options: Options) -> set[str]:
    names = [column.name for column in schema.columns]
    asked = (*options.role, *options.include, *options.keep_column)
    return {name for one in asked for name in matching(one, names)}


def _can_spare(schema: Schema, name: str) -> bool:
    """A plane needs two columns."""
    usable = schema.named("measure", "flag", "category")
    return name in usable and len(usable) > 2


def _parts_of_time(
    panel: list[Subject], timed: tuple[Clock, str] | None, fields: Fields
) -> Iterator[tuple[Column, Decision]]:
    """What dates the rows. Time that has elapsed for a subject, such as its age, is a measure."""
    occasions = [one.other for one in panel if one.sign == "unit-and-occasion" and one.other]
    years = [one for one in occasions if one.said.calendar_part == "year" and one.is_whole]
    dating: list[Field] = [*(timed[0].parts if timed else ()), *years, *years_of_dates(fields)]
    for field in dating:
        if field.role in ("measure", "flag") and field.numbers is not None:
            column = Column(field.name, "date", "tells when a row was observed")
            yield column, about(column, "calendar", "date-part")


def _subject_numbers(panel: list[Subject], fields: Fields) -> Iterator[tuple[Column, Decision]]:
    """The subjects' own numbers, and those of the larger groups by which they are sorted."""
    if not panel or (subject := panel[0].field).levels < FEWEST_SUBJECTS:
        return
    for field in fields:
        if field.role == "measure" and (field is subject or numbers_groups_of(subject, field)):
            column = Column(field.name, "id", "numbers the subjects, or groups of them")
            yield column, about(column, "id", "numbers-subjects")


def _best(proposed: Iterator[Decision], trial: Trial) -> Decision | None:
    """The first that can be made, or else the first with what hinders it."""
    hindered = None
    for proposal in proposed:
        obstacle = trial.obstacle(proposal)
        if obstacle is None:
            return proposal
        hindered = hindered or _hindered(proposal, obstacle, split_for(proposal))
    return hindered


def _hindered(decision: Decision, obstacle: str, split: str) -> Decision:
    evidence = {**decision.evidence, "obstacle": obstacle}
    return replace(decision, evidence=evidence, taken=False, overrule={"split": split})


def _as_asked(decision: Decision, schema: Schema, options: Options) -> Decision | None:
    """A repeated run names its split, and must record the same decision as the first."""
    if options.split_method == split_for(decision).partition(":")[0]:
        is_same = split_columns(schema, options) == decision.columns
        return decision if is_same and decision.taken else None
    return _hindered(decision, "overruled", split_for(decision)) if decision.taken else decision


def _with_split_roles(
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
        is_changed = roles[name] == "flag" and rows[name].dtype == "float64"
    else:
        if name == schema.target:
            raise InputError(f"--split names '{name}', which is the target. Name another column.")
        changed = Column(name, "id", "the groups that the split keeps together")
        is_changed = roles[name] in ("text", "excluded", "date") or _can_spare(schema, name)
    is_kept = any(matching(one, [name]) for one in (*options.role, *options.keep_column))
    return schema.with_columns([changed]) if is_changed and not is_kept else schema


def _subject(panel: list[Subject], schema: Schema, options: Options) -> str | None:
    if options.split_method == "group":
        return split_columns(schema, options)[0]
    return panel[0].field.name if panel else None
