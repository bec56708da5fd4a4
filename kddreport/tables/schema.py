"""What each column is for, and bringing any block of the table into that form."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, cast

import numpy as np
import pandas as pd
import pyarrow as pa

from kddreport.core.arrays import Floats
from kddreport.core.options import CHOOSABLE, Options, Task
from kddreport.errors import InputError
from kddreport.tables.blanks import UNTICKED, checkboxes, is_rate_of_nothing
from kddreport.tables.cells import assemble, places_of
from kddreport.tables.coded import as_column, decoded, with_labels
from kddreport.tables.codes import missing_codes
from kddreport.tables.identifiers import MOST_CODES
from kddreport.tables.labels import respelt, spellings
from kddreport.tables.names import find_column, likely_targets, quoted
from kddreport.tables.numbers import Mark, number_text, read_number
from kddreport.tables.ratings import Ratings, is_answered, worded_ratings
from kddreport.tables.roles import (
    MOST_LABELS,
    Column,
    NumberSummaries,
    Role,
    number_roles,
    text_role,
)
from kddreport.tables.source import Source
from kddreport.tables.vocabulary import Name

__all__ = ["Column", "Role", "Schema", "infer_schema", "missing_target_error"]

Codes = Mapping[str, tuple[float, ...]]

MOST_NUMBERED_CLASSES = 5


@dataclass(frozen=True)
class Schema:
    columns: tuple[Column, ...]
    target: str | None
    task: Task | None
    missing_codes: Codes
    """By column, the codes such as -999 that were detected and count as missing."""
    declared_missing: Codes = field(default_factory=dict)
    """The numbers that the user declared missing."""
    labels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For flags, categories and classes that are text, the spelling of each label."""
    ratings: Ratings = field(default_factory=dict)
    """For measures that are written as words, the number of each label."""
    blank_is_zero: tuple[str, ...] = ()
    """The columns in which a blank means no, or none."""
    subject: str | None = None
    """The column that says whose row it is, where subjects have several."""
    is_replicated: bool = False
    """The subject's id ends in a count of its rows, as 309_1 does, which the split ignores."""
    has_copies: bool = False
    """Equal rows are one observation, and so count once in every test."""

    def named(self, *roles: Role) -> list[str]:
        return [column.name for column in self.columns if column.role in roles]

    @property
    def row_labels(self) -> list[str]:
        """The ids in which copies of a row may differ. Two subjects' rows are never copies."""
        return [name for name in self.named("id") if name != self.subject or self.is_replicated]

    def with_columns(self, changed: Iterable[Column]) -> Self:
        by_name = {column.name: column for column in changed}
        return replace(self, columns=tuple(by_name.get(one.name, one) for one in self.columns))

    def conform(self, frame: pd.DataFrame, coded: bool = False) -> pd.DataFrame:
        """A block with its codes missing, and its flags, categories and classes as labels."""
        frame = self._with_blanks_as_zero(self._with_ratings_as_numbers(frame))
        is_number = (frame.dtypes == "float64").to_numpy()
        names, labelled = frame.columns, frame.columns.isin(self._labelled)
        has_codes = names.isin([*self.missing_codes, *self.declared_missing])
        if not (is_number & (labelled | has_codes)).any():
            found = {name: self._respelt(name, pa.array(frame[name])) for name in names[labelled]}
            wrong = {name: as_column(new) for name, new in found.items() if new is not None}
            return _with_columns(frame, wrong)

        numbers = frame.loc[:, is_number].to_numpy(np.float64).T
        for missing in (self.missing_codes, self.declared_missing):
            codes = {name: missing[name] for name in missing.keys() - self.blank_is_zero}
            numbers = _without(numbers, list(names[is_number]), codes)
        texts = {}
        for place in places_of(~is_number):
            column = pa.array(frame.iloc[:, place])
            labels = self._respelt(names[place], column) if labelled[place] else None
            texts[place] = column if labels is None else labels
        flags = numbers[labelled[is_number]]
        indices, values = pd.factorize(flags.ravel())
        words = pa.array([*map(number_text, values), None], pa.large_string())
        for place, row in zip(
            places_of(is_number & labelled), indices.reshape(flags.shape), strict=True
        ):
            places = row % len(words)
            texts[place] = with_labels(places, words) if coded else words.take(places)
        measures = numbers[~labelled[is_number]]
        return assemble(names, measures, places_of(is_number & ~labelled), texts, frame.index)

    def _with_ratings_as_numbers(self, frame: pd.DataFrame) -> pd.DataFrame:
        numbers = {}
        for name, steps in self.ratings.items():
            if name in frame and frame[name].dtype != "float64":
                codes, labels = frame[name].array.factorize()
                known = respelt(labels.tolist(), tuple(steps))
                values = [*(steps.get(label, np.nan) for label in known), np.nan]
                numbers[name] = np.array(values)[codes]
        return _with_columns(frame, numbers)

    def _with_blanks_as_zero(self, frame: pd.DataFrame) -> pd.DataFrame:
        filled = {
            name: decoded(frame[[name]])[name].fillna(0 if frame[name].dtype == float else UNTICKED)
            for name in self.blank_is_zero
            if name in frame and frame[name].hasnans
        }
        return _with_columns(frame, filled)

    @cached_property
    def _labelled(self) -> list[str]:
        classes = self.named("target") if self.task == "classification" else []
        return self.named("flag", "category") + classes

    def _respelt(self, name: str, column: pa.Array | pa.ChunkedArray) -> pa.Array | None:
        """`None` if every label is spelt right already."""
        whole = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
        encoded = whole.dictionary_encode()
        found = encoded.dictionary.to_pylist()
        right = respelt(found, self.labels.get(name, ()))
        if right == found:
            return None
        spelt = pa.DictionaryArray.from_arrays(encoded.indices, pa.array(right, pa.large_string()))
        return spelt if pa.types.is_dictionary(column.type) else spelt.dictionary_decode()


