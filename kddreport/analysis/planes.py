"""Which planes are plotted: the one that was asked for, and a second where that one misleads."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from kddreport.analysis.fit import Fit
from kddreport.errors import InputError
from kddreport.findings.rows import Outliers, far_rows
from kddreport.findings.usefulness import NoiseColumn, WeakPlane
from kddreport.results import Finding, Projection, SecondPlane
from kddreport.results.projection import Reason
from kddreport.stats.axes import LEADING, LOOSE
from kddreport.stats.separability import Score, separability

MOSTLY = 0.5
"""Of an axis's squared weights, or of its variance."""
FURTHER_AXES = 10
WORSE = 0.08


def refuse_absent_axes(fit: Fit) -> None:
    count = max(int(np.count_nonzero(fit.components.axis_shares)), 2)
    if (last := fit.training.options.plane_axes[1]) > count:
        raise InputError(f"--plane cannot show axis {last}: there are only {count} axes here.")


def second_plane(
    fit: Fit, projection: Projection, findings: Sequence[Finding]
) -> SecondPlane | None:
    weak = next((one for one in findings if isinstance(one, WeakPlane)), None)
    if weak and weak.better_axes and weak.better_score:
        return _described(fit, weak.better_axes, "better", weak.better_score)
    # Where nothing separates, another plane would only be a second picture of nothing.
    if fit.validation is None or projection.separability == "little":
        return None
    spoilt = _spoilt_axes(fit, findings)
    usable = np.flatnonzero(fit.components.axis_shares > 0) + 1
    sound = [number for number in usable.tolist() if number not in spoilt]
    kept = [number for number in projection.numbers if number in sound]
    axes = sorted([*kept, *(number for number in sound if number not in kept)][:2])
    if len(kept) != 1 or len(axes) < 2:
        return None
    plane = fit.validation_scores[:, [number - 1 for number in axes]]
    seed = fit.training.options.seed
    score = separability(plane, fit.validation.scored_target, seed, fit.validation.groups)
    # An axis whose replacement scores worse did not spoil the plane.
    if not (score and projection.score) or score.value < projection.score.value - WORSE:
        return None
    reason = next((spoilt[number] for number in projection.numbers if number in spoilt), None)
    return _described(fit, (axes[0], axes[1]), reason, score) if reason else None


def _spoilt_axes(fit: Fit, findings: Sequence[Finding]) -> dict[int, Reason]:
    """By number, those that are mostly noise columns, or mostly a few far rows."""
    components, spoilt = fit.components, dict[int, Reason]()
    for found in findings:
        if isinstance(found, Outliers) and found.share > MOSTLY:
            count = min(len(components.axis_shares), found.component + FURTHER_AXES)
            for number, scores in enumerate(fit.scores_on(range(count)).T, 1):
                if far_rows(scores)[1] > MOSTLY:
                    spoilt.setdefault(number, "outliers")
        elif isinstance(found, NoiseColumn):
            squares = components.axis_weights**2
            of_noise = squares[:, np.isin(components.sources, found.columns)].sum(axis=1)
            for at in np.flatnonzero(of_noise > MOSTLY * squares.sum(axis=1)).tolist():
                spoilt[at + 1] = "noise"
    return spoilt


def _described(fit: Fit, axes: tuple[int, int], reason: Reason, score: Score) -> SecondPlane:
    """An axis's largest loading may have nothing to do with why its plane separates."""
    assert fit.validation is not None
    components, target = fit.components, fit.validation.scored_target
    explained = target.explained(fit.validation.matrix) * (1 - components.level_shares)
    relevance = pd.Series(explained).groupby(np.array(components.sources)).sum().to_dict()
    new = [axis for axis in axes if axis not in fit.training.options.plane_axes]
    carried = target.explained(fit.validation_scores[:, [axis - 1 for axis in new]])
    links = [
        (axis, column, r)
        for axis, share in zip(new, carried, strict=True)
        if share >= carried.max() / 2
        for column, r in components.by_candidate(axis).items()
    ]
    least = min(LOOSE, LEADING * max(abs(r) for _, _, r in links))
    close = (link for link in links if abs(link[2]) >= least)
    best = max(close, key=lambda link: round(link[2] ** 2 * relevance[link[1]], 9))
    return SecondPlane(axes, reason, score, *best)
