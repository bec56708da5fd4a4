"""Which jointly related pairs add to the columns that a forward search chose.

A sum of terms cannot see an interaction. But a joint test also passes pairs that only repeat
other columns, so each pair is tried on the residuals of those chosen.
"""

from functools import cache

import numpy as np

from kddreport.core.arrays import Floats, Indices, Mask
from kddreport.stats.joint import JointPair
from kddreport.stats.target import Target
from kddreport.stats.terms import outputs_of, terms_of

LEAST_GAIN = 0.02  # in R², beyond chance
MOST_PAIRS = 20


def interacting(
    columns: Floats,
    nominal: Mask,
    target: Target,
    chosen: list[int],
    pairs: tuple[JointPair, ...],
    subjects: int,
) -> list[int]:
    """The further columns to keep. Chance is judged by the number of independent `subjects`."""
    missed = [pair for pair in pairs if not {pair.column, pair.partner} <= set(chosen)]
    if not missed:
        return []
    terms = cache(lambda at: terms_of(columns[:, at], bool(nominal[at])))
    design = np.column_stack([np.ones(len(columns)), *map(terms, chosen)])
    residuals = outputs_of(target)
    residuals -= design @ np.linalg.lstsq(design.T @ design, design.T @ residuals, rcond=1e-10)[0]

    def cells(at: int) -> Indices:
        return np.asarray(terms(at).argmax(axis=1) if nominal[at] else (terms(at) > 0).sum(axis=1))

    found = set()
    for pair in sorted(missed, key=lambda pair: pair.p)[:MOST_PAIRS]:
        crossed = cells(pair.column) * len(columns) + cells(pair.partner)
        _, cell, sizes = np.unique(crossed, return_inverse=True, return_counts=True)
        explained = sum((np.bincount(cell, output) ** 2 / sizes).sum() for output in residuals.T)
        by_chance = (residuals**2).sum() * (len(sizes) - 1) / (subjects - 1)
        if explained - by_chance >= LEAST_GAIN:
            found |= {pair.column, pair.partner}
    return sorted(found - set(chosen))
