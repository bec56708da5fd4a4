"""Ridge regressions in every fold at once, to which terms can be added one group at a time.

Each fold's Gram matrix is computed once, with the intercept first and the outputs last. Adding
terms sweeps them out of it, as in Gaussian elimination, and leaves the products of residuals.
So trying a candidate costs a solve of its own few terms, and no pass over the rows.
"""

import numpy as np

from kddreport.core.arrays import Floats, Indices

PENALTY = 3.0  # on terms that run from 0 to 1, as if three more rows had shown no effect
LEAST_PENALTY = 0.1


def penalty_for(strongest: float) -> float:
    """The noise over the signal, given the best term's r: a clear relation needs no shrinking."""
    ratio = 1 / max(strongest**2, 1e-9) - 1
    return round(float(np.clip(ratio, LEAST_PENALTY, PENALTY)), 1)


class FoldedRidge:
    def __init__(self, learnt: Floats, held: Floats, terms: int, penalty: float) -> None:
        """Per fold, the Gram matrices of the rows that it learns from and of those it predicts."""
        self._learnt, self._held = learnt.copy(), held.copy()
        self._outputs = slice(1 + terms, None)
        diagonal = np.arange(1, 1 + terms)
        self._learnt[:, diagonal, diagonal] += penalty
        self.add(slice(0, 1))

    def errors(self) -> Floats:
        """Each fold's sum of squared errors."""
        return np.asarray(np.einsum("fii->f", self._held[:, self._outputs, self._outputs]))

    def savings(self, terms: Indices) -> Floats:
        """By fold, how much the error would fall on adding each row of `terms`."""
        square, right = np.s_[:, terms[:, :, None], terms[:, None]], np.s_[:, terms, self._outputs]
        slopes = np.linalg.solve(self._learnt[square], self._learnt[right])
        saved = slopes * (2 * self._held[right] - self._held[square] @ slopes)
        return np.asarray(saved.sum(axis=(2, 3)))

    def add(self, terms: slice) -> None:
        slopes = sweep(self._learnt, terms)
        cross = self._held[:, terms] - self._held[:, terms, terms] @ slopes / 2
        self._held -= np.hstack([slopes, cross]).mT @ np.hstack([cross, slopes])


def sweep(gram: Floats, terms: slice) -> Floats:
    """Regress everything on `terms`, in place, and give the slopes."""
    slopes = np.linalg.solve(gram[..., terms, terms], gram[..., terms, :])
    gram -= gram[..., terms, :].mT @ slopes
    return np.asarray(slopes)
