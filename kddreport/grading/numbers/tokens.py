"""Text as words and numbers, with a skeleton in which every number is alike."""

import re
from dataclasses import dataclass

from kddreport.core.options import Language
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
    def figures(self) -> list[str]:
        """Its numbers with decimals, as against counts."""
        numbers = (token.replace(",", ".") for token in self.tokens if token[-1].isdigit())
        return [one for one in numbers if one.count(".") == 1 and not _GROUPED.fullmatch(one)]


@dataclass(frozen=True)
class Comparison:
    ours: Phrase
    agreeing: int
    differing: tuple[tuple[str, str], ...]
    """Each as it stands in the report, and as recomputed."""
    is_verbatim: bool
    """Only then must a number that differs have been changed. Rewording moves numbers about."""


class Tokenizer:
    def __init__(self, language: Language) -> None:
        known = cues.of(language)
        self._label = re.compile(
            rf"{known.pattern('figure_label step_label numbered_label').pattern}\.? ?\d[\d.]*"
        )
        self._number_words = {
            word: str(value)
            for value, words in enumerate(known.phrases["number_word"][0], 1)
            for word in words.split("|")
        }

    def __call__(self, text: str) -> Phrase:
        # Folded, a Chinese comma between two numbers would pass for a decimal mark.
        text = self._label.sub(LABEL, cues.fold(text.replace("，", ", ")))
        text = re.sub(r"(?<=[ (=-])(?=\.\d)", "0", re.sub(r"(?<=[a-z])-(?=[a-z])", "", text))
        text = re.sub(r"(?<=[=(] )- (?=\d)", "-", text)
        tokens = tuple(self._number_words.get(token, token) for token in _TOKEN.findall(text))
        return Phrase(tuple(NUMBER if t[-1].isdigit() else t for t in tokens), tokens)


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
