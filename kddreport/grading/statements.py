"""One thing that a report says, and its stance: whether it is done, denied or only talked of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from kddreport.grading.cues import Cues, fold
from kddreport.grading.passages import BULLET, Passage

Stance = Literal["done", "denied", "planned", "theory", "cited", "doubtful"]

LONGEST_SENTENCE = 1200
REPEAT_LINE = re.compile(r"\[\s*kddreport\s[^\[\]]{0,2000}\]?")
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<![Ff]ig\.|[Aa]vg\.|[Cc]um\.|e\.g\.|i\.e\.)(?<!vs\.|\bal\.)(?<!pro[xp]\.)"
    r"(?!(?<=\b[Nn]o\.) \d)\s+|(?<=[。！？])"
)
_PIECE = re.compile(rf"(?s)\S.{{0,{LONGEST_SENTENCE}}}(?!\S)|\S.{{0,{LONGEST_SENTENCE}}}")
"""Cut at a space where there is one, so that no number is cut in two."""
_NEXT_FEW_WORDS = re.compile(r"\s*(?:\S+ ){0,3}")


@dataclass(frozen=True)
class Statement:
    """A sentence, a heading, a line of code or output, or what describes a figure."""

    text: str
    passage: Passage
    cues: Cues
    tags: frozenset[str]
    """What it is and where it stands; `templates/grading/topics.toml` lists them."""
    heading: str = ""
    """The nearest one above."""
    above: str = ""
    """The text of the few passages before its own, such as the caption that it discusses."""
    continues: Stance | None = None
    """The aside of the sentence before, which this one may carry on."""

    def has(self, atom: str) -> bool:
        """A tag, or a term in its text or, after one of the marks, around it."""
        if atom[0] == "@":
            return atom[1:] in self.tags
        if atom[0] not in "#~^":
            return bool(self.cues.find(atom, self.text))
        around = (self.heading, self.passage.text[:2000], self.above)[: "#~^".index(atom[0]) + 1]
        return any(self.cues.find(atom[1:], text) for text in around)

    def mentions(self, terms: str) -> bool:
        """Whether it has any of the space-separated terms."""
        return any(map(self.has, terms.split()))

    @cached_property
    def aside(self) -> Stance | None:
        """Why the whole sentence says nothing of what this student did, if it does not."""
        is_own = self.mentions("own_work")
        if self.mentions("later") or (self.continues == "planned" and not is_own):
            return "planned"
        goes_on = self.continues == "cited" and (self.mentions("they") or not is_own)
        is_reported = self.mentions("hearsay") and not self.mentions("first_person")
        if is_reported or goes_on or self.mentions("earlier_attempt"):
            return "cited"
        is_general = self.continues == "theory" and (
            bool(BULLET.match(self.text)) or not self.mentions("particular")
        )
        return "theory" if (is_general or self.mentions("definition")) and not is_own else None

    def stance(self, terms: str) -> Stance:
        """Towards any of the terms. If it names them twice, one that is done decides."""
        if not self.tags & {"sentence", "heading", "figure"} or "drawing" in self.tags:
            return "done"
        found = self.cues.pattern(terms).finditer(fold(self.text))
        stances = [self._stance(*match.span()) for match in found] or ["done"]
        return "done" if "done" in stances else stances[0]

    @property
    def stance_of_finding(self) -> Stance:
        if self.mentions("unexamined ticked_off"):
            return "denied"
        return self.aside or ("planned" if self.mentions("intention counterfactual") else "done")

    @property
    def is_refusal(self) -> bool:
        """It says that something was not done, rather than not found."""
        return self.mentions("unexamined ticked_off refusal")

    def _stance(self, start: int, end: int) -> Stance:
        text, pattern = fold(self.text), self.cues.pattern
        clause, after = self._opening("clause_break", start), text[end:]
        after = re.sub(r"^\w* ?\([^)]*\)", "", after)
        is_denied = self._is_negated(clause, start) or self._follows("refusal", after)
        if is_denied or self.mentions("ticked_off"):
            return "denied"
        if self.aside:
            return self.aside
        # "We would have scaled the columns and drawn a scree plot" imagines both.
        subject = self._opening("new_subject", start)
        is_supposed = pattern("unreal").search(text[subject:])
        rest_of_clause = pattern("conjunction").split(text[end:], maxsplit=1)[0]
        condition = pattern("condition").search(text, clause)
        if (
            (is_supposed and is_supposed.start() < start - subject)
            or self._follows("unreal", after)
            or pattern("counterfactual").search(rest_of_clause)
            or (condition and condition.end() <= start)
        ):
            return "planned"
        return "done"

    def _is_negated(self, clause: int, start: int) -> bool:
        """Not so the dropping in "columns with no relation were dropped"."""
        text, pattern = fold(self.text), self.cues.pattern
        local = pattern("local_negation").finditer(text)
        harmless = [one.span() for one in local if one.end() != start - 1]
        negations = (one for one in pattern("negation").finditer(text, clause))
        return any(
            one.end() <= start and not any(a <= one.start() < b for a, b in harmless)
            for one in negations
        )

    def _opening(self, divider: str, before: int) -> int:
        found = self.cues.pattern(divider).finditer(fold(self.text))
        return max((one.end() for one in found if one.end() <= before), default=0)

    def _follows(self, term: str, after: str) -> bool:
        """Whether the term comes within a few words, and in the same clause."""
        found, near = self.cues.pattern(term).search(after), _NEXT_FEW_WORDS.match(after)
        if not (found and near and found.start() <= max(near.end(), 4)):
            return False
        return not self.cues.pattern("clause_break").search(after, 0, found.start())


def sentences(text: str) -> Iterator[str]:
    for sentence in _SENTENCE_END.split(REPEAT_LINE.sub("", text)):
        yield from _PIECE.findall(sentence)
