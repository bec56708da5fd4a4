"""A submitted file as a page for a frame, made in a process that is stopped if it takes too much.

An element with `data-place` opens the page, cell or line that the checker calls by that name.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from kddreport.app.grader.viewing import markup, pdf, sources, word
from kddreport.app.grader.viewing.pictures import KINDS, Pictures
from kddreport.core.worker import Fault, Stopped, Worker
from kddreport.errors import InputError
from kddreport.grading.marking import MEGABYTES, SECONDS
from kddreport.grading.submissions import Upload

VIEWS: dict[str, Callable[[bytes, Pictures], str]] = {
    ".pdf": pdf.view,
    ".docx": word.view,
    **dict.fromkeys((".html", ".htm"), markup.view_html),
    **dict.fromkeys((".md", ".markdown", ".qmd", ".rmd"), markup.view_markdown),
    ".tex": sources.view_latex,
    ".ipynb": sources.view_notebook,
    **dict.fromkeys((".py", ".r", ".sps", ".txt"), sources.view_lines),
    **dict.fromkeys(KINDS, sources.view_picture),
}


def view(file: Upload, others: Sequence[Upload]) -> str:
    """Its pictures are looked for among `others`, and nowhere else."""
    if file.suffix not in VIEWS:
        raise InputError("This kind of file cannot be shown here.")
    return str(_apart(_view, file, others))


def pdf_page(file: Upload, number: int) -> bytes:
    return bytes(_apart(_pdf_page, file, number))


@cache
def warm_up() -> None:
    """Start the processes while the grader is still looking at the class."""
    for work in (_view, _pdf_page):
        _worker(work).submit(pdf.page_picture, b"", 1)


def _view(file: Upload, others: Sequence[Upload]) -> str:
    return VIEWS[file.suffix](file.read(), Pictures(file, others))


def _pdf_page(file: Upload, number: int) -> bytes:
    return pdf.page_picture(file.read(), number)


def _apart(work: Callable[..., Any], *arguments: Any) -> Any:
    try:
        result = _worker(work).submit(work, *arguments).result()
    except Stopped as stop:
        raise InputError(f"Showing it {stop}.") from None
    except Fault:
        raise InputError("It cannot be shown, and may be damaged or locked.") from None
    if isinstance(result, InputError):
        raise result
    return result


@cache
def _worker(work: Callable[..., Any]) -> Worker[Any]:
    """One for each kind of work, so that a page never waits for the next student's report."""
    return Worker(_attempt, SECONDS, MEGABYTES)


def _attempt(work: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return work(*arguments)
    except InputError as error:
        return error
