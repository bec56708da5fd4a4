"""Everything that a repeated run can print, against what a report shows."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from heapq import nlargest
from itertools import chain, groupby, pairwise

from kddreport.core.document import Bullets, Document, Figure, Paragraph, Table, Text, plain
from kddreport.grading.numbers.alignment import closest
from kddreport.grading.numbers.tables import Row, compare_rows
from kddreport.grading.numbers.tokens import NAME, NUMBER, Comparison, Phrase, Tokenizer
from kddreport.grading.passages import Passage, tidy
from kddreport.grading.statements import sentences

CANDIDATES = 6
"""How many of our sentences are aligned with one of the report's."""
MOST_PIECES = 4
"""Into which full stops in the student's labels may cut a sentence."""


@dataclass(frozen=True)
class Shown:
    place: str
    text: str
    phrase: Phrase
    comparison: Comparison | None
    """None for a sentence of the student's own."""

    def own_numbers(self, *, in_names: bool) -> list[str]:
        found = self.comparison
        tokens = self.phrase.tokens if not found else found.unplaced if in_names else found.rest
        return [token for token in tokens if token[-1].isdigit()]


class Recomputed:
    """One run in one language, at every level of brevity."""

    def __init__(self, documents: Iterable[Document], language: str) -> None:
        # A class's reports share most of their sentences.
        self.tokenizer = Tokenizer(language)
        self._parse = lru_cache(maxsize=4096)(self.tokenizer)
        self._compared = lru_cache(maxsize=4096)(self._compare)
        self._unnamed: dict[Phrase, set[str]] = {}
        self._by_skeleton: dict[tuple[str, ...], dict[Phrase, None]] = {}
        self._levels: list[Counter[str]] = []
        levels = iter(documents)
        fullest = next(levels)
        self._rows = list(self._table_rows(fullest))
        self._pairs = {pair for row in self._rows for pair in pairwise((*row.cells.tokens, "."))}
        self._unread = chain([fullest], levels)

    def compare(self, passages: Iterable[Passage]) -> list[Shown]:
        """Each sentence and each row of a report, and how its numbers compare."""
        cut = [(one.place, text) for one in passages for text in self._cut(one.text)]
        shown = [Shown(place, text, self._parse(text), self._compared(text)) for place, text in cut]
        intact = {c.ours for one in shown if (c := one.comparison) and not c.differing}
        for n, one in enumerate(shown):
            # Where ours still stands, one with several other numbers is the student's own.
            if (found := one.comparison) and len(found.differing) > 1 and found.ours in intact:
                shown[n] = replace(one, comparison=None)
        return self._with_rows(shown) if self._rows else shown

    def is_whole(self, shown: Sequence[Shown]) -> bool:
        """Whether the report has every number of the page in our own sentences."""
        seen = Counter(n for one in shown if one.comparison for n in one.comparison.ours.numbers)
        while not any(level <= seen for level in self._levels):
            if not self._read_next_level():
                return False
        return True

    def numbers(self, percent: bool) -> set[str]:
        """The page's percentages, or its other numbers."""
        return {a for a, b in self._pairs if a[-1].isdigit() and (b == "%") == percent}

    def has_beside(self, number: str, said: Shown, only_after: bool = False) -> bool:
        """Whether the page has this number next to the same word."""
        pairs = (pair for pair in pairwise(said.phrase.tokens) if pair in self._pairs)
        return any(
            (a == number and b.isalpha()) or (b == number and not only_after and a not in "(,:")
            for a, b in pairs
        )

    def _with_rows(self, shown: list[Shown]) -> list[Shown]:
        """Text that holds rows gives way to them, even if it is like one of our sentences."""
        rest = [one for one in shown if not one.comparison]
        owners = [one for one in rest for _ in one.phrase.tokens]
        stream = Phrase(
            tuple(token for one in rest for token in one.phrase.skeleton),
            tuple(token for one in rest for token in one.phrase.tokens),
        )
        rows, holders = [], set()
        for span, comparison in compare_rows(self._rows, stream):
            holders |= {id(owners[position]) for position in span}
            rows.append(replace(owners[span[0]], comparison=comparison))
        return [one for one in shown if id(one) not in holders] + rows

    def _table_rows(self, document: Document) -> Iterator[Row]:
        for table in (block for block in document.blocks if isinstance(block, Table)):
            for name, *cells in (table.header, *table.rows):
                row = Row(self._parse(tidy(name)), self._parse(tidy(" ".join(cells))))
                if NUMBER in row.cells.skeleton:
                    yield row

    def _cut(self, paragraph: str) -> Iterator[str]:
        for is_whole, run in groupby(sentences(paragraph), self._is_verbatim):
            parts = list(run)
            # A label such as "Avg. Income" cuts one of our sentences in two.
            if not is_whole and len(parts) <= MOST_PIECES and self._is_verbatim(" ".join(parts)):
                parts = [" ".join(parts)]
            yield from parts

    def _is_verbatim(self, sentence: str) -> bool:
        return self._compared(sentence) is not None

    def _compare(self, text: str) -> Comparison | None:
        seen = self._parse(text)
        if NUMBER not in seen.skeleton:
            return None
        words = set(seen.skeleton)
        while seen.skeleton not in self._by_skeleton and self._may_be_ours(words):
            if not self._read_next_level():
                break
        return closest(seen, self._by_skeleton.get(seen.skeleton) or self._most_like(words))

    def _may_be_ours(self, words: set[str]) -> bool:
        """A shortened sentence keeps half the words of its full form, which is read first."""
        ours = self._unnamed.values()
        return not ours or any(2 * len(words & one) >= len(one) > 4 for one in ours)

    def _most_like(self, words: set[str]) -> list[Phrase]:
        likeness = [
            (len(words & ours) / len(words | ours), one) for one, ours in self._unnamed.items()
        ]
        floor = min(nlargest(CANDIDATES, (value for value, _ in likeness)), default=1)
        return [one for value, one in likeness if value >= floor]

    def _read_next_level(self) -> bool:
        """Wording a level costs a tenth of the analysis, so each waits until it is needed."""
        if (document := next(self._unread, None)) is None:
            return False
        unnamed = list(self._numbered(document, _unnamed))
        self._unnamed |= {one: set(one.skeleton) for one in unnamed}
        self._levels.append(Counter(number for one in unnamed for number in one.numbers))
        for one in self._numbered(document, plain):
            self._pairs.update(pairwise((*one.tokens, ".")))
            self._by_skeleton.setdefault(one.skeleton, {})[one] = None
        return True

    def _numbered(self, document: Document, write: Callable[[Text], str]) -> Iterator[Phrase]:
        texts = (one for text in _texts(document, write) for one in sentences(tidy(text)))
        return (one for one in map(self._parse, texts) if {NUMBER, NAME} & set(one.skeleton))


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
