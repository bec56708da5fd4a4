"""The figures: each is laid out on a `Canvas` from plain data and ready-made labels."""

from collections.abc import Callable
from dataclasses import dataclass, field

from kddreport.core.document import ImageFormat
from kddreport.report.figures.canvas import Canvas


@dataclass(frozen=True)
class Picture:
    """A figure that is not drawn until a writer asks for it, and then only once."""

    draw: Callable[[float, float], Canvas]
    _painted: dict[tuple[float, float, ImageFormat], bytes] = field(default_factory=dict)

    def __call__(self, width: float, height: float, format: ImageFormat) -> bytes:
        from kddreport.report.figures.painting import paint

        if (width, height, format) not in self._painted:
            self._painted[width, height, format] = paint(self.draw(width, height), format)
        return self._painted[width, height, format]
