"""Notebooks, LaTeX, and files that are shown line by line."""

import json
import re
from html import escape
from typing import Any

from kddreport.app.grader.viewing.markup import NOT_RUN, inert, sheet
from kddreport.app.grader.viewing.pictures import Pictures, absent, embedded, image
from kddreport.grading.readers import latex
from kddreport.grading.readers.markup import markdown_as_html
from kddreport.grading.readers.plain import decode

LONGEST_OUTPUT = 20_000
MOST_LINES = 20_000
_INCLUDED = re.compile(
    r"\\(?:includegraphics\*?\s*(?:\[[^]]*\])?|kddpicture\s*\{[^}]*\})\s*\{(.*?)\}"
)
_COLOURS = re.compile(r"\x1b\[[\d;]*m")


def view_picture(data: bytes, pictures: Pictures) -> str:
    return sheet(image(embedded(pictures.report.name, data) or ""))


def view_lines(data: bytes, _: Pictures) -> str:
    """Form feeds count pages, as they do for the checker."""
    text = decode(data)
    unit, parts = ("page", text.split("\f")) if "\f" in text else ("line", text.split("\n"))
    shown = (_placed(f"{unit} {n}", escape(one)) for n, one in enumerate(parts[:MOST_LINES], 1))
    rest = absent("The rest is too long to show.") if len(parts) > MOST_LINES else ""
    return sheet(f'<div class="kdd-lines">{"".join(shown)}</div>{rest}')


def view_latex(data: bytes, pictures: Pictures) -> str:
    """As the checker reads it, since typesetting it would run it."""
    lines = decode(data).split("\n")
    shown, line, nth = [], 0, 0
    for passage in latex.read("", data).passages:
        if passage.kind == "picture":
            line, before = int(passage.place.split()[1]), line
            nth = nth + 1 if line == before else 0
            source = "\n".join(lines[line - 1 : line + 3])
            named = [
                one[1] for one in _INCLUDED.finditer(source) if one.start() < len(lines[line - 1])
            ]
            drawn = absent("A drawing, which LaTeX would have to run.")
            content = pictures.tag(named[nth], passage.text) if nth < len(named) else drawn
        else:
            heading = f"h{min(max(int(passage.level), 0), 4) + 1}"
            tags = {"heading": heading, "caption": "figcaption", "code": "pre"}
            content = "<{0}>{1}</{0}>".format(tags.get(passage.kind, "p"), escape(passage.text))
        shown.append(_placed(passage.place, content))
    return sheet("".join(shown))


def view_notebook(data: bytes, pictures: Pictures) -> str:
    notebook = json.loads(data)
    cells = notebook["cells"] if "cells" in notebook else notebook["worksheets"][0]["cells"]
    return sheet(
        "".join(_placed(f"cell {n}", _cell(one, pictures)) for n, one in enumerate(cells, 1))
    )


def _placed(place: str, content: str) -> str:
    return f'<div data-place="{place}">{content}</div>'


def _cell(cell: dict[str, Any], pictures: Pictures) -> str:
    text = "".join(cell.get("source") or cell.get("input") or "")
    if cell["cell_type"] == "code":
        outputs = (_output(one, pictures) for one in cell.get("outputs") or ())
        return f'<pre class="kdd-code">{escape(text)}</pre>{"".join(outputs)}'
    html = markdown_as_html(text)
    for name, bundle in (cell.get("attachments") or {}).items():
        for spelling in (name, name.replace(" ", "%20")):
            html = html.replace(f'"attachment:{spelling}"', f'"{escape(_picture(bundle))}"')
    return inert(html, pictures)


def _output(output: dict[str, Any], pictures: Pictures) -> str:
    bundle = output.get("data", {})
    if address := _picture(bundle):
        return image(address)
    if "text/markdown" in bundle:
        return inert(markdown_as_html("".join(bundle["text/markdown"])), pictures)
    html = "".join(bundle.get("text/html", ""))
    if re.search("<(table|img|svg)", html):  # Its style sheet would restyle the whole notebook.
        return inert(re.sub(r"(?is)<(style|button)\b.*?</\1>", "", html), pictures)
    if "<script" in html or any("plotly" in kind or "vega" in kind for kind in bundle):
        return absent(NOT_RUN)
    text = "".join(output.get("text") or bundle.get("text/plain") or output.get("evalue") or "")
    return f"<pre>{escape(_COLOURS.sub('', text[:LONGEST_OUTPUT]))}</pre>" if text else ""


def _picture(bundle: dict[str, Any]) -> str:
    for kind in ("image/png", "image/jpeg", "image/gif"):
        if kind in bundle:
            return f"data:{kind};base64,{''.join(bundle[kind])}"
    drawing = "".join(bundle.get("image/svg+xml", ""))
    return drawing and (embedded("drawing.svg", drawing.encode(errors="replace")) or "")
