"""Whether equal rows are copies of one observation, or separate ones that look the same."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from kddreport.core.arrays import Indices, Mask
from kddreport.core.decision import Decision
from kddreport.stats.sampling import thinned
from kddreport.tables.hashing import Keys
from kddreport.tables.schema import Schema
from kddreport.tables.split import content_keys

NEARLY_ALL = 0.9
MOST_COLUMNS = 60
MOST_OMITTED = 8
PROBES = 80
PASTED = 12
FEWEST_RARE = 10
MOST_NEIGHBOURS = 5_000


@dataclass(frozen=True)
class EqualRows:
    content: pd.DataFrame
    numbers: Indices
    """The same for rows that are equal."""
    names: pd.DataFrame
    """The ids that are words, which a copy would have copied too."""

    @cached_property
    def sizes(self) -> Indices:
        """For each row, how many are like it."""
        return np.bincount(self.numbers)[self.numbers]

    @cached_property
    def is_repeat(self) -> Mask:
        return pd.Series(self.numbers).duplicated().to_numpy()

    @cached_property
    def codes(self) -> Indices:
        """One row a column. A coarse one that another determines, as a square is, is left out."""
        coded = [pd.factorize(cells, use_na_sentinel=False)[0] for _, cells in self.content.items()]
        kept: list[Indices] = []
        probes = thinned(np.flatnonzero(~self.is_repeat), MOST_NEIGHBOURS, 0)
        for codes in sorted(_with_indicators_joined(coded), key=lambda codes: -codes.max()):
            coarse = (one for one in kept if one.max() < self.numbers.max() / 2)
            if not any(_determines(one[probes], codes[probes]) for one in coarse):
                kept.append(codes)
        return np.array(kept, np.int32)

    def rarer_half(self) -> "EqualRows":
        """The rows whose values are the least usual, and which chance would hardly repeat."""
        distinct = ~self.is_repeat
        usual = sum(np.log(np.bincount(one[distinct])[one]) for one in self.codes)
        rare = usual <= np.median(np.asarray(usual)[distinct])
        return EqualRows(self.content[rare], pd.factorize(self.numbers[rare])[0], self.names[rare])


def _with_indicators_joined(coded: list[Indices]) -> list[Indices]:
    """Neighbouring flags that are never on together are the levels of one category."""
    joined: list[Indices] = []
    is_open = False
    for codes in coded:
        on = codes == (codes.mean() < 0.5)
        if (is_flag := codes.max() == 1) and is_open and not joined[-1][on].any():
            joined[-1] = joined[-1] + on * (joined[-1].max() + 1)
        else:
            joined.append(on.astype(int) if is_flag else codes)
        is_open = is_flag
    return joined


def _determines(one: Indices, other: Indices) -> bool:
    image = np.zeros(one.max() + 1, int)
    image[one] = other
    return bool((image[one] == other).all())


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


def named_apart(rows: EqualRows) -> bool:
    """Each has a name of its own, as two species with the same traits have."""
    pairs = (pd.DataFrame({0: rows.numbers, 1: names.array}) for _, names in rows.names.items())
    return any(one.duplicated().sum() <= (1 - NEARLY_ALL) * rows.is_repeat.sum() for one in pairs)


def by_chance(rows: EqualRows) -> bool:
    if rows.content.shape[1] > MOST_COLUMNS:
        return False
    if as_many_when_shuffled(rows):
        return True
    near = nearly_equal(rows) / rows.is_repeat.sum()
    is_likely = near >= 2 or (near >= 0.25 and in_crowded_places(rows))
    return is_likely and not in_rare_rows_too(rows)


def in_rare_rows_too(rows: EqualRows) -> bool:
    """Rows of zeros may repeat by chance, and hide that the detailed ones were copied."""
    rare = rows.rarer_half()
    repeats = rare.is_repeat.sum()
    return bool(repeats >= max(FEWEST_RARE, rows.is_repeat.sum() / 4, 4 * nearly_equal(rare)))


def as_many_when_shuffled(rows: EqualRows) -> bool:
    """Shuffling each column leaves the repeats of a few coarse columns, but no copies."""
    shuffled = np.random.default_rng(0).permuted(rows.codes, axis=1)
    return bool(_repeats(_cell_keys(shuffled).sum(axis=0)) >= rows.is_repeat.sum() / 2)


def nearly_equal(rows: EqualRows) -> int:
    """Chance, among related columns too, makes more rows that differ in one cell than in none."""
    cells = _cell_keys(rows.codes)
    keys, equal = cells.sum(axis=0), int(rows.is_repeat.sum())
    finest = np.argsort(-rows.codes.max(axis=1), kind="stable")[:MOST_OMITTED]
    near = [_repeats(keys - cells[at]) - equal for at in finest]
    return sum(near) + min(near) * (len(cells) - len(near))


def in_crowded_places(rows: EqualRows) -> bool:
    """Chance repeats the rows that many others resemble. Copying takes any row."""
    distinct = np.flatnonzero(~rows.is_repeat)
    others = rows.codes[:, thinned(distinct, MOST_NEIGHBOURS, 0)]
    few_cells = max(1, round(len(others) / 6))

    def crowding(among: Indices) -> float:
        probes = rows.codes[:, thinned(among, PROBES, 0)].T
        differences = ((others != probe[:, None]).sum(axis=0) for probe in probes)
        return 1 + float(np.mean([((one > 0) & (one <= few_cells)).sum() for one in differences]))

    return crowding(np.flatnonzero(rows.is_repeat)) >= 2 * crowding(distinct)


def _cell_keys(codes: Indices) -> Keys:
    """Their sum is a row's key, so leaving a column out costs one subtraction."""
    weights = np.random.default_rng(0).integers(2**64, size=(len(codes), 1), dtype=np.uint64)
    return np.asarray(codes.astype(np.uint64) * weights)


