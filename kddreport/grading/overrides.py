"""What the grader decided, from `overrides.toml`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

from kddreport.core.options import did_you_mean
from kddreport.errors import InputError
from kddreport.grading.rubric import CODES, Rubric, check_keys, read_toml
from kddreport.grading.verdict import Status

_TEXTS = ("comment", "pages")


@dataclass(frozen=True)
class Override:
    status: Status
    note: str = ""
    points: float | None = None
    """If they are neither all nor none of the criterion's."""


@dataclass(frozen=True)
class Decisions:
    """On one submission."""

    overrides: Mapping[str, Override] = field(default_factory=dict)
    comment: str = ""
    pages: str = ""
    """Where its Step 4 is, if not where it was found."""


def read_overrides(path: Path | None, rubric: Rubric) -> dict[str, Decisions]:
    """The decisions by the name of their submission."""
    worth = {criterion.code: criterion.points for criterion in rubric.criteria}
    codes = [*CODES, *worth]
    decided = {}
    for name, entries in (read_toml(path) if path else {}).items():
        where = f"{path}, under '{name}',"
        if not isinstance(entries, dict):
            raise InputError(f'{where} needs the form "NAME".CRITERION = "met".')
        texts = {key: entries.pop(key) for key in _TEXTS if key in entries and key not in worth}
        texts = {key: str(one) if type(one) is int else one for key, one in texts.items()}
        check_keys(texts, dict.fromkeys(_TEXTS, str), (), where)
        for code in entries.keys() - codes:
            hint = did_you_mean(code, [*codes, *_TEXTS]) or " Put the submission's name in quotes."
            raise InputError(f"{where} names no criterion '{code}'.{hint}")
        overrides = {code: _override(one, worth.get(code), where) for code, one in entries.items()}
        decided[name] = Decisions(overrides, **texts)
    return decided


def _override(entry: Any, most: float | None, where: str) -> Override:
    if not isinstance(entry, dict):
        entry = {"status" if isinstance(entry, str) else "points": entry}
    points = entry.get("points")
    required = ("status",) if points is None else ()
    check_keys(entry, {"status": str, "note": str, "points": float}, required, where)
    status = entry.setdefault("status", "met" if points == most else "missed")
    if status not in get_args(Status):
        raise InputError(f"{where} has the status '{status}'. Use: {', '.join(get_args(Status))}.")
    if points is not None and most is not None and points > most:
        raise InputError(f"{where} gives {points:g} points where the rubric has {most:g}.")
    if points is not None and status not in ("met", "missed"):
        raise InputError(f"{where} gives points to a verdict that is {status}. Remove one.")
    return Override(**entry)
