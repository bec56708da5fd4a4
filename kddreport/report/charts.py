"""Bar charts: the scree plot, and the ranking of a selector."""

from typing import TYPE_CHECKING

import numpy as np

from kddreport.core.arrays import Floats
from kddreport.report.canvas import ACCENT, DARK, INK, PALE, Picture, add_axes, fitted, width_mm
from kddreport.report.wording import Wording
from kddreport.results import Selection

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

USUAL_BARS = 10
RANKED_BARS, DROPPED_BARS = 12, 4
LINE_OF_TYPE_MM = 3.1


def scree_plot(words: Wording, width: float, height: float) -> Picture:
    pca, options, style = words.analysis.pca, words.options, words.numbers
    kept = pca.retained
    shown = min(len(pca.shares), max(USUAL_BARS, kept + 2, int(kept * 1.1)))
    x, shares = np.arange(1, shown + 1), 100 * pca.shares[:shown]
    x_label, y_label = words.plain("figures.scree_x", shown), words.plain("figures.scree_y")
    cut_label = words.plain("figures.scree_cut")
    by_share = options.criterion == "cumulative" and options.components is None
    threshold_label = style.pct(options.threshold, None) if by_share else ""

    def draw(figure: "Figure") -> None:
        left, right = 10.5, width_mm([threshold_label]) + 2
        axes = add_axes(figure, left, bottom=9, right=right, top=4.5)
        slot = (width - left - right) / (shown + 0.4)
        colours = [DARK] * kept + [PALE] * (shown - kept)
        if shown <= 60:
            axes.bar(x, shares, 0.78, color=colours)
        else:
            axes.vlines(x, 0, shares, colors=colours, linewidth=slot * 2.9)
        marker = "o" if slot > 2.5 else None
        axes.plot(
            x, shares.cumsum(), INK, linewidth=0.8, marker=marker, markersize=2.6, clip_on=False
        )
        _label_bars(axes, [style.num(share, 1) for share in shares], shares, slot)
        if by_share:
            level = 100 * options.threshold
            axes.axhline(level, color=ACCENT, linewidth=0.7, linestyle=(0, (4, 2)), zorder=1)
            axes.text(shown + 0.6 + 1 / slot, level, threshold_label, color=ACCENT, va="center")
        axes.axvline(kept + 0.5, color=INK, linewidth=0.6, linestyle=(0, (1, 1.6)), zorder=1)
        half = width_mm([cut_label]) / 2 / slot
        at = np.clip(kept + 0.5, half, shown + 0.6 - half)
        axes.text(at, 104, cut_label, ha="center", va="bottom")
        ticks = _ticks(shown, slot)
        axes.set_xticks(ticks, [str(tick) for tick in ticks])
        axes.set_yticks(range(0, 101, 20))
        axes.set(xlim=(0.2, shown + 0.6), ylim=(0, 103), xlabel=x_label, ylabel=y_label)

    return Picture(width, height, x_label + y_label + cut_label + threshold_label, draw)


def _ticks(count: int, slot: float) -> list[int]:
    steps = (1, 2, 5, 10, 20, 50, 100, 200, 500, count)
    step = next(step for step in steps if step * slot > width_mm([str(count)]) + 1.5)
    return [1] * (step > 2) + list(range(step, count + 1, step))


def _label_bars(axes: "Axes", labels: list[str], shares: Floats, slot: float) -> None:
    """Upright if they fit, else on their side; over very thin bars, only the first."""
    upright = width_mm(labels[1:]) < slot - 0.7
    if not upright and slot < LINE_OF_TYPE_MM:
        axes.text(1 + 1.5 / slot, shares[0], labels[0], va="center")
        return
    for at, (label, share) in enumerate(zip(labels, shares, strict=True), 1):
        turned = not upright or (at == 1 and width_mm([label]) > 0.78 * slot)
        # The cumulative line starts on top of the first bar, so its label goes inside if it can.
        inside = at == 1 and share > (17 if turned else 11)
        axes.text(
            at,
            share + (-2.5 if inside else 3 if at == 1 else 1.2),
            label,
            ha="center",
            va="top" if inside else "bottom",
            color="white" if inside else INK,
            rotation=90 if turned else 0,
            bbox=None if inside else {"color": "white", "pad": 0, "alpha": 0.85, "linewidth": 0},
        )


def ranked_columns(selection: Selection) -> list[str]:
    """The best of the kept columns and of the dropped ones, so that the cut shows."""
    kept = set(selection.kept)
    above = [name for name in selection.ranking if name in kept]
    below = [name for name in selection.ranking if name not in kept]
    above = above[: RANKED_BARS - min(len(below), DROPPED_BARS)]
    shown = {*above, *below[: RANKED_BARS - len(above)]}
    return [name for name in selection.ranking if name in shown]


def ranking_plot(words: Wording, width: float) -> Picture:
    selection, style = words.analysis.selection, words.numbers
    assert selection is not None
    shown = ranked_columns(selection)
    names = [fitted(words.label(name), width * 0.48) for name in shown]
    scores = np.array([selection.ranking[name] for name in shown])
    is_large = selection.selector == "kbest"
    values = [style.amount(score, 3) if is_large else style.num(score, 3) for score in scores]
    colours = [DARK if name in selection.kept else PALE for name in shown]
    x_label = words.plain("figures.ranking_x")

    def draw(figure: "Figure") -> None:
        left, right = width_mm(names) + 2, width_mm(values) + 1.5
        axes = add_axes(figure, left, bottom=5, right=right, top=0.5)
        lengths, rows = np.maximum(scores, 0), np.arange(len(shown))
        axes.barh(rows, lengths, 0.72, color=colours)
        for row, (length, value) in enumerate(zip(lengths, values, strict=True)):
            axes.annotate(
                value,
                (length, row),
                (2, 0),
                textcoords="offset points",
                va="center_baseline",
                annotation_clip=False,
            )
        axes.set_yticks(rows, names)
        axes.tick_params(length=0)
        axes.spines["bottom"].set_visible(False)
        axes.set(xticks=[], xlim=(0, lengths.max() or 1.0), ylim=(len(shown) - 0.4, -0.6))
        figure.text(0.5, 0.01, x_label, ha="center", va="bottom")

    return Picture(width, 6 + 4.0 * len(shown), "".join(names) + x_label, draw)
