"""The role that a column's name and values suggest, with the reason."""

import heapq
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from kddreport.core.arrays import Floats, blocks
from kddreport.tables.identifiers import rule_for
from kddreport.tables.names import is_unnamed
from kddreport.tables.raw import Hint
from kddreport.tables.rounding import only_rounding
from kddreport.tables.vocabulary import Name, is_named_as_id
from kddreport.tables.whole_numbers import WholeNumbers

Role = Literal[
    "measure", "flag", "category", "id", "constant", "empty", "date", "text", "target", "excluded",
    "leak", "sparse", "repeat",
]  # fmt: skip
FEW_KINDS, COMMON_LABELS, MOST_LABELS = 6, 20, 5000
_CLOCK = re.compile(r"[0-2]\d[0-5]\d")


@dataclass(frozen=True)
class Column:
    name: str
    role: Role
    reason: str
    looks_like_code: bool = False
    rule: str | None = None
    """The rule of `identifiers.RULES` that gave the role or raised a doubt."""


class NumberSummaries:
    """Summaries of all numeric columns at once. `values` has one row a column."""

    def __init__(self, values: Floats) -> None:
        self.values = values
        self.ordered = np.sort(values, axis=1)
        self.filled = values.shape[1] - np.isnan(values).sum(axis=1)
        self.distinct = (self.ordered[:, 1:] > self.ordered[:, :-1]).sum(axis=1) + (self.filled > 0)
        self.distinct[only_rounding(values, self.distinct)] = 1
        self.highest = np.fmax.reduce(values, axis=1, initial=-np.inf)
        self.fractions = np.concatenate(
            [(np.floor(values[some]) < values[some]).sum(axis=1) for some in blocks(values)]
        )
        self.whole = self.fractions == 0


def number_roles(
    numbers: NumberSummaries,
    names: Sequence[str],
    leading: Sequence[str],
    hints: Mapping[str, Hint],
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
            low, high = numbers.ordered[place, 0], numbers.highest[place]
            column = _whole(
                WholeNumbers(
                    Name(name), values[~np.isnan(values)], distinct, low, high, name in leading
                )
            )
        elif numbers.fractions[place] <= numbers.filled[place] / 50 and is_named_as_id(name):
            column = Column(name, "id", "named as an id, nearly all whole", rule="named-as-id")
        else:
            column = Column(name, "measure", f"numbers, {distinct:,} different")
        columns.append(column)
    return columns


def text_role(
    name: str, labels: Sequence[str], counts: Collection[int], rows: int, is_date: bool
) -> Column:
    distinct, filled = len(labels), sum(counts)
    are_marks = all(len(label) <= 5 and label.islower() for label in labels)
    if is_unnamed(name) and 0 < filled < rows * (0.9 if are_marks else 0.5):
        return Column(name, "text", "no name and often empty, like footnote marks")
    is_clock = Name(name).has(r"\b(time|hora)$") and all(map(_CLOCK.fullmatch, labels))
    if (is_date or is_clock) and distinct > 1:
        return Column(name, "date", f"dates or times, {distinct:,} different")
    if distinct < 3:
        return _few_values(name, distinct)
    said = Name(name)
    is_few = distinct <= FEW_KINDS <= filled / 10 and not said.is_person
    is_worded = not re.search(r"\d", "".join(labels[:50]))
    names_kinds = (said.is_postal or said.is_id_of_kind or is_few) and is_worded
    if is_named_as_id(name) and not names_kinds:
        return Column(name, "id", f"named as an id, with {distinct:,} different labels")
    if said.is_personal_name:
        return Column(name, "id", "people's names")
    length = sum(map(len, labels[:1000])) / len(labels[:1000])
    if distinct >= 0.9 * filled and filled >= max(6, rows / 2) and length <= 50:
        return Column(name, "id", "a different label in nearly every row")
    if (
        distinct <= 12
        or distinct <= min(filled / 2, max(100, filled / 20), 1000)
        or _has_common(counts)
    ):
        return Column(name, "category", f"{distinct:,} labels")
    return Column(name, "text", f"{distinct:,} different texts, too many for categories")


def _has_common(counts: Collection[int]) -> bool:
    """A few brands may hold most rows, beside thousands of small ones. One default is no list."""
    first, *others = heapq.nlargest(COMMON_LABELS, counts)
    is_most = first + sum(others) > sum(counts) / 2 and sum(others) > sum(counts) / 3
    return is_most and len(counts) <= MOST_LABELS and others[-1] >= 5


def _few_values(name: str, distinct: int) -> Column:
    if distinct == 2:
        return Column(name, "flag", "two values")
    return Column(name, "constant", "one value") if distinct else Column(name, "empty", "no values")


def _whole(column: WholeNumbers) -> Column:
    name, rule = column.name.text, rule_for(column)
    reason = f"whole numbers, {column.distinct:,} different"
    if rule is None:
        return Column(name, "measure", reason)
    if rule.role == "measure":
        return Column(name, "measure", f"{reason}; {rule.reason}", rule.topic == "code", rule.name)
    return Column(name, rule.role, rule.reason, rule=rule.name)
