"""HTML and Markdown."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import PurePosixPath

from lxml import etree
from markdown_it import MarkdownIt

from kddreport.errors import InputError
from kddreport.grading.passages import Passage, Source, is_caption, prose, tidy, under_headings
from kddreport.grading.readers.css import BROWSER, Sheet
from kddreport.grading.readers.listings import Monospaced, report
from kddreport.grading.readers.plain import decode
from kddreport.grading.readers.typesetting import NOTEBOOK, UNSTATED, Setting, png_size, sharing

LONGEST_LINK = 3000
_LINK = re.compile(r"http-equiv\W+refresh|This submission was a url", re.I)
"""What Canvas saves of a URL that was handed in."""
_UNSEEN = {"head", "script", "style", "template", "noscript", "nav", "annotation", "s", "del"}
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|font-size\s*:\s*0(?![.\d])", re.I)
_PICTURES = {"img", "svg", "canvas", "object", "embed"}
_BLOCKS = re.compile(
    "p|div|h[1-6]|li|tr|td|dd|dt|pre|section|article|main|header|footer|aside|blockquote|"
    "figure|figcaption|caption|table|ul|ol|body|hr"
)


def read_html(name: str, data: bytes) -> Source:
    text = decode(data)
    if len(text) < LONGEST_LINK and _LINK.search(text):
        raise InputError("It is only a link. Download what it points to, and check that.")
    return under_headings(report(name, html_passages(text, BROWSER)))


def read_markdown(name: str, data: bytes) -> Source:
    return report(name, markdown(decode(data), UNSTATED))


def markdown(text: str, page: Setting) -> list[Passage]:
    return html_passages(markdown_as_html(text), page, keeps_lines=True)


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


def html_passages(text: str, page: Setting, keeps_lines: bool = False) -> list[Passage]:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    root = etree.fromstring(f"{text}<p>".encode(errors="replace"), parser)
    if root.find("body[@data-jp-theme-name]") is not None:
        page = NOTEBOOK
    walk = _Walk(Sheet(root, page), keeps_lines)
    walk.visit(root, page)
    return walk.passages


def _whole(attribute: str, default: int) -> int:
    return int(attribute[:9]) if attribute.isdecimal() else default


def _is_data_row(element: etree._Element) -> bool:
    """Editors put a paragraph in each cell, which must not break the row up."""
    inside = (
        [one.tag for one in cell.iter("p", "div", "tr", "pre", "li", "img")] for cell in element
    )
    holds_captions = is_caption(tidy("".join(map(str, element.itertext()))[:200]))
    return len(element) > 1 and not holds_captions and all(tags in ([], ["p"]) for tags in inside)


class _Walk:
    """Gathers inline text, and closes a passage at the edge of every block."""

    def __init__(self, sheet: Sheet, keeps_lines: bool) -> None:
        self.sheet = sheet
        self.keeps_lines = keeps_lines
        self.passages: list[Passage] = []
        self.pending: list[str] = []
        self.inked: list[tuple[str, Setting, int]] = []
        """The pending pieces that are not blank, each with its setting and its line."""
        self.line = 1
        self.marker = ""

    def visit(self, element: etree._Element, around: Setting, in_row: bool = False) -> None:
        tag = str(element.tag)
        hidden = element.get("hidden") is not None or _HIDDEN.search(element.get("style", ""))
        if hidden or tag in _UNSEEN:
            return
        setting, size, is_row = self.sheet.look(element, around)
        if is_block := tag in _PICTURES or (not in_row and _BLOCKS.fullmatch(tag)):
            self.close()
        self.line = _whole(element.get("data-line", ""), self.line)
        place, source = f"line {self.line}", element.get("src", "")
        if tag in _PICTURES:
            described = element.get("alt") or element.get("aria-label") or ""
            room = setting.picture(size, png_size(source[:100].partition("base64,")[2]))
            self.passages.append(picture(described, source, place, room))
            return
        if tag == "pre":
            code = "".join(map(str, element.itertext()))
            # Markdown notes the line of the opening fence on the element inside.
            if fence := _whole(element[0].get("data-line", ""), 0) if len(element) else 0:
                place = f"line {fence + 1}"
            self.passages.append(Passage("code", code, place, height=setting.room(code)))
            return
        self.pending.append({"br": "\n", "td": " ", "th": " "}.get(tag, ""))
        self.add(element.text, setting)
        in_row = in_row or (tag == "tr" and _is_data_row(element))
        cells = len(element) if is_row or (tag == "tr" and not in_row) else 1
        for number, child in enumerate(element, _whole(element.get("start", ""), 1)):
            # Markdown takes a plain "4. Data transformation" for a list.
            if tag == "ol":
                self.marker = f"{_whole(child.get('value', ''), number)}. "
            self.visit(child, setting.abreast(cells) if cells > 1 else setting, in_row)
            self.add(child.tail, setting)
        if is_block:
            self.close(tag)

    def add(self, text: str | None, setting: Setting) -> None:
        if text:
            self.inked += [(text, setting, self.line)] if text.strip() else []
            self.pending.append(text if self.keeps_lines else text.replace("\n", " "))

    def close(self, tag: str = "") -> None:
        text, inked = "".join(self.pending), self.inked
        self.pending, self.inked = [], []
        if not inked:
            return
        if self.marker:
            text, self.marker = self.marker + text.lstrip(), ""
        _, setting, _ = max(inked, key=lambda piece: len(piece[0]))
        shown = tidy(text) if self.keeps_lines else "\n".join(map(tidy, text.split("\n")))
        is_monospace = all(one.is_monospace for _, one, _ in inked)
        self.passages += sharing(setting.room(shown), _told(text, tag, is_monospace, inked[0][2]))


def _told(text: str, tag: str, is_monospace: bool, line: int) -> Iterable[Passage]:
    whole, place = tidy(text).rstrip("¶"), f"line {line}"
    if re.fullmatch("h[1-6]", tag):
        return [Passage("heading", whole, place, int(tag[1]))]
    if tag in ("figcaption", "tr"):
        return [Passage("text" if tag == "tr" else "caption", whole, place)]
    return [Monospaced("text", text.lstrip(" "), place)] if is_monospace else prose(text, line)
