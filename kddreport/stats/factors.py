"""Maximum-likelihood factor analysis with a varimax rotation."""

import warnings
from dataclasses import dataclass

import numpy as np

from kddreport.core.arrays import Floats
from kddreport.stats.decomposition import Spectrum, signs

MOST_COLUMNS = 500
MOST_ITERATIONS = 1_000
BUDGET = 6e6
"""Each iteration decomposes the whole matrix. At these sizes its cost grows with the cells."""


@dataclass(frozen=True)
class Factors:
    loadings: Floats
    """One factor a row, the largest first."""
    shares: Floats
    communalities: Floats
    coefficients: Floats
    """Turn standardised columns into factor scores."""
    converged: bool
    is_heywood: bool
    """Some column is left with no variance of its own."""


def most_factors(columns: int) -> int:
    """Ledermann's bound, past which parameters outnumber correlations, or the two plotted."""
    return max(int((2 * columns + 1 - np.sqrt(8 * columns + 1)) // 2), 2)


def most_iterations(columns: int) -> int:
    return min(MOST_ITERATIONS, int(BUDGET / columns**2))


def extract_factors(spectrum: Spectrum, count: int) -> Factors:
    from sklearn.decomposition import FactorAnalysis
    from sklearn.exceptions import ConvergenceWarning

    # The fit depends on the rows only through their correlations. These few stand-in rows have
    # exactly those, so a streamed table gets the same factors as one in memory.
    root = np.sqrt(spectrum.eigenvalues * len(spectrum.eigenvalues))[:, None] * spectrum.weights
    columns = root.shape[1]
    analysis = FactorAnalysis(
        count, rotation="varimax", svd_method="lapack", tol=1e-5, max_iter=most_iterations(columns)
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        analysis.fit(np.vstack([root, -root]))
    order = np.argsort(-(analysis.components_**2).sum(axis=1), kind="stable")
    flip = signs(analysis.components_[order])[:, None]
    loadings = analysis.components_[order] * flip
    return Factors(
        loadings=loadings,
        shares=(loadings**2).sum(axis=1) / columns,
        communalities=(loadings**2).sum(axis=0),
        coefficients=analysis.transform(np.eye(columns)).T[order] * flip,
        is_heywood=bool(analysis.noise_variance_.min() < 0.01),
        converged=analysis.n_iter_ < analysis.max_iter,
    )
