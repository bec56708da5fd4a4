"""What the axes are made of: a correlation circle, bars, or curves along the columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from kddreport.core.arrays import Floats, Indices, Mask
from kddreport.report.figures import axes
from kddreport.report.figures.axes import X_AXIS_MM, Format, Scale
from kddreport.report.figures.canvas import (
    ACCENT,
    DARK,
    DASHED,
    DOTTED,
    INK,
    LINE_MM,
    MUTED,
    PALE,
    RING,
    WASH,
    Box,
    Canvas,
    Label,
    along,
    around,
    arrowhead,
    polygon,
    text_width,
    trimmed,
    trimmed_names,
)

Form = Literal["circle", "bars", "curves"]

MOST_ARROWS, MOST_ARROWS_A_SIDE = 16, 10
SMALLEST_CIRCLE_MM = 34
FEWEST_FOR_CURVES, SMOOTH_STEP = 50, 0.25
CURVE_POINTS = 600
TICK_GAP_MM = 2
CURVE_LOOKS = ((DARK, None), (ACCENT, DASHED), (INK, DOTTED), (MUTED, None))


@dataclass(frozen=True)
class LoadingsChart:
    names: Sequence[str]
    values: Floats
    """A row for each axis: a measure's correlation with it, or a category's correlation ratio."""
    is_category: Mask
    axis_names: Sequence[str]
    axis_titles: Sequence[str]
    title: str
    """Of the scale of correlations."""
    more: Callable[[int], str]
    write: Format
    reach: float = 1
    """How far the scale of the bars runs each way."""

    def form(self, width: float) -> Form:
        """A circle if it can name every column; curves for a spectrum; bars for the rest."""
        if self.is_category.any():
            return "bars"
        if len(self.names) >= FEWEST_FOR_CURVES and self._is_smooth:
            return "curves"
        if len(self.values) > 2 or len(self.names) > MOST_ARROWS:
            return "bars"
        is_crowded = max(map(len, self._sides)) > MOST_ARROWS_A_SIDE
        return "bars" if is_crowded or self._widest_circle(width) < SMALLEST_CIRCLE_MM else "circle"

    def draw(self, width: float, height: float) -> Canvas:
        forms = {"circle": self.circle, "bars": self.bars, "curves": self.curves}
        return forms[self.form(width)](width, height)

    @property
    def _is_smooth(self) -> bool:
        """Whether neighbouring columns load alike, as wavelengths or days do."""
        steps = np.quantile(np.abs(np.diff(self.values)), 0.9, axis=1)
        return bool(steps.sum() < SMOOTH_STEP * self.values.std(axis=1).sum())

    @cached_property
    def _sides(self) -> tuple[Indices, Indices]:
        """The columns whose arrows point left and right, each from the top down."""
        x, y = self.values
        order = np.argsort(-np.arctan2(y, np.abs(x)), kind="stable")
        return order[x[order] < 0], order[x[order] >= 0]

    @cached_property
    def _margins(self) -> tuple[float, float]:
        left, right = (text_width(self.names[at] for at in side) + 2 for side in self._sides)
        return left + LINE_MM + 0.6, right

    def _widest_circle(self, width: float) -> float:
        return width - sum(self._margins)

    def circle(self, width: float, height: float) -> Canvas:
        canvas = Canvas(width, height)
        floor = height - LINE_MM - 0.3
        radius = min(self._widest_circle(width), floor - 2) / 2
        spare = self._widest_circle(width) - 2 * radius
        start = spare / 2
        centre = np.array([start + self._margins[0] + radius, floor / 2])
        canvas.stroke([centre + radius * RING], MUTED)
        cross = np.array([[(-1, 0), (1, 0)], [(0, -1), (0, 1)]])
        canvas.stroke([*(centre + radius * cross), centre + radius / 2 * RING], PALE, 0.4)
        arrows = self.values.T * (radius, -radius)
        leaders = []
        for side, columns in zip((-1, 1), self._sides, strict=True):
            sines = np.sin(np.arctan2(arrows[columns, 1], np.abs(arrows[columns, 0])))
            ys = spread(centre[1] + (radius + 1) * sines, LINE_MM / 2, floor - LINE_MM / 2)
            for column, y in zip(columns, ys, strict=True):
                # The label's nearest corner stays outside the circle.
                rise = max(abs(y - centre[1]) - LINE_MM / 2, 0)
                x = centre[0] + side * max(np.sqrt(max((radius + 1.6) ** 2 - rise**2, 0)), 2)
                canvas.write(Label(self.names[column], x, y, "left" if side > 0 else "right"))
                leaders.append([centre + arrows[column], (x - side * 0.4, y)])
        canvas.stroke(leaders, MUTED, 0.4, DOTTED)
        shown = [arrow for arrow in arrows if np.hypot(*arrow) > 1e-6]
        heads = [arrowhead(centre + one, one, min(1.6, np.hypot(*one))) for one in shown]
        canvas.stroke(([centre, head[1:].mean(axis=0)] for head in heads), DARK, 0.7)
        canvas.fill(heads, DARK)
        x_title, y_title = trimmed(self.axis_titles[0], width), self.axis_titles[1]
        low = max(centre[1] + radius + 1, *(label.box.bottom for label in canvas.labels))
        canvas.write(axes.centred(canvas, x_title, centre[0], low + 0.3 + LINE_MM / 2))
        x = start + LINE_MM / 2
        canvas.write(Label(trimmed(y_title, floor), x, centre[1], "centre", is_turned=True))
        lines = [*leaders, *([centre, centre + arrow] for arrow in arrows)]
        self._label_rings(
            canvas, centre, radius, np.vstack([along(np.array(one)) for one in lines])
        )
        return canvas

    def _label_rings(self, canvas: Canvas, centre: Floats, radius: float, avoid: Floats) -> None:
        """Their radii, just inside them, wherever no arrow passes."""
        for share, text in ((1, self.write(1, 0)), (0.5, self.write(0.5, 1))):
            places = centre + (share * radius - 1.2 - text_width([text]) / 2) * polygon(8, 0.5)
            choices = (Label(text, x, y, "centre", MUTED) for x, y in places)
            canvas.write_where_free(choices, avoid)

    def bars(self, width: float, height: float) -> Canvas:
        canvas = Canvas(width, height)
        top, floor = LINE_MM + 0.6, height - X_AXIS_MM
        room = int((floor - top) / LINE_MM + 1e-6)
        shown = heaviest(self.values, room if len(self.names) <= room else room - 1)
        # Each axis's own columns stand together, the strongest first.
        size = np.abs(self.values[:, shown])
        shown = shown[np.lexsort((-size.max(axis=0), size.argmax(axis=0)))]
        left_out = [self.more(len(self.names) - len(shown))] * (len(shown) < len(self.names))
        name_room = max(width - 19 * len(self.values), 0.4 * width)
        names = [*trimmed_names([self.names[at] for at in shown], name_room), *left_out]
        step = (floor - top) / len(names)
        ys, left = top + step * (np.arange(len(names)) + 0.5), text_width(names) + 0.2
        canvas.write(*(Label(name, left, y, "right") for name, y in zip(names, ys, strict=True)))
        panel = (width - left) / len(self.values)
        for at, (name, values) in enumerate(zip(self.axis_names, self.values, strict=True)):
            plot = Box(left + at * panel + 1.6, top, left + (at + 1) * panel - 0.2, floor)
            name = trimmed(name, plot.width)
            canvas.write(Label(name, plot.left + plot.width / 2, top - 0.4 - LINE_MM / 2, "centre"))
            self._panel(canvas, plot, ys[: len(shown)], step, values[shown], shown)
        middle = (left + width) / 2
        title = trimmed(self.title, width)
        canvas.write(axes.centred(canvas, title, middle, height - LINE_MM / 2))
        return canvas

    def _panel(
        self, canvas: Canvas, plot: Box, ys: Floats, step: float, values: Floats, columns: Indices
    ) -> None:
        scale, half = Scale(-self.reach, self.reach, plot.left, plot.right), min(0.4 * step, 2.5)
        zero, is_category = scale.at(0), self.is_category[columns]
        is_narrow = plot.width / 2 < text_width([self.write(-0.88, 2)]) + 0.8
        if is_narrow and step > 2 * LINE_MM:  # The values then go under their bars.
            half = min((step - LINE_MM) * 0.4, 2)
            ys, step = ys - LINE_MM / 2, 2 * half + 0.6
            for value, y in zip(values, ys + half + 0.3 + LINE_MM / 2, strict=True):
                canvas.write(Label(self.write(value, 2), zero, y, "centre"))
        ends = zip(scale(values), ys, strict=True)
        bars = np.array([Box(zero, y - half, end, y + half).corners for end, y in ends])
        canvas.fill((Box(plot.left, y - half, plot.right, y + half) for y in ys), WASH)
        canvas.fill(bars[~is_category & (values >= 0)], DARK)
        canvas.fill(bars[~is_category & (values < 0)], ACCENT)
        canvas.fill(bars[is_category], PALE)
        canvas.stroke(([(zero, y - step / 2), (zero, y + step / 2)] for y in ys), INK, 0.4)
        decimals = 0 if self.reach == 1 else 1
        low, high = (self.write(end, decimals) for end in (-self.reach, self.reach))
        has_room = plot.width / 2 > text_width([low]) + TICK_GAP_MM
        axes.draw_x_axis(canvas, plot, scale, {0: self.write(0, 0) * has_room}, "")
        sides = (plot.left, plot.right)
        canvas.stroke([(x, plot.bottom), (x, plot.bottom + axes.TICK_MM)] for x in sides)
        level = plot.bottom + axes.TICK_MM + LINE_MM / 2 + 0.2
        canvas.write(Label(low, plot.left, level))
        canvas.write(Label(high, plot.right, level, "right"))
        if is_narrow:
            return
        for value, y in zip(values, ys, strict=True):
            # Across the line from its bar, where there is always room.
            x = zero + (-0.7 if value >= 0 else 0.7)
            canvas.write(Label(self.write(value, 2), x, y, "right" if value >= 0 else "left"))

    def curves(self, width: float, height: float) -> Canvas:
        canvas = Canvas(width, height)
        count, ticks = len(self.names), {at: self.write(at, 1) for at in (-1, -0.5, 0, 0.5, 1)}
        left, floor = axes.y_axis_room(ticks), height - axes.TICK_MM - LINE_MM - 0.3
        plot = Box(left, LINE_MM + 1.5, width - 1, floor)
        x, y = Scale(0, count - 1, plot.left, plot.right), Scale(-1.05, 1, plot.bottom, plot.top)
        canvas.stroke([[(plot.left, y.at(0)), (plot.right, y.at(0))]], PALE)
        shown = np.linspace(0, count - 1, min(count, CURVE_POINTS)).round().astype(int)
        key, drawn = left + 2, []
        for name, values, look in zip(self.axis_names, self.values, CURVE_LOOKS, strict=False):
            curve = np.column_stack([x(shown), y(values[shown])])
            canvas.stroke(
                [curve, [(key, LINE_MM / 2), (key + 4, LINE_MM / 2)]], look[0], 0.9, look[1]
            )
            drawn.append(along(curve))
            canvas.write(Label(name, key + 4.7, LINE_MM / 2))
            key = canvas.labels[-1].box.right + 2.5
        axes.draw_y_axis(canvas, plot, y, ticks, self.title)
        named = np.linspace(0, count - 1, 5).round().astype(int)
        names = trimmed_names([self.names[at] for at in named], plot.width / 5.5)
        axes.draw_x_axis(canvas, plot, x, dict(zip(named, names, strict=True)), "")
        for values, (colour, _) in zip(self.values, CURVE_LOOKS, strict=False):
            peak = int(np.abs(values).argmax())
            name = trimmed(self.names[peak], plot.width / 3)
            choices = around(name, x.at(peak), y.at(values[peak]), colour)
            canvas.write_where_free(choices, np.vstack(drawn), plot)
        return canvas


def heaviest(values: Floats, most: int) -> Indices:
    """Columns in their own order. The axes take turns to choose, so that each shows its own."""
    size = np.abs(values)
    turn = np.argsort(np.argsort(-size, kind="stable"), kind="stable").min(axis=0)
    return np.sort(np.lexsort((-size.max(axis=0), turn))[:most])


def spread(wanted: Floats, low: float, high: float) -> Floats:
    """The places nearest to the ascending `wanted` that are a line apart and within the limits."""
    steps = LINE_MM * np.arange(len(wanted))
    # Less the steps, the places need only ascend: pool neighbours until they do.
    pools: list[list[float]] = []
    for place in wanted - steps:
        pools.append([place])
        while len(pools) > 1 and np.mean(pools[-2]) > np.mean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    pooled = [np.mean(pool) for pool in pools for _ in pool]
    return np.asarray(np.clip(pooled, low, high - steps.max(initial=0)) + steps)
