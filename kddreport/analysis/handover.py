"""The rows and the fitted steps, as the next step of a project takes them over."""

import operator
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from kddreport.analysis.fit import Fit
from kddreport.analysis.loading import Loaded
from kddreport.core.arrays import Floats, Indices, Mask
from kddreport.core.options import Names
from kddreport.engines.local import LocalTable
from kddreport.engines.rows import Rows
from kddreport.steps.encode import FOLD_COLUMN
from kddreport.steps.selector import Selector
from kddreport.tables.schema import Schema
from kddreport.tables.styles import Styles


@dataclass(frozen=True)
class Handover:
    styles: Styles
    schema: Schema
    train: Rows
    """Every training row, before any `--sample`."""
    test: Rows
    test_columns: frozenset[str]
    is_test: Mask | None
    """How the two sides lay in the table, if it was split in memory."""
    positions: Indices | None
    """Where the rows with a target stood in the table, if it was read into memory."""
    fitted: pd.DataFrame
    """The training rows that were fitted in memory."""
    matrix: Floats
    """Of those rows. Its target encodings are cross-fitted."""
    is_sample: bool
    """Whether those are fewer than the training rows."""
    stream: Rows | None
    """All the rows that were decomposed, where `fitted` only stands in for them."""
    rare: pd.DataFrame | None
    """Further rows of a stream's rare classes, which only the selection saw."""
    folds: dict[str, Indices]
    """By the step that cross-validates: each fitted, then each rare row's fold from 0, or -1."""
    balanced: Callable[[], tuple[pd.DataFrame, Floats]]

    @classmethod
    def of(cls, fit: Fit, loaded: Loaded) -> "Handover":
        training, whole = fit.training, loaded.training
        folds = {"Fold": _selection_folds(fit), FOLD_COLUMN: fit.encoder.folds(training)}
        return cls(
            styles=loaded.source.styles,
            schema=training.schema,
            train=whole.stream or Rows(LocalTable.of(whole.frame)),
            test=loaded.test,
            test_columns=loaded.test_columns,
            is_test=loaded.is_test,
            positions=loaded.positions,
            fitted=training.frame,
            matrix=fit.matrix,
            is_sample=bool(whole.stream or training.options.sample),
            stream=training.stream,
            rare=training.rare,
            folds={name: one for name, one in folds.items() if one is not None},
            balanced=lambda: fit.balanced,
        )

    @property
    def columns(self) -> Names:
        return tuple(self.styles.columns)

    def gaps(self) -> frozenset[str]:
        """The columns that have a missing cell."""
        sides = self.train, self.test
        return frozenset().union(*(rows.fold_coded(_with_gaps, operator.or_) for rows in sides))


def _with_gaps(frame: pd.DataFrame) -> set[str]:
    return set(frame.columns[frame.isna().any()])


def _selection_folds(fit: Fit) -> Indices | None:
    if fit.selection is None:
        return None
    training, rows = fit.training, len(fit.training.frame)
    rare = np.arange(rows, rows + (0 if training.rare is None else len(training.rare)))
    judged = np.r_[fit.validation.positions, rare] if fit.validation else training.observations
    folds = np.full(rows + len(rare), -1)
    folds[judged] = Selector.chosen(training.options).folds(fit.candidates, training.options)
    return folds if (folds >= 0).any() else None
