"""What each column of the training matrix is divided by."""

import numpy as np

from kddreport.analysis.preparing import encoding_of
from kddreport.analysis.training import Training
from kddreport.core.arrays import Floats, Mask
from kddreport.model.model import Preparation

NORMAL_RANGE = 1.349
"""The interquartile range of a normal column, in standard deviations."""
HEAP = 0.25
"""The share of rows at the median from which they, not the others' spread, set the quartiles."""
ROUNDING = 1e-9


def divisors(
    preparation: Preparation, matrix: Floats, deviation: Floats, training: Training
) -> tuple[Floats, Mask]:
    """One a column, and the columns whose interquartile range was too narrow to serve."""
    scale, squeezed = deviation.copy(), np.zeros(len(deviation), bool)
    if training.options.scale == "none":
        return np.ones(len(deviation)), squeezed
    if training.options.scale == "robust":
        encoded = np.arange(len(deviation)) >= len(preparation.numeric_names)
        scale, squeezed = _robust(matrix, deviation, encoded)
        if encoding_of(training) == "onehot":
            # An indicator has no outliers, and a range between 0 and 1 is only interpolation.
            scale[encoded], squeezed[encoded] = 1.0, False
    if preparation.topics:
        # Topics share one unit. Scaled one by one, the faintest would weigh as much as the first.
        topics = preparation.topic_places
        scale[topics] = np.sqrt((scale[topics] ** 2).mean())
    return np.where(scale > 0, scale, 1.0), squeezed


def _robust(matrix: Floats, deviation: Floats, encoded: Mask) -> tuple[Floats, Mask]:
    """Zeros, filled gaps or a common level draw the quartiles together, and dividing by what is
    left between them would blow the column up. A range that is narrow beside outliers is meant."""
    low, median, high = np.percentile(matrix, [25, 50, 75], axis=0)
    heaped = (np.abs(matrix - median) <= ROUNDING * deviation).mean(axis=0) >= HEAP
    # Cross-fitting gives one level a slightly different value in each fold, which hides its heap.
    squeezed = (heaped | encoded) & (high - low < deviation)
    return np.where(squeezed, NORMAL_RANGE * deviation, high - low), squeezed
