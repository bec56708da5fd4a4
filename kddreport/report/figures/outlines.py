"""A canvas as outlines and where they go. A letter or a marker is one outline, used many times.

As outlines, lettering needs no font where it is shown, and adds no words to a count of the page's.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import uharfbuzz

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
EM_MM = TYPE_PT / POINTS_PER_MM
_LEFTWARD = re.compile(r"([\u0590-\u06ff]+(?:[\W_]+[\u0590-\u06ff]+)*)")
"""Hebrew or Arabic words, with what stands between them."""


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


@lru_cache(maxsize=1024)
def _letters(
    text: str, style: fonts.FontStyle, is_turned: bool
) -> tuple[list[tuple[Outline, float, float]], float]:
    """Each letter with its distance from the start and the baseline, and the length of them all."""
    letters, ahead, length = [], 0.0, 0.0
    for face, run in _runs(text, style):
        font, buffer = fonts.opened(face), uharfbuzz.Buffer()
        buffer.add_str(run)
        buffer.guess_segment_properties()
        uharfbuzz.shape(font, buffer)
        unit = EM_MM / font.face.upem
        for glyph, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            if (outline := _glyph(face, glyph.codepoint, is_turned)).steps:
                x = ahead + place.x_offset * unit
                letters.append((outline, x, place.y_offset * unit))
                along = -outline.points[:, 1] if is_turned else outline.points[:, 0]
                length = max(length, x + along.max())
            ahead += place.x_advance * unit
    return letters, length


def _runs(text: str, style: fonts.FontStyle) -> Iterator[tuple[fonts.Face, str]]:
    """The parts that have one face and one direction, from left to right."""
    parts = _LEFTWARD.split(text.encode(errors="replace").decode())
    if not parts[0]:  # It opens leftward, so its parts and their spaces change sides.
        parts = [re.sub(r"^( *)(.*?)( *)$", r"\3\2\1", part) for part in reversed(parts)]
    for at, part in enumerate(parts):
        if at % 2:
            yield fonts.styled(fonts.face_of(part[0]), style), part
        else:
            for face, chars in groupby(part, fonts.face_of):
                yield fonts.styled(face, style), "".join(chars)


@cache
def _glyph(face: fonts.Face, glyph: int, is_turned: bool) -> Outline:
    steps, numbers = list[str](), list[float]()

    def step(letter: str) -> Callable[..., None]:
        def add(*arguments: Any) -> None:
            steps.append(letter)
            numbers.extend(arguments[:-1])  # The last is HarfBuzz's slot for data of our own.

        return add

    # Given no function for quadratic curves, HarfBuzz makes them cubic, as PDF needs them.
    font, pen = fonts.opened(face), uharfbuzz.DrawFuncs()
    pen.set_move_to_func(step("M"))
    pen.set_line_to_func(step("L"))
    pen.set_cubic_to_func(step("C"))
    pen.set_close_path_func(step("Z"))
    font.draw_glyph(glyph, pen, None)
    upright = np.reshape(numbers, (-1, 2)) * (1, -1) * EM_MM / font.face.upem
    return Outline("".join(steps), upright[:, ::-1] * (1, -1) if is_turned else upright)
