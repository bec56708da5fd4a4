"""`grades.json`, which is also what a later run knows of the submissions that it is not given."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from kddreport.core.files import writing
from kddreport.errors import InputError
from kddreport.grading.gradebook import Gradebook
from kddreport.grading.marking import Grade
from kddreport.grading.overrides import Decisions, Override
from kddreport.grading.platforms import Owner
from kddreport.grading.rubric import Rubric
from kddreport.grading.verdict import Verdict

FORMAT = 1


def as_dict(grades: Sequence[Grade], gradebook: Gradebook | None = None) -> dict[str, Any]:
    filled = {"assignment": gradebook.assignment} if gradebook else {}
    return {"format": FORMAT, **filled, "submissions": list(map(_record, grades))}


def earlier_gradebook(folder: Path) -> Gradebook | None:
    """The one that the last run filled, for a run that names none."""
    try:
        assignment = json.loads((folder / "grades.json").read_bytes())["assignment"]
        return Gradebook.read(folder / "gradebook.csv", str(assignment))
    except (InputError, OSError, ValueError, LookupError, TypeError):
        return None


def summary(grade: Grade) -> dict[str, Any]:
    return {
        "name": grade.name,
        "percent": grade.percent,
        "earned": grade.earned,
        "pending": grade.points("unsure"),
        "possible": grade.points("met", "missed", "unsure"),
        "error": grade.error,
        "notes": list(grade.notes),
        "id": grade.owner and grade.owner.id,
        "late": grade.owner and grade.owner.is_late,
        "comment": grade.decisions.comment,
        "report": grade.report,
    }


def _record(grade: Grade) -> dict[str, Any]:
    criteria = [
        {
            "code": mark.criterion.code,
            "status": mark.verdict.status,
            "evidence": mark.verdict.evidence,
            "page": mark.verdict.page,
            "points": mark.criterion.points,
            "earned": mark.earned,
            "overridden": mark.is_overridden,
        }
        for mark in grade.marks
    ]
    return summary(grade) | {
        "criteria": criteria,
        "origin": grade.origin,
        "owner": grade.owner and asdict(grade.owner),
        "found": {code: asdict(verdict) for code, verdict in grade.found.items()},
        "decisions": asdict(grade.decisions),
    }


def read(path: Path, rubric: Rubric) -> list[tuple[Grade, bool]]:
    """The stored grades under this rubric, and whether each had its criteria and points."""
    with writing(path):
        content = path.read_bytes() if path.is_file() else b""
    try:
        stored = json.loads(content)
        records = stored["submissions"] if stored["format"] == FORMAT else []
        worth = {one.code: one.points for one in rubric.criteria}
        return [
            (_grade(one, rubric), {c["code"]: c["points"] for c in one["criteria"]} == worth)
            for one in records
        ]
    except (ValueError, LookupError, TypeError, AttributeError):
        return []  # It is the user's, and will be copied aside.


def _grade(record: dict[str, Any], rubric: Rubric) -> Grade:
    """The keys that follow `criteria` may be absent, and `criteria` then stands in for them."""
    shown = {one["code"]: Verdict(one["status"], one["evidence"]) for one in record["criteria"]}
    found = {code: Verdict(**one) for code, one in record.get("found", {}).items()}
    overridden = {
        one["code"]: {"status": one["status"], "note": one["evidence"].partition("grader. ")[2]}
        for one in record["criteria"]
        if one["overridden"]
    }
    decided = record.get("decisions", {"overrides": overridden})
    overrides = {code: Override(**one) for code, one in decided["overrides"].items()}
    return Grade(
        record["name"],
        rubric,
        found if "found" in record else shown,
        Decisions(**decided | {"overrides": overrides}),
        record["report"],
        tuple(record["notes"]),
        record["error"],
        Owner(**record["owner"]) if record.get("owner") else None,
        record.get("origin", ""),
    )
