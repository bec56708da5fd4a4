"""Step 4.1: the route, the selection and the components."""

from kddreport.core.arrays import Floats
from kddreport.findings.components import KaiserBorderline
from kddreport.report.statement import (
    Amount,
    Name,
    Number,
    Run,
    Share,
    Statement,
    Statements,
    listing,
    names,
    passages_of,
    say,
)
from kddreport.report.statements.terms import left_out, rivals, title_of
from kddreport.results import Selection
from kddreport.stats.factors import Factors

passage = passages_of("reduction")


@passage
def route(run: Run) -> Statements:
    analysis = run.analysis
    data, prepared = analysis.data, analysis.preparation
    aside = [
        say(".aside", columns=names(columns, 3), role=say("terms.role", role, len(columns)))
        for role, columns in left_out(analysis).items()
    ]
    yield say(
        ".table" if data.target else ".untargeted",
        by="aside" if aside else None,
        rows=say(".usable_rows" if data.rows_without_target else ".rows", count=data.rows),
        columns=_candidates(run),
        aside=listing(aside),
    )
    if prepared.sampling:
        yield say(".sampled")
    if not analysis.selection:
        yield say(".build")
    elif run.options.route == "select":
        yield say(".select", figure=run.figure("projection"))
    else:
        yield say(".both" if analysis.selection.dropped else ".none_dropped")
    if len(analysis.pca.columns) >= prepared.rows:
        yield say(".wide", columns=len(analysis.pca.columns), rows=prepared.rows)
    elif pair := analysis.pca.strongest_pair:
        yield say(
            ".only_pair" if len(prepared.measures) == 2 else ".pair",
            by="transformed" if prepared.reshaped else None,
            column=Name(pair.column),
            other=Name(pair.other),
            r=pair.r,
        )


def _candidates(run: Run) -> Statement:
    prepared = run.analysis.preparation
    measures, labels = len(prepared.measures), len(prepared.flags + prepared.categories)
    if prepared.text:
        return say(".with_text", count=measures + labels + 1)
    kind = ".mixed" if measures and labels else ".numeric" if measures else ".categorical"
    return say(kind, count=measures + labels, measures=measures, labels=labels)


@passage
def selection(run: Run) -> Statements:
    chosen, prepared = run.analysis.selection, run.analysis.preparation
    assert chosen is not None
    selector, kept, count = chosen.selector, len(chosen.kept), len(chosen.ranking)
    yield say(
        ".rule",
        by=selector if run.has_classes else (f"{selector}_number", selector),
        title=title_of("selector", selector),
        kept=kept,
    )
    if chosen.shortlist:
        yield say(".shortlist", count=chosen.shortlist)
    if chosen.cut:
        yield say(".cut", by=selector, cut=Amount(chosen.cut, 2))
    else:
        yield say(".top", by=selector, kept=kept)
    yield say(".remark", by=selector)
    yield from _grounds(run, chosen)
    if chosen.rows < prepared.rows:
        is_sample = chosen.rows < prepared.checked_rows or prepared.checks_sampled
        kind = ".sampled" if is_sample or prepared.streamed_sample else ".distinct"
        yield say(kind, rows=chosen.rows)
    figure = run.figures.get("ranking")
    yield say(
        ".reduced" if chosen.dropped else ".unreduced",
        by="drawn" if figure else None,
        before=count,
        after=kept,
        figure=str(figure),
    )
    if chosen.dropped and (figure or kept <= 3):
        yield say(".kept", columns=names(chosen.kept, 5))
    if len(chosen.dropped) > len(chosen.unrelated) + len(chosen.redundant):
        yield say(".dropped", columns=names(chosen.dropped))


def _grounds(run: Run, chosen: Selection) -> Statements:
    prepared = run.analysis.preparation
    if prepared.too_few:
        yield too_few(run, ".too_few", chosen.selector)
    elif chosen.nothing_related:
        yield say(".nothing_related", r=prepared.detectable_r)
    elif chosen.unrelated:
        columns = names(chosen.unrelated)
        yield say(".unrelated", columns=columns, rows=chosen.rows, r=prepared.detectable_r)
    if chosen.joint:
        yield say(".joint", columns=names(chosen.joint, 3))
    if pairs := chosen.redundant:
        yield say(
            ".repeats" if len(pairs) == 1 else ".redundant",
            columns=names(pair.column for pair in pairs),
            other=Name(pairs[0].other),
            r=pairs[0].r,
        )


