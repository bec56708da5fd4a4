"""The grader's side.

A `Class` remembers where its files are, and its `Desk` holds the grades. `sheets` reads and writes
the grader's two files, `rounds` orders the verdicts, `evidence` says where to look, and `viewing`
shows a submission. The routes are in `class_pages`, `desk_pages` and `rubric_pages`.
"""

from pathlib import Path

from kddreport.app.grader import class_pages, desk_pages, rubric_pages
from kddreport.app.grader.routing import routes

__all__ = ["class_pages", "desk_pages", "is_a_class", "routes", "rubric_pages"]


def is_a_class(path: Path) -> bool:
    """Whether what was named on the command line opens on this side."""
    return path.is_dir() or path.suffix.lower() == ".zip"
