"""`--embed`: non-linear pictures of the rows, for viewing only."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from kddreport.steps import Step


class Embedder(Step, ABC):
    option = "embed"
    usual_neighbours: ClassVar[int]

    @abstractmethod
    def estimator(self, neighbours: int, seed: int) -> Any:
        """An object whose `fit_transform` gives two columns."""

    def neighbours(self, rows: int) -> int:
        return max(min(self.usual_neighbours, (rows - 1) // 3), 2)
