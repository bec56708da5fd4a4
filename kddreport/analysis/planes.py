"""Which planes are plotted: the one that was asked for, and a second where that one misleads."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd

from kddreport.analysis.fit import Fit
from kddreport.errors import InputError
from kddreport.findings.usefulness import NoiseColumn, WeakPlane
from kddreport.results import Finding, Projection, SecondPlane
from kddreport.stats.axes import LEADING, LOOSE
from kddreport.stats.separability import Score, separability

MOSTLY_NOISE = 0.5
"""An axis is spoilt if noise columns have more than this share of its squared weights."""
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
    noise = next((one for one in findings if isinstance(one, NoiseColumn)), None)
    # Where nothing separates, another plane would only be a second picture of nothing.
    if noise is None or fit.validation is None or projection.separability == "little":
        return None
    components = fit.components
    squares = components.axis_weights[components.axis_shares > 0] ** 2
    of_noise = squares[:, np.isin(components.sources, noise.columns)].sum(axis=1)
    sound = (np.flatnonzero(of_noise <= MOSTLY_NOISE * squares.sum(axis=1)) + 1).tolist()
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
    return _described(fit, (axes[0], axes[1]), "noise", score)


def _described(
    fit: Fit, axes: tuple[int, int], reason: Literal["better", "noise"], score: Score
) -> SecondPlane:
    """An axis's largest loading may have nothing to do with why its plane separates."""
    assert fit.validation is not None
    components, target = fit.components, fit.validation.scored_target
    explained = target.explained(fit.validation.matrix) * (1 - components.level_shares)
    relevance = pd.Series(explained).groupby(np.array(components.sources)).sum().to_dict()
    links = [
        (axis, column, r)
        for axis in axes
        if axis not in fit.training.options.plane_axes
        for column, r in components.by_candidate(axis).items()
    ]
    least = min(LOOSE, LEADING * max(abs(r) for _, _, r in links))
    close = (link for link in links if abs(link[2]) >= least)
    best = max(close, key=lambda link: round(link[2] ** 2 * relevance[link[1]], 9))
    return SecondPlane(axes, reason, score, *best)
