"""The appendix on the components: adequacy, their number, loadings and reconstruction."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from kddreport.core.arrays import Floats
from kddreport.report.statement import (
    Amount,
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
from kddreport.report.statements.figures import axis_title
from kddreport.report.statements.terms import axes, has_singular_values
from kddreport.results import Components

if TYPE_CHECKING:
    from kddreport.analysis.diagnostics import Loadings, Reconstruction
    from kddreport.stats.adequacy import Adequacy
    from kddreport.stats.stability import Stability

passage = passages_of("appendix")

KMO_GRADES = {"excellent": 0.9, "good": 0.8, "adequate": 0.7, "mediocre": 0.6, "poor": 0.5}
LEAST_KMO = KMO_GRADES["poor"]
SIGNIFICANCE = 0.05
STABILITY_GRADES = {"always": 1.0, "stable": 0.9, "fairly_stable": 0.6}


def _grade(value: float, grades: dict[str, float], otherwise: str) -> str:
    return next((grade for grade, least in grades.items() if value >= least), otherwise)


def _is_of_correlations(pca: Components) -> bool:
    return pca.standardised and bool(np.allclose(pca.variances, 1))


def _matrix(run: Run, otherwise: str) -> str:
    """The key for what was decomposed: the data themselves, their correlations, or else."""
    if has_singular_values(run.options):
        return ".singular"
    return ".correlation" if _is_of_correlations(run.analysis.pca) else otherwise


@passage
def axis_label(run: Run, number: int, share: float) -> Statement:
    return axis_title(run, number, share)


@passage
def basis(run: Run) -> Statements:
    prepared = run.analysis.preparation
    yield say(".sampled" if prepared.sampling else ".rows", count=prepared.rows)
    applies = {
        ".filled": prepared.filled_cells,
        ".transformed": prepared.reshaped,
        ".balanced": prepared.balancing,
        ".streamed": prepared.streamed_sample,
        ".select": run.options.route == "select",
        ".untargeted": run.analysis.data.target is None,
    }
    rule = say("terms.criterion", run.options.criterion)
    yield from (
        say(key, rows=prepared.streamed_sample, rule=rule) for key in applies if applies[key]
    )


@passage
def correlation(run: Run, figure: int) -> Statements:
    pca = run.analysis.pca
    yield say(".map", figure=str(figure))
    if (pair := pca.strongest_pair) and len(pca.columns) > 2:
        key = ".pair" if pca.columns == run.analysis.preparation.measures else ".numeric_pair"
        yield say(key, column=Name(pair.column), other=Name(pair.other), r=pair.r)


@passage
def correlations_caption(run: Run, shown: int, is_numbered: bool) -> Statements:
    count = len(run.analysis.pca.columns)
    yield say(".some" if shown < count else ".all", shown=shown, count=count)
    yield say(".numbered" if is_numbered else ".signed", r=Number(-0.1, 1))
    yield say(".foot")


@passage
def adequacy(run: Run, found: Adequacy, table: int) -> Statements:
    columns, least, own = run.analysis.pca.columns, Number(LEAST_KMO, 1), found.column_kmo
    if len(columns) == 2:
        yield say(".two_columns", least=least, table=str(table))
    else:
        # Each value is judged as it is printed.
        grade = _grade(round(found.kmo, 4), KMO_GRADES, "unfit")
        low = int((own.round(3) < LEAST_KMO).sum())
        yield say(".meaning")
        yield say(f".{grade}", kmo=Number(found.kmo, 4), table=str(table), least=least)
        yield say(
            ".several_low" if low > 1 else ".one_low" if low else ".none_low",
            count=low,
            least=least,
            column=Name(columns[own.argmin()]),
            lowest=Number(own.min(), 3),
        )
    yield say(
        ".rejects" if found.p < SIGNIFICANCE else ".does_not_reject", level=Share(SIGNIFICANCE, 0)
    )
    yield say(".repeats" if run.analysis.finding("duplicate-rows") else ".assumes")


@passage
def no_adequacy(run: Run, reason: str) -> Statements:
    prepared = run.analysis.preparation
    yield say(f".{reason}", rows=prepared.rows, columns=len(run.analysis.pca.columns))
    if reason == "singular" and prepared.categories and run.analysis.pca.level_shares.any():
        yield say(".indicators")


@passage
def communalities(run: Run, loadings: Loadings, table: int) -> Statements:
    pca, shared = run.analysis.pca, loadings.extraction
    yield say(
        ".scaled" if pca.factors and not _is_of_correlations(pca) else ".share", table=str(table)
    )
    yield say(
        ".equal" if shared.min().round(3) == shared.max().round(3) else ".range",
        least=Number(shared.min(), 3),
        lowest=Name(pca.columns[shared.argmin()]),
        most=Number(shared.max(), 3),
        highest=Name(pca.columns[shared.argmax()]),
    )
    if pca.factors and loadings.initial is not None:
        yield say(".initial")


@passage
def communalities_caption(run: Run, shown: int, has_kmo: bool) -> Statements:
    pca = run.analysis.pca
    yield say(
        ".plain" if _is_of_correlations(pca) or pca.factors else ".rescaled", by="kmo" * has_kmo
    )
    yield from _some_columns(run, shown, "appendix.some_columns")


def _some_columns(run: Run, shown: int, key: str) -> Statements:
    if shown < (count := len(run.analysis.pca.columns)):
        yield say(key, shown=shown, count=count)


@passage
def variance(run: Run, table: int) -> Statements:
    pca = run.analysis.pca
    key = _matrix(run, ".covariance")
    yield say(key, by=run.options.scale, table=str(table), count=len(pca.columns))
    if len(pca.shares) < len(pca.columns):
        is_wide = len(pca.shares) >= run.analysis.preparation.rows - 1
        yield say(".few_rows" if is_wide else ".levels", count=len(pca.shares))
    yield say(".kept", share=Share(pca.axis_shares[: pca.retained].sum()))


@passage
def variance_caption(run: Run, shown: int) -> Statements:
    pca = run.analysis.pca
    yield say(".title")
    if shown < len(pca.shares):
        key = ".with_cut" if pca.retained > shown else ".some"
        yield say(key, shown=shown, count=len(pca.shares))


@passage
def criteria(run: Run, stability: Stability | None, table: int) -> Statements:
    pca, options = run.analysis.pca, run.options
    count, rule = pca.by_criterion[options.criterion], say("terms.criterion", options.criterion)
    yield say(".table", table=str(table))
    if options.components:
        yield say(".fixed", count=options.components)
    elif count != pca.retained:
        key = ".raised" if count < pca.retained else ".lowered"
        yield say(key, rule=rule, count=count, kept=pca.retained)
    if stability is None:
        yield say(".too_few")
        return
    yield say(".resampled", resamples=stability.resamples, rows=stability.rows)
    if not options.components:
        same = stability.by_criterion[options.criterion].same
        key = _grade(same, STABILITY_GRADES, "unstable" if same else "never")
        yield say(f".{key}", rule=rule, count=count, share=Share(same, 0))
    is_lower = stability.by_criterion["cumulative"].median < pca.by_criterion["cumulative"]
    if is_lower and stability.rows < 10 * len(pca.columns):
        yield say(".small_samples")


@passage
def criteria_caption(run: Run, stability: Stability | None) -> Statement:
    return say(".resampled", resamples=stability.resamples) if stability else say(".plain")


@passage
def criterion(run: Run, code: str) -> Statement:
    return say(f".{code}", by=run.options.scale, threshold=Share(run.options.threshold, None))


@passage
def loadings(
    run: Run, found: Loadings, tables: Sequence[int], figure: int, most_axes: int
) -> Statements:
    pca = run.analysis.pca
    where = listing(say(".table", number=str(number)) for number in tables)
    if pca.factors:
        yield say(".factors", tables=where, figure=str(figure))
    else:
        yield say(".weight", figure=str(figure))
        yield say(".cosine" if not pca.centred else _matrix(run, ".rescaled"), tables=where)
    yield say(".signs")
    if pca.retained > most_axes:
        yield say(".some", shown=most_axes, count=pca.retained)
    if tied := [number for number in found.tied if number <= most_axes]:
        yield say(".one_tied" if len(tied) == 1 else ".several_tied", axes=axes(tied))


@passage
def loadings_caption(run: Run, first: int, last: int, shown: int) -> Statements:
    pca = run.analysis.pca
    yield say(
        ".part" if last - first + 1 < pca.retained else ".whole",
        matrix=say(".factors" if pca.factors else _matrix(run, ".rescaled")),
        first=say("terms.axis", first),
        last=say("terms.axis", last),
    )
    yield from _some_columns(run, shown, "appendix.some_columns")


@passage
def weights_caption(run: Run, count: int, shown: int) -> Statements:
    yield say(".axes", axes=axes(range(1, count + 1)))
    yield from _some_columns(run, shown, ".some")


@passage
def reconstruction(run: Run, kept: Reconstruction, table: int | None) -> Statements:
    analysis = run.analysis
    if kept.lost == 0:
        yield say(".exact")
    else:
        yield say(".error", rmse=Amount(kept.rmse, 3), units=say(".units", by=run.options.scale))
        is_exact = not analysis.pca.factors and not analysis.preparation.streamed_sample
        yield say(".left_out" if is_exact else ".lost", share=Share(kept.lost))
    if table:
        yield say(".table", table=str(table))
    if kept.lost:
        yield say(".new_rows")


@passage
def reconstruction_axes(run: Run, count: int) -> Statement | int:
    return say("figures.scree_cut") if count == run.analysis.pca.retained else count


@passage
def relevance(run: Run, explained: Floats, figure: int) -> Statements:
    pca, prepared = run.analysis.pca, run.analysis.preparation
    best = int(explained.argmax()) + 1
    yield say(".classes" if run.has_classes else ".number", figure=str(figure))
    yield say(
        ".first" if best == 1 else ".beyond" if best > pca.retained else ".later",
        axis=say("terms.axis", best),
        explained=explained.max(),
        first=say("terms.axis", 1),
        less=explained[0],
        share=Share(pca.axis_shares[best - 1]),
    )
    freedom = len(prepared.classes) - 1 if prepared.classes else 1
    if (chance := freedom / ((prepared.streamed_sample or prepared.rows) - 1)) >= 0.001:
        yield say(".chance", chance=Number(chance, 3))


@passage
def relevance_caption(run: Run, shown: Sequence[int], explained: Floats) -> Statements:
    yield say(".cut" if shown[-1] > run.analysis.pca.retained else ".plain")
    if shown[-1] > len(shown):
        yield say(".with_best", count=len(explained), shown=len(shown) - 1)
    elif len(shown) < len(explained):
        yield say(".some", count=len(explained), shown=len(shown))
