"""Step 4.1: the route and the selection."""

from kddreport.core.options import Names
from kddreport.report.statement import (
    Amount,
    Name,
    Number,
    Run,
    Statement,
    Statements,
    names,
    passages_of,
    say,
)
from kddreport.report.statements.column_lists import MOST_LISTED, every, is_listed_after
from kddreport.report.statements.components import compresses, takes_measures_only
from kddreport.report.statements.terms import title_of
from kddreport.results import Search, Selection

passage = passages_of("reduction")
SMALL_LOSS, FLATTERED = 0.02, 0.01
TOO_GOOD, TOO_GOOD_TREE = 0.92, 0.96
PREDICTS = 0.05
"""Below this R², to predict as well as all the columns do is no merit."""
UNSTEADY = 0.07
"""With this standard error of the score, other folds often place the cut elsewhere."""
MOST_ROWS = 0.9
"""Of the training rows. A selection that used more goes unremarked."""
FEW_LABELS = 3
"""So few are named where they stay out of the components."""
MOST_KEPT = 10
"""So few kept columns are named on the page even where the appendix names them all."""


@passage
def route(run: Run) -> Statements:
    analysis = run.analysis
    data, prepared, pca = analysis.data, analysis.preparation, analysis.pca
    yield say(
        ".table" if data.target else ".untargeted",
        rows=say(".usable_rows" if data.rows_without_target else ".rows", count=data.rows),
        columns=_candidates(run),
    )
    if prepared.candidates >= prepared.rows:
        yield say(".wide", rows=prepared.rows)
    if prepared.sampling:
        yield say(".sampled")
    labels = prepared.flags + prepared.categories
    if not (chosen := analysis.selection):
        yield say(".build", by=pca.collinearity)
    elif run.options.route == "select":
        yield say(".select", figure=run.figure("projection"))
    elif not chosen.dropped:
        yield say(".none_dropped" if compresses(pca) else ".unreduced")
    else:
        are_few = len(labels) <= FEW_LABELS and not prepared.text
        scope = say(
            ".numeric" if takes_measures_only(run) else ".same",
            by=("named" if prepared.categories else "flags") if are_few else None,
            count=len(pca.columns),
            columns=every(labels),
        )
        yield say(".both", by=_merit(chosen) or pca.collinearity, scope=scope)
        return
    if takes_measures_only(run) and labels and run.brevity.detail:
        yield say(".few_categories" if len(labels) > 1 else ".one_category", count=len(labels))


def _merit(chosen: Selection) -> str | None:
    search = chosen.search
    if not search or chosen.shortlist or search.kept_score < PREDICTS:
        return None
    lead = search.kept_score - search.scores[-1]
    return "no_worse" if lead > SMALL_LOSS else "as_good" if lead > -SMALL_LOSS else None


def _candidates(run: Run) -> Statement:
    prepared = run.analysis.preparation
    count = len(prepared.measures + prepared.flags + prepared.categories)
    if not run.analysis.data.target:
        return say(".columns", count=count + bool(prepared.text))
    return say(".with_text", count=count + 1) if prepared.text else say(".candidates", count=count)


@passage
def selection(run: Run) -> Statements:
    chosen = run.analysis.selection
    assert chosen is not None
    figure = run.figures.get("ranking")
    yield from _rule(run, chosen)
    yield from _exceptions(run, chosen, is_scored=figure is not None)
    is_wide = is_listed_after(run)
    is_named = not is_wide or len(chosen.kept) <= min(MOST_KEPT, run.brevity.names + 5)
    if chosen.dropped:
        key = ".reduced" if figure else ".undrawn"
    else:
        key = ".unreduced" if figure else ".unreduced_undrawn"
    yield say(
        key,
        by="named" if is_named else None,
        before=len(chosen.ranking),
        after=len(chosen.kept),
        columns=every(chosen.kept if is_named else ()),
        figure=str(figure),
    )
    if not is_wide:
        yield from _dropped(chosen)
    elif chosen.dropped:
        is_capped = max(len(chosen.kept), len(chosen.dropped)) > MOST_LISTED
        yield say(".listed_after", by="capped" if is_capped else None, most=MOST_LISTED)
    if chosen.search and (columns := _too_good(run, chosen.search)):
        yield say(".too_good", columns=every(columns))


def _too_good(run: Run, search: Search) -> Names:
    """The few columns that all but give the target, unless a doubt about a leak has been voiced."""
    if any(one.topic == "leak" and not one.taken for one in run.analysis.decisions):
        return ()
    tree = run.analysis.projection.tree
    if run.has_classes:
        return (tree.column,) if tree and tree.score.raw >= TOO_GOOD_TREE else ()
    first = enumerate(search.scores[: min(search.chosen, 3)], 1)
    return next((search.order[:count] for count, score in first if score >= TOO_GOOD), ())


