"""Dates and times of day, rewritten as ISO text so that they sort."""

import re
from collections.abc import Sequence
from datetime import datetime, time, timedelta
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc

ISO = r"[0-9]{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12][0-9]|3[01])(?: [0-9]{2}:[0-9]{2}:[0-9]{2})?"

_MONTH_NAMES = (
    "january enero gener",
    "february febrero febrer",
    "march marzo març",
    "april abril",
    "may mayo maig",
    "june junio juny",
    "july julio juliol",
    "august agosto agost",
    "september septiembre setembre",
    "october octubre",
    "november noviembre novembre",
    "december diciembre desembre",
)
MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
}
_CLOCK = (
    r"(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d)(?P<fraction>[.,]\d+)?)?"
    r" ?(?:(?P<half>[ap])\.? ?m\.?)? ?(?:z|utc|gmt|(?P<offset>[-+]\d\d):?(?P<minutes>\d\d)?)?"
)
_DAYS = (
    r"(?P<year>\d{4})[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?",
    r"(?P<one>\d\d?)[-/](?P<other>\d\d?)[-/](?P<year>\d{4}|\d\d)",
    r"(?P<one>\d\d?)\.(?P<other>\d\d?)\.(?P<year>\d{4}|(?<=\d\d\.\d\d\.)\d\d)",
    r"(?P<day>\d\d?)(?: de |[-/ ])?(?P<name>[a-zç]{3,10})\.?(?: de |,? |[-/])?(?P<year>\d{4}|\d\d)",
    r"(?P<name>[a-zç]{3,10})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})",
    r"(?P<name>[a-zç]{3,10})\.?(?: de |[-/ ])(?P<year>\d{4})",
    r"(?P<year>(?:19|20)\d\d)(?:[-/m](?=\d\d)|年)(?P<month>\d\d?)月?",
    r"(?P<month>\d\d?)/(?P<year>(?:19|20)\d\d)",
    r"(?P<year>(?:19|20)\d\d)[- ]?[qt](?P<quarter>[1-4])",
)
_FORMS = (
    *(rf"(?:[a-z]{{3,9}}, )?{day}(?:(?:t|,? +){_CLOCK})?" for day in _DAYS),
    r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)t(?P<hour>\d\d)(?P<minute>\d\d)(?P<second>\d\d)z?",
)
_TIME_OF_DAY = rf"(?=.*:|\d\d\.\d\d\.\d\d$){_CLOCK}"
_ISO_CLOCK = r"^(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d$"
_DAY_AND_TIME = r"^(?P<day>\d+[-/.]\w+[-/.]\d+)[T ](?P<clock>\d\d?:[\d:.]+(?: ?[AP]M)?)Z?$"


@lru_cache(maxsize=2**14)  # The same days recur in every block and column.
def read_date(cell: str, day_first: bool) -> str | None:
    cell = " ".join(cell.lower().split())
    for form in (_TIME_OF_DAY, *_FORMS):
        if found := re.fullmatch(form, cell):
            try:
                return _iso(
                    {key: part for key, part in found.groupdict().items() if part}, day_first
                )
            except (ValueError, KeyError, OverflowError):
                continue
    return None


def read_dates(cells: pa.Array, day_first: bool) -> pa.Array:
    """As `read_date`. Moments seldom recur, but their days and times do, and are read once."""

    def read(texts: pa.Array) -> pa.Array:
        coded = texts.dictionary_encode()
        found = (read_date(text, day_first) for text in coded.dictionary.to_pylist())
        return pa.array(found, cells.type).take(coded.indices)

    days, clocks = pc.extract_regex(cells, _DAY_AND_TIME).flatten()
    is_iso = pc.match_substring_regex(clocks, _ISO_CLOCK)
    days, clocks = read(days), pc.if_else(is_iso, clocks, read(pc.if_else(is_iso, None, clocks)))
    days = pc.if_else(pc.match_substring(days, "-"), days, None)  # 12.30.15 alone is a time.
    moments = pc.binary_join_element_wise(days, clocks, pa.scalar(" ", cells.type))
    moments = pc.if_else(pc.equal(clocks, "00:00:00"), days, moments)
    others = moments.is_null()
    return pc.replace_with_mask(moments, others, read(cells.filter(others)))


def date_orders(cells: Sequence[str]) -> list[bool]:
    """The values of `day_first` under which these cells are dates: none, one or both."""
    # A few cells rule out most columns of text.
    if not any(read_date(cell, first) for cell in cells[:5] for first in (True, False)):
        return []
    dates = {first: [read_date(cell, first) for cell in cells] for first in (True, False)}
    if dates[True] == dates[False]:
        del dates[False]
    failures = {first: read.count(None) for first, read in dates.items()}
    fewest = min(failures.values())
    return [first for first in dates if failures[first] == fewest <= 0.1 * len(cells)]


def _iso(parts: dict[str, str], day_first: bool) -> str:
    hour = int(parts.get("hour", 0))
    if "half" in parts:
        hour = hour % 12 + 12 * (parts["half"] == "p")
    microseconds = int(parts.get("fraction", ".")[1:7].ljust(6, "0"))
    clock = time(hour, int(parts.get("minute", 0)), int(parts.get("second", 0)), microseconds)
    if "year" not in parts:
        return clock.isoformat()
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 2000 if year < 50 else 1900
    day, month = int(parts.get("day", 1)), int(parts.get("month", 1))
    if "one" in parts:
        day, month = (int(parts[key]) for key in ("one", "other")[:: 1 if day_first else -1])
    elif "name" in parts:
        month = MONTHS[parts["name"]]
    elif "quarter" in parts:
        month = 3 * int(parts["quarter"]) - 2
    offset = parts.get("offset", "+0")
    ahead = timedelta(hours=int(offset), minutes=int(offset[0] + parts.get("minutes", "0")))
    moment = datetime.combine(datetime(year, month, day), clock) - ahead
    return moment.isoformat(" ").removesuffix(" 00:00:00")
