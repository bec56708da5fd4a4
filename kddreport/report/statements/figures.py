"""Captions, alternative texts, and the words inside the figures."""

from kddreport.report.statement import (
    Name,
    Run,
    Share,
    Statement,
    Statements,
    Verbatim,
    passages_of,
    say,
)
from kddreport.report.statements.terms import title_of
from kddreport.results import Axis

passage = passages_of("figures")


@passage
def scree_x(run: Run, shown: int) -> Statement:
    count = len(run.analysis.pca.shares)
    return say(".some" if shown < count else ".all", shown=shown, count=count)


@passage
def scree_cut(run: Run) -> Statement:
    return say(".at", count=run.analysis.pca.retained)


@passage
def scree_alt(run: Run) -> Statement:
    pca = run.analysis.pca
    return say(".shares", first=Share(pca.shares[0]), kept=Share(pca.cumulative[pca.retained - 1]))


@passage
def ranking_x(run: Run) -> Statement:
    selector = run.options.selector
    return say(".score", by=selector, title=title_of("selector", selector))


@passage
def ranking_caption(run: Run, shown: int) -> Statement:
    assert run.analysis.selection is not None
    return say(".all" if shown == len(run.analysis.selection.ranking) else ".some")


@passage
def ranking_alt(run: Run) -> Statement:
    assert run.analysis.selection is not None
    return say(".bars", first=Name(next(iter(run.analysis.selection.ranking))))


@passage
def axis(run: Run, axis: Axis) -> Statement:
    return say("appendix.axis_label", axis.number, axis.share)


def axis_title(run: Run, number: int, share: float) -> Statement:
    own = run.axis_names.get(number)
    key, name = "figures.axis.named" if own else "figures.axis.plain", say("terms.axis", number)
    return say(key, axis=name, text=Verbatim(own or ""), share=Share(share))


@passage
def other_classes(run: Run, count: int) -> Statement:
    return say(".count", count=count)


@passage
def projection_caption(run: Run, shown: int, jittered: bool) -> Statements:
    yield say(".rows", by=run.options.route, rows=say("terms.rows", shown))
    if jittered:
        yield say("figures.jittered")


@passage
def segments_caption(run: Run, shown: int, jittered: bool) -> Statements:
    yield say(".rows", rows=say("terms.rows", shown))
    if jittered:
        yield say("figures.jittered")


@passage
def segments_alt(run: Run) -> Statement:
    return say(".scatter", count=run.options.segments)


@passage
def embedding_name(run: Run) -> str:
    return title_of("embed", run.options.embed or "")


@passage
def embedding_axis(run: Run, number: int) -> Statement:
    return say(".number", name=say("figures.embedding_name"), number=number)


@passage
def embedding_caption(run: Run, shown: int) -> Statement:
    key = ".target" if run.analysis.data.target else ".segments"
    return say(key, name=say("figures.embedding_name"), rows=say("terms.rows", shown))


@passage
def embedding_alt(run: Run) -> Statement:
    return say(".scatter", name=say("figures.embedding_name"))
