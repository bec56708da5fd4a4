"""The faces that a report is set in. They ship with it, so no machine needs a font of its own."""

import io
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Literal

import uharfbuzz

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
    used = {face_of(char) for char in set(text)} - {None, TEXT_FACES["regular"]}
    return [*TEXT_FACES.values(), *(filter(used.__contains__, _fallbacks()) if used else ())]


@cache
def face_of(char: str) -> Face | None:
    """The first upright face that has the character."""

    def has_it(face: Face) -> bool:
        return bool(opened(face).get_nominal_glyph(ord(char)))

    usual = TEXT_FACES["regular"]
    return usual if has_it(usual) else next(filter(has_it, _fallbacks()), None)


def styled(face: Face | None, style: FontStyle) -> Face:
    """Only the text face has styles. It also draws the box for a character that no face has."""
    return TEXT_FACES[style] if face is None or face == TEXT_FACES["regular"] else face


@cache
def opened(face: Face) -> uharfbuzz.Font:
    return uharfbuzz.Font(uharfbuzz.Face(face.path.read_bytes()))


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
    import matplotlib  # It takes a tenth of a usual run to load, and few pages need its fonts.

    folder = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
    return (
        Face("DejaVu Serif", "regular", folder / "DejaVuSerif.ttf"),
        Face("DejaVu Sans", "regular", folder / "DejaVuSans.ttf"),
        CHINESE,
    )


def _is_invisible(char: str) -> bool:
    return unicodedata.category(char) in ("Cc", "Cf", "Zl", "Zp")


@cache
def _advance(char: str, style: FontStyle) -> float:
    face = face_of(char)
    if face is None:
        return 0.0 if _is_invisible(char) else 1.0
    font = opened(styled(face, style))
    return float(font.get_glyph_h_advance(font.get_nominal_glyph(ord(char)) or 0) / font.face.upem)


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
