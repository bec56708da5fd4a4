"""The faces that a report is set in. They ship with it, so no machine needs a font of its own."""

import io
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from matplotlib.ft2font import FT2Font

FontStyle = Literal["regular", "italic", "bold"]


@dataclass(frozen=True)
class Face:
    family: str
    style: FontStyle
    path: Path


_OURS = Path(str(files("kddreport.templates"))) / "fonts"
TEXT_FACES: dict[FontStyle, Face] = {
    "regular": Face("STIX Two Text", "regular", _OURS / "STIXTwoText-Regular.ttf"),
    "italic": Face("STIX Two Text", "italic", _OURS / "STIXTwoText-Italic.ttf"),
    "bold": Face("STIX Two Text", "bold", _OURS / "STIXTwoText-Bold.ttf"),
}
CHINESE = Face("Noto Sans SC", "regular", _OURS / "NotoSansSC-Regular.ttf")


def faces_for(text: str) -> list[Face]:
    """The three text faces, then the fallbacks that `text` needs, in the order to try them."""
    used = {face_of(char) for char in set(text)}
    return [*TEXT_FACES.values(), *(face for face in _fallbacks() if face in used)]


@cache
def face_of(char: str) -> Face | None:
    """The first upright face that has the character."""
    faces = (TEXT_FACES["regular"], *_fallbacks())
    return next((face for face in faces if _open(face).get_char_index(ord(char))), None)


def missing(text: str) -> set[str]:
    """The visible characters that no face has."""
    return {char for char in set(text) if face_of(char) is None and not _is_invisible(char)}


def width(text: str, style: FontStyle = "regular") -> float:
    """The advance in ems, without kerning."""
    return sum(_advance(char, style) for char in text)


def embeddable(face: Face, text: str) -> bytes:
    """A TrueType file that is small enough to travel inside a report that shows `text`."""
    if face in TEXT_FACES.values():
        return face.path.read_bytes()
    return _subset(face, frozenset(text))


@cache
def _fallbacks() -> tuple[Face, ...]:
    import matplotlib

    folder = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
    return (
        Face("DejaVu Serif", "regular", folder / "DejaVuSerif.ttf"),
        Face("DejaVu Sans", "regular", folder / "DejaVuSans.ttf"),
        CHINESE,
    )


@cache
def _open(face: Face) -> "FT2Font":
    from matplotlib.ft2font import FT2Font

    return FT2Font(str(face.path))


def _is_invisible(char: str) -> bool:
    return unicodedata.category(char) in ("Cc", "Cf", "Zl", "Zp")


@cache
def _advance(char: str, style: FontStyle) -> float:
    from matplotlib.ft2font import LoadFlags

    face = face_of(char)
    if face is None:
        return 0.0 if _is_invisible(char) else 1.0
    font = _open(TEXT_FACES[style] if face == TEXT_FACES["regular"] else face)
    return font.load_char(ord(char), LoadFlags.NO_SCALE).horiAdvance / font.units_per_EM


@lru_cache(maxsize=16)
def _subset(face: Face, chars: frozenset[str]) -> bytes:
    from fontTools import subset
    from fontTools.ttLib import TTFont

    options = subset.Options(hinting=False, notdef_outline=True, name_IDs=["*"])
    # Word judges from these flags whether a font may set Chinese at all.
    options.prune_unicode_ranges = options.prune_codepage_ranges = False
    options.drop_tables += ["FFTM", "MATH"]
    options.layout_features.remove("liga")
    subsetter = subset.Subsetter(options)
    subsetter.populate(text="".join(chars))
    result = io.BytesIO()
    with TTFont(face.path, recalcTimestamp=False, recalcBBoxes=False, lazy=True) as font:
        subsetter.subset(font)
        if face == CHINESE:  # Centred like the text face, or a mixed line grows by 1.65 pt.
            font["hhea"].ascent, font["hhea"].descent = 880, -356
        font.save(result)
    return result.getvalue()
