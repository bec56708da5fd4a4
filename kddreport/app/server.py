"""The Flask app, and the server that runs it on this machine alone."""

import logging
import mimetypes
import os
import secrets
import socket
from contextlib import closing

from flask import Flask, Response, render_template, request, send_from_directory
from jinja2 import StrictUndefined
from waitress.server import create_server
from werkzeug.exceptions import HTTPException

from kddreport.app import grader, jobs, student
from kddreport.app.guards import LOOPBACK, Guard
from kddreport.app.workspace import LARGEST_UPLOAD, Workspace
from kddreport.core.languages import SHIPPED
from kddreport.errors import InputError

_REFUSALS = {
    403: "This page needs the link that 'kddreport app' printed in the terminal. Open that link.",
    404: "There is nothing here, or not any more.",
    413: f"That is more than the {LARGEST_UPLOAD // 2**30} GB that can be dropped here. Name it "
    "when you start the app instead: kddreport app FILE",
    500: jobs.FAULT,
}


def create_app(workspace: Workspace, guard: Guard) -> Flask:
    # Windows takes these from its registry, where they can be wrong; a browser then refuses them.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app = Flask(__name__, template_folder=SHIPPED / "app", static_folder=SHIPPED / "app/static")
    app.config.update(
        WORKSPACE=workspace, MAX_CONTENT_LENGTH=LARGEST_UPLOAD, MAX_FORM_PARTS=100_000
    )
    app.jinja_options = {
        "autoescape": True,
        "undefined": StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
    }
    guard.protect(app)
    for routes in (jobs.routes, student.routes, grader.routes):
        app.register_blueprint(routes)
    app.add_url_rule("/fonts/<name>.ttf", view_func=font)
    app.register_error_handler(InputError, lambda error: _refusal(error.with_flags, 400))
    app.register_error_handler(HTTPException, _http_refusal)
    return app


def font(name: str) -> Response:
    return send_from_directory(SHIPPED / "fonts", f"{name}.ttf", max_age=86400)


def _http_refusal(error: HTTPException) -> tuple[str | dict[str, str], int]:
    status = error.code or 500
    return _refusal(_REFUSALS.get(status, "The app cannot follow that request."), status)


def _refusal(message: str, status: int) -> tuple[str | dict[str, str], int]:
    if request.accept_mimetypes.best == "application/json":
        return {"error": message}, status
    if status == 403:  # Without the token, not even the stylesheet is served.
        return f"<!DOCTYPE html><title>kddreport</title><p>{message}</p>", status
    return render_template("refusal.html.j2", message=message), status


class Server:
    """It listens from the moment it is made, and answers once it is run."""

    def __init__(self, workspace: Workspace, port: int = 0) -> None:
        try:
            listener = socket.create_server((LOOPBACK, port))
        except OSError as error:
            raise InputError(
                f"Cannot use port {port}: {os.strerror(error.errno or 0)}. Choose another --port, "
                "or leave it out."
            ) from error
        guard = Guard(listener.getsockname()[1], secrets.token_urlsafe(24))
        is_a_class = workspace.opened and grader.is_a_class(workspace.opened)
        start = "/grader/" if is_a_class else student.opening(workspace)
        self.link = f"http://{LOOPBACK}:{guard.port}{start}?token={guard.token}"
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        app = create_app(workspace, guard)
        self._studio, self._desks = app.extensions["studio"], app.extensions["grader"]
        if not is_a_class:
            self._studio.warm_up()
        self._server = create_server(
            app,
            sockets=[listener],
            threads=8,
            max_request_body_size=LARGEST_UPLOAD,
        )

    def run(self) -> None:
        """Until Ctrl-C."""
        with closing(self._studio), closing(self._desks):
            self._server.run()
