"""The training rows, and what was done to them before they were reduced."""

from dataclasses import dataclass

from kddreport.core.options import Names
from kddreport.results.table import Counts
from kddreport.stats.relevance import TooFew


@dataclass(frozen=True)
class Resampling:
    method: str
    before: int
    after: int
    classes_before: Counts | None
    classes_after: Counts | None
    column: str | None = None


@dataclass(frozen=True)
class Reshaped:
    column: str
    skew_before: float
    skew_after: float
    added: float


@dataclass(frozen=True)
class TextFeatures:
    column: str
    terms: int
    topics: int
    share: float


@dataclass(frozen=True)
class RowsUsed:
    rows: int
    classes: Counts | None
    sampling: Resampling | None
    balancing: Resampling | None
    streamed_sample: int | None
    """The rows behind medians, plots and scores, if those are not all of them."""


@dataclass(frozen=True)
class ColumnsUsed:
    measures: Names
    flags: Names
    categories: Names
    constant: Names
    """Left out, because they do not vary in the training rows."""
    candidates: int


@dataclass(frozen=True)
class Changes:
    """What turned the columns into the matrix that was decomposed."""

    filled_cells: int
    filled_labels: int
    pooled: Names
    """Their rare levels share an indicator, with one another or with the commonest."""
    gap_levels: Names
    """Their gaps are a level, and so were not filled."""
    reshaped: tuple[Reshaped, ...]
    """The most skewed first."""
    shifted: bool
    products: int
    text: TextFeatures | None
    encoding: str
    encoded_columns: int


@dataclass(frozen=True)
class Sensitivity:
    """How weak a relation to the target the tests could have shown."""

    checked_rows: int
    """The rows behind tests and cross-validated scores: distinct, and bounded in number."""
    checks_sampled: bool
    too_few: TooFew | None
    """Why no test can tell, if none can."""
    detectable_r: float | None
    """`None` if no test can tell."""


@dataclass(frozen=True)
class Prepared(Sensitivity, Changes, ColumnsUsed, RowsUsed):
    """The four side by side, as the JSON's `preparation` has them."""
