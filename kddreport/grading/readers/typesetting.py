"""How much of a page a text or a picture takes, in a format that has no layout of its own."""

import base64
import re
import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from math import ceil

from kddreport.grading.passages import WIDE, Passage

POINTS = {"pt": 1.0, "px": 0.75, "in": 72.0, "cm": 72 / 2.54, "mm": 72 / 25.4}
SINGLE_SPACING = 1.17
USUAL_PICTURE = (230.0, 130.0)
"""Rather small, so that a guess does not count against a student."""
_LETTER_WIDTHS = {False: 0.45, True: 0.6}
"""Proportional and monospace, in ems. The first allows for the ragged ends of lines."""
_MONOSPACE = re.compile(r"mono(?!type)|courier|consol|menlo|monaco|typewriter|\bcode\b", re.I)

Size = tuple[float | None, float | None]


@dataclass(frozen=True)
class Setting:
    """Type on a page, in points. The defaults are Word's, on A4."""

    width: float = 451
    height: float = 698
    columns: float = 1
    size: float = 11
    leading: float = 1.3
    """As a multiple of the size."""
    gap: float = 8
    """Between paragraphs."""
    is_monospace: bool = False

    @property
    def column(self) -> float:
        return max(self.width / self.columns, 20)

    def pages(self, points: float) -> float:
        return points / max(self.height, 100) / self.columns

    def room(self, text: str) -> float:
        lines = sum(map(self._lines, text.strip("\n").split("\n")))
        return self.pages(lines * self.size * self.leading + self.gap)

    def _lines(self, text: str) -> int:
        wide = 0 if text.isascii() else len(re.findall(WIDE, text))
        ems = wide + (len(text) - wide) * _LETTER_WIDTHS[self.is_monospace]
        return max(ceil(ems * self.size / self.column), 1)

    def picture(self, asked: Size = (None, None), natural: Size = (None, None)) -> float:
        """A side that is not asked for keeps the proportions. Nothing outgrows the page."""
        across, down = natural[0] or USUAL_PICTURE[0], natural[1] or USUAL_PICTURE[1]
        width = asked[0] or (across * (asked[1] or down) / down if natural[0] else across)
        height = asked[1] or down * width / across
        return self.pages(min(height * min(self.column / width, 1), self.height) + self.gap)

    def abreast(self, count: int) -> "Setting":
        return replace(self, columns=self.columns * count)

    def for_code(self) -> "Setting":
        return replace(self, size=0.85 * self.size, is_monospace=True)


UNSTATED = Setting(size=10, leading=1.2, gap=6)
"""For text that names no page. Small type, so that the guess counts against no one."""
NOTEBOOK = Setting(width=430, height=735, size=10.5, leading=1.6, gap=14)
"""As a browser prints Jupyter's page."""


def is_monospace(font: str) -> bool:
    return bool(_MONOSPACE.search(font))


def sharing(room: float, passages: Iterable[Passage]) -> Iterator[Passage]:
    """The parts of one paragraph, each with its share of the room."""
    parts = list(passages)
    total = sum(len(part.text) + 1 for part in parts)
    return (replace(part, height=room * (len(part.text) + 1) / total) for part in parts)


def png_size(encoded: str) -> Size:
    """From the header of a picture in base 64."""
    with suppress(ValueError, struct.error):
        signature, across, down = struct.unpack(">4s12xII", base64.b64decode(encoded[:32]))
        if signature == b"\x89PNG":
            return across * POINTS["px"], down * POINTS["px"]
    return None, None
