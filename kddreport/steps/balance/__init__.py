"""`--balance`: ways to even out the classes for later models.

It comes last: axes found on rows that were chosen or made by class would know the target.
"""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
import pandas as pd

from kddreport.core.arrays import Floats
from kddreport.errors import InputError
from kddreport.results import Resampling
from kddreport.steps import Step
from kddreport.steps.model import Preparation
from kddreport.steps.notebook import Code
from kddreport.training import Training

MOST_ROWS = 1_000_000


class Balancing(Step, ABC):
    option = "balance"
    needs_target = True
    needs_all_rows = True

    @abstractmethod
    def resample(
        self, training: Training, preparation: Preparation, matrix: Floats
    ) -> tuple[pd.DataFrame, Floats]:
        """The balanced rows, and their matrix."""

    def class_size(self, sizes: list[int]) -> int:
        return max(sizes)

    def summary(self, training: Training) -> Resampling | None:
        """It is known without making a row, which only an export or a scored model needs."""
        before = training.classes or {}
        each = self.class_size(list(before.values()))
        after = dict.fromkeys(before, each)
        return Resampling(self.name, training.tally.rows, each * len(after), before, after)

    def refuse_rows(self, training: Training) -> None:
        super().refuse_rows(training)
        if training.classes is None:
            raise InputError(
                "--balance evens out classes, but the target is a number. Leave it out."
            )
        summary = self.summary(training)
        if summary and summary.after > max(MOST_ROWS, summary.before):
            raise InputError(
                f"Over-sampling would make more than {MOST_ROWS:,} rows. "
                "Use --balance under, or add --sample."
            )


def resampling_code(text: str, module: str, sampler: str, settings: str = "") -> Code:
    lines = f"""
from imblearn.{module} import {sampler}
X_balanced, y_balanced = {sampler}({settings}random_state=SEED).fit_resample(X_train, y_train)
print("Training rows after balancing:", len(X_balanced))
"""
    return Code(text, lines)


def drawn_rows(sampler: Any, training: Training, matrix: Floats) -> tuple[pd.DataFrame, Floats]:
    """The rows that one of imbalanced-learn's random samplers draws."""
    labels = training.frame[training.schema.target].to_numpy(object)
    sampler.fit_resample(np.zeros((len(labels), 1)), labels)
    rows = sampler.sample_indices_
    return training.frame.take(rows).reset_index(drop=True), matrix[rows]
