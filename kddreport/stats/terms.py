"""How the columns and the target enter the ridge regression of forward selection."""

import numpy as np

from kddreport.core.arrays import Floats, Indices, Mask
from kddreport.stats.target import Target

KNOTS = (0, 0.25, 0.5, 0.75, 1)
TERMS = len(KNOTS)  # of a measure: a ramp between each two knots, and a straight line
LEAST_SHARE = 0.005  # of the rows, below which levels are pooled; so there are 200 at most
NARROWEST = 1e-100  # between equal knots a ramp is a step, such as from zero to any amount
BLOCK_CELLS = 50_000  # measures are expanded in blocks that fit the processor's cache


def terms_of(column: Floats, is_nominal: bool) -> Floats:
    """An indicator for each level, or a straight line and ramps between the quartiles."""
    if not is_nominal:
        return np.asarray(_spline(column[None])[0].T)
    _, levels, counts = np.unique(column, return_inverse=True, return_counts=True)
    pooled = np.where(counts < LEAST_SHARE * len(column), -1, np.arange(len(counts)))
    return np.asarray(pooled[levels, None] == np.unique(pooled), float)


def outputs_of(target: Target) -> Floats:
    """The number, or an indicator a class, scaled so that squared errors add up to 1 − R²."""
    values = target.values[:, None]
    outputs = values if target.classes is None else values == np.unique(values)
    centred = outputs - outputs.mean(axis=0)
    centred /= np.abs(centred).max()  # or the squares of tiny numbers would vanish
    return np.asarray(centred / np.linalg.norm(centred))


def strongest_correlations(
    columns: Floats, nominal: Mask, outputs: Floats, subsets: list[Mask]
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
    measures: Indices = np.flatnonzero(~nominal)
    for block in np.array_split(measures, 1 + len(measures) * len(outputs) // BLOCK_CELLS):
        found[block] = strongest(_spline(np.ascontiguousarray(columns[:, block].T)))
    for at in np.flatnonzero(nominal):
        found[at] = strongest(terms_of(columns[:, at], True).T[None])
    return found.T


def _spline(variables: Floats) -> Floats:
    """Axes: variable, term, row. A ramp climbs from 0 at one knot to 1 at the next.

    The penalty flattens the ramp over a long tail, and no ramp goes on past its end, so a line
    comes last. Over two standard deviations, it is penalised as an indicator is.
    """
    knots = np.quantile(np.sort(variables), KNOTS, axis=1).T[..., None]
    terms = np.empty((len(variables), TERMS, variables.shape[1]))
    ramps, line = terms[:, :-1], terms[:, -1]
    np.subtract(variables[:, None], knots[:, :-1], out=ramps)
    ramps /= np.maximum(np.diff(knots, axis=1), NARROWEST)
    np.clip(ramps, 0, 1, out=ramps)
    np.subtract(variables, variables.mean(axis=1, keepdims=True), out=line)
    line /= np.maximum(2 * line.std(axis=1, keepdims=True), NARROWEST)
    return terms
