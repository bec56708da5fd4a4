"""`--selector`: ways to choose which candidate columns to keep."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from kddreport.core.arrays import Floats, Indices
from kddreport.core.options import Options
from kddreport.errors import InputError
from kddreport.results import Selection
from kddreport.stats.indicators import Design
from kddreport.stats.sampling import thinned
from kddreport.stats.target import Target
from kddreport.steps import Step
from kddreport.training import Training
from kddreport.training.candidates import Candidates


class Selector(Step, ABC):
    option = "selector"
    needs_target = True

    @abstractmethod
    def select(self, candidates: Candidates, options: Options) -> Selection: ...

    def refuse_options(self, options: Options) -> None:
        if options.route == "pca" and not self.gives_way:
            raise InputError(
                "--route pca selects no columns, so --selector has nothing to do. Use --route both."
            )

    def folds(self, candidates: Candidates, options: Options) -> Indices:
        """Each row's fold from 0, or -1 if `select` does not cross-validate on it."""
        return np.full(len(candidates.values), -1)

    def run(self, candidates: Candidates, training: Training) -> Selection:
        options, names = training.options, candidates.names
        if (options.keep or 0) > len(names):
            raise InputError(
                f"--keep {options.keep} is more than the {len(names)} candidate columns."
            )
        forced = tuple(name for name in training.kept_by_user if name in names)
        return self.select(replace(candidates, forced=forced) if forced else candidates, options)


@dataclass(frozen=True)
class Ranked:
    scores: Floats
    kept: Indices
    cut: float | None = None

    @classmethod
    def above(cls, scores: Floats, cut: float, keep: int | None) -> "Ranked":
        """Those that reach the cut, unless `keep` fixes their number or none does."""
        passing = int((scores >= cut).sum())
        if keep or not passing:
            return cls(scores, best(scores, keep or len(scores)))
        return cls(scores, best(scores, passing), cut)


class RankingSelector(Selector):
    """It scores each candidate. A category is scored through its 0/1 columns, as one."""

    most_rows: ClassVar[int] = 20_000

    @abstractmethod
    def rank(self, design: Design, target: Target | None, options: Options) -> Ranked: ...

    def folds(self, candidates: Candidates, options: Options) -> Indices:
        """The rows that are scored make one fold."""
        fold = super().folds(candidates, options)
        fold[thinned(np.arange(len(fold)), self.most_rows, options.seed)] = 0
        return fold

    def select(self, candidates: Candidates, options: Options) -> Selection:
        rows = np.flatnonzero(self.folds(candidates, options) == 0)
        design = Design.of(candidates.values[rows], candidates.nominal)
        with warnings.catch_warnings():
            # Rare classes and levels leave constant columns, which score as nothing.
            warnings.simplefilter("ignore")
            result = self.rank(design, candidates.target and candidates.target.take(rows), options)
        kept = [candidates.names[at] for at in result.kept]
        if options.keep:
            others = [name for name in kept if name not in candidates.forced]
            kept = others[: max(options.keep - len(candidates.forced), 0)]
        selection = selection_of(self, candidates, kept, result.scores)
        return replace(selection, rows=len(rows), cut=result.cut)


def selection_of(
    selector: Selector, candidates: Candidates, chosen: Iterable[str], scores: Floats
) -> Selection:
    """What every selector reports. The user's columns are kept, whatever was chosen."""
    names, kept = candidates.names, dict.fromkeys([*chosen, *candidates.forced])
    return Selection(
        selector=selector.name,
        kept=tuple(kept),
        dropped=tuple(name for name in names if name not in kept),
        ranking={names[at]: float(scores[at]) for at in best(scores, len(scores))},
        rows=len(candidates.values),
        forced=candidates.forced,
    )


def best(scores: Floats, count: int) -> Indices:
    return np.argsort(-scores, kind="stable")[:count]
