"""The appendix on what the reduction does: other planes, models' scores, and each column."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from kddreport.findings.usefulness import WeakPlane
from kddreport.report.statement import (
    Name,
    Run,
    Share,
    Statement,
    Statements,
    listing,
    names,
    passages_of,
    say,
)
from kddreport.results import Finding

if TYPE_CHECKING:
    from kddreport.analysis.scoring import Scores

passage = passages_of("appendix")
MOST_PAIRS = 20


@passage
def better_plane(run: Run, weak: WeakPlane, figure: int) -> Statements:
    first, second = (say("terms.axis", number) for number in weak.better_axes or ())
    yield say(
        ".classes" if run.has_classes else ".number",
        first=first,
        second=second,
        figure=str(figure),
        score=say("terms.score", weak.better_score),
        less=say("terms.score", run.analysis.projection.score),
    )
    yield say(".optimistic")


@passage
def scoring(run: Run, scores: Scores, table: int) -> Statements:
    analysis, prepared = run.analysis, run.analysis.preparation
    yield say(
        ".all_rows" if scores.rows == prepared.rows else ".some_rows",
        table=str(table),
        folds=scores.folds,
        used=scores.rows,
        rows=prepared.rows,
        model=say(".logistic" if scores.classes else ".ridge"),
        tree=say(".pruned" if scores.leaf > 1 else ".full", leaf=scores.leaf),
    )
    if scores.classes:
        yield say(".weighted")
    if 0 < scores.classes < len(prepared.classes or ()):
        yield say(".some_classes", count=scores.classes)
    ran = {
        "preparation": True,
        "selection": analysis.selection,
        "balancing": prepared.balancing,
        "method": True,
    }
    yield say(".refitted", steps=listing(say(f"terms.{one}") for one in ran if ran[one]))
    if prepared.balancing:
        yield say(".balanced")
    if repeats := analysis.finding("duplicate-rows"):
        yield say(".by_chance" if getattr(repeats, "by_chance", False) else ".repeats")
    is_replicated = any(one.sign == "replicates" and one.taken for one in analysis.decisions)
    by: str = "replicates" if is_replicated else analysis.split.method
    if not analysis.split.column:
        by = {"group": "runs", "time": "order"}.get(by, by)
    yield say(".folds", by=by, column=Name(analysis.split.column or ""))
    if (prepared.flags or prepared.categories) and not prepared.encoded_columns:
        yield say(".unencoded")


@passage
def scores_caption(run: Run, scores: Scores) -> Statement:
    return say(".classes" if scores.classes else ".number", chance=Share(scores.chance))


@passage
def scores_header(run: Run) -> Statement:
    return say(".classes" if run.has_classes else ".number")


@passage
def scores_row(run: Run, inputs: str) -> Statement:
    return say(f".{inputs}")


@passage
def comparison(run: Run, scores: Scores) -> Statements:
    task = "classes" if scores.classes else "number"
    verdicts = {
        inputs: (trial.results["linear"].against_all, trial.results["tree"].against_all)
        for inputs, trial in scores.trials.items()
        if inputs != "all"
    }
    if not scores.beats_chance:
        yield say(f".chance_{task}")
    else:
        if set(verdicts.values()) == {("unclear", "unclear")}:
            yield say(".no_change" if "selected" in verdicts else ".no_change_projected")
        else:
            for inputs, (linear, tree) in verdicts.items():
                yield say(f".{linear}_{tree}", columns=say(f".{inputs}"))
        yield say(f".margin_{task}")
    yield say(".yardstick")


@passage
def no_scores(run: Run, reason: str) -> Statement:
    kind = ".few_in_class" if run.has_classes else ".few_rows"
    return say(kind if reason == "few-rows" else ".cannot_refit", by=run.analysis.split.method)


def _columns(key: str, columns: Sequence[str], by: str | None = None) -> Statements:
    """A list with nothing in it is left out."""
    if columns:
        yield say(key, by=by, count=len(columns), columns=names(columns))


@passage
def kept_columns(run: Run) -> Statements:
    return _columns(".list", chosen.kept if (chosen := run.analysis.selection) else ())


@passage
def joint_columns(run: Run) -> Statements:
    return _columns(".list", chosen.joint if (chosen := run.analysis.selection) else ())


@passage
def unrelated_columns(run: Run) -> Statements:
    return _columns(".list", chosen.unrelated if (chosen := run.analysis.selection) else ())


@passage
def redundant_columns(run: Run) -> Statements:
    pairs = run.analysis.selection.redundant if run.analysis.selection else ()
    if len(pairs) > MOST_PAIRS:
        yield say(".many", count=len(pairs))
        ordered = sorted(pairs, key=lambda pair: pair.other)
        for other, group in groupby(ordered, lambda pair: pair.other):
            yield say(".group", other=Name(other), columns=names(pair.column for pair in group))
    elif pairs:
        items = (say(".pair", column=Name(p.column), other=Name(p.other), r=p.r) for p in pairs)
        yield say(".list", count=len(pairs), pairs=listing(items))


@passage
def outranked_columns(run: Run) -> Statements:
    if chosen := run.analysis.selection:
        explained = {*chosen.unrelated, *(pair.column for pair in chosen.redundant)}
        others = [name for name in chosen.dropped if name not in explained]
        yield from _columns(".list", others, chosen.selector)


@passage
def used_columns(run: Run) -> Statements:
    return _columns(".list", () if run.analysis.selection else run.analysis.pca.columns)


@passage
def unencoded_columns(run: Run) -> Statements:
    prepared = run.analysis.preparation
    labels = () if prepared.encoded_columns else prepared.flags + prepared.categories
    return _columns(".weighed" if run.analysis.selection else ".list", labels)


@passage
def left_out_columns(run: Run, role: str, columns: Sequence[str]) -> Statement:
    return say(".list", role=say("terms.role", role, len(columns)), columns=names(columns))


@passage
def skewness(run: Run, table: int) -> Statement:
    return say(".table", table=str(table))


@passage
def skewness_caption(run: Run, shown: int) -> Statements:
    prepared = run.analysis.preparation
    yield say(".sampled" if prepared.streamed_sample else ".all", rows=prepared.streamed_sample)
    if shown < len(prepared.reshaped):
        yield say(".some", shown=shown, count=len(prepared.reshaped))


@passage
def finding_lead(run: Run, finding: Finding) -> Statement:
    return say(f".{finding.code}")


@passage
def finding_columns(run: Run, finding: Finding) -> Statement:
    return say(".list", columns=names(finding.columns))
