"""Each level as the mean of the target in its rows, cross-fitted on the training rows."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from kddreport.core.arrays import Floats, Indices
from kddreport.stats.target import Target, membership
from kddreport.steps.encode import FOLD_COLUMN, Encoder, Encoding, commonest, filled
from kddreport.steps.notebook import Code, FittedRun, literal
from kddreport.training import Training

FOLDS = 5


@dataclass(frozen=True)
class CrossFitting:
    """The folds. Copies follow their row, since one would give the other's target away."""

    target: Target
    row_numbers: Indices
    seed: int

    @classmethod
    def of(cls, training: Training) -> "CrossFitting":
        assert training.target is not None
        return cls(training.target, training.observation_numbers, training.options.seed)

    @property
    def distinct(self) -> Floats | Indices:
        """The target of each distinct row."""
        return self.target.values[np.unique(self.row_numbers, return_index=True)[1]]

    @property
    def count(self) -> int:
        return min(FOLDS, len(self.distinct))

    @property
    def stratified(self) -> bool:
        return bool(self.target.classes and np.bincount(self.distinct).min() >= FOLDS)

    def held_out(self) -> list[Indices]:
        from sklearn.model_selection import KFold, StratifiedKFold

        kind = StratifiedKFold if self.stratified else KFold
        folds = kind(self.count, shuffle=True, random_state=self.seed)
        splits = folds.split(self.distinct, self.distinct)
        return [np.flatnonzero(np.isin(self.row_numbers, rows)) for _, rows in splits]


class TargetMeans(Encoder):
    title = "target encoding"
    needs_target = True
    gives_indicators = False
    needs_all_rows = True

    def fit(self, training: Training) -> tuple[Encoding, ...]:
        return self.fit_transform(training)[0]

    def fit_transform(self, training: Training) -> tuple[tuple[Encoding, ...], list[Floats]]:
        folds = CrossFitting.of(training)
        names, outcomes = _averaged(folds.target)
        self.refuse_added(len(training.labels) * (len(names) - 1))
        held_out = folds.held_out()
        fitted = [_encode(training, name, names, outcomes, held_out) for name in training.labels]
        return tuple(encoding for encoding, _ in fitted), [values for _, values in fitted]

    def folds(self, training: Training) -> Indices:
        fold = np.empty(len(training.frame), np.intp)
        for number, rows in enumerate(CrossFitting.of(training).held_out()):
            fold[rows] = number
        return fold

    def scikit_learn(self, run: FittedRun) -> Code:
        classes = run.training.classes
        numbered = f"y.astype(str).map({literal(classes and list(classes), 8)}.index)"
        encoder = f'CrossFitted(target_type="{"auto" if classes else "continuous"}")'
        lines = f"""
from sklearn.base import clone
from sklearn.preprocessing import TargetEncoder

class CrossFitted(TargetEncoder):
    def fit_transform(self, X, y):
        y, fold = {numbered if classes else "y"}, train["{FOLD_COLUMN}"]
        parts = [
            clone(self).fit(X[fold != one], y[fold != one]).transform(X[fold == one])
            for one in fold.unique()
        ]
        self.fit(X, y)
        return pd.concat(parts).loc[X.index]

means = {filled(run, encoder)}
"""
        text = (
            "Each level becomes the mean of the target in its rows. A training row is encoded from "
            "the other folds, so that it cannot see its own target."
        )
        return Code(text, lines, ("(means, CATEGORIES)",))


def _averaged(target: Target) -> tuple[list[str], Floats]:
    """What is averaged: the number, or the classes' indicators, but only the second of two."""
    if target.classes is None:
        return ["mean"], target.values[:, None]
    present = np.unique(target.values)
    present = present[1:] if len(present) == 2 else present
    return [target.classes[code] for code in present], (target.values[:, None] == present) * 1.0


def _encode(
    training: Training, column: str, averaged: list[str], outcomes: Floats, held_out: list[Indices]
) -> tuple[Encoding, Floats]:
    usual = commonest(Counter(training.frame[column].dropna()))
    labels = training.frame[column].fillna(usual).to_numpy(object)
    levels, codes = np.unique(labels, return_inverse=True)

    def means(rows: Indices) -> Floats:
        return _shrunk_means(codes[rows], outcomes[rows], len(levels))

    every_row, cross_fitted = np.arange(len(codes)), np.empty(outcomes.shape)
    for rows in held_out:
        cross_fitted[rows] = means(np.delete(every_row, rows))[codes[rows]]
    names = tuple(f"{column} ({one})" for one in averaged)
    return Encoding(column, names, tuple(levels), means(every_row), usual), cross_fitted


def _shrunk_means(codes: Indices, outcomes: Floats, levels: int) -> Floats:
    """A row for each level, and a last one for a level that these rows lack.

    They are `TargetEncoder`'s, which would have to be fitted once for every class and fold.
    """
    members = membership(codes, levels + 1)
    sizes, overall = members.sum(axis=1)[:, None], outcomes.mean(axis=0)
    with np.errstate(invalid="ignore"):
        means = members @ outcomes / sizes
        within = members @ (outcomes - means[codes]) ** 2 / sizes
        between = outcomes.var(axis=0) * sizes
        weights = between / (between + within)
    return np.asarray(overall + np.nan_to_num(weights * (means - overall)))


STEP = TargetMeans()
