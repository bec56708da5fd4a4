"""The paragraphs of the methods that a student can add."""

from kddreport.report.statement import (
    Level,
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
from kddreport.report.statements import decisions
from kddreport.report.statements.column_lists import is_listed_after
from kddreport.report.statements.terms import title_of, weighting
from kddreport.results import Resampling

passage = passages_of("methods")


@passage
def sampling(run: Run) -> Statements:
    sample = run.analysis.preparation.sampling
    assert sample is not None
    column = Name(sample.column or "")
    yield say(f".{sample.method}", before=sample.before, after=sample.after, column=column)
    yield from _class_shares(sample)
    yield say(".scope")
    yield say(".engine", by=run.options.engine)


def _class_shares(change: Resampling) -> Statements:
    if change.classes_before and change.classes_after:
        shares = (
            say(
                "methods.class_share",
                label=Level(label),
                before=Share(count / change.before),
                after=Share(change.classes_after[label] / change.after),
            )
            for label, count in change.classes_before.items()
        )
        yield say("methods.class_shares", shares=listing(shares, 5, gives_way=True))


@passage
def preparation(run: Run) -> Statements:
    prepared, options = run.analysis.preparation, run.options
    yield from decisions.about_columns(run)
    if not run.analysis.selection and is_listed_after(run):
        yield say(".listed_after")
    # A repeated run is given these options and decides nothing, yet must read the same.
    if prepared.reshaped and options.long_tail is not None:
        yield from decisions.logged(run)
    elif reshaped := prepared.reshaped:
        title = title_of("transform", options.transform)
        yield say(".transformed", by=options.transform, title=title, count=len(reshaped))
        if prepared.shifted:
            yield say(".shifted")
        changes = listing(
            say(".change", column=Name(one.column), before=one.skew_before, after=one.skew_after)
            for one in reshaped[:3]
        )
        yield say(".examples" if len(reshaped) > 3 else ".changes", changes=changes)
    elif options.long_tail is None:
        yield say(".untransformed", by=options.transform)
    if options.polynomial:
        yield say(".polynomial", degree=options.polynomial, count=prepared.products)
    if text := prepared.text:
        column, share = Name(text.column), Share(text.share)
        yield say(".text", column=column, words=text.terms, topics=text.topics, share=share)
    if weighting(run.analysis):
        yield from decisions.weighted(run)
    elif prepared.encoded_columns:
        yield say(
            ".encoded",
            by=prepared.encoding,
            title=title_of("encode", prepared.encoding),
            columns=names(prepared.flags + prepared.categories, 4),
            count=prepared.encoded_columns,
        )
    elif options.encode != "none":
        yield say(".unencoded")
    if balanced := prepared.balancing:
        sampler = say(".sampler", by=balanced.method, title=title_of("balance", balanced.method))
        yield say(".balanced", sampler=sampler, before=balanced.before, after=balanced.after)
        yield from _class_shares(balanced)
        yield say(".balanced_scope")


@passage
def segments(run: Run) -> Statements:
    analysis, found = run.analysis, run.analysis.segments
    assert found is not None
    yield say(
        ".sampled" if analysis.preparation.streamed_sample else ".found",
        axes=say(".axes" if analysis.pca.retained > 1 else ".axis", count=analysis.pca.retained),
        count=len(found.sizes),
        figure=run.figure("segments"),
        largest=found.sizes[0],
        smallest=found.sizes[-1],
    )
    yield say(f".{found.separation}", silhouette=found.silhouette)
    yield say(".differ", columns=names(list(found.centres)[:2]))
    if analysis.data.target is None:
        main = max(analysis.projection.axes, key=lambda axis: axis.explained)
        yield say(".carrier", axis=say("terms.axis", main.number), share=Share(main.explained))
        yield say("axes.meanings")


@passage
def segment(run: Run, number: int) -> Statement:
    return say(".name", number=number)


@passage
def centres_caption(run: Run, shown: int) -> Statement:
    assert run.analysis.segments is not None
    return say(".some" if shown < len(run.analysis.segments.centres) else ".all", shown=shown)


@passage
def embedding(run: Run, neighbours: int, axes: int) -> Statements:
    setting = say(".setting", by=run.options.embed, count=neighbours)
    name, figure = say("figures.embedding_name"), run.figure("embedding")
    yield say(".map", figure=figure, name=name, setting=setting, axes=axes)
    yield say(".caution")
