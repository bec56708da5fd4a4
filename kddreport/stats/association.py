"""Tests of association whose p-values hold with rare classes and sparse tables.

Each works on many variables at once, one variable a row.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import chdtrc, erfc, gammaln, xlogy

from kddreport.stats.correlation import adjusted, unit_blocks, unit_rows
from kddreport.stats.target import Target

_GRID_STEP = 0.02
_GRID = np.exp(np.arange(-14, 4.5, _GRID_STEP))  # expected counts, from none to plenty


@dataclass(frozen=True)
class Association:
    p: np.ndarray
    share: np.ndarray  # on the scale of r², less what chance would give


def trend_test(variables: np.ndarray, target: Target) -> Association:
    """Does each variable rise with the number, or differ in mean between the classes?

    On ranks this is Spearman's or Kruskal and Wallis's test.
    """
    rows = variables.shape[1]
    number = unit_rows(target.values)
    found = (
        (unit @ number if target.classes is None else target.class_sums(unit), _skew(unit))
        for unit in unit_blocks(variables)
    )
    sums, skew = map(np.concatenate, zip(*found, strict=True))
    if target.classes is not None:
        return _compare_groups(sums, target.present[1], skew[:, None], rows)
    statistic = _skew_corrected(sums * np.sqrt(rows - 1), skew * _skew(number) / np.sqrt(rows))
    return Association(_tail(1, statistic), adjusted(sums**2, 1, rows))


def means_test(bins: np.ndarray, width: int, number: np.ndarray) -> Association:
    """Does the number differ in mean between each variable's bins, none of them empty?"""
    unit = unit_rows(number)
    sums = tally(bins, width, np.tile(unit, len(bins)))
    return _compare_groups(sums, tally(bins, width), _skew(unit), len(number))


def table_test(counts: np.ndarray) -> Association:
    """Are bin and class independent within every stratum? Axes: ..., stratum, bin, class.

    The likelihood-ratio chi-square, referred to its own mean and variance under independence.
    The textbook degrees of freedom raise too many alarms with a rare class or many levels.
    """
    cells = (-3, -2, -1)
    by_bin = counts.sum(axis=-1, keepdims=True)
    by_class = counts.sum(axis=-2, keepdims=True)
    total = by_bin.sum(axis=-2, keepdims=True)
    expected = by_bin * by_class / np.maximum(total, 1)

    rows = int(total.sum(axis=cells).max())
    x_log_x = xlogy(np.arange(rows + 1), np.arange(rows + 1))
    of_cells, of_bins, of_classes, of_strata = (
        x_log_x[part].sum(axis=cells) for part in (counts, by_bin, by_class, total)
    )
    statistic = 2 * (of_cells - of_bins - of_classes + of_strata)

    free = (total - by_bin) * (total - by_class) / np.maximum(total, 1) ** 2
    mean, variance = (part.sum(axis=cells) for part in _null_moments(expected, free))
    # The χ² with that variance, moved to that mean. It would have half the variance as its degrees
    # of freedom; a tenth more allows for the long tails of small tables.
    freedom = np.maximum(0.55 * variance, 1)
    p = chdtrc(freedom, np.maximum(statistic - mean + freedom, 0))

    # Cox and Snell's R² is r² for weak relations; bend it so that a perfect one reaches 1.
    perfect = 2 * (of_strata - of_classes)
    share, most = (-np.expm1(-np.maximum(g - mean, 0) / rows) for g in (statistic, perfect))
    return Association(
        p, np.minimum(share * most / np.maximum(most - share * (1 - most), 1e-12), 1)
    )


def kruskal_wallis(share: np.ndarray, freedom: int, rows: int) -> np.ndarray:
    """The textbook p-value, ties allowed for, from the share of the ranks' variance explained."""
    return _tail(freedom, (rows - 1) * share)


