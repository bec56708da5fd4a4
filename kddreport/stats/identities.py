"""Find a few columns that give a number exactly, but for rounding: a sum, mean or product."""

from dataclasses import dataclass

import numpy as np

from kddreport.core.arrays import Floats, Indices, Mask
from kddreport.stats.correlation import unit_rows

MOST_TERMS = 25
ROWS_A_TERM = 3
FEWEST_ROWS = 15
LEAST_FIT = 0.8  # R²; a mean that is rounded to a five-point scale comes to little more
CLOSE_FIT = 0.995  # below this, only a plain mean is believed
TRIMMED = 0.04  # the share of rows that may be typing errors
SLACK = 1.25  # on the error of rounding, for the error of the fitted weights
SINGLE_PRECISION = 1e-6
LOG_PRECISION = 1e-3


@dataclass(frozen=True)
class Identity:
    columns: Indices
    weights: Floats
    """The coefficients of a sum, or the exponents of a product."""
    agreement: float
    """1 if it holds in every row, and 0 if it fails as often as a blind guess."""


def weighted_sum(columns: Floats, total: Floats) -> Identity | None:
    fit = _sparse_fit(columns, total)
    if fit is None:
        return None
    terms, total = columns[fit.rows][:, fit.columns], total[fit.rows]
    allowed = resolution(total) / 2 + SINGLE_PRECISION * np.abs(total)
    if fit.r_squared < CLOSE_FIT:
        is_mean = np.abs(total - terms.mean(axis=1)) <= allowed
        # Any two columns that part two classes well have a mean that rounds to the class.
        return fit.checked(total, is_mean) if len(np.unique(total)) > 2 else None
    steps, sizes = np.array([resolution(term) for term in terms.T]), np.abs(fit.weights)
    # Whole numbers may be exact counts, so a large weight on them excuses no error.
    allowed += np.where(steps >= 1, np.minimum(sizes, 1), sizes * steps).sum() / 2
    allowed += SINGLE_PRECISION * np.abs(terms) @ sizes
    allowed = np.minimum(SLACK * allowed, total.std() / 4)  # or 0/1 columns would always pass
    return fit.checked(total, np.abs(fit.residuals) <= allowed)


def product(columns: Floats, result: Floats, whole: float | None = None) -> Identity | None:
    """Ratios and squares too: a sum of logarithms, with whole weights.

    A share a / (a + b) of a `whole`, such as 100, is found through its odds, which are a / b.
    """
    rest = np.full(len(result), np.inf) if whole is None else whole - result
    logarithm = _logarithm(result) - (0 if whole is None else _logarithm(rest))
    fit = _sparse_fit(_logarithm(columns), logarithm)
    if fit is None or fit.r_squared < CLOSE_FIT:
        return None
    exponents = fit.weights.round()
    if not exponents.all() or np.abs(fit.weights - exponents).max() > 0.05:
        return None
    factors, result = columns[fit.rows][:, fit.columns], result[fit.rows]
    steps = np.array([resolution(factor) for factor in factors.T])
    allowed = resolution(result) * (1 / result + 1 / rest[fit.rows])
    allowed += (steps * (steps < 1) / factors) @ np.abs(exponents)
    return fit.checked(result, np.abs(fit.residuals) <= SLACK * allowed / 2 + LOG_PRECISION)


def resolution(values: Floats) -> float:
    """The last decimal place that the values use, such as 0.01; 0 if they were not rounded."""
    values = values[np.isfinite(values)]
    for step in 10.0 ** -np.arange(7):
        units = values / step
        if np.mean(np.abs(units - units.round()) < 0.01) > 0.99 and units.round().any():
            return float(step)
    return 0.0


@dataclass(frozen=True)
class _Fit:
    columns: Indices
    weights: Floats
    rows: Mask
    """Those in which its columns are filled."""
    residuals: Floats
    r_squared: float

    def checked(self, result: Floats, holds: Mask) -> Identity:
        """Rows at the result's commonest value are no evidence, since it may be nearly all."""
        _, counts = np.unique(result, return_counts=True)
        telling = len(result) - counts.max()
        share = 1 - np.count_nonzero(~holds) / telling if telling >= FEWEST_ROWS / 2 else 0.0
        return Identity(self.columns, self.weights, float(share))


