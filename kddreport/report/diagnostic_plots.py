"""The appendix's own figures: the heat map, the weights, and variance against relevance."""

from typing import TYPE_CHECKING

import numpy as np

from kddreport.analysis.diagnostics import Correlations
from kddreport.core.arrays import Floats, Indices
from kddreport.core.document import MARGIN_MM, PAPER_MM
from kddreport.report.canvas import ACCENT, DARK, INK, PALE, Picture, add_axes, fitted, width_mm
from kddreport.report.wording import Wording

if TYPE_CHECKING:
    from matplotlib.figure import Figure

WIDTH_MM = PAPER_MM["a4"][0] - 2 * MARGIN_MM
ROW_MM = 4.0
NEGATIVE_MARK = -0.1
WEIGHT_PANELS = 4
WHOLE_ROWS, EXCERPT_ROWS = 40, 20
"""A list of up to the first length is given whole, and a longer one is cut to the second."""
RELEVANCE_BARS = 12


def room_for(rows: int) -> int:
    return rows if rows <= WHOLE_ROWS else EXCERPT_ROWS


def heaviest(weights: Floats) -> Indices:
    """Columns in their own order. The axes take turns to choose, so that each shows its own."""
    size = np.abs(weights)
    turn = np.argsort(np.argsort(-size, kind="stable"), kind="stable").min(axis=0)
    return np.sort(np.lexsort((-size.max(axis=0), turn))[: room_for(len(turn))])


def heat_map(words: Wording, correlations: Correlations) -> tuple[Picture, bool]:
    """The picture, and whether its cells have room for their numbers."""
    values, style, count = correlations.values, words.numbers, len(correlations.columns)
    bar_room = 13.0
    name_room = min(60.0, WIDTH_MM - bar_room - 7 - 3.8 * count)
    names = [fitted(words.label(name), name_room) for name in correlations.columns]
    label_room = width_mm(names) + 7
    cell = min((WIDTH_MM - label_room - bar_room) / count, 15.0)
    is_numbered = cell > width_mm([style.num(-0.88, 2)]) + 0.8
    tall = max(min(cell, 48 / count, 12.0), 4.6 if is_numbered else 3.8)
    spare = (WIDTH_MM - label_room - bar_room - cell * count) / 2

    def draw(figure: "Figure") -> None:
        from matplotlib.colors import LinearSegmentedColormap

        axes = add_axes(figure, spare + label_room, 5.5, spare + bar_room, 2)
        shades = LinearSegmentedColormap.from_list("r", [ACCENT, "#f6f6f6", DARK], 255)
        edges = np.arange(count + 1) - 0.5
        mesh = axes.pcolormesh(
            edges, edges, values, cmap=shades, vmin=-1, vmax=1, edgecolor="white", linewidth=0.4
        )
        if is_numbered:
            for (row, column), r in np.ndenumerate(values):
                colour = "white" if r > 0.68 or r < -0.85 else "black"
                text = style.num(r, 2)
                axes.text(column, row, text, color=colour, ha="center", va="center_baseline")
        else:
            # In grey, only its sign tells a negative correlation from a positive one.
            y, x = np.nonzero(values <= NEGATIVE_MARK)
            axes.scatter(x, y, 22, "black", marker="_", linewidths=0.8)
        numbers = [str(number) for number in range(1, count + 1)]
        step = 1 if cell > 4.6 else 2
        axes.set_xticks(range(0, count, step), numbers[::step])
        # Two spaces are about as wide as a digit, which keeps the names in line.
        rows = [
            f"{name}  {n:>{2 * len(numbers[-1]) - len(n)}}"
            for name, n in zip(names, numbers, strict=True)
        ]
        axes.set_yticks(range(count), rows)
        axes.set(xlim=(-0.5, count - 0.5), ylim=(count - 0.5, -0.5))
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        bar = figure.colorbar(mesh, add_axes(figure, WIDTH_MM - spare - 10.5, 5.5, spare + 8, 2))
        ticks = (-1, -0.5, 0, 0.5, 1)
        bar.set_ticks(ticks, labels=[style.amount(tick) for tick in ticks])
        bar.ax.spines["outline"].set_visible(False)

    return Picture(WIDTH_MM, 7.5 + tall * count, "".join(names) + "−", draw), is_numbered


