"""Forward selection by the cross-validated R² of a ridge regression.

`SequentialFeatureSelector` would part a column's terms, and refit for every candidate.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from kddreport.core.arrays import Floats, Indices, Mask
from kddreport.stats.ridge import FoldedRidge, penalty_for, sweep
from kddreport.stats.target import Target
from kddreport.stats.terms import TERMS, outputs_of, strongest_correlations, terms_of

LEAST_GAIN = 0.001
REPEATED = 0.9  # the chosen columns explain this share of the terms of one that repeats them
MOST_TERMS = 375  # a step's cost grows with their square, so more call for a shortlist
STEPS_SHOWN = 30  # the search runs on past the cut this far, to show that the score levels off
DIGITS = 9  # scores that are equal but for rounding must tie, so that the first column wins


@dataclass(frozen=True)
class Path:
    """Columns are given by position."""

    order: list[int]
    scores: list[float]
    """The R² after each column of `order`."""
    chosen: int
    """How many of `order` are kept."""
    cut: float
    """The gain that a column needed."""
    penalty: float
    gains: Floats
    """What each column added when it was chosen, or would add to those chosen."""
    repeats: list[int]
    """Passed over, because the chosen columns explain them."""
    shortlist: int | None
    kept_by_fold: Floats
    """The R² in each fold of a selection that was made without it. Their mean is honest."""
    all_by_fold: Floats
    """The same for all columns, or all of the shortlist."""


def forward_selection(
    columns: Floats,
    nominal: Mask,
    target: Target,
    fold: Indices,
    keep: int | None = None,
    forced: Sequence[int] = (),
) -> Path:
    """Start from `forced`, and stop at `keep` columns or else when none gains enough."""
    outputs, folds, count = outputs_of(target), int(fold.max()) + 1, columns.shape[1]
    terms = cache(lambda at: terms_of(columns[:, at], bool(nominal[at])))
    # A ranking without each fold, so that a shortlist has not seen it, and one on all the rows.
    rankings, cut = np.tile(np.arange(count), (folds + 1, 1)), LEAST_GAIN
    subsets = [fold != unseen for unseen in range(folds + 1)]
    strength = strongest_correlations(columns, nominal, outputs, subsets)
    penalties = [penalty_for(strongest) for strongest in strength.max(axis=1)]
    if count > MOST_TERMS or sum(terms(at).shape[1] for at in range(count)) > MOST_TERMS:
        rankings = np.argsort(-strength.round(DIGITS), axis=1, kind="stable")
        # The best few of very many columns gain by luck alone: this share of what is unexplained.
        luck = np.log(max(count * TERMS / MOST_TERMS, 1)) / len(fold)
        cut = max(cut, round(float(luck * (1 - strength[-1].max() ** 2)), 3))

    def shortlist_of(ranking: Indices) -> list[int]:
        sizes = np.cumsum([terms(at).shape[1] for at in ranking[:MOST_TERMS].tolist()])
        return list(ranking[: np.searchsorted(sizes, MOST_TERMS, "right")].tolist())

    @cache
    def grams_of(searched: tuple[int, ...]) -> Floats:
        design = np.column_stack([np.ones(len(fold)), *map(terms, searched), outputs])
        return np.stack([part.T @ part for part in (design[fold == at] for at in range(folds))])

    def search(unseen: int) -> _Search:
        searched = tuple(dict.fromkeys([*forced, *shortlist_of(rankings[unseen])]))
        widths = np.array([terms(at).shape[1] for at in searched])
        seen = np.arange(folds) != unseen
        one = _Search(np.array(searched), widths, grams_of(searched), seen, penalties[unseen])
        for at in range(len(forced)):
            one.choose(at)
        one.run(keep, cut)
        return one

    kept_by_fold, all_by_fold = np.transpose([search(at).unseen_scores() for at in range(folds)])
    main = search(folds)
    chosen, repeats = max(len(main.order), keep or 0), main.waiting & main.repeating()
    gains, fresh = np.zeros(count), main.waiting & ~repeats
    gains[main.columns[fresh]] = main.next_scores(fresh)[fresh] - main.reached
    gains[main.order] = np.diff(main.scores, prepend=0)
    main.run(STEPS_SHOWN, cut)
    unsearched = rankings[-1][~np.isin(rankings[-1], main.columns)].tolist()
    shortlist = len(shortlist_of(rankings[-1]))
    return Path(
        order=main.order + unsearched[: max(chosen - len(main.order), 0)],
        scores=main.scores,
        chosen=chosen,
        cut=cut,
        penalty=penalties[-1],
        gains=gains,
        repeats=main.columns[repeats].tolist(),
        shortlist=shortlist if shortlist < count else None,
        kept_by_fold=kept_by_fold,
        all_by_fold=all_by_fold,
    )


class _Search:
    """One run of the search, judged on the `seen` folds. Any other is only scored at the end."""

    def __init__(
        self, columns: Indices, widths: Indices, grams: Floats, seen: Mask, penalty: float
    ) -> None:
        self.columns, self.waiting = columns, np.ones(len(columns), dtype=bool)
        self.order: list[int] = []
        self.scores: list[float] = []
        self._widths, self._starts, self._seen = widths, 1 + np.cumsum(widths) - widths, seen
        total, terms = grams[seen].sum(axis=0), int(widths.sum())
        self._ridge = FoldedRidge(total - grams * seen[:, None, None], grams, terms, penalty)
        # All but unpenalised, to tell how much of a column the chosen ones explain.
        self._scatter = total.copy()
        sweep(self._scatter, slice(0, 1))
        self._total_squares = max(float(self._scatter.diagonal()[1 + terms :].sum()), 1e-12)
        self._scatter = self._scatter[: 1 + terms, : 1 + terms] + 1e-7 * np.eye(1 + terms)
        self._variances = self._unexplained()

    @property
    def reached(self) -> float:
        return self.scores[-1] if self.scores else 0.0

    def run(self, keep: int | None, cut: float) -> None:
        while self.waiting.any() and len(self.order) < (keep or np.inf):
            # A penalty is easier to bear when shared, so a mere copy would gain a little.
            fresh = self.waiting & ~self.repeating()
            scores = self.next_scores(self.waiting if keep and not fresh.any() else fresh)
            if not keep and scores.max() < self.reached + cut:
                return
            self.choose(int(scores.argmax()))

    def choose(self, at: int) -> None:
        terms = slice(self._starts[at], self._starts[at] + self._widths[at])
        self._ridge.add(terms)
        sweep(self._scatter, terms)
        self.waiting[at] = False
        self.order.append(int(self.columns[at]))
        self.scores.append(float(self._r_squared(self._ridge.errors())))

    def repeating(self) -> Mask:
        return np.asarray(self._unexplained() < (1 - REPEATED) * self._variances)

    def next_scores(self, eligible: Mask) -> Floats:
        """The R² with each eligible column added."""
        scores, errors = np.full(len(eligible), -np.inf), self._ridge.errors()[:, None]
        for width in set(self._widths[eligible].tolist()):
            alike = eligible & (self._widths == width)
            savings = self._ridge.savings(self._starts[alike, None] + np.arange(width))
            scores[alike] = self._r_squared(errors - savings).round(DIGITS)
        return scores

    def unseen_scores(self) -> Floats:
        """Of the chosen columns and of all, scaled so that the folds average to R²."""
        others = 1 + np.flatnonzero(np.repeat(self.waiting, self._widths))
        error = self._ridge.errors()[~self._seen][0]
        saving = self._ridge.savings(others[None])[~self._seen].sum()
        return np.asarray(1 - len(self._seen) * np.array([error, error - saving]))

    def _r_squared(self, errors: Floats) -> Floats:
        return np.asarray(1 - self._seen @ errors / self._total_squares)

    def _unexplained(self) -> Floats:
        return np.add.reduceat(self._scatter.diagonal(), self._starts)
