"""The formatting of a Word paragraph, which it may inherit through a chain of styles."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from lxml import etree

from kddreport.grading.readers.typesetting import SINGLE_SPACING, Setting, is_monospace

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
OFF = ("0", "false", "off")
LONGEST_CHAIN = 12
TWIPS = 20
"""To a point."""

Element = etree._Element


def value(element: Element | None, path: str, attribute: str = "val") -> str:
    """Empty if the element or its attribute is missing."""
    found = None if element is None else element.find(W + path.replace("/", f"/{W}"))
    return "" if found is None else found.get(W + attribute, "")


def whole(text: str, default: int = 0) -> int:
    found = re.fullmatch(r"-?(\d{1,9})(?:\.\d*)?", text)
    return int(found[1]) if found else default


def page_setting(section: Element | None) -> Setting:
    def inside(side: str, paper: int, *margins: str) -> float:
        taken = sum(whole(value(section, "pgMar", margin), 1440) for margin in margins)
        return (whole(value(section, "pgSz", side), paper) - taken) / TWIPS

    columns = max(whole(value(section, "cols", "num")), 1)
    gutters = (columns - 1) * whole(value(section, "cols", "space"), 720) / TWIPS
    width = inside("w", 11906, "left", "right") - gutters
    return Setting(width, inside("h", 16838, "top", "bottom"), columns)


class Properties(dict[str, str]):
    """Such as {"spacing.after": "160", "b": ""}, the nearest definition of each winning."""

    def is_on(self, name: str) -> bool:
        return name in self and self.get(f"{name}.val") not in OFF

    @cached_property
    def is_monospace(self) -> bool:
        return is_monospace(self.get("rFonts.ascii", ""))

    @property
    def heading_level(self) -> int | None:
        level = whole(self.get("outlineLvl.val", ""), 9) + 1
        return 0 if self.get("role") == "title" else level if level <= 9 else None

    def setting(self, page: Setting) -> Setting:
        size = max(whole(self.get("sz.val", ""), 20) / 2, 1)
        line = whole(self.get("spacing.line", ""), 240)
        leading = {
            "exact": line / TWIPS / size,
            "atLeast": max(line / TWIPS / size, SINGLE_SPACING),
        }.get(self.get("spacing.lineRule", ""), line / 240 * SINGLE_SPACING)
        gap = sum(whole(self.get(f"spacing.{side}", "")) for side in ("before", "after")) / TWIPS
        gap = 0 if self.is_on("contextualSpacing") else gap
        return replace(page, size=size, leading=leading, gap=gap, is_monospace=self.is_monospace)


class Styles:
    def __init__(self, part: Element) -> None:
        self._styles = {style.get(f"{W}styleId", ""): style for style in part.iter(f"{W}style")}
        self._normal = next((key for key, one in self._styles.items() if _is_normal(one)), "")
        self._defaults = dict(stated(*part.iterfind(f"{W}docDefaults/*/*")))
        self._resolved: dict[str, dict[str, str]] = {}

    def of_paragraph(self, paragraph: Element) -> Properties:
        own = dict(stated(paragraph.find(f"{W}pPr")))
        table = next(paragraph.iterancestors(f"{W}tbl"), None)
        style = self._style(own.get("pStyle.val", self._normal))
        return Properties(
            self._defaults | self._style(value(table, "tblPr/tblStyle")) | style | own
        )

    def of_run(self, run: Element, paragraph: Properties) -> Properties:
        own = dict(stated(run.find(f"{W}rPr")))
        if not own:
            return paragraph
        return Properties(paragraph | self._style(own.get("rStyle.val", "")) | own)

    def _style(self, key: str, depth: int = 0) -> dict[str, str]:
        if key not in self._styles or depth > LONGEST_CHAIN:
            return {}
        if key not in self._resolved:
            style = self._styles[key]
            found = self._style(value(style, "basedOn"), depth + 1).copy()
            name = value(style, "name").lower()
            if heading := re.fullmatch(r"heading ([1-9])", name):
                found |= {"outlineLvl.val": str(int(heading[1]) - 1), "role": "heading"}
            elif name in ("title", "caption"):
                found["role"] = name
            elif name.startswith(("toc", "table of figures")):
                found["role"] = "contents"
            found |= stated(style.find(f"{W}pPr"), style.find(f"{W}rPr"))
            if value(style, "pPr/numPr/numId"):
                found["numbered-style"] = key
            self._resolved[key] = found
        return self._resolved[key]


def _is_normal(style: Element) -> bool:
    return style.get(f"{W}type") == "paragraph" and style.get(f"{W}default", "0") not in OFF


def stated(*groups: Element | None) -> Iterator[tuple[str, str]]:
    for group in groups:
        for element in () if group is None else group.iterchildren(f"{W}*"):
            name = element.tag[len(W) :]
            if name == "numPr":
                yield from stated(element)
                continue
            yield from ((name, ""), (f"{name}.val", ""))
            for attribute, text in element.items():
                yield f"{name}.{attribute[len(W) :]!s}", str(text)
            if name == "rFonts" and element.get(f"{W}asciiTheme"):
                yield "rFonts.ascii", ""  # The theme's font wins.
