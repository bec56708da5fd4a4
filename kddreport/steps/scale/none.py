"""Columns in their own units."""

import numpy as np

from kddreport.steps.scale import Scaler, Scaling, Unscaled


class OwnUnits(Scaling):
    title = "none"

    def fit(self, columns: Unscaled) -> Scaler:
        return Scaler(np.zeros_like(columns.mean), np.ones_like(columns.mean))


STEP = OwnUnits()
