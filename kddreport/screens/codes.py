"""Numbers that only other columns show to be labels."""

from collections.abc import Callable, Iterator

import numpy as np

from kddreport.core.decision import Decision, Topic
from kddreport.screens.fields import Field, Fields
from kddreport.tables.roles import Column

FEWEST_ROWS = 30


def numbers_labels(field: Field, fields: Fields) -> Field | None:
    """It is one-to-one with a text column. So is a country's area, which leaves wide gaps."""
    assert field.numbers is not None
    if field.levels < 0.5 * (np.nanmax(field.numbers) - np.nanmin(field.numbers) + 1):
        return None
    twins = (
        other
        for other in fields
        if other.numbers is None and other.role != "date" and other.levels == field.levels
    )
    return next(
        (one for one in twins if one.is_constant_within(field) and field.is_constant_within(one)),
        None,
    )


def counter_within_groups(field: Field, fields: Fields) -> Field | None:
    """It counts 1, 2, 3 down the rows of each group."""
    values = field.numbers
    assert values is not None
    first = np.nanmin(values)
    if first not in (0, 1) or np.isin(np.diff(values), (0, *range(2, 10))).mean() > 0.2:
        return None
    for group in fields:
        if group is not field and group.role in ("id", "category", "text") and group.levels > 2:
            later, earlier = group.pairs
            counts_on = values[later] == values[earlier] + 1
            if len(later) >= FEWEST_ROWS / 2 and counts_on.mean() >= 0.95:
                return group
    return None


SIGNS: dict[str, tuple[Callable[[Field, Fields], Field | None], str]] = {
    "numbers-labels": (numbers_labels, "numbers the labels of '{}'"),
    "counter-within-groups": (counter_within_groups, "counts the rows of each '{}'"),
}


def hidden_ids(fields: Fields) -> Iterator[tuple[Column, Decision]]:
    for field in filter(_may_be_label, fields):
        for sign, (rule, reason) in SIGNS.items():
            if other := rule(field, fields):
                column = Column(field.name, "id", reason.format(other.name))
                yield column, about(column, "id", sign, other=other.name)
                break


def about(column: Column, topic: Topic, sign: str, **evidence: float | str) -> Decision:
    """The decision that gave a number its role, or raised a doubt and left it a measure."""
    taken = column.role != "measure"
    otherwise = "measure" if taken else "date" if topic == "calendar" else "category"
    overrule = {"role": (f"{column.name}={otherwise}",)}
    return Decision(topic, sign, (column.name,), evidence, taken, overrule)


def _may_be_label(field: Field) -> bool:
    if field.role != "measure" or not field.is_whole or field.filled < FEWEST_ROWS:
        return False
    return not (field.said.is_quantity or field.said.is_occasion)