def _repeats(keys: Keys) -> int:
    return len(keys) - len(pd.unique(keys))


# Each explains equal rows without copying.
EXCUSES: dict[str, Callable[[EqualRows], bool]] = {
    "equal-in-gaps": equal_in_gaps,
    "named-apart": named_apart,
    "by-chance": by_chance,
    "common-row": common_row,
}


def _are_pasted(rows: EqualRows) -> bool:
    """A long stretch of rows comes again in its order."""
    follows = rows.is_repeat[1:] & (np.diff(rows.numbers) == 1)
    return bool((np.convolve(follows, np.ones(PASTED), "valid") == PASTED).any())


def _share_ids(rows: EqualRows, ids: pd.DataFrame) -> bool:
    """Most repeats have their twin's id too, though ids otherwise tell the rows apart."""
    repeats = rows.is_repeat.sum()
    fine = (
        cells for _, cells in ids.items() if cells.nunique() >= NEARLY_ALL * (len(ids) - repeats)
    )
    pairs = (pd.DataFrame({0: rows.numbers, 1: cells.array}).dropna() for cells in fine)
    return any(one.duplicated().sum() > repeats / 2 for one in pairs)


def judge_copies(frame: pd.DataFrame, schema: Schema) -> Decision | None:
    """`None` if no two rows are equal. The frame is conformed."""
    numbers, distinct = pd.factorize(content_keys(frame, schema))
    if len(distinct) == len(frame) or len(schema.row_labels) == frame.shape[1]:
        return None
    ids = frame[schema.row_labels].select_dtypes(exclude="number")
    worded = [name for name in ids if ids[name][:PROBES].str.contains(r"\d").mean() < 0.5]
    rows = EqualRows(frame.drop(columns=schema.row_labels), numbers, ids[worded])
    evidence = {"repeats": len(frame) - len(distinct)}
    are_copies = _are_pasted(rows) or _share_ids(rows, frame[schema.row_labels])
    excuses = (sign for sign, holds in EXCUSES.items() if holds(rows))
    if not are_copies and (excuse := next(excuses, None)):
        return Decision("copies", excuse, (), evidence, False, {"split": "distinct"})
    return Decision("copies", "beyond-chance", (), evidence, True, {"split": "plain"})
