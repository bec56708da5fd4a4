"""Holding the report to one page.

The height is worked out from the fonts' widths rather than by typesetting, so that every format
says the same, and so that HTML needs no Pango.
"""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from kddreport.core import fonts
from kddreport.core.document import (
    MARGIN_MM,
    PAPER_MM,
    POINTS_PER_MM,
    STYLES,
    Block,
    Bullets,
    Caption,
    Document,
    Figure,
    Heading,
    Paragraph,
    Row,
    Span,
    Style,
    Table,
    Text,
)
from kddreport.core.text import CHINESE
from kddreport.report.statement import Brevity

# First the asides go, then lists get shorter and findings fewer. The figures start at their least
# height.
LEVELS = (
    Brevity(),
    Brevity(detail=1),
    Brevity(detail=0, names=5),
    Brevity(detail=0, names=3, findings=1),
    Brevity(detail=0, names=3, name_length=32, findings=1),
    Brevity(detail=0, names=3, name_length=32, findings=1, columns=0),
    Brevity(detail=0, names=2, name_length=28, findings=0, columns=0),
    Brevity(detail=0, names=1, name_length=24, findings=0, columns=0),
)
MOST_WORDS = 400
SHORT_ENOUGH = LEVELS[3]
"""Nothing more is cut for the sake of the word count."""

# Word and LaTeX set the same text a little differently.
SPARE_WIDTH, SPARE_HEIGHT_PT = 1.01, 14
TABLE_ROW_PT = 15
MOST_GROWTH_MM = 32
"""Any taller, and a figure would be narrow for its height."""
MOST_CLAIMED = 0.75
"""Of the spare room, by one figure."""

_COUNTED = re.compile(r"[\u4e00-\u9fff]{1,2}|[^\s%=≤≥→\u2e80-\uffef]+")
_WORD = re.compile(f"[{CHINESE}][，。；：、）]* *|[^ {CHINESE}]+ *| +")
_TIES = re.compile(
    r" (?=\([−\d.,]+\))"  # year (0.98)
    r"|(?<=\d) (?=\d[\d.,]*\s?%)"  # PC1 55.8%
    r"|(?<=≤) "  # |r| ≤ 0.16
    r"| (?=\d+: [−\d.,]+\))"  # (all 12: 0.89)
    r"|(?<=:) (?=[−\d.,]+\s?%?[).])"  # (chance: 33.3%)
)
_LAST_WORD = re.compile(r" (?=[^ ]{1,12}$)")


def tied(document: Document) -> Document:
    """With no line break before a figure's number, a value, or a paragraph's short last word."""
    labels = "|".join({re.escape(figure.caption.label) for figure in document.figures})
    mention = re.compile(rf"(?i)({labels}) (?=\d)")

    def text(spans: Text) -> Text:
        parts = [_TIES.sub("\xa0", mention.sub("\\1\xa0", span.text)) for span in spans]
        parts[-1:] = [_LAST_WORD.sub("\xa0", part) for part in parts[-1:]]
        pairs = zip(spans, parts, strict=True)
        return tuple(span if span.is_name else Span(part) for span, part in pairs)

    blocks = (
        replace(one, text=text(one.text)) if isinstance(one, Paragraph) and one.lead else one
        for one in document.blocks
    )
    return replace(document, blocks=tuple(blocks))


def fits_one_page(document: Document) -> bool:
    return spare_mm(document) >= 0


def word_count(document: Document) -> int:
    """Of paragraphs and captions. A sign is no word, and two Chinese characters are one."""
    prose = (one for one in document.blocks if not isinstance(one, Table | Heading))
    blocks = (one for one in prose if not isinstance(one, Paragraph) or one.style == "body")
    texts = replace(document, blocks=tuple(blocks)).texts()
    return sum(len(_COUNTED.findall(text)) for text in texts)


def filled(document: Document, wanted_mm: Mapping[str, float] | None = None) -> Document:
    """The page with its spare room shared among its figures, or a usual share if it runs over.

    A figure gets more than its share if that brings it to the height that it wants.
    """
    rows = {
        at: block.figures if isinstance(block, Row) else (block,)
        for at, block in enumerate(document.blocks)
        if isinstance(block, Figure | Row)
    }
    spare = spare_mm(document)
    spare = spare if spare >= 0 else len(rows) * MOST_GROWTH_MM / 2
    blocks = list(document.blocks)
    for done, (at, figures) in enumerate(rows.items()):
        extra = min(spare / (len(rows) - done), MOST_GROWTH_MM)
        need = max((wanted_mm or {}).get(one.name, 0) - one.height_mm for one in figures)
        if extra < need <= min(MOST_CLAIMED * spare, MOST_GROWTH_MM):
            extra = need
        spare -= extra
        taller = [
            replace(one, height_mm=math.floor((one.height_mm + extra) * 10) / 10) for one in figures
        ]
        blocks[at] = Row(tuple(taller)) if isinstance(blocks[at], Row) else taller[0]
    return replace(document, blocks=tuple(blocks))


def spare_mm(document: Document) -> float:
    """The room left below the last block; negative if the page runs over."""
    width, height = ((side - 2 * MARGIN_MM) * POINTS_PER_MM for side in PAPER_MM[document.paper])
    used = STYLES["body"].leading + STYLES["body"].after if document.author else 0.0
    used += sum(_height(block, width) for block in document.blocks)
    return (height - SPARE_HEIGHT_PT - used) / POINTS_PER_MM


def _height(block: Block, width: float) -> float:
    """In points, as is the width."""
    match block:
        case Heading():
            style = STYLES["title" if block.level == 1 else "heading"]
            return _text_height(style, block.text, (), width)
        case Paragraph():
            return _text_height(STYLES[block.style], block.lead, block.text, width)
        case Bullets():
            return sum(_text_height(STYLES["body"], "–", item, width) for item in block.items)
        case Figure():
            caption = _caption_height(block.caption, block.width_mm * POINTS_PER_MM)
            return STYLES["picture"].before + block.height_mm * POINTS_PER_MM + caption
        case Row():
            return max(_height(figure, width) for figure in block.figures)
        case Table():
            return _caption_height(block.caption, width) + (len(block.rows) + 1) * TABLE_ROW_PT


def _caption_height(caption: Caption, width: float) -> float:
    lead = f"{caption.label} {caption.number}."
    return _text_height(STYLES["caption"], lead, caption.text, width)


def _text_height(style: Style, lead: str, text: Text, width: float) -> float:
    lines = _lines(_words(text, lead), width / style.size / SPARE_WIDTH)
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


def _lines(words: Iterable[float], room: float) -> int:
    lines, used = 1, 0.0
    for word in words:
        if used and used + word > room:
            lines, used = lines + 1, 0.0
        more, used = divmod(used + word, room)
        lines += int(more)
    return lines
