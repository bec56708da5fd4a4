"""Word documents. Only the body, the styles and the numbering are inflated, each up to a limit."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, replace

from lxml import etree

from kddreport.errors import InputError
from kddreport.grading.passages import Passage, Source, count_words, prose, tidy, under_headings
from kddreport.grading.readers.listings import Monospaced, report
from kddreport.grading.readers.typesetting import Setting, sharing
from kddreport.grading.readers.word_numbers import Numbering
from kddreport.grading.readers.word_styles import (
    Element,
    Properties,
    Styles,
    W,
    page_setting,
    whole,
)
from kddreport.grading.submissions import read_member, unzipping

EMU = 12_700
"""To a point."""
FULLEST_PAGE = 1.5
"""Where more than this seems to fit on one page, Word has left out a mark."""
LONGEST_OUTLINED = 28
"""In words. Pasted body text often keeps an outline level that nobody sees."""
_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
"""Word's "Strict Open XML" has the same elements in a namespace of its own."""
_PAGE_MARK = f"{W}lastRenderedPageBreak"
_PICTURES = ("{*}blip", "{*}chart", "{*}imagedata")
_CHARACTERS = {f"{W}br": "\n", f"{W}cr": "\n", f"{W}tab": "\t", f"{W}noBreakHyphen": "-"}


def read(name: str, data: bytes) -> Source:
    with unzipping(), zipfile.ZipFile(io.BytesIO(data)) as archive:
        body, styles = read_part(archive, "document"), read_part(archive, "styles")
        strip_unseen(body)
        is_numbered = any(part.find(f".//{W}numPr") is not None for part in (body, styles))
        numbering = read_part(archive, "numbering") if is_numbered else etree.Element("numbering")
    walk = _Walk(Styles(styles), Numbering(numbering))
    sections = (page_setting(one) for one in body.iter(f"{W}sectPr"))
    page = next(sections, Setting())
    for block, abreast in _blocks(body):
        walk.visit(block, page.abreast(abreast))
        if block.find(f"{W}pPr/{W}sectPr") is not None:
            page = next(sections, page)
            walk.pages[-1].is_cut_short = True
    source = report(name, walk.passages())
    # Word notes where pages ended when it last saved; other programs do not.
    return source if len(walk.pages) > 1 else under_headings(source)


def read_part(archive: zipfile.ZipFile, stem: str, suffix: str = ".xml") -> Element:
    named = re.compile(rf"word/{stem}\d?{re.escape(suffix)}")
    entries = [one for one in archive.infolist() if named.fullmatch(one.filename)]
    if not entries:
        if stem == "document":
            raise InputError("It is not a Word document. Save it again as .docx or PDF.")
        return etree.Element("absent")
    parser = etree.XMLParser(resolve_entities=False, no_network=True)
    return etree.fromstring(
        read_member(archive, entries[0]).replace(_STRICT, W[1:-1].encode()), parser
    )


def strip_unseen(body: Element) -> None:
    """Tracked deletions, and the second copy of each text box that is kept for older programs."""
    for deleted in body.findall(f".//{W}pPr/{W}rPr/{W}del/../.."):
        deleted.clear()  # Its number goes with it.
    etree.strip_elements(body, f"{W}del", f"{W}moveFrom", f"{W}sectPrChange", "{*}Fallback")
    # A row that runs over a page has the mark in each of its cells.
    for row in body.iter(f"{W}tr"):
        for cell in sorted(row.findall(f"{W}tc"), key=lambda one: -len(_marks(one)))[1:]:
            etree.strip_elements(cell, _PAGE_MARK)


def _marks(element: Element) -> list[Element]:
    return list(element.iter(_PAGE_MARK))


def _blocks(parent: Element, abreast: int = 1) -> Iterator[tuple[Element, int]]:
    """Paragraphs, and the rows of tables that hold data; a table used for layout is opened up."""
    for child in parent.iterchildren("{*}*"):
        cells = child.findall(f"{W}tc") if child.tag == f"{W}tr" else []
        if _is_data_row(cells):
            yield child, abreast
            continue
        if child.tag == f"{W}p":
            yield child, abreast
            if next(child.iterdescendants(f"{W}p"), None) is None:
                continue
        yield from _blocks(child, len(cells) or abreast)


def _is_data_row(cells: list[Element]) -> bool:
    return len(cells) > 1 and all(
        len(cell.findall(f".//{W}p")) == 1 and cell.find(f".//{W}drawing") is None for cell in cells
    )


def _own(block: Element, *tags: str) -> Iterator[Element]:
    """Descendants, except those of a text box inside the paragraph, which is read after it."""
    for element in block.iter(*tags):
        if block.tag != f"{W}p" or next(element.iterancestors(f"{W}p")) is block:
            yield element


@dataclass
class _Page:
    passages: list[Passage]
    filled: float = 0
    """By our estimate."""
    is_cut_short: bool = False


@dataclass(frozen=True)
class _Paragraph:
    text: str
    look: Properties
    """That of its longest run."""
    is_monospace: bool


