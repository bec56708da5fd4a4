"""The figures of our page, each known by the words around it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kddreport.grading.cues import Cues
from kddreport.grading.numbers.tokens import Phrase, agree, is_number

STEM = 5
"""The letters by which two words are taken as one."""
LEAST_LIKENESS, LEAST_LIKENESS_OF_COUNT = 0.1, 0.25
NEARLY_AS_ALIKE = 0.9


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
        least = LEAST_LIKENESS_OF_COUNT if number.isdigit() else LEAST_LIKENESS

        def is_ours(theirs: _Figure) -> bool:
            alike = (one for one in self._ours if one.is_percent == theirs.is_percent)
            scored = [(self._likeness(one, theirs), one) for one in alike]
            needed = max([least, *(NEARLY_AS_ALIKE * score for score, _ in scored)])
            return any(one.is_told_as(number) for score, one in scored if score >= needed)

        # A number that stands twice may be right in only one of its places.
        found = [is_ours(one) for one in self._figures(sentence) if one.text == number]
        return bool(found) and all(found)

    def _likeness(self, ours: _Figure, theirs: _Figure) -> float:
        """Rare words count most. A figure with many of them around it gains nothing by that."""
        weights = {word: near / self._spread[word] ** 0.5 for word, near in ours.nearness.items()}
        shared = sum(weight * theirs.nearness.get(word, 0) for word, weight in weights.items())
        return shared / (sum(weights[word] * ours.nearness[word] for word in weights) or 1) ** 0.5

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
