"""Eigenvalues and unit eigenvectors, from rows or from their moments."""

from dataclasses import dataclass

import numpy as np

from kddreport.core.arrays import Floats, Indices, blocks

# Below this share of the first eigenvalue, a component is rounding error.
NEGLIGIBLE = 1e-13
TIED = 1e-9
"""Eigenvalues this close, as a share of their size, are equal but for rounding."""
VERY_WIDE = 20
"""Columns to a row."""


@dataclass(frozen=True)
class Spectrum:
    eigenvalues: Floats
    weights: Floats
    """One unit vector a row, or zeros for a component with no variance."""

    @classmethod
    def of_rows(cls, scaled: Floats, divisor: int, centred: bool = True) -> "Spectrum":
        rows, columns = scaled.shape
        count = rows - centred
        if columns > VERY_WIDE * rows:
            # The rows' cross-products have the same eigenvalues, and take a tenth of an SVD's time.
            squares, vectors = np.linalg.eigh(scaled @ scaled.T)
            weights = vectors.T[::-1][:count] @ scaled
            weights /= np.maximum(np.sqrt(np.einsum("ij,ij->i", weights, weights)), 1e-300)[:, None]
            return cls._tidied(squares[::-1][:count] / divisor, weights)
        # A long table's triangular factor has the same axes, and spares the SVD its left vectors.
        factor = np.linalg.qr(scaled, mode="r") if rows > columns else scaled
        _, singular_values, weights = np.linalg.svd(factor, full_matrices=False)
        return cls._tidied(singular_values[:count] ** 2 / divisor, weights[:count])

    @classmethod
    def of_products(cls, products: Floats, divisor: int) -> "Spectrum":
        eigenvalues, vectors = np.linalg.eigh(products / divisor)
        return cls._tidied(eigenvalues[::-1], vectors.T[::-1])

    def leading(self, count: int) -> "Spectrum":
        """A plane needs two axes, so a lone column gets a second one that holds nothing."""
        count, absent = max(count, 2), (0, max(2 - len(self.eigenvalues), 0))
        eigenvalues, weights = self.eigenvalues[:count], self.weights[:count]
        if any(absent):
            eigenvalues, weights = np.pad(eigenvalues, absent), np.pad(weights, (absent, (0, 0)))
        return Spectrum(eigenvalues, weights)

    @classmethod
    def _tidied(cls, eigenvalues: Floats, weights: Floats) -> "Spectrum":
        """Settle all that rounding, and so the number of threads, would otherwise decide."""
        real = eigenvalues > NEGLIGIBLE * eigenvalues[0]
        weights, values = np.ascontiguousarray(weights), eigenvalues[real]
        weights[~real] = 0.0
        for tied in np.split(weights[: len(values)], _falls(values)):
            if len(tied) > 1:
                tied[:] = _in_column_order(tied)
        for some in blocks(weights):
            weights[some] *= signs(weights[some])[:, None]
        return cls(np.where(real, eigenvalues, 0.0), weights)


def _falls(eigenvalues: Floats) -> Indices:
    return np.flatnonzero(eigenvalues[1:] < (1 - TIED) * eigenvalues[:-1]) + 1


def _in_column_order(tied: Floats) -> Floats:
    """Any rotation of tied axes is as good. Take the one that runs from early to late columns."""
    _, rotation = np.linalg.eigh(tied * np.sqrt(np.arange(tied.shape[1])) @ tied.T)
    return np.asarray(rotation.T @ tied)


def signs(weights: Floats) -> Floats:
    """The signs that make each row's largest entry positive; the first, if several tie."""
    size = np.abs(weights)
    largest = np.argmax(size >= size.max(axis=1, keepdims=True) - 1e-6, axis=1)
    return np.where(weights[np.arange(len(weights)), largest] < 0, -1.0, 1.0)
