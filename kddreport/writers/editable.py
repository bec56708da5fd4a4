"""What the formats that students go on editing (Word, LaTeX and Markdown) have in common."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from kddreport.core import fonts
from kddreport.core.document import (
    POINTS_PER_MM,
    STYLES,
    Block,
    Caption,
    Document,
    Figure,
    Paragraph,
    Span,
    Table,
    Text,
    text_width_mm,
)

CELL_PADDING = 4.0
"""On each side of a table's cell, in points."""

_BREAKS = re.compile(r"[\t-\r\x85\u2028\u2029]+")
_UNWRITABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")


@dataclass(frozen=True)
class Mention:
    """A caption's number where the text cites it, so that the two can renumber together."""

    caption: Caption


def clean(text: str) -> str:
    return _UNWRITABLE.sub("", _BREAKS.sub(" ", text))


def file_beside(path: Path, name: str) -> Path:
    """`STEM-NAME` next to `path`, in characters that need no quoting in LaTeX or in a link."""
    stem = re.sub(r"[^A-Za-z0-9_]+", "-", path.stem).strip("-")
    if stem != path.stem:
        # Otherwise 报告.md and 作业.md would overwrite each other's figures.
        digest = hashlib.sha256(path.stem.encode(errors="replace")).hexdigest()[:6]
        stem = f"{stem or 'report'}-{digest}"
    return path.with_name(f"{stem}-{name}")


def text_width(document: Document) -> float:
    """In points."""
    return text_width_mm(document.paper) * POINTS_PER_MM


def is_pinned(caption: Caption, among: list[Caption]) -> bool:
    """Whether it sets its counter, as the first of its kind does when it is not number 1."""
    return (
        caption == next(one for one in among if one.label == caption.label) and caption.number != 1
    )


def captions(document: Document) -> list[Caption]:
    blocks = document.in_reading_order()
    return [block.caption for block in blocks if isinstance(block, Figure | Table)]


def with_author(document: Document) -> list[Block]:
    blocks = list(document.blocks)
    if document.author:
        blocks.insert(1, Paragraph((Span(document.author),)))
    return blocks


def pieces(text: Text, cited: list[Caption]) -> Iterator[Span | Mention]:
    """The spans, split at the number in each "Figure 1" that names one of the captions."""
    by_name = {(caption.label, str(caption.number)): caption for caption in cited}
    labels = "|".join(re.escape(caption.label) for caption in cited)
    for span in text:
        start = 0
        pattern = rf"(?i)({labels})\s?(\d+)(?![.,]?\d)"
        for match in () if span.is_name else re.finditer(pattern, span.text):
            if caption := by_name.get((match[1].capitalize(), match[2])):
                yield Span(span.text[start : match.start(2)])
                yield Mention(caption)
                start = match.end()
        yield Span(span.text[start:], span.is_name)


def column_widths(table: Table, room: float, fill: bool = True) -> list[float]:
    """In points, padding included. If they do not fit, the widest columns give way and wrap."""
    size = STYLES["small"].size
    wanted = [
        max([fonts.width(head, "bold"), *map(fonts.width, cells)]) * size + 2 * CELL_PADDING + 2
        for head, *cells in zip(table.header, *table.rows, strict=True)
    ]
    if fill and sum(wanted) < room:
        return [width * room / sum(wanted) for width in wanted]
    ascending = sorted(wanted)
    limit = max((room - sum(ascending[:n])) / (len(wanted) - n) for n in range(len(wanted)))
    return [min(width, limit) for width in wanted]
