"""Each row's place in time, from a date, a number or several calendar columns."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from kddreport.core.arrays import Floats
from kddreport.errors import InputError
from kddreport.tables.dates import MONTHS
from kddreport.tables.vocabulary import Name

HOURS = 24
MOST_STEPS_OF_A_PART = 400
_MICROSECONDS_A_DAY = 86_400e6


def times_of(frame: pd.DataFrame, columns: Sequence[str]) -> Floats:
    """Numbers that sort as the times do, and NaN for a row without one. Coarsest column first."""
    times = np.zeros(len(frame))
    for name in columns:
        values = time_values(frame[name])
        if values is None:
            raise InputError(
                f"'{name}' holds neither dates nor numbers, so it cannot order the rows. "
                "Name another column, or write the dates as 2024-12-31."
            )
        is_hour = Name(name).calendar_part == "hour" or is_time_of_day(frame[name])
        times = times * (HOURS if is_hour else MOST_STEPS_OF_A_PART) + values
    return times


def time_values(column: "pd.Series[str]") -> Floats | None:
    """Dates in days, times of day in hours and months by number; `None` for other words."""
    if column.dtype == "float64":
        return column.to_numpy(float)
    try:
        if is_time_of_day(column):
            return _days(pc.utf8_replace_slice(pa.array(column), 0, 0, "1970-01-01 ")) * HOURS
        if _starts_as(column, r"\d{4}-\d\d-\d\d"):
            return _days(pa.array(column))
        codes, labels = pd.factorize(column)
        return np.array([*map(_period_number, labels.tolist()), np.nan])[codes]
    except ValueError:
        return None


def is_time_of_day(column: "pd.Series[str]") -> bool:
    return _starts_as(column, r"\d\d:\d\d:\d\d")


def order_is_in_doubt(dates: "pd.Series[str]") -> bool:
    """Whether reading days as months would reorder them. A monthly series keeps its order."""
    swapped = [day[:5] + day[8:10] + day[5:7] + day[10:] for day in sorted(dates.dropna().unique())]
    return swapped != sorted(swapped)


def _starts_as(column: "pd.Series[str]", form: str) -> bool:
    if column.dtype == "float64" or not (present := column.notna().to_numpy()).any():
        return False
    return re.match(form, column.iloc[int(present.argmax())]) is not None


def _days(dates: pa.Array | pa.ChunkedArray) -> Floats:
    microseconds = dates.cast(pa.timestamp("us")).cast(pa.int64()).cast(pa.float64(), safe=False)
    return np.asarray(microseconds.to_numpy(zero_copy_only=False) / _MICROSECONDS_A_DAY)


def _period_number(label: str) -> float:
    if found := re.fullmatch(r"[QT]([1-4])|(-?\d+(?:\.\d+)?)", label):
        return float(found[1] or found[2])
    if label.casefold() not in MONTHS:
        raise ValueError(label)
    return MONTHS[label.casefold()]
