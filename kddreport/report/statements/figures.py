"""Captions, alternative texts, and the words inside the figures."""

from kddreport.report.statement import (
    Level,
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

passage = passages_of("figures")


@passage
def scree_x(run: Run, shown: int) -> Statement:
    count = len(run.analysis.pca.shares)
    return say(".some" if shown < count else ".all", shown=shown, count=count)


@passage
def scree_cut(run: Run) -> Statement:
    return say(".at", count=run.analysis.pca.retained)


@passage
def scree_reached(run: Run) -> Statement:
    pca = run.analysis.pca
    share = Share(pca.cumulative[pca.retained - 1])
    return say(".share", cut=say("figures.scree_cut"), share=share)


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
    chosen = run.analysis.selection
    return say(".cut" if chosen and chosen.dropped else ".all_kept")


@passage
def path_caption(run: Run, shown: int) -> Statement:
    search = run.analysis.search
    return say(".redone" if search and search.is_redone else ".rule")


@passage
def path_alt(run: Run) -> Statement:
    selection = run.analysis.selection
    assert selection is not None and selection.search is not None
    first, kept = Name(selection.search.order[0]), len(selection.kept)
    return say(".line", first=first, kept=kept, count=kept + len(selection.dropped))


@passage
def more(run: Run, count: int) -> Statement:
    return say(".rows", count=count)


@passage
def level(run: Run, label: str) -> Level:
    return Level(label)


@passage
def loadings_caption(run: Run) -> Statements:
    yield say(".correlations")
    if not run.analysis.pca.centred:
        yield say(".uncentred")


@passage
def loadings_alt(run: Run) -> Statement:
    numbers = [axis.number for axis in run.analysis.projection.axes if axis.shape != "empty"]
    links = map(run.analysis.pca.by_candidate, numbers)
    leaders = [Name(max(one, key=lambda name: abs(one[name]))) for one in links]
    if len(leaders) == 1:
        return say(".leader", axis=say("terms.axis", numbers[0]), column=leaders[0])
    return say(".leaders", across=leaders[0], up=leaders[1])


@passage
def ranking_alt(run: Run) -> Statement:
    assert run.analysis.selection is not None
    return say(".bars", first=Name(next(iter(run.analysis.selection.ranking))))


def axis_title(run: Run, number: int, share: float) -> Statement:
    own = run.axis_names.get(number)
    key, name = "figures.axis.named" if own else "figures.axis.plain", say("terms.axis", number)
    return say(key, axis=name, text=Verbatim(own or ""), share=Share(share))


@passage
def other_classes(run: Run, count: int) -> Statement:
    return say(".count", count=count)


@passage
def projection_caption(run: Run, shown: int, jittered: bool) -> Statements:
    is_all = shown == run.analysis.preparation.rows
    yield say(".rows", by=(run.options.route, *["all"] * is_all), rows=say("terms.rows", shown))
    if second := run.analysis.second_plane:
        across, up = (say("terms.axis", number) for number in second.axes)
        yield say("figures.second_plane", across=across, up=up)


@passage
def segments_caption(run: Run, shown: int, jittered: bool) -> Statement:
    return say(".rows", rows=say("terms.rows", shown))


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
