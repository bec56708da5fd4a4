"""The files that a run of `check` leaves."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from kddreport import writers
from kddreport.core import templating
from kddreport.core.document import Document, Paragraph, Span
from kddreport.core.files import spreadsheet_text, zipped
from kddreport.core.options import Options
from kddreport.core.text import visible
from kddreport.grading import records
from kddreport.grading.gradebook import Gradebook
from kddreport.grading.marking import Grade, Mark
from kddreport.grading.rubric import Rubric


def render(
    grades: Sequence[Grade],
    rubric: Rubric,
    marked: Sequence[str],
    gradebook: Gradebook | None = None,
) -> dict[str, bytes]:
    """Each file's content, by its path within the output folder."""
    stems = _file_stems(grades)
    texts = {
        "grades.json": _json(records.as_dict(grades, gradebook)),
        "grades.csv": _csv(grades, rubric),
        "class.html": class_page(grades, stems),
    }
    for grade in grades:
        texts[f"feedback/{stems[grade.name]}.html"] = feedback_page(grade)
        if len(grades) > 1:
            texts[f"gradescope/{stems[grade.name]}/results.json"] = _gradescope(grade)
        # Gradescope runs an autograder on one submission at a time, and expects this name.
        if [grade.name] == list(marked):
            texts["results.json"] = _gradescope(grade)
    files = {name: text.encode(errors="replace") for name, text in texts.items()}
    replies = {g.owner.reply: g for g in grades if g.owner and g.owner.reply}
    if replies:
        files["feedback.zip"] = zipped({name: _reply(g, name) for name, g in replies.items()})
    if gradebook:
        files["gradebook.csv"] = gradebook.filled(grades)
    return files


def feedback_page(grade: Grade) -> str:
    return templating.render("grading/feedback.html.j2", None, grade=grade, rubric=grade.rubric)


def class_page(grades: Sequence[Grade], stems: Mapping[str, str]) -> str:
    """Names link to the feedback pages that `stems` names."""
    read = [grade for grade in grades if not grade.error]
    tallies = []
    queue: dict[Mark, list[Grade]] = {}  # Identical unsure verdicts make one entry.
    for n, criterion in enumerate(grades[0].rubric.criteria):
        counts = Counter(grade.marks[n].verdict.status for grade in read)
        decided = counts["met"] + counts["missed"]
        tallies.append((100 * counts["missed"] / decided if decided else None, criterion, counts))
        for grade in read:
            if grade.marks[n].verdict.status == "unsure":
                queue.setdefault(grade.marks[n], []).append(grade)
    tallies.sort(key=lambda tally: -(tally[0] or 0))
    shown = {"rubric": grades[0].rubric, "stems": stems, "tallies": tallies, "queue": queue}
    return templating.render("grading/class.html.j2", None, grades=grades, quoted=_json, **shown)


def _file_stems(grades: Sequence[Grade]) -> dict[str, str]:
    """Safe on every system, and distinct even where case is ignored."""
    stems: dict[str, str] = {}
    taken: set[str] = set()
    for grade in grades:
        plain = stem = re.sub(r"[^\w-]+", "-", grade.name).strip("-")[:60] or "submission"
        copy = 1
        while stem.casefold() in taken:
            stem = f"{plain}-{(copy := copy + 1)}"
        taken.add(stem.casefold())
        stems[grade.name] = stem
    return stems


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2) + "\n"


def _csv(grades: Sequence[Grade], rubric: Rubric) -> str:
    def cell(value: Any) -> Any:
        value = " ".join(value) if isinstance(value, list) else value
        value = ("no", "yes")[value] if isinstance(value, bool) else value
        return spreadsheet_text(value) if isinstance(value, str) else value

    titles = list(records.summary(grades[0]))
    rows = [[*titles[:5], *(criterion.code for criterion in rubric.criteria), *titles[5:]]]
    for grade in grades:
        values = list(records.summary(grade).values())
        rows.append([*values[:5], *map(_status, grade.marks), *values[5:]])
    writer = csv.writer(sink := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(cell, row) for row in rows)
    return f"\ufeff{sink.getvalue()}"  # The mark tells Excel that the names are UTF-8.


def _status(mark: Mark) -> str:
    return f"partial: {mark.earned:g}" if mark.is_partial else mark.verdict.status


def _told(mark: Mark) -> str:
    return f"[{_status(mark)}] {mark.verdict.evidence} {mark.advice}".strip()


def _gradescope(grade: Grade) -> str:
    """The score is scaled to the whole rubric, so that every route can earn full marks."""
    total = sum(criterion.points for criterion in grade.rubric.criteria)
    waits = "What is [unsure] awaits the grader, so the score is not final."
    remarks = [grade.decisions.comment, *grade.problems, waits * bool(grade.having("unsure"))]
    tests = [
        {
            "name": mark.criterion.title,
            "score": mark.earned,
            "max_score": mark.criterion.points * (mark.verdict.status != "not-applicable"),
            # Gradescope knows no third status, and would show a test without one as passed.
            "status": "failed" if mark.verdict.status in ("missed", "unsure") else "passed",
            "output": _told(mark),
            "output_format": "text",
        }
        for mark in grade.marks
    ]
    return _json({
        "score": grade.earned if grade.percent is None else round(total * grade.percent / 100, 2),
        "output": " ".join(filter(None, [*remarks, grade.rubric.notice])),
        "output_format": "text",
        "visibility": "after_published",
        "tests": tests,
    })  # fmt: skip


def _reply(grade: Grade, name: str) -> bytes:
    """Canvas shows feedback under the name of the file that it answers, so it needs its format."""
    score = "no mark yet" if grade.percent is None else f"{grade.percent:g}%"
    told = (f"{mark.criterion.title}: {_told(mark)}" for mark in grade.marks)
    parts = f"{grade.rubric.title}: {score}", grade.decisions.comment, *grade.problems, *told
    paragraphs = [visible(text) for text in (*parts, grade.rubric.notice) if text]
    match Path(name).suffix:
        case ".html" | ".htm":
            return feedback_page(grade).encode(errors="replace")
        case ".pdf":
            from kddreport.writers.text_pdf import text_pdf

            return text_pdf(paragraphs)
        case ".docx":
            blocks = tuple(Paragraph((Span(text),)) for text in paragraphs)
            document, path = Document("Feedback", None, "en", "a4", blocks), Path("feedback.docx")
            return writers.write(document, path, Options())[path]
        case ".ipynb":
            cells = [{"cell_type": "raw", "metadata": {}, "source": text} for text in paragraphs]
            notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
            return _json(notebook).encode()
        case ".zip":
            return zipped({"feedback.html": _reply(grade, "feedback.html")})
    return "".join(
        f"# {text}\n\n" if name.endswith(".py") else f"{text}\n\n" for text in paragraphs
    ).encode()