def infer_schema(rows: pd.DataFrame, source: Source, options: Options) -> Schema:
    """From the whole table, or from a uniform sample of a large one."""
    names = source.columns
    target = None
    if options.target is not None:
        advice = "" if options.target in names else _target_advice(rows)
        target = find_column(options.target, names, "--target", advice)
    is_number = (rows.dtypes == "float64").to_numpy()
    numeric = list(rows.columns[is_number])
    styles = source.styles
    declared = _numbers_by_column(styles.missing, numeric, styles.decimal)
    numbers = NumberSummaries(
        _without(rows.loc[:, is_number].to_numpy(np.float64).T, numeric, declared)
    )
    real = _numbers_by_column(styles.not_missing, numeric, styles.decimal)
    codes = {
        name: kept
        for name, found in missing_codes(numbers.ordered, numbers.highest, numeric, target).items()
        if (kept := tuple(code for code in found if code not in real.get(name, ())))
    }
    if codes:
        numbers = NumberSummaries(_without(numbers.values, numeric, codes))

    # R and pandas write their row names before the first column proper.
    leading = names[: 2 if Name(names[0]).is_saved_index else 1]
    found = {one.name: one for one in number_roles(numbers, numeric, leading, source.raw.hints)}
    labels, tallies = {}, {}
    for name in rows.columns[~is_number]:
        counted = pa.array(rows[name]).drop_null().value_counts()
        counts = dict(zip(counted.field(0).to_pylist(), counted.field(1).to_pylist(), strict=True))
        labels[name] = tuple(spellings(counts) if len(counts) <= MOST_LABELS else counts)
        tallies[name] = counts
        is_date = styles.columns[name].kind == "date"
        found[name] = text_role(name, labels[name], counts.values(), len(rows), is_date)

    task = None
    if target is not None:
        place = numeric.index(target) if target in numeric else None
        task, found[target] = _target(found[target], numbers, place, labels, options.task)
    boxes = checkboxes(
        rows, [name for name in found if found[name].role == "constant" and name not in codes]
    )
    measures = [name for name in numeric if found[name].role == "measure"]
    rates = [name for name in measures if is_rate_of_nothing(name, rows, measures)]
    for name in boxes:
        found[name] = Column(name, "flag", "a checkbox: one value, or blank for no")
    labels |= {name: (UNTICKED, *labels[name]) for name in boxes if name in labels}
    guessed = dict(found)
    _apply_choices(found, set(numeric), source, options, target)
    worded = [name for name in labels if found[name] is guessed[name]]
    ratings = worded_ratings(
        {name: labels[name] for name in worded if found[name].role == "category"}
    )
    ratings = {name: one for name, one in ratings.items() if is_answered(tallies[name])}
    for name, steps in ratings.items():
        lowest, *_, highest = steps
        found[name] = Column(name, "measure", f"a rating, from '{lowest}' up to '{highest}'")
    kept_labels = {
        name: known
        for name, known in labels.items()
        if found[name].role in ("flag", "category", "target")
    }
    columns = tuple(found[name] for name in names)
    return Schema(columns, target, task, codes, declared, kept_labels, ratings, (*boxes, *rates))


