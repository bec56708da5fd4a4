"""Which jointly related pairs add to the columns that a forward search chose.

A sum of terms cannot see an interaction. But a joint test also passes pairs that only repeat
other columns, so each pair is tried on the residuals of those chosen.
"""

from functools import cache

import numpy as np

from kddreport.core.arrays import Floats, Indices, Mask
from kddreport.stats.joint import JointPair
from kddreport.stats.ranks import Ranks
from kddreport.stats.target import Target
from kddreport.stats.terms import outputs_of, terms_of

LEAST_GAIN = 0.02  # in R², beyond chance
MOST_PAIRS = 20
SHRINKAGE = 3  # a cell's mean is taken as if so many more rows had shown no effect


def interacting(
    columns: Floats,
    nominal: Mask,
    target: Target,
    chosen: list[int],
    pairs: tuple[JointPair, ...],
    fold: Indices,
    is_grouped: bool,
) -> list[int]:
    """The columns of the pairs that do. Grouped rows share subjects or stretches of time."""
    missed = [pair for pair in pairs if not {pair.column, pair.partner} <= set(chosen)]
    if not missed:
        return []
    terms = cache(lambda at: terms_of(columns[:, at], bool(nominal[at]), fold))
    design = np.column_stack([np.ones(len(columns)), *map(terms, chosen)])
    residuals = outputs_of(target)
    residuals -= design @ np.linalg.lstsq(design.T @ design, design.T @ residuals, rcond=1e-10)[0]

    def cells(at: int) -> Indices:
        if nominal[at]:
            return np.asarray(terms(at).argmax(axis=1))
        return np.asarray(Ranks.of(columns[None, :, at]).quantiles(4)[0])

    found = set()
    for pair in sorted(missed, key=lambda pair: pair.p)[:MOST_PAIRS]:
        crossed = cells(pair.column) * len(columns) + cells(pair.partner)
        cell = np.unique(crossed, return_inverse=True)[1]
        gain = (
            _cross_validated_gain(cell, residuals, fold)
            if is_grouped
            else _adjusted_gain(cell, residuals)
        )
        if gain >= LEAST_GAIN:
            found |= {pair.column, pair.partner}
    return sorted(found)


def _adjusted_gain(cell: Indices, residuals: Floats) -> float:
    """What the cells' means explain, less what chance gives among independent rows.

    It needs fewer rows of a rare class than cross-validation does.
    """
    sizes = np.bincount(cell)
    explained = sum((np.bincount(cell, output) ** 2 / sizes).sum() for output in residuals.T)
    return float(explained - (residuals**2).sum() * (len(sizes) - 1) / (len(cell) - 1))


def _cross_validated_gain(cell: Indices, residuals: Floats, fold: Indices) -> float:
    """What the cells' means in the other folds explain, less two standard errors."""
    sums = np.zeros((fold.max() + 1, cell.max() + 1, 1 + residuals.shape[1]))
    np.add.at(sums, (fold, cell), np.column_stack([np.ones(len(cell)), residuals]))
    elsewhere = (sums.sum(axis=0) - sums)[fold, cell]
    guess = elsewhere[:, 1:] / (elsewhere[:, :1] + SHRINKAGE)
    by_fold = np.bincount(fold, (residuals**2 - (residuals - guess) ** 2).sum(axis=1))
    return float(by_fold.sum() - 2 * by_fold.std(ddof=1) * np.sqrt(len(by_fold)))
