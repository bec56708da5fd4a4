"""The lines and pictures of a PDF page, in points from its top left corner as it is shown."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_double
from dataclasses import dataclass
from typing import Any

from kddreport.errors import InputError
from kddreport.grading.readers.listings import GUTTER

# As shares of the page.
SMALLEST_PICTURE = 0.04
NARROWEST_STRIP, LOWEST_STRIP = 0.2, 0.012
"""A screenshot of one line is low, but wider than an icon and higher than a rule."""

# PDFium joins a word that was hyphenated, leaving U+FFFE where the line really ended.
_LINE = re.compile(r"\S[^\r\n\ufffe]*\ufffe?")
_PROMPTS = re.compile(r"(?:(?:In|Out)\s?\[[\d\s*]*\]:\s*)+")
_NARROW = re.compile(r"[ijlt.,:()\[\]]")


@dataclass(frozen=True)
class Line:
    text: str
    baseline: float
    left: float
    right: float
    size: float
    is_monospace: bool


@dataclass(frozen=True)
class Box:
    top: float
    bottom: float
    left: float
    right: float


@dataclass(frozen=True)
class Page:
    width: float
    height: float
    lines: list[Line]
    pictures: list[Box]


@contextmanager
def opened(data: bytes) -> Iterator[Any]:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(data) as document:
            yield document
    except pypdfium2.PdfiumError:
        raise InputError("It is damaged, locked or not a PDF. Save it again.") from None


class Scanner:
    def __init__(self, page: Any) -> None:
        from pypdfium2 import raw

        self._raw, self._page = raw, page
        self._characters = page.get_textpage()
        self._bounds, self._turn = page.get_bbox(), page.get_rotation()
        self._was_monospace = False

    def scan(self) -> Page:
        width, height = self._page.get_size()
        kinds = [self._raw.FPDF_PAGEOBJ_IMAGE, self._raw.FPDF_PAGEOBJ_FORM]
        boxes = [self._box(*one.get_bounds()) for one in self._page.get_objects(kinds, max_depth=1)]
        pictures = [box for box in boxes if _is_picture(box, width, height)]
        found = _LINE.finditer(self._characters.get_text_range())
        lines = [self._line(one[0], one.start()) for one in found if not _PROMPTS.fullmatch(one[0])]
        self._page.close()
        return Page(width, height, [line for line in lines if line], pictures)

    def _line(self, text: str, start: int) -> Line | None:
        raw, text = self._raw, text.replace("\ufffe", "-").rstrip()
        first, last = self._index(start), self._index(start + len(text) - 1)
        if first < 0:
            return None
        narrow = [start + one.start() for one in _NARROW.finditer(text)]
        if narrow:
            samples = (narrow[-1], narrow[len(narrow) // 3])
            self._was_monospace = all(self._is_wide(self._index(one)) for one in samples)
        gutter = GUTTER.match(text) if self._was_monospace else None
        if gutter and gutter.end() < len(text):
            first = max(self._index(start + gutter.end()), first)
        x, y = c_double(), c_double()
        raw.FPDFText_GetCharOrigin(self._characters, first, x, y)
        left, baseline = self._shown(x.value, y.value)
        raw.FPDFText_GetCharOrigin(self._characters, max(last, first), x, y)
        right, size = self._shown(x.value, y.value)[0], round(self._size(first) * 2) / 2
        return Line(text, baseline, left, right, size, self._was_monospace)

    def _index(self, position: int) -> int:
        return int(self._raw.FPDFText_GetCharIndexFromTextIndex(self._characters, position))

    def _size(self, index: int) -> float:
        matrix = self._raw.FS_MATRIX()
        self._raw.FPDFText_GetMatrix(self._characters, index, matrix)
        scale = abs(complex(matrix.c, matrix.d))
        return float(self._raw.FPDFText_GetFontSize(self._characters, index)) * scale

    def _is_wide(self, index: int) -> bool:
        """Only a monospace font gives "i" half an em. Names and flags of fonts are unreliable."""
        edges = self._raw.FS_RECTF()
        self._raw.FPDFText_GetLooseCharBox(self._characters, index, edges)
        box = self._box(edges.left, edges.bottom, edges.right, edges.top)
        return 0.495 < (box.right - box.left) / (self._size(index) or 1) < 0.7

    def _shown(self, x: float, y: float) -> tuple[float, float]:
        left, bottom, right, top = self._bounds
        around = (x - left, y - bottom, right - x, top - y)
        return around[self._turn // 90], around[self._turn // 90 - 1]

    def _box(self, left: float, bottom: float, right: float, top: float) -> Box:
        (x1, y1), (x2, y2) = self._shown(left, bottom), self._shown(right, top)
        return Box(min(y1, y2), max(y1, y2), min(x1, x2), max(x1, x2))


def _is_picture(box: Box, width: float, height: float) -> bool:
    is_wide = box.right - box.left > NARROWEST_STRIP * width
    return (LOWEST_STRIP if is_wide else SMALLEST_PICTURE) < (box.bottom - box.top) / height < 0.95
