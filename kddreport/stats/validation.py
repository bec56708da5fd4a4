"""Seeded cross-validation within the training rows, scored so that chance is 0 and perfect 1."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kddreport.core.threads import spread
from kddreport.stats.target import Target

FOLDS = 5
MIN_ROWS = 10
MAX_ROWS = 3000  # more would move a score by about 0.01
MANY_ROWS = 2000  # from here, threads repay their start
MAX_CLASSES = 100
SCORED_SHARE = 0.9  # of the rows, that the classes which are scored should hold
MIXED = 0.15  # two classes overlap when this share of their rows is taken for the other


@dataclass(frozen=True)
class Score:
    value: float  # chance is 0, perfect is 1; never negative
    raw: float  # balanced accuracy, or R²
    chance: float  # what guessing gives on the raw scale
    folds: int
    error: float  # the standard error of the value
    classes: int = 0  # how many classes had rows enough to be scored; 0 for a number
    purity: float = 1.0  # how far each class outnumbers the others in its region, 0 to 1
    overlap: tuple[str, ...] | None = None  # of three or more classes, those that mix, worst first
    outnumbered: tuple[str, float] | None = None  # the class of least precision, and that precision


@dataclass(frozen=True)
class Folds:
    rows: np.ndarray  # the rows that take part, shuffled
    fold: np.ndarray  # the fold of each
    target: Target  # of those rows, with classes numbered without gaps
    sizes: np.ndarray  # of those classes before thinning; empty for a number

    @classmethod
    def stratified(
        cls,
        target: Target,
        seed: int,
        groups: np.ndarray | None,
        most_rows: int = MAX_ROWS,
        count: int = FOLDS,
    ) -> Folds | None:
        """Stratified folds that keep groups whole; None if the rows or groups are too few.

        scikit-learn's splitters do not stratify a number or thin large classes, and importing
        them would add about half a second to a streamed run, which needs nothing else of it.
        """
        rows = np.random.default_rng(seed).permutation(len(target.values))
        if target.classes is not None:
            rows = rows[_scorable(target.take(rows), most_rows)]
        rows = rows[:most_rows]
        if len(rows) < MIN_ROWS:
            return None
        values, labels = target.values[rows], rows if groups is None else groups[rows]
        _, first, group = np.unique(labels, return_index=True, return_inverse=True)
        # Taking turns in the target's order gives every fold its share of each class.
        fold = np.argsort(np.lexsort((first, values[first])))[group] % count
        if groups is not None and target.classes is not None:
            # A class that lies in one fold is unknown whenever it is scored.
            is_spread = np.bincount(np.unique(values * count + fold) // count)[values] > 1
            if is_spread.mean() < SCORED_SHARE:
                return None
            rows, values, fold = rows[is_spread], values[is_spread], fold[is_spread]
        if len(np.unique(fold)) < count or np.ptp(values) == 0:
            return None
        if target.classes is None:
            return cls(rows, fold, target.take(rows), np.empty(0))
        scored, codes = np.unique(values, return_inverse=True)
        classes = tuple(target.classes[code] for code in scored)
        return cls(rows, fold, Target(codes, classes), np.bincount(target.values)[scored])

    def score(self, predict: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> Score:
        """`predict` learns from the first positions in `rows` and answers for the second."""
        truth, folds = self.target.values, int(self.fold.max()) + 1
        guess = np.empty(len(truth))

        def answer(held: np.ndarray) -> np.ndarray:
            return predict(np.flatnonzero(~held), np.flatnonzero(held))

        masks = [self.fold == fold for fold in range(folds)]
        answers = spread(answer, masks, folds) if len(truth) > MANY_ROWS else map(answer, masks)
        for held, answered in zip(masks, answers, strict=True):
            guess[held] = answered
        if self.target.classes is None:
            return _r_squared(truth, guess, folds)
        return _balanced_accuracy(truth, guess, self.target.classes, self.sizes, folds)


def _scorable(target: Target, most_rows: int) -> np.ndarray:
    """Leave out the tiniest classes, whose luck would swing the score, and thin the largest."""
    codes, sizes = target.present
    for least in (FOLDS, 3, 2):
        large = sizes >= least
        if large.sum() >= 2 and sizes[large].sum() >= SCORED_SHARE * len(codes):
            break
    large[np.argsort(-sizes, kind="stable")[MAX_CLASSES:]] = False
    quotas = np.arange(FOLDS, most_rows)
    totals = np.minimum(sizes[large], quotas[:, None]).sum(axis=1)
    quota = quotas[max(0, int((totals <= most_rows).sum()) - 1)]
    arrival = np.argsort(np.argsort(codes, kind="stable")) - (np.cumsum(sizes) - sizes)[codes]
    return np.asarray(large[codes] & (arrival < quota))


def _balanced_accuracy(
    truth: np.ndarray, guess: np.ndarray, names: tuple[str, ...], sizes: np.ndarray, folds: int
) -> Score:
    classes, chance = len(names), 1 / len(names)
    counts = np.bincount(truth * classes + guess.astype(int), minlength=classes**2)
    counts = counts.reshape(classes, classes)
    tried = counts.sum(axis=1)
    rates = counts / tried[:, None]

    def rescaled(share: float) -> float:
        return max(0.0, (share - chance) / (1 - chance))

    raw = float(np.diag(rates).mean())
    recall = (np.diag(counts) + 2 * chance) / (tried + 2)  # a few hits of a few are no certainty
    error = float(np.sqrt((recall * (1 - recall) / tried).sum())) / (classes - 1)
    precision = sizes * np.diag(rates) / np.maximum(sizes @ rates, 1)
    mixing = ((rates + rates.T) / 2 * (1 - np.eye(classes))).max(axis=1)
    worst = np.argsort(-mixing, kind="stable")
    overlap = tuple(names[at] for at in worst if classes > 2 and mixing[at] >= MIXED)
    purity = rescaled(float(precision.mean()))
    least = names[precision.argmin()], float(precision.min())
    return Score(rescaled(raw), raw, chance, folds, error, classes, purity, overlap or None, least)


def _r_squared(truth: np.ndarray, guess: np.ndarray, folds: int) -> Score:
    missed, squares = (truth - guess) ** 2, (truth - truth.mean()) ** 2
    missed, squares = missed / squares.mean(), squares / squares.mean()
    raw = float(1 - missed.mean())
    error = float(np.std(missed - (1 - raw) * squares) / np.sqrt(len(truth)))
    return Score(max(0.0, raw), raw, 0.0, folds, error)
