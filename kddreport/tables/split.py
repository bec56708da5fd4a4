"""Which rows are held out for testing."""

from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, Literal

import numpy as np
import pandas as pd

from kddreport.core.arrays import Floats, Indices, Mask
from kddreport.core.options import Names, Options
from kddreport.errors import InputError
from kddreport.tables import draws
from kddreport.tables.coded import decoded
from kddreport.tables.hashing import Keys, block_keys, reseeded, row_keys
from kddreport.tables.names import find_column, matching
from kddreport.tables.schema import Schema
from kddreport.tables.timeline import times_of

Method = Literal["plain", "distinct", "group", "time", "hash", "given"]

FEWEST_ROWS = 10
GROUP_DRAWS = 20
COMMON_CLASS = 0.05
"""The share of the rows from which a class belongs on both sides of a split."""
TIME_FOLDS = 10
FEWEST_FOLDS = 5
COUNT_SUFFIX = r"[_.-]\d\d?$"
_KEYS = "content key"


@dataclass(frozen=True)
class Split:
    """How the rows were divided."""

    train: int
    test: int
    method: Method
    column: str | None = None
    """The column that a group or time split follows, if any; several are joined by `+`."""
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
    undated: int | None = None
    """Rows that a time split could not place, which stay in the training rows."""


def content_keys(frame: pd.DataFrame, schema: Schema) -> Keys:
    """Keys that are equal for rows that are equal apart from their ids."""
    if frame.index.name == _KEYS:
        return frame.index.to_numpy()
    return row_keys(frame.drop(columns=schema.row_labels, errors="ignore"))


def content_index(block: pd.DataFrame, schema: Schema) -> "pd.Index[int]":
    """An index for a conformed block, which spares `content_keys` its work from then on."""
    keys = content_keys(block, schema) if schema.row_labels else block_keys(block)
    return pd.Index(keys, name=_KEYS)


def split_columns(schema: Schema, options: Options) -> Names:
    """The column of a group split, or those of a time split as in `time:year+month`."""
    asked, names = options.split_column, [column.name for column in schema.columns]
    if not asked:
        return ()
    is_list = options.split_method == "time" and not matching(asked, names)
    return tuple(
        find_column(one, names, "--split") for one in (asked.split("+") if is_list else [asked])
    )


def stems(ids: "pd.Series[str]") -> "pd.Series[str]":
    return ids.str.replace(COUNT_SUFFIX, "", regex=True)


