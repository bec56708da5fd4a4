"""Editing the rubric, in a form or as text."""

import hashlib
import itertools
import re
from dataclasses import asdict
from typing import Any

from flask import abort, render_template, request, url_for

from kddreport.app.grader.desk import Desk
from kddreport.app.grader.routing import at_desk, routes, sent
from kddreport.app.grader.sheets import STARTERS, parse_rubric
from kddreport.core.files import write_all
from kddreport.errors import InputError
from kddreport.grading.grades import RUBRIC
from kddreport.grading.rubric import CODES, SHIPPED, Criterion, read_rubric, shipped
from kddreport.grading.rules import shipped_rules

_TAKEN = (*CODES, "comment", "pages")


@routes.get("/<id>/rubric")
def rubric(id: str) -> str:
    with at_desk(id) as desk:
        codes = {one.code for one in desk.sheets.rubric.criteria}
        return render_template(
            "grader/rubric.html.j2",
            desk=desk,
            rubric=desk.sheets.rubric,
            unused=[one for code, one in _shipped_criteria().items() if code not in codes],
            measured=[code for code in CODES if code not in shipped_rules()],
        )


@routes.post("/<id>/rubric/field")
def change_field(id: str) -> dict[str, Any]:
    """One at a time, so that a page which has stood open overwrites nothing else."""
    with at_desk(id) as desk:
        text, code, field = desk.sheets.editable(RUBRIC), sent("criterion"), sent("field")
        criterion = _criterion(desk, code)
        if code and not criterion:
            raise InputError("That criterion is no longer in the rubric. Load this page again.")
        table, value = ("criteria", code) if code else (), _value(field, sent("value"))
        text.set((*table, field), value)
        if field == "manual" and value:
            for wording in ("phrases", "met", "applies"):
                text.comment_out((*table, wording))
        elif field == "phrases" and criterion and (value or not (code in CODES or criterion.met)):
            text.set((*table, "manual"), None if value else True)
        desk.change_rubric(str(text))
        changed = _criterion(desk, code)
        return asdict(changed) if changed else {}


@routes.post("/<id>/rubric/add")
def add_criterion(id: str) -> dict[str, str]:
    with at_desk(id) as desk:
        text, codes = desk.sheets.editable(RUBRIC), [c.code for c in desk.sheets.rubric.criteria]
        if known := _shipped_criteria().get(sent("shipped")):
            code, fields = known.code, {k: v for k, v in asdict(known).items() if k != "code"}
        elif title := sent("title").strip():
            stem = re.sub(r"\W+", "-", title.lower()).strip("-")[:30] or "criterion"
            names = itertools.chain([stem], (f"{stem}-{n}" for n in itertools.count(2)))
            code = next(name for name in names if name not in (*_TAKEN, *codes))
            fields = {"title": title, "points": _value("points", sent("points")), "manual": True}
        else:
            raise InputError("Give the criterion a title.")
        if code not in codes:
            text.add_table(("criteria", code))
            for field, value in fields.items():
                if value or field == "points":
                    text.set(("criteria", code, field), value)
            desk.change_rubric(str(text))
    return {"next": url_for(".rubric", id=id, added=code, _anchor=code)}


@routes.post("/<id>/rubric/remove")
def remove_criterion(id: str) -> dict[str, str]:
    with at_desk(id) as desk:
        text = desk.sheets.editable(RUBRIC)
        if len(desk.sheets.rubric.criteria) == 1:
            raise InputError("A rubric needs one criterion. Add another first.")
        text.comment_out(("criteria", sent("criterion")))
        desk.change_rubric(str(text))
    return {"next": url_for(".rubric", id=id)}


@routes.post("/<id>/rubric/replace")
def replace_rubric(id: str) -> dict[str, str]:
    with at_desk(id) as desk:
        text, folder = chosen_rubric(), desk.course.folder
        copies = (folder / f"rubric.yours-{n}.toml" for n in itertools.count(1))
        write_all(
            {next(one for one in copies if not one.exists()): desk.sheets.text(RUBRIC).encode()}
        )
        desk.change_rubric(text)
    return {"next": url_for(".rubric", id=id)}


@routes.get("/<id>/text/<name>")
def as_text(id: str, name: str) -> str:
    with at_desk(id) as desk:
        text = desk.sheets.text(name) if name in STARTERS else abort(404)
        return render_template(
            "grader/text.html.j2", desk=desk, name=name, text=text, base=_checksum(text)
        )


@routes.post("/<id>/text/<name>")
def save_text(id: str, name: str) -> dict[str, str]:
    with at_desk(id) as desk:
        if _checksum(desk.sheets.text(name) if name in STARTERS else abort(404)) != sent("base"):
            raise InputError(f"{name} was changed meanwhile. Copy your changes, and load it again.")
        if name == RUBRIC and not desk.sheets.trouble:
            desk.change_rubric(sent("text"))
        else:
            desk.rewrite(name, sent("text"))
    return {"next": url_for(".overview", id=id)}


def chosen_rubric() -> str:
    """The text of the file that was sent, or else of the shipped rubric that was named."""
    upload = request.files.get("rubric_file")
    if not (upload and upload.filename):
        return shipped(
            f"rubrics/{sent('rubric') if sent('rubric') in SHIPPED else SHIPPED[0]}.toml"
        )
    parse_rubric(content := upload.read())
    return str(content.decode("utf-8-sig"))


def _criterion(desk: Desk, code: str) -> Criterion | None:
    return next((one for one in desk.sheets.rubric.criteria if one.code == code), None)


def _shipped_criteria() -> dict[str, Criterion]:
    return {one.code: one for name in SHIPPED for one in read_rubric(name).criteria}


def _value(field: str, text: str) -> Any:
    if field in ("points", "most_pages"):
        try:
            return float(text.replace(",", "."))
        except ValueError:
            raise InputError("Give a number, 0 or more.") from None
    if field == "phrases":
        return [phrase.strip() for phrase in re.split("[;；]", text) if phrase.strip()] or None
    if field == "manual":
        return bool(text) or None
    return (text.strip() or None) if field in ("title", "notice", "feedback") else abort(400)


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
