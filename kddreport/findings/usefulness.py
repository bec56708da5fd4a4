"""Where variance and usefulness part ways."""

from dataclasses import dataclass

import numpy as np

from kddreport.core.arrays import Floats, Indices
from kddreport.findings.evidence import Evidence
from kddreport.results import Analysis, Finding
from kddreport.stats.association import trend_test
from kddreport.stats.noise import FEW_ROWS, noise_columns
from kddreport.stats.separability import Score, better_plane
from kddreport.stats.signal import hidden_signal as find_hidden_signal
from kddreport.stats.target import Target

FAITHFUL_PLANE = 0.5
PROXY = 0.98
PROXY_SUSPECTS = 20
FEWEST_ROWS_FOR_PROXY = 30


@dataclass(frozen=True)
class NoiseColumn(Finding):
    """The figures are for the first column: the one that weighs most on a kept axis."""

    code = "noise-column"
    component: int
    weight: float
    share: float
    r: float | None
    explained: float
    is_prominent: bool
    """Its component is plotted, or holds more than an even share."""
    is_tentative: bool
    """So few rows would show a modest predictor in the same way."""


def noise_column(evidence: Evidence) -> NoiseColumn | None:
    supervised, components = evidence.supervised, evidence.components
    if supervised is None or not supervised.can_tell:
        return None
    noise = np.flatnonzero(noise_columns(supervised.checked_matrix, supervised.related))
    # A column that only just failed the tests makes a poor example, so it goes last. With few
    # rows, it is as likely a modest predictor, and is not named at all.
    checked = supervised.checked_target
    is_doubtful = trend_test(supervised.checked_matrix[:, noise].T, checked).p < 0.05
    if len(checked.values) < FEW_ROWS:
        noise, is_doubtful = noise[~is_doubtful], is_doubtful[~is_doubtful]
    if not len(noise):
        return None
    size = np.abs(components.axis_weights[:, noise])
    home = size.argmax(axis=0)
    explained = supervised.target.explained(evidence.matrix[:, noise])
    order = np.lexsort((-size.max(axis=0), ~np.isin(home, evidence.shown_axes), is_doubtful))
    first, axis = noise[order[0]], home[order[0]]
    r = supervised.target.correlation(evidence.matrix[:, [first]])
    return NoiseColumn(
        columns=tuple(dict.fromkeys(evidence.sources[at] for at in noise[order])),
        component=int(axis) + 1,
        weight=float(components.axis_weights[axis, first]),
        share=float(components.axis_shares[axis]),
        r=None if r is None else float(r[0]),
        explained=float(explained[order[0]]),
        is_prominent=bool(
            axis in evidence.plotted_axes or components.axis_shares[axis] > components.shares.mean()
        ),
        is_tentative=len(checked.values) < FEW_ROWS,
    )


@dataclass(frozen=True)
class HiddenSignal(Finding):
    code = "hidden-signal"
    component: int
    share: float
    explained: float
    best_kept: float

    def changes_reading(self, analysis: Analysis) -> bool:
        return True


def hidden_signal(evidence: Evidence) -> HiddenSignal | None:
    supervised, components = evidence.supervised, evidence.components
    if supervised is None or components.factors:
        return None
    scores = supervised.checked_scores[:, components.shares > 0]
    at = find_hidden_signal(scores, components.retained, supervised.checked_target)
    if at is None:
        return None
    explained = supervised.target.explained(evidence.scores)
    size = np.abs(components.weights[at])
    heaviest = np.argsort(-size, kind="stable")[: min((size >= size.max() / 2).sum(), 10)]
    return HiddenSignal(
        columns=tuple(components.columns[column] for column in heaviest),
        component=int(at) + 1,
        share=float(components.shares[at]),
        explained=float(explained[at]),
        best_kept=float(explained[: components.retained].max()),
    )


@dataclass(frozen=True)
class WeakPlane(Finding):
    code = "weak-plane"
    share: float
    better_axes: tuple[int, int] | None
    better_score: Score | None

    def changes_reading(self, analysis: Analysis) -> bool:
        if self.better_axes is None:
            return analysis.projection.separability != "clear"
        hidden = analysis.finding(HiddenSignal.code)
        return not (isinstance(hidden, HiddenSignal) and hidden.component in self.better_axes)


def weak_plane(evidence: Evidence) -> WeakPlane | None:
    supervised, shown = evidence.supervised, evidence.projection.score
    shares = evidence.components.axis_shares
    share = float(shares[evidence.plotted_axes].sum())
    if supervised is not None and shown is not None:
        scores = supervised.checked_scores[:, shares > 0]
        target = supervised.checked_target
        seed, plotted = evidence.options.seed, evidence.plotted_axes
        if better := better_plane(scores, target, shown, seed, supervised.groups, plotted):
            first, second, score = better
            return WeakPlane((), share, (int(first) + 1, int(second) + 1), score)
    return WeakPlane((), share, None, None) if share < FAITHFUL_PLANE else None


@dataclass(frozen=True)
class TargetProxy(Finding):
    """Its sentence is part of the cross-check, where it cannot be cut."""

    code = "target-proxy"


def target_proxy(evidence: Evidence) -> TargetProxy | None:
    supervised = evidence.supervised
    if supervised is None or len(supervised.originals) < FEWEST_ROWS_FOR_PROXY:
        return None
    target, columns = supervised.checked_target, supervised.originals
    likeliest = np.argsort(-target.explained(columns), kind="stable")[:PROXY_SUSPECTS]
    agreement = {
        supervised.names[at]: _agreement(columns[:, at], bool(supervised.nominal[at]), target)
        for at in np.union1d(likeliest, np.flatnonzero(supervised.nominal))
    }
    proxies = sorted(
        (name for name in agreement if agreement[name] >= PROXY), key=lambda name: -agreement[name]
    )
    return TargetProxy(tuple(proxies)) if proxies else None


def _agreement(column: Floats, is_nominal: bool, target: Target) -> float:
    """How nearly the column alone gives the target: 1 is exactly, and 0 no better than a guess."""
    _, groups, sizes = np.unique(column, return_inverse=True, return_counts=True)
    if len(sizes) < 2 or np.ptp(target.values) == 0:
        return 0.0
    if is_nominal and len(sizes) > len(column) / 5:
        return 0.0
    if target.classes is not None:
        return _class_agreement(groups, is_nominal, target.values)
    if is_nominal:
        levels = Target(groups, tuple(map(str, range(len(sizes)))))
        return float(levels.explained(target.values[:, None])[0])
    _, ties, counts = np.unique(target.values, return_inverse=True, return_counts=True)
    ranks = (np.cumsum(sizes) - sizes / 2)[groups], (np.cumsum(counts) - counts / 2)[ties]
    return float(np.corrcoef(*ranks)[0, 1] ** 2)


def _class_agreement(groups: Indices, is_nominal: bool, classes: Indices) -> float:
    table = np.zeros((groups.max() + 1, classes.max() + 1))
    np.add.at(table, (groups, classes), 1)
    misses = len(classes) - table.max(axis=1).sum()
    if not is_nominal:
        # Classes cut from a measure lie in one run each; every further pair of changes is a miss.
        changes = np.count_nonzero(np.diff(table.argmax(axis=1)))
        misses += np.maximum(changes - (len(np.unique(classes)) - 1), 0) / 2
    outside_largest = len(classes) - table.sum(axis=0).max()
    return float(1 - misses / outside_largest) if outside_largest >= 10 else 0.0
