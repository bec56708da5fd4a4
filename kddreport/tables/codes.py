"""Numbers that stand for a missing value, where that is beyond doubt."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, compress

import numpy as np

from kddreport.core.arrays import Floats, Indices
from kddreport.tables.cells import places_of
from kddreport.tables.impossible import impossible_values
from kddreport.tables.vocabulary import Name

FEWEST_MARKED = 3
MOST_STEPS = 10
_NO_ANSWER = np.array([-99, -9, -8, -7, -2, -1, 7, 8, 9, 77, 88, 97, 98, 99])
_NINES = [10.0**digits - 1 for digits in range(2, 11)]
# Surveys tell kinds of missing apart: 97 refused, 98 does not know, 99 no answer.
_HIGH = np.array(
    [nines - less for nines in _NINES[:5] for less in (1, 2)]
    + [*_NINES, 99.9, 99.99, 999.9, 999.99, 9999.9, 9999.99, 88, 888, 8888, 77, 777, 7777]
)
_ROUND = np.array([-1.0, -100, -200, -1000, -10000])
_LOW = np.array([*-_HIGH, *_ROUND, -7, -8, -9, -9.9, -9.99, -32768])


def missing_codes(
    ordered: Floats, highest: Floats, names: Sequence[str], target: str | None
) -> Mapping[str, tuple[float, ...]]:
    """`ordered` has one sorted row a column, NaN last; `highest` is each one's largest value."""
    if not ordered.size:
        return {}
    may_be_item = (ordered[:, 0] == 1) & np.isin(highest, _NO_ANSWER)
    suspects = places_of(np.isin(ordered[:, 0], _LOW) | np.isin(highest, _HIGH) | may_be_item)
    columns = {
        names[place]: np.unique(ordered[place][~np.isnan(ordered[place])], return_counts=True)
        for place in suspects
    }
    # A code that is plain in one column needs less proof in the others.
    known = {code for column in columns.values() for code in _codes(*column, set())}
    found = {name: _codes(*column, known) for name, column in columns.items()}
    for code, uses in Counter(chain(*found.values())).items():
        # What marks most columns marks the others too, even where a wilder value hides it.
        if abs(code) >= 999 and uses >= max(len(names) / 2, FEWEST_MARKED):
            for name in compress(names, (ordered == code).sum(axis=1) > 1):
                found[name] = tuple(dict.fromkeys((*found.get(name, ()), code)))
    marked = [name for name, column in columns.items() if _is_marked_by_minus_one(*column)]
    for name in marked if len(marked) >= FEWEST_MARKED else ():
        found[name] = tuple(dict.fromkeys((-1.0, *found[name])))
    found |= _refusals({name: one for name, one in columns.items() if name != target})
    for place in places_of((ordered[:, 0] <= 0) | (highest > 90)):
        if more := impossible_values(name := names[place], ordered[place], name == target):
            found[name] = tuple(dict.fromkeys((*found.get(name, ()), *more)))
    return {name: codes for name, codes in found.items() if codes}


def _is_marked_by_minus_one(values: Floats, counts: Indices) -> bool:
    """It is the only negative value, and no step of a scale that runs on through 0 and 1."""
    is_apart = len(values) > 10 and (values[1] > 1 or (values[1] >= 0 and values[2] > 1))
    return bool(values[0] == -1 and counts[0] > 1 and is_apart)


def _refusals(columns: Mapping[str, tuple[Floats, Indices]]) -> dict[str, tuple[float, ...]]:
    """A questionnaire uses a code in several items, which are not named as counts."""
    off = {name: codes for name, one in columns.items() if (codes := _off_the_scale(*one))}
    off = {name: off[name] for name in off if not (Name(name).is_plural or Name(name).is_quantity)}
    uses = Counter(code for codes in off.values() for code in codes)
    return {
        name: off[name] for name in off if max(map(uses.__getitem__, off[name])) >= FEWEST_MARKED
    }


def _off_the_scale(values: Floats, counts: Indices) -> tuple[float, ...]:
    """Answers run 1, 2, 3 and so on, and a few rows lie off them: at −1, or at 7 and 9."""
    steps = int((values[values > 0] == np.arange(1, (values > 0).sum() + 1)).cumprod().sum())
    is_off = (values < 1) | (values > steps)
    is_code = np.isin(values, _NO_ANSWER) & ((values < 0) | (values > steps + 2))
    is_scale = 2 <= steps <= MOST_STEPS and values[0] != -steps and (is_code == is_off).all()
    are_few = counts[values > steps].sum() < counts[values == steps].sum() / 2
    return tuple(values[is_off].tolist()) if is_scale and are_few else ()


def _codes(values: Floats, counts: Indices, known: set[float]) -> tuple[float, ...]:
    low = int(np.isin(values[:3], _LOW).cumprod().sum())
    high = int(np.isin(values[:-4:-1], _HIGH).cumprod().sum())
    found: list[float] = []
    for size in range(low, 0, -1):
        rest = values[size : len(values) - high]
        if _stand_below(values[:size], counts[:size].sum(), rest, counts.sum(), known):
            found += list(values[:size])
            break
    for size in range(high, 0, -1):
        rest = values[len(found) : -size]
        if _stand_above(values[-size:], counts[-size:].sum(), rest, counts.sum(), known):
            found += list(values[-size:])
            break
    return tuple(map(float, found))


def _stand_below(codes: Floats, count: int, rest: Floats, rows: int, known: set[float]) -> bool:
    code = codes[-1]
    if len(rest) < (2 if code <= -77 else 3 if code < -1 else 10):
        return False
    apart = (rest[0] - code) / (rest[-1] - rest[0])
    only_negative = rest[0] >= 0
    if code == -1:
        return bool(count > 1 and only_negative and apart > 3)
    if code > -77:
        return bool(only_negative and count > 1 and (apart > 1 or count > 4 or code in known))
    if code in known:
        return bool(only_negative or apart > 0.5)
    if code in _ROUND:
        return bool(count > 1 and apart > (5 if code == -100 else 1.5) and len(rest) >= 5)
    if count == 1:
        return bool(rows >= 10 and (apart > 3 or (only_negative and code <= -999)))
    return bool(only_negative or apart > 1)


def _stand_above(codes: Floats, count: int, rest: Floats, rows: int, known: set[float]) -> bool:
    code = codes[0]
    # Prices end in nines as well.
    if len(rest) < 2 or (len(rest) > 2 and (rest % 10 >= 9).mean() > 0.5):
        return False
    apart = (code - rest[-1]) / (rest[-1] - min(rest[0], 0))
    if codes[-1] in known:
        return bool(apart > 1.5)
    if code < 100:
        whole = (rest % 1 == 0).all() or codes[-1] % 1 > 0
        is_far = apart > 3 or (apart > 1.5 and count >= 10 and len(rest) >= 20)
        return bool(is_far and (count > 4 or (count > 1 and whole and codes[-1] >= 99)))
    return bool(apart > 2 if count > 1 else apart > 6 and rows >= 10)
