"""Painting a canvas as SVG, PDF or PNG, with the same bytes every time.

The marks are written out directly: a plotting library would take longer to load than a whole
analysis takes to run.
"""

import io
import threading
import zlib
from functools import cache
from html import escape
from itertools import accumulate, groupby

from kddreport.core.document import POINTS_PER_MM, ImageFormat
from kddreport.report.figures.canvas import Canvas
from kddreport.report.figures.outlines import UNITS_PER_MM, Outline, Pen, marks

DPI = 300
UNITS_PER_PT = UNITS_PER_MM / POINTS_PER_MM
_SVG_STEPS = str.maketrans({"M": "M%d %d", "L": "L%d %d", "C": "C%d %d %d %d %d %d"})
_PDF_STEPS = str.maketrans(
    {"M": "%d %d m ", "L": "%d %d l ", "C": "%d %d %d %d %d %d c ", "Z": "h "}
)
_PDFIUM = threading.Lock()


def paint(canvas: Canvas, format: ImageFormat) -> bytes:
    return {"svg": _svg, "pdf": _pdf, "png": _png}[format](canvas)


def _svg(canvas: Canvas) -> bytes:
    """Its description holds the labels' text, which can then be searched for."""
    ids: dict[Outline, int] = {}
    body = []
    for pen, own in groupby(marks(canvas), lambda mark: mark.pen):
        uses = "".join(
            f'<use xlink:href="#m{ids.setdefault(outline, len(ids))}" '
            f'x="{x * UNITS_PER_MM:.0f}" y="{y * UNITS_PER_MM:.0f}"/>'
            for outline, _, x, y in own
        )
        body.append(f"<g {_svg_pen(pen)}>{uses}</g>")
    width, height = canvas.width, canvas.height
    lines = [
        '<?xml version="1.0" encoding="utf-8"?>',
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width:.2f}mm" height="{height:.2f}mm" stroke-linejoin="round" '
        f'viewBox="0 0 {width * UNITS_PER_MM:.0f} {height * UNITS_PER_MM:.0f}"><desc>',
        *(escape(label.text) for label in canvas.labels),
        "</desc><defs>",
        *(
            f'<path id="m{at}" d="{outline.steps.translate(_SVG_STEPS) % outline.numbers}"/>'
            for outline, at in ids.items()
        ),
        "</defs>",
        *body,
        "</svg>\n",
    ]
    return "\n".join(lines).encode(errors="replace")


def _svg_pen(pen: Pen) -> str:
    text = f'fill="{pen.fill or "none"}"' + f' fill-opacity="{pen.opacity:g}"' * (pen.opacity < 1)
    if pen.stroke:
        text += f' stroke="{pen.stroke}" stroke-width="{_lengths(pen.weight_pt)}"'
    return text + (f' stroke-dasharray="{_lengths(*pen.dashes)}"' if pen.dashes else "")


def _pdf(canvas: Canvas) -> bytes:
    """One page with one stream, which `writers.pdf_figures` can lift into a report."""

    @cache
    def path(outline: Outline) -> str:
        return outline.steps.translate(_PDF_STEPS) % outline.numbers

    width, height = canvas.width * POINTS_PER_MM, canvas.height * POINTS_PER_MM
    lines = [f"{1 / UNITS_PER_PT:.8f} 0 0 {-1 / UNITS_PER_PT:.8f} 0 {height:.3f} cm 1 j"]
    states, pens = {}, cache(_pdf_pen)
    for pen, own in groupby(marks(canvas), lambda mark: mark.pen):
        states[pen.opacity] = f"/A{pen.opacity:g}<</ca {pen.opacity:g}>>"
        operator = "B" if pen.fill and pen.stroke else "f" if pen.fill else "S"
        lines.append(pens(pen))
        lines += (
            f"q 1 0 0 1 {x * UNITS_PER_MM:.0f} {y * UNITS_PER_MM:.0f} cm {path(one)}{operator} Q"
            for one, _, x, y in own
        )
    stream = zlib.compress("\n".join(lines).encode(), 4)
    return _pdf_file(
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {width:.3f} {height:.3f}]"
        f"/Resources<</ExtGState<<{''.join(states.values())}>>>>/Contents 4 0 R>>".encode(),
        b"<</Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream" % (len(stream), stream),
    )


def _pdf_pen(pen: Pen) -> str:
    text = f"/A{pen.opacity:g} gs"
    for colour, operator in ((pen.fill, "rg"), (pen.stroke, "RG")):
        if colour:
            text += "".join(f" {one / 255:.3f}" for one in bytes.fromhex(colour[1:]))
            text += f" {operator}"
    if pen.stroke:
        text += f" {_lengths(pen.weight_pt)} w [{_lengths(*pen.dashes or ())}] 0 d"
    return text


def _pdf_file(*objects: bytes) -> bytes:
    """The first object is the catalogue."""
    parts = [b"%PDF-1.4\n", *(b"%d 0 obj\n%s\nendobj\n" % one for one in enumerate(objects, 1))]
    *starts, end = accumulate(map(len, parts))
    table = "".join(f"{start:010} 00000 n \n" for start in starts)
    trailer = f"trailer\n<</Size {len(parts)}/Root 1 0 R>>\nstartxref\n{end}\n%%EOF\n"
    return b"".join(parts) + f"xref\n0 {len(parts)}\n{0:010} 65535 f \n{table}{trailer}".encode()


def _png(canvas: Canvas) -> bytes:
    import pypdfium2

    image = io.BytesIO()
    with _PDFIUM, pypdfium2.PdfDocument(_pdf(canvas)) as document:
        document[0].render(DPI / 72).to_pil().save(image, "png", dpi=(DPI, DPI), compress_level=3)
    return image.getvalue()


def _lengths(*points: float) -> str:
    return " ".join(f"{length * UNITS_PER_PT:.0f}" for length in points)
