"""The student's side: a table, its page, and the decisions behind it."""

from kddreport.app.student.views import opening, routes

__all__ = ["opening", "routes"]
