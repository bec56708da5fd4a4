"""What the columns are and how the rows hang together, which decide the roles and the split.

All of it may be read from every row: the target plays no part, except that a split must leave
its classes on both sides and that copies are equal in it too.
"""

from dataclasses import dataclass, replace

import pandas as pd

from kddreport.core.decision import Decision
from kddreport.core.options import Options
from kddreport.errors import InputError
from kddreport.screens.copies import judge_copies
from kddreport.screens.fields import Fields
from kddreport.screens.roles import (
    chosen_by_user,
    screen_roles,
    with_few_units,
    with_split_roles,
    with_years,
)
from kddreport.screens.runs import by_place
from kddreport.screens.series import series
from kddreport.screens.splitting import Trial, hindered, proposals, settle_split
from kddreport.screens.subjects import REPLICATES, Subject, subjects
from kddreport.tables.schema import Schema, infer_schema
from kddreport.tables.source import Source
from kddreport.tables.split import split_columns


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
    if table_rows is not None and (options.split == "order" or options.run_length):
        raise InputError(
            f"--split {options.split} needs the order of the rows, which a table this large does "
            "not keep. Add a column for it, and use time:COLUMN or group:COLUMN."
        )
    schema = infer_schema(rows, source, options)
    share = 1.0 if table_rows is None else min(len(rows) / table_rows, 0.999)
    fields = Fields.of(rows, schema, share)
    as_measures = chosen_by_user(schema, options).intersection(schema.named("measure"))
    panel = [one for one in subjects(fields) if one.field.name not in as_measures]
    timed = series(fields)
    schema, decisions = screen_roles(schema, fields, panel, timed, source, options)
    if panel and panel[0].sign == REPLICATES:
        schema = replace(schema, subject=panel[0].field.name, is_replicated=True)

    trial = Trial(with_target(rows, schema), schema, source.styles, options, table_rows is not None)
    options, split = settle_split(proposals(panel, timed, fields, options.test_size), trial)
    if not (split or panel or options.split_column):
        options, split = settle_split(by_place(fields), trial)
    if split and _are_the_classes(split):
        split = None

    schema, decisions = with_years(schema, decisions, fields, options)
    schema = with_split_roles(schema, rows, source, options)
    subject = _subject(panel, schema, options)
    is_replicated = schema.is_replicated and subject == schema.subject
    schema = replace(schema, subject=subject, is_replicated=is_replicated)
    if split and split.taken and split.sign == "few-subjects":
        schema, decisions = with_few_units(schema, decisions, split, fields, options)
    is_conformed = schema.named("flag", "category") == trial.schema.named("flag", "category")
    usable = trial.rows if is_conformed else with_target(rows, schema)
    structure = Structure(schema, options, (*decisions, *filter(None, [split])), usable)
    return structure if table_rows is not None else with_copies_judged(structure, usable)


def _are_the_classes(split: Decision) -> bool:
    """Runs, or numbered ids, that were taken for subjects in a table that is listed by class."""
    is_guess = split.topic == "subject" and (not split.columns or split.sign == REPLICATES)
    return is_guess and split.evidence.get("obstacle") == "classes"


def with_copies_judged(structure: Structure, rows: pd.DataFrame) -> Structure:
    """The last step, which a stream takes on the sample of its training rows."""
    copies, options = judge_copies(rows, structure.schema), structure.options
    schema = replace(structure.schema, has_copies=bool(copies and copies.taken))
    if options.split == "auto":
        options = replace(options, split="distinct" if schema.has_copies else "plain")
    if copies and copies.taken and options.split == "plain":
        copies = hindered(copies, "overruled", "distinct")
    decisions = structure.decisions + ((copies,) if copies else ())
    return replace(structure, schema=schema, options=options, decisions=decisions)


def with_target(frame: pd.DataFrame, schema: Schema) -> pd.DataFrame:
    return rows_with_target(schema.conform(frame), schema)


def rows_with_target(frame: pd.DataFrame, schema: Schema) -> pd.DataFrame:
    if schema.target not in frame:  # Kaggle's test tables have none, yet can be projected.
        return frame
    present = frame[schema.target].notna()
    return frame if present.all() else frame[present]


def _subject(panel: list[Subject], schema: Schema, options: Options) -> str | None:
    if options.split_method == "group" and options.split_column:
        return split_columns(schema, options)[0]
    return panel[0].field.name if panel else None
