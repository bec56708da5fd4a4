"""Which columns were kept."""

from collections.abc import Mapping
from dataclasses import dataclass

from kddreport.core.options import Names


@dataclass(frozen=True)
class Pair:
    column: str
    other: str
    r: float


@dataclass(frozen=True)
class Selection:
    selector: str
    kept: Names
    dropped: Names
    ranking: Mapping[str, float]
    """Every candidate's score in the selector's own terms, the best first."""
    rows: int
    cut: float | None = None
    unrelated: Names = ()
    redundant: tuple[Pair, ...] = ()
    joint: Names = ()
    """Kept only because they matter together with another column."""
    nothing_related: bool = False
    shortlist: int | None = None
    """How many candidates a stepwise search tried, if not all."""
