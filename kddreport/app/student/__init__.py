"""The student's side."""

from flask import Blueprint, render_template

routes = Blueprint("student", __name__)


@routes.get("/")
def start() -> str:
    return render_template("base.html.j2")
