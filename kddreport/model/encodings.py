"""Flags and categories as numbers."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from kddreport.core.arrays import Floats, Indices
from kddreport.core.options import Names
from kddreport.stats.target import Target

MOST_LEVELS = 30
FOLDS = 5


@dataclass(frozen=True)
class Encoding:
    """A look-up table from a column's labels to one or more numbers."""

    column: str
    names: Names
    levels: Names
    values: Floats
    """A row for each level, and a last one for labels that training did not show."""
    commonest: str
    """Stands in for a missing label."""

    def transform(self, frame: pd.DataFrame) -> Floats:
        labels = frame[self.column].fillna(self.commonest)
        return self.values[pd.Index(self.levels).get_indexer(pd.Index(labels))]


@dataclass(frozen=True)
class CrossFitting:
    """A target encoding's folds. Copies follow their row: a twin would give its target away."""

    count: int
    stratified: bool
    by_distinct_rows: bool
    target_type: str

    @classmethod
    def of(cls, target: Target, row_numbers: Indices) -> "CrossFitting":
        values = _of_distinct_rows(target, row_numbers)
        kind = "binary" if len(np.unique(values)) == 2 else "multiclass"
        return cls(
            count=min(FOLDS, len(values)),
            stratified=bool(target.classes and np.bincount(values).min() >= FOLDS),
            by_distinct_rows=len(values) < len(row_numbers),
            target_type=kind if target.classes else "continuous",
        )

    def deal(
        self, target: Target, row_numbers: Indices, seed: int
    ) -> list[tuple[Indices, Indices]]:
        from sklearn.model_selection import KFold, StratifiedKFold

        values = _of_distinct_rows(target, row_numbers)
        splitter = StratifiedKFold if self.stratified else KFold
        folds = splitter(self.count, shuffle=True, random_state=seed).split(values, values)
        held_out = (np.isin(row_numbers, rows) for _, rows in folds)
        return [(np.flatnonzero(~mask), np.flatnonzero(mask)) for mask in held_out]


def one_hot(column: str, counts: Mapping[str, int]) -> Encoding:
    """A 0/1 column for each of the commonest levels, but only one for a flag."""
    by_count = _by_count(counts)
    levels = tuple(sorted(by_count[:MOST_LEVELS]))
    first = 1 if len(by_count) == 2 else 0
    names = tuple(f"{column}={level}" for level in levels[first:])
    values = np.eye(len(levels) + 1)[:, first:-1]
    return Encoding(column, names, levels, values, by_count[0])


def target_means(
    training: pd.DataFrame, column: str, target: Target, row_numbers: Indices, seed: int
) -> tuple[Encoding, Floats]:
    """The encoding for new rows, and the training rows' own values, from the other folds."""
    from sklearn.preprocessing import TargetEncoder

    commonest = _by_count(Counter(training[column].dropna()))[0]
    folds, averaged = CrossFitting.of(target, row_numbers), ["mean"]
    if target.classes:
        present = [target.classes[code] for code in np.unique(target.values)]
        averaged = present[1:] if folds.target_type == "binary" else present
    names = tuple(f"{column} ({one})" for one in averaged)
    encoder = TargetEncoder(target_type=folds.target_type, cv=folds.deal(target, row_numbers, seed))
    labels = training[[column]].fillna(commonest).to_numpy(object)
    cross_fitted = encoder.fit_transform(labels, target.values)
    values = np.vstack([np.transpose(encoder.encodings_), encoder.target_mean_])
    return Encoding(column, names, tuple(encoder.categories_[0]), values, commonest), cross_fitted


def _by_count(counts: Mapping[str, int]) -> list[str]:
    return sorted(counts, key=lambda label: (-counts[label], label))


def _of_distinct_rows(target: Target, row_numbers: Indices) -> Floats | Indices:
    return target.values[np.unique(row_numbers, return_index=True)[1]]
