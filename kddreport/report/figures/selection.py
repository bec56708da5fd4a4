"""The selection: columns from top to bottom, the kept ones above the cut."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from kddreport.core.arrays import Floats
from kddreport.report.figures import axes
from kddreport.report.figures.axes import X_AXIS_MM, Format, Scale
from kddreport.report.figures.canvas import (
    ACCENT,
    DARK,
    DASHED,
    DISC,
    GUIDE,
    INK,
    LINE_MM,
    MUTED,
    PALE,
    Box,
    Canvas,
    Label,
    along,
    text_width,
    trimmed_names,
)

TALLEST_ROW_MM = 9
LEAST_DROPPED_ROWS = 3
LEAST_SPAN = 0.1
"""Of the axis of scores: a narrower one would draw chance differences as large."""


@dataclass(frozen=True)
class Entry:
    name: str
    value: float | None
    """`None` for a column that was not scored."""


@dataclass(frozen=True)
class SelectionChart:
    kept: Sequence[Entry]
    dropped: Sequence[Entry]
    is_path: bool
    """Each value is the score of all the columns so far, rather than one column's own."""
    title: str
    kept_label: str
    dropped_label: str
    more: Callable[[int], str]
    write: Format
    write_value: Callable[[float], str]

    def draw(self, width: float, height: float) -> Canvas:
        canvas, bottom = Canvas(width, height), height - X_AXIS_MM
        above, below = self._rows(int(bottom / LINE_MM))
        rows = [*above, *below]
        step = min(bottom / len(rows), TALLEST_ROW_MM)
        ys = bottom - step * (np.arange(len(rows))[::-1] + 0.5)
        names = trimmed_names([row.name for row in rows], 0.42 * width)
        texts = ["" if row.value is None else self.write_value(row.value) for row in rows]
        right = width - text_width(texts) - 2
        plot = Box(text_width(names) + 1.5, ys[0] - step / 2, right, bottom)
        for at, (name, text, y) in enumerate(zip(names, texts, ys, strict=True)):
            colour = INK if at < len(above) else MUTED
            canvas.write(Label(name, plot.left - 1.2, y, "right", colour))
            canvas.write(Label(text, width - 0.2, y, "right", colour))

        scored = np.flatnonzero([row.value is not None for row in rows])
        values = np.array([rows[at].value for at in scored], float)
        scale = Scale(*self._limits(values), plot.left, plot.right)
        points, is_kept = np.column_stack([scale(values), ys[scored]]), scored < len(above)
        if self.is_path:
            drawn = _draw_path(canvas, plot, points, scored, is_kept)
        else:
            drawn = _draw_bars(canvas, scale.at(0), points, min(0.36 * step, 2), is_kept)
        ticks = axes.ticks_across(scale.low, scale.high, plot.width * 0.8, self.write)
        axes.draw_x_axis(canvas, plot, scale, ticks, self.title)
        self._draw_cut(canvas, plot, plot.top + step * len(above), drawn)
        return canvas

    def _rows(self, room: int) -> tuple[list[Entry], list[Entry]]:
        """Where there are too many, the first ones and those next to the cut."""
        kept, dropped = list(self.kept), list(self.dropped)
        below = min(len(dropped), max(LEAST_DROPPED_ROWS, room - len(kept)))
        if len(kept) > (above := room - below):
            kept[above - 2 : -1] = [Entry(self.more(len(kept) - above + 1), None)]
        if len(dropped) > below:
            dropped[below - 1 :] = [Entry(self.more(len(dropped) - below + 1), None)]
        return kept, dropped

    def _limits(self, values: Floats) -> tuple[float, float]:
        low, high = float(values.min()), float(values.max())
        if not self.is_path:
            return min(low, 0), max(high, 0) or 1
        span = max(high - low, LEAST_SPAN)
        return high - 1.08 * span, high + 0.04 * span

    def _draw_cut(self, canvas: Canvas, plot: Box, y: float, avoid: Floats) -> None:
        sides = [(self.kept_label, -1)]
        if self.dropped:
            canvas.stroke([[(0, y), (canvas.width, y)]], ACCENT, 0.7, DASHED)
            sides.append((self.dropped_label, 1))
        for text, side in sides:
            level = y + side * LINE_MM / 2
            ends = [
                Label(text, plot.left + 0.8, level, "left", ACCENT),
                Label(text, plot.right - 0.5, level, "right", ACCENT),
            ]
            if label := canvas.write_where_free(ends, avoid, plot):
                canvas.fill([label.box.grown(0.4, -0.25)], "white")


def _draw_path(
    canvas: Canvas, plot: Box, points: Floats, rows: np.ndarray, is_kept: np.ndarray
) -> Floats:
    canvas.stroke(([(plot.left, y), (plot.right, y)] for y in points[:, 1]), GUIDE, 0.4)
    links = [points[at : at + 2] for at in range(len(points) - 1)]
    is_solid = is_kept[1:] & (np.diff(rows) == 1)
    canvas.stroke((links[at] for at in np.flatnonzero(~is_solid)), PALE, 1)
    canvas.stroke((links[at] for at in np.flatnonzero(is_solid)), DARK, 1)
    discs = points[:, None] + 0.75 * DISC
    canvas.fill(discs[is_kept], DARK)
    canvas.fill(discs[~is_kept], "white", MUTED)
    return np.vstack([along(points), *discs])


def _draw_bars(
    canvas: Canvas, zero: float, points: Floats, half: float, is_kept: np.ndarray
) -> Floats:
    bars = np.array([Box(zero, y - half, x, y + half).corners for x, y in points])
    canvas.fill(bars[is_kept], DARK)
    canvas.fill(bars[~is_kept], PALE)
    return np.vstack([along(bar) for bar in bars])
