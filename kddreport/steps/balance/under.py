"""Random under-sampling."""

import pandas as pd

from kddreport.core.arrays import Floats
from kddreport.steps.balance import Balancing, drawn_rows, resampling_code
from kddreport.steps.model import Preparation
from kddreport.steps.notebook import Code, FittedRun
from kddreport.training import Training


class UnderSampling(Balancing):
    title = "under-sampling"

    def class_size(self, sizes: list[int]) -> int:
        return min(sizes)

    def resample(
        self, training: Training, preparation: Preparation, matrix: Floats
    ) -> tuple[pd.DataFrame, Floats]:
        from imblearn.under_sampling import RandomUnderSampler

        return drawn_rows(RandomUnderSampler(random_state=training.options.seed), training, matrix)

    def scikit_learn(self, run: FittedRun) -> Code:
        text = "Rows of the larger classes are left out at random."
        return resampling_code(text, "under_sampling", "RandomUnderSampler")


STEP = UnderSampling()
