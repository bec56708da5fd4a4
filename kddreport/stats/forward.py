"""Forward selection, scored twice: in its own order, and in orders found without each fold.

All is computed from each fold's Gram matrix, with the intercept first and the outputs last.
`SequentialFeatureSelector` would part a column's terms, and refit for every candidate.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from kddreport.core.arrays import Floats, Indices, Mask
from kddreport.stats.target import Target
from kddreport.stats.terms import outputs_of, strongest_correlations, terms_of

PENALTY = 1.0  # of the ridge regression that is scored: scikit-learn's default
MOST_COLUMNS, MOST_TERMS = 150, 375  # a search's cost grows with their cube
SHORTLIST = 75  # of a table that is too wide to search whole
TINY = 1e-6  # added to a Gram matrix's diagonal, since terms may repeat; a smaller gain is none
EXACT = 0.999  # past such a fit, as when the rows run out, no gain is no sign of a copy
DECIMALS = 3  # scores are judged as they are printed, so that a reader can follow the rule
DIGITS = 8  # scores that are equal but for rounding must tie, so that the first column wins


@dataclass(frozen=True)
class Path:
    order: list[int]
    """Every column's position: as they were added, and then those that were not searched."""
    gains: Floats
    """What each column added to the R² of all the rows."""
    scores: Floats
    """The cross-validated R² of the first column, the first two and so on."""
    redone: Floats
    """The same with the order found again without each fold, which no choice can flatter."""
    error: float
    """The standard error of the best of those."""


def forward_selection(
    columns: Floats, nominal: Mask, target: Target, fold: Indices, forced: Sequence[int] = ()
) -> Path:
    outputs, folds, count = outputs_of(target), int(fold.max()) + 1, columns.shape[1]
    terms = cache(lambda at: terms_of(columns[:, at], bool(nominal[at]), fold))

    def room_for(ranking: Indices) -> int:
        most = count if count <= MOST_COLUMNS else SHORTLIST
        sizes = np.cumsum([terms(at).shape[1] for at in ranking[:most].tolist()])
        return max(int(np.searchsorted(sizes, MOST_TERMS, "right")), len(forced))

    # A shortlist without each fold, so that it has not seen it, and one from all the rows.
    strength = np.zeros((folds + 1, count))
    if room_for(np.arange(count)) < count:
        subsets = [fold != unseen for unseen in range(folds + 1)]
        strength = strongest_correlations(columns, nominal, outputs, fold, subsets).round(DIGITS)
    strength[:, list(forced)] = np.inf
    rankings = np.argsort(-strength, axis=1, kind="stable")
    size = min(map(room_for, rankings))
    shortlists = rankings[:, :size]

    searched = np.unique(shortlists).tolist()
    design = np.column_stack([np.ones(len(fold)), *map(terms, searched), outputs])
    grams = np.stack([part.T @ part for part in (design[fold == at] for at in range(folds))])
    edges = np.cumsum([1, *(terms(at).shape[1] for at in searched)])
    places = dict(zip(searched, map(np.arange, edges, edges[1:]), strict=False))
    total, last = grams.sum(axis=0), np.arange(edges[-1], design.shape[1])

    def part(gram: Floats, chosen: Indices) -> tuple[Floats, Indices]:
        """The Gram matrix of those columns, and how many terms each has."""
        at = np.concatenate([[0], *map(places.__getitem__, chosen), last])
        return gram[at][:, at], np.array([len(places[one]) for one in chosen])

    def search(gram: Floats, shortlist: Indices) -> tuple[Indices, Floats]:
        order, gains = _order(*part(gram, shortlist), nominal[shortlist], len(forced))
        return shortlist[order], gains

    spreads = grams[:, last, last].sum(axis=1)

    def explained_in(held: Floats, order: Indices, added: Floats) -> Floats:
        # A copy would gain a little by sharing the penalty, so the score stays as it was.
        is_new = (added > TINY) | (added.sum() > EXACT)
        errors = _errors(part(total - held, order)[0], *part(held, order))
        errors = errors[np.maximum.accumulate(is_new * np.arange(size))]
        return np.asarray(held[last, last].sum() - errors)

    order, added = search(total, shortlists[-1])
    gains = np.zeros(count)
    gains[order] = added
    scores = np.sum([explained_in(held, order, added) for held in grams], axis=0).round(DECIMALS)
    unseen = zip(grams, shortlists, strict=False)
    explained = np.array([explained_in(held, *search(total - held, own)) for held, own in unseen])
    redone = explained.sum(axis=0).round(DECIMALS)
    # R² is a ratio, so a fold errs only by missing that share of its own spread.
    misses = explained[:, redone.argmax()] - redone.max() * spreads
    error = float(misses.std(ddof=1) * np.sqrt(folds))
    return Path([*order.tolist(), *rankings[-1, size:].tolist()], gains, scores, redone, error)


def _order(gram: Floats, widths: Indices, nominal: Mask, forced: int) -> tuple[list[int], Floats]:
    """Add the first `forced` columns, and then each time the one that gives the best adjusted R².

    Adding a column sweeps its terms out of the matrix, which leaves the products of residuals.
    """
    starts, terms, freedom = np.cumsum(widths) - widths, widths.sum(), widths - nominal
    spare = gram[0, 0] - 1
    left = gram[1:, 1:] - np.outer(gram[0, 1:], gram[0, 1:]) / gram[0, 0]
    left += TINY * np.eye(len(left))
    order: list[int] = []
    waiting, gains = np.ones(len(widths), dtype=bool), []
    while waiting.any():
        saved = np.zeros(len(widths))
        for width in set(widths[waiting].tolist()):
            alike = waiting & (widths == width)
            at = starts[alike, None] + np.arange(width)
            right = left[at, terms:]
            slopes = np.linalg.solve(left[at[:, :, None], at[:, None]], right)
            saved[alike] = (slopes * right).sum(axis=(1, 2))
        unexplained = (left[terms:, terms:].trace() - saved) * spare / (spare - freedom).clip(TINY)
        # A copy adds nothing, and so comes after every column that may.
        unexplained = np.where(saved > TINY, unexplained.round(DIGITS), np.inf)
        best = np.flatnonzero(waiting)[0 if len(order) < forced else unexplained[waiting].argmin()]
        own = slice(starts[best], starts[best] + widths[best])
        left -= left[own].T @ np.linalg.solve(left[own, own], left[own])
        waiting[best], spare = False, max(spare - freedom[best], 1)
        order.append(int(best))
        gains.append(saved[best])
    return order, np.array(gains)


def _errors(learnt: Floats, held: Floats, widths: Indices) -> Floats:
    """The squared error of a ridge regression on the first column, the first two and so on.

    In the basis of the Cholesky factor, a further term leaves the earlier slopes as they are.
    """
    terms = 1 + widths.sum()
    x, y = slice(terms), slice(terms, None)
    basis = np.linalg.inv(
        np.linalg.cholesky(learnt[x, x] + PENALTY * np.diag(np.arange(terms) > 0))
    )
    slopes = basis @ learnt[x, y]
    shared = (basis @ held[x, x] @ basis.T) * (slopes @ slopes.T)
    steps = 2 * (np.tril(shared).sum(axis=1) - (slopes * (basis @ held[x, y])).sum(axis=1))
    return np.asarray(held[y, y].trace() + np.cumsum(steps - shared.diagonal())[np.cumsum(widths)])
