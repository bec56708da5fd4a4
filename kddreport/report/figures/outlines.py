"""A canvas as outlines and where they go. A letter or a marker is one outline, used many times.

As outlines, lettering needs no font where it is shown, and adds no words to a count of the page's.
"""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.font_manager import get_font
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from kddreport.core import fonts
from kddreport.core.arrays import Floats
from kddreport.core.document import POINTS_PER_MM
from kddreport.report.figures.canvas import (
    MARKERS,
    SHARE_BEFORE,
    TYPE_PT,
    WHITE,
    Canvas,
    Dots,
    Label,
)

UNITS_PER_MM = 1000
BASELINE_MM = 0.85
"""Below the middle of a label, which centres its digits."""
FONT_UNIT_MM = TYPE_PT / POINTS_PER_MM / text_to_path.FONT_SCALE


@dataclass(frozen=True, eq=False)
class Outline:
    steps: str
    """As in SVG: M, L and C take one, one and three points; Z closes."""
    points: Floats

    @cached_property
    def numbers(self) -> tuple[int, ...]:
        return tuple(np.rint(self.points * UNITS_PER_MM).astype(int).ravel().tolist())


class Pen(NamedTuple):
    fill: str | None
    opacity: float = 1
    stroke: str | None = None
    weight_pt: float = 0
    dashes: tuple[float, float] | None = None


class Mark(NamedTuple):
    outline: Outline
    pen: Pen
    x: float = 0
    y: float = 0


def marks(canvas: Canvas) -> Iterator[Mark]:
    """In the order in which they are painted, on a white ground."""
    yield Mark(Outline("MLLLZ", canvas.box.corners), Pen(WHITE))
    for dots in canvas.dots:
        yield from _dots(dots)
    for one in canvas.shapes:
        steps = ("M" + "L" * (len(line) - 1) + "Z" * bool(one.fill) for line in one.outlines)
        pen = Pen(one.fill, 1, one.stroke, one.weight_pt, one.dashes)
        yield Mark(Outline("".join(steps), np.vstack(one.outlines)), pen)
    for label in canvas.labels:
        if label.has_plate:
            yield Mark(Outline("MLLLZ", label.box.grown(0.25, -0.2).corners), Pen(WHITE, 0.85))
        yield from lettering(label)


def _dots(dots: Dots) -> Iterator[Mark]:
    @cache
    def outline(marker: int, radius: float) -> Outline:
        return Outline(f"M{'L' * (len(MARKERS[marker]) - 1)}Z", radius * MARKERS[marker])

    colours = np.rint(255 * dots.colours[:, :3]).astype(int) @ (1 << 16, 1 << 8, 1)
    columns = (dots.markers, dots.radii, colours, dots.colours[:, 3], *dots.centres.T)
    for marker, radius, colour, opacity, x, y in zip(*(c.tolist() for c in columns), strict=True):
        yield Mark(outline(marker, radius), Pen(f"#{colour:06x}", opacity), x, y)


def lettering(label: Label) -> Iterator[Mark]:
    letters, length = _letters(label.text, label.style, label.is_turned)
    start, pen = -length * SHARE_BEFORE[label.align], Pen(label.colour)
    for outline, ahead, rise in letters:
        x, y = start + ahead, BASELINE_MM - rise
        x, y = (y, -x) if label.is_turned else (x, y)
        yield Mark(outline, pen, label.x + x, label.y + y)


_GLYPHS: dict[str, tuple[Floats, Floats]] = {}


@lru_cache(maxsize=1024)
def _letters(
    text: str, style: fonts.FontStyle, is_turned: bool
) -> tuple[list[tuple[Outline, float, float]], float]:
    """Each letter with its distance from the start and the baseline, and the length of them all."""
    fallbacks = fonts.faces_for(text)[len(fonts.TEXT_FACES) :]
    font = get_font([str(face.path) for face in (fonts.TEXT_FACES[style], *fallbacks)])
    font.set_size(text_to_path.FONT_SCALE, text_to_path.DPI)
    with warnings.catch_warnings():
        if fonts.missing(text):  # The terminal summary names those characters once.
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
        placed = text_to_path.get_glyphs_with_font(font, text, _GLYPHS)[0]
    inked = [(glyph, x, y) for glyph, x, y, _ in placed if len(_GLYPHS[glyph][0])]
    length = max((x + _GLYPHS[glyph][0][:, 0].max() for glyph, x, _ in inked), default=0)
    letters = [(_glyph(one, is_turned), x * FONT_UNIT_MM, y * FONT_UNIT_MM) for one, x, y in inked]
    return letters, length * FONT_UNIT_MM


@cache
def _glyph(glyph: str, is_turned: bool) -> Outline:
    steps, points = "", list[Floats]()
    for numbers, code in Path(*_GLYPHS[glyph]).iter_segments(simplify=False):
        own = numbers.reshape(-1, 2)
        if code == Path.CURVE3:  # PDF has only cubic curves.
            own = np.array([(points[-1] + 2 * own[0]) / 3, (own[1] + 2 * own[0]) / 3, own[1]])
        steps += {Path.MOVETO: "M", Path.LINETO: "L", Path.CLOSEPOLY: "Z"}.get(code, "C")
        points += [] if code == Path.CLOSEPOLY else list(own)
    upright = np.array(points) * (FONT_UNIT_MM, -FONT_UNIT_MM)
    return Outline(steps, upright[:, ::-1] * (1, -1) if is_turned else upright)
