"""The appendix's own figures: the heat map, and variance against relevance."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from kddreport.core.arrays import Floats, Mask
from kddreport.report.figures.axes import Format
from kddreport.report.figures.canvas import (
    ACCENT,
    DARK,
    INK,
    LINE_MM,
    PALE,
    WHITE,
    Box,
    Canvas,
    Label,
    text_width,
    trimmed,
    trimmed_names,
)
from kddreport.report.figures.legend import as_hex, blend, draw_colour_bar

ROW_MM = 3.8
NEGATIVE_MARK = -0.1
SHADES = (ACCENT, "#f6f6f6", DARK)
BAR_ROOM_MM, NUMBER_ROOM_MM = 12.0, 5.5


@dataclass(frozen=True)
class HeatMap:
    """Correlations. The columns are numbered as the rows are, since names would not fit."""

    names: Sequence[str]
    values: Floats
    write: Format

    def height(self, width: float) -> float:
        count = len(self.names)
        return LINE_MM + 3 + count * max(min(self._cell(width), 48 / count, 12), ROW_MM)

    def is_numbered(self, width: float) -> bool:
        return self._cell(width) > text_width([self.write(-0.88, 2)]) + 0.8

    def _names(self, width: float) -> list[str]:
        room = width - BAR_ROOM_MM - NUMBER_ROOM_MM - 3.4 * len(self.names)
        return trimmed_names(self.names, min(60, room))

    def _cell(self, width: float) -> float:
        room = width - BAR_ROOM_MM - NUMBER_ROOM_MM - text_width(self._names(width))
        return min(room / len(self.names), 15)

    def draw(self, width: float, height: float) -> Canvas:
        canvas, count = Canvas(width, height), len(self.names)
        names, cell = self._names(width), self._cell(width)
        left = (width + text_width(names) + NUMBER_ROOM_MM - BAR_ROOM_MM - cell * count) / 2
        plot = Box(left, 2, left + cell * count, height - LINE_MM - 1)
        tall = plot.height / count
        xs, ys = left + cell * (np.arange(count) + 0.5), plot.top + tall * (np.arange(count) + 0.5)
        for number, (name, x, y) in enumerate(zip(names, xs, ys, strict=True), 1):
            canvas.write(Label(name, left - NUMBER_ROOM_MM, y, "right"))
            canvas.write(Label(str(number), left - 1, y, "right"))
            canvas.write_where_free([Label(str(number), x, height - LINE_MM / 2, "centre")])
        shades = np.round(self.values * 20) / 40 + 0.5
        for shade in np.unique(shades):
            spots = (Box(xs[x], ys[y], xs[x], ys[y]) for y, x in np.argwhere(shades == shade))
            cells = (spot.grown(cell / 2 - 0.07, tall / 2 - 0.07) for spot in spots)
            canvas.fill(cells, as_hex(blend(SHADES, np.array([shade]))[0]))
        if self.is_numbered(width):
            for (y, x), r in zip(product(ys, xs), self.values.flat, strict=True):
                colour = WHITE if r > 0.68 or r < -0.85 else INK
                canvas.write(Label(self.write(r, 2), x, y, "centre", colour))
        else:  # In grey, only its sign tells a negative correlation from a positive one.
            negative = np.argwhere(self.values <= NEGATIVE_MARK)
            signs = ([(xs[x] - 0.8, ys[y]), (xs[x] + 0.8, ys[y])] for y, x in negative)
            canvas.stroke(signs, INK, 0.8)
        bar = Box(plot.right + 2.5, plot.top, plot.right + 5, plot.bottom)
        draw_colour_bar(canvas, bar, partial(blend, SHADES))
        for tick in (-1, 0, 1):
            y = bar.bottom - (tick + 1) / 2 * bar.height
            canvas.write(Label(self.write(tick, 0), bar.right + 1, y))
        return canvas


@dataclass(frozen=True)
class Panel:
    title: str
    values: Floats
    texts: Sequence[str]


@dataclass(frozen=True)
class PairedBars:
    """Two panels on one scale, or faint relevance would be drawn as long as strong."""

    names: Sequence[str]
    is_kept: Mask
    panels: tuple[Panel, Panel]

    @property
    def height(self) -> float:
        return ROW_MM * (len(self.names) + 1.5)

    def draw(self, width: float, height: float) -> Canvas:
        canvas, start = Canvas(width, height), text_width(self.names) + 12
        step, room = height / (len(self.names) + 1.5), (width - start - 6) / 2
        ys = step * (np.arange(len(self.names)) + 1.8)
        longest = max(panel.values.max() for panel in self.panels)
        for name, y in zip(self.names, ys, strict=True):
            canvas.write(Label(name, start - 1.5, y, "right"))
        for left, panel in zip((start, start + room), self.panels, strict=True):
            canvas.write(Label(trimmed(panel.title, room - 3), left, step / 2))
            ends = left + panel.values / longest * (room - 14)
            for end, y, text, is_kept in zip(ends, ys, panel.texts, self.is_kept, strict=True):
                bar = Box(left, y - 0.36 * step, end, y + 0.36 * step)
                canvas.fill([bar], DARK if is_kept else PALE)
                canvas.write(Label(text, end + 1, y))
            canvas.stroke([[(left, ys[0] - step / 2), (left, ys[-1] + step / 2)]])
        return canvas
