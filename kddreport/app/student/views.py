"""The student's pages, and the requests that their script makes."""

import hashlib
import re
import secrets
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from flask import (
    Blueprint,
    Response,
    abort,
    current_app,
    redirect,
    render_template,
    request,
    send_file,
)
from flask.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue

from kddreport.app.jobs import Job
from kddreport.app.student.choices import CONTROLS, Edit
from kddreport.app.student.panel import Panel
from kddreport.app.student.project import Project
from kddreport.app.student.studio import Session, Studio
from kddreport.app.workspace import Workspace, keep, workspace
from kddreport.core.examples import EXAMPLES

FOLDER = "student"
DOWNLOADS = ("docx", "pdf", "tex", "html", "md", "figures", "python", "spark", "spss", "toml")
RUBRICS = {"kdd": "KDD, Step 4", "pca": "A report on PCA"}
FOR_THE_SCRIPT = ("version", "paragraphs", "names", "figures", "axes", "classes")
PATIENCE_SECONDS = 0.5
LONGEST_NAME = 150
"""`kddreport.toml` names the table, so its name is cut only where Windows's paths would fail."""
PAGE_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' data:; font-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
)

routes = Blueprint("student", __name__)


@routes.record
def _set_up(state: BlueprintSetupState) -> None:
    state.app.extensions["studio"] = Studio()


def opening(space: Workspace) -> str:
    """The address to start at. A table on the command line resumes its earlier project."""
    if space.opened is None:
        return "/"
    folder = space.folder(FOLDER, hashlib.sha256(bytes(space.opened)).hexdigest()[:12])
    project = Project.load(folder) or Project.create(folder, space.opened, {})
    project.become(replace(project.state, data=str(space.opened)))
    return _address(project)


@routes.get("/")
def start() -> str:
    found = filter(None, map(Project.load, workspace().root.glob(f"{FOLDER}/*")))
    projects = sorted(found, key=lambda project: project.saved, reverse=True)
    return render_template("student/start.html.j2", examples=EXAMPLES, projects=projects)


@routes.post("/report")
def upload() -> dict[str, str]:
    folder = workspace().folder(FOLDER, secrets.token_hex(6), "table")
    table = keep(request.files.get("table"), folder, LONGEST_NAME)
    return {"next": _address(Project.create(folder.parent, table, {}))}


@routes.post("/example/<name>")
def example(name: str) -> ResponseReturnValue:
    chosen = EXAMPLES.get(name) or abort(404)
    folder = workspace().folder(FOLDER, secrets.token_hex(6), "table")
    table = Path(shutil.copy(chosen.path, folder))
    return redirect(_address(Project.create(folder.parent, table, {"target": chosen.target})), 303)


@routes.post("/report/<id>/remove")
def remove(id: str) -> ResponseReturnValue:
    session = _session(id)
    jobs: list[Job[Any] | None] = [session.drafting, session.downloading, session.checking]
    for job in filter(None, jobs):
        job.cancel()
        job.wait()
    shutil.rmtree(session.project.folder)
    del _studio().sessions[id]
    return redirect("/", 303)


@routes.get("/report/<id>/")
def report(id: str) -> str:
    session = _session(id)
    session.refresh()
    return render_template("student/report.html.j2", **_context(session))


@routes.get("/report/<id>/state")
def state(id: str) -> dict[str, Any]:
    return _state(_session(id))


@routes.post("/report/<id>/edit")
def edit(id: str) -> dict[str, Any]:
    match request.get_json():
        case {"edits": list(edits), **rest} if all(map(_is_edit, edits)):
            session = _session(id)
        case _:
            abort(400)
    with session.lock:
        session.project.edit([Edit(*one) for one in edits], str(rest.get("answers", "")))
    return _state(session)


@routes.post("/report/<id>/<any(undo, vouch, retry, untest):action>")
def act(id: str, action: str) -> dict[str, Any]:
    session = _session(id)
    with session.lock:
        project = session.project
        match action:
            case "undo":
                project.undo()
            case "vouch":
                project.become(project.state.vouched_for())
            case "retry":
                session.draft = None
            case "untest":
                project.become(replace(project.state, test=None))
    return _state(session)


