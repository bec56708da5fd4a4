"""What the plotted plane shows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from kddreport.stats.axes import Shape
from kddreport.stats.separability import Score

Grade = Literal["clear", "partial", "little", "unmeasured"]
Picture = Literal["apart", "mostly-apart", "partly-apart", "overlapping", "mixed", "unproven"]
Carriers = Literal["one", "both", "faint", "both-faint", "neither"]
Reason = Literal["better", "noise", "outliers"]
Verdict = Literal["both-weak", "tree-better", "plane-better", "agree", "other-axis", "other-column"]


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
    balanced: float | None = None
    """η² with the classes weighted equally, where a rare class would hide the separation."""
    r: float | None = None
    """Its correlation with a target that is a number."""
    highest: str | None = None
    lowest: str | None = None
    """One of them is the class whose centre lies farthest out, unless that has only a few rows."""

    @property
    def carries(self) -> float:
        return self.explained if self.balanced is None else self.balanced


@dataclass(frozen=True)
class Tree:
    """The depth-1 tree, and how it compares with the plane."""

    column: str
    threshold: float
    digits: int
    """The significant digits that keep the threshold between the values that it parts."""
    level: str | None
    score: Score
    verdict: Verdict
    axis: int | None
    r: float | None
    """The column's correlation with that axis, if the column is in the plane at all."""
    up_to: str | None
    """For a rating in words, the highest one on the lower side."""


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
    is_patchy: bool = False
    """The classes separate, but not along straight lines."""
    on_ranks: bool = False
    """The target has extremes, so the scores, the axes' shares of it and the tree use its ranks."""
    shuffled: Score | None = None
    """The score in folds that ignore subjects and time, where that earns a better grade."""

    @property
    def numbers(self) -> tuple[int, int]:
        return self.axes[0].number, self.axes[1].number


@dataclass(frozen=True)
class SecondPlane:
    """A plane that is plotted beside the one that is read."""

    axes: tuple[int, int]
    reason: Reason
    """It separates the target much better, or it leaves out an axis of noise or of far rows."""
    score: Score
    new_axis: int
    """Of two, not one that explains under half as much of the target as the other."""
    column: str
    """Of the columns that follow it, the one that brings it most of the target."""
    r: float


@dataclass(frozen=True)
class Segments:
    sizes: tuple[int, ...]
    silhouette: float
    separation: Grade
    centres: Mapping[str, tuple[float, ...]]
    """Each measure's mean in each segment, the most telling measure first."""
