"""One HTML file that needs no network and no scripts."""

import re
from base64 import b64encode
from collections.abc import Callable
from pathlib import Path

from kddreport.core import document as model
from kddreport.core import fonts, languages
from kddreport.core.document import Document, Figure
from kddreport.core.options import Options
from kddreport.core.templating import render

_UNBROKEN = re.compile(r"(\|r\|\s\S|[A-Z]+\d+–[A-Z]+\d+|\d-fold)")
"""Terms such as PC1–PC2, inside which a line could otherwise break."""


def write(document: Document, path: Path, options: Options) -> dict[Path, bytes]:
    return {path: page(document, options).encode()}


def _data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"


def page(
    document: Document,
    options: Options,
    address: Callable[[str, bytes], str] = _data_url,
    svg: Callable[[Figure], bytes] = lambda figure: figure.render("svg"),
) -> str:
    """`address` gives the URL of a font or a picture, from its media type and its content."""
    text = " ".join([document.author or "", *document.texts()])
    faces = [
        (face, address("font/ttf", fonts.embeddable(face, text))) for face in fonts.faces_for(text)
    ]
    return render(
        "page.html.j2",
        options.templates,
        document=document,
        language=languages.load(document.lang, options.templates),
        blocks=[(type(block).__name__.lower(), block) for block in document.blocks],
        images={one.name: address("image/svg+xml", svg(one)) for one in document.figures},
        unbroken=_UNBROKEN.split,
        faces=faces,
        families=list(dict.fromkeys(face.family for face, _ in faces)),
        styles=model.STYLES,
        paper=model.PAPER_MM[document.paper],
        margin=model.MARGIN_MM,
        gutter=model.GUTTER_MM,
    )
