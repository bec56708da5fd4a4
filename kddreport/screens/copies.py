"""Whether equal rows are copies of one observation, or separate ones that look the same."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from kddreport.core.arrays import Indices, Mask
from kddreport.core.decision import Decision
from kddreport.tables.hashing import row_keys
from kddreport.tables.schema import Schema
from kddreport.tables.split import content_keys

NEARLY_ALL = 0.9
MOST_COLUMNS = 60
MOST_OMITTED = 8


@dataclass(frozen=True)
class EqualRows:
    content: pd.DataFrame
    numbers: Indices
    """The same for rows that are equal."""

    @cached_property
    def sizes(self) -> Indices:
        """For each row, how many are like it."""
        return np.bincount(self.numbers)[self.numbers]

    @cached_property
    def is_repeat(self) -> Mask:
        return pd.Series(self.numbers).duplicated().to_numpy()

    @cached_property
    def codes(self) -> Indices:
        """One row a column. More columns than these would only make chance rarer still."""
        some = self.content.iloc[:, :MOST_COLUMNS]
        return np.array([pd.factorize(cells)[0] for _, cells in some.items()])


def common_row(rows: EqualRows) -> bool:
    """A few rows occur far more often than the rest, as defaults and all-zero rows do."""
    is_common = rows.sizes >= 10 * np.median(np.bincount(rows.numbers))
    return bool(is_common[rows.is_repeat].mean() >= NEARLY_ALL)


def equal_in_gaps(rows: EqualRows) -> bool:
    """They lack a value that most rows have, and which might have told them apart."""
    gaps = rows.content.isna().to_numpy()
    lacks = np.asarray(gaps[:, gaps.mean(axis=0) < 0.5].any(axis=1))
    complete = rows.is_repeat[~lacks].mean() if not lacks.all() else np.inf
    return bool(complete < 0.25 * rows.is_repeat.mean() and lacks[rows.is_repeat].mean() >= 0.75)


def by_chance(rows: EqualRows) -> bool:
    return _as_many_when_shuffled(rows) or _many_more_nearly_equal(rows)


def _as_many_when_shuffled(rows: EqualRows) -> bool:
    """Shuffling each column leaves the repeats of a few coarse columns, but no copies."""
    if rows.content.shape[1] > MOST_COLUMNS:
        return False
    shuffled = np.random.default_rng(0).permuted(rows.codes, axis=1)
    return bool(_repeats(shuffled) >= rows.is_repeat.sum() / 2)


def _many_more_nearly_equal(rows: EqualRows) -> bool:
    """Chance, among related columns too, makes more rows that differ in one cell than in none."""
    if rows.content.shape[1] > MOST_COLUMNS:
        return False
    finest = np.argsort(-rows.codes.max(axis=1), kind="stable")[:MOST_OMITTED]
    enough = 3 * rows.is_repeat.sum()
    return any(_repeats(np.delete(rows.codes, at, axis=0)) >= enough for at in finest)


def _repeats(codes: Indices) -> int:
    keys = row_keys(pd.DataFrame(codes.T.astype(float)))
    return len(keys) - len(pd.unique(keys))


# Each explains equal rows without copying.
EXCUSES: dict[str, Callable[[EqualRows], bool]] = {
    "equal-in-gaps": equal_in_gaps,
    "by-chance": by_chance,
    "common-row": common_row,
}


def judge_copies(frame: pd.DataFrame, schema: Schema) -> Decision | None:
    """`None` if no two rows are equal. The frame is conformed."""
    numbers, distinct = pd.factorize(content_keys(frame, schema))
    if len(distinct) == len(frame) or len(schema.row_labels) == frame.shape[1]:
        return None
    rows = EqualRows(frame.drop(columns=schema.row_labels), numbers)
    evidence = {"repeats": len(frame) - len(distinct)}
    if excuse := next((sign for sign, holds in EXCUSES.items() if holds(rows)), None):
        return Decision("copies", excuse, (), evidence, False, {"split": "distinct"})
    return Decision("copies", "beyond-chance", (), evidence, True, {"split": "plain"})
