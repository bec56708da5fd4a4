"""Numbers that a column's name rules out, such as a blood pressure of 0 or an age of 383.

The whole name must say so, since a `baggage_weight` or `insulin_units` may well be 0.
"""

import numpy as np

from kddreport.core.arrays import Floats, Mask
from kddreport.tables.vocabulary import Name
from kddreport.tables.zeros import FEWEST_VALUES

FIRST_YEAR, LAST_YEAR = 1500, 2100
OLDEST = 125
SLIPS, FEW, MANY = 0.01, 0.1, 0.65
"""Shares of the rows. The surer a name, the more zeros it may rule out."""
_UNIT = r"( (kg|lbs?|cm|m|mm|mmhg|mg dl|bpm|ppm|hpa|millibars|mins?|minutes|seg|level))?"
_VITAL = (
    r"((resting|rest|systolic|diastolic|fasting|serum|total|max) ?)?(blood ?pressure|bps?|trestbps"
    r"|systolic|diastolic|glucos[ae]|insulina?|bmi|imc|chol|ch?olesterol|skin ?(thickness|fold)"
    r"|heart ?rate|pulse|ha?emoglobina?|血压|血糖|胰岛素|胆固醇|心率)"
)
_BODILY = (
    r"(body |air |relative )?(height|weight|dimensions|run ?time|dura[tc]ion|co 2|humidity|pressure"
    r"|presion|pressio|peso|altura|身高|体重|气压)"
)
_AGE = r"((customer|patient|person|employee|student|median) )?(age|edad|edat)|edad \w+|年龄"
_LATITUDE, _LONGITUDE = r"(\w+ )?(lat|latitude?)|纬度", r"(\w+ )?(lon|lng|longitude?)|经度"


def impossible_values(name: str, ordered: Floats, is_target: bool) -> tuple[float, ...]:
    """`ordered` is the sorted column, gaps last. A target loses its rows, so needs more proof."""
    if name[-2:].isdigit():  # As thousands of a wide table's names are.
        return ()
    said, values = Name(name), ordered[: np.searchsorted(ordered, np.nan)]
    if values[0] == 0 and _is_no_year_or_rating(said, values):
        return (0.0,)
    if is_target:
        return ()
    if said.matches(f"{_LATITUDE}|{_LONGITUDE}"):
        # The two columns are often swapped.
        return _no_places(values, 180 if said.matches(_LATITUDE) else 360)
    if said.matches(_AGE):
        return _no_ages(values)
    most = MANY if said.matches(_VITAL + _UNIT) else FEW if said.matches(_BODILY + _UNIT) else 0
    return (0.0,) if 0 < (values == 0).mean() <= most and _stay_clear_of_zero(values) else ()


def _is_no_year_or_rating(said: Name, values: Floats) -> bool:
    """Whether a zero is. In the year of a renovation, many zeros mean that there was none."""
    rest = values[values > 0]
    if said.has(r"\brating\b"):
        return len(rest) > 0 and rest[0] >= 1 and rest[-1] <= 10 and (rest % 1 > 0).mean() > 0.3
    most = MANY if said.is_calendar_part_alone or said.is_life_event else FEW
    is_year = said.calendar_part == "year" and len(rest) > (1 - most) * len(values)
    return is_year and bool(FIRST_YEAR < rest[0] <= rest[-1] <= LAST_YEAR)


def _stay_clear_of_zero(values: Floats) -> bool:
    rest = values[values > 0]
    steps, (low, median) = np.diff(np.unique(rest)), np.quantile(rest, [0.02, 0.5])
    is_apart = len(steps) >= FEWEST_VALUES and rest[0] >= 3 * np.median(steps)
    return bool(values[0] == 0 and is_apart and low >= 0.15 * median)


def _no_ages(values: Floats) -> tuple[float, ...]:
    """Ages in months pass the limit too, but many do, and with no gap before them."""
    if not 10 <= np.quantile(values, 0.25) <= 80:
        return ()
    if values[-1] == 99 and (values == 99).sum() >= 5 and values[values < 99][-1] <= 85:
        return (99.0,)
    is_old = values > OLDEST
    is_apart = is_old.any() and values[is_old][0] > 1.3 * values[~is_old][-1]
    return _if_slips(values, (values < 0) | (is_old & is_apart))


def _no_places(values: Floats, most: float) -> tuple[float, ...]:
    """A few past `most`, and zeros with no place near them."""
    near = values[np.abs(values) < 1]
    is_unplaced = len(near) and not near.any() and (values % 1 > 0).any()
    return _if_slips(values, np.abs(values) > most) + ((0.0,) if is_unplaced else ())


def _if_slips(values: Floats, is_wrong: Mask) -> tuple[float, ...]:
    are_few = is_wrong.sum() <= max(SLIPS * len(values), 1)
    return tuple(np.unique(values[is_wrong]).tolist()) if are_few else ()
