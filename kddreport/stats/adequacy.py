"""Whether columns share enough to be factored: the KMO measure and Bartlett's test."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from kddreport.core.arrays import Floats

# Below this share of the largest eigenvalue, the inverse is mostly rounding error.
SINGULAR = 1e-12


@dataclass(frozen=True)
class Adequacy:
    kmo: float
    column_kmo: Floats
    chi_square: float
    freedom: int
    p: float


def adequacy(correlation: Floats, rows: int) -> Adequacy | None:
    """`None` if the matrix is singular, as both statistics are then undefined."""
    eigenvalues, vectors = np.linalg.eigh(correlation)
    if eigenvalues[0] <= SINGULAR * eigenvalues[-1]:
        return None
    inverse = (vectors / eigenvalues) @ vectors.T
    size = np.sqrt(np.diag(inverse))
    plain, partial = _squares(correlation), _squares(inverse / np.outer(size, size))
    columns = len(correlation)
    freedom = columns * (columns - 1) // 2
    chi_square = max(-(rows - 1 - (2 * columns + 5) / 6) * float(np.log(eigenvalues).sum()), 0.0)
    return Adequacy(
        kmo=float(plain.sum() / (plain + partial).sum()),
        column_kmo=plain / (plain + partial),
        chi_square=chi_square,
        freedom=freedom,
        p=float(chdtrc(freedom, chi_square)),
    )


def _squares(matrix: Floats) -> Floats:
    """Each column's sum of squares off the diagonal."""
    squares = matrix**2
    np.fill_diagonal(squares, 0)
    # The floor gives exactly uncorrelated columns 0.5, which is where faint correlations lead.
    return np.asarray(np.maximum(squares.sum(axis=0), 1e-20))
