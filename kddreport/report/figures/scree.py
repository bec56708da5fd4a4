"""The scree plot: each component's share, their running total, and the cut."""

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
    DOTTED,
    INK,
    LINE_MM,
    PALE,
    Box,
    Canvas,
    Label,
    along,
    text_width,
)

USUAL_BARS = 10
FLAT_PERCENT = 20
"""Below this first share, bars on the total's scale would be too low to show an elbow."""


def components_shown(count: int, kept: int) -> int:
    return min(count, max(USUAL_BARS, kept + 2, int(kept * 1.1)))


@dataclass(frozen=True)
class Level:
    """The line of a retention criterion."""

    percent: float
    label: str
    is_for_total: bool


@dataclass(frozen=True)
class Scree:
    percents: Floats
    kept: int
    level: Level | None
    cut_label: str
    x_title: str
    share_title: str
    total_title: str
    write: Format

    def draw(self, width: float, height: float) -> Canvas:
        canvas, count = Canvas(width, height), len(self.percents)
        top, bottom = LINE_MM + 1.2, height - X_AXIS_MM
        is_flat = self.percents.max() < FLAT_PERCENT
        total = Scale(0, 100, bottom, top)
        share = Scale(0, 1.12 * self.percents.max(), bottom, top) if is_flat else total
        share_ticks, total_ticks = (
            axes.ticks_down(0, scale.high, bottom - top, self.write) for scale in (share, total)
        )
        right = width - (axes.y_axis_room(total_ticks) if is_flat else 1)
        plot = Box(axes.y_axis_room(share_ticks), top, right, bottom)
        # However thin the first bar is, its label has room above it.
        inset = max(0.6 * plot.width / (count + 0.2), text_width([self._label(0)]) + 0.8)
        slot = (plot.width - inset) / (count - 0.4)
        x = Scale(1, 2, plot.left + inset, plot.left + inset + slot)

        middles = x(np.arange(1, count + 1))
        half = slot * (0.39 if slot > 1 else 0.5)
        tops = zip(middles, share(self.percents), strict=True)
        bars = [Box(middle - half, y, middle + half, bottom) for middle, y in tops]
        canvas.fill(bars[: self.kept], DARK)
        canvas.fill(bars[self.kept :], PALE)
        cut = x.at(self.kept + 0.5)
        lines = [np.array([(cut, top - 0.8), (cut, bottom)])]
        canvas.stroke(lines, INK, 0.6, DOTTED)
        canvas.write(axes.centred(canvas, self.cut_label, cut, LINE_MM / 2))
        curve = np.column_stack([middles, total(self.percents.cumsum())])
        if is_flat:  # It runs over the bars.
            canvas.stroke([curve], "white", 2)
        canvas.stroke([curve], INK, 0.8)
        canvas.fill([point + 0.5 * DISC for point in curve if slot > 2], INK, "white")

        ticks = axes.ticks_across(0.5, count + 0.5, slot * count, self.write, least=1)
        axes.draw_x_axis(canvas, plot, x, {1: self.write(1, 0), **ticks}, self.x_title)
        axes.draw_y_axis(canvas, plot, share, share_ticks, self.share_title)
        if is_flat:
            axes.draw_y_axis(canvas, plot, total, total_ticks, self.total_title, on_right=True)
        drawn = [curve, *lines, *(bar.corners[[3, 0, 1, 2]] for bar in bars)]
        self._label_bars(canvas, plot, bars, drawn)
        if self.level:
            y = (total if self.level.is_for_total else share).at(self.level.percent)
            _draw_level(canvas, plot, y, self.level.label, drawn)
        return canvas

    def _label(self, at: int) -> str:
        return self.write(self.percents[at], 1)

    def _label_bars(self, canvas: Canvas, plot: Box, bars: list[Box], drawn: list[Floats]) -> None:
        """Every bar that has room for its share, and always the first."""
        avoid, room = np.vstack([along(line) for line in drawn]), plot.grown(0, LINE_MM)
        for at, bar in enumerate(bars):
            text, middle = self._label(at), (bar.left + bar.right) / 2
            if at and text_width([text]) > bar.width / 0.78 - 0.3:
                continue
            choices = [Label(text, middle, bar.top - LINE_MM / 2 - 0.1, "centre")]
            if not at:  # The running total starts on top of it.
                inside = Label(text, middle, bar.top + LINE_MM / 2 + 0.7, "centre", "white")
                choices = [inside, *choices] if bar.holds(inside.box.corners).all() else choices
                choices.append(Label(text, middle - 0.4, bar.top - LINE_MM / 2 - 0.4, "right"))
            canvas.write_where_free(choices, avoid, room)


def _draw_level(canvas: Canvas, plot: Box, y: float, text: str, drawn: list[Floats]) -> None:
    """A dashed line that stops short of the labels in its way."""
    ends = [plot.left, plot.right]
    for box in (label.box.grown(0.4, 0.5) for label in canvas.labels):
        if box.top < y < box.bottom and plot.left < box.left < box.right < plot.right:
            ends += [box.left, box.right]
    pieces = np.reshape(sorted(ends), (-1, 2))
    canvas.stroke(([(start, y), (end, y)] for start, end in pieces), ACCENT, 0.7, DASHED)
    choices = (
        Label(text, plot.right - 0.6 - back, y + side * (LINE_MM / 2 + 0.2), "right", ACCENT)
        for back in np.arange(0, plot.width, 2)
        for side in (1, -1)
    )
    canvas.write_where_free(choices, np.vstack([along(line) for line in drawn]), plot)
