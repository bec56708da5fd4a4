"""What the eigenvalues and weights allow us to say."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from kddreport.core.arrays import Floats, Indices, columnwise

Shape = Literal["single", "level", "contrast", "tied", "empty"]
LONG_TAIL = 2.0
"""The skewness beyond which a column or a target has one."""
Collinearity = Literal["strong", "moderate", "little"]

MODERATE, STRONG = 0.2, 0.65
COMPRESSIBLE = 0.8
NO_SHARE = 1e-12
LEADING = 0.6
"""A column leads an axis if its correlation is at least this share of the largest."""
LOOSE = 0.3
"""With a smaller |r|, a column hardly follows an axis."""
CLOSE = 0.5
"""From this |r|, it plainly does."""


def leading_columns(weights: Floats) -> Indices:
    """The columns that make an axis what it is, heaviest first."""
    size = np.abs(weights)
    order = np.argsort(-np.round(size, 9), kind="stable")
    count = int((size >= size.max() / 2).sum())
    if count == 1 and size.max() ** 2 >= 0.75 * (size**2).sum():
        return order[:1]
    leading = order[: max(count, 2)]
    # A handful of opposite signs among hundreds do not turn a level into a contrast.
    positive = leading[weights[leading] > 0]
    is_level = (size[positive] ** 2).sum() >= 0.95 * (size[leading] ** 2).sum()
    return positive if is_level else leading


def shape_of(leading_weights: Floats) -> Shape:
    if len(leading_weights) == 1:
        return "single"
    return "level" if (leading_weights > 0).all() else "contrast"


def tied_with(axis: int, eigenvalues: Floats, rows: int) -> int | None:
    """A neighbour whose eigenvalue is within sampling error of this one (North's rule)."""
    error = eigenvalues[axis] * np.clip(np.sqrt(2 / rows), 0.01, 0.1)
    for other in (axis - 1, axis + 1):
        if 0 <= other < len(eigenvalues) and abs(eigenvalues[other] - eigenvalues[axis]) < error:
            return other
    return None


@dataclass(frozen=True)
class Overlap:
    """How far the eigenvalues of a correlation matrix are from all being 1, beyond chance."""

    dimensions: int
    independent: float
    """So many uncorrelated columns would have as even a spectrum."""
    first_half: float
    """The share of the variance in the first half of the components."""

    @classmethod
    def of(cls, eigenvalues: Floats, columns: int, rows: int, siblings: int = 0) -> "Overlap":
        """`siblings` are the ordered pairs within a category, which not even chance correlates."""
        mean_squared_r = ((eigenvalues**2).sum() - columns) / (columns * (columns - 1))
        by_chance = (1 - siblings / (columns * (columns - 1))) / (rows - 1)
        shared = max(mean_squared_r - by_chance, 0) / (1 - by_chance)
        first_half = eigenvalues[: (len(eigenvalues) + 1) // 2].sum() / eigenvalues.sum()
        return cls(columns, float(columns / (1 + (columns - 1) * shared)), float(first_half))

    @property
    def moderate_up_to(self) -> float:
        return self._after_losing(MODERATE)

    @property
    def strong_up_to(self) -> float:
        return self._after_losing(STRONG)

    @property
    def is_chance(self) -> bool:
        return self.independent == self.dimensions

    @property
    def is_diffuse(self) -> bool:
        """Many faint correlations can add up without making the table compressible."""
        is_few = round(self.independent, 1) <= self.strong_up_to
        return is_few and round(self.first_half, 3) < COMPRESSIBLE

    @property
    def collinearity(self) -> Collinearity:
        """Decided on the numbers as the page rounds them."""
        independent = round(self.independent, 1)
        if independent <= self.strong_up_to and not self.is_diffuse:
            return "strong"
        return "moderate" if independent <= self.moderate_up_to else "little"

    def _after_losing(self, share: float) -> float:
        """That share of the dimensions after the first, which cannot be lost."""
        return round(self.dimensions - share * (self.dimensions - 1), 1)


@columnwise
def skewness(columns: Floats) -> Floats:
    """Of each column's cells that are not missing."""
    gaps = np.isnan(columns)
    counts = np.maximum(len(columns) - gaps.sum(axis=0), 1)
    centred = np.where(gaps, 0, columns)
    centred -= centred.sum(axis=0) / counts
    centred[gaps] = 0
    deviation = np.sqrt(np.einsum("ij,ij->j", centred, centred) / counts)
    centred /= np.where(deviation > 0, deviation, 1)
    return np.asarray(np.einsum("ij,ij,ij->j", centred, centred, centred) / counts)
