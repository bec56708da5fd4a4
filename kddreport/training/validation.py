"""The training rows behind every test and cross-validated score."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from kddreport.core.arrays import Floats, Indices
from kddreport.engines.sample import sample_size
from kddreport.stats.sampling import thinned
from kddreport.stats.target import Target
from kddreport.stats.terms import has_extremes, ranked
from kddreport.tables.split import fold_groups
from kddreport.training.rows import Levels, Training
from kddreport.training.stream import enough_of_each


@dataclass(frozen=True)
class ValidationRows:
    """Distinct rows, bounded in number. A rare class may have more than its share of them."""

    frame: pd.DataFrame
    matrix: Floats
    target: Target
    levels: Levels
    groups: Indices | None
    """Which rows share a fold: the split's groups, or stretches of time."""
    is_sample: bool
    positions: Indices
    """In `training.frame`. Any rows of `training.rare` follow these."""

    @cached_property
    def on_ranks(self) -> bool:
        """Whether planes and the tree are scored on the target's ranks, as it has extremes."""
        return has_extremes(self.target)

    @cached_property
    def scored_target(self) -> Target:
        return self.as_scored(self.target)

    def as_scored(self, target: Target) -> Target:
        return ranked(target) if self.on_ranks else target

    @classmethod
    def of(
        cls,
        training: Training,
        matrix: Floats,
        prepare: Callable[[pd.DataFrame], Floats],
        candidates: int,
    ) -> "ValidationRows":
        """`matrix` is that of `training.frame`, and `prepare` gives that of any other rows."""
        assert training.target is not None
        observed = training.observations
        rows = thinned(observed, sample_size(candidates), training.options.seed)
        if training.classes and len(rows) < len(observed):
            shuffled = np.random.default_rng(training.options.seed).permutation(observed)
            turn = pd.Series(shuffled).groupby(training.target.values[shuffled]).cumcount()
            rows = np.union1d(rows, shuffled[turn < enough_of_each(len(training.classes))])
        frame = training.frame
        if len(rows) < len(frame):
            frame, matrix = frame.take(rows), matrix[rows]
        if training.rare is not None:
            frame = pd.concat([frame, training.rare])
            matrix = np.vstack([matrix, prepare(training.rare)])
        groups = fold_groups(training.placed(frame), training.schema, training.options)
        frame = frame.reset_index(drop=True)
        target, levels = training.target_of(frame), training.levels_of(frame)
        return cls(frame, matrix, target, levels, groups, len(rows) < len(observed), rows)
