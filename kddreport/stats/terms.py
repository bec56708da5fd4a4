"""How the columns and the target enter the regression of forward selection."""

import numpy as np

from kddreport.core.arrays import Floats, Indices, Mask, blocks
from kddreport.stats.axes import LONG_TAIL, skewness
from kddreport.stats.correlation import unit_rows
from kddreport.stats.ranks import Ranks
from kddreport.stats.target import Target

FARTHEST = 3  # standard deviations; one wild value would otherwise ruin its fold's score
LEAST_SHARE = 0.005  # of the rows, below which levels are pooled; so there are 200 at most
EXTREME, DOMINANT = 4, 0.1  # a row so many standard deviations out, with this share of the variance
BLOCK_CELLS = 50_000  # measures are expanded in blocks that fit the processor's cache


def terms_of(column: Floats, is_nominal: bool, fold: Indices) -> Floats:
    """A standardised number and its square, or an indicator for each level.

    Rare levels are pooled with those of a single fold, which can predict no other.
    """
    if not is_nominal:
        return np.asarray(_quadratic(column[None])[0].T)
    _, first, level, counts = np.unique(
        column, return_index=True, return_inverse=True, return_counts=True
    )
    is_spread = np.bincount(level, fold != fold[first][level]) > 0
    pooled = np.where(is_spread & (counts >= LEAST_SHARE * len(column)), first, -1)
    return np.asarray(pooled[level, None] == np.unique(pooled), float)


def has_extremes(target: Target) -> bool:
    """Whether R² would be the score of a few far rows, or of a long tail."""
    if target.classes is not None:
        return False
    outputs = outputs_of(target)
    is_dominated = (outputs**2).max() > max(DOMINANT, EXTREME**2 / len(outputs))
    return bool(is_dominated or abs(skewness(outputs)[0]) > LONG_TAIL)


def ranked(target: Target) -> Target:
    return Target(Ranks.of(target.values[None]).mid_ranks()[0], None)


def outputs_of(target: Target) -> Floats:
    """The number, or an indicator a class, scaled so that squared errors add up to 1 − R²."""
    values = target.values[:, None]
    outputs = values if target.classes is None else values == np.unique(values)
    centred = outputs - outputs.mean(axis=0)
    centred /= np.abs(centred).max()  # or the squares of tiny numbers would vanish
    return np.asarray(centred / np.linalg.norm(centred))


def strongest_correlations(
    columns: Floats, nominal: Mask, outputs: Floats, fold: Indices, subsets: list[Mask]
) -> Floats:
    """In each subset of the rows, each column's largest |r| between a term and an output."""
    weights = np.stack([subset / subset.sum() for subset in subsets], axis=1)
    centred = outputs[:, None] - weights.T @ outputs
    spread = np.sqrt(np.einsum("rs,rso->so", weights, centred**2))
    scaled = weights[..., None] * centred / np.where(spread > 1e-12, spread, np.inf)

    def strongest(terms: Floats) -> Floats:
        flat = terms.reshape(-1, len(outputs))
        covariance = (flat @ scaled.reshape(len(outputs), -1)).reshape(len(flat), *spread.shape)
        variance = flat**2 @ weights - (flat @ weights) ** 2
        r = np.abs(covariance).max(axis=-1) / np.sqrt(np.where(variance > 1e-12, variance, np.inf))
        return np.asarray(r.reshape(*terms.shape[:2], len(subsets)).max(axis=1))

    found = np.zeros((columns.shape[1], len(subsets)))
    for block in blocks(columns.T, BLOCK_CELLS):
        found[block] = strongest(_quadratic(columns.T[block]))
    for at in np.flatnonzero(nominal):
        found[at] = strongest(terms_of(columns[:, at], True, fold).T[None])
    return found.T


def _quadratic(variables: Floats) -> Floats:
    """Axes: variable, term, row. The square is scaled to reach no farther than the line."""
    z = (unit_rows(variables) * np.sqrt(variables.shape[1])).clip(-FARTHEST, FARTHEST)
    return np.stack([z, z * z / FARTHEST], axis=1)
