"""`--scale`: what each column of the training matrix is divided by."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from kddreport.core.arrays import Floats, Mask
from kddreport.steps import Step
from kddreport.steps.notebook import Code, FittedRun, literal

# Spark's PCA does not centre the rows that it projects, so a scaler must.
SPARK_CENTRING = "StandardScaler(withMean=True, withStd=False)"


@dataclass(frozen=True)
class Unscaled:
    """The prepared columns. The mean and the deviation are of every row, even of a stream."""

    matrix: Floats
    mean: Floats
    deviation: Floats
    encoded: Mask
    indicators: Mask


@dataclass(frozen=True)
class Scaler:
    origin: Floats
    """What the method subtracts. It counts only where the decomposition does not centre."""
    divisors: Floats
    squeezed: Mask | None = None
    """The columns for which another spread had to stand in."""


class Scaling(Step, ABC):
    option = "scale"
    standardises: ClassVar[bool] = False

    @abstractmethod
    def fit(self, columns: Unscaled) -> Scaler: ...

    def variance_divisor(self, rows: int) -> int:
        """n gives the correlation matrix, since the standard deviation divides by n too."""
        return rows if self.standardises else rows - 1

    def scikit_learn(self, run: FittedRun) -> Code:
        """Any scaling can be repeated from the numbers that it came to."""
        projector = run.model.projector
        lines = f"""
from sklearn.preprocessing import FunctionTransformer
CENTRES = {literal(projector.centre)}
DIVISORS = {literal(projector.scale)}
"""
        stage = "FunctionTransformer(lambda X: (X - CENTRES) / DIVISORS)"
        return Code(self._listed, lines, (stage,))

    def spark(self, run: FittedRun) -> Code:
        lines = f"DIVISORS = {literal(run.model.projector.scale)}"
        divide = "ElementwiseProduct(scalingVec=[1 / divisor for divisor in DIVISORS])"
        return Code(self._listed, lines, (SPARK_CENTRING, divide))

    @property
    def _listed(self) -> str:
        return (
            f"The columns are scaled ({self.title}) by the report's figures for the training rows."
        )
