"""The median and the interquartile range."""

import numpy as np

from kddreport.steps.notebook import Code, FittedRun
from kddreport.steps.scale import Scaler, Scaling, Unscaled

NORMAL_RANGE = 1.349
"""The interquartile range of a normal column, in standard deviations."""
HEAP = 0.25
"""The share of rows at the median from which they, not the others' spread, set the quartiles."""
ROUNDING = 1e-9


class Robust(Scaling):
    title = "median and IQR"

    def fit(self, columns: Unscaled) -> Scaler:
        """Zeros, filled gaps or a common level draw the quartiles together, and dividing by what
        is left between them would blow the column up. A narrow range beside outliers is meant."""
        matrix, deviation = columns.matrix, columns.deviation
        low, median, high = np.percentile(matrix, [25, 50, 75], axis=0)
        heaped = (np.abs(matrix - median) <= ROUNDING * deviation).mean(axis=0) >= HEAP
        # Cross-fitting gives one level a slightly different value in each fold, hiding its heap.
        squeezed = (heaped | columns.encoded) & (high - low < deviation) & ~columns.indicators
        divisors = np.where(squeezed, NORMAL_RANGE * deviation, high - low)
        # An indicator has no outliers, and a range between 0 and 1 is only interpolation.
        return Scaler(median, np.where(columns.indicators, 1.0, divisors), squeezed)

    def scikit_learn(self, run: FittedRun) -> Code:
        preparation = run.model.preparation
        is_special = preparation.encodings or preparation.topics or run.analysis.pca.squeezed
        if is_special or run.training.stream:
            return super().scikit_learn(run)
        text = "Each column is scaled by its median and quartiles, which outliers do not move."
        return Code(text, "from sklearn.preprocessing import RobustScaler", ("RobustScaler()",))


STEP = Robust()
