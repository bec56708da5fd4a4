"""Lengths of time, such as `0:28:20` and `2h 50m`, and telling them from times of day."""

import re
from collections.abc import Sequence
from itertools import pairwise

from kddreport.tables.names import words_of

HOUR, DAY = 3_600, 86_400

_SECONDS = r"(?P<seconds>\d+(?:[.,]\d+)?)"
_BARE = re.compile(_SECONDS)
_COMPOUND = re.compile(r"\d\D+\d|^P")
_COLONS = re.compile(
    r"(?:(?P<days>[-+]?\d+) ?d(?:ays?)?,? )?(?P<sign>[-+]?)(?:(?P<hours>\d+):(?=\d\d:))?"
    rf"(?P<minutes>\d+):(?=[0-5]\d\b){_SECONDS}"
)
_UNITS = re.compile(
    r"p?(?=t?\d)(?:(?P<days>\d+) ?(?:d|days?|天) ?)?t?(?:(?P<hours>\d+) ?(?:h|hrs?|hours?|小时) ?)?"
    rf"(?:(?P<minutes>\d+) ?(?:m|mins?|minutes?|分钟?) ?)?(?:{_SECONDS} ?(?:s|secs?|seconds?|秒))?"
)
_ON_THE_CLOCK = re.compile(r"(?:[01]?\d|2[0-3]):\d\d(?::.*)?|24:00(?::00)?")
_TWELVE_HOURS = re.compile(r"(\d\d?):(\d\d)(?::(\d\d))? ?([ap])\.? ?m\.?")
_NAMED_AS_LENGTH = re.compile(
    r"\b(duration|elapsed|length|runtime|(run|running|lap|race|chip|gun|net|total|wait\w*|travel"
    r"|talk|screen|moving|response|ride|trip) time|lap|pace|spent|taken|played|delay|asleep"
    r"|duracion|durada|duracio|tiempo|temps|ritmo)\b|时长|用时|耗时|历时"
)
_NAMED_AS_MOMENT = re.compile(
    r"\b(start\w*|end|begin|arriv\w*|depart\w*|date\w*|\w*stamp|clock|wake\w*|bed ?time|sunrise"
    r"|of day|at|hora|inicio|inici|fin|llegada|salida)\b|时刻|开始|结束"
)


def read_duration(cell: str) -> float | None:
    """Count the seconds. `28:20` is minutes and seconds, and `6:30 pm` counts from midnight."""
    cell = cell.lower() if len(cell) <= 40 else ""
    if clock := _TWELVE_HOURS.fullmatch(cell):
        hours = int(clock[1]) % 12 + 12 * (clock[4] == "p")
        return hours * HOUR + int(clock[2]) * 60 + int(clock[3] or 0)
    found = _COLONS.fullmatch(cell) or _UNITS.fullmatch(cell) or _BARE.fullmatch(cell)
    if not found:
        return None
    parts = found.groupdict()
    days, hours, minutes = (int(parts.get(unit) or 0) for unit in ("days", "hours", "minutes"))
    rest = hours * HOUR + minutes * 60 + float((parts["seconds"] or "0").replace(",", "."))
    return days * DAY + (-rest if parts.get("sign") == "-" else rest)


def first_duration(name: str, cells: Sequence[str], insist: bool) -> str | None:
    """A cell that shows the column to hold durations. With `insist`, times of day count too."""
    # `5m` alone may be metres, and is left to the numbers with a unit.
    shown = {cell for cell in set(cells) if _COMPOUND.search(cell) and not _BARE.fullmatch(cell)}
    compound = [cell for cell in cells if cell in shown and read_duration(cell) is not None]
    if not compound or len(compound) < len(cells) / 10:
        return None
    if sum(read_duration(cell) is None for cell in cells) > max(len(cells) / 10, len(cells) > 3):
        return None
    return compound[0] if insist or not _are_times_of_day(name, compound) else None


def _are_times_of_day(name: str, cells: Sequence[str]) -> bool:
    if any(_TWELVE_HOURS.fullmatch(cell.lower()) for cell in cells):
        return True
    words = " ".join(words_of(name))
    if _NAMED_AS_LENGTH.search(words) or not any(":" in cell for cell in cells):
        return False
    if _NAMED_AS_MOMENT.search(words):
        return True
    on_the_clock = [cell for cell in cells if _ON_THE_CLOCK.fullmatch(cell)]
    if len(on_the_clock) < 0.98 * len(cells):
        return False
    # Little happens only in the small hours, except in a log that ticks on from midnight.
    is_early = sum(int(cell.partition(":")[0]) < 7 for cell in on_the_clock) >= 0.95 * len(cells)
    seconds = sorted({read_duration(cell) or 0 for cell in on_the_clock})
    starts_a_log = seconds[0] == 0 and len({b - a for a, b in pairwise(seconds)}) <= 2
    return not is_early or starts_a_log
