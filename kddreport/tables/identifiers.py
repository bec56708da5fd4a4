"""Which whole numbers are ids, codes or dates, judged by a column's own name and pattern."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from kddreport.core.decision import Topic
from kddreport.tables.whole_numbers import WholeNumbers

MOST_CODES = 30
MOST_PLACES = 60
HUGE = 1e6
_SURELY_CYCLE = r"^(day of (the )?week|week of (the )?month)\b"
DATE_RANGES = {
    "year, month and day": (1900_01_01, 2100_12_31),
    "year and month": (1900_01, 2100_12),
    "two-digit year, month and day": (50_01_01, 99_12_31),
    "seconds since 1970": (3e8, 4e9),
    "milliseconds since 1970": (3e11, 4e12),
    "a spreadsheet's day numbers": (15_000, 60_000),
}


def named_as_date(column: WholeNumbers) -> bool:
    forms = [form for form, (a, b) in DATE_RANGES.items() if a <= column.low and column.high <= b]
    if not forms:
        return False
    # Catalan's word for a date, and `day`, also name amounts.
    if forms[0] == "year, month and day" and column.name.matches(r"(.* )?data( .*)?"):
        return True
    if "since 1970" in forms[0] and column.low > 1e9 and column.name.has(r"\b(time|at|deadline)$"):
        return True
    return column.name.calendar_part == "date" or column.name.matches(r"(.* )?day|year ?month")


def calendar_cycle(column: WholeNumbers) -> bool:
    ranges = {"month": (0, 12), "quarter": (1, 4), "weekday": (0, 7), "hour": (0, 24)}
    if column.high <= 7 and column.low >= 0 and column.name.has(_SURELY_CYCLE):
        return True
    if column.high > 24 or (part := column.name.calendar_part) not in ranges:
        return False
    first, last = ranges[part]
    if not first <= column.low < column.high <= last:
        return False
    is_complete = column.distinct >= 0.8 * last and not column.thins_out
    # Hours from 0 to 8 have elapsed; those of a clock reach the afternoon.
    if part == "month" and column.low == 0:  # Elapsed, unless 0 is a rare mark for "unknown".
        return is_complete and column.counts[0] < column.counts[1:].min() / 2
    return is_complete or (
        column.name.is_calendar_part_alone and (part != "hour" or column.high > 15)
    )


def place_in_calendar(column: WholeNumbers) -> bool:
    """The day of the month or of the year, or the week of the year."""
    if (
        column.low not in (0, 1)
        or column.density < 0.7
        or column.high not in (30, 31, 52, 53, 365, 366)
    ):
        return False
    part = "week" if column.high in (52, 53) else "day"
    # Weeks of follow-up pile up at the last one.
    is_spread = column.counts.max() <= 0.25 * column.rows and not column.thins_out
    return is_spread and column.name.calendar_part == part


def id_of_a_kind(column: WholeNumbers) -> bool:
    return column.distinct <= min(MOST_CODES, column.rows / 5) and column.name.is_id_of_kind


def named_as_id(column: WholeNumbers) -> bool:
    return column.name.is_id


def saved_index(column: WholeNumbers) -> bool:
    if not column.name.is_blank or column.low < 0:
        return False
    return column.is_unique or (column.is_first and (column.rises or column.density > 0.9))


def serial_number(column: WholeNumbers) -> bool:
    if column.low < 0 or not column.name.is_serial:
        return False
    is_patterned = column.is_unique or column.rises or column.is_in_runs or column.is_long
    is_many = column.distinct > 100 and not column.name.is_quantity  # `NoEmp` counts employees.
    return is_patterned or is_many or (column.distinct > 12 and not column.thins_out)


def glued_id(column: WholeNumbers) -> bool:
    if column.low < 0 or column.distinct <= 12 or not column.name.ends_in_id:
        return False
    is_list = column.low <= 1 and column.density > 0.5
    is_patterned = column.is_in_runs or column.rises or is_list or not column.thins_out
    return is_patterned or column.is_long or column.low >= HUGE


def named_as_number(column: WholeNumbers) -> bool:
    """A name in `num` may as well count something, so it needs blocks or long numbers."""
    is_patterned = column.is_in_runs or (column.is_unique and column.is_long)
    return column.distinct > 12 and column.name.ends_in_number and is_patterned


def leading_rank(column: WholeNumbers) -> bool:
    if not (column.is_first and column.name.is_rank and column.low >= 0):
        return False
    return column.rises and column.density > 0.5 and column.distinct > 10


def long_code(column: WholeNumbers) -> bool:
    is_kind = column.distinct <= min(12, column.rows / 10)
    is_long = (
        column.distinct > MOST_CODES or column.is_unique or (column.low >= 100 and not is_kind)
    )
    return column.low >= 0 and is_long and column.name.is_code


def numbered_thing(column: WholeNumbers) -> bool:
    # A column `loan` of round numbers holds amounts.
    if column.low < 0 or not column.name.is_thing or column.round_share >= 0.8:
        return False
    if column.is_unique:
        return column.rises or column.density > 0.5 or column.is_long
    is_roll = column.name.is_person and column.low == 1 and column.density > 0.6
    is_many = column.distinct > MOST_CODES and (is_roll or not column.thins_out)
    # A `family` of 1 to 4 in hundreds of scattered rows each is a size.
    is_many_alike = column.distinct > (6 if column.name.is_person else 12)
    is_dealt = column.is_even and (is_many_alike or np.ptp(column.counts) <= 1)
    is_list = is_many and (column.low <= 1 or column.distinct > 100)
    return bool(column.is_in_runs or is_dealt or is_list)


def numbered_place(column: WholeNumbers) -> bool:
    """Too many of them for a category."""
    is_many = column.distinct > min(MOST_PLACES, column.rows / 3)
    return is_many and _numbers_places(column)


def coded_place(column: WholeNumbers) -> bool:
    return _numbers_places(column)


def _numbers_places(column: WholeNumbers) -> bool:
    """`city` also names a car's mileage, and `county` a tax."""
    is_label = column.name.is_only_a_label and column.low > 0  # A batter's `run` starts at 0.
    if column.low < 0 or not (column.name.is_place or is_label):
        return False
    is_list = column.low <= 1 and (column.distinct <= 12 or column.density > 0.5)
    is_sorted = column.rises or column.is_in_runs
    is_flat = column.density > 0.3 and not column.thins_out
    is_one_each = column.distinct == column.rows >= 30 and column.is_long
    return is_list or is_sorted or is_flat or is_one_each or is_label


