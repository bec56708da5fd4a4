"""The little of a style sheet that tells the size and the font of what a page shows."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from lxml import etree

from kddreport.grading.readers.typesetting import (
    POINTS,
    SINGLE_SPACING,
    Setting,
    Size,
    is_monospace,
)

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


@dataclass(frozen=True)
class Look:
    setting: Setting
    share: float = 1
    """Of the page's width, which the element and those around it leave to its content."""
    size: Size = (None, None)
    floats: bool = False
    is_row: bool = False
    """Whether its children stand side by side."""


class Sheet:
    """Only rules for a tag, a class or both are followed, which is what editors export."""

    def __init__(self, root: etree._Element, page: Setting) -> None:
        self._page = page
        self._rules: dict[str, Declarations] = defaultdict(dict)
        self._known: dict[tuple[object, ...], Look] = {}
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

    def look(self, element: etree._Element, around: Look) -> Look:
        tag, classes, inline = element.tag, element.get("class", ""), element.get("style", "")
        sides = {side: element.get(side, "") for side in ("width", "height")}
        if (key := (around, tag, classes, inline, *sides.values())) not in self._known:
            stated = sides | {"font-family": element.get("face", "")}
            names = [f"{one}.{name}" for one in ("", tag) for name in classes.split()]
            for selector in (tag, *names):
                stated |= self._rules.get(selector, {})
            self._known[key] = self._applied(stated | _declarations(inline), around)
        return self._known[key]

    def _applied(self, stated: Declarations, around: Look) -> Look:
        old = around.setting
        size = _points(stated.get("font-size", ""), old.size, old.size) or old.size
        size = min(size, 100)
        line = _points(stated.get("line-height", ""), size, size, bare=size)
        family = stated["font-family"].partition(",")
        setting = replace(
            old,
            size=size,
            leading=line / size if line else old.leading,
            gap=self._gap(stated, size, old.gap),
            is_monospace=is_monospace(family[0]) or family[2].endswith("monospace")
            if family[0]
            else old.is_monospace,
        )
        width = _points(stated["width"], size, around.share * old.width)
        return Look(
            setting,
            min((width or old.width) / old.width, around.share),
            (width, _points(stated["height"], size, 0)),
            around.floats or stated.get("float") in ("left", "right"),
            stated.get("display") == "flex" and stated.get("flex-direction", "row") == "row",
        )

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
