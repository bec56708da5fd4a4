"""Text as words and numbers, with a skeleton in which every number is alike."""

import re
from dataclasses import dataclass

from kddreport.grading import cues
from kddreport.grading.passages import HAN

NUMBER, NAME, LABEL = "#", "\ue000", "\ue001"
"""Stand-ins for a number, for a column's name, and for the likes of "Figure 3"."""

_GROUPED = re.compile(r"-?[1-9]\d{0,2}(?:\.\d{3})+")
"""Thousands or three decimals, according to the language."""
_TOKEN = re.compile(
    rf"(?:(?<![a-z\d%)])-)?\d+(?:[.,]\d+)*|[{HAN}]|[^\W\d_{HAN}]+|[%(),:=<>{NAME}{LABEL}]"
)


@dataclass(frozen=True)
class Phrase:
    skeleton: tuple[str, ...]
    tokens: tuple[str, ...]

    @property
    def numbers(self) -> list[str]:
        return [token for token in self.tokens if token[-1].isdigit()]


@dataclass(frozen=True)
class Comparison:
    ours: Phrase
    agreeing: int
    differing: tuple[tuple[str, str], ...]
    """Each as it stands in the report, and as recomputed."""
    is_certain: bool = True
    """That it is our sentence or row, and not one of the student's that resembles it."""
    rest: tuple[str, ...] = ()
    """The student's tokens before and after it."""
    unplaced: tuple[str, ...] = ()
    """Those, and whatever stands where we have a name."""


class Tokenizer:
    def __init__(self, language: str) -> None:
        self.cues = cues.of_language(language)
        labels = self.cues.pattern("figure_label step_label numbered_label").pattern
        self._label = re.compile(rf"{labels}\.? ?\d[\d.]*")
        self._values = {
            word: value * size
            for term, size in (("number_word", 1), ("count_tens", 10))
            for value, words in enumerate(self.cues.phrases[term][0], 1)
            for word in words.split("|")
        }
        words = "|".join(sorted(self._values, key=len, reverse=True))
        joint, last = (self.cues.phrases[term][0][0] for term in ("count_joint", "count_word_end"))
        self._word = re.compile(rf"(?<![a-z])({words})(?:(?:{joint})?({words}))?(?={last}|$)")

    def __call__(self, text: str) -> Phrase:
        tokens = tuple(_TOKEN.findall(re.sub(r"(?<=[a-z])-(?=[a-z])", "", self.plain(text))))
        return Phrase(tuple(NUMBER if t[-1].isdigit() else t for t in tokens), tokens)

    def plain(self, text: str) -> str:
        """Folded, with every number in digits. A mere "one" is an article, and goes."""
        # Folded, a Chinese comma between two numbers would pass for a decimal mark.
        text = self._label.sub(LABEL, cues.fold(text.replace("，", ", ")))
        text = self.cues.pattern("count_article").sub("", text)
        text = re.sub(r"(?<=[=(] )- (?=\d)", "-", re.sub(r"(?<=[ (=-])(?=\.\d)", "0", text))
        return self._word.sub(self._digits, text)

    def _digits(self, words: re.Match[str]) -> str:
        first, second = self._values[words[1]], self._values.get(words[2], 0)
        return str(first + second) if first % 10 == 0 or not second else f"{first} {second}"


def agree(seen: str, ours: str) -> bool:
    """A number stays true when it is rounded, or written with other marks."""
    if seen == ours or not (seen[-1].isdigit() and ours[-1].isdigit()):
        return seen == ours
    seen, ours = seen.replace(",", "."), ours.replace(",", ".")
    if _GROUPED.fullmatch(ours) and seen.replace(".", "") == ours.replace(".", ""):
        return True
    # Without decimals, "2" would pass for 1,599 rows.
    if (
        seen.count(".") > 1
        or ours.count(".") != 1
        or (_GROUPED.fullmatch(ours) and "." not in seen)
    ):
        return seen == ours
    decimals = min(len(one.partition(".")[2]) for one in (seen, ours))
    return abs(float(seen) - float(ours)) <= 0.5 * 0.1**decimals + 1e-9
