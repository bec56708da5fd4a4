"""A Word file. Its XML is in `templates/word/`; this module fills the parts and zips them."""

import hashlib
import io
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from kddreport.core import fonts, languages
from kddreport.core.document import (
    GUTTER_MM,
    MARGIN_MM,
    PAPER_MM,
    POINTS_PER_MM,
    STYLES,
    Block,
    Caption,
    Document,
    Figure,
    Row,
)
from kddreport.core.files import zipped
from kddreport.core.options import Options
from kddreport.core.templating import render
from kddreport.errors import InputError
from kddreport.writers import editable

WIDEST_PICTURES_MM = 159.0
"""The line of an A4 page with Word's usual margins, so that pasted figures fit it."""
PICTURE_SCALE = 0.94
"""Figures are drawn narrower for that line, and printed this much smaller to keep names whole."""

POSTSCRIPT_ID = 6
FONT_NAME_IDS = (1, 3, 4, POSTSCRIPT_ID)

PARTS = {
    "[Content_Types].xml": "content-types.xml",
    "_rels/.rels": "package.rels",
    "docProps/core.xml": "core.xml",
    "word/document.xml": "document.xml",
    "word/_rels/document.xml.rels": "document.rels",
    "word/styles.xml": "styles.xml",
    "word/numbering.xml": "numbering.xml",
    "word/settings.xml": "settings.xml",
    "word/fontTable.xml": "fonts.xml",
}


@dataclass(frozen=True)
class _EmbeddedFont:
    family: str
    key: str
    obfuscated: bytes


def write(document: Document, path: Path, options: Options) -> dict[Path, bytes]:
    document = replace(document, blocks=tuple(map(_narrowed, document.blocks)))
    text = " ".join([*document.texts(), document.author or ""])
    font = _chinese_font(text)
    context = _context(document, languages.load(document.lang, options.templates)) | {"font": font}
    names = PARTS | ({"word/_rels/fontTable.xml.rels": "fonts.rels"} if font else {})
    files = {
        name: editable.clean(render(f"word/{source}.j2", options.templates, **context)).encode()
        for name, source in names.items()
    }
    if options.templates:
        _refuse_broken_xml(files, names)
    files |= {f"word/media/{one.name}.png": one.render("png") for one in document.figures}
    if font:
        files["word/fonts/chinese.odttf"] = font.obfuscated
    return {path: zipped(files)}


def _narrowed(block: Block) -> Block:
    if not isinstance(block, Figure | Row) or block.width_mm <= WIDEST_PICTURES_MM:
        return block
    figures = block.figures if isinstance(block, Row) else (block,)
    gutters = GUTTER_MM * (len(figures) - 1)
    share = min((WIDEST_PICTURES_MM / PICTURE_SCALE - gutters) / (block.width_mm - gutters), 1)
    narrower = tuple(replace(one, width_mm=share * one.width_mm) for one in figures)
    return Row(narrower) if isinstance(block, Row) else narrower[0]


def _refuse_broken_xml(files: dict[str, bytes], sources: dict[str, str]) -> None:
    """Word would say only that the file is corrupt."""
    from xml.etree import ElementTree

    for name, content in files.items():
        try:
            ElementTree.fromstring(content)
        except ElementTree.ParseError as error:
            raise InputError(
                f"The template word/{sources[name]}.j2 does not give valid XML: {error} of its "
                "output. Mend it, or delete the file to use the standard one."
            ) from None


def _context(document: Document, language: languages.Language) -> dict[str, object]:
    captions = editable.captions(document)
    room = editable.text_width(document)
    blocks = editable.with_author(document)
    return {
        "document": document,
        "blocks": [(type(block).__name__, block) for block in blocks],
        "captions": captions,
        "styles": STYLES,
        "paper_mm": PAPER_MM[document.paper],
        "margin_mm": MARGIN_MM,
        "gutter_mm": GUTTER_MM,
        "shrinking": lambda block: min(WIDEST_PICTURES_MM / block.width_mm, 1),
        "cell_padding": editable.CELL_PADDING,
        "locale": language.word,
        "twips": lambda points: round(points * 20),
        "mm_twips": lambda mm: round(mm * POINTS_PER_MM * 20),
        "pieces": lambda text: editable.pieces(text, captions),
        "scripts": lambda text: _scripts(text, language.full_width),
        "column_widths": lambda table: editable.column_widths(table, room),
        "sequence": lambda caption: _sequence(caption, captions),
        "bookmark": lambda caption: _bookmark(caption, captions),
    }


def _scripts(text: str, in_chinese: bool) -> Iterator[tuple[bool, str]]:
    """Runs of Chinese and of other text. Word cannot tell by itself which a quotation mark is."""

    def is_chinese(char: str) -> bool:
        return fonts.face_of(char) == fonts.CHINESE or (in_chinese and char in "“”‘’…—")

    for key, run in groupby(editable.clean(text), is_chinese):
        # LibreOffice would not break a list of Latin names at its commas.
        yield key, (part := "".join(run)) + "\u200b" * part.endswith("、")


def _sequence(caption: Caption, captions: list[Caption]) -> str:
    """A field that counts on from the caption before it, in whichever file it is pasted."""
    restart = rf" \r {caption.number}" if editable.is_pinned(caption, captions) else ""
    return rf"SEQ {caption.label.replace(' ', '_')} \* ARABIC{restart}"


def _bookmark(caption: Caption, captions: list[Caption]) -> str:
    """Named as Word names its own, and unlike those of another report pasted next to this one."""
    digest = hashlib.sha256(repr((caption, captions)).encode()).digest()
    return f"_Ref{int.from_bytes(digest[:4]) % 10**9:09}"


def _chinese_font(text: str) -> _EmbeddedFont | None:
    if fonts.CHINESE not in fonts.faces_for(text):
        return None
    from fontTools.ttLib import TTFont

    subset = fonts.embeddable(fonts.CHINESE, text)
    key = uuid.UUID(bytes=hashlib.sha256(subset).digest()[:16])
    # A word processor keeps one font for each name, so two open reports would share one subset.
    family = f"{fonts.CHINESE.family} {key.hex[:6]}"
    font = TTFont(io.BytesIO(subset), recalcTimestamp=False)
    for record in font["name"].names:
        if record.nameID in FONT_NAME_IDS:
            record.string = family.replace(" ", "") if record.nameID == POSTSCRIPT_ID else family
    result = io.BytesIO()
    font.save(result)
    data = result.getvalue()
    # ECMA-376 part 1, 17.8.1: the first 32 bytes are XORed with the key, reversed.
    head = bytes(a ^ b for a, b in zip(data[:32], key.bytes[::-1] * 2, strict=True))
    return _EmbeddedFont(family, f"{{{key}}}".upper(), head + data[32:])
