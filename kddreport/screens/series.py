"""Whether the rows are a series in time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from kddreport.core.arrays import Floats, Indices, medians
from kddreport.core.options import Names
from kddreport.screens.fields import FIRST_ROWS, Field, Fields
from kddreport.tables.timeline import is_time_of_day, time_values, times_of

FEWEST_PERIODS = 10
ALIKE = 0.7
"""The correlation of neighbouring rows from which a column moves with time."""
SMOOTH = 0.95
MOST_DATES = 4
MANY_GLIDING = 8
_FINER_PARTS = ("quarter", "month", "week", "day", "hour")


@dataclass(frozen=True)
class Clock:
    """Columns that together tell the time, the coarsest first."""

    parts: tuple[Field, ...]
    fields: Fields

    @property
    def names(self) -> Names:
        return tuple(part.name for part in self.parts)

    @cached_property
    def times(self) -> Floats:
        return times_of(self.fields.frame, self.names)

    @cached_property
    def periods(self) -> tuple[Floats, Indices]:
        """The times that occur, and the rows of each."""
        return np.unique(self.times[~np.isnan(self.times)], return_counts=True)

    @property
    def repeat_share(self) -> float:
        counts = self.periods[1]
        return self.fields.repeat_share(int(counts.sum()), len(counts))


def one_row_a_period(clock: Clock) -> bool:
    """The times fill a grid, which those of sign-ups and sales do not."""
    times, share = clock.periods[0], clock.fields.share
    if len(times) < FEWEST_PERIODS or clock.repeat_share > 0.05:
        return False
    if any(one.role == "id" and one.said.is_person and one.levels > 2 for one in clock.fields):
        return False
    gaps = np.diff(times)
    step = np.quantile(gaps, 0.1 * share)
    return bool((gaps <= 1.15 * step).mean() >= 0.6 or gaps.mean() * share <= 1.6 * step)


def in_time_order(clock: Clock) -> bool:
    """Rows that follow time at a steady pace, and resemble their neighbours."""
    counts = clock.periods[1]
    if len(counts) < 5 or clock.fields.share < 1:
        return False
    steps = np.diff(clock.times[~np.isnan(clock.times)])
    turns = min((steps > 0).sum(), (steps < 0).sum())
    is_steady = (np.abs(counts / np.median(counts) - 1) <= 0.1).mean() >= 0.75
    if turns > len(counts) / 50 or not is_steady:
        return False
    return any(_moves_with_time(field) for field in clock.fields)


SIGNS: dict[str, Callable[[Clock], bool]] = {
    "one-row-a-period": one_row_a_period,
    "in-time-order": in_time_order,
}


def series(fields: Fields) -> tuple[Clock, str] | None:
    """The clock of the series, and the sign that showed it."""
    found = list(clocks(fields))
    shown = ((one, sign) for sign, rule in SIGNS.items() for one in found if rule(one))
    counted = (Clock((one,), fields) for one in fields if _counts_rows(one))
    return next(shown, None) or next(((one, "drifting") for one in counted if drifts(fields)), None)


def clocks(fields: Fields) -> Iterator[Clock]:
    """Each date or year alone and with ever finer parts, and then any count of periods."""
    timed = [one for one in fields if _tells_time(one)]
    parts: dict[str | None, Field] = {}
    for one in reversed(timed):
        if is_time_of_day(one.cells):
            parts["hour"] = one
        elif not _is_date(one):
            parts[one.said.calendar_part] = one
    dates = [one for one in timed if _is_date(one)][:MOST_DATES]
    for date in dates:
        yield Clock((date,), fields)
        if "hour" in parts:
            yield Clock((date, parts["hour"]), fields)
    if "month" in parts:
        parts = {part: one for part, one in parts.items() if part not in ("quarter", "week")}
    chain = tuple(parts[part] for part in ("year", *_FINER_PARTS) if part in parts)
    yield from (Clock(chain[:end], fields) for end in range(1, len(chain) + 1))
    for one in timed:
        if one.numbers is not None and one not in (*dates, *chain[:1]):
            yield Clock((one,), fields)


def years_of_dates(fields: Fields) -> Iterator[Field]:
    """Years that have their month beside them, as `YrSold` has `MoSold`."""

    def named(part: str) -> Iterator[Field]:
        return (one for one in fields if one.said.calendar_part == part and one.levels > 1)

    events = {month.said.event for month in named("month") if month.levels <= 12}
    return (year for year in named("year") if year.is_whole and year.said.event in events)


def drifts(fields: Fields) -> bool:
    """Neighbours are alike, and some measure trends or most move smoothly.

    Rows that are listed by kind or by place have labels, or share values with their neighbours.
    """
    is_labelled = any(one.numbers is None and one.role != "flag" for one in fields)
    if is_labelled or (numbers := first_numbers(fields)).shape[1] < 2 or any(clocks(fields)):
        return False
    if not are_alike(numbers):
        return False
    ranks = numbers.rank()
    trend = ranks.corrwith(numbers.index.to_series()).abs().max()
    return bool(trend >= ALIKE or ranks.corrwith(ranks.shift()).median() >= SMOOTH)


def are_alike(numbers: pd.DataFrame) -> bool:
    """Most measures stray further over three rows than over one, as sorted rows' do not."""
    # On ranks, or the long tail of a table that is sorted by size would decide.
    ranks = numbers.rank().to_numpy()
    near, far = (ranks[lag:] - ranks[:-lag] for lag in (1, 3))
    step, stride = _spread(near), _spread(far)
    # Beside gusts and rain, which do not last, half that move very smoothly are enough.
    # A design's factors, which only step up and start again, do not count.
    turns = np.minimum((near > 0).mean(axis=0), (near < 0).mean(axis=0))
    glide = (step < 0.7 * stride) & (step < len(ranks) / 7) & (turns > 0.3)
    if glide.sum() >= np.clip(len(glide) / 2, 3, MANY_GLIDING):
        return True
    return bool((near == 0).mean() <= 0.05 and np.mean(step < 0.8 * stride) >= 0.75)


