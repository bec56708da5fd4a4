"""What all figures share: one look, exact sizes in millimetres, and repeatable bytes."""

import io
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from kddreport.core import fonts
from kddreport.core.document import POINTS_PER_MM, ImageFormat
from kddreport.core.text import shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

TYPE_PT = 9
DPI = 300
INK, DARK, PALE, ACCENT = "#222222", "#1f4e79", "#c3ced9", "#b4450e"

_STYLE = {
    "font.size": TYPE_PT,
    "text.parse_math": False,
    "text.color": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.5,
    "axes.edgecolor": INK,
    "axes.labelpad": 2.5,
    "xtick.major.size": 2.2,
    "ytick.major.size": 2.2,
    "xtick.major.width": 0.5,
    "ytick.major.width": 0.5,
    "xtick.major.pad": 2,
    "ytick.major.pad": 2,
    "svg.hashsalt": "kddreport",
    "pdf.fonttype": 42,
}
_NO_DATES: dict[ImageFormat, dict[str, None]] = {
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    "pdf": {"CreationDate": None},
    "png": {},
}


@dataclass(frozen=True)
class Picture:
    """A figure that is not drawn until a writer asks for it."""

    width_mm: float
    height_mm: float
    text: str
    """All that it will show, so that fonts can be chosen."""
    draw: Callable[["Figure"], None]

    def render(self, format: ImageFormat) -> bytes:
        import matplotlib
        from matplotlib.figure import Figure

        faces = fonts.faces_for(self.text)
        families = list(dict.fromkeys(map(_registered, faces)))
        # From the defaults, so that a notebook's theme changes nothing; the context restores it.
        settings: Any = {**matplotlib.rcParamsDefault, **_STYLE, "font.family": families}
        del settings["backend"]
        image = io.BytesIO()
        with matplotlib.rc_context(settings), warnings.catch_warnings():
            if fonts.missing(self.text):  # The terminal summary names those characters once.
                warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
            figure = Figure(figsize=(self.width_mm / 25.4, self.height_mm / 25.4))
            self.draw(figure)
            figure.savefig(image, format=format, dpi=DPI, metadata=_NO_DATES[format])
        return image.getvalue()


@cache
def _registered(face: fonts.Face) -> str:
    """A family name that finds this very file, whatever fonts the machine has."""
    from matplotlib.font_manager import FontEntry, fontManager

    family = f"kddreport {face.family}"
    if face.style == "regular":
        fontManager.ttflist.append(FontEntry(fname=str(face.path), name=family, size="scalable"))
    return family


def add_axes(figure: "Figure", left: float, bottom: float, right: float, top: float) -> "Axes":
    """Axes inside margins in millimetres. A layout engine would draw everything twice."""
    width, height = figure.get_size_inches() * 25.4
    size = (width - left - right) / width, (height - bottom - top) / height
    return figure.add_axes((left / width, bottom / height, *size))


def width_mm(texts: Iterable[str]) -> float:
    """Of the widest."""
    return max(map(fonts.width, texts), default=0) * TYPE_PT / POINTS_PER_MM


def fitted(text: str, room_mm: float) -> str:
    length = len(text)
    while length > 3 and width_mm([shortened(text, length)]) > room_mm:
        length -= 1
    return shortened(text, length)
