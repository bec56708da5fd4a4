"""The rubric: a TOML file that is read, and never rewritten."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib.resources import files
from math import isfinite
from os import PathLike
from pathlib import Path
from typing import Any, get_args

from kddreport.core.options import did_you_mean
from kddreport.errors import InputError
from kddreport.grading.facts import condition, shipped_topics
from kddreport.grading.rules import Rule, shipped_rules
from kddreport.grading.statements import Stance

SHIPPED = ("kdd", "pca")
CODES = (*shipped_rules(), "length", "numbers", "no-leakage")
MOST_WORDS = 12
"""In a phrase."""


@dataclass(frozen=True)
class Criterion:
    code: str
    title: str
    points: float
    feedback: str = ""
    manual: bool = False
    """Left for the grader to judge."""
    phrases: tuple[str, ...] = ()
    """Plain words, any of which meets it. They add to the ways in which a shipped one is met."""
    met: tuple[str, ...] = ()
    """Conditions on topics, which do the same."""
    applies: tuple[str, ...] = ()
    """Conditions on topics, without any of which it is not applicable."""

    @property
    def topic(self) -> str:
        """The name under which the facts on its phrases are found."""
        return re.sub(r"\W", "_", f"phrases of {self.code}")

    @property
    def rule(self) -> Rule | None:
        known, own = shipped_rules().get(self.code), (self.topic,) if self.phrases else ()
        if self.manual or not (known or own or self.met):
            return None
        rule = known or Rule(met=(), exempt="It does not apply to the method that was used.")
        met = (*rule.met, *own, *self.met)
        return replace(rule, met=met, applies=self.applies or rule.applies)


@dataclass(frozen=True)
class Rubric:
    title: str
    criteria: tuple[Criterion, ...]
    notice: str = ""
    most_pages: float = 1


def shipped(name: str) -> str:
    return (files("kddreport.templates") / "grading" / name).read_text("utf-8")


def read_rubric(given: str | PathLike[str] | None = None) -> Rubric:
    """Of a shipped rubric's name, or of a file."""
    name = given or SHIPPED[0]
    is_shipped = name in SHIPPED
    values = tomllib.loads(shipped(f"rubrics/{name}.toml")) if is_shipped else read_toml(Path(name))
    kinds = {"title": str, "notice": str, "most_pages": float, "criteria": dict}
    check_keys(values, kinds, ("criteria",), where := str(name))
    criteria = tuple(_criterion(code, one, where) for code, one in values.pop("criteria").items())
    if not criteria:
        raise InputError(f"{where} has no criteria. Add a table such as [criteria.route].")
    return Rubric(values.pop("title", "Step 4"), criteria, **values)


def _criterion(code: str, values: Any, where: str) -> Criterion:
    where = f"{where}, criterion '{code}',"
    kinds: dict[str, type] = {"title": str, "points": float, "feedback": str, "manual": bool}
    lists = ("phrases", "met", "applies")
    check_keys(values, kinds | dict.fromkeys(lists, list), ("points",), where)
    listed = {key: tuple(values[key]) for key in lists if key in values}
    for key, texts in listed.items():
        if values.get("manual") or (code in CODES and code not in shipped_rules()):
            raise InputError(f"{where} is not judged by its wording. Delete '{key}'.")
        for text in texts:
            if not (isinstance(text, str) and 0 < len(re.findall(r"\w+", text)) <= MOST_WORDS):
                raise InputError(f"{where} needs 1 to {MOST_WORDS} words in each of its '{key}'.")
            if key != "phrases":
                _check_condition(text, key, where)
    criterion = Criterion(code, **({"title": code} | values | listed))
    if not (code in CODES or criterion.manual or criterion.rule):
        raise InputError(
            f"{where} is not one that can be checked.{did_you_mean(code, CODES)} "
            'Give it phrases = ["..."], or to judge it yourself, add manual = true.'
        )
    return criterion


def _check_condition(text: str, key: str, where: str) -> None:
    for name in condition(text).names:
        topic, _, stance = name.partition(":")
        if topic not in shipped_topics() or stance not in ("", *get_args(Stance)):
            raise InputError(
                f"{where} names no topic '{name}'.{did_you_mean(name, shipped_topics())}"
            )
    if key == "met" and not condition(text).needed:
        raise InputError(f"{where} needs a topic without a minus in '{text}', to quote from.")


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
    wanted[list] = 'a list such as ["one", "two"]'
    for key, value in values.items():
        if key not in kinds:
            raise InputError(f"{where} has the unknown key '{key}'.{did_you_mean(key, kinds)}")
        is_number = type(value) in (int, float) and isfinite(value) and value >= 0
        if not (is_number if kinds[key] is float else isinstance(value, kinds[key])):
            raise InputError(f"{where} needs {wanted.get(kinds[key], 'a table')} for '{key}'.")