def row_counter(column: WholeNumbers) -> bool:
    if not column.is_row_number:
        return False
    is_tick = column.name.matches(r"(.* )?(time|day|week|month|hour|minute|dia)( .*)?")
    return column.may_be_label or (is_tick and column.rows >= 30)


def nearly_unique(column: WholeNumbers) -> bool:
    name, rows = column.name, column.rows
    if not (column.is_unique and rows >= 5 and name.may_be_id and column.may_be_label):
        return False
    if column.density > 0.5:
        return rows >= 20 or not name.is_bare
    if not name.is_bare and rows >= 20 and (column.rises or column.is_long):
        return True
    is_leading = column.is_first and rows >= 50 and name.words not in ("x", "n")
    return is_leading and bool(np.median(column.values) >= 1e5)


def headless_long_numbers(column: WholeNumbers) -> bool:
    """Amounts repeat because they are rounded; other long numbers hardly do by chance."""
    if not _leads_without_header(column) or column.rows < 50:
        return False
    return bool(np.median(column.values) >= 1e5) and column.round_share < 0.3


def headless_blocks(column: WholeNumbers) -> bool:
    """A sorted measure would thin out at its ends."""
    if not (_leads_without_header(column) and column.low == 1 and column.density > 0.9):
        return False
    are_alike = max(2, column.counts.max() / 3) <= np.quantile(column.counts, 0.1)
    return bool(are_alike and column.steps.min() >= 0)


def sorted_blocks(column: WholeNumbers) -> bool:
    """Every number from 1 has its block of rows, in order, and the last are as large as any."""
    is_listed = column.low == 1 and column.distinct == column.high > MOST_CODES
    are_blocks = is_listed and column.is_in_runs and column.rises
    return are_blocks and not (column.thins_out or column.name.is_ordered)


def _leads_without_header(column: WholeNumbers) -> bool:
    is_first = column.is_first and column.name.words == "1"
    return is_first and column.distinct > 12 and column.may_be_label


def never_tied(column: WholeNumbers) -> bool:
    """Measured at random, so many whole numbers from this range would have had dozens of ties."""
    if column.distinct < column.rows or column.rows * column.density <= 40 or column.are_years:
        return False
    if not column.may_be_label:
        return False
    if column.is_first and (column.low < column.high / 100 or column.density > 0.9):
        return True
    # Ranks have no ties either, but long tables are seldom ranked.
    is_ranking = column.low <= 1 and column.density == 1
    is_rising = bool((column.steps > 0).all())
    return (is_rising and column.rows >= 200) or (is_ranking and column.rows >= 500)


def restarting_counter(column: WholeNumbers) -> bool:
    if not (column.is_first and column.low <= 1 and 20 <= column.distinct > column.rows / 3):
        return False
    return column.may_be_label and bool((column.steps == 1).mean() > 0.95)


