"""The files that a run of `check` leaves."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined

from kddreport.core.files import spreadsheet_text
from kddreport.grading.marking import Grade, Mark
from kddreport.grading.rubric import Criterion, Rubric, shipped


@dataclass(frozen=True)
class Tally:
    """How the class fared on one criterion."""

    criterion: Criterion
    counts: Counter[str]

    @property
    def failure_rate(self) -> float | None:
        decided = self.counts["met"] + self.counts["missed"]
        return self.counts["missed"] / decided if decided else None


def render(grades: Sequence[Grade], rubric: Rubric) -> dict[Path, bytes]:
    """Each file's content, by its path within the output folder."""
    pages = Environment(
        loader=FunctionLoader(shipped),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["toml"] = lambda text: json.dumps(text, ensure_ascii=False)
    pages.globals["rubric"] = rubric
    stems = _file_stems(grades)
    overview = pages.get_template("class.html.j2").render(
        grades=grades, stems=stems, tallies=_tallies(grades, rubric), queue=_queue(grades)
    )
    texts = {
        "grades.json": _json({"format": 1, "submissions": [_record(grade) for grade in grades]}),
        "grades.csv": _csv(grades, rubric),
        "class.html": overview,
    }
    for grade in grades:
        stem = stems[grade.name]
        texts[f"feedback/{stem}.html"] = pages.get_template("feedback.html.j2").render(grade=grade)
        # Gradescope runs an autograder on one submission at a time, and expects this name.
        results = "results.json" if len(grades) == 1 else f"gradescope/{stem}/results.json"
        texts[results] = _json(_gradescope(grade, rubric))
    return {Path(name): text.encode(errors="replace") for name, text in texts.items()}


def _file_stems(grades: Sequence[Grade]) -> dict[str, str]:
    """Safe on every system, and distinct even where case is ignored."""
    stems: dict[str, str] = {}
    taken: set[str] = set()
    for grade in grades:
        plain = stem = re.sub(r"[^\w-]+", "-", grade.name).strip("-")[:60] or "submission"
        copy = 1
        while stem.casefold() in taken:
            copy += 1
            stem = f"{plain}-{copy}"
        taken.add(stem.casefold())
        stems[grade.name] = stem
    return stems


def _tallies(grades: Sequence[Grade], rubric: Rubric) -> list[Tally]:
    tallies = [
        Tally(
            criterion, Counter(grade.marks[n].verdict.status for grade in grades if not grade.error)
        )
        for n, criterion in enumerate(rubric.criteria)
    ]
    return sorted(tallies, key=lambda tally: -(tally.failure_rate or 0))


def _queue(grades: Sequence[Grade]) -> list[tuple[Mark, list[Grade]]]:
    """The unsure verdicts, a criterion at a time. Identical ones make one entry."""
    waiting: dict[Mark, list[Grade]] = {}
    read = [grade for grade in grades if not grade.error]
    for marks in zip(*(grade.marks for grade in read), strict=True):
        for mark, grade in zip(marks, read, strict=True):
            if mark.verdict.status == "unsure":
                waiting.setdefault(mark, []).append(grade)
    return list(waiting.items())


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2) + "\n"


def _totals(grade: Grade) -> dict[str, float | None]:
    return {
        "percent": grade.percent,
        "earned": grade.points("met"),
        "pending": grade.points("unsure"),
        "possible": grade.points("met", "missed", "unsure"),
    }


def _record(grade: Grade) -> dict[str, Any]:
    criteria = [
        {
            "code": mark.criterion.code,
            "status": mark.verdict.status,
            "evidence": mark.verdict.evidence,
            "points": mark.criterion.points,
            "overridden": mark.is_overridden,
        }
        for mark in grade.marks
    ]
    about = {"name": grade.name, "error": grade.error, "report": grade.report, "notes": grade.notes}
    return about | _totals(grade) | {"criteria": criteria}


def _csv(grades: Sequence[Grade], rubric: Rubric) -> str:
    # The byte order mark tells Excel that the names are UTF-8.
    sink = io.StringIO("\ufeff")
    sink.seek(1)
    writer = csv.writer(sink, quoting=csv.QUOTE_NONNUMERIC)
    codes = [spreadsheet_text(criterion.code) for criterion in rubric.criteria]
    writer.writerow(["name", *_totals(grades[0]), *codes, "error", "notes"])
    for grade in grades:
        statuses = [mark.verdict.status for mark in grade.marks]
        texts = grade.name, grade.error or "", " ".join(grade.notes)
        name, error, notes = map(spreadsheet_text, texts)
        writer.writerow([name, *_totals(grade).values(), *statuses, error, notes])
    return sink.getvalue()


def _gradescope(grade: Grade, rubric: Rubric) -> dict[str, Any]:
    """The score is scaled to the whole rubric, so that every route can earn full marks."""
    total = sum(criterion.points for criterion in rubric.criteria)
    percent = grade.percent
    is_held = percent is None
    held = "The score is not final: most of it awaits the grader." if is_held else ""
    return {
        "score": grade.points("met") if percent is None else round(total * percent / 100, 2),
        "output": " ".join(filter(None, [*grade.problems, held, rubric.notice])),
        "output_format": "text",
        "tests": [_gradescope_test(mark, is_held) for mark in grade.marks],
    }


def _gradescope_test(mark: Mark, is_held: bool) -> dict[str, Any]:
    status, points = mark.verdict.status, mark.criterion.points
    counts = status in ("met", "missed") or (status == "unsure" and is_held)
    outcome = {} if status == "unsure" else {"status": "failed" if status == "missed" else "passed"}
    advice = mark.criterion.feedback if status == "missed" else ""
    return {
        "name": mark.criterion.title,
        "score": points if status == "met" else 0,
        "max_score": points if counts else 0,
        **outcome,
        "output": f"[{status}] {mark.verdict.evidence} {advice}".strip(),
        "output_format": "text",
    }
