"""Where variance and usefulness part ways."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from kddreport.core.options import Names
from kddreport.findings.evidence import Evidence
from kddreport.results import Analysis, Finding
from kddreport.stats.noise import FEW_ROWS, closest_links, noise_columns, textbook_p
from kddreport.stats.separability import Score, better_plane
from kddreport.stats.signal import hidden_signal as find_hidden_signal

TEXTBOOK_LEVEL, CONVINCING_LEVEL = 0.05, 0.01
CLOSE = 0.45  # an |r| that the page could not call little, whatever caused it
LOOSE_LINK = 0.25  # enough to put a column on the axis that carries the target
FAITHFUL_PLANE = 0.5
BEYOND_LUCK = 9.2  # χ² of two terms, at p = 0.01
PREDICTABLE, CLEAR_GAIN = 0.2, 0.02  # in R²


@dataclass(frozen=True)
class NoiseColumn(Finding):
    """The figures are for the first column: the heaviest on a plotted axis, or else a kept one."""

    code = "noise-column"
    faint: Names
    """Those in which one test alone, not allowing for the many made, would find a relation."""
    level: str | None
    """For a flag or a category, the level that has the weight."""
    component: int
    weight: float
    share: float
    r: float | None
    explained: float
    closest: float
    """The largest |r| of any of them with another column."""
    is_prominent: bool
    """Its component is plotted, or holds more than an even share."""
    is_tentative: bool
    """So few rows would show a modest predictor in the same way."""


def noise_column(evidence: Evidence) -> NoiseColumn | None:
    supervised, components = evidence.supervised, evidence.components
    if supervised is None or not supervised.can_tell:
        return None
    owners = pd.factorize(np.array(evidence.sources, object))[0]
    is_noise = noise_columns(supervised.checked_matrix, supervised.related, owners)
    if evidence.repeats and is_noise.any():
        # The components count every repeat, and one common row can tie a column to the others.
        is_noise &= noise_columns(evidence.matrix, ~is_noise, owners)
    if not len(noise := np.flatnonzero(is_noise)):
        return None
    # A column that only just failed the tests makes a poor example, so it goes last. With few
    # rows, it is as likely a modest predictor, and is not named at all.
    checked = supervised.checked_target
    suspects, shares = supervised.checked_matrix[:, noise], components.level_shares[noise]
    p, names = textbook_p(suspects, owners[noise], shares, checked), np.array(evidence.sources)
    if evidence.repeats:  # A reader's own test would count every row.
        of_all = textbook_p(evidence.matrix[:, noise], owners[noise], shares, supervised.target)
        p = np.minimum(p, of_all)
    is_doubtful = p < TEXTBOOK_LEVEL
    is_named = ~is_doubtful if len(checked.values) < FEW_ROWS else p >= CONVINCING_LEVEL
    # Nor is one that the rest of the page shows at work: in the selection's score, in the tree,
    # or on an axis with another.
    if evidence.selection and (search := evidence.selection.search):
        gains = np.array([search.gain(name) or 0 for name in names[noise]])
        is_named &= gains <= max(CLEAR_GAIN, search.error)
        # Weak alone, a column may still pass a regression's own test beside the others.
        added = np.array([evidence.selection.ranking.get(name, 0) for name in names[noise]])
        chi_squared = evidence.selection.rows * added / max(1 - max(search.scores), 0.01)
        is_named &= ~((gains > 0) & (chi_squared > BEYOND_LUCK))
    if tree := evidence.projection.tree:
        is_named &= ~((p < 2 * TEXTBOOK_LEVEL) & (names[noise] == tree.column))
    closest, is_real = closest_links(evidence.matrix, owners, noise, len(checked.values))
    is_linked = (closest >= CLOSE) | (is_real & np.isin(names[noise], _joint_leaders(evidence)))
    is_linked |= (closest >= LOOSE_LINK) & np.isin(
        names[noise], _joint_leaders(evidence, PREDICTABLE)
    )
    is_named &= ~np.isin(owners[noise], owners[noise[is_linked]])
    noise, is_doubtful, closest = noise[is_named], is_doubtful[is_named], closest[is_named]
    if not len(noise):
        return None
    size = np.abs(components.axis_weights[:, noise])
    home = size.argmax(axis=0)
    explained = supervised.target.explained(evidence.matrix[:, noise])
    unkept, unplotted = (
        ~np.isin(home, one) for one in (evidence.shown_axes, evidence.plotted_axes)
    )
    is_selected = np.isin(names[noise], evidence.selection.kept if evidence.selection else ())
    order = np.lexsort((-size.max(axis=0), unkept, is_selected, unplotted, is_doubtful))
    first, axis = noise[order[0]], home[order[0]]
    source, is_level = evidence.sources[first], components.level_shares[first] > 0
    is_whole = evidence.sources.count(source) == 1
    r = supervised.target.correlation(evidence.matrix[:, [first]]) if is_whole else None
    return NoiseColumn(
        columns=tuple(dict.fromkeys(evidence.sources[at] for at in noise[order])),
        faint=tuple(dict.fromkeys(evidence.sources[at] for at in noise[is_doubtful])),
        level=components.columns[first].removeprefix(f"{source}=") if is_level else None,
        component=int(axis) + 1,
        weight=float(components.axis_weights[axis, first]),
        share=float(components.axis_shares[axis]),
        r=None if r is None else float(r[0]),
        explained=float(explained[order[0]]),
        closest=float(closest.max()),
        is_prominent=bool(
            axis in evidence.plotted_axes or components.axis_shares[axis] > components.shares.mean()
        ),
        is_tentative=len(checked.values) < FEW_ROWS,
    )


def _joint_leaders(evidence: Evidence, least: float = 0) -> list[str]:
    """The columns that together lead a plotted axis with at least that share of the target."""
    axes = evidence.projection.axes
    plotted = (axis.number for axis in axes if axis.shape != "empty" and axis.carries >= least)
    groups = map(evidence.components.leaders, plotted)
    return [link.column for leaders in groups if len(leaders) > 1 for link in leaders]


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
    at = find_hidden_signal(
        scores, components.retained, supervised.as_scored(supervised.checked_target)
    )
    if at is None:
        return None
    scores = evidence.scores_on([*range(components.retained), at])
    *kept, hidden = supervised.as_scored(supervised.target).explained(scores).tolist()
    size = np.abs(components.weights[at])
    heaviest = np.argsort(-size, kind="stable")[: min((size >= size.max() / 2).sum(), 10)]
    return HiddenSignal(
        columns=tuple(components.columns[column] for column in heaviest),
        component=int(at) + 1,
        share=float(components.shares[at]),
        explained=hidden,
        best_kept=max(kept),
    )


@dataclass(frozen=True)
class WeakPlane(Finding):
    code = "weak-plane"
    is_aside = True
    share: float
    better_axes: tuple[int, int] | None
    better_score: Score | None

    def changes_reading(self, analysis: Analysis) -> bool:
        """Only where the columns may predict what the plane hides, and nothing else shows it."""
        plane, search = analysis.projection, analysis.search
        is_shown = self.better_axes or (plane.tree and plane.tree.verdict == "tree-better")
        may_predict = not search or search.kept_score >= PREDICTABLE
        return plane.picture == "mixed" and may_predict and not is_shown


def weak_plane(evidence: Evidence) -> WeakPlane | None:
    supervised, shown = evidence.supervised, evidence.projection.score
    shares = evidence.components.axis_shares
    share = float(shares[evidence.plotted_axes].sum())
    if supervised is not None and shown is not None:
        scores = supervised.checked_scores[:, shares > 0]
        target = supervised.as_scored(supervised.checked_target)
        seed, plotted = evidence.options.seed, evidence.plotted_axes
        if better := better_plane(scores, target, shown, seed, supervised.groups, plotted):
            first, second, score = better
            return WeakPlane((), share, (int(first) + 1, int(second) + 1), score)
    return WeakPlane((), share, None, None) if share < FAITHFUL_PLANE else None


@dataclass(frozen=True)
class TargetProxy(Finding):
    """The page says it with the decisions, where it cannot be cut."""

    code = "target-proxy"


def target_proxy(evidence: Evidence) -> TargetProxy | None:
    """The leaks that stayed, being doubtful or kept by the user, the closest first."""
    stayed = [one for one in evidence.decisions if one.topic == "leak" and not one.taken]
    # A mark of a few classes does not reproduce the target.
    stayed = [one for one in stayed if float(one.evidence.get("explained", 1)) >= 0.9]
    stayed.sort(key=lambda one: -float(one.evidence["agreement"]))
    return TargetProxy(tuple(name for one in stayed for name in one.columns)) if stayed else None
