"""The little of a style sheet that tells the size and the font of what a page shows."""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from lxml import etree

from kddreport.grading.readers import typesetting
from kddreport.grading.readers.typesetting import POINTS, SINGLE_SPACING, Setting, Size

BROWSER = Setting(width=520, height=750, size=12, leading=SINGLE_SPACING, gap=12)
_DEFAULTS = """
h1 { font-size: 1.8em } h2 { font-size: 1.4em } h3 { font-size: 1.17em }
p, h1, h2, h3, h4 { margin: usual } li { margin: 0 } tr { margin: 0.2em }
code, kbd, pre, samp, tt { font-family: monospace } pre { font-size: 0.85em; margin: usual }
"""
_LENGTH = re.compile(r"(\d{0,6}\.?\d{1,6})(pt|px|in|cm|mm|r?em|%)?")
_SIMPLE_SELECTOR = re.compile(r"\w*(?:\.[\w-]+)?")
_FONT = re.compile(r"(?<!\S)([\d.]+(?:pt|px|r?em|%))(?:/(\S+))? (.*)")

Declarations = dict[str, str]


class Look(NamedTuple):
    setting: Setting
    size: Size
    is_row: bool
    """Whether its children stand side by side."""


class Sheet:
    """Only rules for a tag, a class or both are followed, which is what editors export."""

    def __init__(self, root: etree._Element, page: Setting) -> None:
        self._page = page
        self._rules: dict[str, Declarations] = defaultdict(dict)
        self._look = cache(self._applied)
        text = "".join([_DEFAULTS, *(style.text or "" for style in root.iter("style"))])
        depth, selectors = 0, ""
        for part, brace in re.findall(
            r"([^{}]*)([{}]|$)", re.sub(r"(?s)/\*.*?(?:\*/|$)", "", text)
        ):
            if brace == "{" and depth == 0:
                selectors = part.rpartition(";")[2]
            elif brace == "}" and depth == 1:
                for one in filter(_SIMPLE_SELECTOR.fullmatch, map(str.strip, selectors.split(","))):
                    self._rules[one] |= _declarations(part)
            depth = max(depth + (1 if brace == "{" else -1), 0)

    def look(self, element: etree._Element, around: Setting) -> Look:
        names = ("class", "style", "face", "width", "height")
        return self._look(around, element.tag, *(element.get(name, "") for name in names))

    def _applied(self, old: Setting, tag: str, classes: str, inline: str, *attributes: str) -> Look:
        stated = dict(zip(("font-family", "width", "height"), attributes, strict=True))
        for selector in (tag, *(f"{one}.{name}" for one in ("", tag) for name in classes.split())):
            stated |= self._rules.get(selector, {})
        stated |= _declarations(inline)
        size = min(_points(stated.get("font-size", ""), old.size, old.size) or old.size, 100)
        line = _points(stated.get("line-height", ""), size, size, bare=size)
        family, _, fallback = stated["font-family"].partition(",")
        is_typed = typesetting.is_monospace(family) or fallback.endswith("monospace")
        width = _points(stated["width"], size, old.column)
        column = min(width or old.column, old.column)
        # Text flows beside a float, so it takes only its share of the width.
        columns = old.columns * (
            old.column / column if stated.get("float", "none") != "none" else 1
        )
        leading, gap = line / size if line else old.leading, self._gap(stated, size, old.gap)
        is_typed = is_typed if family else old.is_monospace
        setting = Setting(column * columns, old.height, columns, size, leading, gap, is_typed)
        is_row = stated.get("display") == "flex" and stated.get("flex-direction", "row") == "row"
        return Look(setting, (width, _points(stated["height"], size, 0)), is_row)

    def _gap(self, stated: Declarations, size: float, inherited: float) -> float:
        def sides(box: str) -> list[float]:
            given = (stated.get(f"{box}-{side}", "") for side in ("top", "bottom"))
            return [
                self._page.gap if one == "usual" else _points(one, size, 0) or 0 for one in given
            ]

        is_stated = "margin-top" in stated or "margin-bottom" in stated
        return max(sides("margin")) + sum(sides("padding")) if is_stated else inherited


def _declarations(text: str) -> Declarations:
    stated: Declarations = {}
    for declaration in text.lower().split(";"):
        name, _, value = (part.strip() for part in declaration[:300].partition(":"))
        if name == "font" and (font := _FONT.search(value)):
            stated |= {"font-size": font[1], "line-height": font[2] or "", "font-family": font[3]}
        elif name in ("margin", "padding") and (sides := value.split()):
            stated |= {f"{name}-top": sides[0], f"{name}-bottom": sides[2 * (len(sides) > 2)]}
        else:
            stated[name] = value
    return stated


def _points(value: str, em: float, whole: float, bare: float = POINTS["px"]) -> float | None:
    found = _LENGTH.fullmatch(value)
    units = POINTS | {"em": em, "rem": BROWSER.size, "%": whole / 100}
    return float(found[1]) * units.get(found[2], bare) if found else None
