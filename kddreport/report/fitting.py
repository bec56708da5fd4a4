"""Holding the report to one page.

The height is worked out from the fonts' widths rather than by typesetting, so that every format
says the same, and so that HTML needs no Pango.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from kddreport.core import fonts
from kddreport.core.document import (
    GUTTER_MM,
    MARGIN_MM,
    PAPER_MM,
    POINTS_PER_MM,
    STYLES,
    Caption,
    Document,
    Figure,
    Heading,
    Paragraph,
    Span,
    Table,
    Text,
)
from kddreport.core.text import CHINESE
from kddreport.report.wording import Brevity

# First shorter lists, then fewer findings, then smaller figures.
LEVELS = (
    Brevity(),
    Brevity(names=5),
    Brevity(names=3, name_length=40),
    Brevity(names=2, name_length=32),
    Brevity(names=2, name_length=32, findings=2),
    Brevity(names=2, name_length=32, findings=1),
    Brevity(names=2, name_length=28, findings=0),
    Brevity(names=2, name_length=28, findings=0, figure_scale=0.9),
    Brevity(names=2, name_length=28, findings=0, figure_scale=0.8),
    Brevity(names=1, name_length=24, findings=0, figure_scale=0.8),
)

# Word and LaTeX set the same text a little differently.
SPARE_WIDTH, SPARE_HEIGHT_PT = 1.01, 14
TABLE_ROW_PT = 15

_WORD = re.compile(f"[{CHINESE}][，。；：、）]* *|[^ {CHINESE}]+ *| +")


def fits_one_page(document: Document) -> bool:
    width, height = ((side - 2 * MARGIN_MM) * POINTS_PER_MM for side in PAPER_MM[document.paper])
    y = STYLES["body"].leading + STYLES["body"].after if document.author else 0.0
    float_end, narrow = 0.0, width
    for block in document.blocks:
        match block:
            case Heading():
                style = STYLES["title" if block.level == 1 else "heading"]
                lines = _lines(_words((), block.text), style.size, [], width)
                y = max(y, float_end) + style.before + lines * style.leading + style.after
            case Figure():
                figure_width = block.width_mm * POINTS_PER_MM
                own = block.height_mm * POINTS_PER_MM + _caption_height(block.caption, figure_width)
                float_end, narrow = (
                    max(y, float_end) + own,
                    width - figure_width - GUTTER_MM * POINTS_PER_MM,
                )
            case Paragraph():
                style = STYLES[block.style]
                y = (max(y, float_end) if block.style == "small" else y) + style.before
                beside = [narrow] * max(int(-((y - float_end) // style.leading)), 0)
                lines = _lines(_words(block.text, block.lead), style.size, beside, width)
                y += lines * style.leading + style.after
            case Table():
                rows = (len(block.rows) + 1) * TABLE_ROW_PT
                y = max(y, float_end) + _caption_height(block.caption, width) + rows
    return max(y, float_end) <= height - SPARE_HEIGHT_PT


def _caption_height(caption: Caption, width: float) -> float:
    style = STYLES["caption"]
    lines = _lines(
        _words(caption.text, f"{caption.label} {caption.number}."), style.size, [], width
    )
    return style.before + lines * style.leading + style.after


def _words(text: Text, lead: str) -> Iterator[float]:
    """The widths, in ems, of the pieces between which a line may break."""
    width, spans = 0.0, [(Span(lead + " "), "bold")] if lead else []
    for span, style in spans + [(span, "italic" if span.is_name else "regular") for span in text]:
        for piece in _WORD.findall(span.text):
            width += _width(piece, style)
            if piece[-1] == " " or piece[-1] >= "\u2e80":
                yield width
                width = 0.0
    yield width


_width = lru_cache(maxsize=4096)(fonts.width)


def _lines(words: Iterable[float], size: float, first_widths: Sequence[float], width: float) -> int:
    def room(line: int) -> float:
        return (first_widths[line] if line < len(first_widths) else width) / size / SPARE_WIDTH

    line, used = 0, 0.0
    for word in words:
        if used and used + word > room(line):
            line, used = line + 1, 0.0
        used += word
        while used > room(line):
            line, used = line + 1, used - room(line)
    return line + 1
