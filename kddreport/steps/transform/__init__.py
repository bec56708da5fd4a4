"""`--transform`: ways to make a skewed measure more even."""

from abc import ABC, abstractmethod
from typing import ClassVar

from kddreport.core.arrays import Floats
from kddreport.core.options import Options
from kddreport.errors import InputError
from kddreport.steps import Step

Parameters = tuple[float, ...]


class Transform(Step, ABC):
    option = "transform"
    takes_long_tail: ClassVar[bool] = False
    skips_gaps: ClassVar[bool] = False
    """It is fitted before the gaps are filled, whose medians would lengthen any tail."""

    def refuse_options(self, options: Options) -> None:
        if options.long_tail is not None and not self.takes_long_tail:
            raise InputError("--long-tail says which measures to log. Add --transform log.")

    @abstractmethod
    def fit(self, values: Floats, options: Options) -> dict[int, Parameters]:
        """The columns to change, by position, each with what `apply` needs to change it."""

    @abstractmethod
    def apply(self, column: Floats, *parameters: float) -> Floats: ...

    def shifts(self, *parameters: float) -> bool:
        """Whether a column with negative values was moved to start from zero."""
        return False

    def added(self, *parameters: float) -> float:
        """The constant that is added to a column first."""
        return 0.0

    def renamed(self, column: str, *parameters: float) -> str:
        """The name of the transformed column, which must not pass for the original."""
        return f"{self.name}({column})"

    def formula(self, variable: str, ln: str, *parameters: float) -> str | None:
        """Write it for SPSS, whose logarithm is `ln`. With no formula, it is saved ready-made."""
        return None
