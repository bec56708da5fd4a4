"""A Word document as flowing text, with its tables, its pictures and the ends of its pages."""

import io
import posixpath
import zipfile
from html import escape

from lxml import etree

from kddreport.app.grader.viewing.charts import redrawn
from kddreport.app.grader.viewing.markup import sheet
from kddreport.app.grader.viewing.pictures import absent, embedded, image
from kddreport.grading.readers.word import EMU, read_part, strip_unseen
from kddreport.grading.readers.word_numbers import Numbering
from kddreport.grading.readers.word_styles import Element, Properties, Styles, value, whole
from kddreport.grading.submissions import read_member, unzipping

R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
_CHARACTERS = {"br": "<br>", "cr": "<br>", "tab": "&emsp;", "noBreakHyphen": "-"}
_ONLY_WORD = "A picture that only Word can draw. Download the file to see it."
_EMPHASIS = ("b", "i", "strike")
_ALIGNMENTS = {"center": "center", "right": "right", "end": "right", "both": "justify"}


def view(data: bytes, _: object) -> str:
    with unzipping(), zipfile.ZipFile(io.BytesIO(data)) as archive:
        strip_unseen(body := read_part(archive, "document"))
        walk = _Walk(archive)
        content = walk.inside(body, Properties())
    return sheet((_page_mark(1) if walk.page > 1 else "") + content)


def _page_mark(number: int) -> str:
    return f'<span class="kdd-break" data-place="page {number}"></span>'


class _Walk:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive, self.page = archive, 1
        self.styles = Styles(read_part(archive, "styles"))
        self.numbering = Numbering(read_part(archive, "numbering"))
        relations = read_part(archive, "_rels/document", ".xml.rels")
        self.targets = {one.get("Id"): one.get("Target", "") for one in relations}

    def inside(self, element: Element, look: Properties) -> str:
        return "".join(self.visit(child, look) for child in element.iterchildren("{*}*"))

    def visit(self, element: Element, look: Properties) -> str:
        match name := element.tag.rpartition("}")[2]:
            case "t":
                return escape(element.text or "")
            case "p":
                return self.paragraph(element)
            case "r":
                return self.run(element, self.styles.of_run(element, look))
            case "tbl":
                return f"<table>{self.inside(element, look)}</table>"
            case "tr":
                return f"<tr>{self.inside(element, look)}</tr>"
            case "tc":
                span = whole(value(element, "tcPr/gridSpan"), 1)
                return f'<td colspan="{span}">{self.inside(element, look)}</td>'
            case "blip" | "imagedata":
                return self.picture(element)
            case "chart":
                return self.chart(element)
            case "lastRenderedPageBreak":
                self.page += 1
                return _page_mark(self.page)
            case "pPr" | "rPr":
                return ""
        return _CHARACTERS.get(name) or self.inside(element, look)

    def paragraph(self, element: Element) -> str:
        look = self.styles.of_paragraph(element)
        label, content = self.numbering.count(look), self.inside(element, look)
        is_bulleted = look.get("numId.val", "0") != "0"
        marker = f"{escape(label.text)} " if label else "• " * is_bulleted
        level = look.heading_level if look.get("role") else None
        tag = "div" if level is None else f"h{min(level + 1, 6)}"
        align = _ALIGNMENTS.get(look.get("jc.val", ""), "left")
        return f'<{tag} class="kdd-paragraph" align="{align}">{content and marker}{content}</{tag}>'

    def run(self, element: Element, look: Properties) -> str:
        content = self.inside(element, look)
        if not content or look.is_on("vanish"):
            return ""
        tags = [tag for tag in _EMPHASIS if look.is_on(tag)] + ["code"] * look.is_monospace
        tags += {"superscript": ["sup"], "subscript": ["sub"]}.get(
            look.get("vertAlign.val", ""), []
        )
        for tag in tags:
            content = f"<{tag}>{content}</{tag}>"
        return content

    def picture(self, element: Element) -> str:
        path, content = self.target(element)
        if not content:
            return absent("A picture that is only linked, and was not handed in.")
        address = embedded(path, content)
        return _framed(element, address) if address else absent(_ONLY_WORD)

    def chart(self, element: Element) -> str:
        _, content = self.target(element)
        parser = etree.XMLParser(resolve_entities=False, no_network=True)
        drawn = redrawn(etree.fromstring(content, parser)) if content else None
        if not drawn:
            return absent(_ONLY_WORD)
        remark = "A Word chart, drawn again from its numbers. Its look and axes may differ."
        picture = _framed(element, embedded("chart.png", drawn) or "")
        return f'{picture}<span class="kdd-remark" title="{remark}"></span>'

    def target(self, element: Element) -> tuple[str, bytes]:
        """The part of the file that it refers to, which is empty if it lies outside."""
        target = self.targets.get(element.get(f"{R}embed") or element.get(f"{R}id"), "")
        path = posixpath.normpath(posixpath.join("/word", target)).lstrip("/")
        is_inside = path in self.archive.namelist()
        return path, read_member(self.archive, self.archive.getinfo(path)) if is_inside else b""


def _framed(element: Element, address: str) -> str:
    frame = next(element.iterancestors("{*}inline", "{*}anchor"), element)
    extent, about = frame.find("{*}extent"), frame.find("{*}docPr")
    points = 0 if extent is None else whole(extent.get("cx", "")) / EMU
    return image(address, "" if about is None else about.get("descr", ""), points)
