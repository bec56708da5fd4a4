"""Code in a report. A monospace font alone proves nothing: output and prose are set in it too."""

import keyword
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from kddreport.grading.leakage import Cell
from kddreport.grading.passages import HAN, Passage, Source, prose
from kddreport.grading.readers.lines import rejoined
from kddreport.grading.readers.typesetting import sharing

GUTTER = re.compile(r"(?:In\s?)?\[[\d\s*]{0,4}\]:\s?|\d{1,3}(?:\s|$)")
"""A notebook's prompt, or a line number."""
_STATEMENT = re.compile(
    r"\s*(?:(?:import|def|class|return) \w|from \S+ import |(?:if|elif|else|for|while|with|try|"
    r"except)\b.*:$|[%!][a-z]|\.?[A-Za-z_][\w.]*[(\[]|[A-Za-z_]\w*(?:\.\w+)+$|"
    r"[A-Za-z_][\w.$]*(?:, ?\w+)* *(?:[-+*/]?=|<-|%>%)|$)"
)
_SURELY_CODE = re.compile(r"\w[(\[]|\bimport \w")
_STRING_OR_COMMENT = re.compile(r"""'[^']*'|"[^"]*"|#.*""")
_KEYWORD = re.compile(rf"\b(?:{'|'.join(keyword.kwlist)})\b")
_WORDS = re.compile(rf"\b[^\W\d]+ [^\W\d]+ [^\W\d]|[{HAN}]{{4}}|\[\s*kddreport\b")
_AS_TYPED = str.maketrans("‘’“”\xa0−", "''\"\" -")


class Monospaced(Passage):
    """A paragraph as it was typed, until `with_listings` has told whether it is code."""


def report(name: str, passages: Iterable[Passage]) -> Source:
    """What every reader of reports does last with its paragraphs."""
    told = tuple(rejoined(with_listings(passages)))
    listings = (passage.text for passage in told if passage.kind == "code")
    return Source(name, told, tuple(Cell(text, n) for n, text in enumerate(listings, 1)))


def with_listings(paragraphs: Iterable[Passage]) -> Iterator[Passage]:
    passages = list(paragraphs)
    flags = find_code([one.text if isinstance(one, Monospaced) else None for one in passages])
    for is_code, pairs in groupby(zip(flags, passages, strict=True), key=lambda pair: pair[0]):
        run = [passage for _, passage in pairs]
        if is_code:
            code = listing("\n".join(one.text for one in run))
            yield Passage("code", code, run[0].place, height=sum(one.height or 0 for one in run))
            continue
        for one in run:
            is_typed = isinstance(one, Monospaced)
            yield from sharing(one.height or 0, prose(one.text, one.place)) if is_typed else [one]


def find_code(texts: Sequence[str | None]) -> list[bool]:
    """Which lines or paragraphs belong to a listing. None stands for one in another font."""
    flags: list[bool] = []
    for is_like, pairs in groupby(_like_code(texts), key=lambda pair: pair[0]):
        run = [text for _, text in pairs]
        flags += [is_like and any(map(_SURELY_CODE.search, run))] * len(run)
    return flags


def _like_code(texts: Sequence[str | None]) -> Iterator[tuple[bool, str]]:
    """Whether each goes on or opens a statement, and what it says outside strings and comments."""
    depth, in_repeat_line = 0, False
    for text in texts:
        if text is None:
            depth = 0
            yield False, ""
            continue
        lines = [
            _STRING_OR_COMMENT.sub("", line[:400]).rstrip() for line in listing(text).split("\n")
        ]
        bare = "\n".join(lines)
        is_prose = in_repeat_line or _WORDS.search(_KEYWORD.sub("+", bare))
        is_like = not is_prose and (depth > 0 or bool(_STATEMENT.match(lines[0])))
        opened = sum(map(bare.count, "([{")) - sum(map(bare.count, ")]}"))
        depth = max(depth + opened, 0) if is_like else 0
        in_repeat_line = (in_repeat_line or "[kddreport" in text) and "]" not in text
        yield is_like, bare


def listing(text: str) -> str:
    """The code as it was typed, before a typesetter numbered it, curled it and spaced it out."""
    text = text.translate(_AS_TYPED).strip("\n")
    if GUTTER.match(text):
        text = re.sub(f"(?m)^(?:{GUTTER.pattern})", lambda found: "\n" * found[0].count("\n"), text)
    if re.search(r"[\w)\]] \. ?[A-Za-z_]|\w \((?: |\))|\w \[ ?' ", text):
        text = re.sub(r"(?<=\S) (?=[.,)\]])|(?<=[.(\[]) |(?<=[\w)\]]) (?=[(\[])", "", text)
        text = re.sub(r"""(['"]) ?([^'"\n]*?) ?\1""", r"\1\2\1", text)
    return text