def too_few(run: Run, key: str, by: str | None = None) -> Statement:
    return say(key, by=by, reason=say("reduction.too_few_rows"))


@passage
def too_few_rows(run: Run) -> Statement:
    prepared = run.analysis.preparation
    return say(
        f".{prepared.too_few}",
        by="distinct" if prepared.checked_rows < prepared.rows else None,
        rows=prepared.checked_rows,
        columns=prepared.candidates,
    )


@passage
def components(run: Run) -> Statements:
    pca = run.analysis.pca
    kept, count, figure = pca.retained, len(pca.shares), run.figure("scree")
    yield say(".ran", inputs=say("reduction.inputs"), figure=figure)
    yield say(".centring", by=run.options.scale)
    if not pca.factors:
        yield say(
            ".one" if kept == 1 else ".several" if kept < count else ".all",
            figure=figure,
            kept=kept,
            count=count,
            share=Share(pca.cumulative[kept - 1]),
            second=Share(pca.shares[1]),
            second_axis=say("terms.axis", 2),
            leading=say("reduction.leading", pca.shares, max(kept, 2)),
        )
    yield say("reduction.collinearity")
    yield say("reduction.retention")
    if pca.factors:
        yield from _factors(run, pca.factors)


def _factors(run: Run, factors: Factors) -> Statements:
    pca, shared = run.analysis.pca, factors.communalities
    wanted = run.options.components or pca.by_criterion[run.options.criterion]
    if wanted != pca.retained:
        yield say(".raised" if wanted < pca.retained else ".lowered", kept=pca.retained)
    yield say(
        ".factors" if factors.converged else ".unconverged",
        kept=pca.retained,
        share=Share(factors.shares.sum()),
        leading=say("reduction.leading", factors.shares, pca.retained),
    )
    yield say(
        ".heywood" if factors.is_heywood else ".communalities",
        least=shared.min(),
        lowest=Name(pca.columns[shared.argmin()]),
        most=shared.max(),
        highest=Name(pca.columns[shared.argmax()]),
    )


@passage
def inputs(run: Run) -> Statement:
    prepared, columns = run.analysis.preparation, run.analysis.pca.columns
    if columns == prepared.measures:
        return say(".both" if len(columns) == 2 else ".numeric", count=len(columns))
    return say(".encoded" if len(prepared.measures) < 2 else ".prepared", count=len(columns))


@passage
def leading(run: Run, shares: Floats, count: int) -> Statement:
    items = listing(
        say(".share", axis=say("terms.axis", number), share=Share(share))
        for number, share in enumerate(shares[: min(count, 3)], 1)
    )
    return say(".shares", shares=items)


@passage
def collinearity(run: Run) -> Statement:
    pca = run.analysis.pca
    if pca.collinearity:
        return say(f".{pca.collinearity}", times=Number(pca.shares[0] * len(pca.shares), 1))
    return say(".unjudged", by=None if run.analysis.preparation.text else run.options.scale)


@passage
def retention(run: Run) -> Statements:
    options, pca = run.options, run.analysis.pca
    count = pca.by_criterion[options.criterion]
    if options.components:
        yield say(".fixed", count=options.components)
    else:
        if count:
            outcome = ".keeps" if count == pca.retained else ".suggests"
        else:
            outcome = ".first_only" if pca.retained == 1 else ".none"
        threshold = Share(options.threshold, None)
        rule = say(f".{options.criterion}", by=options.scale, threshold=threshold)
        yield say(outcome, rule=rule, count=count)
    others = [
        say(
            ".rival" if count else ".rival_none",
            criteria=listing(say("terms.criterion", code) for code in codes),
            count=count,
        )
        for count, codes in rivals(run).items()
    ]
    if others:
        yield say(".rivals", rivals=listing(others))
    else:
        yield say(".four_agree" if options.components else ".three_agree")
    near = run.analysis.finding(KaiserBorderline.code)
    if isinstance(near, KaiserBorderline) and near.is_near_cut:
        axis = say("terms.axis", near.component)
        yield say(".borderline", axis=axis, eigenvalue=Number(near.eigenvalue, 3))