def weights_plot(words: Wording) -> tuple[Picture, int, int]:
    """The picture, and how many axes and columns it shows."""
    pca, style = words.analysis.pca, words.numbers
    panels = np.count_nonzero(pca.axis_shares[: min(max(pca.retained, 2), WEIGHT_PANELS)])
    shown = heaviest(pca.axis_weights[:panels])
    weights = pca.axis_weights[:panels, shown]
    names = [fitted(words.label(pca.columns[at]), 55) for at in shown]
    left = width_mm(names) + 2
    panel = min((WIDTH_MM - left) / panels, 62.0)
    left += (WIDTH_MM - left - panel * panels) / 2
    titles = [fitted(axis_label(words, at + 1), panel - 3) for at in range(panels)]
    reach = 1.04 * float(np.abs(weights).max())

    def draw(figure: "Figure") -> None:
        rows = np.arange(len(shown))
        for at, (values, title) in enumerate(zip(weights, titles, strict=True)):
            right = WIDTH_MM - left - (at + 1) * panel + 2
            axes = add_axes(figure, left + at * panel, 0.5, right, 6)
            axes.barh(rows[::2], 2 * reach, 1, -reach, color="#f1f3f6")
            axes.barh(rows, values, 0.68, color=[DARK if one > 0 else ACCENT for one in values])
            axes.axvline(0, color=INK, linewidth=0.5)
            for row, value in enumerate(values):
                # Across the line from its bar, where there is always room.
                x, side = (-0.05 * reach, "right") if value > 0 else (0.05 * reach, "left")
                axes.text(x, row, style.num(value, 2), ha=side, va="center_baseline")
            axes.set_yticks(rows, names if at == 0 else [""] * len(rows))
            axes.set(xticks=[], xlim=(-reach, reach), ylim=(len(rows) - 0.5, -0.5))
            axes.set_title(title, fontsize="medium", pad=4)
            axes.tick_params(length=0)
            axes.spines[:].set_visible(False)

    height = 6.5 + ROW_MM * len(shown)
    return Picture(WIDTH_MM, height, "".join(names + titles), draw), int(panels), len(shown)


def axis_label(words: Wording, number: int) -> str:
    share = words.analysis.pca.axis_shares[number - 1]
    return words.plain("appendix.axis_label", number, share)


def relevance_plot(words: Wording, relevance: Floats) -> tuple[Picture, list[int]]:
    """The picture and its axes, from 1: the leading ones, and the most relevant wherever it is."""
    pca, style = words.analysis.pca, words.numbers
    shown = sorted({*range(min(len(relevance), RELEVANCE_BARS)), int(relevance.argmax())})
    names = [words.plain("terms.axis", at + 1) for at in shown]
    colours = [DARK if at < pca.retained else PALE for at in shown]
    shares, explained = pca.axis_shares[shown], relevance[shown]
    panels = (
        (words.plain("appendix.relevance_left"), shares, [style.pct(one) for one in shares]),
        (words.plain("appendix.relevance_right"), explained, [style.num(r, 2) for r in explained]),
    )
    left = width_mm(names) + 16
    panel = (WIDTH_MM - left - 10) / 2
    # One scale for both, or faint relevance would be drawn as long as strong.
    longest = float(max(shares.max(), explained.max()))

    def draw(figure: "Figure") -> None:
        rows = np.arange(len(shown))
        for at, (title, lengths, labels) in enumerate(panels):
            right = WIDTH_MM - left - (at + 1) * panel + 16
            axes = add_axes(figure, left + at * panel, 0.5, right, 6)
            axes.barh(rows, lengths, 0.72, color=colours)
            for row, (length, label) in enumerate(zip(lengths, labels, strict=True)):
                axes.text(length + 0.02 * longest, row, label, va="center_baseline")
            axes.set_yticks(rows, names if at == 0 else [""] * len(rows))
            axes.set(xticks=[], xlim=(0, longest), ylim=(len(rows) - 0.4, -0.6))
            axes.set_title(fitted(title, panel - 3), fontsize="medium", loc="left", pad=4)
            axes.tick_params(length=0)
            axes.spines["bottom"].set_visible(False)

    text = "".join([*names, *(title for title, _, _ in panels)])
    return Picture(WIDTH_MM, 7.5 + ROW_MM * len(shown), text, draw), [at + 1 for at in shown]