@routes.post("/report/<id>/<any(data, test):part>")
def replace_table(id: str, part: str) -> dict[str, str]:
    """The earlier table stays, so that this too can be undone."""
    session = _session(id)
    project, folder = session.project, workspace().folder(FOLDER, id, secrets.token_hex(4))
    table = keep(request.files.get(part), folder, LONGEST_NAME)
    if part == "test" and table.name == project.table.name:  # A config names both, side by side.
        table = table.rename(table.with_name(f"test-{table.name}"))
    changed: dict[str, Any] = {part: f"{folder.name}/{table.name}"}
    with session.lock:
        project.become(replace(project.state, **changed))
    return {"next": _address(project)}


@routes.get("/report/<id>/page")
def page(id: str) -> Response:
    """Blank if the version that is asked for has been overtaken."""
    shown = _session(id).shown
    is_wanted = shown and request.args.get("version", shown.version) == shown.version
    html = shown.html if shown and is_wanted else b""
    return Response(html, headers={"Content-Security-Policy": PAGE_POLICY})


@routes.get("/report/<id>/assets/<name>")
def asset(id: str, name: str) -> Response:
    kind, content = (_session(id).shown or abort(404)).assets.get(name) or abort(404)
    return Response(content, mimetype=kind, headers={"Cache-Control": "private, max-age=86400"})


@routes.get("/report/<id>/table")
def table(id: str) -> Response:
    return send_file(_session(id).project.table, "application/octet-stream", as_attachment=True)


@routes.post(f"/report/<id>/download/<any({', '.join(DOWNLOADS)}):kind>")
def prepare(id: str, kind: str) -> dict[str, str]:
    session = _session(id)
    folder = session.project.folder / "downloads" / kind
    session.downloading = session.start("download", kind, folder)
    return {"job": session.downloading.id}


@routes.get("/report/<id>/download")
def prepared(id: str) -> dict[str, Any]:
    session = _session(id)
    job, panel = session.downloading or abort(404), _context(session)["panel"]
    notes = [job.error] if job.error else job.result.notes if job.result else []
    return {
        "notes": ["".join(span.text for span in panel.message(note).text) for note in notes],
        "print": bool(job.result and job.result.print_instead),
        "file": bool(job.result and job.result.path),
    }


@routes.get("/report/<id>/download/file")
def download(id: str) -> Response:
    job = _session(id).downloading
    path = (job and job.result and job.result.path) or abort(404)
    return send_file(path, as_attachment=True)


@routes.post("/report/<id>/check")
def check(id: str) -> dict[str, str]:
    session, rubric = _session(id), request.form.get("rubric", "kdd")
    if rubric not in RUBRICS:
        abort(400)
    if session.checking:
        session.checking.cancel()
        session.checking.wait()
    shutil.rmtree(session.project.folder / "report", ignore_errors=True)
    folder = workspace().folder(FOLDER, id, "report")
    for file in request.files.getlist("report") or [None]:  # type: ignore[list-item]
        keep(file, folder)
    session.checking = session.start("check", folder, rubric)
    return {"next": f"{_address(session.project)}?tab=check"}


def _studio() -> Studio:
    studio: Studio = current_app.extensions["studio"]
    return studio


def _session(id: str) -> Session:
    studio = _studio()
    if id not in studio.sessions:
        project = Project.load(workspace().root / FOLDER / id) if id.isalnum() else None
        studio.sessions.setdefault(id, Session(studio, project or abort(404)))
    return studio.sessions[id]


def _address(project: Project) -> str:
    return f"/report/{project.id}/"


def _is_edit(given: object) -> bool:
    match given:
        case [str(), str()] | [str(), str(), str() | None]:
            return not re.search("[\ud800-\udfff]", "".join(filter(None, given)))
    return False


def _context(session: Session) -> dict[str, Any]:
    panel = Panel(session.project, session.draft, session.shown, request.args.get("search", ""))
    return {"panel": panel, "controls": CONTROLS, "checking": session.checking, "rubrics": RUBRICS}


def _state(session: Session) -> dict[str, Any]:
    if job := session.refresh():
        job.wait(PATIENCE_SECONDS)
    job, context = session.refresh(), _context(session)
    page = context["panel"].page
    return {
        "html": render_template("student/work.html.j2", **context),
        "job": job and job.id,
        "choices": session.project.state.choices,
        "page": page and {name: getattr(page, name) for name in FOR_THE_SCRIPT},
    }
