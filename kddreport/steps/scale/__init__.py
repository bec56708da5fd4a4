"""`--scale`: what each column of the training matrix is divided by."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from kddreport.core.arrays import Floats, Mask
from kddreport.steps import Step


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
