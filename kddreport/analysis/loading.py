"""Read a table, give its columns their roles, and set the test rows aside."""

import operator
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
import pandas as pd

from kddreport.core.arrays import Indices, Mask
from kddreport.core.decision import Decision
from kddreport.core.options import Options
from kddreport.core.threads import threads_for
from kddreport.engines import read_table
from kddreport.engines.local import LocalTable
from kddreport.engines.rows import ParsedTable, Progress, Rows
from kddreport.engines.sample import Survey, survey
from kddreport.errors import InputError
from kddreport.results import Dataset
from kddreport.screens.candidates import screened
from kddreport.screens.roles import superseded
from kddreport.screens.structure import (
    Structure,
    read_structure,
    rows_with_target,
    with_copies_judged,
    with_target,
)
from kddreport.tables.hashing import row_keys, short_hash
from kddreport.tables.schema import Schema, missing_target_error
from kddreport.tables.source import Data, Source
from kddreport.tables.split import (
    RowRule,
    Split,
    content_index,
    content_keys,
    only_in,
    split_exactly,
)
from kddreport.training import Training


@dataclass(frozen=True)
class Loaded:
    source: Source
    data: Dataset
    split: Split
    training: Training
    test: Rows
    test_columns: frozenset[str]
    decisions: tuple[Decision, ...]
    is_test: Mask | None
    """For each row of a table that was split in memory."""
    positions: Indices | None
    """They are those of the rows with a target, among all that were read into memory."""


@dataclass(frozen=True)
class Opened:
    """A parsed table, and what its columns and rows are."""

    source: Source
    table: ParsedTable
    structure: Structure
    survey: Survey | None
    """Only a large table has one."""


@dataclass(frozen=True)
class _Usable:
    """The rows that have a target, in their columns' roles."""

    rows: Rows
    frame: pd.DataFrame | None
    count: int
    hash: str

    @classmethod
    def in_memory(cls, source: Source, frame: pd.DataFrame) -> Self:
        digest = short_hash(source.columns, row_keys(frame))
        return cls(Rows(LocalTable.of(frame)), frame, len(frame), digest)

    @classmethod
    def streamed(cls, source: Source, table: ParsedTable, schema: Schema, survey: Survey) -> Self:
        def conform(block: pd.DataFrame) -> pd.DataFrame:
            frame = schema.conform(block, coded=True)
            # The keys that a block was read with do not outlast a change to its cells.
            frame = block if frame is block else frame.reset_index(drop=True)
            return rows_with_target(frame, schema)

        rows = Rows(table.prepared(conform, partial(content_index, schema=schema)))
        digest = short_hash(source.columns, survey.checksum)
        return cls(rows, None, rows.fold_coded(len, operator.add), digest)


def load(data: Data, test: Data | None, options: Options, progress: Progress) -> Loaded:
    opened = open_table(data, options, progress, needs_target=options.segments is None)
    with threads_for(opened.table.census.columns):
        return divide(opened, test, progress)


def open_table(data: Data, options: Options, progress: Progress, needs_target: bool) -> Opened:
    source, table = read_table(data, options, progress, None)
    progress("Looking at the columns", None)
    surveyed = survey(Rows(table)) if table.census.is_large else None
    rows = surveyed.frame if surveyed else Rows(table).collect()
    if needs_target and options.target is None:
        raise missing_target_error(rows, source)
    structure = read_structure(rows, source, options, table.census.rows if surveyed else None)
    return Opened(source, table, structure, surveyed)


def divide(opened: Opened, test: Data | None, progress: Progress) -> Loaded:
    source, structure, census = opened.source, opened.structure, opened.table.census
    schema, options = structure.schema, structure.options
    if opened.survey:
        usable = _Usable.streamed(source, opened.table, schema, opened.survey)
    else:
        usable = _Usable.in_memory(source, structure.rows)
    if not usable.count:
        raise InputError(f"The target '{schema.target}' is empty. Choose another --target.")
    test_columns, test_hash, is_test = source.columns, None, None

    progress("Splitting the rows", None)
    if test is not None:
        test_source, test_table = read_table(test, options, progress, source)
        if test_table.census.is_large:
            given = _Usable.streamed(test_source, test_table, schema, survey(Rows(test_table)))
        else:
            given = _Usable.in_memory(test_source, with_target(Rows(test_table).collect(), schema))
        training, test_rows = _training(usable, schema, options), given.rows
        split = _given_split(usable, given, schema)
        census = census.merge(test_table.census)
        test_columns, test_hash = test_source.columns, given.hash
    elif usable.frame is not None:
        is_test, split = split_exactly(usable.frame, schema, options)
        training = Training.in_memory(usable.frame[~is_test], schema, options)
        test_rows = Rows(LocalTable.of(usable.frame[is_test]))
    else:
        rule = RowRule.of(structure.rows, schema, options)
        training = Training.streamed(usable.rows.then(rule.training), schema, options)
        test_rows = usable.rows.then(rule.testing)
        train = training.tally.rows
        split = Split(train, usable.count - train, rule.method, "+".join(rule.columns) or None)
    if usable.frame is None:
        structure = with_copies_judged(structure, training.frame)
        training = replace(training, schema=structure.schema, options=structure.options)
    training, found = screened(training)
    decisions = tuple(superseded(structure.decisions, found))
    if any(one.topic in ("code", "calendar") for one in found):
        test_rows = test_rows.then(training.schema.conform)

    rows = split.train + split.test
    dataset = Dataset(
        rows=rows,
        rows_without_target=census.rows - rows,
        target=schema.target,
        task=schema.task,
        columns=training.schema.columns,
        unreadable=dict(census.unreadable),
        repairs=dict(census.repairs),
        missing_codes=schema.missing_codes,
        hash=usable.hash,
        test_hash=test_hash,
        row_labels=tuple(training.schema.row_labels),
        bounds=source.styles.bounds,
        durations=tuple(name for name, style in source.styles.columns.items() if style.duration),
    )
    positions = None if usable.frame is None else usable.frame.index.to_numpy()
    shown = frozenset(test_columns)
    return Loaded(source, dataset, split, training, test_rows, shown, decisions, is_test, positions)


def _training(usable: _Usable, schema: Schema, options: Options) -> Training:
    if usable.frame is None:
        return Training.streamed(usable.rows, schema, options)
    return Training.in_memory(usable.frame, schema, options)


def _given_split(train: _Usable, test: _Usable, schema: Schema) -> Split:
    split = Split(train.count, test.count, "given")
    if train.frame is None or test.frame is None:
        return split
    if schema.task == "classification" and schema.target in test.frame:
        split = replace(
            split, test_only=only_in(test.frame[schema.target], train.frame[schema.target])
        )
    shared = train.frame.columns.intersection(test.frame.columns)
    train_keys, test_keys = (content_keys(one[shared], schema) for one in (train.frame, test.frame))
    return replace(split, twins=int(np.isin(test_keys, train_keys).sum()))
