"""`--encode`: ways for flags and categories to enter the components."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from kddreport.core.arrays import Floats, Indices
from kddreport.core.options import Names
from kddreport.errors import InputError
from kddreport.steps import Step
from kddreport.steps.notebook import FittedRun, call, pipeline
from kddreport.training import Training

FOLD_COLUMN = "Encoding fold"
MOST_ADDED = 1_000
GAP = "(NA)"


@dataclass(frozen=True)
class Encoding:
    """A look-up table from a column's labels to one or more numbers."""

    column: str
    names: Names
    levels: Names
    values: Floats
    """A row for each level, and a last one for any other label."""
    commonest: str
    """Stands in for a missing label. It is `GAP` where gaps are a level of their own."""
    others: Names = ()
    """The labels that training showed, but too seldom for a row of their own."""
    merged: Names = ()
    """Those of them that have too few rows even for a pool, and so count as `commonest`."""

    @property
    def has_pool(self) -> bool:
        return len(self.others) > len(self.merged)

    def transform(self, frame: pd.DataFrame) -> Floats:
        codes, labels = frame[self.column].array.factorize()
        row_of = {level: row for row, level in enumerate(self.levels)}
        row_of |= dict.fromkeys(self.merged, row_of.get(self.commonest, -1))
        rows = [row_of.get(label, -1) for label in (*labels.tolist(), self.commonest)]
        return np.asarray(self.values[rows].T.take(codes, axis=1).T)


class Encoder(Step, ABC):
    option = "encode"
    gives_indicators: ClassVar[bool] = True
    weighs_levels: ClassVar[bool] = False
    """Whether a category of k levels acts as k − 1 uncorrelated, standardised columns."""

    @abstractmethod
    def fit(self, training: Training) -> tuple[Encoding, ...]: ...

    def fit_transform(self, training: Training) -> tuple[tuple[Encoding, ...], Iterable[Floats]]:
        """The encodings, and each one's values for the training rows."""
        encodings = self.fit(training)
        return encodings, (one.transform(training.frame) for one in encodings)

    def refuse_added(self, columns: int) -> None:
        """`columns` are those beyond one for each flag and category."""
        if columns > MOST_ADDED:
            raise InputError(
                f"--encode {self.name} would add {columns:,} columns, and the limit is "
                f"{MOST_ADDED:,}. Use --encode famd, or choose columns with --include."
            )

    def in_effect(self, training: Training) -> "Encoder":
        """The method that runs when this one is asked for."""
        return self if training.labels else Encoder.named("none")

    def divisors(self, mean: Floats, usual: Floats) -> Floats:
        """What one encoding's columns are divided by. `usual` is what `--scale` would take."""
        return usual

    def folds(self, training: Training) -> Indices | None:
        """Each training row's fold from 0, if it is encoded from the other folds."""
        return None


def commonest(counts: Mapping[str, int]) -> str:
    return min(counts, key=lambda label: (-counts[label], label))


def filled(run: FittedRun, encoder: str) -> str:
    """The source of a scikit-learn encoder, behind an imputer if a label is missing."""
    levels, stages = run.model.preparation.gap_levels, []
    if merges := _merges(run):
        replaced = f"X.replace({run.by_column(merges)})"
        stages += [f'FunctionTransformer(lambda X: {replaced}, feature_names_out="one-to-one")']
    if levels:
        fills = run.by_column(dict.fromkeys(levels, GAP))
        stages += [
            f'FunctionTransformer(lambda X: X.fillna({fills}), feature_names_out="one-to-one")'
        ]
    if run.gaps.intersection(run.training.labels).difference(levels):
        stages += ['SimpleImputer(strategy="most_frequent")']
    return pipeline([*stages, encoder])


def _merges(run: FittedRun) -> dict[str, dict[str, str]]:
    merging = (one for one in run.model.preparation.encodings if one.merged)
    return {one.column: dict.fromkeys(one.merged, one.commonest) for one in merging}


def one_hot_encoder(*settings: str) -> str:
    shared = 'drop="if_binary"', "sparse_output=False", 'feature_name_combiner="{}={}".format'
    return call("OneHotEncoder", [*settings, *shared])


def spark_labels(run: FittedRun, levels: Mapping[str, Names]) -> str:
    """Source that lists `LEVELS`, and holds in `labels` each of those columns without its gaps."""
    lines = f"LEVELS = {run.by_column(levels)}\nlabels = {{name: F.col(name) for name in LEVELS}}"
    encodings = run.model.preparation.encodings
    if fills := {one.column: one.commonest for one in encodings if one.column in run.gaps}:
        lines += f"""
for name, commonest in {run.by_column(fills)}.items():
    labels[name] = F.coalesce(labels[name], F.lit(commonest))"""
    if merges := _merges(run):
        lines += f"""
for name, merges in {run.by_column(merges)}.items():
    for rare, commonest in merges.items():
        labels[name] = F.when(labels[name] == rare, commonest).otherwise(labels[name])"""
    return lines
