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
    trimmed,
    trimmed_names,
)

TALLEST_ROW_MM = 9
TOP_MM, CUT_MM = 0.5, 3.0
LEAST_DROPPED_ROWS = 3
LEAST_SPAN = 0.1
"""Of the axis of scores: a narrower one would draw chance differences as large."""


@dataclass(frozen=True)
class Entry:
    name: str
    value: float | None
    """`None` for a column that was not scored."""
    note: str = ""
    """Shown in place of a value."""


@dataclass(frozen=True)
class SelectionChart:
    kept: Sequence[Entry]
    dropped: Sequence[Entry]
    is_path: bool
    """Each value is the score of all the columns so far, rather than one column's own."""
    title: str
    cut_label: str
    more: Callable[[int], str]
    write: Format
    write_value: Callable[[float], str]

    def draw(self, width: float, height: float) -> Canvas:
        canvas, bottom = Canvas(width, height), height - X_AXIS_MM
        gap = CUT_MM if self.dropped else 0
        above, below = self._rows(int((bottom - gap - TOP_MM) / LINE_MM))
        rows = [*above, *below]
        step = min((bottom - gap - TOP_MM) / len(rows), TALLEST_ROW_MM)
        ys = bottom - step * (np.arange(len(rows))[::-1] + 0.5)
        ys[: len(above)] -= gap
        names = trimmed_names([row.name for row in rows], 0.42 * width)
        texts = ["" if row.value is None else self.write_value(row.value) for row in rows]
        right = width - text_width(texts) - 2
        plot = Box(text_width(names) + 1.5, ys[0] - step / 2, right, bottom)
        for at, (row, name, text, y) in enumerate(zip(rows, names, texts, ys, strict=True)):
            colour = INK if at < len(above) else MUTED
            canvas.write(Label(name, plot.left - 1.2, y, "right", colour))
            text = text or trimmed(row.note, plot.width)
            canvas.write(
                Label(text, width - 0.2, y, "right", MUTED if row.value is None else colour)
            )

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
        if self.dropped:
            self._draw_cut(canvas, ys[len(above)] - (step + gap) / 2, drawn)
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

    def _draw_cut(self, canvas: Canvas, y: float, avoid: Floats) -> None:
        """A dashed line, with its label in a gap that the marks leave free."""
        choices = (Label(self.cut_label, x, y, colour=ACCENT) for x in range(4, int(canvas.width)))
        label = canvas.write_where_free(choices, avoid)
        ends = [0, *((label.box.left - 1, label.box.right + 1) if label else ()), canvas.width]
        pieces = np.reshape(np.minimum(ends, canvas.width), (-1, 2))
        canvas.stroke(([(start, y), (end, y)] for start, end in pieces), ACCENT, 0.7, DASHED)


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
