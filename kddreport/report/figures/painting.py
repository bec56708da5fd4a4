"""Painting a canvas as PNG, SVG or PDF, with the same bytes every time.

Lettering becomes outlines, so a figure needs no font where it is shown, and adds no words to a
count of the page's. No `Axes` are made: they would cost more than all the rest.
"""

import io
import warnings
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import PathCollection
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.font_manager import FontEntry, FontProperties, fontManager
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Transform

from kddreport.core import fonts
from kddreport.core.document import LETTERING_ID, POINTS_PER_MM, ImageFormat
from kddreport.report.figures.canvas import (
    MARKERS,
    SHARE_BEFORE,
    TYPE_PT,
    Canvas,
    Dots,
    Label,
    Shapes,
)

DPI = 300
BASELINE_MM = 0.85
"""Below the middle of a label, which centres its digits."""


def paint(canvas: Canvas, format: ImageFormat) -> bytes:
    # From the defaults, so that a notebook's theme changes nothing; the context restores it.
    settings: Any = {**matplotlib.rcParamsDefault, "svg.hashsalt": "kddreport"}
    del settings["backend"]
    image = io.BytesIO()
    with matplotlib.rc_context(settings):
        figure = Figure(figsize=(canvas.width / 25.4, canvas.height / 25.4))
        to_inches = Affine2D().translate(0, -canvas.height).scale(1 / 25.4, -1 / 25.4)
        for artist in _artists(canvas, to_inches + figure.dpi_scale_trans):
            figure.add_artist(artist)
        figure.savefig(image, format=format, dpi=DPI, metadata=_metadata(canvas, format))
    return image.getvalue()


def _metadata(canvas: Canvas, format: ImageFormat) -> dict[str, str | None]:
    """No dates; and in SVG the labels' text, which can then be searched for."""
    if format == "svg":
        text = "\n".join(label.text for label in canvas.labels)
        return {"Date": None, "Creator": None, "Format": None, "Type": None, "Description": text}
    return {"CreationDate": None} if format == "pdf" else {}


def _artists(canvas: Canvas, to_page: Transform) -> Iterator[Artist]:
    for dots in canvas.dots:
        yield _dots(dots, to_page)
    for shapes in canvas.shapes:
        yield _shapes(shapes, to_page)
    for colour in dict.fromkeys(label.colour for label in canvas.labels):
        letters = [lettering(label) for label in canvas.labels if label.colour == colour]
        name = LETTERING_ID + to_hex(colour)[1:]
        yield _patch(letters, to_page, facecolor=colour, linewidth=0, snap=False, gid=name)


def _dots(dots: Dots, to_page: Transform) -> PathCollection:
    markers = [_closed(marker * (1, -1)) for marker in MARKERS]
    return PathCollection(
        [markers[marker] for marker in dots.markers],
        (dots.radii * POINTS_PER_MM) ** 2,
        offsets=dots.centres,
        offset_transform=to_page,
        transform=Affine2D(),
        facecolors=dots.colours,
        linewidths=0,
        rasterized=True,
        snap=False,
    )


def _shapes(shapes: Shapes, to_page: Transform) -> PathPatch:
    weight = shapes.weight_pt
    return _patch(
        [_closed(outline) if shapes.fill else Path(outline) for outline in shapes.outlines],
        to_page,
        facecolor=shapes.fill or "none",
        edgecolor=shapes.stroke or "none",
        linewidth=weight,
        linestyle=(0, [dash / weight for dash in shapes.dashes]) if shapes.dashes else "solid",
        joinstyle="round",
    )


def _closed(outline: np.ndarray) -> Path:
    return Path(np.vstack([outline, outline[:1]]), closed=True)


def _patch(paths: list[Path], to_page: Transform, **look: Any) -> PathPatch:
    whole = Path.make_compound_path(*paths)
    # Hundredths of a point are finer than any printer, and halve the size of the file.
    vertices = np.round(np.asarray(whole.vertices) * POINTS_PER_MM, 2) / POINTS_PER_MM
    return PathPatch(Path(vertices, whole.codes), transform=to_page, **look)


def lettering(label: Label) -> Path:
    """The outlines of a label, at its place on the canvas."""
    vertices, codes = _outlines(label.text, label.style)
    ahead = vertices[:, 0] - vertices[:, 0].max(initial=0) * SHARE_BEFORE[label.align]
    below = BASELINE_MM - vertices[:, 1]
    x, y = (below, -ahead) if label.is_turned else (ahead, below)
    return Path(np.column_stack([label.x + x, label.y + y]), codes)


@lru_cache(maxsize=1024)
def _outlines(text: str, style: fonts.FontStyle) -> tuple[np.ndarray, np.ndarray]:
    fallbacks = fonts.faces_for(text)[len(fonts.TEXT_FACES) :]
    font = FontProperties(family=[_family(face) for face in (fonts.TEXT_FACES[style], *fallbacks)])
    with warnings.catch_warnings():
        if fonts.missing(text):  # The terminal summary names those characters once.
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
        vertices, codes = text_to_path.get_text_path(font, text)
    scale = TYPE_PT / POINTS_PER_MM / text_to_path.FONT_SCALE
    return np.asarray(vertices) * scale, np.asarray(codes, Path.code_type)


@cache
def _family(face: fonts.Face) -> str:
    """A family name that finds this very file, whatever fonts the machine has."""
    family = f"kddreport {face.family} {face.style}"
    fontManager.ttflist.append(FontEntry(fname=str(face.path), name=family, size="scalable"))
    return family
