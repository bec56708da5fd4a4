"""A Canvas gradebook or a Moodle grading worksheet, filled in with every other cell as it was."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from kddreport.core.encoding import find_encoding
from kddreport.core.files import spreadsheet_text
from kddreport.core.options import did_you_mean
from kddreport.errors import InputError
from kddreport.grading.marking import Grade

Rows = list[list[str]]
_POINTS = re.compile(r"(\d[\d.,]*?)(?:([.,])(\d\d?))?")
_COMMENTS = re.compile("feedback comments|comentari.*retro|评语", re.I)
"""The heading of Moodle's column, which is in the grader's language."""


class UnchosenColumnError(InputError):
    def __init__(self, message: str, titles: Sequence[str]) -> None:
        super().__init__(message)
        self.titles = titles


@dataclass(frozen=True)
class Gradebook:
    platform: str
    rows: Rows
    delimiter: str
    id_column: int
    mark_column: int
    most: str
    """The assignment's points, as they are written."""

    @classmethod
    def read(cls, path: Path, assignment: str | None = None) -> Self:
        try:
            text = (data := path.read_bytes()).decode(find_encoding(data)).removeprefix("\ufeff")
            delimiter = max(",;\t", key=text.partition("\n")[0].count)
            header, *body = rows = list(csv.reader(io.StringIO(text, ""), delimiter=delimiter))
        except (OSError, ValueError, csv.Error):
            raise InputError(f"Cannot read {path}. Give the platform's own CSV file.") from None
        body = [row for row in body if len(row) == len(header) and any(row)]
        points = next((row for row in body if row[0].strip() == "Points Possible"), None)
        if points and "ID" in header:
            column = _assignment(header, points, assignment)
            return cls("canvas", rows, delimiter, header.index("ID"), column, points[column])
        # Moodle translates its headings, so the maximum is known as the same number in every row.
        columns = [set(cells) for cells in zip(*body, strict=True)]
        for n in reversed(range(3, len(columns))):
            most, *others = columns[n]
            if (
                not others
                and re.fullmatch(r"\d+[.,]\d+", most)
                and all(r[0][-1:].isdigit() for r in body)
            ):
                return cls("moodle", rows, delimiter, 0, n - 1, most)
        raise InputError(
            f"{path} is neither a Canvas gradebook with its row of points possible, nor a Moodle "
            "grading worksheet with a maximum grade. Export it again."
        )

    @property
    def assignment(self) -> str:
        return self.rows[0][self.mark_column]

    def filled(self, grades: Sequence[Grade]) -> bytes:
        rows = [list(row) for row in self.rows]
        comments = [n for n, title in enumerate(rows[0]) if _COMMENTS.match(title)]
        for n, grade in self.places(grades).items():
            rows[n][self.mark_column] = self._scaled(grade.percent or 0)
            if self.platform == "moodle" and comments and grade.decisions.comment:
                rows[n][comments[-1]] = spreadsheet_text(grade.decisions.comment)
        csv.writer(sink := io.StringIO(), delimiter=self.delimiter).writerows(rows)
        return sink.getvalue().encode("utf-8-sig")

    def places(self, grades: Sequence[Grade]) -> dict[int, Grade]:
        """The rows to fill. One that is excused, or that two submissions claim, is left alone."""
        owners = [(g, g.owner) for g in grades if g.owner and g.owner.platform == self.platform]
        rows = {n: row for n, row in enumerate(self.rows) if n and len(row) == len(self.rows[0])}
        # Moodle names a group's files by the group's id, which may also be some student's.
        claims = {
            n: [g for g, owner in owners if _letters(owner.name) in map(_letters, row[2:])]
            for n, row in (rows.items() if self.platform == "moodle" else ())
        }
        if not any(claims.values()):
            ids = {n: re.findall(r"\d+$", row[self.id_column].strip()) for n, row in rows.items()}
            claims = {n: [g for g, owner in owners if [owner.id] == ids[n]] for n in rows}
        return {
            n: claimed[0]
            for n, claimed in claims.items()
            if len(claimed) == 1 and claimed[0].percent is not None
            if rows[n][self.mark_column].strip().upper() != "EX"
        }

    def _scaled(self, percent: float) -> str:
        return f"{_points(self.most) * percent / 100:.2f}".replace(
            ".", "," if re.search(r",\d\d?$", self.most) else "."
        )


def _assignment(header: list[str], points: list[str], wanted: str | None) -> int:
    """Canvas heads each assignment's column with its name and its id."""
    names = {
        n: title.rpartition(" (")[0]
        for n, title in enumerate(header)
        if re.search(r" \(\d+\)$", title) and _points(points[n]) > 0
    }
    asked = (wanted or "").strip().casefold()
    found = [n for n in names if asked in ("", names[n].casefold(), header[n].casefold())]
    if len(found) != 1:
        hint = "" if found else did_you_mean(wanted or "", names.values())
        titles = "; ".join(header[n] for n in found or names) or "none that has points"
        message = f"Name one column with --assignment.{hint} The gradebook has: {titles}."
        raise UnchosenColumnError(message, [header[n] for n in names])
    return found[0]


def _points(text: str) -> float:
    number = _POINTS.fullmatch(text.strip())
    return float(re.sub("[.,]", "", number[1]) + f".{number[3] or 0}") if number else 0


def _letters(name: str) -> str:
    """Moodle leaves some punctuation out of the names of files."""
    return re.sub(r"[\W_]", "", name) or name
