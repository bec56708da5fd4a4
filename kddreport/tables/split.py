"""Which rows are held out for testing."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from kddreport.core.arrays import Indices, Mask
from kddreport.core.options import Options
from kddreport.errors import InputError
from kddreport.tables.hashing import Keys, reseeded, row_keys
from kddreport.tables.names import find_column
from kddreport.tables.schema import Schema

Method = Literal["plain", "distinct", "group", "time", "hash", "given"]

FEWEST_ROWS = 10
_KEYS = "content key"


@dataclass(frozen=True)
class Split:
    """How the rows were divided."""

    train: int
    test: int
    method: Method
    column: str | None = None
    """The column that a group or time split follows."""
    stratified: bool = False
    lone_classes: int = 0
    """Classes of one distinct row, which stay in the training rows."""
    repeats: int | None = None
    """Rows that repeat an earlier one, ids aside; `None` where they were not counted."""
    twins: int | None = None
    """Test rows with an equal row in training."""
    few_distinct: bool = False
    """Repeated rows could not be kept together."""
    test_only: tuple[str, ...] = ()
    """Classes that no training row has."""


def content_keys(frame: pd.DataFrame, schema: Schema) -> Keys:
    """Keys that are equal for rows that are equal apart from their ids."""
    if frame.index.name == _KEYS:
        return frame.index.to_numpy()
    return row_keys(frame.drop(columns=schema.named("id"), errors="ignore"))


def content_index(block: pd.DataFrame, schema: Schema) -> "pd.Index[int]":
    """An index for a block as it was read, which spares `content_keys` its work from then on."""
    return pd.Index(content_keys(schema.conform(block), schema), name=_KEYS)


def split_column(schema: Schema, options: Options) -> str | None:
    if not options.split_column:
        return None
    return find_column(options.split_column, [column.name for column in schema.columns], "--split")


def split_exactly(frame: pd.DataFrame, schema: Schema, options: Options) -> tuple[Mask, Split]:
    """Mark the test rows of a table that is in memory."""
    if len(frame) < FEWEST_ROWS:
        raise InputError(
            f"Too few rows: {len(frame)} can be used, and a split into training and test rows "
            f"needs at least {FEWEST_ROWS}. Use a larger table."
        )
    row_number = pd.factorize(content_keys(frame, schema))[0]
    repeats = int(len(frame) - row_number.max() - 1)
    labels = frame[schema.target] if schema.task == "classification" else None
    column = split_column(schema, options)
    stratified, lone_classes, few_distinct = False, 0, False
    method: Method
    if column is not None and options.split_method == "time":
        method, is_test = "time", is_late(frame[column], time_cut(frame[column], schema, options))
    elif column is not None:
        method, is_test = "group", _by_group(frame[column], options)
    else:
        method = "distinct" if repeats and options.split_method == "distinct" else "plain"
        few_distinct = method == "distinct" and len(frame) - repeats < FEWEST_ROWS
        if method == "distinct" and not few_distinct:
            is_test, stratified, lone_classes = _at_random(row_number, labels, options)
            # A few very common rows can carry most of the table to one side.
            few_distinct = abs(is_test.mean() - options.test_size) > 0.25
        if method == "plain" or few_distinct:
            method = "plain"
            is_test, stratified, lone_classes = _at_random(np.arange(len(frame)), labels, options)
    test = int(is_test.sum())
    twins = int(np.isin(row_number[is_test], row_number[~is_test]).sum())
    return is_test, Split(
        len(frame) - test, test, method, column, stratified, lone_classes, repeats, twins,
        bool(few_distinct), () if labels is None else only_in(labels[is_test], labels[~is_test]),
    )  # fmt: skip


def only_in(labels: "pd.Series[str]", others: "pd.Series[str]") -> tuple[str, ...]:
    return tuple(sorted(set(labels.unique()) - set(others.unique())))


def _at_random(
    units: Indices, labels: "pd.Series[str] | None", options: Options
) -> tuple[Mask, bool, int]:
    """`train_test_split` over the numbered units; rows of one unit follow it."""
    from sklearn.model_selection import train_test_split

    _, first_rows = np.unique(units, return_index=True)
    pool, strata, lone = np.arange(len(first_rows)), None, 0
    if labels is not None:
        codes = _class_codes(labels)[first_rows]
        shared = np.bincount(codes)[codes] > 1
        held_out = int(np.ceil(options.test_size * shared.sum()))
        if 0 < len(set(codes[shared])) <= min(held_out, shared.sum() - held_out):
            pool, strata, lone = pool[shared], codes[shared], int((~shared).sum())
    if np.ceil(options.test_size * len(pool)) >= len(pool):
        raise InputError(f"--test-size {options.test_size} leaves no training rows. Lower it.")
    _, test = train_test_split(
        pool, test_size=options.test_size, random_state=options.seed, stratify=strata
    )
    return np.isin(units, test), strata is not None, lone


def _class_codes(labels: "pd.Series[str]") -> Indices:
    """Classes numbered as scikit-learn would: in numeric order if the labels are numbers."""
    codes, names = pd.factorize(labels, sort=True)
    numbers = pd.to_numeric(names.to_numpy(object), errors="coerce")
    return codes if np.isnan(numbers).any() else np.argsort(np.argsort(numbers))[codes]


def _by_group(groups: "pd.Series[str]", options: Options) -> Mask:
    from sklearn.model_selection import GroupShuffleSplit

    codes, names = pd.factorize(groups, sort=True, use_na_sentinel=False)
    if np.ceil(options.test_size * len(names)) >= len(names):
        raise InputError(
            f"'{groups.name}' has too few groups ({len(names)}) to hold some out. "
            "Name another column, or leave out --split."
        )
    splitter = GroupShuffleSplit(1, test_size=options.test_size, random_state=options.seed)
    _, test = next(splitter.split(codes, groups=codes))
    return np.isin(np.arange(len(codes)), test)


def time_cut(times: "pd.Series[str]", schema: Schema, options: Options) -> float | str:
    """The first time that is held out. Rows of one time stay together."""
    ordered = sortable_times(times, schema).sort_values()
    first_test_row = len(ordered) - int(np.ceil(options.test_size * len(ordered)))
    later = ordered.iloc[first_test_row:]
    later = later[later > ordered.iloc[0]]
    if later.empty:
        raise InputError(f"Every row has the same '{times.name}'. Split by another column.")
    cut: float | str = later.iloc[0]
    return cut


def sortable_times(times: "pd.Series[str]", schema: Schema) -> "pd.Series[Any]":
    if times.name in schema.named("date") and times.dtype != "float64":
        return times.dropna()
    numbers = pd.to_numeric(times.dropna(), errors="coerce")
    if numbers.isna().any():
        raise InputError(
            f"'{times.name}' holds neither dates nor numbers, so it cannot order the rows. "
            "Name another column, or write the dates as 2024-12-31."
        )
    return numbers


def is_late(times: "pd.Series[str]", cut: float | str) -> Mask:
    if times.isna().any():
        raise InputError(
            f"Some rows have no '{times.name}', so they cannot be placed in time. "
            "Fill them in or remove them, or leave out --split."
        )
    late = times >= cut if isinstance(cut, str) else pd.to_numeric(times) >= cut
    return late.to_numpy(bool)


@dataclass(frozen=True)
class RowRule:
    """The split of a large table: each row's side follows from that row alone."""

    schema: Schema
    options: Options
    column: str | None
    cut: float | str | None

    @classmethod
    def of(cls, sample: pd.DataFrame, schema: Schema, options: Options) -> "RowRule":
        column = split_column(schema, options)
        by_time = column is not None and options.split_method == "time"
        return cls(
            schema, options, column, time_cut(sample[column], schema, options) if by_time else None
        )

    @property
    def method(self) -> Method:
        return "hash" if self.column is None else "group" if self.cut is None else "time"

    def is_test(self, frame: pd.DataFrame) -> Mask:
        if self.column is None:
            keys = content_keys(frame, self.schema)
        elif self.cut is None:
            keys = row_keys(frame[[self.column]])
        else:
            return is_late(frame[self.column], self.cut)
        return reseeded(keys, self.options.seed) / 2.0**64 < self.options.test_size

    def training(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame[~self.is_test(frame)]

    def testing(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame[self.is_test(frame)]