def pearson_chi_square(counts: np.ndarray) -> np.ndarray:
    """The textbook p-value of each table, which has no empty row or column."""
    margins = counts.sum(axis=-1, keepdims=True) * counts.sum(axis=-2, keepdims=True)
    statistic = counts.sum(axis=(-2, -1)) * ((counts**2 / margins).sum(axis=(-2, -1)) - 1)
    freedom = max((counts.shape[-2] - 1) * (counts.shape[-1] - 1), 1)
    return np.asarray(chdtrc(freedom, np.maximum(statistic, 0)))


def tally(codes: np.ndarray, width: int, weights: np.ndarray | None = None) -> np.ndarray:
    """Per variable, the count or the summed weight of each code below `width`."""
    flat = (codes + width * np.arange(len(codes))[:, None]).ravel()
    return np.bincount(flat, weights, len(codes) * width).reshape(-1, width)


def _compare_groups(
    sums: np.ndarray, sizes: np.ndarray, skew: np.ndarray, rows: int
) -> Association:
    """A one-way analysis of variance, from each group's sum of a unit vector.

    Each group's z has its variance and skewness under random labels, when drawn without
    replacement. So the statistic is the usual (n − 1)η² if nothing is skewed.
    """
    terms = sums.shape[1] - 1
    if terms == 0:
        return Association(np.ones(len(sums)), np.zeros(len(sums)))
    rest = 1 - sizes / rows
    spread = np.sqrt(sizes * rest)
    squares = _skew_corrected(sums * np.sqrt(rows - 1) / spread, skew * (2 * rest - 1) / spread)
    share = (sums**2 / sizes).sum(axis=1)
    return Association(_tail(terms, (rest * squares).sum(axis=1)), adjusted(share, terms, rows))


def _tail(freedom: int, statistic: np.ndarray) -> np.ndarray:
    """Of χ². With one degree of freedom it is the normal's, which is fifty times as quick."""
    return np.asarray(erfc(np.sqrt(statistic / 2)) if freedom == 1 else chdtrc(freedom, statistic))


def _skew(unit: np.ndarray) -> np.ndarray:
    return np.asarray(np.einsum("...i,...i,...i->...", unit, unit, unit) * unit.shape[-1] ** 0.5)


def _skew_corrected(z: np.ndarray, skew: np.ndarray) -> np.ndarray:
    """z², discounted on the long side of a skewed null as a Poisson count's would be.

    Without this, a few large values that fall in a rare class look like a relation. It is twice
    the exponent of Bennett's inequality for a sum of that skewness, and z² where there is none.
    """
    lean = np.maximum(z * skew, 1e-4)
    return np.asarray(2 * z**2 * ((1 + lean) * np.log1p(lean) - lean) / lean**2)


def _null_moments(expected: np.ndarray, free: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What each cell adds to the statistic's mean and variance under independence.

    These are the moments of a Poisson count's deviance, corrected to first order for the fixed
    margins, which leave `free` of the count's variance. Full cells give `free` and twice that.
    """
    place = np.rint(np.log(np.clip(expected, _GRID[0], _GRID[-1]) / _GRID[0]) / _GRID_STEP)
    mean, curvature, variance = (curve[place.astype(np.intp)] for curve in _poisson_curves())
    return mean - (1 - free) * curvature, free * variance


@cache
def _poisson_curves() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    count, mean = np.arange(150), _GRID[:, None]
    x_log_x, x_log_mean = xlogy(count, count), count * np.log(mean)
    # The floor keeps subnormal numbers, which are slow, out of the sums.
    chance = np.exp(np.maximum(x_log_mean - mean - gammaln(count + 1), -100))
    deviance = 2 * (x_log_x - x_log_mean - count + mean)
    first, second, slope = (
        (chance * term).sum(axis=1) for term in (deviance, deviance**2, deviance * (count - mean))
    )
    curvature = _GRID * (chance[:, :-2] @ np.diff(x_log_x, 2))
    return first, curvature, second - first**2 - slope**2 / _GRID
