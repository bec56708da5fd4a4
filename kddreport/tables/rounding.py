"""Columns that differ only by the rounding of floating-point arithmetic, as a total may."""

import numpy as np
from numpy.typing import NDArray

from kddreport.core.arrays import Floats, Mask

DOUBLE_NOISE = 1e-13
SINGLE_NOISE = 1e-6
MOST_ROUNDED_VALUES = 10


def only_rounding(values: Floats, distinct: NDArray[np.intp]) -> Mask:
    """Mark the rows of a columns-by-rows matrix that are one number but for rounding."""
    highest = np.fmax.reduce(values, axis=1, initial=-np.inf)
    lowest = np.fmin.reduce(values, axis=1, initial=np.inf)
    # A real measure can be as narrow as float32's noise, but it then takes many values.
    are_few = distinct <= min(MOST_ROUNDED_VALUES, values.shape[1] / 5)
    noise = np.where(are_few, SINGLE_NOISE, DOUBLE_NOISE) * np.abs(highest)
    # Whole numbers are exact, however large.
    return np.asarray((distinct > 1) & (highest / 2 - lowest / 2 <= np.minimum(noise, 0.99) / 2))
