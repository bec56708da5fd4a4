"""Everything that a repeated run can print, against what a report shows."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from heapq import nlargest
from itertools import chain, groupby

from kddreport.core.document import Bullets, Document, Figure, Paragraph, Table, Text, plain
from kddreport.core.options import Language
from kddreport.grading.numbers.alignment import beside, closest
from kddreport.grading.numbers.tables import Row, compare_rows
from kddreport.grading.numbers.tokens import NAME, NUMBER, Comparison, Phrase, Tokenizer, agree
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


class Recomputed:
    """One run in one language, at every level of brevity."""

    def __init__(self, documents: Iterable[Document], language: Language) -> None:
        # A class's reports share most of their sentences.
        self._parse = lru_cache(maxsize=4096)(Tokenizer(language))
        self._compared = lru_cache(maxsize=4096)(self._compare)
        self._unnamed: dict[Phrase, set[str]] = {}
        self._by_skeleton: dict[tuple[str, ...], dict[Phrase, None]] = {}
        self._figures: list[Counter[str]] = []
        levels = iter(documents)
        fullest = next(levels)
        self._rows = list(self._table_rows(fullest))
        self._unread = chain([fullest], levels)

    def compare(self, passages: Iterable[Passage]) -> list[Shown]:
        """Each sentence and each row of a report, and how its numbers compare."""
        cut = [(one.place, text) for one in passages for text in self._cut(one.text)]
        shown = [Shown(place, text, self._parse(text), self._compared(text)) for place, text in cut]
        intact = {one.phrase for one in shown if one.comparison and not one.comparison.differing}
        for n, one in enumerate(shown):
            if one.comparison and one.comparison.differing:
                shown[n] = replace(one, comparison=beside(intact, one.comparison))
        return self._with_rows(shown) if self._rows else shown

    def substitute(self, shown: Sequence[Shown]) -> tuple[Shown, str] | None:
        """A figure that the run does not give, where one that it does give has gone.

        Rewording a sentence takes it out of the comparison, and must not hide a new figure.
        """
        # An axis's ticks are text in a PDF, but have no words around them.
        own = (s for s in shown if not s.comparison and sum(map(str.isalpha, s.phrase.tokens)) > 2)
        stated = [(one, figure) for one in own for figure in one.phrase.figures]
        if not stated:
            return None
        while self._read_next_level():
            pass
        phrases = (one.comparison.ours if one.comparison else one.phrase for one in shown)
        seen = Counter(figure for phrase in phrases for figure in phrase.figures)
        if any(level <= seen for level in self._figures):
            return None
        ours = set().union(*self._figures, *(row.cells.figures for row in self._rows))
        return next((pair for pair in stated if not any(agree(pair[1], one) for one in ours)), None)

    def _with_rows(self, shown: list[Shown]) -> list[Shown]:
        """Text that holds rows gives way to them, even if it is like one of our sentences."""
        rest = [one for one in shown if not (one.comparison and one.comparison.is_verbatim)]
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
        found = self._compared(sentence)
        return found is not None and found.is_verbatim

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
        self._unnamed |= {one: set(one.skeleton) for one in self._numbered(document, _unnamed)}
        self._figures.append(Counter())
        for one in self._numbered(document, plain):
            self._figures[-1].update(one.figures)
            self._by_skeleton.setdefault(one.skeleton, {})[one] = None
        return True

    def _numbered(self, document: Document, write: Callable[[Text], str]) -> Iterator[Phrase]:
        texts = (one for text in _texts(document, write) for one in sentences(tidy(text)))
        return (one for one in map(self._parse, texts) if NUMBER in one.skeleton)


def _texts(document: Document, write: Callable[[Text], str]) -> Iterator[str]:
    for block in document.blocks:
        match block:
            case Paragraph():
                yield f"{block.lead} {write(block.text)}"
            case Bullets():
                yield from map(write, block.items)
            case Figure() | Table():
                yield write(block.caption.text)


def _unnamed(text: Text) -> str:
    return "".join(NAME if span.is_name else span.text for span in text)
