"""Whose file is it? Each learning platform says so in the names of its download."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath
from statistics import median
from typing import Literal

LONGEST_NAME = 600
_MOODLE = re.compile(r"(?:^|/)([^/]+?)(?:_(\d+))?_assignsubmission_")
_BLACKBOARD = re.compile(r"(?:^|/)([^/]+_([^_/]+))_[^\W\d_]+_(20\d\d(?:-\d\d){5})(?:_[^/]+|\.txt)$")
_BRIGHTSPACE = re.compile(r"(?:^|/)(\d+)-\d+ - ([^/]+?) ?- ([^/]*?20\d\d[^/]*?)(?:/| - )")
_ANONYMOUS = re.compile(r"(?:^|/)(LATE_)?(anon_[A-Za-z0-9]{5})_(\d+|text|link)[_.][^/]*$")
_CANVAS_IDS = re.compile(r"(?=_(LATE_|late_)?(\d+)_(\d+(?=_)|(?:text|link)(?=\.html$)))")
_DATE = re.compile(r"20[1-3]\d(?:_[01]?\d|_[01]\d[0-3]\d|[01]\d[0-3]\d_\d{1,6})")
_BRIGHTSPACE_TIMES = ("%b %d, %Y %I%M %p", "%d %B, %Y %I%M %p", "%d %B %Y %H%M", "%d %b %Y %H%M")


@dataclass(frozen=True)
class Owner:
    """A student or a group, as their platform knows them."""

    platform: Literal["canvas", "moodle", "blackboard", "brightspace"]
    name: str
    id: str = ""
    is_late: bool | None = None
    """Only Canvas tells."""
    reply: str = ""
    """The name by which the platform knows their feedback in a zip, if it takes one."""


@dataclass(frozen=True)
class Label:
    """What the name of one file says."""

    submission: str
    owner: Owner
    upload: str = ""
    """Canvas's id of the file."""
    attempt: str = ""
    """When it was handed in, as text that sorts."""


def read_labels(names: Sequence[str]) -> list[Label | None]:
    """A label for each name that has a platform's form."""
    readings = [list(_readings(name[-LONGEST_NAME:])) for name in names]
    lengths = [len(one[0].upload) for one in readings if len(one) == 1 and one[0].upload]
    usual = median(lengths) if lengths else 0

    def oddness(label: Label) -> tuple[bool, float]:
        """In team_1_401_9001_2024.pdf, the rest of the class tells which numbers are the ids."""
        is_number_of_a_team = len(label.owner.id) < 2
        distance = abs(len(label.upload) - usual) if usual and label.upload else 0
        return is_number_of_a_team, distance + (len(label.owner.id) < 3) / 2

    return [min(one, key=oddness, default=None) for one in readings]


def is_a_class(labels: Sequence[Label]) -> bool:
    """Students number their own files too, as in step_4_1_final.pdf, so short ids need company."""
    if any(one.owner.platform != "canvas" or one.owner.is_late for one in labels):
        return True
    if any(len(one.owner.id) > 2 and len(one.upload or "text") > 2 for one in labels):
        return True
    people = {one.owner.name: one.owner.id for one in labels if one.owner.name.isalpha()}
    uploads = {one.owner.id for one in labels if len(one.upload) > 2 and len(one.owner.id) > 1}
    return len(set(people.values())) > 1 or len(uploads) > 1


def _readings(path: str) -> Iterator[Label]:
    if found := _MOODLE.search(path):
        name, number = found.groups("")
        reply = f"{name}_{number}_assignsubmission_file_/feedback.html" if number else ""
        yield Label(
            f"{name}_{number}" if number else name, Owner("moodle", name, number, None, reply)
        )
    elif found := _BRIGHTSPACE.search(path):
        number, name, time = found.groups()
        yield Label(f"{name}_{number}", Owner("brightspace", name, number), attempt=_sortable(time))
    elif found := _BLACKBOARD.search(path):
        # The assignment's name and the user's may both hold underscores, so they stay together.
        yield Label(found[1], Owner("blackboard", found[2], found[2]), attempt=found[3])
    elif found := _ANONYMOUS.search(path):
        late, code, upload = found.groups()
        yield _canvas(code, code, code, late, upload, path)
    else:
        yield from _canvas_readings(path.rpartition("/")[2])


def _canvas_readings(file: str) -> Iterator[Label]:
    """A group's name may end in a number, and the student's name for the file begin with one."""
    for found in _CANVAS_IDS.finditer(file):
        name, (late, user, upload) = file[: found.start()], found.groups()
        # Canvas takes every number between two underscores out of a name.
        if re.search(r"_\d+_|_LATE$", name, re.I):
            return
        if not _DATE.fullmatch(f"{user}_{upload}") or late:
            yield _canvas(f"{name}_{user}", name, user, late, upload, file)
        if late:
            return


def _canvas(submission: str, name: str, user: str, late: str, upload: str, path: str) -> Label:
    """Text and links have no id, and Canvas takes no file in reply to them."""
    upload = upload if upload.isdigit() else ""
    prefix = f"{name}_LATE_{user}" if late and name != user else submission
    reply = upload and f"{prefix}_{upload}_feedback{PurePosixPath(path).suffix.lower()}"
    return Label(submission, Owner("canvas", name, user, bool(late), reply), upload)


def _sortable(time: str) -> str:
    for form in _BRIGHTSPACE_TIMES:
        with suppress(ValueError):
            # "126 PM" is 1:26, where strptime would see 12:6.
            padded = re.sub(r"\b(\d{3})\b", r"0\1", time.strip().replace(":", ""))
            return datetime.strptime(padded, form).isoformat()
    return ""
