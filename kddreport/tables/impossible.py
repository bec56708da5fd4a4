"""Numbers that a column's name rules out, such as a blood pressure of 0 or an age of 383."""

import numpy as np

from kddreport.core.arrays import Floats
from kddreport.tables.vocabulary import Name
from kddreport.tables.zeros import FEWEST_VALUES

FIRST_YEAR, LAST_YEAR = 1500, 2100
OLDEST, MOST_SLIPS = 125, 0.01
_AGE = r"(?!.*(house|build|tree|propert|compan|firm))(.* )?(age|edad|edat)|edad .*|年龄"
_NEVER_ZERO = (
    r"\b((blood ?)?pressure|\w*bps?|systolic|diastolic|glucos[ae]|insulina?|bmi|imc|chol\w*"
    r"|colesterol|skin ?(thickness|fold)|heart ?rate|pulse|h?a?emoglobina?|albumina?|creatinina?"
    r"|height|weight|dimensions|run ?time|dura[tc]ion?|co 2|(min|max) length|budget|humidity"
    r"|age|edad|edat|presion|pressio|peso|altura)\b|血压|血糖|胰岛素|胆固醇|心率|身高|体重|年龄|气压"
)
_MAY_BE_NONE = r"\b(change|diff\w*|gain|loss|dose|at|when|first|of|[kmg]bps)\b"


def impossible_values(name: str, ordered: Floats) -> tuple[float, ...]:
    """`ordered` is the sorted column, gaps last."""
    said = Name(name)
    if said.matches("lat|latitude?|lon|lng|longitude|[经纬]度"):
        return _no_places(ordered[~np.isnan(ordered)], 180 if said.matches("lat.*|纬度") else 360)
    zero = (0.0,) if ordered[0] == 0 and _cannot_be_zero(said, ordered) else ()
    return zero + (_no_ages(ordered[~np.isnan(ordered)]) if said.matches(_AGE) else ())


def _cannot_be_zero(said: Name, ordered: Floats) -> bool:
    """The other values must also stay well clear of it, as those of a pressure drop would not."""
    is_year, is_rating = said.calendar_part == "year", said.has(r"\brating\b")
    is_vital = said.has(_NEVER_ZERO) and not said.has(_MAY_BE_NONE)
    if not (is_year or is_rating or is_vital) or not len(rest := ordered[ordered > 0]):
        return False
    if is_rating:
        return bool(rest[0] >= 1 and rest[-1] <= 10 and (rest % 1 > 0).mean() > 0.3)
    if is_year:
        return bool(
            FIRST_YEAR < rest[0] <= rest[-1] <= LAST_YEAR and len(rest) > (ordered == 0).sum() / 2
        )
    steps, (low, median) = np.diff(np.unique(rest)), np.quantile(rest, [0.02, 0.5])
    is_apart = len(steps) >= FEWEST_VALUES and rest[0] >= 3 * np.median(steps)
    return bool(is_apart and low >= 0.15 * median)


def _no_ages(ordered: Floats) -> tuple[float, ...]:
    """Ages in months pass the limit too, but many do, and with no gap before them."""
    if not 10 <= np.quantile(ordered, 0.25) <= 80:
        return ()
    if ordered[-1] == 99 and (ordered == 99).sum() >= 5 and ordered[ordered < 99][-1] <= 85:
        return (99.0,)
    is_old = ordered > OLDEST
    is_apart = is_old.any() and ordered[is_old][0] > 1.3 * ordered[~is_old][-1]
    slips = ordered[(ordered < 0) | (is_old & is_apart)]
    return (
        tuple(np.unique(slips).tolist()) if len(slips) <= max(MOST_SLIPS * len(ordered), 1) else ()
    )


def _no_places(ordered: Floats, most: float) -> tuple[float, ...]:
    """A few past `most`, which allows for swapped columns, and zeros with no place near them."""
    beyond = ordered[np.abs(ordered) > most]
    are_slips = len(beyond) <= max(MOST_SLIPS * len(ordered), 1)
    near = ordered[np.abs(ordered) < 1]
    is_unplaced = len(near) and not near.any() and (ordered % 1 > 0).any()
    return (*np.unique(beyond).tolist() * are_slips, *[0.0] * bool(is_unplaced))
