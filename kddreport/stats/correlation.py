"""Vectors whose dot products are Pearson correlations."""

from collections.abc import Iterator

import numpy as np

from kddreport.core.arrays import blocks


def unit_rows(values: np.ndarray) -> np.ndarray:
    """Centre along the last axis and scale to length 1. A constant becomes all zeros."""
    # Subtracting a member first leaves a constant at exactly zero, which its mean may not.
    centred: np.ndarray = np.subtract(values, values[..., :1], dtype=float)
    centred -= centred.mean(axis=-1, keepdims=True)
    length = np.sqrt(np.einsum("...i,...i->...", centred, centred))[..., None]
    centred /= np.where(length > 0, length, 1.0)
    return centred


def unit_blocks(variables: np.ndarray) -> Iterator[np.ndarray]:
    """`unit_rows` of a few at a time, which stay in the cache."""
    return (unit_rows(variables[some]) for some in blocks(variables))


def adjusted(share: np.ndarray, terms: np.ndarray | int, rows: int) -> np.ndarray:
    """A share of variance, less what so many fitted terms explain by chance."""
    spare = rows - 1 - np.asarray(terms)
    rest = (1 - share) * (rows - 1) / np.maximum(spare, 1)
    return np.where(spare > 0, np.clip(1 - rest, 0.0, 1.0), 0.0)


def associations(correlation: np.ndarray, owners: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Between whole columns: |r|, the correlation ratio with a category, or Cramér's V of two.

    A category's indicators are neighbours with one number in `owners`; `shares` are their means.
    """
    sizes = np.bincount(owners)
    weights = np.where(sizes[owners] > 1, 1 - shares, 1)
    squares, starts = correlation**2 * np.outer(weights, weights), np.cumsum(sizes) - sizes
    summed = np.add.reduceat(np.add.reduceat(squares, starts, axis=0), starts, axis=1)
    freedom = np.maximum(sizes - 1, 1)
    return np.asarray(np.sqrt((summed / np.minimum.outer(freedom, freedom)).clip(0, 1)))
