"""One submission beside its criteria, and the decisions that are taken there."""

import io
import math
from dataclasses import asdict, replace
from typing import Any, get_args

from flask import Response, abort, redirect, render_template, request, send_file, url_for
from markupsafe import Markup
from werkzeug.wrappers import Response as Redirection

from kddreport.app.grader import viewing
from kddreport.app.grader.desk import Desk
from kddreport.app.grader.evidence import evidence, unpacked
from kddreport.app.grader.rounds import ORDERS, STOPS, Round, Spot
from kddreport.app.grader.routing import at_desk, routes, sent
from kddreport.app.workspace import safe_name
from kddreport.errors import InputError
from kddreport.grading.marking import Grade, Mark
from kddreport.grading.outputs import feedback_page
from kddreport.grading.overrides import Override
from kddreport.grading.submissions import Upload
from kddreport.grading.verdict import Status

# Without allow-scripts nothing in the frame runs. The same origin lets the desk mark the evidence.
_FRAME_POLICY = (
    "sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline'; "
    "img-src data: {pages}; font-src data: {fonts}; form-action 'none'; base-uri 'none'; "
    "frame-ancestors 'self'"
)


@routes.get("/<id>/desk")
def desk_page(id: str) -> str | Redirection:
    with at_desk(id) as desk:
        spot = _round(desk).first(sent("student"), sent("criterion"))
        if not spot:
            return redirect(url_for(".overview", id=id))
        return render_template("grader/desk.html.j2", desk=desk, state=_state(desk, spot))


@routes.get("/<id>/panel")
def panel(id: str) -> dict[str, Any]:
    with at_desk(id) as desk:
        order, name = _round(desk), desk.grade(sent("student")).name
        spot = order.first(name, sent("criterion")) or order.first(name) or abort(404)
        return _state(desk, (order.after(spot) or order.beside(spot)) if sent("skip") else spot)


@routes.post("/<id>/verdict")
def decide(id: str) -> dict[str, Any]:
    """Takes a `status` or `points`, and answers with the verdict to decide next."""
    with at_desk(id) as desk:
        grade, mark = _sent_mark(desk)
        code, before = mark.criterion.code, _round(desk)
        decided = _decision(mark)
        grades = [grade, *(before.alike(grade, mark) if sent("alike") else ())]
        note = own.note if (own := grade.decisions.overrides.get(code)) else ""
        desk.decide({(one.name, code): replace(decided, note=note) for one in grades})
        order, spot = _round(desk), (grade.name, code)
        following = order.after(spot) if before.stops_at(grade, mark) else order.beside(spot)
        whom = grade.name if len(grades) == 1 else f"{len(grades)} submissions"
        what = f"{decided.points:g} points" if decided.points else decided.status.replace("-", " ")
        said = f"{whom}, {mark.criterion.title}: {what}"
        return _state(desk, following or spot, said) | {"finished": following is None}


@routes.post("/<id>/reset")
def reset(id: str) -> dict[str, Any]:
    with at_desk(id) as desk:
        grade, mark = _sent_mark(desk)
        desk.decide({(spot := (grade.name, mark.criterion.code)): None})
        return _state(desk, spot, f"{mark.criterion.title}: the checker's verdict stands")


@routes.post("/<id>/text")
def write(id: str) -> dict[str, str]:
    """A `note` on the verdict or a `comment` on the whole, saved as it is typed.

    If the text is no longer what this page saw (`was`), the other is kept before it, and returned.
    """
    with at_desk(id) as desk:
        grade, mark = _sent_mark(desk)
        own = grade.decisions.overrides.get(mark.criterion.code, Override(mark.verdict.status))
        is_comment = "comment" in request.values
        present = grade.decisions.comment if is_comment else own.note
        typed = sent("comment" if is_comment else "note").strip()
        is_unseen = "was" in request.values and _inked(present) != _inked(sent("was"))
        kept = f"{present} " if is_unseen and _inked(present) not in _inked(typed) else ""
        text, continues = f"{kept}{typed}".strip(), bool(sent("continues"))
        if is_comment:
            desk.decide({(grade.name, "comment"): text or None}, continues)
        else:
            noted = replace(own, note=text)
            says_nothing = noted == Override(_checkers_status(grade, mark))
            entry = None if says_nothing else noted
            desk.decide({(grade.name, mark.criterion.code): entry}, continues)
        return {"kept": kept}


@routes.post("/<id>/pages")
def name_pages(id: str) -> dict[str, Any]:
    with at_desk(id) as desk:
        grade, mark = _sent_mark(desk)
    desk.name_pages(grade.name, sent("pages").strip())
    with at_desk(id) as desk:
        return _state(desk, (grade.name, mark.criterion.code), f"{grade.name} was marked again")


