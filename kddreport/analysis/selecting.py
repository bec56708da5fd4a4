"""Choose which candidate columns to keep."""

import warnings
from dataclasses import dataclass

import numpy as np

from kddreport.analysis.training import Levels, thinned
from kddreport.core.arrays import Floats, Mask
from kddreport.core.options import Names, Options
from kddreport.errors import InputError
from kddreport.results import Pair, Selection
from kddreport.stats.relevance import Relevance
from kddreport.stats.selection import select
from kddreport.stats.selectors import SELECTORS, Design, Ranked, TargetedDesign, by_variance
from kddreport.stats.target import Target


@dataclass(frozen=True)
class Candidates:
    """Numeric columns, then flags and categories as codes, for some training rows."""

    names: Names
    values: Floats
    nominal: Mask

    @classmethod
    def of(cls, levels: Levels, names: Names, numeric: Floats) -> "Candidates":
        values = np.column_stack([numeric, *(codes for codes, _ in levels.values())])
        nominal = np.arange(values.shape[1]) >= len(names)
        return cls(names + tuple(levels), values, nominal)


def filtered(candidates: Candidates, relevance: Relevance, correlation: Floats | None) -> Selection:
    names = candidates.names
    result = select(candidates.values, candidates.nominal, relevance, correlation)
    kept = set(result.kept)
    return Selection(
        selector="filter",
        kept=tuple(names[at] for at in sorted(kept)),
        dropped=tuple(name for at, name in enumerate(names) if at not in kept),
        ranking=_ranking(names, relevance.strength),
        rows=len(candidates.values),
        unrelated=tuple(names[at] for at in result.unrelated),
        redundant=tuple(Pair(names[at], names[of], float(r)) for at, of, r in result.redundant),
        joint=tuple(
            names[at]
            for at in sorted(kept)
            if relevance.partner[at] >= 0 or at in relevance.conditional
        ),
        nothing_related=result.fallback,
    )


def ranked(candidates: Candidates, target: Target | None, options: Options) -> Selection:
    names = candidates.names
    if (options.keep or 0) > len(names):
        raise InputError(f"--keep {options.keep} is more than the {len(names)} candidate columns.")
    _, most_rows = SELECTORS[options.selector]
    rows = thinned(np.arange(len(candidates.values)), most_rows, options.seed)
    design = Design.of(candidates.values[rows], candidates.nominal)
    if target is None:
        result = by_variance(design, options.keep)
    else:
        result = _against(target.take(rows), design, options)
    kept = set(result.kept.tolist())
    return Selection(
        selector=options.selector,
        kept=tuple(names[at] for at in result.kept),
        dropped=tuple(name for at, name in enumerate(names) if at not in kept),
        ranking=_ranking(names, result.scores),
        rows=len(rows),
        cut=result.cut,
        shortlist=result.shortlist,
    )


def _against(target: Target, design: Design, options: Options) -> Ranked:
    largest_group = np.bincount(target.values).max() if target.classes else len(target.values) // 2
    if options.selector == "stepwise" and largest_group < 5:
        raise InputError("There are too few rows to cross-validate a stepwise search. Use kbest.")
    rank, _ = SELECTORS[options.selector]
    with warnings.catch_warnings():
        # Rare classes and levels leave some folds with constant columns, which score as nothing.
        warnings.simplefilter("ignore")
        return rank(
            TargetedDesign(design.matrix, design.owners, target, options.seed), options.keep
        )


def _ranking(names: Names, scores: Floats) -> dict[str, float]:
    return {names[at]: float(scores[at]) for at in np.argsort(-scores, kind="stable")}
