"""A PDF as pictures of its pages, under an unseen layer of text that can be searched and marked."""

import io
from html import escape

from kddreport.errors import InputError
from kddreport.grading.readers.pdf import MOST_PAGES
from kddreport.grading.readers.pdf_scan import Line, Page, Scanner, opened

PIXELS = 1500, 4000
"""The most across and down."""


def view(data: bytes, _: object) -> str:
    with opened(data) as document:
        count = min(len(document), MOST_PAGES)
        return "".join(_page(n + 1, Scanner(document[n]).scan()) for n in range(count))


def page_picture(data: bytes, number: int) -> bytes:
    with opened(data) as document:
        if not 1 <= number <= len(document):
            raise InputError(f"It has no page {number}.")
        page = document[number - 1]
        scale = min(most / side for most, side in zip(PIXELS, page.get_size(), strict=True))
        page.render(scale).to_pil().save(saved := io.BytesIO(), "jpeg", quality=85, subsampling=0)
    return saved.getvalue()


def _page(number: int, page: Page) -> str:
    pictures = (
        f'<rect x="{box.left:.0f}" y="{box.top:.0f}" width="{box.right - box.left:.0f}" '
        f'height="{box.bottom - box.top:.0f}"/>'
        for box in page.pictures
    )
    return (
        f'<div class="kdd-pdf" data-place="page {number}"><img data-page="{number}" alt="">'
        f'<svg viewBox="0 0 {page.width:.1f} {page.height:.1f}">'
        f"{''.join(pictures)}{''.join(map(_line, page.lines))}</svg></div>"
    )


def _line(line: Line) -> str:
    width = (
        max(line.right - line.left, 0) + line.size / 2
    )  # `right` is where its last letter starts.
    face = ' font-family="monospace"' if line.is_monospace else ""
    return (
        f'<text x="{line.left:.1f}" y="{line.baseline:.1f}" font-size="{line.size:g}"{face} '
        f'textLength="{width:.1f}" lengthAdjust="spacingAndGlyphs">{escape(line.text)}</text>'
    )
