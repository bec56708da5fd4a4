"""How many components to keep, by each criterion."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.linalg import eigvalsh_tridiagonal

from kddreport.core.arrays import Floats
from kddreport.core.options import Criterion
from kddreport.stats.decomposition import VERY_WIDE

ROUNDING = 1e-9
MOST_DRAWS, FEWEST_DRAWS = 300, 8
DRAW_BUDGET = 1e8
"""Multiplications. Large random tables are all much alike, so few of them are needed."""
MOST_DENSE_AXES = 300


@dataclass(frozen=True)
class Scree:
    eigenvalues: Floats
    variances: Floats
    """Of the scaled columns."""
    rows: int
    threshold: float
    seed: int
    constraints: int = 0
    """How many of the columns follow from the others by design, as a category's last level does."""

    @property
    def free_variances(self) -> Floats:
        """Of as many uncorrelated columns as could hold the same total."""
        free = len(self.variances) - self.constraints
        return np.full(free, self.variances.sum() / free) if self.constraints else self.variances


def cumulative(scree: Scree) -> int:
    shares = np.cumsum(scree.eigenvalues) / scree.eigenvalues.sum()
    return int(np.argmax(shares >= scree.threshold - ROUNDING)) + 1


def kaiser(scree: Scree) -> int:
    """Components that hold more than an average column: more than 1, if standardised."""
    average = scree.eigenvalues.sum() / len(scree.free_variances)
    return int((scree.eigenvalues > average * (1 + ROUNDING)).sum())


def elbow(scree: Scree) -> int:
    return max(bend(scree.eigenvalues), 1)


def bend(values: Floats) -> int:
    """The place of the point farthest below the chord; 0 if none lies below it."""
    below_chord = np.linspace(values[0], values[-1], len(values)) - values
    return int(np.argmax(np.round(below_chord / values[0], 9)))


def parallel(scree: Scree) -> int:
    chance = chance_eigenvalues(scree)
    beats_chance = scree.eigenvalues[: len(chance)] > chance
    return int(np.cumprod(beats_chance).sum())


def chance_eigenvalues(scree: Scree) -> Floats:
    """The 95th percentiles for independent normal columns with the same size and variances."""
    unit = float(scree.variances.max())
    relative = (scree.free_variances / unit).astype(np.float32)
    return unit * _simulate(relative.tobytes(), scree.rows, scree.seed)


@lru_cache(maxsize=4)
def _simulate(packed_variances: bytes, rows: int, seed: int) -> Floats:
    """Resamples with the same variances share one simulation, which is most of their work."""
    rng = np.random.default_rng(seed)
    variances = np.frombuffer(packed_variances, np.float32).astype(float)
    freedom, columns = rows - 1, len(variances)
    rank = min(freedom, columns)
    is_even = np.allclose(variances, variances[0])
    # Vectors of a fixed length scatter a little less than normal ones, as more of those would.
    as_if_columns = columns * (freedom + 2) // freedom
    # Very many columns of one variance act like as many independent directions among the rows.
    transposed = columns > VERY_WIDE * freedom and is_even
    work = rank * rank * (rank if transposed else columns)
    eigenvalues = np.empty((int(np.clip(DRAW_BUDGET / work, FEWEST_DRAWS, MOST_DRAWS)), rank))
    for draw in eigenvalues:
        if is_even and rank > MOST_DENSE_AXES:
            size, length = sorted((freedom, as_if_columns))
            values = _wishart_eigenvalues(size, length, rng)
            draw[:] = values[:rank] * variances.sum() / values.sum()
            continue
        if transposed:
            root = _bartlett(rank, as_if_columns, rng)
            root *= np.sqrt(variances.sum() / (root**2).sum())
        else:
            is_long = freedom >= columns
            root = _bartlett(rank, freedom, rng) if is_long else rng.normal(size=(rank, columns))
            root *= np.sqrt(variances / np.einsum("ij,ij->j", root, root))
        draw[:] = np.linalg.eigvalsh(root @ root.T)[::-1]
    return np.asarray(np.quantile(eigenvalues, 0.95, axis=0))


def _bartlett(size: int, length: int, rng: np.random.Generator) -> Floats:
    """A small triangle with the cross-products of `size` normal columns of this length."""
    triangle = np.triu(rng.standard_normal((size, size)))
    np.fill_diagonal(triangle, np.sqrt(rng.chisquare(length - np.arange(size))))
    return triangle


def _wishart_eigenvalues(size: int, length: int, rng: np.random.Generator) -> Floats:
    """Of the same cross-products, from a bidiagonal root (Dumitriu and Edelman, 2002)."""
    main, beside = rng.chisquare(length - np.arange(size)), rng.chisquare(np.arange(1, size)[::-1])
    values = eigvalsh_tridiagonal(main + np.append(0, beside), np.sqrt(main[:-1] * beside))
    return np.asarray(values[::-1])


CRITERIA: dict[Criterion, Callable[[Scree], int]] = {
    "cumulative": cumulative,
    "kaiser": kaiser,
    "elbow": elbow,
    "parallel": parallel,
}
