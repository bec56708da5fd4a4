"""Which columns were kept."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from kddreport.core.options import Names

Comparison = Literal["higher", "same", "lower"]


@dataclass(frozen=True)
class Pair:
    column: str
    other: str
    r: float


@dataclass(frozen=True)
class Search:
    """The course of a stepwise search."""

    order: Names
    """The columns as they were added. It runs on past the cut, to show the score level off."""
    scores: tuple[float, ...]
    """The cross-validated R² after each. Columns were chosen on it, so it flatters them."""
    chosen: int
    """The cut lies after so many of `order`."""
    repeats: Names
    """Passed over, because the chosen columns explain nine tenths of them."""
    folds: int
    penalty: float
    """Of the ridge regression."""
    kept_score: float
    """The R² of the selection in nested cross-validation, which does not flatter it."""
    all_score: float
    """The R² of all columns, or of all on the shortlist, in the same folds."""
    comparison: Comparison
    """Of `kept_score` with `all_score`."""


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
    """No column predicts the target better than chance, so none was dropped on that ground."""
    shortlist: int | None = None
    """How many candidates a stepwise search tried, if not all."""
    forced: Names = ()
    """Kept because the user asked."""
    search: Search | None = None
    """`None` for other selectors, and where the rows are too few to cross-validate."""
