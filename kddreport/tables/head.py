"""What each of a table's first rows looks like: a title, a part of the header, or data."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from kddreport.tables.cells import PADDING, Row
from kddreport.tables.numbers import is_number, is_word, read_number

COLUMNS_EXAMINED = 80
_PLACEHOLDER = re.compile(r"(x|v|var|col|column|columna|field|unnamed:)[ _]?\d+", re.I)
_UNIT = re.compile(r"[(\[].*[)\]]|%")
_YEAR = re.compile(r"(1[89]|20)\d\d")
# What SurveyMonkey, Qualtrics, Orange and Eurostat write below the names.
_BELOW_NAMES = re.compile(
    r'(Open-Ended )?Response|\{"ImportId".*|discrete|continuous|class|meta|.* \((Labels|Codes)\)'
)
_DIGITS = re.compile(r"\d+")


class Head:
    """The first rows, cut to a width that is quick to examine."""

    def __init__(self, rows: Sequence[Row], skipped: int) -> None:
        width = min(max(map(len, rows), default=0), COLUMNS_EXAMINED)
        self.rows = [
            [cell.strip(PADDING) for cell in row[:width]] + [""] * (width - len(row))
            for row in rows
        ]
        self.counts = [width - row.count("") for row in self.rows]
        # A median by cells, not by rows, so that a long preamble does not outvote the table.
        sizes = sorted(count for count in self.counts[skipped:] for _ in range(count))
        self.usual = sizes[len(sizes) // 2] if sizes else 1
        self.body = [at for at in range(skipped, len(rows)) if self.counts[at] >= self.usual / 2]
        self._full = [at for at in self.body if self.counts[at] > 0.75 * self.usual]
        sample = self._full[min(len(self._full) // 2, 5) :]
        sample = sample[:: len(sample) // 25 + 1]
        self.columns = list(zip(*(self.rows[at] for at in sample), strict=True))
        self.numeric = tuple(
            place
            for place, column in enumerate(self.columns)
            if sum(map(is_number, column)) > 2 * sum(map(is_word, column))
        )
        self.used = [place for place, column in enumerate(self.columns) if any(column)]

    def first_data(self, start: int) -> int:
        found = (at for at in self._full if at >= start and self.could_be_data(at, False))
        return next(found, len(self.rows))

    def header_after_metadata(self, first: int) -> int | None:
        """Weather services put a table of one row, about the place, above the real one."""
        at = next((at for at in self.body if at > first), len(self.rows))
        if len(self.numeric) < 2 or not first or len(self.rows) - at < 10:
            return None
        names = set(self._numeric_cells(at))
        is_new = self.rows[at] not in self.rows[:first] and not self._met_again(at)
        return (
            at if is_new and len(names) == len(self.numeric) and all(map(is_word, names)) else None
        )

    def lacks_only_numbers(self, at: int) -> bool:
        return self.may_head_columns(at) and not any(map(is_word, self._numeric_cells(at)))

    def could_be_data(self, at: int, headless: bool) -> bool:
        if headless and self.counts[at] > 0.75 * self.usual:
            return True
        numbers = sum(map(is_number, self._numeric_cells(at)))
        labelled = self.rows[at][0].endswith(":") or self.rows[at][0].startswith("# ")
        return numbers > 0 and not labelled and not self.is_header(at)

    def may_head_columns(self, at: int) -> bool:
        """Whether a row above the names could belong to them, unlike `Note: a; b`."""
        return self.counts[at] > 1 and ":" not in self.rows[at][0]

    def is_header(self, at: int) -> bool:
        """Whether the row has words, or a run of years, where the table has numbers."""
        if self.counts[at] < min(2, self.usual):
            return False
        cells = self._numeric_cells(at)
        words = sum(map(is_word, cells))
        return 0 < words >= sum(map(is_number, cells)) or self._is_numbered(at)

    def recurs(self, at: int) -> bool:
        """Whether a row of words is like those below it. Free text says nothing either way."""
        row, votes = self.rows[at], 0
        below = [other for other in self.rows[at + 1 :] if any(other)]
        if below.count(row) <= max(2, len(below) / 10):  # As few as a repeated header has.
            below = [other for other in below if other != row]
        for place in self.used:
            # Dates and serial labels recur but for their digits.
            forms = Counter(_DIGITS.sub("0", other[place]) for other in below)
            if again := forms[_DIGITS.sub("0", row[place])]:
                # A ticked box holds its column's name, and so may a stray cell of free text.
                is_box = "" in forms and len(forms) <= 2
                votes += min(again, 2) if row[place] and not is_box else 0
            elif list(forms.values()).count(1) <= len(below) / 4:
                votes -= 2
        return votes >= 2

    def continues_header(self, at: int) -> bool:
        """Whether a row below a header belongs to it, and is not data with a stray word."""
        if at >= len(self.rows):
            return False
        row, texts = self.rows[at], set(self.used).difference(self.numeric)
        cells = self._numeric_cells(at)
        words, numbers = sum(map(is_word, cells)), sum(map(is_number, cells))
        # Dashes throughout say that no column has a unit.
        if set(row) - {""} == {"-"} or (not numbers and self._describes_columns(at)):
            return True
        if any(
            self.columns[place].count(row[place]) > 2 for place in self.used if is_word(row[place])
        ):
            return False
        if numbers:
            return self.is_header(at) and (words > numbers or self._is_numbered(at))
        is_unlabelled = bool(texts) and not any(row[place] for place in texts)
        are_units = any(map(_UNIT.fullmatch, cells)) or (is_unlabelled and (words or "-" in cells))
        return words > 1 or bool(are_units)

    def coverage(self, at: int) -> float:
        share = sum(bool(self.rows[at][place]) for place in self.used) / len(self.used)
        # Statistics offices leave the columns of labels without a name.
        return max(share, 0.5 * (self.counts[at] >= len(self.numeric) > 1))

    def merit(self, at: int) -> float:
        """How many columns the row tells apart by a real name."""
        names = {self.rows[at][place] for place in self.used} - {""}
        weak = sum(bool(_PLACEHOLDER.fullmatch(name) or _UNIT.fullmatch(name)) for name in names)
        # Prose that was cut at its spaces or commas runs past the table's last column.
        overhangs = any(self.rows[at][self.used[-1] + 1 :])
        return len(names) - weak / 2 - overhangs / 4 - 100 * (self.coverage(at) < 0.5)

    def _numeric_cells(self, at: int) -> list[str]:
        return [self.rows[at][place] for place in self.numeric]

    def _met_again(self, at: int) -> set[int]:
        """The places where a later row, other than a copy, has this row's cell."""
        row = self.rows[at]
        below = [other for other in self.rows[at + 1 :] if other != row]
        return {place for place in self.used if any(other[place] == row[place] for other in below)}

    def _describes_columns(self, at: int) -> bool:
        """Whether a row holds questions or types: words where dates, numbers or known labels go."""
        row, again = self.rows[at], self._met_again(at)
        new = [place for place in self.used if is_word(row[place]) and place not in again]
        if any(_BELOW_NAMES.fullmatch(row[place]) for place in new):
            return True
        evidence = 0
        for place in new:
            cells = [cell for cell in self.columns[place] if cell]
            has_digits = all(map(_DIGITS.search, cells)) and not _DIGITS.search(row[place])
            if has_digits or place in self.numeric:
                evidence += 4 if self.counts[at] == 1 else 3
            elif len(set(cells)) <= len(cells) / 3:
                evidence += 1
        return evidence >= 4 and len(new) > 0.9 * self.counts[at]

    def _is_numbered(self, at: int) -> bool:
        numbers = list(filter(is_number, self._numeric_cells(at)))
        if numbers and all(map(_YEAR.fullmatch, numbers)) and self._years_are_unusual(at):
            return True
        return self._is_series(at)

    def _years_are_unusual(self, at: int) -> bool:
        places = [place for place in self.numeric if _YEAR.fullmatch(self.rows[at][place])]
        return all(
            sum(bool(_YEAR.fullmatch(cell)) for cell in self.columns[place])
            < len(self.columns[place]) / 4
            for place in places
        ) and (len(places) > 1 or len(self.numeric) == 1)

    def _is_series(self, at: int) -> bool:
        """Whether the row climbs or falls like column numbers or wavelengths, unlike the data."""
        steps = self._steps(at)
        if len(steps) < 2 or not (min(steps) > 0 or max(steps) < 0):
            return False
        if len(steps) < 10 and not self._counts_columns(at):
            return False
        others = [self._steps(other) for other in self.body[-3:] if other != at]
        return not any(other and (min(other) > 0 or max(other) < 0) for other in others) or (
            len(set(steps)) == 1 and all(len(set(other)) > 1 for other in others)
        )

    def _counts_columns(self, at: int) -> bool:
        """Among ratings, 0, 1, 2 is a row like any other, unless a name goes with it."""
        row = self.rows[at]
        numbers = [cell for cell in row if is_number(cell)]
        start = int(numbers[0] == "1")
        if numbers != [str(start + place) for place in range(len(numbers))]:
            return False
        if any(map(is_word, self._numeric_cells(at))):
            return True
        cells = [cell for place in self.numeric for cell in self.columns[place]]
        if start or len(numbers) < self.counts[at]:
            return sum("." in cell for cell in cells) > len(cells) / 2
        return any(len(cell) > 1 for cell in cells)

    def _steps(self, at: int) -> list[float]:
        numbers = map(read_number, self._numeric_cells(at))
        values = [number.value(".") for number in numbers if number and not number.unit]
        return [after - before for before, after in pairwise(values)]
