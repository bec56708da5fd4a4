"""Plain text, which is often what a converter left of a PDF."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from kddreport.core.encoding import find_encoding
from kddreport.errors import InputError
from kddreport.grading.passages import Passage, Source, count_words, is_caption, prose

FEWEST_RUNNING = 8
"""A line that stands alone this often is a running head or foot."""


def decode(data: bytes) -> str:
    try:
        return re.sub("\r\n?", "\n", data.decode(find_encoding(data)).removeprefix("\ufeff"))
    except UnicodeError:
        raise InputError("It is not text. Save it again as UTF-8.") from None


def read(name: str, data: bytes) -> Source:
    """Form feeds count pages."""
    pages = _without_furniture(decode(data)).split("\f")
    if len(pages) == 1:
        return Source(name, tuple(prose(pages[0], 1)))
    return Source(name, tuple(one for pair in enumerate(pages) for one in _on_page(*pair)))


def _without_furniture(text: str) -> str:
    """Blank the page numbers and running heads, and give headings their numbers back."""
    text = re.sub(r"(?m)^ *(\d\.\d[\d.)]*) *(\n+) *(?=[A-Z])(.{3,90})$", r"\1 \3\2", text)
    lines = re.split(r"([\n\f])", text)
    keys = [re.sub(r"\d+", "#", " ".join(line.split())) for line in lines]
    # Lines of results also differ only in their digits, but follow one another.
    apart = Counter(key for key, _ in groupby(filter(None, keys)))
    running = {
        key
        for key, count in apart.items()
        if count >= FEWEST_RUNNING and re.fullmatch(r"#|(?=.*\w \w)[^`|!<\[]+[^.:]", key)
    }
    is_kept = (key not in running or is_caption(one) for key, one in zip(keys, lines, strict=True))
    return "".join(line for line, kept in zip(lines, is_kept, strict=True) if kept)


def _on_page(index: int, page: str) -> Iterator[Passage]:
    """Each passage is given the share of the page that its words take."""
    passages = list(prose(page, f"page {index + 1}"))
    sizes = [count_words(passage.text) + 1 for passage in passages]
    top, total = float(index), sum(sizes)
    for passage, size in zip(passages, sizes, strict=True):
        yield replace(passage, span=(top, top := top + size / total))
