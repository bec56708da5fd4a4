"""Numbers as people write them, and what they write when there is none."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

Mark = Literal[".", ","]

# These mean "missing" in any column. `NA`, `None` and `-` are not here: they can be labels.
BLANKS = frozenset(
    {"", "?", ".", "..", "...", "…", ":", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "\\N"}
    | {"#N/A", "#N/D", "#NULL!", "#¡NULO!", "#DIV/0!", "#¡DIV/0!", "#VALUE!", "#¡VALOR!", "NaT"}
    | {"<null>", "#REF!", "#¡REF!", "#NUM!", "#¡NUM!", "#NAME?"}
)
# R quotes the label NA and leaves a gap bare. Parsing drops quotes, so an unseen mark stands in.
QUOTED_NA = "NA\u2060"
# These mean "no number" among numbers, in any case.
NO_NUMBER = (
    r"[-–—－_?.*/]+|n\.?/?[ad]\.?|s\.?/?d\.?|ns/nc|nan|null|none|nil|missing|: ?[a-z]{1,3}"
    r'|unknown|no data|not (?:available|applicable|reported)|sin datos|[$€£] ?-|"\.*"'
    f"|无|空|缺失|未知|{QUOTED_NA}"
)
_NO_NUMBER = re.compile(NO_NUMBER, re.IGNORECASE)

_SIGNS = str.maketrans("−–－＋．，％（）￥＄\xa0\u202f\u2009’", "---+.,%()¥$   '")
_CURRENCY = (
    r"(?:US|R|A|C|HK|MX|NT|NZ|AU|S)?\$|[€£¥₹₩₽₺₱₦]|(?:USD|EUR|GBP|CNY|RMB|INR|CHF|JPY|NZD|AUD|CAD"
    r"|SGD|HKD|KRW|PKR|AED|SAR|BRL|MXN|ZAR|IDR|MYR|PLN|SEK|NOK|DKK|Rs\.?)"
)
_CURRENCY_ALONE = re.compile(f"{_CURRENCY}|元")
_NUMBER = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<currency>{_CURRENCY})? ?(?P<late_sign>[-+]?)"
    r"(?P<digits>\d(?:[\d.,' ]*\d)?\.?|[.,]\d+)(?P<exponent>[eE][-+]?\d+)?"
    r"(?P<rest>\D{0,16}|\D{0,15}m[23]| ?/(?:5|10|100))"
)
_BRACKETED = re.compile(rf"({_CURRENCY})? ?\((.+)\)")
# Statistics offices flag a figure as provisional, estimated or following a break.
_FOOTNOTE = re.compile(r" [bcdefinprsuz][bcdefipsu]{0,2}$| @[A-Z]$| ?\([a-z]{1,2}\)$| ?\*+$")
# An estimate's interval, or a reference to a source.
_ASIDE = re.compile(r"(?<=[\d%]) ?(\[([^]A-Za-z]*|[a-z])\]|± ?[\d.,]+)$")
_BOUND = re.compile(r"^[<>≤≥]=? ?(?=[\d.])|(?<=\d)\+$")
_PRIMES = str.maketrans("’′”″", "''\"\"")
_FEET = re.compile(r"([3-7])' ?((?:\d|1[01])(?:\.\d+)?)?(?:\"|'')?")
_WRITTEN_WITH: dict[Mark, re.Pattern[str]] = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}(([,' ]\d{3})+|(,\d\d)+,\d{3}))(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}([.' ]\d{3})+)(,\d+)?"),
}
_TO_PLAIN = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}
MULTIPLES = {"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9, "万": 1e4, "亿": 1e8}


class Number(NamedTuple):
    values: dict[Mark, float]
    """Its value under each decimal mark that it can have been written with."""
    unit: str

    def value(self, decimal: Mark) -> float:
        """`1.234` follows the column's mark; `1,5` and `1.5` can mean only one thing."""
        return self.values.get(decimal, next(iter(self.values.values())))


def is_currency(unit: str) -> bool:
    return bool(_CURRENCY_ALONE.fullmatch(unit))


def read_number(cell: str) -> Number | None:
    if len(cell) > 60:
        return None
    if feet := _FEET.fullmatch(cell.translate(_PRIMES)):
        return Number(dict.fromkeys(_WRITTEN_WITH, 12 * float(feet[1]) + float(feet[2] or 0)), "in")
    cell, factor = _ASIDE.sub("", cell.translate(_SIGNS).removeprefix("'")), 1.0
    if bracketed := _BRACKETED.fullmatch(cell):
        cell, factor = (bracketed[1] or "") + bracketed[2], -1.0
    parts = _NUMBER.fullmatch(cell)
    if not parts:
        return None
    rest, currency = _FOOTNOTE.sub("", parts["rest"]).strip(), parts["currency"] or ""
    if "-" in (parts["sign"], parts["late_sign"], rest):
        rest, factor = rest.removesuffix("-"), -1.0
    if rest[:1] in ("万", "亿") or (currency and rest in MULTIPLES):
        rest, factor = rest[1:], factor * MULTIPLES[rest[0]]
    digits, exponent = parts["digits"], parts["exponent"] or ""
    values = {
        mark: factor * float(digits.translate(_TO_PLAIN[mark]) + exponent)
        for mark, pattern in _WRITTEN_WITH.items()
        if pattern.fullmatch(digits)
    }
    return Number(values, currency + rest) if values else None


def without_bound(cell: str) -> str:
    """`<0.5` and `20+` lie at the ends of their scale, where no median may stand for them."""
    return _BOUND.sub("", cell)


@lru_cache(maxsize=4096)
def is_number(cell: str) -> bool:
    """Whether a cell is a number with no word for a unit, unlike `1st floor` or `2020 total`."""
    if cell.replace(".", "", 1).isdecimal():
        return True
    number = read_number(cell)
    return number is not None and not (len(number.unit) > 0 and number.unit[-1].isalpha())


def is_word(cell: str) -> bool:
    """Whether a trimmed cell is neither a number nor a way to say that there is none."""
    return not (is_number(cell) or cell in BLANKS or _NO_NUMBER.fullmatch(cell))


def plain_pattern(decimal: Mark) -> str:
    """The numbers that Arrow reads by itself."""
    return rf"[-+]?(?:[0-9]+[{decimal}]?[0-9]*|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?"


def number_text(value: float) -> str:
    """The shortest text for a number: `1`, not `1.0`."""
    return repr(float(value) + 0.0).removesuffix(".0")
