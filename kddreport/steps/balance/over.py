"""Random over-sampling."""

import pandas as pd

from kddreport.core.arrays import Floats
from kddreport.steps.balance import Balancing, drawn_rows, resampling_code
from kddreport.steps.model import Preparation
from kddreport.steps.notebook import Code, FittedRun
from kddreport.training import Training


class OverSampling(Balancing):
    title = "over-sampling"

    def resample(
        self, training: Training, preparation: Preparation, matrix: Floats
    ) -> tuple[pd.DataFrame, Floats]:
        from imblearn.over_sampling import RandomOverSampler

        return drawn_rows(RandomOverSampler(random_state=training.options.seed), training, matrix)

    def scikit_learn(self, run: FittedRun) -> Code:
        text = "Rows of the smaller classes are repeated at random."
        return resampling_code(text, "over_sampling", "RandomOverSampler")


STEP = OverSampling()
