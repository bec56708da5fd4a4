"""How a text file's cells are separated."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from statistics import mode

from kddreport.errors import InputError
from kddreport.tables.files import LONGEST_LINE
from kddreport.tables.numbers import is_number

SPACES = " "
DELIMITER_NAMES = {"tab": "\t", "space": SPACES, "comma": ",", "semicolon": ";", "\\t": "\t"}

_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\r?\n', re.IGNORECASE)
_FOREIGN = re.compile(r"[\t;|]|,\S|,$|\d +[-\d.]+ +[-\d]|\d  +\d")
# A tab, or a no-break space beside another gap. A lone one may be part of a cell, as in `1 234`.
_ODD_GAP = re.compile(r"[^\S ](?:(?<=\t)|(?=\s)|(?<=\s.))")

csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    """One character; a space stands for any run of white space."""
    quote: str = '"'
    padded: bool = False
    """Spaces may stand between a delimiter and an opening quote."""
    escape: str | None = None

    def rows(self, text: str) -> Iterator[list[str]]:
        return (row for row, _ in self.rows_with_ends(text))

    def rows_with_ends(self, text: str) -> Iterator[tuple[list[str], int]]:
        """Yield each row, and how far into the text it reaches."""
        stream = io.StringIO(text, newline="")
        spaced = self.delimiter == SPACES
        reader = csv.reader(
            (_ODD_GAP.sub(" ", line.strip()) for line in stream) if spaced else stream,
            delimiter=self.delimiter,
            quotechar=self.quote,
            escapechar=self.escape,
            skipinitialspace=spaced or self.padded,
        )
        try:
            for row in reader:
                yield row, stream.tell()
        except csv.Error as error:
            raise InputError(f"The text cannot be split into cells ({error}). Mend it.") from None


def find_dialect(head: str, chosen: str | None) -> Dialect:
    """Choose the delimiter and the quoting that suit the first lines of a file."""
    declared = _SEP_LINE.match(head)
    delimiter = DELIMITER_NAMES.get(chosen or "", chosen) or (declared and declared[1])
    if delimiter and (len(delimiter) != 1 or not delimiter.isascii() or delimiter in "\"'\r\n\0\\"):
        raise InputError(f"--delimiter is one character, 'tab' or 'space', not '{delimiter}'.")
    sample = "\n".join(line[:1500] for line in islice(io.StringIO(head, newline=None), 120))
    candidates = [delimiter] if delimiter else [mark for mark in "\t;,| " if mark in sample]
    dialects = [_quoting(head[:200_000], mark) for mark in candidates or ","]
    if len(dialects) == 1 and dialects[0].delimiter != SPACES:
        return dialects[0]
    fits = {dialect: _fit(dialect, head) for dialect in dialects}
    best = max(dialects, key=fits.__getitem__)
    return best if delimiter or fits[best] > 0.15 else Dialect(",")


def without_sep_line(head: str) -> str:
    """Blank Excel's `sep=;` line, so that the rows keep their numbers."""
    declared = _SEP_LINE.match(head)
    return " " * (declared.end() - 1) + head[declared.end() - 1 :] if declared else head


def parted_fully(rows: list[list[str]]) -> list[list[str]]:
    """Between spaces, a lone no-break space parts cells only where the row lacks just those."""
    width = mode([len(row) for row in rows if row] or [0])
    parted = ([part for cell in row for part in re.split(r"[^\S ]", cell)] for row in rows)
    return [new if len(new) == width else row for row, new in zip(rows, parted, strict=True)]


def _quoting(head: str, delimiter: str) -> Dialect:
    if '"' not in head and "'" not in head:
        return Dialect(delimiter)
    mark = re.escape(delimiter)
    single = re.findall(rf"(?m)(?:^|{mark}) ?'[^'\n]{{0,200}}'(?={mark}|\r?$)", head[:20_000])
    quote = "'" if len(single) > max(2, head[:20_000].count('"')) else '"'
    padded = re.search(rf"{mark} +{quote}[^{quote}\n]{{0,200}}{quote} *(?:{mark}|\r?\n)", head)
    escaped = re.search(rf"\\{quote}(?!{mark}|{quote}|\r|\n)", head)
    return Dialect(delimiter, quote, bool(padded), "\\" if escaped else None)


def _fit(dialect: Dialect, head: str) -> float:
    """Score a dialect: higher when rows have one length and cells look like single values."""
    rows = [row for row in islice(dialect.rows(head[:500_000]), 120) if row]
    lengths = Counter(len(row) for row in rows if len(row) > 1)
    if not lengths:
        return 0
    length = max(lengths, key=lambda length: lengths[length] * min(length, 8))
    alike = [row for row in rows if len(row) == length]
    cells = [cell.strip() for row in alike[:: len(alike) // 8 + 1] for cell in row[:30]]
    tidy = sum(1 if is_number(cell) else 0 if _FOREIGN.search(cell) else 0.6 for cell in cells)
    regular = (len(alike) + 0.5 * (lengths.total() - len(alike))) / len(rows)
    if dialect.delimiter == SPACES and regular < 0.9 and not any(map(is_number, cells)):
        return 0
    return regular * (0.1 + tidy / len(cells)) * (0.75 if dialect.delimiter == SPACES else 1)
