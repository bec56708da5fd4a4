"""Step 4.1: the components, their collinearity, and how many are kept."""

from kddreport.core.arrays import Floats
from kddreport.findings.components import KaiserBorderline
from kddreport.report.statement import (
    Name,
    Number,
    Run,
    Share,
    Statement,
    Statements,
    listing,
    passages_of,
    say,
)
from kddreport.report.statements.terms import other_criteria, rivals, weighting
from kddreport.results import Components
from kddreport.stats.axes import COMPRESSIBLE, Overlap
from kddreport.stats.factors import Factors
from kddreport.steps.encode.famd import POOL

passage = passages_of("reduction")
CLOSE_PAIR = 0.5
"""A pair so close is named even where the columns as a whole share little."""
BEYOND_CHANCE = 15
"""The χ² of one pair, from which a reader's own test would find it."""
FEW_ROWS_EACH = 5
"""With fewer rows a dimension, chance alone visibly tilts the scree plot."""
NEAR_COPIES = 0.9
"""A pair so close is named as a source of moderate collinearity."""
NEAR_MISS = 0.005
"""So little below the threshold, another sample could well keep one component fewer."""


def compresses(pca: Components) -> bool:
    return pca.retained < len(set(pca.sources))


def _has_few_rows(run: Run, overlap: Overlap) -> bool:
    return run.analysis.preparation.rows < FEW_ROWS_EACH * overlap.dimensions


def _has_real_pair(run: Run) -> bool:
    pair = run.analysis.pca.closest
    return bool(pair and pair.strength**2 * run.analysis.preparation.rows >= BEYOND_CHANCE)


def _is_at_chance(run: Run, overlap: Overlap) -> bool:
    # Beside a close pair, "34 columns carry 34.0" would read as no correlation at all.
    is_whole = round(overlap.independent, 1) == overlap.dimensions and _is_local(run)
    return is_whole or (
        overlap.is_chance and (_has_few_rows(run, overlap) or not _has_real_pair(run))
    )


def _is_local(run: Run) -> bool:
    pca = run.analysis.pca
    is_close = pca.closest is not None and abs(pca.closest.strength) >= CLOSE_PAIR
    return pca.collinearity == "little" and is_close and _has_real_pair(run)


def takes_measures_only(run: Run) -> bool:
    prepared, columns = run.analysis.preparation, run.analysis.pca.columns
    return columns == prepared.measures and 1 < len(columns) < prepared.candidates


@passage
def components(run: Run) -> Statements:
    pca = run.analysis.pca
    kept, count, figure = pca.retained, len(pca.shares), run.figure("scree")
    if len(pca.columns) == 1:
        yield say(".lone", column=Name(pca.sources[0]), figure=figure, share=Share(1))
        return
    prepared, chosen = run.analysis.preparation, run.analysis.selection
    # The route has said that the candidates go in or, beside a selection, the numeric ones.
    is_said = len(set(pca.sources)) == prepared.candidates or bool(weighting(run.analysis))
    is_said |= bool(chosen and chosen.dropped) and takes_measures_only(run)
    if pca.factors or prepared.products or not is_said:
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
            leading=say("reduction.leading", pca.shares, max(kept, 2) if run.brevity.detail else 2),
        )
    yield say("reduction.collinearity")
    yield say("reduction.retention")
    if pca.factors:
        yield from _factors(run, pca.factors)
    if not compresses(pca):
        sources = len(set(pca.sources))
        by = "expanded" if count > sources and prepared.encoded_columns else None
        yield say(".no_fewer", by=by, kept=kept, count=sources)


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
    return say(".prepared", count=len(columns))


@passage
def leading(run: Run, shares: Floats, count: int) -> Statement:
    items = listing(
        say(".share", axis=say("terms.axis", number), share=Share(share))
        for number, share in enumerate(shares[: min(count, 3)], 1)
    )
    return say(".shares", shares=items)


@passage
def collinearity(run: Run) -> Statements:
    pca, prepared = run.analysis.pca, run.analysis.preparation
    overlap, pair = pca.overlap, pca.closest
    closest, values = abs(pair.strength) if pair else 0, {}
    if pair:
        strength = say(".strength", by=pair.kind, value=pair.strength)
        if any(f"{name}={POOL}" in pca.columns for name in (pair.column, pair.other)):
            strength = say(".pooled", strength=strength)
        values = {"column": Name(pair.column), "other": Name(pair.other), "strength": strength}
    is_local = _is_local(run)
    if overlap:
        is_at_chance = _is_at_chance(run, overlap)
        key = ".local" if is_local else ".diffuse" if overlap.is_diffuse else f".{pca.collinearity}"
        acting = say(
            ".acting",
            by=None if overlap.dimensions == len(set(pca.sources)) else "expanded",
            count=overlap.dimensions,
            independent=Number(overlap.independent, 1),
        )
        yield say(
            key,
            by="chance" if is_at_chance else None,
            acting=acting,
            moderate=Number(overlap.moderate_up_to, 1),
            least=Number(overlap.strong_up_to + 0.1, 1),
            strong=Number(overlap.strong_up_to, 1),
            half=Share(overlap.first_half),
            compressible=Share(COMPRESSIBLE, 0),
            **values,
        )
        is_counted = not (overlap.is_diffuse or is_at_chance)
        is_tilted = _has_few_rows(run, overlap) and pca.collinearity != "strong"
        if is_counted and (is_tilted or run.brevity.detail > 1):
            yield say(".counted")
    else:
        yield say(".unjudged", by=None if prepared.text else run.options.scale)
    if pca.collinearity == "moderate" and closest >= NEAR_COPIES:
        yield say(".source", by=None, **values)
    elif pair and not is_local and (not overlap or run.brevity.detail > 1):
        is_all = len(set(pca.sources)) == prepared.candidates or pair.kind != "measures"
        if pca.columns == prepared.measures and len(pca.columns) == 2:
            yield say(".only_pair", r=pair.strength)
        else:
            yield say(".pair", by="all" if is_all else None, **values)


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
        short = pca.cumulative[count - 2] if count > 1 else 0
        if options.criterion == "cumulative" and 0.0005 < options.threshold - short <= NEAR_MISS:
            yield say(".near_miss", share=Share(short))
    if run.brevity.detail:
        yield _other_criteria(run)
    near = run.analysis.finding(KaiserBorderline.code)
    is_cited = run.brevity.detail or options.criterion == "kaiser"
    if isinstance(near, KaiserBorderline) and near.is_near_cut and is_cited:
        axis = say("terms.axis", near.component)
        yield say(".borderline", axis=axis, eigenvalue=Number(near.eigenvalue, 3))


def _other_criteria(run: Run) -> Statement:
    others = [
        say(
            ".rival" if count else ".rival_none",
            criteria=listing(say("terms.criterion", code) for code in codes),
            count=count,
        )
        for count, codes in rivals(run).items()
    ]
    if others:
        return say(".rivals", rivals=listing(others))
    criteria = (say("terms.criterion", code) for code in other_criteria(run))
    return say(".agree", criteria=listing(criteria))
