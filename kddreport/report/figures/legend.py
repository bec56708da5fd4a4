"""How rows are coloured, and the titled key that says so: by class, or by a number."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kddreport.core.arrays import Floats, Indices
from kddreport.report.figures import axes
from kddreport.report.figures.axes import Format, Scale
from kddreport.report.figures.canvas import (
    LINE_MM,
    MARKERS,
    Box,
    Canvas,
    Label,
    text_width,
    trimmed,
    trimmed_names,
)

# Okabe and Ito's and Paul Tol's colour-blind-safe hues, so ordered that neighbours differ in grey.
COLOURS = (
    "#0072b2", "#e69f00", "#40203f", "#56b4e9", "#d55e00", "#009e73", "#cc79a7", "#332288",
    "#999933", "#882255", "#44aa99", "#8c510a",
)  # fmt: skip
OTHERS = "#c4c4c4"
# Viridis without its palest yellow, which vanishes on paper.
SHADES = ("#440154", "#443983", "#31688e", "#21918c", "#35b779", "#90d743", "#d8e219")
SHADE_STEPS = 32
KEY_MM, GAP_MM = 3.2, 2.6


def rgb(colours: Sequence[str]) -> Floats:
    return np.array([[byte / 255 for byte in bytes.fromhex(colour[1:])] for colour in colours])


def blend(colours: Sequence[str], shares: Floats) -> Floats:
    """The colours at those shares of the way from the first to the last."""
    stops = np.linspace(0, 1, len(colours))
    return np.column_stack([np.interp(shares, stops, channel) for channel in rgb(colours).T])


def as_hex(colour: Floats) -> str:
    return "#" + bytes(round(255 * channel) for channel in colour).hex()


def draw_colour_bar(canvas: Canvas, bar: Box, colours: Sequence[str]) -> None:
    shades = blend(colours, (np.arange(SHADE_STEPS) + 0.5) / SHADE_STEPS)
    for at, shade in enumerate(shades):
        # Each reaches the top, under the next, so that no seam shows between them.
        bottom = bar.bottom - bar.height * at / SHADE_STEPS
        canvas.fill([Box(bar.left, bar.top, bar.right, bottom)], as_hex(shade))


@dataclass(frozen=True)
class ByClass:
    title: str
    codes: Indices
    classes: Sequence[str]
    others: Callable[[int], str]
    named: Sequence[int] = ()
    """The classes that the text speaks of."""

    @cached_property
    def listed(self) -> list[int]:
        """The classes with a look of their own: the named and the largest, in their own order."""
        sizes = np.bincount(self.codes, minlength=len(self.classes))
        present = np.count_nonzero(sizes)
        count = present if present <= len(COLOURS) else len(COLOURS) - 1
        is_named = np.isin(np.arange(len(sizes)), self.named) & (sizes > 0)
        return sorted(np.lexsort((-sizes, ~is_named))[:count])

    @cached_property
    def looks(self) -> Indices:
        """For each row, its class's place among the listed; −1 for the others."""
        places = np.full(len(self.classes), -1)
        places[self.listed] = np.arange(len(self.listed))
        return places[self.codes]

    @property
    def markers(self) -> Indices:
        return np.maximum(self.looks, 0) % len(MARKERS)

    @property
    def colours(self) -> Floats:
        return rgb([*COLOURS, OTHERS])[self.looks]

    def draw_key(self, canvas: Canvas) -> Box:
        """In one line on top if it fits, or else at the right. Returns the room that is left."""
        names = [self.classes[code] for code in self.listed]
        looks = [(MARKERS[at % len(MARKERS)], COLOURS[at]) for at in range(len(names))]
        if unlisted := len(np.unique(self.codes)) - len(names):
            names.append(self.others(unlisted))
            looks.append((MARKERS[0], OTHERS))
        title = trimmed(self.title, canvas.width / 2, "bold")
        lengths = [text_width([title], "bold"), *(KEY_MM + text_width([one]) for one in names)]
        starts = np.cumsum([0, *(length + GAP_MM for length in lengths)])
        if (spare := canvas.width - starts[-1] + GAP_MM) >= 0:
            places = [(x + spare / 2, LINE_MM / 2) for x in starts[:-1]]
            left = Box(0, LINE_MM + 0.8, canvas.width, canvas.height)
        else:
            room = min(0.3 * canvas.width, 30)
            title, names = trimmed(title, room, "bold"), trimmed_names(names, room - KEY_MM)
            x = canvas.width - max(text_width([title], "bold"), KEY_MM + text_width(names))
            step = min((canvas.height - LINE_MM) / len(names), LINE_MM + 0.5)
            places = [(x, LINE_MM / 2 + step * at) for at in range(len(names) + 1)]
            left = Box(0, 0, x - 1, canvas.height)
        canvas.write(Label(title, *places[0], style="bold"))
        for name, (marker, colour), (x, y) in zip(names, looks, places[1:], strict=True):
            canvas.fill([0.8 * marker + (x + 1.2, y)], colour)
            canvas.write(Label(name, x + KEY_MM, y))
        return left


@dataclass(frozen=True)
class ByNumber:
    title: str
    values: Floats
    write: Format

    @cached_property
    def limits(self) -> tuple[float, float]:
        """A few extreme values would otherwise leave every other row the same colour."""
        low, high = np.quantile(self.values, [0.02, 0.98], method="nearest")
        if high - low > np.ptp(self.values) * 0.6 or low == high:
            low, high = self.values.min(), self.values.max()
        return float(low), float(high if high > low else low + 1)

    @property
    def markers(self) -> Indices:
        return np.zeros(len(self.values), np.intp)

    @property
    def colours(self) -> Floats:
        return blend(SHADES, Scale(*self.limits, 0, 1)(self.values))

    def draw_key(self, canvas: Canvas) -> Box:
        """A bar at the right, with a point at an end that values pass. Returns the room left."""
        top, bottom = 2.5, canvas.height - axes.X_AXIS_MM - 2
        ticks = axes.ticks_down(*self.limits, bottom - top, self.write)
        right = canvas.width - axes.y_axis_room(ticks)
        bar = Box(right - 2.2, top, right, bottom)
        draw_colour_bar(canvas, bar, SHADES)
        for is_passed, y, outwards, colour in (
            (self.values.min() < self.limits[0], bottom, 2, SHADES[0]),
            (self.values.max() > self.limits[1], top, -2, SHADES[-1]),
        ):
            point = np.array([(bar.left, y), (right - 1.1, y + outwards), (right, y)])
            canvas.fill([point] if is_passed else [], colour)
        scale = Scale(*self.limits, bottom, top)
        axes.draw_y_axis(canvas, bar, scale, ticks, self.title, on_right=True)
        return Box(0, 0, bar.left - 1.5, canvas.height)


Colouring = ByClass | ByNumber
