"""What a step needs in order to write its lines of the exported notebook."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from textwrap import dedent
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kddreport.core.options import Names, Options
    from kddreport.results import Analysis
    from kddreport.stats.retention import Scree
    from kddreport.steps.model import Model
    from kddreport.training import Training

WIDTH = 96
SHORT = 60


class NoCodeError(Exception):
    """A library cannot repeat a step. The message names the step, as in "target encoding"."""


@dataclass(frozen=True)
class Code:
    """A step's part of the notebook. Its imports are moved to the top, and unused ones dropped."""

    text: str = ""
    """A sentence or two of Markdown for the student, without users' text."""
    lines: str = ""
    """Source, at any one indentation."""
    stages: tuple[str, ...] = ()
    """The expressions that it adds to a pipeline."""

    @property
    def source(self) -> str:
        return dedent(self.lines).strip("\n").rstrip()


@dataclass(frozen=True)
class Run:
    """What was fitted, and what it found."""

    training: "Training"
    model: "Model"
    analysis: "Analysis"
    scree: "Scree"
    renamed: Mapping[str, str]
    """The columns that go by another name in the notebook."""

    @property
    def options(self) -> "Options":
        return self.training.options

    def column(self, name: str) -> str:
        return literal(self.renamed.get(name, name))

    def columns(self, names: "Names", indent: int = 0) -> str:
        """A list of columns as source, by the notebook's own constant if it has one."""
        constants = {self.training.measures: "MEASURES", self.training.labels: "CATEGORIES"}
        known = constants.get(tuple(names)) if names else None
        return known or literal([self.renamed.get(name, name) for name in names], indent)


def literal(value: Any, indent: int = 0) -> str:
    """Plain values as source. Users' text enters the code in no other way.

    A long list or mapping is broken into lines, for a statement that stands at `indent`.
    """
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, str):
        is_plain = '"' not in value and "'" not in value
        return f'"{repr(value)[1:-1]}"' if is_plain else repr(value)
    if isinstance(value, Mapping):
        items = [f"{literal(key)}: {literal(one, indent + 4)}" for key, one in value.items()]
        return enclosed("{", items, "}", indent)
    if isinstance(value, Iterable):
        return enclosed("[", [literal(one, indent + 4) for one in value], "]", indent)
    return repr(value).removesuffix(".0")


def enclosed(opening: str, items: list[str], closing: str, indent: int = 0) -> str:
    """On one line if that is short, and else filled into indented lines."""
    if len(joined := ", ".join(items)) <= SHORT and "\n" not in joined:
        return opening + joined + closing
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1] + item) + 5 > WIDTH:
            lines.append("")
        lines[-1] += f"{item}, "
    body = "".join(f"{' ' * (indent + 4)}{line.rstrip()}\n" for line in lines)
    return f"{opening}\n{body}{' ' * indent}{closing}"