def _logarithm(values: Floats) -> Floats:
    return np.log(np.where(values > 0, values, np.nan))


def _sparse_fit(columns: Floats, result: Floats) -> _Fit | None:
    """Least squares on as few columns as fit about as well as all, if all fit well."""
    usable, rows = _complete(columns, result)
    if len(usable) < 2:
        return None
    values, wanted = columns[rows][:, usable], result[rows]
    typical, r_squared, _ = _trimmed_fit(values, wanted)
    if r_squared < LEAST_FIT:
        return None
    chosen = usable[_fewest(values[typical], wanted[typical])]
    if not 2 <= len(chosen) <= MOST_TERMS:
        return None
    rows = ~np.isnan(columns[:, chosen]).any(axis=1) & ~np.isnan(result)
    terms = columns[rows][:, chosen]
    typical, r_squared, weights = _trimmed_fit(terms, result[rows])
    residuals = result[rows] - terms @ weights
    return _Fit(chosen, weights, rows, residuals - residuals[typical].mean(), r_squared)


def _complete(columns: Floats, result: Floats) -> tuple[Indices, Mask]:
    """The fullest columns, as many as leave enough rows without a gap, and those rows."""
    empty = np.isnan(columns) | np.isnan(result)[:, None]
    order = np.argsort(empty.sum(axis=0), kind="stable")
    whole = ~np.logical_or.accumulate(empty[:, order], axis=1)
    needed = FEWEST_ROWS + ROWS_A_TERM * np.arange(len(order))
    count = np.count_nonzero(whole.sum(axis=0) >= np.maximum(needed, len(result) / 10))
    return np.sort(order[:count]), whole[:, count - 1]


def _trimmed_fit(columns: Floats, result: Floats) -> tuple[Mask, float, Floats]:
    """The rows that fit best, and the R² and weights on them."""
    typical = np.ones(len(result), dtype=bool)
    for attempt in range(3):
        centred = columns - columns[typical].mean(axis=0)
        wanted = result - result[typical].mean()
        lengths = np.linalg.norm(centred[typical], axis=0)
        lengths[np.ptp(columns[typical], axis=0) == 0] = np.inf
        unit = centred[typical] / lengths
        gram = unit.T @ unit + 1e-12 * np.eye(len(lengths))
        weights = np.linalg.solve(gram, unit.T @ wanted[typical]) / lengths
        errors = np.abs(wanted - centred @ weights)
        spread = np.sum(wanted[typical] ** 2)
        r_squared = float(1 - np.sum(errors[typical] ** 2) / spread) if spread else 0.0
        if attempt == 2 or r_squared < LEAST_FIT / 2:
            break
        typical = errors <= np.quantile(errors, 1 - TRIMMED)
    return typical, r_squared, weights


def _fewest(columns: Floats, result: Floats) -> list[int]:
    """Add the most useful column until they fit about as well as all, then drop any spare."""
    unit = unit_rows(np.vstack([columns.T, result]))
    gram = unit @ unit.T + 1e-13 * np.eye(len(unit))

    def unexplained(chosen: list[int]) -> float:
        weights = np.linalg.solve(gram[np.ix_(chosen, chosen)], gram[chosen, -1])
        return float(gram[-1, -1] - gram[-1, chosen] @ weights)

    count, rows = columns.shape[1], len(result)
    # Columns that explain nothing still shrink the error a little, which must not keep them in.
    enough = max(unexplained(list(range(count))), 0) * (1.5 + 4 * count / rows) + 1e-11
    chosen: list[int] = []
    swept = gram.copy()
    while swept[-1, -1] > enough and len(chosen) < count:
        gains = swept[-1, :-1] ** 2 / np.maximum(swept.diagonal()[:-1], 1e-11)
        gains[chosen] = -1
        best = int(gains.argmax())
        swept -= np.outer(swept[best], swept[best]) / max(swept[best, best], 1e-13)
        chosen.append(best)
    for spare in chosen[::-1]:
        if unexplained(rest := [at for at in chosen if at != spare]) <= enough:
            chosen = rest
    return sorted(chosen)