def _stop(run: Run, chosen: Selection, search: Search) -> Statements:
    """The rule for the cut beside the numbers that placed it, as the figure prints them."""
    *fewer, whole = search.scores
    best, error = max(search.scores), Number(search.error, 3)
    if search.chosen > len(search.scores):
        yield say(".past_shortlist", kept=search.chosen)
        return
    if not fewer:
        yield say(".lone", folds=search.folds, score=Number(whole, 3))
        return
    if search.too_weak or not search.chosen:
        by = "joint" if chosen.joint else None
        yield say(".baseless", by=by, folds=search.folds, best=Number(best, 3), error=error)
        return
    score = search.scores[search.chosen - 1]
    if search.chosen == len(search.scores):
        others = say(".with_fewer", score=Number(max(fewer), 3))
    else:
        # The kept columns were chosen on these rows, which must not win them the comparison.
        is_flattered = score - search.kept_score > FLATTERED
        has_best = chosen.cut and best not in (score, whole)
        others = say(
            ".with_both" if len(fewer) == 1 else ".with_all",
            by="redone" if is_flattered else "best" if has_best else None,
            count=len(search.scores),
            score=Number(whole, 3),
            best=Number(best, 3),
            redone=Number(search.kept_score, 3),
        )
    yield say(
        ".first" if run.options.keep else ".fewest",
        cut=Amount(chosen.cut or 0, 2),
        kept=len(chosen.kept),
        folds=search.folds,
        score=Number(score, 3),
        others=others,
    )
    if search.kept_score <= search.error:
        yield say(".chance", error=error)
    elif chosen.cut and chosen.dropped and _is_unsteady(search):
        yield say(".unsteady", error=error)
    elif score < PREDICTS:
        yield say(".weak")


def _is_unsteady(search: Search) -> bool:
    """The second curve decides only where the first would have kept more."""
    return search.error >= UNSTEADY or search.is_redone


def _rule(run: Run, chosen: Selection) -> Statements:
    selector, kept, rows = chosen.selector, len(chosen.kept), run.analysis.preparation.rows
    search = chosen.search
    goal = "ranks" if search and search.on_ranks else "number"
    by = selector if run.has_classes else (f"{selector}_{goal}", selector)
    cut, title = Amount(chosen.cut or 0, 2), title_of("selector", selector)
    model = say(".regression", by="squares" if run.analysis.preparation.measures else None)
    yield say(".rule", by=by, title=title, kept=kept, model=model)
    if chosen.shortlist:
        yield say(".shortlist", count=chosen.shortlist)
    if search:
        yield from _stop(run, chosen, search)
    if chosen.cut:
        yield say(".cut", by=selector, cut=cut)
    elif run.options.keep:
        yield say(".top", by=selector, kept=kept)
    if run.brevity.detail:
        yield say(".remark", by=selector)
    if chosen.rows < MOST_ROWS * rows and run.brevity.detail > 1:
        yield say(".rows", used=chosen.rows, rows=rows)


def _exceptions(run: Run, chosen: Selection, is_scored: bool) -> Statements:
    """Wherever the outcome is not what the rule alone would give."""
    if not is_scored:
        yield say(
            ".unscored", by=chosen.selector, units=say("terms.units", by=run.analysis.split.method)
        )
    elif chosen.nothing_related and not chosen.search:
        yield too_few(".too_few") if run.analysis.preparation.too_few else say(".nothing_related")
    if chosen.joint:
        by = "partners" if chosen.partners else chosen.selector
        yield say(".joint", by=by, columns=names(chosen.joint, 3), others=names(chosen.partners, 3))
    if chosen.forced:
        yield say(".forced", columns=names(chosen.forced))


def _dropped(chosen: Selection) -> Statements:
    explained = {*chosen.unrelated, *(pair.column for pair in chosen.redundant)}
    if others := [name for name in chosen.dropped if name not in explained]:
        search = chosen.search
        is_sure = search and chosen.cut and not (chosen.shortlist or search.is_redone)
        yield say(".add_little" if is_sure else ".dropped", columns=every(others))
    if chosen.unrelated:
        yield say(".unrelated", columns=every(chosen.unrelated))
    if pairs := chosen.redundant:
        yield say(
            ".repeats" if len(pairs) == 1 else ".redundant",
            columns=every(pair.column for pair in pairs),
            other=Name(pairs[0].other),
            r=pairs[0].r,
        )


def too_few(key: str) -> Statement:
    return say(key, reason=say("reduction.too_few_rows"))


@passage
def too_few_rows(run: Run) -> Statement:
    prepared = run.analysis.preparation
    return say(
        f".{prepared.too_few}",
        by="distinct" if prepared.checked_rows < prepared.rows else None,
        rows=prepared.checked_rows,
        columns=prepared.candidates,
    )
