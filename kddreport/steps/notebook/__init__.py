"""What a step needs in order to write its lines of the exported notebook."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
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
    """A library cannot repeat a step. The message names the step, as in "method=fa"."""


@dataclass(frozen=True)
class Code:
    """A step's part of the notebook. Its imports are moved to the top, and unused ones dropped."""

    text: str = ""
    """A sentence or two of Markdown for the student, without users' text."""
    lines: str = ""
    """Source, at any one indentation."""
    stages: tuple[str, ...] = ()
    """The expressions that it adds to a pipeline."""

    divisors: str = ""
    """Lines that change a fitted scaler's `self.scale_`, for columns that have their own rule."""

    @property
    def source(self) -> str:
        """A long literal's further lines need not have been indented with the rest."""
        lines = self.lines.strip("\n").rstrip()
        margin = lines[: len(lines) - len(lines.lstrip(" "))]
        return "\n".join(line.removeprefix(margin) for line in lines.split("\n"))


@dataclass(frozen=True)
class FittedRun:
    """What was fitted, and what it found."""

    training: "Training"
    model: "Model"
    analysis: "Analysis"
    scree: "Scree"
    gaps: frozenset[str]
    """The columns with a missing cell, in a training or a test row."""
    renamed: Mapping[str, str] = field(default_factory=dict)
    """The columns that go by another name in the notebook."""

    @property
    def options(self) -> "Options":
        return self.training.options

    def column(self, name: str) -> str:
        return literal(self.renamed.get(name, name))

    def by_column(self, values: Mapping[str, Any]) -> str:
        return literal({self.renamed.get(name, name): one for name, one in values.items()})

    def columns(self, names: "Names", indent: int = 0) -> str:
        """A list of columns as source, by the notebook's own constant if it has one."""
        constants = {self.training.measures: "MEASURES", self.training.labels: "CATEGORIES"}
        known = constants.get(tuple(names)) if names else None
        return known or self.listed(names, indent)

    def listed(self, names: Iterable[str], indent: int = 0) -> str:
        return literal([self.renamed.get(name, name) for name in names], indent)


def pipeline(stages: Sequence[str], indent: int = 0) -> str:
    if len(stages) < 2:
        return stages[0] if stages else '"passthrough"'
    return call("make_pipeline", stages, indent)


def call(function: str, arguments: Sequence[str], indent: int = 0) -> str:
    """Write a call on one line if that is short, and else with an argument a line."""
    if len(joined := ", ".join(arguments)) <= SHORT and "\n" not in joined:
        return f"{function}({joined})"
    lines = "".join(f"\n{one}," for one in arguments).replace("\n", "\n    ")
    return f"{function}({lines}\n)".replace("\n", "\n" + " " * indent)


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
    """Join the items on one line if that is short, and else fill indented lines."""
    if len(joined := ", ".join(items)) <= SHORT + 20 and "\n" not in joined:
        return opening + joined + closing
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1] + item) + 5 > WIDTH:
            lines.append("")
        lines[-1] += f"{item}, "
    body = "".join(f"{' ' * (indent + 4)}{line.rstrip()}\n" for line in lines)
    return f"{opening}\n{body}{' ' * indent}{closing}"
