"""Everything that a repeated run can print, against what a report shows."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

from kddreport.core.document import Bullets, Document, Figure, Paragraph, Table, Text, plain
from kddreport.grading.numbers.alignment import Alignment, closest, find_rows
from kddreport.grading.numbers.tokens import NAME, NUMBER, Phrase, is_number, skeleton, tokenizer_of
from kddreport.grading.passages import Passage, tidy
from kddreport.grading.statements import sentences

MOST_PIECES = 4
"""Into which full stops in the student's labels may cut a sentence."""


@dataclass(frozen=True)
class Shown:
    passage: Passage
    text: str
    tokens: Phrase
    found: Alignment | None
    """None for a sentence of the student's own."""

    def own_numbers(self, *, in_names: bool) -> list[str]:
        """Those before and after our sentence and, if asked, where it has a name."""
        ours, places = (self.found.ours, self.found.places) if self.found else ((), ())
        if places and not in_names:
            start = 0 if ours[0] == NAME else places[0]
            places = range(start, len(self.tokens) if ours[-1] == NAME else places[-1] + 1)
        return [one for at, one in enumerate(self.tokens) if is_number(one) and at not in places]


class Recomputed:
    """One run in one language. Wording a level of brevity is slow, so each waits until needed."""

    def __init__(self, documents: Iterable[Document], language: str) -> None:
        self.tokenizer = tokenizer_of(language)
        self._align = lru_cache(maxsize=4096)(self._closest)
        self._unread = iter(documents)
        self._sentences: dict[Phrase, set[str]] = {}
        """Each with the words that a sentence of the report must have to hold it."""
        self._levels: list[Counter[str]] = []
        self._rows: list[tuple[Phrase, Phrase]] = []
        self.printed: set[Phrase] = set()

    def compare(self, passages: Sequence[Passage]) -> tuple[list[Shown], bool]:
        """Each sentence and row of a report, and whether they hold every number of our page."""
        while True:
            shown = self._shown(passages) if self._levels else []
            found = [one.found for one in shown if one.found]
            seen = Counter(token for one in found for token in one.ours)
            is_whole = any(level <= seen for level in self._levels)
            if (is_whole and not any(one.differing for one in found)) or not self._read_level():
                return shown, is_whole

    def _shown(self, passages: Sequence[Passage]) -> list[Shown]:
        cut = [(one, text) for one in passages for text in self._cut(one.text)]
        shown = [Shown(one, text, self.tokenizer(text), self._align(text)) for one, text in cut]
        intact = {one.found.ours for one in shown if one.found and not one.found.differing}
        for n, one in enumerate(shown):
            # Where ours still stands, one with several other numbers is the student's own.
            if one.found and len(one.found.differing) > 1 and one.found.ours in intact:
                shown[n] = replace(one, found=None)
        # Text that holds rows gives way to them.
        stream = [
            (n, token) for n, one in enumerate(shown) if not one.found for token in one.tokens
        ]
        rows = list(find_rows(self._rows, tuple(token for _, token in stream)))
        holders = {stream[at][0] for row in rows for at in row.places}
        return [
            *(one for n, one in enumerate(shown) if n not in holders),
            *(replace(shown[stream[row.places[0]][0]], tokens=(), found=row) for row in rows),
        ]

    def _cut(self, paragraph: str) -> Iterator[str]:
        for is_ours, run in groupby(sentences(paragraph), lambda one: bool(self._align(one))):
            parts = list(run)
            # A label such as "Avg. Income" cuts one of our sentences in two.
            is_cut = not is_ours and len(parts) <= MOST_PIECES and self._align(" ".join(parts))
            yield from [" ".join(parts)] if is_cut else parts

    def _closest(self, text: str) -> Alignment | None:
        words = set(skeleton(seen := self.tokenizer(text)))
        held = (one for one, needed in self._sentences.items() if needed <= words)
        return closest(seen, held) if NUMBER in words else None

    def _read_level(self) -> bool:
        if (document := next(self._unread, None)) is None:
            return False
        named, unnamed = (self._phrases(document, write) for write in (plain, _unnamed))
        self._sentences |= {one: set(skeleton(one)) - {NAME} for one in named + unnamed}
        self._levels.append(Counter(token for one in unnamed for token in one if is_number(token)))
        self._rows = self._rows or [
            (self.tokenizer(tidy(name)), figures)
            for table in document.blocks
            if isinstance(table, Table)
            for name, *cells in (table.header, *table.rows)
            if NUMBER in skeleton(figures := self.tokenizer(tidy(" ".join(cells))))
        ]
        self.printed |= {*named, *(name + cells for name, cells in self._rows)}
        self._align.cache_clear()
        return True

    def _phrases(self, document: Document, write: Callable[[Text], str]) -> list[Phrase]:
        texts = (one for text in _texts(document, write) for one in sentences(tidy(text)))
        return [one for one in map(self.tokenizer, texts) if {NUMBER, NAME} & set(skeleton(one))]


def _texts(document: Document, write: Callable[[Text], str]) -> Iterator[str]:
    for block in document.in_reading_order():
        match block:
            case Paragraph():
                yield f"{block.lead} {write(block.text)}"
            case Bullets():
                yield from map(write, block.items)
            case Figure() | Table():
                yield write(block.caption.text)


def _unnamed(text: Text) -> str:
    """With room for the student's labels, and for their name for an axis after its number."""
    unnamed = "".join(NAME if span.is_name else span.text for span in text)
    return re.sub(r"[A-Z]\d+", rf"\g<0>{NAME}", unnamed)
