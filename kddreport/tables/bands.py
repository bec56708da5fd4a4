"""Labels that are stretches of one quantity, such as `<18`, `18-24` and `65 or older`."""

import math
import re
from collections.abc import Collection
from itertools import pairwise

_FIGURE = re.compile(r"\d{1,3}(?:[,.]\d{3})+(?!\d)|\d+(?:[.,]\d+)?")
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_SPELT = re.compile(rf"^({'|'.join(_NUMBERS)})\b", re.IGNORECASE)
_BELOW = re.compile(
    r"^[<≤]|^\W*-\W*#\W*\D*$|\b(under|below|less|fewer|lt|up to|younger|menos|menys|menor|hasta"
    r"|fins)\b|以下|以内|不足|少于|小于"
)
_ABOVE = re.compile(
    r"^[>≥]|#\D*(\+|<=?$|-$)|#more|\b(over|above|more|older|plus|mas|más|més|mayor)\b|以上|超过|大于"
)
_BETWEEN = re.compile(r"#\D{0,8}?(-|–|~|,|至|到|\b(to|a|y|i|and)\b)\D{0,8}#")
_UNIT = re.compile(
    r"(?<![a-z])(sec|min|hour|day|week|month|year|hora|día|semana|mes|año|setmana|k?m|k?g|[kmgt]b"
    r"|[万千亿天周月年])(?:ond|ute|e)?s?(?![a-z])(?<!\d[km])"
)
_NOTHING = re.compile(r"none|never|no( \w+)?|(did|do) not \w+|ningun[oa]|nunca|cap|mai|无")
_YEARS = range(1800, 2100)
FEWEST, FEWEST_COUNTS = 3, 6
"""A short list such as 0, 1, 2, 3+ is as well left as it is written."""


def in_bands(labels: Collection[str]) -> dict[str, float] | None:
    """Each label's place, from the lowest. A plain number or a word for none may be a band too."""
    spans = {label: span for label in labels if (span := _span(label.casefold().strip("'\" ")))}
    is_count = all(label.removesuffix("+").isdigit() for label in labels) and "1" in labels
    fewest = FEWEST_COUNTS if is_count else FEWEST
    if len(spans) < max(len(labels), fewest):
        return None
    ordered = sorted(spans, key=spans.__getitem__)
    # Codes such as `1-1` and `1-2` overlap, and seasons such as `2019-2020` are dates.
    overlap = any(
        math.inf > spans[one][1] > spans[other][0] or spans[one][1] > spans[other][1]
        for one, other in pairwise(ordered)
    )
    are_dates = all(low in _YEARS for low, _ in spans.values())
    has_stretch = any(low < high or high == math.inf for low, high in spans.values())
    units = {unit for label in labels for unit in _UNIT.findall(label.casefold())}
    if (
        overlap
        or are_dates
        or len(units) > 1
        or not (has_stretch or all(map(_SPELT.search, labels)))
    ):
        return None
    return {label: float(place) for place, label in enumerate(ordered)}


def _span(label: str) -> tuple[float, float] | None:
    if _NOTHING.fullmatch(label):
        return -math.inf, -math.inf
    if label == "more":
        return math.inf, math.inf
    label = _SPELT.sub(lambda word: str(_NUMBERS.index(word[0])), label.replace("_", " "))
    label = re.sub(r"(\d+)([km])\b", lambda one: one[1] + "000" * (1 + (one[2] == "m")), label)
    shape = _FIGURE.sub("#", label)
    match [_amount(figure) for figure in _FIGURE.findall(label)]:
        case [low, high] if low < high and _BETWEEN.search(shape):
            return low, high
        case [limit] if _BELOW.search(shape):
            return -math.inf, limit
        case [limit] if _ABOVE.search(shape):
            return limit, math.inf
        case [value] if re.fullmatch(r"#[\w %]*", shape):
            return value, value
    return None


def _amount(figure: str) -> float:
    is_grouped = re.fullmatch(r"[1-9]\d{0,2}([,.]\d{3})+", figure)
    return float(re.sub("[,.]", "", figure) if is_grouped else figure.replace(",", "."))
