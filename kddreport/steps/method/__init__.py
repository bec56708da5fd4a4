"""`--method`: ways to build new columns from the scaled ones."""

from dataclasses import dataclass
from typing import ClassVar

from kddreport.core.arrays import Floats
from kddreport.core.options import Options
from kddreport.stats.decomposition import Spectrum
from kddreport.stats.factors import Factors
from kddreport.steps import Step
from kddreport.steps.notebook import Code, FittedRun


@dataclass(frozen=True)
class Axes:
    retained: int
    coefficients: Floats
    """One axis a row. They turn scaled columns into scores."""
    factors: Factors | None = None
    """Where the axes are not the eigenvectors, their own loadings and shares."""


class Decomposition(Step):
    """By default the axes are the eigenvectors of the centred columns."""

    option = "method"
    axis: ClassVar[str]
    """What stands before an axis's number."""
    centres: ClassVar[bool] = True
    takes_levels: ClassVar[bool] = True
    """Whether it can take a full set of indicators, which depend on each other."""

    def refuse_size(self, rows: int, columns: int) -> None:
        """Raise `InputError` if a training matrix of this size does not suit the method."""

    def axes(self, spectrum: Spectrum, wanted: int, options: Options) -> Axes:
        """`wanted` is the number that the criterion, or the user, would keep."""
        return Axes(wanted, spectrum.weights)

    def rotation(self, run: FittedRun) -> Code | None:
        """The scikit-learn lines that replace `projection` and `components` once `K` is known."""
        return None
