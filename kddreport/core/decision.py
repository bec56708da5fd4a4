"""A choice that was made for the user, with its reason and the way to undo it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from kddreport.core.options import Names

Topic = Literal[
    "id", "code", "calendar", "ordered", "blank", "subject", "series", "copies",
    "leak", "sparse", "constant", "repeat", "encoding", "log",
]  # fmt: skip


@dataclass(frozen=True)
class Decision:
    topic: Topic
    sign: str
    """The name of the rule that spoke, such as `counter-within-groups`."""
    columns: Names
    evidence: Mapping[str, float | str] = field(default_factory=dict)
    """The figures, or the other column, that the rule went by."""
    taken: bool = True
    """It is false where the sign was weak: nothing was changed, and the student should check."""
    overrule: Mapping[str, str | Names] = field(default_factory=dict)
    """The option, with its value, that decides the other way."""
