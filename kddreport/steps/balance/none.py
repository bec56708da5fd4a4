"""The classes as they are."""

import pandas as pd

from kddreport.core.arrays import Floats
from kddreport.steps.balance import Balancing
from kddreport.steps.model import Preparation
from kddreport.steps.notebook import Code, FittedRun
from kddreport.training import Training


class Unbalanced(Balancing):
    title = "none"
    needs_target = False
    needs_all_rows = False

    def resample(
        self, training: Training, preparation: Preparation, matrix: Floats
    ) -> tuple[pd.DataFrame, Floats]:
        return training.frame, matrix

    def summary(self, training: Training) -> None:
        return None

    def refuse_rows(self, training: Training) -> None:
        """Any rows will do."""

    def scikit_learn(self, run: FittedRun) -> Code:
        return Code()

    spark = scikit_learn


STEP = Unbalanced()
