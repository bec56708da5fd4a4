"""Carrying the figures' lettering past WeasyPrint, which would spend half its time on it.

In each SVG the outlines give way to a stand-in image, which WeasyPrint places as it places any.
The finished PDF then gets the outlines in that image's stead, as a form of the same extent.
"""

import io
import re
from base64 import b64encode
from dataclasses import dataclass, field
from typing import Any

from PIL import Image

from kddreport.core.document import LETTERING_ID

STAND_IN_HEIGHT = 997
"""In pixels. It marks a stand-in, whose width says which it is."""

_SIZE = re.compile(r'viewBox="0 0 (\S+) (\S+)"')
_LETTERING = re.compile(
    rf'<g id="{LETTERING_ID}(\w{{6}})">\s*<path d="([^"]*)"[^>]*/>\s*</g>', re.ASCII
)
_SEGMENT = re.compile(r"([MLQCz])([^MLQCz]*)")
_OPERATORS = {"M": "m", "L": "l", "C": "c", "z": "h"}


@dataclass
class Lettering:
    _forms: list[tuple[float, float, str]] = field(default_factory=list)

    def taken_from(self, svg: bytes) -> bytes:
        text = svg.decode()
        if not (size := _SIZE.search(text)) or not (groups := _LETTERING.findall(text)):
            return svg
        content = "\n".join(_filled(colour, path) for colour, path in groups)
        self._forms.append((float(size[1]), float(size[2]), content))
        image = io.BytesIO()
        Image.new("L", (len(self._forms), STAND_IN_HEIGHT)).save(image, "png")
        stand_in = (
            f'<image width="{size[1]}" height="{size[2]}" preserveAspectRatio="none" '
            f'xlink:href="data:image/png;base64,{b64encode(image.getvalue()).decode()}"/>'
        )
        return _LETTERING.sub("", text).replace("</svg>", f"{stand_in}</svg>").encode()

    def put_back(self, document: Any, pdf: Any) -> None:
        """A `finisher` for WeasyPrint."""
        for part in pdf.objects:
            entries = getattr(part, "extra", {})
            if entries.get("Height") == STAND_IN_HEIGHT and entries["Width"] <= len(self._forms):
                width, height, content = self._forms[entries["Width"] - 1]
                # An image fills the unit square, whose y runs upwards.
                part.stream = [f"{1 / width:.9f} 0 0 {-1 / height:.9f} 0 1 cm", content]
                part.extra = {"Type": "/XObject", "Subtype": "/Form", "BBox": "[0 0 1 1]"}
                part.compress = True


def _filled(colour: str, path: str) -> str:
    """An SVG path of absolute segments, in PDF's operators."""
    lines = [" ".join(f"{channel / 255:.3f}" for channel in bytes.fromhex(colour)) + " rg"]
    x = y = 0.0
    for command, text in _SEGMENT.findall(path):
        numbers = [float(number) for number in text.split()]
        if command == "Q":  # PDF has only cubic curves.
            (a, b, end_x, end_y), command = numbers, "C"
            pulls = (x + 2 * a, y + 2 * b, end_x + 2 * a, end_y + 2 * b)
            numbers = [*(pull / 3 for pull in pulls), end_x, end_y]
        x, y = numbers[-2:] or (x, y)
        lines.append("%.2f " * len(numbers) % tuple(numbers) + _OPERATORS[command])
    return "\n".join([*lines, "f"])
