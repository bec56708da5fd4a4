"""Scales from data to millimetres, and the axes that show them."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from kddreport.core.arrays import Floats
from kddreport.report.figures.canvas import LINE_MM, Box, Canvas, Label, text_width, trimmed

TICK_MM = 0.8
X_AXIS_MM = TICK_MM + 2 * LINE_MM + 0.3
"""The room below a plot for its ticks and its title."""

Ticks = Mapping[float, str]
Format = Callable[[float, int], str]
"""Writes a value with so many decimals."""


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    start: float
    end: float

    def __call__(self, values: ArrayLike) -> Floats:
        share = (np.asarray(values, float) - self.low) / (self.high - self.low)
        return np.asarray(self.start + share * (self.end - self.start))

    def at(self, value: float) -> float:
        return float(self(value))


def ticks_across(low: float, high: float, room: float, write: Format, least: float = 0) -> Ticks:
    """Round values, at least `least` apart, whose labels fit side by side."""
    return next(
        ticks
        for step, ticks in _round_values(low, high, write, 15 if least else 10)
        if step >= least
        and (len(ticks) < 2 or step / (high - low) * room > text_width(ticks.values()) + 2.5)
    )


def ticks_down(low: float, high: float, room: float, write: Format, least: float = 0) -> Ticks:
    return next(
        ticks
        for step, ticks in _round_values(low, high, write, 8)
        if step >= least and step / (high - low) * room > 1.5 * LINE_MM
    )


def powers_of_ten(low: float, high: float, offset: float, room: float, write: Format) -> Ticks:
    """For a scale of log10(value + offset). Where there is room, three times each power too."""
    steps = (1, 3) if room / (high - low) > 3 * LINE_MM else (1,)
    powers = range(math.floor(low), math.ceil(high) + 1)
    ticks = {
        math.log10(step * 10.0**power + offset): write(step * 10.0**power, max(-power, 0))
        for power in powers
        for step in steps
    }
    return {place: text for place, text in ticks.items() if low <= place <= high}


def _round_values(
    low: float, high: float, write: Format, most: int
) -> Iterator[tuple[float, Ticks]]:
    """Steps of 1, 2 or 5 times a power of ten, from fine to coarse, each with its ticks."""
    first = math.floor(math.log10(high - low)) - 1
    for power in range(first, first + 4):
        for step in (one * 10.0**power for one in (1, 2, 5)):
            if (high - low) / step <= most + 0.01:
                counts = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
                yield step, {n * step: write(n * step, max(-power, 0)) for n in counts}


def y_axis_room(ticks: Ticks) -> float:
    return LINE_MM + 0.6 + text_width(ticks.values()) + TICK_MM + 0.5


def draw_x_axis(canvas: Canvas, plot: Box, scale: Scale, ticks: Ticks, title: str) -> None:
    y, places = plot.bottom, scale(list(ticks))
    marks = [[(x, y), (x, y + TICK_MM)] for x in places]
    canvas.stroke([[(plot.left, y), (plot.right, y)], *marks])
    for x, text in zip(places, ticks.values(), strict=True):
        canvas.write_where_free([centred(canvas, text, x, y + TICK_MM + LINE_MM / 2 + 0.2)])
    middle = (plot.left + plot.right) / 2
    title = trimmed(title, canvas.width)
    canvas.write(centred(canvas, title, middle, y + X_AXIS_MM - LINE_MM / 2))


def draw_y_axes(
    canvas: Canvas, plot: Box, scales: Mapping[Scale, Ticks], title: str, on_right: bool = False
) -> None:
    """One axis, or several above each other under one title."""
    x, outwards = (plot.right, 1) if on_right else (plot.left, -1)
    edge = x + outwards * (TICK_MM + 0.5)
    for scale, ticks in scales.items():
        places = scale(list(ticks))
        marks = [[(x, y), (x + outwards * TICK_MM, y)] for y in places]
        canvas.stroke([[(x, scale.start), (x, scale.end)], *marks])
        for y, text in zip(places, ticks.values(), strict=True):
            canvas.write_where_free([Label(text, edge, y, "left" if on_right else "right")])
    x += outwards * (max(map(y_axis_room, scales.values())) - LINE_MM / 2)
    # A long title runs on past the plot's foot, into the corner that is free there.
    title = trimmed(title, canvas.height - plot.top)
    middle = max((plot.top + plot.bottom) / 2, plot.top + text_width([title]) / 2)
    canvas.write(Label(title, x, middle, "centre", is_turned=True))


def centred(canvas: Canvas, text: str, x: float, y: float) -> Label:
    """As near to `x` as the canvas's sides allow."""
    half = text_width([text]) / 2 + 0.2
    return Label(text, min(max(x, half), canvas.width - half), y, "centre")
