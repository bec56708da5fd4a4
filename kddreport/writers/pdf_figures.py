"""Carrying the figures past WeasyPrint, which would take seconds to redraw them from SVG.

WeasyPrint places a stand-in image of the figure's size. The finished PDF then gets the figure's
own page in that image's stead, as a form of the same extent.
"""

import io
import re
from base64 import b64encode
from dataclasses import dataclass, field
from typing import Any

from PIL import Image

from kddreport.core.document import Figure

STAND_IN_HEIGHT = 997
"""In pixels. It marks a stand-in, whose width says which it is."""

_PAGE = re.compile(
    rb"/MediaBox(\[0 0 (\S+) (\S+)\])/Resources(.*?)/Contents.*?\nstream\n(.*)\nendstream", re.S
)


@dataclass
class StandIns:
    _figures: list[Figure] = field(default_factory=list)

    def svg_for(self, figure: Figure) -> bytes:
        self._figures.append(figure)
        image = io.BytesIO()
        Image.new("L", (len(self._figures), STAND_IN_HEIGHT)).save(image, "png")
        width, height = figure.width_mm, figure.height_mm
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" '
            f'viewBox="0 0 {width} {height}"><image width="{width}" height="{height}" '
            'preserveAspectRatio="none" '
            f'href="data:image/png;base64,{b64encode(image.getvalue()).decode()}"/></svg>'
        ).encode()

    def replace(self, document: Any, pdf: Any) -> None:
        """A `finisher` for WeasyPrint."""
        for part in pdf.objects:
            entries = getattr(part, "extra", {})
            if entries.get("Height") == STAND_IN_HEIGHT and entries["Width"] <= len(self._figures):
                page = _PAGE.search(self._figures[entries["Width"] - 1].render("pdf"))
                assert page is not None
                box, width, height, resources, stream = page.groups()
                part.stream, part.compress = [stream], False
                part.extra = {
                    "Type": "/XObject",
                    "Subtype": "/Form",
                    "BBox": box,
                    # An image fills the unit square.
                    "Matrix": f"[{1 / float(width):.9f} 0 0 {1 / float(height):.9f} 0 0]",
                    "Resources": resources,
                    "Filter": "/FlateDecode",
                }
