"""How rows are coloured, and the titled key that says so: by class, or by a number."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

from kddreport.core.arrays import Floats, Indices
from kddreport.report.figures import axes
from kddreport.report.figures.axes import Format, Scale
from kddreport.report.figures.canvas import (
    DISC,
    LINE_MM,
    MARKERS,
    Box,
    Canvas,
    Label,
    polygon,
    text_width,
    trimmed,
    trimmed_names,
)

# Okabe and Ito's colour-blind-safe hues, so ordered that neighbours differ in grey, and five more.
COLOURS = (
    "#0072b2", "#e69f00", "#40203f", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8a4fe0",
    "#999933", "#d81b7a", "#8c510a", "#7d8590",
)  # fmt: skip
OTHERS_TINT = 0.62
"""How far towards white the classes without a line in the key are taken."""
# Viridis without its palest yellow, which vanishes on paper.
SHADES = ("#440154", "#443983", "#31688e", "#21918c", "#35b779", "#90d743", "#d8e219")
LOW_MEDIAN = 0.1
"""With the median below this share of the top, a plain scale would give most rows one colour."""
SHADE_STEPS = 32
KEY_MM, GAP_MM = 3.0, 2.6
MOST_KEY_LINES, FEWEST_LISTED = 4, 4
WHOLE_KEY_MM = 250
"""How long the key may grow where there are more classes than colours."""


def colour_of(look: int) -> str:
    return COLOURS[look % len(COLOURS)]


def marker_of(look: int) -> Floats:
    return MARKERS[look % len(MARKERS)]


def rgb(colours: Sequence[str]) -> Floats:
    return np.array([[byte / 255 for byte in bytes.fromhex(colour[1:])] for colour in colours])


def blend(colours: Sequence[str], shares: Floats) -> Floats:
    """The colours at those shares of the way from the first to the last."""
    stops = np.linspace(0, 1, len(colours))
    return np.column_stack([np.interp(shares, stops, channel) for channel in rgb(colours).T])


def as_hex(colour: Floats) -> str:
    return "#" + bytes(round(255 * channel) for channel in colour).hex()


def draw_colour_bar(canvas: Canvas, bar: Box, shades: Callable[[Floats], Floats]) -> None:
    """`shades` gives the colours at shares of the way up."""
    for at, shade in enumerate(shades((np.arange(SHADE_STEPS) + 0.5) / SHADE_STEPS)):
        # Each reaches the top, under the next, so that no seam shows between them.
        bottom = bar.bottom - bar.height * at / SHADE_STEPS
        canvas.fill([Box(bar.left, bar.top, bar.right, bottom)], as_hex(shade))


@dataclass(frozen=True)
class ByClass:
    title: str
    codes: Indices
    name: Callable[[int], str]
    others: Callable[[int], str]
    scores: Floats
    """The rows' places, by which a few of many classes are chosen."""
    named: Sequence[int] = ()
    """The classes that the text speaks of."""

    @cached_property
    def listed(self) -> list[int]:
        """The classes in the key: the named, then large ones that lie far from those chosen."""
        sizes = np.bincount(self.codes)
        present: list[int] = np.flatnonzero(sizes).tolist()
        if len(present) <= len(COLOURS) or self._fits_key(present):
            return present
        sums = np.column_stack([np.bincount(self.codes, one, len(sizes)) for one in self.scores.T])
        centres = sums / np.maximum(sizes, 1)[:, None] / (self.scores.std(axis=0) + 1e-300)
        claims = np.sqrt(sizes) * np.where(np.isin(np.arange(len(sizes)), self.named), 1e30, 1)
        chosen, distances = list[int](), np.full(len(sizes), 1e3)
        while len(chosen) <= FEWEST_LISTED or (
            len(chosen) < len(COLOURS) and self._fits_key(chosen)
        ):
            chosen.append(code := int(np.argmax(claims * (distances + 1e-6))))
            claims[code] = 0
            distances = np.minimum(distances, np.hypot(*(centres - centres[code]).T))
        return sorted(chosen[:-1])

    def _fits_key(self, codes: Sequence[int]) -> bool:
        lengths = accumulate(KEY_MM + GAP_MM + text_width([self.name(code)]) for code in codes)
        return all(length <= WHOLE_KEY_MM for length in lengths)

    @cached_property
    def looks(self) -> Indices:
        """For each row, its class's place among the listed; −1 for the others."""
        places = np.full(self.codes.max() + 1, -1)
        places[self.listed] = np.arange(len(self.listed))
        return places[self.codes]

    @property
    def markers(self) -> Indices:
        return np.maximum(self.looks, 0) % len(MARKERS)

    @property
    def colours(self) -> Floats:
        own, pale = rgb(COLOURS)[self.looks % len(COLOURS)], _tints()[self.codes % len(COLOURS)]
        return np.where(self.looks[:, None] >= 0, own, pale)

    def draw_key(self, canvas: Canvas) -> Box:
        """On top, in as few lines as hold it. Returns the room that is left."""
        names = list(map(self.name, self.listed))
        if unlisted := len(np.unique(self.codes)) - len(names):
            names.append(self.others(unlisted))
        for room in (canvas.width - KEY_MM) * 0.9 ** np.arange(30):
            title, texts = trimmed(self.title, room, "bold"), trimmed_names(names, room)
            lengths = [text_width([title], "bold"), *(KEY_MM + text_width([t]) for t in texts)]
            (_, start), *places = in_lines(lengths, canvas.width)
            if (lines := places[-1][0] + 1) <= MOST_KEY_LINES:
                break
        canvas.write(Label(title, start, LINE_MM / 2, style="bold"))
        for at, (text, (line, x)) in enumerate(zip(texts, places, strict=True)):
            y = (line + 0.5) * LINE_MM
            canvas.write(Label(text, x + KEY_MM, y))
            if at < len(self.listed):
                canvas.fill([0.8 * marker_of(at) + (x + 1.2, y)], colour_of(at))
            else:
                for tint, spot in zip(_tints()[[0, 1, 3]], polygon(3), strict=True):
                    canvas.fill([0.55 * DISC + 0.7 * spot + (x + 1.2, y)], as_hex(tint))
        return Box(0, lines * LINE_MM + 0.8, canvas.width, canvas.height)


