"""HTML and Markdown, less all that runs, fetches or leads away. The frame forbids those too."""

import re

from lxml import etree

from kddreport.app.grader.viewing.pictures import Pictures, not_handed_in
from kddreport.grading.readers.markup import markdown_as_html, picture
from kddreport.grading.readers.plain import decode

NOT_RUN = "Interactive content is not run."
_UNSEEN = (
    "script", "noscript", "template", "meta", "link", "base", "title", "source", "track", "set",
    "animate", "noembed", "noframes",
)  # fmt: skip
_LIVE = ("iframe", "frame", "object", "embed", "video", "audio", "canvas", "applet")
_ACTIVE = re.compile(
    "on.*|.*href|src.*|.*action|ping|poster|background|name|autofocus|contenteditable|data-page"
    "|data-place"
)
_FETCHES = re.compile(r"""(?i)@import[^;]*;?|(?:url|image-set)\((?!\s*["']?(?:data:|#))[^)]*\)""")


def view_html(data: bytes, pictures: Pictures) -> str:
    return inert(decode(data), pictures)


def view_markdown(data: bytes, pictures: Pictures) -> str:
    return sheet(inert(markdown_as_html(decode(data)), pictures, has_lines=True))


def sheet(content: str) -> str:
    """Paper, for a format that has no look of its own."""
    return f'<article class="kdd-sheet">{content}</article>'


def inert(text: str, pictures: Pictures, has_lines: bool = False) -> str:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    root = etree.fromstring(f"{text}<p>".encode(errors="replace"), parser)
    etree.strip_elements(root, *_UNSEEN, with_tail=False)
    for element in list(root.iter("*")):
        _disarm(element, pictures)
        if has_lines and (line := element.get("data-line")):
            element.set("data-place", f"line {line}")
    return etree.tostring(root, method="html", encoding="unicode")


def _disarm(element: etree._Element, pictures: Pictures) -> None:
    named = element.get("src") or element.get("data") or ""
    for name, value in element.items():
        is_within = element.tag != "a" and str(value).startswith(("#", "data:image/"))
        is_active = _ACTIVE.fullmatch(str(name)) and not (is_within and str(name).endswith("href"))
        if is_active or _FETCHES.search(str(value)):
            del element.attrib[name]
    if element.tag == "style":
        element.text = _FETCHES.sub("", element.text or "")
    elif element.tag == "form":
        element.tag = "div"  # A form takes its fields' ids as properties, and would hide its own.
    elif element.tag == "details":
        element.set("open", "")
    elif element.tag in ("img", *_LIVE):
        _embed(element, named, pictures)


def _embed(element: etree._Element, named: str, pictures: Pictures) -> None:
    about = picture(element.get("alt", ""), named, "", 0).text
    if address := pictures.address(named):
        element.tag = "img"
        element.set("src", address)
    else:
        reason = not_handed_in(named) if element.tag == "img" else NOT_RUN
        tail = element.tail
        element.clear()
        element.tag, element.text, element.tail = "span", reason, tail
        element.set("class", "kdd-absent")
    element.set("data-about", about)
