"""A submitted file as the passages that its reader sees, whatever the format."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from kddreport.grading import cues
from kddreport.grading.leakage import Cell

Kind = Literal["heading", "text", "caption", "picture", "code", "output"]

HAN = "\u3400-\u9fff"
WIDE = f"[{HAN}\u3000-\u303f\uff00-\uffef]"
_WORD = re.compile(rf"[{HAN}]{{1,2}}|[^\s{HAN}]*[^\W{HAN}]")
BULLET = re.compile(r"[•●▪◦‣·*]|[-–o] ")
_UNMAPPED_BULLET = re.compile("[\x88\uf076\uf0a7\uf0b7\uf0d8\uf0fc]")
"""LaTeX's and Word's, in the codes of their own fonts."""
_OUTLINE_NUMBER = re.compile(r"(?:\d{1,2}(?:\.\d{1,2})+[.)]?|\d{1,2}[.)、]?) ?[^\W\d]")
_CLOSED = tuple(".:!?]。：！？")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\u200b-\u200f\u2060\ufeff\ud800-\udfff]")
_ACCENTS = {"´": "\u0301", "˜": "\u0303", "¨": "\u0308"}
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])([aeiıounAEIOU])")
"""LaTeX's default fonts set an accent before its letter."""
LONGEST_HEADING = 14
LONGEST_PLACE = 50


@dataclass(frozen=True)
class Passage:
    kind: Kind
    text: str
    """For a picture, its alternative text or the name of its file."""
    place: str
    """Such as "page 31" or "cell 12"."""
    level: float = 0
    """Of a heading: the lower, the more important."""
    span: tuple[float, float] | None = None
    """Its top and bottom, in pages from the start of the file, where the format has a layout."""
    height: float | None = None
    """The room that it would take, in pages, where the format has no layout."""
    overleaf: str = ""
    """The end of its text, if that runs on to the next page."""

    @property
    def page(self) -> int | None:
        unit, _, number = self.place.partition(" ")
        return int(number) if unit == "page" and number.isdecimal() else None


@dataclass(frozen=True)
class Source:
    name: str
    passages: tuple[Passage, ...]
    cells: tuple[Cell, ...] = ()
    is_program: bool = False
    """A notebook or a script, as against a report that may quote some code."""


@lru_cache(maxsize=1024)
def count_words(text: str) -> int:
    """Two Chinese characters count as a word."""
    return sum(len(_WORD.findall(chunk[:400])) for chunk in text.split())


def tidy(text: str) -> str:
    """Even out the spaces, and undo ligatures and invisible marks."""
    text = re.sub("[\ufb00-\ufb06\u2e80-\u2fdf\U0001d400-\U0001d7ff]", _plain_letters, text)
    text = " ".join(_INVISIBLE.sub("", _UNMAPPED_BULLET.sub("•", text)).split())
    text = _LOOSE_ACCENT.sub(lambda found: found[2].replace("ı", "i") + _ACCENTS[found[1]], text)
    return unicodedata.normalize("NFC", re.sub(f"(?<={WIDE}) (?={WIDE})", "", text))


def _plain_letters(match: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", match[0])


def prose(text: str, place: str | int) -> Iterator[Passage]:
    """Split lines where a paragraph, a typed heading, a caption or a bullet begins or ends.

    Given the number of the first line for `place`, each passage is placed by its own line.
    """
    lines = [tidy(line) for line in text.split("\n")]
    width = max(map(len, lines))
    blocks: dict[int, list[str]] = {}
    block: list[str] = []
    closed, alone = True, False
    for number, line in enumerate(lines):
        if not line:
            block, closed = [], True
            continue
        is_heading = looks_like_heading(line, closed)
        opens = is_heading or BULLET.match(line) or (closed and is_caption(line))
        if opens or not block or (alone and not line[0].islower()):
            block = blocks[number] = []
        block.append(line)
        did_not_wrap = len(line) < 0.7 * width
        alone = is_heading or (did_not_wrap and is_caption(block[0]) and count_words(line) > 2)
        closed = alone or did_not_wrap or line.endswith(_CLOSED)
    for number, block in blocks.items():
        joined = unwrap("\n".join(block))
        where = place if isinstance(place, str) else f"line {place + number}"
        yield Passage("caption" if is_caption(joined) else "text", joined, where)


def unwrap(lines: str) -> str:
    # The repeat line is never hyphenated, so every hyphen in it is meant.
    if "[kddreport" not in lines:
        lines = re.sub(r"(?<=[a-zà-ü])[-‐]\n(?=[a-zà-ü])", "", lines)
    return tidy(re.sub(r"(?<=\w[-‐–])\n", "", lines))


def looks_like_heading(line: str, after_full_stop: bool) -> bool:
    if count_words(line) > LONGEST_HEADING:
        return False
    numbered = _OUTLINE_NUMBER.match(line)
    if numbered and after_full_stop and not numbered[0][-1].islower():
        return True
    known = cues.of_all_languages()
    if after_full_stop and line[-1].isalnum() and (appendix := known.find("appendix_title", line)):
        return appendix.start() == 0
    titled = known.find("step_title reduce_title project_title next_title pca other_method", line)
    is_short = after_full_stop and count_words(line) <= 4 and line[-1] != "."
    return bool(titled and (numbered or is_short))


def under_headings(source: Source) -> Source:
    """Place each passage by the nearest heading, in a file that has neither pages nor lines."""
    passages, title, count = [], "", 0
    for one in source.passages:
        is_typed = one.kind == "text" and one.text[-1:].isalpha() and len(one.text) < 200
        if one.kind == "heading" or (is_typed and looks_like_heading(one.text, True)):
            cut = "…" * (len(one.text) > LONGEST_PLACE)
            title, count = f"“{one.text[:LONGEST_PLACE]}{cut}”", 0
            place = f"heading {title}"
        else:
            count += 1
            place = f"paragraph {count} under {title}" if title else f"paragraph {count}"
        passages.append(replace(one, place=place))
    return replace(source, passages=tuple(passages))


def is_caption(text: str) -> bool:
    """ "Figure 3. Scree plot" is one; "Figure 3 shows the scree plot" is a sentence."""
    known = cues.of_all_languages()
    label = known.pattern("figure_label").match(folded := cues.fold(text[:200]))
    number = label and re.match(r"\.? ?\d[\d.\-–]*[a-z]?(?![a-z])", folded[label.end() :])
    if not (label and number) or "....." in text.replace(" ", ""):  # Or a list of the figures.
        return False
    return not known.pattern("shows").match(folded[label.end() + number.end() :].lstrip())