def in_lines(lengths: Sequence[float], width: float) -> list[tuple[int, float]]:
    """Each entry's line and start, in as few centred lines as hold them, of about one length."""

    def wrapped(measure: float) -> list[list[float]]:
        lines = [[0.0]]
        for length in lengths:
            if lines[-1][-1] + length > measure and len(lines[-1]) > 1:
                lines.append([0.0])
            lines[-1].append(lines[-1][-1] + length + GAP_MM)
        return lines

    lines = min(map(wrapped, np.linspace(width / 2, width, 20)), key=len)
    return [
        (line, start + (width - end + GAP_MM) / 2)
        for line, (*starts, end) in enumerate(lines)
        for start in starts
    ]


def _tints() -> Floats:
    return rgb(COLOURS) + OTHERS_TINT * (1 - rgb(COLOURS))


@dataclass(frozen=True)
class ByNumber:
    title: str
    values: Floats
    write: Format

    @cached_property
    def _offset(self) -> float | None:
        """What is added to the values of a long tail, whose logarithms are coloured."""
        low, middle, high = np.quantile(self.values, [0.02, 0.5, 0.98])
        if self.values.min() < 0 or not low < middle < LOW_MEDIAN * high:
            return None
        return 0.0 if self.values.min() > 0 else float(self.values[self.values > 0].min())

    @cached_property
    def _places(self) -> Floats:
        return self.values if self._offset is None else np.log10(self.values + self._offset)

    def _ticks(self, room: float) -> axes.Ticks:
        if self._offset is not None:
            return axes.powers_of_ten(*self.limits, self._offset, room, self.write)
        is_whole = bool(np.all(self.values % 1 == 0))
        return axes.ticks_down(*self.limits, room, self.write, least=is_whole)

    @cached_property
    def limits(self) -> tuple[float, float]:
        """A few extreme values would otherwise leave every other row the same colour."""
        low, high = np.quantile(self._places, [0.02, 0.98], method="nearest")
        if high - low > np.ptp(self._places) * 0.6 or low == high:
            low, high = self._places.min(), self._places.max()
        return float(low), float(high if high > low else low + 1)

    @property
    def markers(self) -> Indices:
        return np.zeros(len(self.values), np.intp)

    @property
    def colours(self) -> Floats:
        return self._shades(Scale(*self.limits, 0, 1)(self._places))

    def _shades(self, shares: Floats) -> Floats:
        """Colours change fastest where the values are dense, so a skewed target uses them all."""
        own = np.sort(np.clip(Scale(*self.limits, 0, 1)(self._places), 0, 1))
        steps = np.linspace(0, 1, 7)
        below = np.append(0, np.searchsorted(own, steps[1:], "right") / len(own))
        return blend(SHADES, np.interp(shares, steps, (steps + 2 * below) / 3))

    def draw_key(self, canvas: Canvas) -> Box:
        """A bar at the right, with a point at an end that values pass. Returns the room left."""
        top, bottom = 2.5, canvas.height - axes.X_AXIS_MM - 2
        ticks = self._ticks(bottom - top)
        right = canvas.width - axes.y_axis_room(ticks)
        bar = Box(right - 2.2, top, right, bottom)
        draw_colour_bar(canvas, bar, self._shades)
        for is_passed, y, outwards, colour in (
            (self._places.min() < self.limits[0], bottom, 2, SHADES[0]),
            (self._places.max() > self.limits[1], top, -2, SHADES[-1]),
        ):
            point = np.array([(bar.left, y), (right - 1.1, y + outwards), (right, y)])
            canvas.fill([point] if is_passed else [], colour)
        scale = Scale(*self.limits, bottom, top)
        axes.draw_y_axes(canvas, bar, {scale: ticks}, self.title, on_right=True)
        return Box(0, 0, bar.left - 1.5, canvas.height)


Colouring = ByClass | ByNumber
