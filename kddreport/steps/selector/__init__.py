"""`--selector`: ways to choose which candidate columns to keep."""

import warnings
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from kddreport.core.arrays import Floats, Indices
from kddreport.core.options import Names, Options
from kddreport.errors import InputError
from kddreport.results import Selection
from kddreport.stats.indicators import Design
from kddreport.stats.sampling import thinned
from kddreport.stats.target import Target
from kddreport.steps import Step
from kddreport.training.candidates import Candidates


class Selector(Step, ABC):
    option = "selector"
    needs_target = True

    @abstractmethod
    def select(self, candidates: Candidates, options: Options) -> Selection: ...


@dataclass(frozen=True)
class Ranked:
    scores: Floats
    kept: Indices
    cut: float | None = None
    shortlist: int | None = None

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

    def select(self, candidates: Candidates, options: Options) -> Selection:
        names = candidates.names
        if (options.keep or 0) > len(names):
            raise InputError(
                f"--keep {options.keep} is more than the {len(names)} candidate columns."
            )
        rows = thinned(np.arange(len(candidates.values)), self.most_rows, options.seed)
        design = Design.of(candidates.values[rows], candidates.nominal)
        with warnings.catch_warnings():
            # Rare classes and levels leave constant columns, which score as nothing.
            warnings.simplefilter("ignore")
            result = self.rank(design, candidates.target and candidates.target.take(rows), options)
        kept = set(result.kept.tolist())
        return Selection(
            selector=self.name,
            kept=tuple(names[at] for at in result.kept),
            dropped=tuple(name for at, name in enumerate(names) if at not in kept),
            ranking=ranking(names, result.scores),
            rows=len(rows),
            cut=result.cut,
            shortlist=result.shortlist,
        )


def best(scores: Floats, count: int) -> Indices:
    return np.argsort(-scores, kind="stable")[:count]


def ranking(names: Names, scores: Floats) -> dict[str, float]:
    return {names[at]: float(scores[at]) for at in best(scores, len(scores))}
