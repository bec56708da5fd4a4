"""The role that a column's name and values suggest, with the reason."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from kddreport.core.arrays import Floats
from kddreport.tables.identifiers import (
    is_named_as_code,
    is_named_as_id,
    is_named_as_kind,
    why_date,
    why_id,
)
from kddreport.tables.names import is_unnamed
from kddreport.tables.raw import Hint

Role = Literal[
    "measure", "flag", "category", "id", "constant", "empty", "date", "text", "target", "excluded"
]


@dataclass(frozen=True)
class Column:
    name: str
    role: Role
    reason: str
    looks_like_code: bool = False


class Numbers:
    """Summaries of all numeric columns at once. `values` has one row a column."""

    def __init__(self, values: Floats) -> None:
        self.values = values
        self.ordered = np.sort(values, axis=1)
        self.filled = values.shape[1] - np.isnan(values).sum(axis=1)
        self.distinct = (self.ordered[:, 1:] > self.ordered[:, :-1]).sum(axis=1) + (self.filled > 0)
        self.highest = np.fmax.reduce(values, axis=1, initial=-np.inf)
        self.fractions = (np.floor(values) < values).sum(axis=1)
        self.whole = self.fractions == 0


def number_roles(
    numbers: Numbers, names: Sequence[str], first: str, hints: Mapping[str, Hint]
) -> list[Column]:
    columns = []
    for place, name in enumerate(names):
        distinct = int(numbers.distinct[place])
        if hints.get(name) == "index":
            column = Column(name, "id", "the table's index")
        elif is_unnamed(name) and 0 < numbers.filled[place] < numbers.values.shape[1] / 4:
            column = Column(name, "text", "no name and mostly empty, like sums beside the table")
        elif distinct < 3:
            column = _few_values(name, distinct)
        elif numbers.whole[place]:
            values = numbers.values[place]
            column = _whole(name, values[~np.isnan(values)], distinct, name == first, hints)
        elif numbers.fractions[place] <= numbers.filled[place] / 50 and is_named_as_id(name):
            column = Column(name, "id", "named as an id, with nearly all numbers whole")
        else:
            column = Column(name, "measure", f"numbers, {distinct:,} different")
        columns.append(column)
    return columns


def text_role(name: str, labels: Sequence[str], filled: int, rows: int, is_date: bool) -> Column:
    distinct = len(labels)
    are_marks = all(len(label) <= 5 and label.islower() for label in labels)
    if is_unnamed(name) and 0 < filled < rows * (0.9 if are_marks else 0.5):
        return Column(name, "text", "no name and often empty, like footnote marks")
    if is_date and distinct > 1:
        return Column(name, "date", f"dates or times, {distinct:,} different")
    if distinct < 3:
        return _few_values(name, distinct)
    if is_named_as_id(name):
        return Column(name, "id", f"named as an id, with {distinct:,} different labels")
    length = sum(map(len, labels[:1000])) / len(labels[:1000])
    if distinct >= 0.9 * filled and filled >= max(6, rows / 2) and length <= 50:
        return Column(name, "id", "a different label in nearly every row")
    if distinct <= 12 or distinct <= min(filled / 2, max(100, filled / 20), 1000):
        return Column(name, "category", f"{distinct:,} labels")
    return Column(name, "text", f"{distinct:,} different texts, too many for categories")


def _few_values(name: str, distinct: int) -> Column:
    if distinct == 2:
        return Column(name, "flag", "two values")
    return Column(name, "constant", "one value") if distinct else Column(name, "empty", "no values")


def _whole(
    name: str, values: Floats, distinct: int, is_first: bool, hints: Mapping[str, Hint]
) -> Column:
    if reason := why_date(name, values.min(), values.max()):
        return Column(name, "date", reason)
    if reason := why_id(name, is_first, values, distinct):
        return Column(name, "id", reason)
    reason = f"whole numbers, {distinct:,} different"
    if hints.get(name) == "code":
        return Column(name, "measure", f"{reason}; the file labels them as categories", True)
    in_a_row = values.min() in (0, 1) and values.max() - values.min() < distinct
    is_short_list = in_a_row and distinct <= 4 and len(values) >= 30
    if is_short_list or (distinct <= 60 and (is_named_as_code(name) or is_named_as_kind(name))):
        return Column(name, "measure", f"{reason}; they may be codes", True)
    return Column(name, "measure", reason)
