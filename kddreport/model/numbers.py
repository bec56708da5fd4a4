"""Measures on their way into the components: gaps filled, tails tamed, products added."""

import math
import warnings
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from kddreport.core.arrays import Floats
from kddreport.core.options import Names, Options
from kddreport.errors import InputError
from kddreport.stats.axes import skewness

SKEW_FOR_LOG = 0.5
MOST_TERMS = 1_000


@dataclass(frozen=True)
class Numbers:
    columns: Names
    medians: Floats
    log_floors: dict[str, float]
    """These columns become log(1 + x − floor); values under the floor count as the floor."""
    powers: dict[str, float]
    """Yeo–Johnson exponents."""
    products: tuple[tuple[int, ...], ...]
    """The positions of the columns that each added term multiplies."""

    @classmethod
    def fit(cls, training: pd.DataFrame, columns: Names, options: Options) -> "Numbers":
        raw = training[list(columns)].to_numpy(float)
        numbers = cls(columns, _medians(raw), {}, {}, ())
        if options.transform == "log":
            numbers = replace(numbers, log_floors=_log_floors(numbers.filled(training), columns))
        elif options.transform == "power":
            numbers = replace(numbers, powers=_powers(numbers.filled(training), columns))
        if options.polynomial:
            terms = _products(numbers.transform(training), options.polynomial)
            numbers = replace(numbers, products=terms)
        return numbers

    @property
    def names(self) -> Names:
        return self.columns + tuple(map(self._term_name, self.products))

    def filled(self, frame: pd.DataFrame) -> Floats:
        values = frame[list(self.columns)].to_numpy(float)
        gaps = np.isnan(values)
        return np.where(gaps, self.medians, values) if gaps.any() else values

    def transform(self, frame: pd.DataFrame) -> Floats:
        values = self.filled(frame)
        if self.log_floors or self.powers:
            from scipy.stats import yeojohnson

            values = values.copy(order="F")
            for name, column in zip(self.columns, values.T, strict=True):
                if name in self.log_floors:
                    column[:] = np.log1p(np.maximum(column - self.log_floors[name], 0))
                elif name in self.powers:
                    column[:] = yeojohnson(column, self.powers[name])
        if not self.products:
            return values
        return np.column_stack([values, *(values[:, term].prod(axis=1) for term in self.products)])

    def _term_name(self, term: tuple[int, ...]) -> str:
        exponents = {1: "", 2: "²", 3: "³"}
        return " × ".join(self.columns[at] + exponents[n] for at, n in Counter(term).items())


def _medians(values: Floats) -> Floats:
    """As `nanmedian`, which loops over the columns in Python."""
    ordered = np.sort(values, axis=0)
    present, columns = (~np.isnan(values)).sum(axis=0), np.arange(values.shape[1])
    return np.asarray((ordered[(present - 1) // 2, columns] + ordered[present // 2, columns]) / 2)


def _log_floors(values: Floats, columns: Names) -> dict[str, float]:
    skewed = np.flatnonzero(skewness(values) > SKEW_FOR_LOG)
    return {columns[at]: min(float(values[:, at].min()), 0.0) for at in skewed}


def _powers(values: Floats, columns: Names) -> dict[str, float]:
    from sklearn.preprocessing import PowerTransformer

    if not columns:
        return {}
    transformer = PowerTransformer(standardize=False)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)
        result = transformer.fit_transform(values)
    # Far from zero, as years are, an extreme exponent overflows or rounds the values together.
    size = np.abs(result).max(axis=0)
    sound = (size < 1e40) & (np.ptp(result, axis=0) > 1e-7 * size)
    return {columns[at]: float(transformer.lambdas_[at]) for at in np.flatnonzero(sound)}


def _products(values: Floats, degree: int) -> tuple[tuple[int, ...], ...]:
    from sklearn.preprocessing import PolynomialFeatures

    columns = values.shape[1]
    count = math.comb(columns + degree, degree) - 1
    if not 0 < count <= MOST_TERMS:
        raise InputError(
            f"--polynomial {degree} would make {count:,} columns from {columns:,} measures; it "
            f"can make 1 to {MOST_TERMS:,}. Choose measures with --include, or leave it out."
        )
    powers = PolynomialFeatures(degree, include_bias=False).fit(values[:1]).powers_[columns:]
    terms = (tuple(np.repeat(np.arange(columns), row).tolist()) for row in powers)
    return tuple(term for term in terms if np.ptp(values[:, term].prod(axis=1)) > 0)
