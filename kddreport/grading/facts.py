"""What a section says about each topic of `templates/grading/topics.toml`."""

import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from kddreport.grading import cues
from kddreport.grading.section import Section
from kddreport.grading.splitting import split
from kddreport.grading.statements import Stance, Statement
from kddreport.grading.verdict import Status, Verdict

KINDS = frozenset({"@sentence", "@heading", "@code", "@output", "@figure", "@drawing", "@unnamed"})
OUTSIDE = frozenset({"@earlier", "@earlier_step", "@later"})
Groups = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Condition:
    """Written "a b|c -d", it holds if a does, and b or c, and d does not."""

    needed: Groups
    """Groups of names, of each of which one must hold."""
    barred: tuple[str, ...]

    def holds(self, test: Callable[[str], object]) -> bool:
        return all(any(map(test, one)) for one in self.needed) and not any(map(test, self.barred))

    @property
    def names(self) -> list[str]:
        return [*(name for group in self.needed for name in group), *self.barred]


@cache
def condition(text: str) -> Condition:
    words = text.split()
    needed = (tuple(word.split("|")) for word in words if not word.startswith("-"))
    barred = (name for word in words if word.startswith("-") for name in word[1:].split("|"))
    return Condition(tuple(needed), tuple(barred))


@dataclass(frozen=True)
class Topic:
    """The head of `topics.toml` explains its lists."""

    signs: Sequence[str] = ()
    findings: Sequence[str] = ()
    hints: Sequence[str] = ()
    follows_from: Sequence[str] = ()
    may_be_finding: bool = False
    """Of a course's own topic: "we found no outliers" may meet it, but "no scree plot" does not."""


@dataclass(frozen=True)
class Fact:
    stance: Stance
    statement: Statement

    def verdict(self, status: Status, reason: str = "") -> Verdict:
        passage = self.statement.passage
        return Verdict(status, reason, passage.place, self.statement.text, passage.page)


@cache
def shipped_topics() -> dict[str, Topic]:
    text = (files("kddreport.templates") / "grading/topics.toml").read_text("utf-8")
    return {name: Topic(**values) for name, values in tomllib.loads(text).items()}


class Facts:
    """The facts of one section. They are extracted only as far as a rule asks for them."""

    def __init__(self, section: Section, phrases: Mapping[str, Sequence[str]]) -> None:
        """`phrases` holds a course's own topics, each with the plain phrases that show it."""
        words = " ".join(p.text for p in section.passages if p.kind in ("text", "heading"))
        self.cues = cues.of_language(cues.likely_languages(words)[0])
        self._topics = dict(shipped_topics())
        for name, listed in phrases.items():
            self.cues = self.cues.with_phrases(name, listed)
            self._topics[name] = Topic(signs=[name], may_be_finding=True)
        self._having: dict[Groups, list[Statement]] = {(): split(section, self.cues)}
        self._first: dict[str, Fact | None] = {}

    def on(self, name: str) -> Iterator[Fact]:
        """The plainest first."""
        topic = self._topics[name]
        for text in (*topic.signs, *topic.findings, *topic.hints):
            sign = _with_defaults(text)
            terms = next((" ".join(one) for one in sign.needed if one[0][0].isalpha()), "")
            for said in self._with_all(sign.needed):
                if not any(map(said.has, sign.barred)):
                    is_finding = text in topic.findings and "sentence" in said.tags
                    stance = said.stance_of_finding if is_finding else said.stance(terms)
                    is_hint = stance == "done" and text in topic.hints
                    is_open = topic.may_be_finding and (
                        (stance == "denied" and not said.is_refusal)
                        or (stance == "done" and said.mentions("not_yet"))
                    )
                    yield Fact("doubtful" if is_hint or is_open else stance, said)
        if fact := self.evidence(topic.follows_from):
            yield Fact("done", fact.statement)

    def first(self, name: str) -> Fact | None:
        """Of "topic", which must be done, or of "topic:stance"."""
        if name not in self._first:
            topic, _, stance = name.partition(":")
            found = (fact for fact in self.on(topic) if fact.stance == (stance or "done"))
            self._first[name] = next(found, None)
        return self._first[name]

    def hold(self, conditions: Sequence[str]) -> bool:
        return any(condition(text).holds(self.first) for text in conditions)

    def evidence(self, conditions: Sequence[str]) -> Fact | None:
        """The fact behind the first name of the first condition that holds."""
        holding = (one for one in map(condition, conditions) if one.holds(self.first))
        facts = (self.first(name) for one in holding for group in one.needed for name in group)
        return next(filter(None, facts), None)

    def _with_all(self, groups: Groups) -> list[Statement]:
        """Many signs begin alike, so the statements that fit each beginning are kept."""
        if groups not in self._having:
            fitting = self._with_all(groups[:-1])
            self._having[groups] = [said for said in fitting if any(map(said.has, groups[-1]))]
        return self._having[groups]


@cache
def _with_defaults(text: str) -> Condition:
    """A sign reads the section's own sentences, unless its tags say otherwise. Tags come first."""
    named = {name for group in condition(text).needed for name in group}
    kind = "" if named & KINDS else "@sentence"
    sign = condition(f"{'' if named & OUTSIDE else '@step|@part'} {kind} {text}")
    return Condition(tuple(sorted(sign.needed, key=lambda one: one[0][0] != "@")), sign.barred)