@routes.post("/<id>/undo")
def undo(id: str) -> dict[str, Any]:
    with at_desk(id) as desk:
        name, key = desk.undo()
        order = _round(desk)
        return _state(desk, order.first(name, key) or order.first(name) or abort(404), "Undone")


@routes.get("/<id>/view")
def view(id: str) -> Response:
    files, file = _sent_file(id)
    try:
        content, trouble = viewing.view(file, files), ""
    except InputError as error:
        content, trouble = "", str(error)
    page = render_template(
        "grader/view.html.j2", content=Markup(content), file=file, trouble=trouble
    )
    return _framed(id, page)


@routes.get("/<id>/page")
def pdf_page(id: str) -> Response:
    picture = viewing.pdf_page(_sent_file(id)[1], request.args.get("page", 0, int))
    return Response(
        picture, mimetype="image/jpeg", headers={"Cache-Control": "private, max-age=3600"}
    )


@routes.get("/<id>/original")
def original(id: str) -> Response:
    _, file = _sent_file(id)
    return send_file(
        io.BytesIO(file.read()), "application/octet-stream", True, safe_name(file.base)
    )


@routes.get("/<id>/feedback")
def feedback(id: str) -> Response:
    with at_desk(id) as desk:
        return _framed(id, feedback_page(desk.grade(sent("student"))))


def _framed(id: str, page: str) -> Response:
    pages = url_for(".pdf_page", id=id, _external=True)
    policy = _FRAME_POLICY.format(pages=pages, fonts=f"{request.host_url}fonts/")
    headers = {"Content-Security-Policy": policy, "X-DNS-Prefetch-Control": "off"}
    return Response(page.encode(errors="replace"), headers=headers, mimetype="text/html")


def _round(desk: Desk, visiting: str = "") -> Round:
    by = sent("by") if sent("by") in ORDERS else "student"
    stop = sent("stop") if sent("stop") in STOPS else "unsure"
    return Round(desk.in_order(), by, stop, visiting or sent("student"))


def _sent_mark(desk: Desk) -> tuple[Grade, Mark]:
    grade = desk.grade(sent("student"))
    for mark in grade.marks:
        if mark.criterion.code == sent("criterion"):
            return grade, mark
    raise InputError("That criterion is no longer in the rubric.")


def _sent_file(id: str) -> tuple[list[Upload], Upload]:
    with at_desk(id) as desk:
        files = _files(desk, sent("student"))
    number = request.args.get("file", 0, int)
    return files, files[number] if 0 <= number < len(files) else abort(404)


def _files(desk: Desk, name: str) -> list[Upload]:
    return unpacked(desk.files[name].files) if name in desk.files else []


def _inked(text: str) -> str:
    return "".join(text.split())


def _checkers_status(grade: Grade, mark: Mark) -> Status:
    found = None if mark.criterion.manual else grade.found.get(mark.criterion.code)
    return found.status if found else "unsure"


def _decision(mark: Mark) -> Override:
    for status in get_args(Status):
        if status == sent("status"):
            return Override(status)
    try:
        points = float(sent("points").replace(",", "."))
    except ValueError:
        points = math.nan
    if not 0 <= points <= mark.criterion.points:
        raise InputError(f"Give from 0 to {mark.criterion.points:g} points.")
    if points in (0, mark.criterion.points):
        return Override("met" if points else "missed")
    return Override("missed", points=points)


def _state(desk: Desk, spot: Spot, said: str = "") -> dict[str, Any]:
    """All that the page needs to show one verdict, and to have the next student's report ready."""
    order, grade = _round(desk, spot[0]), desk.grade(spot[0])
    mark = next(one for one in grade.marks if one.criterion.code == spot[1])
    files, waiting = _files(desk, grade.name), order.waiting()
    notes = (g.decisions.overrides.get(spot[1]) for g in order.grades)
    html = render_template(
        "grader/panel.html.j2",
        desk=desk,
        order=order,
        grade=grade,
        current=mark,
        checkers=_checkers_status(grade, mark),
        waiting=len(waiting),
        alike=len(order.alike(grade, mark)),
        notes=sorted({one.note for one in notes if one and one.note}),
        said=said,
        orders=ORDERS,
        stops=STOPS,
    )
    upcoming = order.after(spot, elsewhere=True)
    return {
        "student": grade.name,
        "criterion": spot[1],
        "by": order.by,
        "stop": order.stop,
        "revision": desk.revision,
        "panel": html,
        "files": [file.path for file in files],
        "evidence": _evidence(desk, spot),
        "upcoming": upcoming and _evidence(desk, upcoming),
    }


def _evidence(desk: Desk, spot: Spot) -> dict[str, Any] | None:
    name, code = spot
    if not (files := _files(desk, name)):
        return None
    found = evidence(desk.grade(name), code, files)
    return asdict(found) | {"student": name, "version": desk.version(name)}
