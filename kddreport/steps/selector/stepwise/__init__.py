"""Forward selection under cross-validation."""

from dataclasses import replace

import numpy as np

from kddreport.core.arrays import Indices
from kddreport.core.options import Options
from kddreport.errors import InputError
from kddreport.results import Search, Selection
from kddreport.stats.forward import DECIMALS, Path, forward_selection
from kddreport.stats.interactions import interacting
from kddreport.stats.terms import has_extremes, ranked
from kddreport.stats.validation import Folds
from kddreport.steps.notebook import Code, FittedRun
from kddreport.steps.selector import Selector, selection_of
from kddreport.steps.selector.stepwise import cell
from kddreport.training.candidates import Candidates

MOST_ROWS = 10_000
MOST_CELLS = 2_000_000
ROWS_IF_WIDE = 2_000
LUCKY_ONE_IN = 50  # columns may pass a test by chance
TOLERANCES = 0.002, 0.01  # the least and the most R² that is given up for fewer columns


class Stepwise(Selector):
    title = "forward selection"
    gives_way = True

    def folds(self, candidates: Candidates, options: Options) -> Indices:
        fold = super().folds(candidates, options)
        if folds := _folds(candidates, options):
            fold[folds.rows] = folds.fold
        return fold

    def select(self, candidates: Candidates, options: Options) -> Selection:
        names, forced = candidates.names, candidates.forced
        folds = _folds(candidates, options)
        if folds is None:
            if options.keep:
                raise InputError(
                    "There are too few rows or groups to cross-validate a stepwise search. "
                    "Leave out --keep, or use --selector kbest."
                )
            return selection_of(self, candidates, names, np.zeros(len(names)))

        on_ranks = has_extremes(folds.target)
        target = ranked(folds.target) if on_ranks else folds.target
        columns, nominal = candidates.values[folds.rows], candidates.nominal
        start = [names.index(name) for name in forced]
        path = forward_selection(columns, nominal, target, folds.fold, start)
        count, tolerance = (options.keep, None) if options.keep else _cut(path, candidates, folds)
        chosen, is_grouped = max(count, len(forced)), candidates.groups is not None
        pairs, first = () if options.keep else candidates.relevance.pairs, path.order[:chosen]
        paired = interacting(columns, nominal, target, first, pairs, folds.fold, is_grouped)
        joint = [at for at in paired if at not in first]
        is_weak, scores = not count and not joint, path.scores.tolist()
        kept = list(range(len(names))) if is_weak else first + joint
        return replace(
            selection_of(self, candidates, (names[at] for at in kept), path.gains),
            rows=len(columns),
            cut=tolerance,
            joint=tuple(names[at] for at in joint),
            partners=tuple(names[at] for at in paired if at in first),
            nothing_related=is_weak and (is_grouped or not _tests_find_relations(candidates)),
            shortlist=len(scores) if len(scores) < len(names) else None,
            search=Search(
                order=tuple(names[at] for at in path.order[: len(scores)]),
                scores=tuple(scores),
                chosen=chosen,
                kept_score=scores[:chosen][-1] if chosen else 0.0,
                error=path.error,
                folds=int(folds.fold.max()) + 1,
                on_ranks=on_ranks,
                too_weak=is_weak,
            ),
        )

    def scikit_learn(self, run: FittedRun) -> Code:
        return cell.in_scikit_learn(run)

    def spark(self, run: FittedRun) -> Code:
        return cell.on_spark(run)


def _folds(candidates: Candidates, options: Options) -> Folds | None:
    assert candidates.target is not None
    rows = int(np.clip(MOST_CELLS // len(candidates.names), ROWS_IF_WIDE, MOST_ROWS))
    return Folds.stratified(candidates.target, options.seed, candidates.groups, rows)


def _cut(path: Path, candidates: Candidates, folds: Folds) -> tuple[int, float]:
    """How many columns to keep, or 0 if the scores are no ground to choose; and the tolerance."""
    best = path.scores.max()
    luck = (1 - best) / len(folds.rows)  # what one useless term adds
    tolerance = round(float(np.clip(luck, *TOLERANCES)), DECIMALS)
    # Some set nearly always scores by luck, so its margin or a test must vouch for it.
    # Tests count a subject's rows as independent, and so vouch for less among groups.
    errors = 2
    if best <= errors * path.error and _tests_find_relations(candidates):
        errors = int(candidates.groups is not None)
    if best <= max(tolerance, errors * path.error):
        return 0, tolerance
    return 1 + int(np.argmax((best - path.scores).round(DECIMALS) <= tolerance)), tolerance


def _tests_find_relations(candidates: Candidates) -> bool:
    relevance = candidates.relevance
    lucky = len(relevance.related) // LUCKY_ONE_IN
    return relevance.can_tell and bool(relevance.related.sum() > lucky)


STEP = Stepwise()
