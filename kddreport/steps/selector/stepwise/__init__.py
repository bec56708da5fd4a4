"""Forward selection under cross-validation."""

from dataclasses import replace

import numpy as np

from kddreport.core.arrays import Floats, Indices
from kddreport.core.options import Names, Options
from kddreport.errors import InputError
from kddreport.results import Comparison, Search, Selection
from kddreport.stats.forward import Path, forward_selection
from kddreport.stats.interactions import interacting
from kddreport.stats.validation import Folds
from kddreport.steps.notebook import Code, FittedRun
from kddreport.steps.selector import Selector, selection_of
from kddreport.steps.selector.stepwise import cell
from kddreport.training.candidates import Candidates

MOST_ROWS = 10_000
MOST_CELLS = 2_000_000
ROWS_IF_WIDE = 2_000
LUCKY_ONE_IN = 50  # columns may pass a test by chance
NEGLIGIBLE = 0.02  # a difference in R²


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

        columns, start = candidates.values[folds.rows], [names.index(name) for name in forced]
        path = forward_selection(
            columns, candidates.nominal, folds.target, folds.fold, options.keep, start
        )
        search = _search(path, names)
        kept, joint = search.order[: search.chosen], Names()
        is_baseless = False
        if not options.keep:
            joint = _joint(candidates, folds, path)
            is_baseless = not joint and not _beats_chance(path, candidates)
        return replace(
            selection_of(self, candidates, names if is_baseless else kept + joint, path.gains),
            rows=len(folds.rows),
            cut=None if options.keep else path.cut,
            joint=joint,
            nothing_related=is_baseless,
            shortlist=path.shortlist,
            search=search,
        )

    def scikit_learn(self, run: FittedRun) -> Code:
        return cell.in_scikit_learn(run)

    def spark(self, run: FittedRun) -> Code:
        return cell.on_spark(run)


def _folds(candidates: Candidates, options: Options) -> Folds | None:
    assert candidates.target is not None
    rows = int(np.clip(MOST_CELLS // len(candidates.names), ROWS_IF_WIDE, MOST_ROWS))
    return Folds.stratified(candidates.target, options.seed, candidates.groups, rows)


def _search(path: Path, names: Names) -> Search:
    lead = path.kept_by_fold - path.all_by_fold
    comparison: Comparison = "same"
    if abs(lead.mean()) > NEGLIGIBLE:
        comparison = "higher" if lead.mean() > 0 else "lower"
    return Search(
        order=tuple(names[at] for at in path.order),
        scores=tuple(path.scores),
        chosen=path.chosen,
        repeats=tuple(names[at] for at in path.repeats),
        folds=len(lead),
        penalty=path.penalty,
        kept_score=float(path.kept_by_fold.mean()),
        all_score=float(path.all_by_fold.mean()),
        comparison=comparison,
    )


def _joint(candidates: Candidates, folds: Folds, path: Path) -> Names:
    fold = None if candidates.groups is None else folds.fold
    columns, chosen = candidates.values[folds.rows], path.order[: path.chosen]
    pairs = candidates.relevance.pairs
    found = interacting(columns, candidates.nominal, folds.target, chosen, pairs, fold)
    return tuple(candidates.names[at] for at in found)


def _beats_chance(path: Path, candidates: Candidates) -> bool:
    """Some column nearly always gains by luck, so the honest score or a test must vouch for it."""
    if not path.chosen:
        return False
    if path.kept_by_fold.mean() > 2 * _standard_error(path.kept_by_fold):
        return True
    if candidates.groups is not None and path.kept_by_fold.mean() <= 0:
        return False  # The tests take every row for independent, and these are not.
    related = candidates.relevance.related
    return candidates.relevance.can_tell and bool(related.sum() > len(related) // LUCKY_ONE_IN)


def _standard_error(by_fold: Floats) -> float:
    return float(by_fold.std(ddof=1) / np.sqrt(len(by_fold)))


STEP = Stepwise()
