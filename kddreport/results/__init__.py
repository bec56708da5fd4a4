"""What an analysis found: numbers and codes, with no prose and no data rows.

Components and axes count from 1 here, as they do on the page and in the JSON.
"""

from dataclasses import dataclass
from typing import ClassVar

from kddreport.core.decision import Decision
from kddreport.core.options import Names
from kddreport.results.components import Components
from kddreport.results.preparation import Prepared, Resampling, Reshaped, TextFeatures
from kddreport.results.projection import (
    Axis,
    Carriers,
    Grade,
    Picture,
    Projection,
    SecondPlane,
    Segments,
    Tree,
    Verdict,
)
from kddreport.results.selection import Pair, Search, Selection
from kddreport.results.table import Counts, Dataset
from kddreport.tables.split import Split

__all__ = [
    "Analysis",
    "Axis",
    "Carriers",
    "Components",
    "Counts",
    "Dataset",
    "Finding",
    "Grade",
    "Pair",
    "Picture",
    "Prepared",
    "Projection",
    "Resampling",
    "Reshaped",
    "Search",
    "SecondPlane",
    "Segments",
    "Selection",
    "TextFeatures",
    "Tree",
    "Verdict",
]  # fmt: skip


@dataclass(frozen=True)
class Finding:
    code: ClassVar[str]
    columns: Names

    @property
    def is_aside(self) -> bool:
        """Its caution goes when the page is long: every sentence stays true without it."""
        return False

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
    engine: str = "local"
    """What read the rows and summed their moments."""
    second_plane: SecondPlane | None = None

    @property
    def plotted_axes(self) -> list[int]:
        second = self.second_plane.axes if self.second_plane else ()
        return sorted({*self.projection.numbers, *second})

    @property
    def search(self) -> Search | None:
        return self.selection.search if self.selection else None

    def finding(self, code: str) -> Finding | None:
        return next((one for one in self.findings if one.code == code), None)
