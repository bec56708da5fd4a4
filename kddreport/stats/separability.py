"""How well a plotted plane separates the target, judged as the eye does: by near neighbours."""

from collections.abc import Sequence
from itertools import combinations
from typing import Literal

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from kddreport.stats.association import trend_test
from kddreport.stats.correlation import unit_rows
from kddreport.stats.stump import Stump, best_stump
from kddreport.stats.target import Target, membership
from kddreport.stats.validation import Folds, Score

__all__ = ["Score", "Stump", "best_stump", "better_plane", "grade", "is_patchy", "separability"]

# Set against pictures of real tables: classes that score 0.6 still overlap visibly.
CLEAR_CLASSES = 0.65
CLEAR_NUMBER = 0.6
PARTIAL = 0.2
PURE = 0.45  # below this a rare class lies within a common one's cloud...
UNMISTAKABLE = 0.9  # ...unless the value is this high
MUCH_BETTER = 0.15  # the gain in value that makes another plane worth a mention
RIVAL_LEVEL = 0.01  # shared among the components that might replace a plotted one


def separability(
    plane: np.ndarray, target: Target, seed: int, groups: np.ndarray | None = None
) -> Score | None:
    """The cross-validated score in the plane, or None if the rows are too few."""
    folds = Folds.stratified(target, seed, groups)
    return None if folds is None else _score(plane, folds)


def is_patchy(
    plane: np.ndarray, target: Target, shown: Score, seed: int, groups: np.ndarray | None
) -> bool:
    """Neighbours tell the classes much better than the straight borders of Fisher's rule do."""
    folds = Folds.stratified(target, seed, groups)
    if folds is None or not shown.classes or grade(shown) == "little":
        return False
    points, codes = plane[folds.rows], folds.target.values
    centres = np.array([points[codes == code].mean(axis=0) for code in range(shown.classes)])
    slopes = centres @ np.linalg.pinv(np.cov((points - centres[codes]).T))
    guess = (points @ slopes.T - (centres * slopes).sum(axis=1) / 2).argmax(axis=1)
    straight = folds.score(lambda _, held: guess[held])
    return shown.value - straight.value > max(MUCH_BETTER, 2 * shown.error)


def grade(score: Score) -> Literal["clear", "partial", "little"]:
    """A grade must also stand two standard errors above the foot of the grade below."""
    least = score.value - 2 * score.error
    high = score.value > (CLEAR_CLASSES if score.classes else CLEAR_NUMBER)
    if high and least > PARTIAL and (score.purity >= PURE or score.value > UNMISTAKABLE):
        return "clear"
    return "partial" if score.value > PARTIAL and least > 0 else "little"


def better_plane(
    scores: np.ndarray,
    target: Target,
    shown: Score,
    seed: int,
    groups: np.ndarray | None = None,
    plotted: Sequence[int] = (0, 1),
) -> tuple[int, int, Score] | None:
    """Two components, by index, that separate much better than the plotted two."""
    count = scores.shape[1]
    if count < 3 or shown.value > 1 - MUCH_BETTER:
        return None
    evidence = trend_test(scores.T, target)
    # Among many components one looks good by luck, and these folds would not reveal it.
    eligible = (evidence.p < RIVAL_LEVEL / count) | np.isin(np.arange(count), plotted)
    order = np.argsort(-evidence.share, kind="stable")
    leading = sorted(order[eligible[order]][:3].tolist())
    totals = {pair: evidence.share[list(pair)].sum() for pair in combinations(leading, 2)}
    # Scoring is slow, and a plane that follows the target less than these does not win.
    least = max(evidence.share[list(plotted)].sum(), max(totals.values(), default=0) / 2)
    pairs = [pair for pair, total in totals.items() if total > least]
    folds = Folds.stratified(target, seed, groups)
    if folds is None or not pairs:
        return None
    tried = [(one, two, _score(scores[:, [one, two]], folds)) for one, two in pairs]
    one, two, best = max(tried, key=lambda found: found[2].value)
    needed = max(MUCH_BETTER, 2 * float(np.hypot(best.error, shown.error)))
    return (one, two, best) if best.value - shown.value >= needed else None


def _score(plane: np.ndarray, folds: Folds) -> Score:
    points = unit_rows(plane[folds.rows].T).T  # a plot stretches each axis to fill its frame
    values = folds.target.values
    classes = len(folds.target.classes or ())

    # Rows that coincide vote together, or a few of them picked by chance would speak for all.
    places = points[:, 0] + 1j * points[:, -1]
    _, first, spots = np.unique(places, return_index=True, return_inverse=True)
    outputs = np.eye(classes)[values] if classes else values[:, None]

    def predict(train: np.ndarray, held: np.ndarray) -> np.ndarray:
        count = _neighbours(len(train), classes)
        taken, members, sizes = np.unique(spots[train], return_inverse=True, return_counts=True)
        sums = membership(members, len(taken)) @ outputs[train]
        tree, reach = KDTree(points[first[taken]]), min(count, len(taken))
        near = tree.query(points[held], reach)[1].reshape(len(held), reach)
        closeness = np.maximum(count - (sizes[near].cumsum(axis=1) - sizes[near]), 0)
        starts = np.arange(len(held) + 1) * reach
        weights = csr_array((closeness.ravel(), near.ravel(), starts), (len(held), len(taken)))
        if not classes:
            return np.asarray(weights @ sums[:, 0] / (weights @ sizes))
        return np.asarray((weights @ sums / np.maximum(sums.sum(axis=0), 1)).argmax(axis=1))

    def predict_by_line(train: np.ndarray, held: np.ndarray) -> np.ndarray:
        design = np.column_stack([np.ones(len(points)), points])
        return np.asarray(design[held] @ np.linalg.lstsq(design[train], values[train])[0])

    if classes:
        return folds.score(predict)
    # Neighbours flatten the ends of a steady gradient, which the eye follows with ease.
    return max(map(folds.score, (predict, predict_by_line)), key=lambda score: score.raw)


def _neighbours(rows: int, classes: int) -> int:
    """Enough to smooth over chance, yet no more than a typical class can supply."""
    return max(1, round(min(1.5 * rows**0.5, rows / max(classes, 3))))
