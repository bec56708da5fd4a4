"""Forward selection under cross-validation."""

from dataclasses import replace

import numpy as np

from kddreport.core.arrays import Floats, Indices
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
FLATTERY = 0.04  # in R²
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
        tolerance = _tolerance(path, folds)
        has_ground = _has_ground(path, tolerance, candidates)
        is_redone = not has_ground or _flatters(path, tolerance)
        if not has_ground and _starts_surely(path, tolerance, folds, candidates):
            has_ground, is_redone = True, False
        curve = path.redone if is_redone else path.scores
        count = options.keep or (_fewest(curve, tolerance) if has_ground else 0)
        chosen, is_grouped = max(count, len(forced)), candidates.groups is not None
        pairs, first = () if options.keep else candidates.relevance.pairs, path.order[:chosen]
        paired = interacting(columns, nominal, target, first, pairs, folds.fold, is_grouped)
        joint = [at for at in paired if at not in first]
        is_weak, scores = not count and not joint, curve.tolist()
        kept = list(range(len(names))) if is_weak else first + joint
        return replace(
            selection_of(self, candidates, (names[at] for at in kept), path.gains),
            rows=len(columns),
            cut=None if options.keep else tolerance,
            joint=tuple(names[at] for at in joint),
            partners=tuple(names[at] for at in paired if at in first),
            nothing_related=is_weak and (is_grouped or not _tests_find_relations(candidates)),
            shortlist=len(scores) if len(scores) < len(names) else None,
            search=Search(
                order=tuple(names[at] for at in path.order[: len(scores)]),
                scores=tuple(scores),
                chosen=chosen,
                is_redone=is_redone,
                kept_score=float(path.redone[:chosen][-1]) if chosen else 0.0,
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


def _tolerance(path: Path, folds: Folds) -> float:
    luck = (1 - path.redone.max()) / len(folds.rows)  # what one useless term adds
    return round(float(np.clip(luck, *TOLERANCES)), DECIMALS)


def _fewest(scores: Floats, tolerance: float) -> int:
    return 1 + int(np.argmax((scores.max() - scores).round(DECIMALS) <= tolerance))


def _flatters(path: Path, tolerance: float) -> bool:
    """Among many columns and few rows, some go on raising their own score by luck."""
    at = _fewest(path.scores, tolerance) - 1
    is_longer = at >= _fewest(path.redone, tolerance)
    return is_longer and bool(path.scores[at] - path.redone[at] > max(FLATTERY, path.error))


def _has_ground(path: Path, tolerance: float, candidates: Candidates) -> bool:
    """Some set nearly always scores by luck, so its margin or a test must vouch for it."""
    best, errors = path.redone.max(), 2
    # Tests count a subject's rows as independent, and so vouch for less among groups.
    if best <= errors * path.error and _tests_find_relations(candidates):
        errors = int(candidates.groups is not None)
    return bool(best > max(tolerance, errors * path.error))


def _starts_surely(path: Path, tolerance: float, folds: Folds, candidates: Candidates) -> bool:
    """One fold's unlucky choice can sink the score of few rows, though a column is beyond doubt.

    Rows times R² is χ², whose tail is exp(−χ²/2) for the two terms of a number.
    """
    first, count = path.order[0], len(candidates.names)
    has_few_terms = not candidates.nominal[first] or np.ptp(candidates.values[:, first]) == 1
    is_sure = len(folds.rows) * path.gains[first] / 2 > np.log(count * LUCKY_ONE_IN)
    is_tested = has_few_terms and candidates.groups is None and candidates.relevance.can_tell
    return bool(is_tested and is_sure and path.scores[0] > tolerance)


def _tests_find_relations(candidates: Candidates) -> bool:
    relevance = candidates.relevance
    lucky = len(relevance.related) // LUCKY_ONE_IN
    return relevance.can_tell and bool(relevance.related.sum() > lucky)


STEP = Stepwise()
