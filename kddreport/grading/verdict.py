"""What a criterion answers."""

from dataclasses import dataclass, replace
from typing import Literal

Status = Literal["met", "missed", "unsure", "not-applicable"]

LONGEST_QUOTE = 320


@dataclass(frozen=True)
class Verdict:
    status: Status
    reason: str = ""
    """In the checker's words."""
    place: str = ""
    quote: str = ""
    """In the student's words."""
    page: int | None = None
    """Where the quote stands, if the format has pages."""

    def in_file(self, name: str) -> "Verdict":
        return replace(self, place=f"{name}, {self.place}") if self.place else self

    @property
    def excerpt(self) -> str:
        return self.quote if len(self.quote) <= LONGEST_QUOTE else self.quote[:LONGEST_QUOTE] + "…"

    @property
    def evidence(self) -> str:
        parts = (self.place and f"{self.place}:", self.quote and f"“{self.excerpt}”", self.reason)
        return " ".join(part for part in parts if part)
