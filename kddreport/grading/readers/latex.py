"""LaTeX source, read as it would print. No macro is run and no file is included."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from kddreport.grading.passages import Passage, Source, prose, tidy
from kddreport.grading.readers.assembly import report
from kddreport.grading.readers.markup import picture
from kddreport.grading.readers.plain import decode
from kddreport.grading.readers.typesetting import POINTS, UNSTATED, Setting, sharing

_LEVELS = {"chapter": 0, "section": 1, "subsection": 2, "subsubsection": 3}
CHAPTER_OPENING = 150
"""The space around a chapter's title, in points."""
_TEXT_WIDTHS = {10: 345.0, 11: 360.0, 12: 390.0}
_SPACINGS = {"onehalfspacing": 1.25, "doublespacing": 1.65}
_LISTINGS = ("verbatim", "lstlisting", "minted")
_UNPRINTED = re.compile(
    r"(?s)(?P<kept>\\begin\{verbatim\}.*?\\end\{verbatim\}|\\[\\%]|%[^\n]*)|\\end\{document\}.*"
    r"|\\iffalse\b.*?(?:\\fi\b|\Z)|\\makeatletter\b.*?(?:\\makeatother\b|(?=\\begin\{document)|\Z)"
)
"""In a listing or a comment, these commands do nothing."""
_DRAWINGS = ("tikzpicture", "picture")
# Arguments that pylatexenc must be told about. Those of the silent macros are not printed.
_SILENT = {
    "label": "{", "setcounter": "{{", "addtocounter": "{{", "setlength": "{{", "vspace": "*{",
    "hspace": "*{", "fontsize": "{{", "captionsetup": "*[{", "graphicspath": "{", "input": "{",
    "include": "{", "phantom": "{", "newcommand": "*{[[{", "renewcommand": "*{[[{",
    "providecommand": "*{[[{", "addcontentsline": "{{{", "usepackage": "[{", "color": "[{",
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
    text = re.sub(r"\\(kern|[hv]skip) ?-?[\d.]+ ?[a-z]{2}", "", text)
    text = _UNPRINTED.sub(lambda found: found["kept"] or "\n" * found[0].count("\n"), text)
    walker = LatexWalker(text, latex_context=_grammar(), tolerant_parsing=True)
    start = max(text.find(r"\begin{document}"), 0)
    walk = _Walk(walker, _setting(text[:start]))
    walk.visit(walker.get_latex_nodes(pos=start)[0])
    walk.close()
    return report(name, walk.passages)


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
    macros = [MacroTextSpec(*spec) for spec in more.items()]
    symbols.add_context_category("reports", prepend=True, macros=macros)
    return LatexNodes2Text(latex_context=symbols, strict_latex_spaces="macros")


def _last(node: Any) -> list[Any]:
    """The last argument, if there is one."""
    return list(filter(None, node.nodeargd.argnlist if node.nodeargd else ()))[-1:]


def _argument(node: Any) -> str:
    return "".join(one.latex_verbatim() for one in _last(node)).strip("{}")


class _Walk:
    def __init__(self, walker: Any, setting: Setting) -> None:
        self.walker, self.setting = walker, setting
        self.passages: list[Passage] = []
        self.pending: list[str] = []
        self.start = 0

    def place(self, position: int) -> str:
        return f"line {self.walker.pos_to_lineno_colno(position)[0]}"

    def visit(self, nodes: list[Any]) -> None:
        for node in filter(None, nodes):
            if hasattr(node, "macroname"):
                self.macro(node)
            elif hasattr(node, "environmentname"):
                self.environment(node)
            elif hasattr(node, "chars"):
                self.characters(node.chars, node.pos)
            elif hasattr(node, "nodelist"):
                self.visit(node.nodelist)
            elif getattr(node, "specials_chars", "") == "&":
                self.add(" ", node.pos)
            elif not hasattr(node, "comment"):
                self.add(_printer().node_to_text(node), node.pos)

    def characters(self, text: str, position: int) -> None:
        for part in re.split(r"(\n[^\S\n]*\n\s*)", text):
            if part.count("\n") > 1 and not part.strip():
                self.close()
            else:
                self.add(part.replace("\n", " "), position)
            position += len(part)

    def macro(self, node: Any) -> None:
        name = node.macroname
        last = _last(node)
        place = self.place(node.pos)
        if name in _LEVELS:
            title = self.words(last)
            room = self.setting.for_heading().room(title)
            room += self.setting.pages(CHAPTER_OPENING) * (name == "chapter")
            self.close(Passage("heading", title, place, _LEVELS[name], height=room))
        elif name in ("caption", "captionof"):
            title = self.words(last)
            room = replace(self.setting, gap=3 * self.setting.size).room(title)
            self.close(Passage("caption", title, place, height=room))
        elif name in ("includegraphics", "kddpicture"):
            options, line = node.latex_verbatim(), self.setting.column
            asked = _length("width", options, line), _length("height", options, line)
            self.close(picture("", _argument(node), place, self.setting.picture(asked)))
        elif name == "kddglyph":
            self.add(chr(int(self.words(last), 16)), node.pos)
        elif name in ("item", "par", "\\", "newline", "kddrow"):
            self.close()
            self.visit(last if name == "kddrow" else [])
        elif name == "paragraph":
            self.close()
            self.add(f"{self.words(last)} ", node.pos)
        elif name.startswith(("text", "emph", "mbox", "math", "underline", "kdd")) and last:
            self.visit(last)
        elif name not in _SILENT:
            self.add(_printer().node_to_text(node), node.pos)

    def environment(self, node: Any) -> None:
        self.close()
        if node.environmentname == "verbatim" and node.nodeargd:
            code = node.nodeargd.verbatim_text
            room = replace(self.setting.for_code(), gap=self.setting.size).room(code)
            self.close(Passage("code", code, self.place(node.pos), height=room))
        elif node.environmentname in _DRAWINGS:
            self.close(picture("", "", self.place(node.pos), self.setting.picture()))
        elif node.environmentname != "comment":
            if node.environmentname == "kddtable":
                self.visit(node.nodeargd.argnlist[1:])
            around = self.setting
            if node.environmentname in ("minipage", "subfigure"):  # They stand side by side.
                width = _length("width", f"width={_argument(node)}", around.column)
                abreast = max(round(around.column / (width or around.column)), 1)
                self.setting = replace(around, columns=around.columns * abreast)
            self.visit(node.nodelist)
            self.close()
            self.setting = around

    def words(self, nodes: list[Any]) -> str:
        inner = _Walk(self.walker, self.setting)
        inner.visit(nodes)
        inner.close()
        return tidy(" ".join(passage.text for passage in inner.passages))

    def add(self, text: str, position: int) -> None:
        if self.pending or text.strip():
            self.start = self.start if self.pending else position
            self.pending.append(text)

    def close(self, *following: Passage) -> None:
        self.passages += [*self.paragraph(), *following]
        self.pending = []

    def paragraph(self) -> Iterator[Passage]:
        text = "".join(self.pending)
        return sharing(self.setting.room(tidy(text)), prose(text, self.place(self.start)))