class _Walk:
    def __init__(self, styles: Styles, numbering: Numbering) -> None:
        self.styles, self.numbering = styles, numbering
        self.pages = [_Page([])]
        self.follows_blank = True

    def passages(self) -> Iterator[Passage]:
        """The estimates are scaled so that each page that Word filled comes to one page."""
        for page in self.pages:
            is_known = page is not self.pages[-1] and 0 < page.filled < FULLEST_PAGE
            scale = 1 / max(page.filled, page.is_cut_short) if is_known else 1
            yield from (replace(one, height=(one.height or 0) * scale) for one in page.passages)

    def visit(self, block: Element, page: Setting) -> None:
        cells = list(block.iter(f"{W}p")) if block.tag == f"{W}tr" else [block]
        parts = [self.paragraph(cell) for cell in cells]
        main = max(parts, key=lambda part: len(part.text))
        text = " ".join(part.text for part in parts)
        setting = main.look.setting(page)
        room, letters = setting.room(text), sum(len(t.text or "") for t in _own(block, f"{W}t"))
        images = list(_own(block, *_PICTURES))
        self.pages[-1].is_cut_short |= main.look.is_on("pageBreakBefore")
        opening = None
        for element in _own(block, _PAGE_MARK, f"{W}t", f"{W}br", *_PICTURES):
            current = self.pages[-1]
            if element.tag == _PAGE_MARK:
                self.pages.append(_Page([]))
            elif element.tag == f"{W}br":
                current.is_cut_short |= element.get(f"{W}type") == "page"
            elif element.tag == f"{W}t":
                opening = opening or len(self.pages)
                current.filled += room * len(element.text or "") / max(letters, 1)
            else:
                is_framed = "framePr" in main.look
                picture = _picture(element, setting, len(images), is_framed, self.place())
                current.passages.append(picture)
                current.filled += picture.height or 0
        if text.strip():
            words = _words(replace(main, text=text), len(cells) > 1, self.place(opening))
            self.pages[(opening or 0) - 1].passages.extend(sharing(room, words))
        elif not images:
            self.skip(room)
        self.follows_blank = not (images or text.strip())

    def place(self, page: int | None = None) -> str:
        return f"page {page or len(self.pages)}"

    def skip(self, room: float) -> None:
        """One blank line belongs to the text above. More of them only push on to a new page."""
        page = self.pages[-1]
        page.filled += room
        if page.passages and not self.follows_blank:
            last = page.passages[-1]
            page.passages[-1] = replace(last, height=(last.height or 0) + room)

    def paragraph(self, element: Element) -> _Paragraph:
        style = self.styles.of_paragraph(element)
        looks = ((run, self.styles.of_run(run, style)) for run in _own(element, "{*}r"))
        runs = [(_run_text(run), look) for run, look in looks if not look.is_on("vanish")]
        text = "".join(text for text, _ in runs)
        inked = [(text, look) for text, look in runs if text.strip()]
        label = self.numbering.count(style)
        is_bold = all(look.is_on("b") for _, look in inked)
        if label and inked and (label.is_outline or is_bold or style.heading_level is not None):
            text = f"{label.text} {text.lstrip()}"
        _, main = max(inked, key=lambda run: len(run[0]), default=("", style))
        return _Paragraph(text, main, all(look.is_monospace for _, look in inked))


def _picture(image: Element, setting: Setting, count: int, is_framed: bool, place: str) -> Passage:
    frame = next(image.iterancestors("{*}inline", "{*}anchor"), image)
    extent, about = frame.find("{*}extent"), frame.find("{*}docPr")
    width, height = (0 if extent is None else whole(extent.get(s, "")) / EMU for s in ("cx", "cy"))
    abreast = min(count, max(setting.column // (width or setting.column), 1))
    if is_framed or frame.tag.endswith("anchor"):  # Text flows beside it.
        abreast = max(setting.column / (width or setting.column), 1)
    described = "" if about is None else about.get("descr", "")
    # Word makes up descriptions of its own, which say nothing of the content.
    described = "" if re.search("generated|自动生成|generad", described) else described
    room = setting.picture((width, height)) / abreast
    return Passage("picture", tidy(described), place, height=room)


def _words(paragraph: _Paragraph, is_row: bool, place: str) -> Iterator[Passage]:
    text, role, level = paragraph.text, paragraph.look.get("role"), paragraph.look.heading_level
    if role == "contents":
        return
    if level is not None and not is_row and (role or count_words(text) <= LONGEST_OUTLINED):
        yield Passage("heading", tidy(text), place, level=level)
    elif role == "caption" and not is_row:
        yield Passage("caption", tidy(text), place)
    elif paragraph.is_monospace:
        yield Monospaced("text", text, place)
    else:
        yield from prose(text, place)


def _run_text(run: Element) -> str:
    return "".join(
        child.text or "" if child.tag.endswith("}t") else _CHARACTERS.get(child.tag, "")
        for child in run.iterchildren("{*}*")
    )
