"""Opening a class, seeing it as a whole, and handing its marks back."""

import io
import shutil
from collections import Counter
from pathlib import Path
from typing import Any

from flask import abort, current_app, redirect, render_template, request, send_file, url_for
from werkzeug.wrappers import Response

from kddreport.app.grader import viewing
from kddreport.app.grader.classes import Class, earlier_grades, handed_in, new_class, remembered
from kddreport.app.grader.desk import Desk
from kddreport.app.grader.rounds import Round
from kddreport.app.grader.routing import at_desk, routes
from kddreport.app.grader.rubric_pages import chosen_rubric
from kddreport.app.workspace import keep, safe_name, workspace
from kddreport.core.files import write_all, zipped
from kddreport.errors import InputError
from kddreport.grading.gradebook import Gradebook, UnchosenColumnError
from kddreport.grading.grades import OVERRIDES, RUBRIC
from kddreport.grading.rubric import shipped

_EXPECTED = "Give a platform's download, or a file or a folder for each student."
LONGEST_NAME = 200
"""A platform says whose a file is at the start of a long name."""


@routes.get("/")
def start() -> str | Response:
    known, opened = remembered(), _opened()
    its = next((one for one in known if str(opened) in one.sources), None)
    if its and "token" in request.args:
        return redirect(url_for(".overview", id=its.id, token=request.args["token"]))
    earlier = earlier_grades(opened) if opened and not its else None
    return render_template(
        "grader/start.html.j2", known=known, opened=None if its else opened, earlier=earlier
    )


@routes.post("/")
def create() -> dict[str, str]:
    dropped = [one.filename for one in request.files.getlist("submissions") if one.filename]
    opened = None if dropped else _opened()
    if not (dropped or opened):
        raise InputError("Drop the class's zip, or the students' files.")
    title = opened.name if opened else safe_name(dropped[0]) if len(dropped) == 1 else "Class"
    rubric = chosen_rubric()
    course = new_class(title.removesuffix(".zip"))
    try:
        earlier = opened and earlier_grades(opened)
        course.sources, course.output = [str(opened)] * bool(opened), str(earlier or course.output)
        _take_uploads(course)
        if not (earlier or course.submissions()):
            raise InputError(f"{title} holds no submission. {_EXPECTED}")
        starters = {RUBRIC: rubric, OVERRIDES: shipped(OVERRIDES)}
        paths = {course.folder / name: text.encode() for name, text in starters.items()}
        write_all({path: content for path, content in paths.items() if not path.exists()})
        course.save()
    except InputError:
        shutil.rmtree(course.home)
        raise
    return {"next": url_for(".overview", id=course.id)}


@routes.get("/<id>/")
def overview(id: str) -> str:
    viewing.warm_up()
    with at_desk(id) as desk:
        grades = desk.in_order()
        tallies = [
            (criterion, Counter(g.marks[n].verdict.status for g in grades if not g.error))
            for n, criterion in enumerate(desk.sheets.rubric.criteria)
        ]
        doubtful = len(Round(grades).waiting())
        return render_template(
            "grader/class.html.j2",
            desk=desk,
            grades=grades,
            tallies=tallies,
            strangers=sorted(desk.sheets.decided.keys() - desk.grades.keys() - desk.files.keys()),
            unreadable=[grade for grade in grades if grade.error and grade.having("unsure")],
            doubtful=doubtful,
            unreviewed=len(Round(grades, stop="missed").waiting()) - doubtful,
            book=_gradebook_state(desk),
        )


@routes.post("/<id>/remove")
def remove(id: str) -> dict[str, str]:
    current_app.extensions["grader"].remove(id)
    return {"next": url_for(".start")}


@routes.get("/<id>/revision")
def revision(id: str) -> dict[str, str]:
    with at_desk(id) as desk:
        return {"revision": desk.revision}


@routes.post("/<id>/files")
def add_files(id: str) -> dict[str, str]:
    """Late submissions, a gradebook, its column, or tables."""
    with at_desk(id) as desk:
        _take_uploads(desk.course)
        desk.course.assignment = request.form.get("assignment", desk.course.assignment)
        desk.take_up_uploads()
    return {"next": url_for(".overview", id=id)}


@routes.post("/<id>/download/<name>")
def download(id: str, name: str) -> Response:
    with at_desk(id) as desk:
        if name == "gradebook.csv" and not desk.gradebook():
            abort(404)
    desk.save()
    path = desk.course.folder.absolute() / name
    if name == "feedback-pages.zip":
        pages = {one.name: one.read_bytes() for one in sorted(path.parent.glob("feedback/*.html"))}
        return send_file(io.BytesIO(zipped(pages)), as_attachment=True, download_name=name)
    if name not in ("gradebook.csv", "grades.csv", "feedback.zip") or not path.is_file():
        abort(404)
    return send_file(io.BytesIO(path.read_bytes()), as_attachment=True, download_name=name)


def _opened() -> Path | None:
    path = workspace().opened
    return path.resolve() if path and (path.is_dir() or path.suffix.lower() == ".zip") else None


def _take_uploads(course: Class) -> None:
    """The class is changed only once all of them are known to be of use."""
    kept: dict[str, list[Path]] = {}
    for field in ("submissions", "gradebook", "tables"):
        if uploads := [one for one in request.files.getlist(field) if one.filename]:
            folder = course.new_folder()
            kept[field] = [keep(one, folder, LONGEST_NAME) for one in uploads]
    for path in kept.get("submissions", [])[:1]:
        if not handed_in(path.parent, ()):
            raise InputError(f"{path.name} holds no submission. {_EXPECTED}")
    for path in kept.get("gradebook", ()):
        try:
            Gradebook.read(path)
        except UnchosenColumnError:
            pass  # The page of the class asks for it.
        except InputError as error:
            raise InputError(str(error).replace(str(path), path.name)) from None
    names = {key: [path.relative_to(course.home) for path in paths] for key, paths in kept.items()}
    course.sources += [path.parent.as_posix() for path in names.get("submissions", [])[:1]]
    course.tables = [path.as_posix() for path in names.get("tables", [])] or course.tables
    if "gradebook" in names:
        course.gradebook, course.assignment = names["gradebook"][0].as_posix(), ""


def _gradebook_state(desk: Desk) -> dict[str, Any]:
    state = {"columns": (), "error": "", "column": "", "entered": 0, "left": ()}
    try:
        book = desk.gradebook()
    except UnchosenColumnError as error:
        return state | {"columns": error.titles, "error": "It has no assignment with points."}
    except InputError as error:
        return state | {"error": str(error)}
    if not book:
        return state
    entered = [grade.name for grade in book.places(desk.in_order()).values()]
    left = sorted(desk.grades.keys() - entered)
    return state | {"column": book.rows[0][book.mark_column], "entered": len(entered), "left": left}
