"""A report as words and pictures, with no markup. `report` fills it and `writers` lay it out."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal

ImageFormat = Literal["png", "svg", "pdf"]

# The page that every format follows, so that what fits in one fits in all.
PAPER_MM = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
MARGIN_MM = 15.0
POINTS_PER_MM = 72 / 25.4
GUTTER_MM = 5.0
"""Between the figures of a row."""


@dataclass(frozen=True)
class Style:
    """Type size, line height and the space around a block, all in points."""

    size: float
    leading: float
    before: float = 0
    after: float = 0


STYLES = {
    "title": Style(15, 18),
    "heading": Style(11.5, 14, before=5, after=2.5),
    "body": Style(9.5, 11.8, after=3.5),
    "picture": Style(0, 0, before=4),
    "caption": Style(9, 10.6, before=3, after=5),
    "small": Style(9, 10.6, before=1),
}


@dataclass(frozen=True)
class Span:
    text: str
    is_name: bool = False
    """A column or class name, which is set in italics."""

    @property
    def is_one_word(self) -> bool:
        """Then no line should break inside it, as one might at a full stop."""
        return len(self.text) <= 30 and all("!" <= char < "\u2e80" for char in self.text)


Text = tuple[Span, ...]


def plain(text: Text) -> str:
    return "".join(span.text for span in text)


@dataclass(frozen=True)
class Heading:
    """Level 1 is the title of the step or of the appendix. The text includes its number."""

    level: Literal[1, 2]
    text: str
    new_page: bool = False


@dataclass(frozen=True)
class Paragraph:
    text: Text
    lead: str = ""
    """Bold words that open the paragraph, with their own full stop."""
    style: Literal["body", "small"] = "body"
    option: str = ""
    """The option that holds these words or would replace them, such as `route_text`."""


@dataclass(frozen=True)
class Bullets:
    items: tuple[Text, ...]


@dataclass(frozen=True)
class Caption:
    """Shown as "Figure 1. Text", the label and the number in bold."""

    label: str
    number: int
    text: Text


@dataclass(frozen=True)
class Figure:
    name: str
    """The stem of its file, such as `scree`."""
    caption: Caption
    alt: str
    width_mm: float
    height_mm: float
    paint: Callable[[float, float, ImageFormat], bytes] = field(compare=False, repr=False)
    """It draws at any width and height, so that a figure can grow into the page's spare room."""

    def render(self, format: ImageFormat) -> bytes:
        return self.paint(self.width_mm, self.height_mm, format)


@dataclass(frozen=True)
class Row:
    """Figures of one height side by side, a gutter apart, each with its caption below it."""

    figures: tuple[Figure, ...]

    @property
    def width_mm(self) -> float:
        return sum(figure.width_mm + GUTTER_MM for figure in self.figures) - GUTTER_MM


@dataclass(frozen=True)
class Table:
    """The first column holds names and is set left; the others hold numbers and are set right."""

    caption: Caption
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    is_all_names: bool = False

    @property
    def shares(self) -> list[float]:
        """Of the width, by column, such that the longest list does not run on for pages."""
        columns = zip(self.header, *self.rows, strict=True)
        sizes = [sum(map(len, cells)) ** 0.5 for cells in columns]
        sizes = [max(size, max(sizes) / 3) for size in sizes]
        return [size / sum(sizes) for size in sizes]


Block = Heading | Paragraph | Bullets | Figure | Row | Table


def text_width_mm(paper: str) -> float:
    return PAPER_MM[paper][0] - 2 * MARGIN_MM


@dataclass(frozen=True)
class Document:
    title: str
    """It goes into the file's metadata. The visible title is the first block."""
    author: str | None
    lang: str
    paper: Literal["a4", "letter"]
    blocks: tuple[Block, ...]

    @property
    def figures(self) -> list[Figure]:
        return [block for block in self.in_reading_order() if isinstance(block, Figure)]

    def in_reading_order(self) -> Iterator[Block]:
        """The blocks, with the figures of a row in place of the row."""
        for block in self.blocks:
            yield from block.figures if isinstance(block, Row) else [block]

    def texts(self) -> Iterator[str]:
        """Everything a reader sees outside the pictures, a block or a row at a time."""
        for block in self.in_reading_order():
            match block:
                case Heading():
                    yield block.text
                case Paragraph():
                    yield f"{block.lead} {plain(block.text)}".strip()
                case Bullets():
                    yield from map(plain, block.items)
                case Figure(caption=caption) | Table(caption=caption):
                    yield f"{caption.label} {caption.number}. {plain(caption.text)}"
            if isinstance(block, Table):
                yield from (" ".join(row) for row in (block.header, *block.rows))
