"""What an analysis found: numbers and codes, with no prose and no data rows.

Components and axes count from 1 here, as they do on the page and in the JSON.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from kddreport.core.arrays import Floats
from kddreport.core.decision import Decision
from kddreport.core.options import Criterion, Method, Names, Selector, Task
from kddreport.stats.axes import Collinearity, Shape
from kddreport.stats.factors import Factors
from kddreport.stats.relevance import TooFew
from kddreport.stats.separability import Score
from kddreport.tables.schema import Column
from kddreport.tables.split import Split

Counts = Mapping[str, int]
Grade = Literal["clear", "partial", "little"]
Picture = Literal["apart", "mostly-apart", "partly-apart", "overlapping", "mixed", "unproven"]
Carriers = Literal["one", "both", "faint", "neither"]
Verdict = Literal["both-weak", "tree-better", "plane-better", "agree", "other-column"]


@dataclass(frozen=True)
class Dataset:
    rows: int
    """Training and test rows together."""
    rows_without_target: int
    target: str | None
    task: Task | None
    columns: tuple[Column, ...]
    unreadable: Counts
    repairs: Counts
    """Rows of the file that were left out or mended, by cause."""
    missing_codes: Mapping[str, tuple[float, ...]]
    hash: str
    test_hash: str | None

    @property
    def is_headless(self) -> bool:
        return all(column.name == str(at) for at, column in enumerate(self.columns, 1))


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


@dataclass(frozen=True)
class TextFeatures:
    column: str
    terms: int
    topics: int
    share: float


@dataclass(frozen=True)
class Pair:
    column: str
    other: str
    r: float


@dataclass(frozen=True)
class Prepared:
    """The training rows, and what was done to them before they were reduced."""

    rows: int
    classes: Counts | None
    measures: Names
    flags: Names
    categories: Names
    constant: Names
    """Left out, because they do not vary in the training rows."""
    filled_cells: int
    reshaped: tuple[Reshaped, ...]
    filled_labels: int
    shifted: bool
    products: int
    text: TextFeatures | None
    encoding: Literal["none", "onehot", "target"]
    encoded_columns: int
    sampling: Resampling | None
    balancing: Resampling | None
    streamed_sample: int | None
    """The rows behind medians, plots and scores, if those are not all of them."""
    candidates: int
    checked_rows: int
    """The rows behind tests and cross-validated scores: distinct, and bounded in number."""
    checks_sampled: bool
    too_few: TooFew | None
    """Why no test can tell, if none can."""
    detectable_r: float | None
    """The weakest relation to the target that would have shown; `None` if no test can tell."""


@dataclass(frozen=True)
class Selection:
    selector: Selector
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


@dataclass(frozen=True)
class Components:
    method: Method
    columns: Names
    eigenvalues: Floats
    shares: Floats
    weights: Floats
    retained: int
    by_criterion: Mapping[Criterion, int]
    collinearity: Collinearity | None
    """`None` where the shares also reflect units, or indicators that exclude each other."""
    strongest_pair: Pair | None
    factors: Factors | None
    squeezed: Names
    """Under robust scaling, the columns whose repeated values left too narrow a range to use."""

    @property
    def cumulative(self) -> Floats:
        return np.cumsum(self.shares)

    @property
    def axis_shares(self) -> Floats:
        return self.factors.shares if self.factors else self.shares

    @property
    def axis_weights(self) -> Floats:
        """What the axes are named from: loadings for factors, weights otherwise."""
        return self.factors.loadings if self.factors else self.weights


@dataclass(frozen=True)
class Axis:
    number: int
    share: float
    shape: Shape
    weights: Mapping[str, float]
    """Its leading columns, the heaviest first."""
    explained: float
    """η² or R² with the target; with no target, η² with the segments."""
    tied_with: int | None


@dataclass(frozen=True)
class Tree:
    """The depth-1 tree, and how it compares with the plane."""

    column: str
    threshold: float
    level: str | None
    score: Score
    verdict: Verdict
    axis: int | None
    r: float | None
    """The column's correlation with that axis, if the column is in the plane at all."""


@dataclass(frozen=True)
class Projection:
    axes: tuple[Axis, Axis]
    main_axis: int
    carried_by: Carriers
    separability: Grade
    picture: Picture
    """The same in finer steps, as the page words it."""
    score: Score | None
    tree: Tree | None


@dataclass(frozen=True)
class Segments:
    sizes: tuple[int, ...]
    silhouette: float
    separation: Grade
    centres: Mapping[str, tuple[float, ...]]
    """Each measure's mean in each segment, the most telling measure first."""


@dataclass(frozen=True)
class Finding:
    code: ClassVar[str]
    columns: Names

    def changes_reading(self, analysis: "Analysis") -> bool:
        """Whether it earns a caution on the page, which does not say it anywhere else."""
        return False


@dataclass(frozen=True)
class Analysis:
    data: Dataset
    split: Split
    preparation: Prepared
    selection: Selection | None
    pca: Components
    projection: Projection
    segments: Segments | None
    findings: tuple[Finding, ...]
    projected_test_rows: int
    decisions: tuple[Decision, ...] = ()

    def finding(self, code: str) -> Finding | None:
        return next((one for one in self.findings if one.code == code), None)
