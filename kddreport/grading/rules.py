"""How a criterion's verdict follows from the facts, by `templates/grading/rules.toml`."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from kddreport.grading.facts import Facts, condition
from kddreport.grading.verdict import Verdict


@dataclass(frozen=True)
class Rule:
    """Each list holds conditions on topics, of which one will do."""

    met: Sequence[str]
    absent: str = "Nothing in the section says this."
    applies: Sequence[str] = ("",)
    exempt: str = "The data is not reduced to components."
    broken: Sequence[str] = ()
    breach: str = ""
    unsure: Sequence[str] = ()
    question: str = "Does this meet the criterion?"

    def judge(self, facts: Facts) -> Verdict:
        if fact := facts.evidence(self.broken):
            return fact.verdict("missed", self.breach)
        if fact := facts.evidence(self.met):
            return fact.verdict("met")
        if not facts.hold(self.applies):
            return Verdict("not-applicable", self.exempt)
        topic = condition(self.met[0]).needed[0][0].partition(":")[0]
        if denial := facts.first(f"{topic}:denied"):
            return denial.verdict("missed", self.absent)
        if fact := facts.evidence([f"{topic}:doubtful", *self.unsure]):
            return fact.verdict("unsure", self.question)
        return Verdict("missed", self.absent)


@cache
def shipped_rules() -> dict[str, Rule]:
    text = (files("kddreport.templates") / "grading/rules.toml").read_text("utf-8")
    return {code: Rule(**values) for code, values in tomllib.loads(text).items()}
