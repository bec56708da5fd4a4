"""The figures and settings that a report shows, gathered without the data."""

from collections.abc import Sequence
from dataclasses import dataclass

from kddreport.grading.cues import likely_languages
from kddreport.grading.facts import Facts
from kddreport.grading.numbers.claims import Claim, read_claims
from kddreport.grading.numbers.consistency import stated_shares
from kddreport.grading.numbers.tokens import tokenizer_of
from kddreport.grading.passages import Passage, Source
from kddreport.grading.section import Section
from kddreport.grading.statements import REPEAT_LINE, sentences
from kddreport.grading.submissions import Upload
from kddreport.grading.verdict import Verdict

LONGEST_SETTINGS = 100_000


@dataclass(frozen=True)
class Repeat:
    """The report's visible repeat line, if any, and the settings files that came with it."""

    line: str
    settings: tuple[str, ...]


@dataclass(frozen=True)
class Stated:
    visible: tuple[Passage, ...]
    appendix: tuple[Passage, ...]
    repeat: Repeat
    shares: tuple[Claim, ...]
    contradiction: Verdict | None
    has_components: bool

    @property
    def text(self) -> str:
        return " ".join(passage.text for passage in self.visible)

    @property
    def unconfirmable(self) -> Claim | None:
        """Without its settings, nothing confirms a selection, nor a K that has no share."""
        tokenizer = tokenizer_of(likely_languages(self.text)[0])
        compared = {(one.quote, one.start) for one in self.shares}
        covered = {str(one.component) for one in self.shares}
        said = ((text, one.place) for one in self.visible for text in sentences(one.text))
        for one in (claim for pair in said for claim in read_claims(*pair, tokenizer)):
            is_compared = (one.quote, one.start) in compared or one.is_whole_set
            is_covered = one.text in covered and one.unit in ("", "components")
            is_aside = one.role in ("score", "threshold") and not one.component
            is_named = tokenizer.cues.find("count_kept dropped variance", one.clause)
            is_owed = is_named or one.role in ("kept", "share", "total")
            if is_owed and not (is_compared or is_covered or is_aside):
                return one
        return None


def stated_numbers(
    source: Source, section: Section, facts: Facts, settings: Sequence[Upload]
) -> Stated:
    def last_line(passages: Sequence[Passage]) -> str:
        text = " ".join(p.text for p in passages if p.kind not in ("picture", "caption"))
        return "".join(REPEAT_LINE.findall(text)[-1:])

    texts = (file.read()[:LONGEST_SETTINGS].decode(errors="replace") for file in settings)
    line = last_line(section.passages) or last_line(source.passages)
    # A repeat line has every number recomputed, so nothing need be inferred from the shares.
    shares, contradiction = ([], None) if line else stated_shares(facts)
    return Stated(
        visible=_prose(section.passages),
        appendix=_prose(section.appendix),
        repeat=Repeat(line, tuple(texts)),
        shares=tuple(shares),
        contradiction=contradiction,
        has_components=facts.hold(["pca"]),
    )


def _prose(passages: Sequence[Passage]) -> tuple[Passage, ...]:
    return tuple(one for one in passages if one.kind in ("text", "caption"))
