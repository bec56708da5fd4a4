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
class Search:
    """The course of a stepwise search."""

    order: Names
    """The columns that were searched, as they were added."""
    scores: tuple[float, ...]
    """The cross-validated R² of the first column, the first two and so on."""
    is_redone: bool
    """Those would be flattered, so each fold scored an order that was found without it."""
    chosen: int
    """The cut lies after so many of `order`."""
    kept_score: float
    """The score at the cut, always with the order found again without each fold."""
    error: float
    """The standard error of the best score."""
    folds: int
    on_ranks: bool
    """The target's ranks were predicted, because it has extreme values."""
    too_weak: bool
    """The scores are no ground to choose, so every column was kept."""

    def gain(self, column: str) -> float | None:
        """How far the score rose at a column's step, if that lies before the cut."""
        if column not in self.order[: self.chosen]:
            return None
        at = self.order.index(column)
        return self.scores[at] - (0, *self.scores)[at]


@dataclass(frozen=True)
class Selection:
    selector: str
    kept: Names
    dropped: Names
    ranking: Mapping[str, float]
    """Every candidate's score in the selector's own terms, the best first."""
    rows: int
    cut: float | None = None
    """The score that a column needed or, in a search, how far below the best the cut may lie."""
    unrelated: Names = ()
    redundant: tuple[Pair, ...] = ()
    joint: Names = ()
    """Kept only because they matter together with another column."""
    partners: Names = ()
    """The columns before a search's cut with which those do."""
    nothing_related: bool = False
    """No column predicts the target better than chance, so none was dropped on that ground."""
    shortlist: int | None = None
    """How many candidates a stepwise search tried, if not all."""
    forced: Names = ()
    """Kept because the user asked."""
    search: Search | None = None
    """`None` for other selectors, and where the rows are too few to cross-validate."""
