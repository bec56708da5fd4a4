"""Rows in a plane, coloured by class or by a number."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from kddreport.analysis.points import Points
from kddreport.core.arrays import Floats
from kddreport.core.text import abbreviations, visible
from kddreport.report.canvas import Picture, add_axes, fitted, width_mm
from kddreport.report.wording import Wording
from kddreport.stats.target import Target

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Okabe and Ito's colour-blind-safe set, ordered so that neighbours also differ in grey.
COLOURS = ("#0072b2", "#e69f00", "#000000", "#56b4e9", "#d55e00", "#009e73", "#cc79a7")
MARKERS = ("o", "^", "s", "D", "v", "P", "X", "*")
OTHERS = "#c4c4c4"
LEGEND_ROWS, LEGEND_ROW_MM, LEGEND_KEY_MM = 4, 3.9, 7.0
MOST_LISTED = 16
RARE_ROWS = 200


@dataclass(frozen=True)
class _Legend:
    codes: list[int]
    labels: list[str]
    """One for each code, and one more if other classes are drawn in grey."""
    columns: int

    @classmethod
    def of(cls, target: Target, words: Wording, width: float) -> "_Legend":
        assert target.classes is not None
        sizes = np.bincount(target.values, minlength=len(target.classes))
        largest = np.argsort(-sizes, kind="stable")[:MOST_LISTED]
        room = width / (1 if len(sizes) <= LEGEND_ROWS else 2) - LEGEND_KEY_MM
        short = abbreviations(target.classes, int(room / 1.5))
        shown = [short.get(label, label) for label in target.classes]
        names = {int(code): fitted(visible(shown[code]), room) for code in largest}
        for count in range(len(largest), 1, -1):
            codes = sorted(list(names)[:count])
            labels = [names[code] for code in codes]
            if count < len(sizes):
                labels.append(words.plain("figures.other_classes", len(sizes) - count))
            columns = _most_columns(labels, width)
            if len(labels) <= columns * LEGEND_ROWS:
                break
        return cls(codes, labels, columns)

    @property
    def height(self) -> float:
        return -(-len(self.labels) // self.columns) * LEGEND_ROW_MM + 1.5


def _most_columns(labels: list[str], width: float) -> int:
    def fits(columns: int) -> bool:
        stacks = np.array_split(np.array(labels, object), columns)
        return sum(width_mm(stack) + LEGEND_KEY_MM for stack in stacks) <= width

    most = next((columns for columns in range(len(labels), 1, -1) if fits(columns)), 1)
    rows = -(-len(labels) // most)
    return even if fits(even := -(-len(labels) // rows)) else most


def scatter_plot(
    words: Wording,
    colour: Target,
    points: Callable[[], Points],
    axis_labels: Sequence[str],
    size: tuple[float, float],
    ticks: bool = True,
) -> Picture:
    width, height = size
    legend = _Legend.of(colour, words, width) if colour.classes else None
    x_label, y_label = fitted(axis_labels[0], width - 24), fitted(axis_labels[1], height - 14)
    bar_label = "" if legend else fitted(words.label(words.analysis.data.target or ""), height - 12)

    def draw(figure: "Figure") -> None:
        shown = points()
        x, y = shown.scores[:, 0], shown.scores[:, 1]
        x_limits, y_limits = _limits(x), _limits(y)
        x_ticks, y_ticks = (_ticks(limits, words, ticks) for limits in (x_limits, y_limits))
        left, bottom = width_mm(y_ticks[1]) + 6, 9 if ticks else 5.5
        if legend:
            axes = add_axes(figure, left, bottom, right=2.5, top=legend.height)
            _draw_classes(figure, axes, shown, legend)
        else:
            axes = _draw_numbers(figure, shown, (left, bottom), bar_label, words)
        axes.set_xticks(*x_ticks)
        axes.set_yticks(*y_ticks)
        axes.set(xlim=x_limits, ylim=y_limits, xlabel=x_label, ylabel=y_label)

    text = "".join([x_label, y_label, bar_label, *(legend.labels if legend else ())])
    extra = max(legend.height - 2 * LEGEND_ROW_MM, 0) if legend else 0
    return Picture(width, height + extra, text, draw)


def _draw_classes(figure: "Figure", axes: "Axes", points: Points, legend: _Legend) -> None:
    from matplotlib.lines import Line2D

    codes, (area, alpha) = points.colour.values, _dot(len(points.scores))
    layers = [
        (codes == code, COLOURS[at % len(COLOURS)], MARKERS[at % len(MARKERS)])
        for at, code in enumerate(legend.codes)
    ]
    # Rare classes go on top, or they would be buried.
    order = sorted(layers, key=lambda layer: -layer[0].sum())
    if len(legend.labels) > len(layers):
        layers.append((~np.isin(codes, legend.codes), OTHERS, "o"))
        order.insert(0, layers[-1])
    for rows, colour, marker in order:
        x, y = points.scores[rows, 0], points.scores[rows, 1]
        size = area * {"^": 1.25, "v": 1.25, "s": 0.85, "D": 0.75, "*": 2}.get(marker, 1)
        is_rare = rows.sum() < min(RARE_ROWS, len(codes) / 10) and len(layers) <= len(COLOURS)
        size, opacity = (max(size * 1.6, 9), 1.0) if is_rare else (size, alpha)
        axes.scatter(
            x, y, size, color=colour, marker=marker, alpha=opacity, linewidths=0, rasterized=True
        )
    keys = [
        Line2D([], [], linestyle="", marker=marker, color=colour, markersize=5, markeredgewidth=0)
        for _, colour, marker in layers
    ]
    figure.legend(
        keys, legend.labels, loc="upper center", ncols=legend.columns, frameon=False,
        borderpad=0, borderaxespad=0.15, handlelength=0.8, handletextpad=0.35,
        columnspacing=1.0, labelspacing=0.2,
    )  # fmt: skip


def _draw_numbers(
    figure: "Figure", points: Points, corner: tuple[float, float], label: str, words: Wording
) -> "Axes":
    from matplotlib import colormaps
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import ListedColormap, Normalize

    values = points.colour.values
    # A few extreme targets would otherwise leave every other point the same colour.
    low, high = np.quantile(values, [0.02, 0.98], method="nearest")
    if high - low > np.ptp(values) * 0.6 or low == high:
        low, high = values.min(), values.max()
    ticks, tick_labels = _ticks((low, high), words, True)
    bar_room = width_mm(tick_labels) + 6
    axes = add_axes(figure, *corner, right=bar_room + 4.5, top=2)
    # Viridis without its palest yellow, which vanishes on paper.
    palette = ListedColormap(colormaps["viridis"](np.linspace(0, 0.93, 128)))
    shades = ScalarMappable(Normalize(low, high), palette)
    area, alpha = _dot(len(values))
    order = np.random.default_rng(0).permutation(len(values))
    x, y, colours = points.scores[order, 0], points.scores[order, 1], shades.to_rgba(values[order])
    axes.scatter(x, y, area, colours, alpha=alpha, linewidths=0, rasterized=True)
    left = figure.get_figwidth() * 25.4 - bar_room - 2.5
    beyond = ("neither", "min", "max", "both")[(values.min() < low) + 2 * (values.max() > high)]
    bar = figure.colorbar(shades, add_axes(figure, left, corner[1], bar_room, 2), extend=beyond)
    bar.set_ticks(ticks, labels=tick_labels)
    bar.set_label(label)
    bar.ax.spines["outline"].set_visible(False)
    return axes


def _dot(count: int) -> tuple[float, float]:
    """Area and opacity: the more points, the smaller and fainter."""
    return float(np.clip(260 / count**0.55, 3, 20)), 0.85 if count < 700 else 0.7


def _limits(values: Floats) -> tuple[float, float]:
    margin = 0.05 * float(np.ptp(values)) or 1.0
    return float(values.min()) - margin, float(values.max()) + margin


def _ticks(
    limits: tuple[float, float], words: Wording, wanted: bool
) -> tuple[list[float], list[str]]:
    from matplotlib.ticker import MaxNLocator

    for most in (7, 5, 3):
        ticks = MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(*limits)
        step = ticks[1] - ticks[0]
        inside = [
            round(t / step) * float(step) for t in ticks if wanted and limits[0] <= t <= limits[1]
        ]
        labels = [words.numbers.amount(tick, 9) for tick in inside]
        if (width_mm(labels) + 2) * len(labels) < 55:
            break
    return inside, labels
