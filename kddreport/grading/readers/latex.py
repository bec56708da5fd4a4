"""LaTeX source, read as the HTML that would print the same. Nothing is run or included."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from html import escape
from typing import Any

from kddreport.grading.passages import Source
from kddreport.grading.readers.listings import report
from kddreport.grading.readers.markup import html_passages
from kddreport.grading.readers.plain import decode
from kddreport.grading.readers.typesetting import POINTS, UNSTATED, Setting

_TEXT_WIDTHS = {10: 345.0, 11: 360.0, 12: 390.0}
_SPACINGS = {"onehalfspacing": 1.25, "doublespacing": 1.65}
_LISTINGS = ("verbatim", "lstlisting", "minted")
_UNPRINTED = re.compile(
    r"(?s)(?P<kept>\\begin\{verbatim\}.*?\\end\{verbatim\}|\\[\\%]|%[^\n]*)|\\end\{document\}.*"
    r"|\\(?:kern|[hv]skip) ?-?[\d.]+ ?[a-z]{2}"
    r"|\\iffalse\b.*?(?:\\fi\b|\Z)|\\makeatletter\b.*?(?:\\makeatother\b|(?=\\begin\{document)|\Z)"
)
"""In a listing or a comment, these commands do nothing."""
_BREAK = "<hr>"
_AS_HTML = {
    "chapter": "<h1 style='margin: 165pt'>{}</h1>",
    "section": "<h2>{}</h2>",
    "subsection": "<h3>{}</h3>",
    "subsubsection": "<h4>{}</h4>",
    "paragraph": _BREAK + "{} ",
    "kddrow": _BREAK + "{}",
    **dict.fromkeys(("caption", "captionof"), "<figcaption style='margin: 2em'>{}</figcaption>"),
    **dict.fromkeys(("item", "par", "\\", "newline"), _BREAK),
}
# Arguments that pylatexenc must be told about. Those of the silent macros are not printed.
_SILENT = {
    "label": "{", "setcounter": "{{", "addtocounter": "{{", "setlength": "{{", "vspace": "*{",
    "hspace": "*{", "fontsize": "{{", "captionsetup": "*[{", "graphicspath": "{", "input": "{",
    "include": "{", "phantom": "{", "newcommand": "*{[[{", "renewcommand": "*{[[{",
    "providecommand": "*{[[{", "addcontentsline": "{{{", "usepackage": "[{", "color": "[{",
    "def": "{{",
}  # fmt: skip
_PRINTED = {
    "caption": "*[{", "captionof": "*{[{", "paragraph": "*[{", "includegraphics": "*[{",
    "kddpicture": "{{", "kddref": "{{", "kddglyph": "{", "kddeither": "{{", "kddrow": "{",
}  # fmt: skip
_ENVIRONMENTS = {
    "wrapfigure": "[{[{",
    "minipage": "[[[{",
    "subfigure": "[{",
    "tabularx": "{{",
    "kddbeside": "{",
    "kddtable": "{{{",
}


def read(name: str, data: bytes) -> Source:
    from pylatexenc.latexwalker import LatexWalker

    text = decode(data)
    listing = rf"(?s)\\begin\{{({'|'.join(_LISTINGS)})\}}[^\n]*(.*?)(?:\\end\{{\1\}}|\Z)"
    text = re.sub(listing, r"\\begin{verbatim}\2\\end{verbatim}", text)
    text = _UNPRINTED.sub(lambda found: found["kept"] or "\n" * found[0].count("\n"), text)
    walker = LatexWalker(text, latex_context=_grammar(), tolerant_parsing=True)
    start = max(text.find(r"\begin{document}"), 0)
    page = _setting(text[:start])
    html = _Translator(walker, page.column).html(walker.get_latex_nodes(pos=start)[0])
    return report(name, html_passages(html, page))


def _setting(preamble: str) -> Setting:
    """The standard classes' page, as the usual options and packages change it."""
    preamble = re.sub(r"(?<!\\)%.*", "", preamble)
    if not (found := re.search(r"\\documentclass\s*(\[[^\]]*\])?", preamble)):
        return UNSTATED
    options = found[1] or ""
    size = next((one for one in _TEXT_WIDTHS if f"{one}pt" in options), 10)
    columns = 1 + ("twocolumn" in options)
    across, down = (595, 842) if "a4paper" in preamble else (612, 792)
    width, height = _TEXT_WIDTHS[size] if columns == 1 else across - 150, down - 245.0
    if re.search("geometry|fullpage", preamble):
        margins = (_length(f"{side}|margin", preamble, across) for side in ("left", "top"))
        left, top = (margin or POINTS["in"] for margin in margins)
        width, height = across - 2 * left, down - 2 * top
    stretch = re.search(r"\\(?:linespread|setstretch|baselinestretch\}?)\{(\d\.?\d*)\}", preamble)
    named = (factor for name, factor in _SPACINGS.items() if name in preamble)
    leading = 1.22 * (float(stretch[1]) if stretch else next(named, 1))
    return Setting(width, height, columns, size, leading, gap=7 if "parskip" in preamble else 2)


