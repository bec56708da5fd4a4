"""The figures of our page, each known by the words around it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kddreport.grading.cues import Cues
from kddreport.grading.numbers.tokens import Phrase, agree, is_number

STEM = 5
"""The letters by which two words are taken as one."""
LEAST_LIKENESS, LEAST_LIKENESS_OF_COUNT = 0.1, 0.25
NEARLY_AS_ALIKE = 0.7


class _Figure(NamedTuple):
    text: str
    is_percent: bool
    nearness: dict[str, float]
    """Of each word in its sentence."""

    def is_told_as(self, number: str) -> bool:
        """A count is no rounding of 2.4."""
        is_rounded = number.isdigit() and len(number) < 3 and number != self.text
        return agree(number, self.text) and (self.is_percent or not is_rounded)


class Figures:
    def __init__(self, sentences: Iterable[Phrase], cues: Cues) -> None:
        self._cues = cues
        self._ours = [figure for one in sentences for figure in self._figures(one)]
        beside = {(word, one.text) for one in self._ours for word in one.nearness}
        self._spread = Counter(word for word, _ in beside)

    def has_percent(self, number: str) -> bool:
        return any(one.is_percent and one.text == number for one in self._ours)

    def confirm(self, number: str, sentence: Phrase) -> bool:
        """Whether it is the figure of ours that stands among the most similar words.

        That it is somewhere on the page is not enough: it may be another thing's figure.
        """
        scored = [
            (self._likeness(ours, theirs), ours)
            for theirs in self._figures(sentence)
            for ours in self._ours
            if theirs.text == number and theirs.is_percent == ours.is_percent
        ]
        least = LEAST_LIKENESS_OF_COUNT if number.isdigit() else LEAST_LIKENESS
        least = max([least, *(NEARLY_AS_ALIKE * score for score, _ in scored)])
        return any(ours.is_told_as(number) for score, ours in scored if score >= least)

    def _likeness(self, ours: _Figure, theirs: _Figure) -> float:
        shared = ours.nearness.keys() & theirs.nearness.keys()
        return sum(ours.nearness[w] * theirs.nearness[w] / self._spread[w] ** 0.5 for w in shared)

    def _figures(self, sentence: Phrase) -> Iterator[_Figure]:
        is_common, is_index = (
            self._cues.pattern(t).fullmatch for t in ("common_word", "count_index")
        )
        words = [
            (n, w[:STEM]) for n, w in enumerate(sentence) if w[-1].isalnum() and not is_common(w)
        ]
        for at, token in enumerate(sentence):
            if is_number(token) and not (at and is_index(sentence[at - 1])):
                far = sorted(((abs(n - at), word) for n, word in words if n != at), reverse=True)
                nearness = {word: distance**-0.5 for distance, word in far}
                yield _Figure(token, sentence[at + 1 : at + 2] == ("%",), nearness)
