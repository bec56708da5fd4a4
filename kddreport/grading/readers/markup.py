"""HTML and Markdown."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise
from pathlib import PurePosixPath

from lxml import etree
from markdown_it import MarkdownIt

from kddreport.errors import InputError
from kddreport.grading.passages import Passage, Source, is_caption, prose, tidy, under_headings
from kddreport.grading.readers.assembly import report
from kddreport.grading.readers.css import BROWSER, Look, Sheet
from kddreport.grading.readers.listings import Monospaced
from kddreport.grading.readers.plain import decode
from kddreport.grading.readers.typesetting import NOTEBOOK, UNSTATED, Setting, png_size, sharing

LONGEST_LINK = 3000
_LINK = re.compile(r"http-equiv\W+refresh|This submission was a url", re.I)
"""What Canvas saves of a URL that was handed in."""
_UNSEEN = {"head", "script", "style", "template", "noscript", "nav", "annotation"}
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|font-size\s*:\s*0(?![.\d])", re.I)
_PICTURES = {"img", "svg", "canvas", "object", "embed"}
_BLOCKS = re.compile(
    "p|div|h[1-6]|li|tr|td|dd|dt|pre|section|article|main|header|footer|aside|blockquote|"
    "figure|figcaption|caption|table|ul|ol|body"
)


def read_html(name: str, data: bytes) -> Source:
    text = decode(data)
    if len(text) < LONGEST_LINK and _LINK.search(text):
        raise InputError("It is only a link. Download what it points to, and check that.")
    return under_headings(report(name, _html(text, BROWSER)))


def read_markdown(name: str, data: bytes) -> Source:
    return report(name, markdown(decode(data), UNSTATED))


def markdown(text: str, page: Setting) -> Iterator[Passage]:
    return _html(markdown_as_html(text), page, keeps_lines=True)


def markdown_as_html(text: str) -> str:
    # Notebooks forgive a missing space after the hashes, so students leave it out.
    parser = _markdown_parser()
    tokens = parser.parse(re.sub(r"(?m)^(#{2,6})(?=[^#\s])", r"\1 ", text))
    for token in tokens:
        if token.map:
            token.attrSet("data-line", token.map[0] + 1)
        if token.type == "list_item_open" and token.info not in ("", "1"):
            token.attrSet("value", token.info)  # It may be a heading's number, so it must stand.
    return str(parser.renderer.render(tokens, parser.options, {}))


@cache
def _markdown_parser() -> MarkdownIt:
    # In a report, indented lines are prose far more often than code.
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")


def picture(description: str, path: str, place: str, height: float) -> Passage:
    stem = "" if path.startswith("data:") else PurePosixPath(path[-200:]).stem
    return Passage(
        "picture", tidy(f"{description} {re.sub('[_-]', ' ', stem)}"), place, height=height
    )


def _html(text: str, page: Setting, keeps_lines: bool = False) -> Iterator[Passage]:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    root = etree.fromstring(f"{text}<p>".encode(errors="replace"), parser)
    if root.find("body[@data-jp-theme-name]") is not None:
        page = NOTEBOOK
    walk = _Walk(Sheet(root, page), keeps_lines)
    walk.visit(root, Look(page))
    return iter(walk.passages)


def _whole(attribute: str, default: int) -> int:
    return int(attribute[:9]) if attribute.isdecimal() else default


def _is_data_row(element: etree._Element) -> bool:
    """Editors put a paragraph in each cell, which must not break the row up."""
    inside = ([one.tag for one in cell.iter("p", "div", "tr", "pre", "li")] for cell in element)
    holds_captions = is_caption(tidy("".join(map(str, element.itertext()))[:200]))
    return len(element) > 1 and not holds_captions and all(tags in ([], ["p"]) for tags in inside)


def _picture_room(element: etree._Element, look: Look) -> float:
    natural = png_size(element.get("src", "")[:100].partition("base64,")[2])
    room = look.setting.picture(look.size, natural)
    return room * look.share if look.floats else room  # Text flows beside it.


class _Walk:
    """Gathers inline text, and closes a passage at the edge of every block."""

    def __init__(self, sheet: Sheet, keeps_lines: bool) -> None:
        self.sheet = sheet
        self.keeps_lines = keeps_lines
        self.passages: list[Passage] = []
        self.pending: list[str] = []
        self.settings: list[tuple[int, Setting]] = []
        """Of each piece of the pending text, with its length."""
        self.line = 1
        self.marker = ""

    @property
    def place(self) -> str:
        return f"line {self.line}"

    def visit(self, element: etree._Element, around: Look, in_row: bool = False) -> None:
        tag = str(element.tag)
        hidden = element.get("hidden") is not None or _HIDDEN.search(element.get("style", ""))
        if hidden or tag in _UNSEEN or tag in ("s", "del"):
            return
        look = self.sheet.look(element, around)
        if tag in _PICTURES:
            self.close()
            described = element.get("alt") or element.get("aria-label") or ""
            room = _picture_room(element, look)
            self.passages.append(picture(described, element.get("src", ""), self.place, room))
            return
        if is_block := not in_row and _BLOCKS.fullmatch(tag):
            self.close()
        self.line = _whole(element.get("data-line", ""), self.line)
        if tag == "pre":
            code = "".join(map(str, element.itertext()))
            self.passages.append(Passage("code", code, self.place, height=look.setting.room(code)))
            return
        self.pending.append({"br": "\n", "td": " ", "th": " "}.get(tag, ""))
        self.add(element.text, look)
        in_row = in_row or (tag == "tr" and _is_data_row(element))
        starts = []
        for number, child in enumerate(element, _whole(element.get("start", ""), 1)):
            starts.append(len(self.passages))
            # Markdown takes a plain "4. Data transformation" for a list.
            if tag == "ol":
                self.marker = f"{_whole(child.get('value', ''), number)}. "
            self.visit(child, look, in_row)
            self.add(child.tail, look)
        if look.is_row or tag == "tr":
            self.set_abreast(starts)
        if is_block:
            self.close(tag)

    def set_abreast(self, starts: list[int]) -> None:
        """The pictures of cells that begin at these passages take the room of the tallest cell."""
        cells = [
            {at: self.passages[at] for at in range(*ends) if self.passages[at].kind == "picture"}
            for ends in pairwise([*starts, len(self.passages)])
        ]
        cells.sort(key=lambda cell: sum(one.height or 0 for one in cell.values()))
        for cell in cells[:-1]:
            for at, one in cell.items():
                self.passages[at] = replace(one, height=0)

    def add(self, text: str | None, look: Look) -> None:
        if text:
            if text.strip():
                self.settings.append((len(text), look.setting))
            self.pending.append(text if self.keeps_lines else text.replace("\n", " "))

    def close(self, tag: str = "") -> None:
        text, settings = "".join(self.pending), self.settings
        self.pending, self.settings = [], []
        if not settings:
            return
        if self.marker:
            text, self.marker = self.marker + text.lstrip(), ""
        _, setting = max(settings, key=lambda piece: piece[0])
        shown = tidy(text) if self.keeps_lines else "\n".join(map(tidy, text.split("\n")))
        is_monospace = all(one.is_monospace for _, one in settings)
        self.passages += sharing(setting.room(shown), self.classify(text, tag, is_monospace))

    def classify(self, text: str, tag: str, is_monospace: bool) -> Iterator[Passage]:
        whole = Passage("text", tidy(text).rstrip("¶"), self.place)
        if re.fullmatch("h[1-6]", tag):
            yield replace(whole, kind="heading", level=int(tag[1]))
        elif tag == "figcaption":
            yield replace(whole, kind="caption")
        elif tag == "tr":
            yield whole
        elif is_monospace:
            yield Monospaced("text", text.lstrip(" "), self.place)
        else:
            yield from prose(text, self.line)
