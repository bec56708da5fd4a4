"""Columns in their own units."""

import numpy as np

from kddreport.steps.notebook import Code, FittedRun
from kddreport.steps.scale import SPARK_CENTRING, Scaler, Scaling, Unscaled

_TEXT = "The columns keep their own units, so the widest of them lead the axes."


class OwnUnits(Scaling):
    title = "none"

    def fit(self, columns: Unscaled) -> Scaler:
        return Scaler(np.zeros_like(columns.mean), np.ones_like(columns.mean))

    def scikit_learn(self, run: FittedRun) -> Code:
        return Code(_TEXT)

    def spark(self, run: FittedRun) -> Code:
        return Code(_TEXT, "", (SPARK_CENTRING,))


STEP = OwnUnits()