def groups_of(frame: pd.DataFrame, schema: Schema, options: Options) -> "pd.Series[Any]":
    """Here and below, a split without a column reads each row's place from the index."""
    if options.run_length:
        return pd.Series(frame.index.to_numpy() // options.run_length, name=options.split)
    name = split_columns(schema, options)[0]
    is_replicated = schema.is_replicated and name == schema.subject
    return stems(decoded(frame[[name]])[name]) if is_replicated else frame[name]


def _times(frame: pd.DataFrame, columns: Names) -> Floats:
    if not columns:
        return frame.index.to_numpy(float)
    return times_of(decoded(frame[list(columns)]), columns)


def fold_groups(frame: pd.DataFrame, schema: Schema, options: Options) -> Indices | None:
    """Which training rows share a fold: those of one group, or of one stretch of time."""
    if options.split_method == "group":
        return pd.factorize(groups_of(frame, schema, options), use_na_sentinel=False)[0]
    if options.split_method != "time":
        return None
    times = pd.Series(_times(frame, split_columns(schema, options)))
    # A few long periods, such as four years of days, are cut in the order of their rows.
    ties: Literal["min", "first"] = "min" if times.nunique() >= FEWEST_FOLDS else "first"
    earlier = times.rank(method=ties, na_option="top").to_numpy(int) - 1
    return np.asarray(earlier * TIME_FOLDS // len(earlier))


def held_out(frame: pd.DataFrame, schema: Schema, options: Options, is_sample: bool) -> Mask:
    """The test rows of a split by group or by time, in a table or in a large one's sample."""
    if is_sample or options.split_method == "time":
        return RowRule.of(frame, schema, options).is_test(frame)
    labels = frame[schema.target] if schema.task == "classification" else None
    return _by_group(groups_of(frame, schema, options), labels, options)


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
    columns = split_columns(schema, options)
    stratified, lone_classes, few_distinct, undated = False, 0, False, None
    method: Method
    if options.split_method in ("group", "time"):
        method = "time" if options.split_method == "time" else "group"
        is_test = held_out(frame, schema, options, is_sample=False)
        if method == "time":
            undated = int(frame[list(columns)].isna().any(axis=1).sum())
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
    test_only = () if labels is None else only_in(labels[is_test], labels[~is_test])
    return is_test, Split(
        len(frame) - test, test, method, "+".join(columns) or None, stratified, lone_classes,
        repeats, twins, bool(few_distinct), test_only, undated,
    )  # fmt: skip


def only_in(labels: "pd.Series[str]", others: "pd.Series[str]") -> tuple[str, ...]:
    return tuple(sorted(set(labels.unique()) - set(others.unique())))


def _at_random(
    units: Indices, labels: "pd.Series[str] | None", options: Options
) -> tuple[Mask, bool, int]:
    """`train_test_split` over the numbered units; rows of one unit follow it."""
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
    if strata is None:
        test = next(draws.shuffled(len(pool), options.test_size, options.seed))
    else:
        test = draws.stratified(strata, options.test_size, options.seed)
    return np.isin(units, pool[test]), strata is not None, lone


def _class_codes(labels: "pd.Series[str]") -> Indices:
    """Classes numbered as scikit-learn would: in numeric order if the labels are numbers."""
    codes, names = pd.factorize(labels, sort=True)
    numbers = pd.to_numeric(names.to_numpy(object), errors="coerce")
    return codes if np.isnan(numbers).any() else np.argsort(np.argsort(numbers))[codes]


def _by_group(groups: "pd.Series[str]", labels: "pd.Series[str] | None", options: Options) -> Mask:
    """The first draw of `GroupShuffleSplit` that is sound, or else its very first."""
    codes, names = pd.factorize(groups, sort=True, use_na_sentinel=False)
    if np.ceil(options.test_size * len(names)) >= len(names):
        raise InputError(
            f"'{groups.name}' has too few groups ({len(names)}) to hold some out. "
            "Change --split, or leave it out."
        )
    classes = np.zeros(len(codes), int) if labels is None else pd.factorize(labels)[0]
    sizes = np.bincount(classes)
    common = sizes >= COMMON_CLASS * len(codes)

    def is_sound(is_test: Mask) -> bool:
        tested = np.bincount(classes[is_test], minlength=len(sizes))
        on_both_sides = (tested > 0) & (tested < sizes)
        return is_near_share(is_test, options) and bool(on_both_sides[common].all())

    drawn = islice(draws.shuffled(len(names), options.test_size, options.seed), GROUP_DRAWS)
    splits = (np.isin(codes, held) for held in drawn)
    first = next(splits)
    return next(filter(is_sound, chain([first], splits)), first)


def is_near_share(is_test: Mask, options: Options) -> bool:
    """Whether about as many rows are held out as were asked for."""
    share, asked = float(is_test.mean()), options.test_size
    return asked / 3 < share < min(2 * asked, (1 + asked) / 2)


def _first_test_time(times: Floats, options: Options) -> float:
    """Rows of one time stay together."""
    ordered = np.sort(times[~np.isnan(times)])
    later = ordered[len(ordered) - int(np.ceil(options.test_size * len(ordered))) :]
    later = later[later > ordered[:1]]
    if not len(later):
        raise InputError(
            f"Every row has the same '{options.split_column}'. Split by another column."
        )
    return float(later[0])


@dataclass(frozen=True)
class RowRule:
    """The split of a large table: each row's side follows from that row alone."""

    schema: Schema
    options: Options
    columns: Names
    first_test_time: float | None

    @classmethod
    def of(cls, sample: pd.DataFrame, schema: Schema, options: Options) -> "RowRule":
        columns, cut = split_columns(schema, options), None
        if options.split_method == "time":
            cut = _first_test_time(_times(sample, columns), options)
        return cls(schema, options, columns, cut)

    @property
    def method(self) -> Method:
        return "hash" if not self.columns else "group" if self.first_test_time is None else "time"

    def is_test(self, frame: pd.DataFrame) -> Mask:
        if self.first_test_time is not None:
            return _times(frame, self.columns) >= self.first_test_time
        if self.columns:
            keys = row_keys(groups_of(frame, self.schema, self.options).to_frame())
        else:
            keys = content_keys(frame, self.schema)
        return reseeded(keys, self.options.seed) / 2.0**64 < self.options.test_size

    def training(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame[~self.is_test(frame)]

    def testing(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame[self.is_test(frame)]
