"""Text as words and numbers, with a skeleton in which every number is alike."""

import re
from functools import cache, lru_cache

from kddreport.grading.cues import Cues, fold, of_language
from kddreport.grading.passages import HAN

NUMBER, NAME, LABEL = "#", "\ue000", "\ue001"
"""Stand-ins for a number, for a column's name, and for the likes of "Figure 3"."""

_GROUPED = re.compile(r"-?[1-9]\d{0,2}(?:\.\d{3})+")
"""Thousands or three decimals, according to the language."""
_TOKEN = re.compile(
    rf"(?:(?<![a-z\d%)])-)?\d+(?:[.,]\d+)*|[{HAN}]|[^\W\d_{HAN}]+|[%(),:=<>{NAME}{LABEL}]"
)

Phrase = tuple[str, ...]


def is_number(token: str) -> bool:
    return token[-1].isdigit()


@lru_cache(maxsize=4096)
def skeleton(phrase: Phrase) -> Phrase:
    return tuple(NUMBER if is_number(token) else token for token in phrase)


class Tokenizer:
    def __init__(self, cues: Cues) -> None:
        self.cues = cues
        labels = cues.pattern("figure_label step_label numbered_label").pattern
        self._label = re.compile(rf"{labels}\.? ?\d[\d.]*")
        self._values = {
            word: value * size
            for term, size in (("number_word", 1), ("count_tens", 10))
            for value, words in enumerate(cues.phrases[term][0], 1)
            for word in words.split("|")
        }
        words = "|".join(sorted(self._values, key=len, reverse=True))
        joint, last = (cues.phrases[term][0][0] for term in ("count_joint", "count_word_end"))
        self._word = re.compile(rf"(?<![a-z])({words})(?:(?:{joint})?({words}))?(?={last}|$)")

    @lru_cache(maxsize=4096)  # noqa: B019  A class's reports share most of their sentences.
    def __call__(self, text: str) -> Phrase:
        return tuple(_TOKEN.findall(re.sub(r"(?<=[a-z])-(?=[a-z])", "", self.plain(text))))

    def plain(self, text: str) -> str:
        """Folded, with every number in digits. A mere "one" is an article, and goes."""
        # Folded, a Chinese comma between two numbers would pass for a decimal mark.
        text = self._label.sub(LABEL, fold(text.replace("，", ", ")))
        text = self.cues.pattern("count_article").sub("", text)
        text = re.sub(r"(?<=[=(] )- (?=\d)", "-", re.sub(r"(?<=[ (=-])(?=\.\d)", "0", text))
        return self._word.sub(self._digits, text)

    def _digits(self, words: re.Match[str]) -> str:
        first, second = self._values[words[1]], self._values.get(words[2], 0)
        return str(first + second) if first % 10 == 0 or not second else f"{first} {second}"


@cache
def tokenizer_of(language: str) -> Tokenizer:
    return Tokenizer(of_language(language))


def agree(seen: str, ours: str) -> bool:
    """A number stays true when it is rounded, or written with other marks."""
    if seen == ours or not (is_number(seen) and is_number(ours)):
        return seen == ours
    seen, ours = seen.replace(",", "."), ours.replace(",", ".")
    if _GROUPED.fullmatch(ours) and seen.replace(".", "") == ours.replace(".", ""):
        return True
    # Without decimals, "2" would pass for 1,599 rows.
    is_thousands = _GROUPED.fullmatch(ours) and "." not in seen
    if is_thousands or seen.count(".") > 1 or ours.count(".") != 1:
        return seen == ours
    decimals = min(len(one.partition(".")[2]) for one in (seen, ours))
    return abs(float(seen) - float(ours)) <= 0.5 * 0.1**decimals + 1e-9
