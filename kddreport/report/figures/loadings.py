"""What the axes are made of: a correlation circle, bars, or curves along the columns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from kddreport.core.arrays import Floats, Indices, Mask
from kddreport.report.figures import axes
from kddreport.report.figures.axes import Format, Scale
from kddreport.report.figures.canvas import (
    ACCENT,
    DARK,
    DASHED,
    DISC,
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
    arrowhead,
    polygon,
    spread,
    text_width,
    trimmed,
    trimmed_names,
)
from kddreport.report.figures.legend import as_hex, blend

MOST_ARROWS, MOST_ARROWS_A_SIDE = 14, 8
SMALLEST_CIRCLE_MM = 38
FEWEST_FOR_CURVES, SMOOTH_STEP = 50, 0.25
CURVE_POINTS, MOST_MARKED = 600, 13
CURVE_LOOKS = ((DARK, None), (ACCENT, DASHED), (INK, DOTTED), (MUTED, None))
TIGHTEST_ROW_MM, TALLEST_ROW_MM = 2.8, 12
"""Rows close up only if that makes room for every column."""
USUAL_ROWS = 18
NOTE_MM = LINE_MM + 0.6
GREY = "#a9aeb4"
TINTS = {DARK: "#6fa3d6", ACCENT: "#ec955c", GREY: GREY}


@dataclass(frozen=True)
class LoadingsChart:
    name: Callable[[int], str]
    """Of a column. Of thousands, few are asked for."""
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
    named: Sequence[int] = ()
    """The columns that the text speaks of, which have the first claim on the room."""
    levels: Mapping[int, Mapping[str, Floats]] = field(default_factory=dict)
    """By category, the levels that the text speaks of, each with its correlations."""
    grey_note: str = ""

    def draw(self, width: float, height: float) -> Canvas:
        """Curves for a spectrum; a circle if it can name every column; bars for the rest."""
        if self.is_category.any():
            return self.bars(width, height)
        if len(self.is_category) >= FEWEST_FOR_CURVES and self._is_smooth:
            return self.curves(width, height)
        suits_circle = (
            len(self.values) == 2
            and len(self.is_category) <= MOST_ARROWS
            and max(map(len, self._sides)) <= MOST_ARROWS_A_SIDE
            and self._diameter(width, height) >= SMALLEST_CIRCLE_MM
        )
        return (self.circle if suits_circle else self.bars)(width, height)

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
        left, right = (text_width(self.name(at) for at in side) + 2 for side in self._sides)
        return left + LINE_MM + 0.6, right

    def _diameter(self, width: float, height: float) -> float:
        return min(width - sum(self._margins), height - LINE_MM - 2.3)

    def circle(self, width: float, height: float) -> Canvas:
        canvas, floor = Canvas(width, height), height - LINE_MM - 0.3
        radius = self._diameter(width, height) / 2
        start = (width - sum(self._margins)) / 2 - radius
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
                canvas.write(Label(self.name(column), x, y, "left" if side > 0 else "right"))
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

    @property
    def whole_names_mm(self) -> float:
        """The least width at which the bars cut none of the names that they are likely to show."""
        return text_width(self._rows(USUAL_ROWS)[0]) + len(self.values) * self._cell_mm + 0.7

    @property
    def _cell_mm(self) -> float:
        return text_width([self.write(-0.88, 2)]) + 1.4

    def bars(self, width: float, height: float) -> Canvas:
        """A table of the values. Each has a bar or, where bars would cut the names, a tint."""
        canvas, top = Canvas(width, height), LINE_MM + 0.8
        room = height - top - LINE_MM - 0.5 - NOTE_MM * self.is_category.any()
        names, values, is_category, left_out = self._rows(int(room / TIGHTEST_ROW_MM))
        if left_out:
            names, values, is_category, left_out = self._rows(int(room / LINE_MM + 1e-6))
        cell, count = self._cell_mm, len(self.values)
        names = trimmed_names(names, width - count * cell - 0.6)
        left = max(text_width(names), text_width([left_out])) + 0.2
        step, panel = min(room / len(names), TALLEST_ROW_MM), (width - left - 0.2) / count
        top += (room - step * len(names)) / 2
        ys = top + step * (np.arange(len(names)) + 0.5)
        canvas.write(*(Label(name, left, y, "right") for name, y in zip(names, ys, strict=True)))
        has_bars = panel > 2 * cell + 0.8
        for at, (name, column) in enumerate(zip(self.axis_names, values.T, strict=True)):
            start, end = left + at * panel + (1.6 if has_bars else 0.6), left + (at + 1) * panel
            canvas.write(Label(trimmed(name, panel - 0.3), (start + end) / 2, top - 2, "centre"))
            half = min(0.4 * step, 2.6) if has_bars else step / 2 - 0.15
            for y, value, is_grey in zip(ys, column, is_category, strict=True):
                colour = GREY if is_grey else DARK if value >= 0 else ACCENT
                box = Box(start, y - half, end, y + half)
                (self._bar if has_bars else self._tint)(canvas, box, value, colour)
            zero = [((start + end) / 2, y) for y in (top, ys[-1] + step / 2)]
            canvas.stroke([zero] * has_bars, INK, 0.4)
        foot = ys[-1] + step / 2 + 0.5 + LINE_MM / 2
        title = axes.centred(canvas, self.title, (left + width) / 2, foot)
        end = max(min(left, title.box.left - 3), text_width([left_out]))
        canvas.write(Label(left_out, end, foot, "right", MUTED))
        canvas.write_where_free([title])
        if any(is_category):
            note = Label(self.grey_note, width - 0.2, foot + NOTE_MM, "right", MUTED)
            canvas.fill(
                [Box(-3.8, -0.9, -0.8, 0.9).corners + np.array([note.box.left, note.y])], GREY
            )
            canvas.write(note)
        return canvas

    def _rows(self, room: int) -> tuple[list[str], Floats, list[bool], str]:
        """Their names, their values, which are categories, and a note of those left out."""
        named = list(self.named)[:room]
        levels = self.levels if len(named) + sum(map(len, self.levels.values())) <= room else {}
        room -= sum(map(len, levels.values()))
        shown = np.array(list(dict.fromkeys([*named, *heaviest(self.values, room)]))[:room])
        # Each axis's own columns stand together, the strongest first.
        size = np.abs(self.values[:, shown])
        rows = []
        for at in shown[np.lexsort((-size.max(axis=0), size.argmax(axis=0)))]:
            rows.append((self.name(at), self.values[:, at], bool(self.is_category[at])))
            rows += [(name, values, False) for name, values in levels.get(at, {}).items()]
        names, values, is_category = map(list, zip(*rows, strict=True))
        left_out = len(self.is_category) - len(shown)
        return names, np.array(values), is_category, self.more(left_out) if left_out else ""

    def _bar(self, canvas: Canvas, cell: Box, value: float, colour: str) -> None:
        """Its value stands across the line from it, where there is always room."""
        zero, end = Scale(-self.reach, self.reach, cell.left, cell.right)([0, value])
        canvas.fill([cell], WASH)
        canvas.fill([replace(cell, left=zero, right=end)], colour)
        x, y = zero + (-0.7 if value >= 0 else 0.7), (cell.top + cell.bottom) / 2
        canvas.write(Label(self.write(value, 2), x, y, "right" if value >= 0 else "left"))

    def _tint(self, canvas: Canvas, cell: Box, value: float, colour: str) -> None:
        depth = abs(value / self.reach) ** 1.5
        canvas.fill([cell], as_hex(blend((WASH, TINTS[colour]), np.array([depth]))[0]))
        text, y = self.write(value, 2), (cell.top + cell.bottom) / 2
        x = (cell.left + cell.right + text_width([self.write(-0.88, 2)])) / 2
        canvas.write(Label(text, x, y, "right"))

    def curves(self, width: float, height: float) -> Canvas:
        """The columns in their order. Those that the text names are marked, and so are the ends."""
        canvas, count = Canvas(width, height), len(self.is_category)
        ticks = {at: self.write(at, 1) for at in (-1, -0.5, 0, 0.5, 1)}
        named = self.named[:MOST_MARKED]
        marked = sorted({0, count - 1, *named})
        names = trimmed_names([self.name(at) for at in marked], 0.3 * height)
        foot = height - text_width(names) - 0.2
        plot = Box(axes.y_axis_room(ticks), LINE_MM + 1.5, width - LINE_MM / 2, foot - 2)
        x, y = Scale(0, count - 1, plot.left, plot.right), Scale(-1.05, 1, plot.bottom, plot.top)
        guides = [[(at, plot.top), (at, plot.bottom)] for at in x(marked)]
        canvas.stroke([[(plot.left, y.at(0)), (plot.right, y.at(0))], *guides], PALE, 0.4)
        places = spread(x(marked), plot.left, plot.right)
        leaders = ([one[1], (at, foot - 0.4)] for one, at in zip(guides, places, strict=True))
        canvas.stroke([plot.corners[2:], *leaders])
        for name, at in zip(names, places, strict=True):
            canvas.write(Label(name, at, foot, "right", is_turned=True))
        shown = np.union1d(np.linspace(0, count - 1, CURVE_POINTS).astype(int), marked)
        key = plot.left + 2
        for name, values, look in zip(self.axis_names, self.values, CURVE_LOOKS, strict=False):
            curve = np.column_stack([x(shown), y(values[shown])])
            sample = [(key, LINE_MM / 2), (key + 4, LINE_MM / 2)]
            canvas.stroke([curve, sample], look[0], 0.9, look[1])
            canvas.fill((0.5 * DISC + (x.at(at), y.at(values[at])) for at in named), look[0])
            canvas.write(Label(name, key + 4.7, LINE_MM / 2))
            key = canvas.labels[-1].box.right + 1.5
        axes.draw_y_axes(canvas, plot, {y: ticks}, self.title)
        return canvas


def heaviest(values: Floats, most: int) -> Indices:
    """The axes take turns to choose a column, so that each shows its own."""
    size = np.abs(values)
    turn = np.argsort(np.argsort(-size, kind="stable"), kind="stable").min(axis=0)
    return np.lexsort((-size.max(axis=0), turn))[:most]