def _length(keys: str, options: str, line: float) -> float | None:
    """In points, from the likes of "margin=2cm" and "width=.8\\linewidth"."""
    unit = rf"{'|'.join(POINTS)}|\\(?:line|text|column)width"
    found = re.search(rf"\b(?:{keys}) ?= ?(\d{{0,4}}\.?\d{{1,4}})? ?({unit})", options)
    return float(found[1] or 1) * POINTS.get(found[2], line) if found else None


@cache
def _grammar() -> Any:
    from pylatexenc.latexwalker import get_default_latex_context_db
    from pylatexenc.macrospec import EnvironmentSpec, MacroSpec

    grammar = get_default_latex_context_db()
    grammar.add_context_category(
        "reports",
        prepend=True,
        macros=[MacroSpec(*spec) for spec in (_SILENT | _PRINTED).items()],
        environments=[EnvironmentSpec(*spec) for spec in _ENVIRONMENTS.items()],
    )
    return grammar


@cache
def _printer() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

    symbols = get_default_latex_context_db()
    more = {"ref": "0", "autoref": "Figure 0", "cref": "Figure 0", "textminus": "−"}
    more |= {"textless": "<", "textgreater": ">"}
    macros = [MacroTextSpec(*spec) for spec in more.items()]
    symbols.add_context_category("reports", prepend=True, macros=macros)
    return LatexNodes2Text(latex_context=symbols, strict_latex_spaces="macros")


@dataclass(frozen=True)
class _Translator:
    walker: Any
    column: float

    def html(self, nodes: Iterable[Any]) -> str:
        return "".join(self._line(node.pos) + self._node(node) for node in nodes if node)

    def _line(self, position: int) -> str:
        return f"<i data-line={self.walker.pos_to_lineno_colno(position)[0]}></i>"

    def _node(self, node: Any) -> str:
        if hasattr(node, "macroname"):
            return self._macro(node.macroname, node)
        if hasattr(node, "environmentname"):
            return self._environment(node.environmentname, node)
        if hasattr(node, "chars"):
            pieces = re.finditer(r"(?s)(?:(?!\n\s*\n)\s)*(.*?)(\n\s*\n|\Z)", node.chars)
            return "".join(
                self._line(node.pos + one.start(1)) + escape(one[0]) + _BREAK * bool(one[2])
                for one in pieces
            )
        if hasattr(node, "nodelist"):
            return self.html(node.nodelist)
        return "" if hasattr(node, "comment") else escape(_printer().node_to_text(node))

    def _macro(self, name: str, node: Any) -> str:
        last = _arguments(node)[-1:]
        if name in ("includegraphics", "kddpicture"):
            sides = {s: _length(s, node.latex_verbatim(), self.column) for s in ("width", "height")}
            asked = " ".join(f"{side}={size:.1f}pt" for side, size in sides.items() if size)
            return f'<img src="{escape(_source(last))}" {asked}>'
        if name == "kddglyph":
            return f"&#x{escape(_source(last))};"
        is_style = name.startswith(("text", "emph", "mbox", "math", "underline", "kdd"))
        if name in _AS_HTML or (is_style and last):
            return _AS_HTML.get(name, "{}").format(self.html(last))
        return "" if name in _SILENT else escape(_printer().node_to_text(node))

    def _environment(self, name: str, node: Any) -> str:
        if name == "verbatim" and node.nodeargd:
            return f"<pre>{escape(node.nodeargd.verbatim_text)}</pre>"
        if name in ("tikzpicture", "picture", "comment"):
            return _BREAK if name == "comment" else "<img>"
        head = _arguments(node)[1:] if name == "kddtable" else []
        width = _length("width", f"width={_source(_arguments(node)[-1:])}", self.column)
        is_abreast = width and name in ("minipage", "subfigure")
        style = f" style='float: left; width: {width:.1f}pt'" if is_abreast else ""
        return f"<div{style}>{self.html([*head, *node.nodelist])}</div>"


def _arguments(node: Any) -> list[Any]:
    return list(filter(None, node.nodeargd.argnlist if node.nodeargd else ()))


def _source(nodes: list[Any]) -> str:
    return "".join(one.latex_verbatim() for one in nodes).strip("{}")
