"""The selection: columns from top to bottom, the kept ones above the cut."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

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
    WHITE,
    Box,
    Canvas,
    Label,
    along,
    arrowhead,
    text_width,
    trimmed,
    trimmed_names,
)

TOP_MM, CUT_MM = 0.5, 3.0
LEAST_DROPPED_ROWS = 2
LEAST_SPAN = 0.1
"""Of the axis of scores: a narrower one would draw chance differences as large."""
LOWEST = -0.2
"""Past the cut, a path that falls further leaves the plot, or it would squash the rest."""


@dataclass(frozen=True)
class Entry:
    name: str
    value: float | None
    """`None` for a column that was not scored."""
    note: str = ""
    """Shown in place of a value."""


def height_to_name(kept: int, dropped: int) -> float:
    """At which no kept column shares a row."""
    rows = kept + min(dropped, LEAST_DROPPED_ROWS)
    return TOP_MM + rows * LINE_MM + CUT_MM * bool(dropped) + X_AXIS_MM + 0.2


@dataclass(frozen=True)
class SelectionChart:
    kept: Sequence[Entry]
    dropped: Sequence[Entry]
    is_path: bool
    """Each value is the score of all the columns so far, rather than one column's own."""
    title: str
    cut_label: str
    label: Callable[[str], str]
    more: Callable[[int], str]
    write: Format
    write_value: Callable[[float], str]

    def draw(self, width: float, height: float) -> Canvas:
        canvas, bottom = Canvas(width, height), height - X_AXIS_MM
        gap = CUT_MM if self.dropped else 0
        above, below = self._rows(int((bottom - gap - TOP_MM) / LINE_MM))
        rows = [*above, *below]
        step = (bottom - gap - TOP_MM) / len(rows)
        ys = bottom - step * (np.arange(len(rows))[::-1] + 0.5)
        ys[: len(above)] -= gap
        cut = TOP_MM + step * len(above) + gap / 2
        plot = self._write_rows(canvas, rows, ys, len(above))

        marks = [(row.value, y) for row, y in zip(rows, ys, strict=True) if row.value is not None]
        values, levels = map(np.array, zip(*marks, strict=True))
        scale = Scale(*self._limits(values), plot.left, plot.right)
        points = np.column_stack([scale(values), levels])
        if self.is_path:
            drawn = _draw_path(canvas, plot, points, cut)
        else:
            drawn = _draw_bars(canvas, scale.at(0), points, min(0.36 * step, 2.5), cut)
        ticks = axes.ticks_across(scale.low, scale.high, plot.width * 0.8, self.write)
        axes.draw_x_axis(canvas, plot, scale, ticks, self.title)
        if self.dropped:
            self._draw_cut(canvas, cut, drawn)
        return canvas

    def _rows(self, room: int) -> tuple[list[Entry], list[Entry]]:
        """Where there are too many, all but the first and those next to the cut share one row."""
        kept, dropped = self.kept, self.dropped
        least = 1 if len(kept) >= room - 1 else LEAST_DROPPED_ROWS
        below = min(len(dropped), max(least, room - len(kept)))
        return self._fitted(kept, room - below, last=1), self._fitted(dropped, below, last=0)

    def _fitted(self, entries: Sequence[Entry], room: int, last: int) -> list[Entry]:
        """Only the rows that are drawn are labelled, since there may be thousands."""

        def labelled(part: Sequence[Entry]) -> list[Entry]:
            return [replace(entry, name=self.label(entry.name)) for entry in part]

        if len(entries) <= room:
            return labelled(entries)
        start, end = room - 1 - last, len(entries) - last
        shared = self._shared(entries[start:end])
        return [*labelled(entries[:start]), shared, *labelled(entries[end:])]

    def _shared(self, entries: Sequence[Entry]) -> Entry:
        """A path has the score that it reaches with them all."""
        scores = [entry.value for entry in entries if entry.value is not None and self.is_path]
        return Entry(self.more(len(entries)), scores[-1] if scores else None)

    def _write_rows(self, canvas: Canvas, shown: list[Entry], ys: Floats, kept: int) -> Box:
        """Names at the left and values at the right. Returns the room between them."""
        names = trimmed_names([entry.name for entry in shown], 0.52 * canvas.width)
        texts = ["" if entry.value is None else self.write_value(entry.value) for entry in shown]
        right = canvas.width - text_width(texts) - 2
        plot = Box(text_width(names) + 1.5, TOP_MM, right, canvas.height - X_AXIS_MM)
        for at, (entry, name, text, y) in enumerate(zip(shown, names, texts, ys, strict=True)):
            colour = INK if at < kept else MUTED
            canvas.write(Label(name, plot.left - 1.2, y, "right", colour))
            canvas.write(Label(text, canvas.width - 0.2, y, "right", colour))
            if not text:
                canvas.write(Label(trimmed(entry.note, plot.width), plot.left, y, colour=MUTED))
        return plot

    def _limits(self, values: Floats) -> tuple[float, float]:
        low, high = float(values.min()), float(values.max())
        if not self.is_path:
            return min(low, 0), max(high, 0) or 1
        kept = [entry.value for entry in self.kept if entry.value is not None]
        low, high = max(low, min([*kept, LOWEST])), max(high, 0)
        span = max(high - low, LEAST_SPAN)
        start = max(high - span, min(low, 0))
        return start - 0.06 * span, start + 1.04 * span

    def _draw_cut(self, canvas: Canvas, y: float, avoid: Floats) -> None:
        """A dashed line, with its label in a gap that the marks leave free."""
        choices = (Label(self.cut_label, x, y, colour=ACCENT) for x in range(4, int(canvas.width)))
        label = canvas.write_where_free(choices, avoid)
        ends = [0, *((label.box.left - 1, label.box.right + 1) if label else ()), canvas.width]
        pieces = np.reshape(np.minimum(ends, canvas.width), (-1, 2))
        canvas.stroke(([(start, y), (end, y)] for start, end in pieces), ACCENT, 0.7, DASHED)


def _draw_path(canvas: Canvas, plot: Box, points: Floats, cut: float) -> Floats:
    canvas.stroke(([(plot.left, y), (plot.right, y)] for y in points[:, 1]), GUIDE, 0.4)
    is_kept, is_inside = points[:, 1] < cut, points[:, 0] >= plot.left
    points = points.clip((plot.left, 0))
    canvas.stroke([points], PALE, 1)
    canvas.stroke([points[is_kept]] if is_kept.any() else [], DARK, 1)
    discs = points[:, None] + 0.75 * DISC
    canvas.fill(discs[is_kept], DARK)
    canvas.fill(discs[is_inside & ~is_kept], WHITE, MUTED)
    heads = [arrowhead(point, np.array([-1.0, 0]), 1.6) for point in points[~is_inside]]
    canvas.fill(heads, MUTED)
    return along(points)


def _draw_bars(canvas: Canvas, zero: float, points: Floats, half: float, cut: float) -> Floats:
    bars = [Box(zero, y - half, x, y + half) for x, y in points]
    canvas.fill((bar for bar in bars if bar.top < cut), DARK)
    canvas.fill((bar for bar in bars if bar.top > cut), PALE)
    return np.vstack([along(bar.corners) for bar in bars])
