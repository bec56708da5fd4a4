"""The test rows that scikit-learn's splitters draw.

Importing those would be a quarter of a usual run. The tests hold these to the same rows.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.random import RandomState

from kddreport.core.arrays import Indices


def shuffled(count: int, test_size: float, seed: int) -> Iterator[Indices]:
    """The draws of `ShuffleSplit`. The first is that of `train_test_split`."""
    random = RandomState(seed)
    while True:
        yield random.permutation(count)[: math.ceil(test_size * count)]


def stratified(classes: Indices, test_size: float, seed: int) -> Indices:
    """The draw of `train_test_split(stratify=classes)`."""
    random, sizes = RandomState(seed), np.unique(classes, return_counts=True)[1]
    held_out = math.ceil(test_size * len(classes))
    training = _apportioned(len(classes) - held_out, sizes, random)
    testing = _apportioned(held_out, sizes - training, random)
    members = np.split(np.argsort(classes, kind="stable"), sizes.cumsum()[:-1])
    ranges = zip(members, training, training + testing, strict=True)
    return np.concatenate([random.permutation(rows)[start:end] for rows, start, end in ranges])


def _apportioned(total: int, sizes: Indices, random: RandomState) -> Indices:
    """By the largest remainder method, with ties broken at random."""
    remainders, whole = np.modf(sizes / sizes.sum() * total)
    shares: Indices = whole.astype(np.intp)
    for remainder in np.unique(remainders)[::-1]:
        if lacking := total - shares.sum():
            tied = np.flatnonzero(remainders == remainder)
            shares[random.permutation(tied)[:lacking]] += 1
    return shares
