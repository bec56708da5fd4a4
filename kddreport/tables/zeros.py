"""Zeros that seem to stand for a missing value."""

import warnings

import numpy as np

from kddreport.core.arrays import Floats, Mask

FEWEST_ZEROS = 4
FEWEST_ROWS = 30
FEWEST_VALUES = 15
RARE = 0.2
NEARLY_ALL = 0.9
LUCK = 0.001
MOST_SUSPECTS = 10
"""More columns than this are rates or counts of rare things, such as words."""


def suspicious_zeros(numbers: Floats) -> Mask:
    """Mark the columns of an n x p matrix whose zeros stand apart from their other values.

    A count or an amount is densest near zero, or at least runs down to it. A blood pressure
    does not: its values thin out and stop well above zero.
    """
    zeros = (numbers == 0).sum(axis=0)
    present = (numbers > 0).sum(axis=0)
    suspect: Mask = (
        (zeros >= FEWEST_ZEROS) & (present >= FEWEST_ROWS) & (zeros < 1.5 * present)
    ) & ~(numbers < 0).any(axis=0)
    if not suspect.any():
        return suspect
    rest = np.sort(np.where(numbers[:, suspect] > 0, numbers[:, suspect], np.nan), axis=0)
    steps = np.diff(rest, axis=0)
    steps[~(steps > 0)] = np.nan
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        usual_step = np.nanmedian(steps, axis=0)
    low, median = np.nanquantile(rest, [0.02, 0.5], axis=0)
    suspect[suspect] = (
        ((steps > 0).sum(axis=0) >= FEWEST_VALUES)
        & (rest[0] >= np.maximum(5 * usual_step, 0.1 * median))
        & (low >= 0.15 * median)
    )
    # Zeros that a sound column shares, beyond luck, are a kind of case, as a house with no cellar.
    own, sound = numbers[:, suspect] == 0, numbers[:, ~suspect] == 0
    counts = own.sum(axis=0)[:, None]
    is_shared = (own.T.astype(float) @ sound == counts) & (sound.mean(axis=0) ** counts < LUCK)
    suspect[suspect] = ~is_shared.any(axis=1)
    # Many zeros are usually true, as of an ingredient left out. Gaps come together, though: a
    # column that is zero wherever a rarely zero suspect is, was likely not measured there either.
    is_zero = numbers[:, suspect] == 0
    is_rare = is_zero.mean(axis=0) <= RARE
    rare = is_zero[:, is_rare]
    together = rare.T.astype(float) @ is_zero >= NEARLY_ALL * rare.sum(axis=0)[:, None]
    suspect[suspect] = is_rare | together[rare.sum(axis=0) >= 5].any(axis=0)
    suspect &= suspect.sum() <= MOST_SUSPECTS
    return suspect
