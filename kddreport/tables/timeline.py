"""Each row's place in time, from a date, a number or several calendar columns."""

import re
from collections.abc import Sequence
from datetime import datetime, time, timedelta

import numpy as np
import pandas as pd

from kddreport.core.arrays import Floats
from kddreport.errors import InputError
from kddreport.tables.dates import MONTHS
from kddreport.tables.vocabulary import Name

HOURS = 24
MOST_STEPS_OF_A_PART = 400
_EPOCH = datetime(1970, 1, 1)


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
    codes, labels = pd.factorize(column)
    try:
        values = [_time_value(label) for label in labels.tolist()]
    except ValueError:
        return None
    return np.array([*values, np.nan])[codes]


def is_time_of_day(column: "pd.Series[str]") -> bool:
    first = column.dropna().iloc[:1].tolist()
    return bool(first and re.match(r"\d\d:\d\d:\d\d", str(first[0])))


def order_is_in_doubt(dates: "pd.Series[str]") -> bool:
    """Whether reading days as months would reorder them. A monthly series keeps its order."""
    swapped = [day[:5] + day[8:10] + day[5:7] + day[10:] for day in sorted(dates.dropna().unique())]
    return swapped != sorted(swapped)


def _time_value(label: str) -> float:
    if label[4:5] == label[7:8] == "-":
        return (datetime.fromisoformat(label) - _EPOCH) / timedelta(days=1)
    if label[2:3] == ":":
        return (datetime.combine(_EPOCH, time.fromisoformat(label)) - _EPOCH) / timedelta(hours=1)
    return MONTHS.get(label.casefold()) or float(re.sub(r"^[QT](?=[1-4]$)", "", label))
