"""Which of a student's files a verdict speaks of, and where in it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from kddreport.app.grader.viewing import VIEWS
from kddreport.errors import InputError
from kddreport.grading.examine import MOST_FILES
from kddreport.grading.marking import Grade
from kddreport.grading.readers import READERS
from kddreport.grading.submissions import Upload
from kddreport.grading.verdict import Verdict


@dataclass(frozen=True)
class Evidence:
    file: int
    """Its position among the student's files."""
    place: str
    quote: str
    report: int
    marked: str
    """The part of `report` that was marked, such as "page 3 to page 5"."""


@lru_cache(maxsize=4)
def unpacked(files: tuple[Upload, ...]) -> list[Upload]:
    """With the files of the student's own archives, under the names that the checker uses."""
    listed = sorted(
        _unpacked(files, 0), key=lambda f: (f.suffix not in READERS, f.suffix not in VIEWS)
    )
    return listed[: 5 * MOST_FILES]


def _unpacked(files: Sequence[Upload], depth: int) -> Iterator[Upload]:
    for file in files:
        members: list[Upload] = []
        with suppress(InputError):
            members = file.members() if file.suffix == ".zip" and depth < 2 else []
        folder = f"{file.name}/" if len(files) > 1 else ""
        inner = [replace(one, name=folder + one.name) for one in members]
        yield from _unpacked(inner, depth + 1) if inner else [file]


def evidence(grade: Grade, code: str, files: Sequence[Upload]) -> Evidence:
    verdict = grade.found.get(code, Verdict("unsure"))
    report, marked = _split(grade.report, files, 0)
    file, place = _split(verdict.place, files, report)
    return Evidence(file, place, verdict.quote, report, re.sub(r" \([^()]*\)$", "", marked))


def _split(place: str, files: Sequence[Upload], default: int) -> tuple[int, str]:
    """A place opens with the name of its file, where a student has several."""
    names = [
        *((n, f.path) for n, f in enumerate(files)),
        *((n, f.base) for n, f in enumerate(files)),
    ]
    named = ((n, place[len(name) + 2 :]) for n, name in names if place.startswith(f"{name}, "))
    return next(named, (default, place))