def missing_target_error(rows: pd.DataFrame, source: Source) -> InputError:
    return InputError(
        f"Name the column to predict with --target. {_target_advice(rows)} "
        f"The columns of {source.name} are {quoted(source.columns)}."
    )


def _with_columns(frame: pd.DataFrame, columns: Mapping[str, Any]) -> pd.DataFrame:
    """The very same frame, if there are none."""
    changed = frame.copy(deep=False) if columns else frame
    for name, column in columns.items():
        changed[name] = column
    return changed


def _target_advice(rows: pd.DataFrame) -> str:
    likely = [name for name in likely_targets(list(rows.columns)) if rows[name].nunique() > 1]
    return f"The target may be {quoted(likely, 'or')}." if likely else ""


def _numbers_by_column(
    values: Mapping[str, Sequence[str]], names: Sequence[str], decimal: Mark
) -> Codes:
    read = {
        name: tuple(number.value(decimal) for text in texts if (number := read_number(text)))
        for name, texts in values.items()
    }
    return {name: both for name in names if (both := read.get("", ()) + read.get(name, ()))}


def _without(values: Floats, names: Sequence[str], codes: Codes) -> Floats:
    """A matrix of columns by rows with its codes as NaN."""
    values = values.copy() if codes else values
    for row, name in zip(values, names, strict=True) if codes else ():
        for code in codes.get(name, ()):
            row[row == code] = np.nan
    return values


def _target(
    column: Column,
    numbers: NumberSummaries,
    place: int | None,
    labels: Mapping[str, Sequence[str]],
    asked: Task | None,
) -> tuple[Task, Column]:
    name = column.name
    if column.role == "empty":
        held = (
            "numbers. Leave out --task regression, or name"
            if asked == "regression"
            else "values. Name"
        )
        raise InputError(f"The target '{name}' holds no {held} another column with --target.")
    distinct = len(labels[name]) if place is None else int(numbers.distinct[place])
    is_named = Name(name).is_kind or Name(name).matches("label|etiqueta|类别|标签")
    most = (
        MOST_CODES
        if is_named or (place is not None and _is_dealt(numbers, place))
        else MOST_NUMBERED_CLASSES
    )
    is_classes = place is None or (numbers.whole[place] and distinct <= most)
    task = asked or ("classification" if is_classes else "regression")
    what = (
        f"{distinct:,} classes" if task == "classification" else f"a number, {distinct:,} different"
    )
    return task, Column(name, "target", f"the target: {what}")


def _is_dealt(numbers: NumberSummaries, place: int) -> bool:
    """Only a design gives each value the same count of rows."""
    if numbers.distinct[place] > MOST_CODES:
        return False
    counts = np.unique(numbers.ordered[place, : numbers.filled[place]], return_counts=True)[1]
    return bool(counts.min() >= 10 and np.ptp(counts) <= 1)


def _apply_choices(
    found: dict[str, Column],
    numeric: set[str],
    source: Source,
    options: Options,
    target: str | None,
) -> None:
    """Overrule what was inferred with what the user asked for."""
    names = source.columns

    def chosen(asked: str, option: str) -> str:
        name = find_column(asked, names, option)
        if name == target and option != "--include":
            remedy = (
                "Use --task to say what it holds." if option == "--role" else "Name another column."
            )
            raise InputError(f"{option} names '{name}', which is the target. {remedy}")
        return name

    included = {chosen(name, "--include") for name in options.include}
    text = options.text and find_column(options.text, names, "--text")
    if text and found[text].role in ("flag", "category"):
        found[text] = Column(text, "text", "named by --text")
    kept = {find_column(name, names, "--keep-column") for name in options.keep_column}
    for option, wanted in (("--include", included), ("--keep-column", kept)):
        for name in wanted & numeric:
            if found[name].role in ("id", "date"):
                found[name] = Column(name, "measure", f"named by {option}")
    roles = {chosen(name, "--role"): role for name, role in options.role.items()}
    for name, role in roles.items():
        if role not in CHOOSABLE:
            raise InputError(f"--role cannot be '{role}'. Choose from: {', '.join(CHOOSABLE)}.")
        if role == "measure" and found[name].role == "empty":
            raise InputError(
                f"Column '{name}' holds no numbers, so --role cannot make it a measure."
            )
        found[name] = Column(name, cast(Role, role), "set by --role")

    reasons = {
        name: "not named by --include" for name in names if included and name not in included
    }
    reasons |= {chosen(name, "--exclude"): "named by --exclude" for name in options.exclude}
    for name, reason in reasons.items():
        if found[name].role not in ("id", "constant", "empty", "target"):
            found[name] = Column(name, "excluded", reason)
