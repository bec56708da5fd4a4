"""The appendix's own figures: the heat map, the weights, and variance against relevance."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from kddreport.analysis.diagnostics import Correlations
from kddreport.core.arrays import Floats
from kddreport.core.document import text_width_mm
from kddreport.report.figures import Picture
from kddreport.report.figures.appendix import ROW_MM, HeatMap, PairedBars, Panel
from kddreport.report.figures.loadings import LoadingsChart, heaviest
from kddreport.report.wording import Wording

WIDTH_MM = text_width_mm("a4")
WEIGHT_PANELS = 4
WHOLE_ROWS, EXCERPT_ROWS = 40, 20
"""A list of up to the first length is given whole, and a longer one is cut to the second."""
RELEVANCE_BARS = 12


@dataclass(frozen=True)
class Plot:
    picture: Picture
    width_mm: float
    height_mm: float
    facts: tuple[object, ...]
    """For its caption."""


def room_for(rows: int) -> int:
    return rows if rows <= WHOLE_ROWS else EXCERPT_ROWS


def heat_map(words: Wording, correlations: Correlations) -> Plot:
    names = [words.label(name) for name in correlations.columns]
    chart = HeatMap(names, correlations.values, words.numbers.num)
    facts = len(names), chart.is_numbered(WIDTH_MM)
    return Plot(Picture(chart.draw), WIDTH_MM, chart.height(WIDTH_MM), facts)


def weights_plot(words: Wording) -> Plot:
    pca = words.analysis.pca
    count = int(np.count_nonzero(pca.axis_shares[: min(max(pca.retained, 2), WEIGHT_PANELS)]))
    shown = np.sort(heaviest(pca.axis_weights[:count], room_for(len(pca.columns))))
    weights, shares = pca.axis_weights[:count, shown], pca.axis_shares[:count]
    chart = LoadingsChart(
        lambda row: words.label(pca.columns[shown[row]]),
        weights,
        np.zeros(len(shown), bool),
        axis_names=[words.plain("appendix.axis_label", *one) for one in enumerate(shares, 1)],
        axis_titles=(),
        title=words.plain("figures.weight"),
        more=partial(words.plain, "figures.more"),
        write=words.numbers.num,
        reach=min(math.ceil(10 * np.abs(weights).max()) / 10, 1),
    )
    width, height = min(40 + 45 * count, WIDTH_MM), 7.5 + ROW_MM * len(shown)
    return Plot(Picture(chart.bars), width, height, (count, len(shown)))


def relevance_plot(words: Wording, relevance: Floats) -> Plot:
    """The leading axes, and the most relevant wherever it is."""
    pca, style = words.analysis.pca, words.numbers
    shown = np.union1d(np.arange(min(len(relevance), RELEVANCE_BARS)), [relevance.argmax()])
    shares, explained, numbers = pca.axis_shares[shown], relevance[shown], (shown + 1).tolist()
    left, right = (words.plain(f"appendix.relevance_{side}") for side in ("left", "right"))
    panels = (
        Panel(left, shares, [style.pct(one) for one in shares]),
        Panel(right, explained, [style.num(one, 2) for one in explained]),
    )
    names = [words.plain("terms.axis", number) for number in numbers]
    chart = PairedBars(names, shown < pca.retained, panels)
    return Plot(Picture(chart.draw), WIDTH_MM, chart.height, (numbers, relevance))
