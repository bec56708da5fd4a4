"""The appendix's tables, in the order and layout of SPSS's factor output."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from kddreport.analysis.diagnostics import Diagnostics, Loadings, Reconstruction
from kddreport.analysis.scoring import Result, Scores
from kddreport.core.arrays import Indices
from kddreport.report.appendix_plots import room_for
from kddreport.report.figures.loadings import heaviest
from kddreport.report.statements.terms import has_singular_values
from kddreport.report.wording import Wording
from kddreport.stats.adequacy import Adequacy
from kddreport.stats.stability import Stability

AXES_PER_TABLE, MOST_AXES = 7, 14
NOTHING = "–"


@dataclass(frozen=True)
class Grid:
    """A table without its number. Its caption is the macro `NAME_caption`, given `facts`."""

    name: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    facts: tuple[object, ...] = ()


def adequacy_table(words: Wording, adequacy: Adequacy) -> Grid:
    style = words.numbers
    p = style.num(adequacy.p, 3) if adequacy.p >= 0.001 else f"< {style.num(0.001, 3)}"
    values = style.num(adequacy.kmo, 4), style.num(adequacy.chi_square, 2)
    labels = _cells(words, "adequacy_rows")
    rows = list(zip(labels, (*values, style.num(adequacy.freedom), p), strict=True))
    return Grid("adequacy", _cells(words, "adequacy_header"), rows)


def communalities_table(words: Wording, diagnostics: Diagnostics) -> Grid:
    loadings, adequacy = diagnostics.loadings, diagnostics.adequacy
    first, *titles = _cells(words, "communalities_header")
    values = loadings.initial, loadings.extraction, adequacy.column_kmo if adequacy else None
    present = {title: one for title, one in zip(titles, values, strict=True) if one is not None}
    rows = _by_column(words, np.array(list(present.values())), _listed(loadings))
    return Grid("communalities", (first, *present), rows, (len(rows), adequacy is not None))


def variance_table(words: Wording, diagnostics: Diagnostics) -> Grid:
    pca, style = words.analysis.pca, words.numbers
    is_svd = has_singular_values(words.options)
    leading = room_for(len(pca.shares))

    def cells(total: float, share: float, cumulative: float) -> list[str]:
        has_units = not words.analysis.pca.standardised
        first = style.amount(total, 5) if has_units else style.num(total, 3)
        return [first, style.num(100 * share, 1), style.num(100 * cumulative, 1)]

    totals = diagnostics.singular_values if is_svd else pca.eigenvalues
    sums = (pca.factors.loadings**2).sum(axis=1) if pca.factors else pca.eigenvalues
    rows = []
    for at in sorted({*range(leading), pca.retained - 1}):
        row = [style.num(at + 1), *cells(totals[at], pca.shares[at], pca.cumulative[at])]
        if not is_svd and at < pca.retained:
            row += cells(sums[at], pca.axis_shares[at], pca.axis_shares[: at + 1].sum())
        rows.append(row)
    header = _cells(words, "variance_header")
    padded = [row + [""] * (len(header) - len(row)) for row in rows]
    return Grid("variance", header, padded, (leading,))


def criteria_table(words: Wording, stability: Stability | None) -> Grid:
    pca, style = words.analysis.pca, words.numbers
    rows = []
    for code, count in pca.by_criterion.items():
        share = style.pct(pca.cumulative[count - 1]) if count else NOTHING
        row = [words.plain("appendix.criterion", code), style.num(count), share]
        if stability:
            spread = stability.by_criterion[code]
            row += [style.pct(spread.same, 0), style.num(spread.median)]
            row.append(_range(words, spread.lowest, spread.highest))
        rows.append(row)
    return Grid("criteria", _cells(words, "criteria_header")[: len(rows[0])], rows, (stability,))


def loadings_tables(words: Wording, loadings: Loadings) -> Iterator[Grid]:
    listed, axes = _listed(loadings), min(len(loadings.values), MOST_AXES)
    for part in np.array_split(np.arange(axes), -(-axes // AXES_PER_TABLE)):
        names = [words.plain("terms.axis", at + 1) for at in part]
        rows = _by_column(words, loadings.values[part], listed)
        facts = int(part[0]) + 1, int(part[-1]) + 1, len(listed)
        yield Grid("loadings", (words.plain("appendix.column"), *names), rows, facts)


def reconstruction_table(words: Wording, steps: Sequence[Reconstruction]) -> Grid:
    style = words.numbers
    used, error, lost = _cells(words, "reconstruction_rows")
    header = used, *(words.plain("appendix.reconstruction_axes", step.axes) for step in steps)
    rows = (
        (error, *style.amounts([step.rmse for step in steps])),
        (lost, *(style.pct(step.lost) for step in steps)),
    )
    return Grid("reconstruction", header, rows)


def scores_table(words: Wording, scores: Scores) -> Grid:
    style = words.numbers

    def cell(result: Result) -> str:
        if scores.classes:
            return f"{style.num(100 * result.score, 1)} ± {style.num(100 * result.error, 1)}"
        if result.score < -1:  # One wild prediction can make it a number of any length.
            return f"< {style.num(-1)}"
        return f"{style.num(result.score, 3)} ± {style.num(result.error, 3)}"

    rows = [
        (
            words.plain("appendix.scores_row", inputs),
            _range(words, *trial.columns),
            *map(cell, trial.results.values()),
        )
        for inputs, trial in scores.trials.items()
    ]
    return Grid("scores", _cells(words, "scores_header"), rows, (scores,))


def skewness_table(words: Wording) -> Grid:
    style, reshaped = words.numbers, words.analysis.preparation.reshaped
    rows = [
        (words.label(one.column), style.num(one.skew_before, 2), style.num(one.skew_after, 2))
        for one in reshaped[: room_for(len(reshaped))]
    ]
    return Grid("skewness", _cells(words, "skewness_header"), rows, (len(rows),))


def _cells(words: Wording, macro: str) -> list[str]:
    return [cell.strip() for cell in words.plain(f"appendix.{macro}").split("|")]


def _listed(loadings: Loadings) -> Indices:
    return heaviest(loadings.values[:MOST_AXES], room_for(loadings.values.shape[1]))


def _by_column(words: Wording, values: np.ndarray, listed: Indices) -> list[list[str]]:
    names = words.analysis.pca.columns
    return [
        [words.label(names[at]), *(words.numbers.num(value, 3) for value in values[:, at])]
        for at in listed
    ]


def _range(words: Wording, lowest: int, highest: int) -> str:
    return "–".join(map(words.numbers.num, sorted({lowest, highest})))