def named_as_kind(column: WholeNumbers) -> bool:
    name = column.name
    if column.low < 0 or column.distinct > min(MOST_PLACES, column.rows / 3):
        return False
    if column.distinct > MOST_CODES:
        is_list = column.density > 0.6 or name.matches("(.* )?(race|ethnicity)")
        return name.is_surely_kind and column.low <= 1 and is_list
    if name.matches(r"(.* )?(sub ?class|type|race|ethnicity)|course") and not name.is_quantity:
        return True
    if name.is_code or (name.is_surely_kind and column.is_short_list):
        return True
    is_kind = name.is_kind or name.words == "margin"  # A tumour's; a firm's is no short list.
    # A short list may start anywhere, as 11, 12, … does, and so may lack its first code.
    is_list = column.is_short_list or (column.density >= 0.6 and column.distinct <= 12)
    return is_kind and (column.is_even or (is_list and not column.is_like_count))


def numbered_kind(column: WholeNumbers) -> bool:
    """`Dryer_No` deals rows evenly among a few machines, while `children_no` counts from 0."""
    is_named = column.name.matches(r"\w+ no") and not column.name.is_ordered
    return is_named and column.low > 0 and column.distinct <= 12 and column.is_even


def few_values(column: WholeNumbers) -> bool:
    in_a_row = column.low in (0, 1) and column.density == 1
    if in_a_row and column.distinct <= 4 and column.rows >= 30:
        tails_off = (np.diff(column.counts) < 0).all() and column.counts[-1] < 0.05 * column.rows
        return not (tails_off or column.name.is_ordered or column.name.is_plural)
    return column.distinct <= MOST_PLACES and (column.name.is_kind or column.name.is_place)


def lone_year(column: WholeNumbers) -> bool:
    name = column.name
    are_years = column.are_years or 50 <= column.low < column.high <= 99
    is_year = name.calendar_part == "year"
    is_of_the_record = (is_year and not name.is_life_event) or name.words == "season"
    return (are_years and is_year and name.is_calendar_part_alone) or (
        column.are_years and is_of_the_record
    )


@dataclass(frozen=True)
class Rule:
    holds: Callable[[WholeNumbers], bool]
    role: Literal["id", "date", "category", "measure"]
    """A rule that leaves a measure only raises a doubt."""
    topic: Topic
    sign: str
    reason: str

    @property
    def name(self) -> str:
        return self.holds.__name__.replace("_", "-")


# The first rule that holds decides.
RULES = (
    Rule(named_as_date, "date", "calendar", "date-part", "named and written as a date"),
    Rule(place_in_calendar, "date", "calendar", "date-part", "a part of a date"),
    Rule(id_of_a_kind, "category", "code", "named", "named as the id of a kind"),
    Rule(named_as_id, "id", "id", "named", "named as an id, with whole numbers"),
    Rule(saved_index, "id", "id", "numbers-rows", "a saved index: no name, and whole numbers"),
    Rule(serial_number, "id", "id", "named", "named as a serial number, and patterned like one"),
    Rule(glued_id, "id", "id", "named", "named and patterned like an id"),
    Rule(named_as_number, "id", "id", "named", "named as a number, and patterned like a label"),
    Rule(leading_rank, "id", "id", "numbers-rows", "ranks the rows in their order"),
    Rule(long_code, "id", "id", "named", "named as a code, with many or long values"),
    Rule(numbered_thing, "id", "id", "named", "named after what it numbers, and patterned so"),
    Rule(numbered_place, "id", "id", "named", "numbers many places or kinds"),
    Rule(row_counter, "id", "id", "numbers-rows", "counts the rows"),
    Rule(nearly_unique, "id", "id", "numbers-rows", "may name an id, and hardly repeats"),
    Rule(headless_long_numbers, "id", "id", "numbers-subjects", "comes first, with long numbers"),
    Rule(headless_blocks, "id", "id", "numbers-subjects", "comes first, and numbers blocks"),
    Rule(never_tied, "id", "id", "numbers-rows", "fills its range and never repeats"),
    Rule(restarting_counter, "id", "id", "numbers-rows", "counts the rows, and starts again"),
    Rule(sorted_blocks, "id", "id", "numbers-subjects", "numbers blocks of rows from 1"),
    Rule(calendar_cycle, "category", "calendar", "cycle", "a recurring part of the calendar"),
    Rule(coded_place, "category", "code", "named", "numbers that stand for places or kinds"),
    Rule(named_as_kind, "category", "code", "named", "named as a kind, with few whole numbers"),
    Rule(numbered_kind, "category", "code", "named", "named as a number, with few even values"),
    Rule(lone_year, "measure", "calendar", "lone-year", "a year, which may only date the rows"),
    Rule(few_values, "measure", "code", "few-values", "they may be codes"),
)  # fmt: skip


def rule_for(column: WholeNumbers) -> Rule | None:
    return next((rule for rule in RULES if rule.holds(column)), None)
