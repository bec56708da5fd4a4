"""Any text as LaTeX source that prints it unchanged, whichever language the host document loads."""

import math
import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby

from kddreport.core import fonts
from kddreport.writers.editable import clean

WIDEST_WORD = 16.0
"""In ems. A wider word may break inside, rather than run off the page."""

_ASCII = {char: "\\" + char for char in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
}
_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi - pi rho "
    "varsigma sigma tau upsilon varphi chi psi omega"
)
_MATHS = (
    {chr(ord("α") + n): "\\" + name for n, name in enumerate(_GREEK.split()) if name != "-"}
    | {"Δ": r"\Delta", "Σ": r"\Sigma", "Ω": r"\Omega", "Λ": r"\Lambda", "Φ": r"\Phi"}
    | {"≥": r"\geq", "≤": r"\leq", "≈": r"\approx", "≠": r"\neq", "√": r"\surd", "∞": r"\infty"}
    | {"→": r"\rightarrow", "←": r"\leftarrow", "′": "{}^\\prime"}
)
_SYMBOLS = (
    {char: rf"\ensuremath{{{command}}}" for char, command in _MATHS.items()}
    | {a: rf"\textsuperscript{{{b}}}" for a, b in zip("⁰⁴⁵⁶⁷⁸⁹⁺⁻", "0456789+-", strict=True)}
    | {chr(ord("₀") + n): rf"\textsubscript{{{n}}}" for n in range(10)}
    | {"−": r"\textminus{}", "‐": "-", "‑": r"\mbox{-}", "ŀ": "l·", "Ŀ": "L·", "\xad": "", "�": "?"}
    | {"\xa0": "~{}", "\u202f": r"\,", "\u2009": r"\,"}
)
# What pdfLaTeX sets with no package. Of these, its oldest encoding lacks the second group.
_EIGHT_BIT = re.compile(r"(?![ĦħĸŉŦŧſ])[ -~¡-ſȘ-ț–—‘’‚“”„†‡•…‰‹›€™]")
_NOT_IN_OT1 = re.compile(r'["«»ÐðÞþĄąĐđĘęĮįŊŋŲų‚„‹›]')
_LIGATURE = re.compile(r"--|,,|[-–]–|–-|[!?]‘|‘‘|’’|''")
_CHINESE_MARKS = "“”‘’…—"


class Escaper:
    """Escapes a document's text, and notes which fonts beyond LaTeX's own it came to need."""

    def __init__(self, in_chinese: bool) -> None:
        self.in_chinese = in_chinese
        self.needed: dict[fonts.Face, str] = {}

    def __call__(self, text: str, exact: bool = False, room: float = WIDEST_WORD) -> str:
        """`exact` text is copied out of the PDF again: it gets no ligature and no curled quote."""
        text = unicodedata.normalize("NFC", clean(text))  # pdfLaTeX has no combining accents.
        breaks = set(_breaks(text, room))
        faces = self._faces(text)
        written = []
        for face, group in groupby(range(len(text)), faces.__getitem__):
            run = list(group)
            source = "".join(
                (text[n] if face else _character(text[n], text[n + 1 : n + 2], exact))
                + (r"\kddbreak{}" if n in breaks else "")
                for n in run
            )
            if face:
                self.needed[face] = self.needed.get(face, " ") + text
                source = rf"\{command_for(face)}{{{source}}}"
                if text[run[-1]] in "、，；：。":  # XeTeX breaks Chinese only inside a run.
                    source += r"\hspace{0pt plus 1pt}"
                if all(unicodedata.category(text[n])[0] in "SN" for n in run):
                    # A stray symbol is no reason to stop pdfLaTeX, as a word would be.
                    codes = "".join(_character(text[n], "", exact) for n in run)
                    source = rf"\kddeither{{{source}}}{{{codes}}}"
            written.append(source)
        return "".join(written)

    def _faces(self, text: str) -> list[fonts.Face | None]:
        """For each character, the shipped font that sets it; `None` for the document's own."""
        faces = [None if _is_native(char) else fonts.face_of(char) for char in text]
        for word in re.finditer("[Ά-ώ]+", text):
            # A Greek word is set in one font, not partly as mathematics.
            if any(faces[word.start() : word.end()]):
                faces[word.start() : word.end()] = map(fonts.face_of, word[0])
        if self.in_chinese:
            marks = zip(text, faces, strict=True)
            return [fonts.CHINESE if char in _CHINESE_MARKS else face for char, face in marks]
        return faces


def for_contents(text: str) -> str:
    """For the host's lists of contents, which are set without our macros, fonts or encoding."""
    text = clean(text).replace('"', "'")
    written = []
    for face, run in groupby(text, _face_in_contents):
        words = "".join(run)
        if face == fonts.CHINESE:
            written.append(rf"\kddlisted{{{words}}}")
        else:
            written.append(Escaper(in_chinese=False)(words, room=math.inf) if face else "…")
    return "".join(written)


def command_for(face: fonts.Face) -> str:
    return "kddzh" if face == fonts.CHINESE else "kdd" + face.family.replace(" ", "").lower()


def _breaks(text: str, room: float) -> Iterator[int]:
    """The characters after which a word that is too wide may break: every third or so."""
    for word in re.finditer(r"[^ \u2e80-\uffef]+", text):
        if fonts.width(word[0]) > room:
            # Not after a hyphen, which readers of PDF would drop, nor inside a code such as %3B.
            for piece in re.finditer(r"(?>-*(?:%\w\w|[^-])){3}(?=.)", word[0]):
                yield word.start() + piece.end() - 1


def _face_in_contents(char: str) -> fonts.Face | None:
    if _is_native(char):
        return None if _NOT_IN_OT1.match(char) else fonts.TEXT_FACES["regular"]
    return fonts.CHINESE if fonts.face_of(char) == fonts.CHINESE else None


def _is_native(char: str) -> bool:
    return char in _SYMBOLS or bool(_EIGHT_BIT.match(char))


def _character(char: str, following: str, exact: bool) -> str:
    if not _is_native(char):
        is_visible = unicodedata.category(char) != "Cf"
        return rf"\kddglyph{{{ord(char):04X}}}" if is_visible else ""
    if exact and char == "'":
        return r"\textquotesingle{}"
    if char == "\xa0" and re.match(r"[\d=≥≤−%]", following):
        return "~"  # Before some other characters, Spanish makes it a shorthand.
    source = _ASCII.get(char) or _SYMBOLS.get(char, char)
    pair = char + following
    joins = _LIGATURE.fullmatch(pair) or (exact and pair in ("ff", "fi", "fl"))
    return source + r"\kern0pt{}" if joins else source
