"""The scree plot: each component's share, their running total, and the cut."""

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
    DOTTED,
    INK,
    LINE_MM,
    PALE,
    WHITE,
    Box,
    Canvas,
    Label,
    along,
    around,
    text_width,
)

USUAL_BARS, LEADING_BARS = 10, 3
FLAT_PERCENT = 25
"""Below this first share, bars on the total's scale would be too low to show an elbow."""
UPPER_SHARE = 0.4
"""Of the height, for the total above such bars."""


def components_shown(count: int, kept: int) -> int:
    """All of them, unless many would be left over."""
    needed = max(USUAL_BARS, kept + 2, int(kept * 1.1))
    return count if count <= 1.5 * needed else needed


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
        total = share = Scale(0, 100, bottom, top)
        if self.percents.max() < FLAT_PERCENT:
            total = Scale(0, 100, top + UPPER_SHARE * (bottom - top), top)
            share = Scale(0, self.percents.max(), bottom, total.start + LINE_MM + 0.8)
        scales = {
            scale: axes.ticks_down(0, scale.high, scale.start - scale.end, self.write)
            for scale in (total, share)
        }
        plot = Box(max(map(axes.y_axis_room, scales.values())), top, width - 1, bottom)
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
        cut = np.array([(x.at(self.kept + 0.5), y) for y in (top - 0.8, bottom)])
        canvas.stroke([cut], INK, 0.6, DOTTED)
        canvas.write(axes.centred(canvas, self.cut_label, cut[0, 0], LINE_MM / 2))
        curve = np.column_stack([middles, total(self.percents.cumsum())])
        canvas.stroke([[(plot.left, total.start), (plot.right, total.start)]], PALE, 0.4)
        canvas.stroke([curve], INK, 0.8)
        canvas.fill([point + 0.5 * DISC for point in curve if slot > 2], INK, WHITE)

        ticks = axes.ticks_across(0.5, count + 0.5, 1.2 * slot * count, self.write, least=1)
        axes.draw_x_axis(canvas, plot, x, {1: self.write(1, 0), **ticks}, self.x_title)
        axes.draw_y_axes(canvas, plot, scales, self.share_title)
        drawn = [curve, cut, *(bar.corners[[3, 0, 1, 2]] for bar in bars)]
        avoid = np.vstack([along(line) for line in drawn])
        self._label_bars(canvas, plot, bars, avoid)
        if self.level:
            y = (total if self.level.is_for_total else share).at(self.level.percent)
            avoid = np.vstack([avoid, _draw_level(canvas, plot, y, self.level.label, avoid)])
        spots = along(curve)[::5]
        spots = spots[np.argsort(np.abs(np.linspace(-0.35, 0.65, len(spots))))]
        choices = (one for spot in spots for one in around(Label(self.total_title, *spot)))
        canvas.write_where_free(choices, avoid, replace(plot, bottom=total.start))
        return canvas

    def _label(self, at: int) -> str:
        return self.write(self.percents[at], 1)

    def _label_bars(self, canvas: Canvas, plot: Box, bars: list[Box], avoid: Floats) -> None:
        """From the first, up to one that has no room for its share."""
        is_crowded = bars[0].width < text_width([self.write(8.8, 1)]) + 0.5
        for at, bar in enumerate(bars[:2] if is_crowded else bars):
            text, middle, y = self._label(at), (bar.left + bar.right) / 2, bar.top - LINE_MM / 2
            above = Label(text, middle, y - 0.1, "centre")
            # The running total may start on top of the first.
            inside = Label(text, middle, y + LINE_MM + 0.7, "centre", WHITE)
            choices = [above, *[inside] * bool(bar.holds(inside.box.corners).all())]
            choices += [Label(text, middle - 0.4, y - 0.4, "right")] * (at == 0)
            # The text gives the leading shares, so those may reach over the lower bars.
            choices += [replace(above, x=bar.left + 0.1, align="left")] * (at < LEADING_BARS)
            if not canvas.write_where_free(choices, avoid, plot.grown(0, LINE_MM)):
                return


def _draw_level(canvas: Canvas, plot: Box, y: float, text: str, avoid: Floats) -> Floats:
    """A dashed line that stops short of the labels in its way. Returns points along it."""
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
    canvas.write_where_free(choices, avoid, plot)
    return along(np.array([(plot.left, y), (plot.right, y)]))
