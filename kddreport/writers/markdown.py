"""GitHub-flavoured Markdown, with its figures as PNG files beside it."""

import re
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

from kddreport.core.document import (
    Block,
    Bullets,
    Caption,
    Document,
    Figure,
    Heading,
    Paragraph,
    Row,
    Table,
    Text,
)
from kddreport.core.options import Options
from kddreport.writers.editable import clean, file_beside, with_author

# Students read and edit the source, so only what could become markup is escaped.
_MARKUP = re.compile(
    r"""[\\`*\[\]<>|~^$#{}@]
    | &(?=\S)                         # an entity
    | (?<![^\W_])_ | _(?![^\W_])      # emphasis, which cannot start inside a word
    | (?<=-)- | :(?=//|[\w+-]+:) | (?<=www)\.   # a restyled dash, an address, an emoji
    """,
    re.VERBOSE,
)
_OPENS_BLOCK = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=[-+=]))")
_REPEAT_LINE = re.compile(r"(\[kddreport [^\[\]`]+\])")


def write(document: Document, path: Path, options: Options) -> dict[Path, bytes]:
    text = "\n\n".join(_block(block, path) for block in with_author(document)) + "\n"
    pictures = {_picture(figure, path): figure.render("png") for figure in document.figures}
    return {path: text.encode(), **pictures}


def _picture(figure: Figure, path: Path) -> Path:
    return file_beside(path, f"{figure.name}.png")


def _block(block: Block, path: Path) -> str:
    match block:
        case Heading():
            return f"{'#' * block.level} {_escape(block.text)}"
        case Paragraph():
            lead = f"**{_escape(block.lead).strip()}** " if block.lead else ""
            return _line(lead + _text(block.text))
        case Bullets():
            return "\n".join(f"- {_line(_text(item))}" for item in block.items)
        case Figure():
            return f"{_image(block, path)}\n\n{_caption(block.caption)}"
        case Row():
            images = [_image(figure, path) for figure in block.figures]
            captions = [_caption(figure.caption) for figure in block.figures]
            return "\n".join(map(_cells, (images, [":--"] * len(images), captions)))
        case Table():
            rule = "| :-- |" + (" :-- |" if block.is_all_names else " --: |") * (
                len(block.header) - 1
            )
            rows = [_row(block.header), rule, *map(_row, block.rows)]
            return "\n".join([_caption(block.caption), "", *rows])


def _image(figure: Figure, path: Path) -> str:
    return f"![{_escape(figure.alt)}]({_picture(figure, path).name})"


def _caption(caption: Caption) -> str:
    return f"**{_escape(caption.label)} {caption.number}.** {_text(caption.text)}"


def _row(cells: Iterable[str]) -> str:
    return _cells(map(_escape, cells))


def _cells(written: Iterable[str]) -> str:
    return "| " + " | ".join(written) + " |"


def _line(text: str) -> str:
    """Text that cannot open a list or a code block."""
    return _OPENS_BLOCK.sub(lambda match: match[0] + "\\", text.strip())


def _text(text: Text) -> str:
    runs = [
        (is_name, clean("".join(span.text for span in spans)))
        for is_name, spans in groupby((s for s in text if clean(s.text)), lambda s: s.is_name)
    ]
    written = []
    for index, (is_name, words) in enumerate(runs):
        before = runs[index - 1][1][-1] if index else " "
        after = runs[index + 1][1][0] if index + 1 < len(runs) else " "
        if not is_name:
            written.append(_prose(words))
        elif _takes_star(words[0], before) and _takes_star(words[-1], after):
            written.append(f"*{_escape(words)}*")
        else:
            written.append(_escape(words))
    return "".join(written)


def _takes_star(inner: str, outer: str) -> bool:
    """Whether every parser reads a star between these characters as emphasis, not as text."""
    return inner.isalnum() or (not inner.isspace() and outer in " ,.;:()")


def _prose(text: str) -> str:
    """The repeat line is set as code, so that it reads the same in the source as on the page."""
    parts = enumerate(_REPEAT_LINE.split(text))
    return "".join(f"`{part}`" if index % 2 else _escape(part) for index, part in parts)


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", clean(text))
