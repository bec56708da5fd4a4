"""The grader's side."""

from pathlib import Path

from flask import Blueprint, render_template

routes = Blueprint("grader", __name__, url_prefix="/grader")


def is_a_class(path: Path) -> bool:
    """Whether what was named on the command line opens on this side."""
    return path.is_dir() or path.suffix.lower() == ".zip"


@routes.get("/")
def start() -> str:
    return render_template("base.html.j2")
