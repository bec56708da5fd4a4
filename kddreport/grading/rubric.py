"""The rubric: a TOML file that is read, and never rewritten."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from math import isfinite
from pathlib import Path
from typing import Any

from kddreport.core.options import did_you_mean
from kddreport.errors import InputError
from kddreport.grading.criteria import BY_CODE

CODES = (*BY_CODE, "length", "numbers", "no-leakage")


@dataclass(frozen=True)
class Criterion:
    code: str
    title: str
    points: float
    feedback: str = ""
    manual: bool = False
    """Left for the grader to judge."""


@dataclass(frozen=True)
class Rubric:
    title: str
    criteria: tuple[Criterion, ...]
    notice: str = ""
    most_pages: float = 1


def shipped(name: str) -> str:
    return (files("kddreport.templates") / "grading" / name).read_text("utf-8")


def read_rubric(path: Path | None) -> Rubric:
    values = read_toml(path) if path else tomllib.loads(shipped("rubric.toml"))
    where = str(path or "The rubric")
    kinds = {"title": str, "notice": str, "most_pages": float, "criteria": dict}
    check_keys(values, kinds, ("criteria",), where)
    criteria = tuple(_criterion(code, one, where) for code, one in values.pop("criteria").items())
    if not criteria:
        raise InputError(f"{where} has no criteria. Add a table such as [criteria.route].")
    return Rubric(values.pop("title", "Step 4"), criteria, **values)


def _criterion(code: str, values: Any, where: str) -> Criterion:
    where = f"{where}, criterion '{code}',"
    check_keys(
        values, {"title": str, "points": float, "feedback": str, "manual": bool}, ("points",), where
    )
    if code not in CODES and not values.get("manual"):
        raise InputError(
            f"{where} is not one that can be checked.{did_you_mean(code, CODES)} "
            "To judge it yourself, add manual = true."
        )
    return Criterion(code, **({"title": code} | values))


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {error}. Mend the file and run again.") from error


def check_keys(
    values: Any, kinds: Mapping[str, type], required: tuple[str, ...], where: str
) -> None:
    for key in required:
        if not isinstance(values, dict) or key not in values:
            raise InputError(f"{where} lacks '{key}'. Add it.")
    wanted = {str: "text in quotes", bool: "true or false", float: "a number, 0 or more"}
    for key, value in values.items():
        if key not in kinds:
            raise InputError(f"{where} has the unknown key '{key}'.{did_you_mean(key, kinds)}")
        is_number = type(value) in (int, float) and isfinite(value) and value >= 0
        if not (is_number if kinds[key] is float else isinstance(value, kinds[key])):
            raise InputError(f"{where} needs {wanted.get(kinds[key], 'a table')} for '{key}'.")