def _spread(steps: Floats) -> Floats:
    """Of each column about its median. One without two filled neighbours has none."""
    counts = np.maximum((~np.isnan(steps)).sum(axis=0), 1)
    return np.asarray(np.nansum(np.abs(steps - medians(steps)), axis=0) / counts)


def first_numbers(fields: Fields) -> pd.DataFrame:
    if fields.share < 1 or len(fields.frame) < 2 * FEWEST_PERIODS:
        return pd.DataFrame()
    first = fields.frame[:FIRST_ROWS].reset_index(drop=True)
    measures = (one.name for one in fields if one.role == "measure")
    return first[[name for name in measures if first[name].nunique() > FEWEST_PERIODS]]


def _counts_rows(field: Field) -> bool:
    is_number = field.role == "id" and field.numbers is not None and not field.said.is_person
    return (
        is_number and field.levels == len(field.cells) and bool(field.cells.is_monotonic_increasing)
    )


def _tells_time(field: Field) -> bool:
    # These also name a temperature and a heart rate, which lie well above zero and in no order.
    is_reading = field.said.words in ("t", "hr") and field.role == "measure" and field.lowest > 24
    if field.said.is_life_event or (is_reading and not field.is_sorted):
        return False
    is_named = field.said.is_occasion or field.role == "date" or _is_index_of_years(field)
    return is_named and field.levels > 1 and (field.role == "date" or _is_readable(field))


def _is_readable(field: Field) -> bool:
    return time_values(field.cells) is not None


def _is_date(field: Field) -> bool:
    if field.numbers is None:
        return field.role in ("date", "excluded") and not is_time_of_day(field.cells)
    return field.column.rule == "named-as-date" or _is_index_of_years(field)


def _is_index_of_years(field: Field) -> bool:
    if field.numbers is None or not field.said.is_row_number:
        return False
    return bool(np.nanmin(field.numbers) > 1700 and np.nanmax(field.numbers) < 2050)


def _moves_with_time(field: Field) -> bool:
    """A measure that is sorted, or is the same throughout a period, does so trivially."""
    if field.role != "measure" or field.numbers is None or field.said.is_occasion:
        return False
    values = field.numbers[field.codes >= 0]
    steps = np.diff(values)
    if min((steps > 0).sum(), (steps < 0).sum()) < 0.2 * len(values):
        return False
    ranks = np.argsort(np.argsort(values))
    return bool(np.corrcoef(ranks[1:], ranks[:-1])[0, 1] >= ALIKE)
