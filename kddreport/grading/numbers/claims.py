"""The figures that a report states about its components, and whether they can all be true."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from kddreport.grading import cues
from kddreport.grading.facts import Facts
from kddreport.grading.statements import Statement
from kddreport.grading.verdict import Verdict

_SHARE = r"(?<![\d.,])(\d{1,3}(?:[.,](\d{1,6}))?) ?"
_DECIMAL = re.compile(r"(?<![\d.,])\d{1,4}[.,]\d{1,6}(?! ?%|\d)")


@dataclass(frozen=True)
class Claim:
    kind: Literal["share", "total", "threshold"]
    component: int
    """Whose share it is, or how many the total covers; 0 for a threshold."""
    percent: float
    rounding: float
    place: str
    quote: str

    def gap(self, shares: Sequence[float]) -> float:
        """How far, in points, the claim lies from these shares."""
        first = self.component - 1 if self.kind == "share" else 0
        return max(abs(100 * sum(shares[first : self.component]) - self.percent) - self.rounding, 0)


def claims(facts: Facts) -> list[Claim]:
    kept = _kept(facts)
    count = _count(kept.text, facts.cues) if kept else 0
    return [
        claim for fact in facts.on("variance_figure") for claim in _claims(fact.statement, count)
    ]


def _kept(facts: Facts) -> Statement | None:
    """The sentence that says how many components are kept."""
    fact = facts.evidence(["components_kept pca"])
    return fact.statement if fact else None


def _claims(said: Statement, kept: int) -> Iterator[Claim]:
    """Each percentage belongs to what was named since the one before it."""
    text, known = cues.fold(said.text), said.cues
    percents = list(re.finditer(_SHARE + known.pattern("percent_sign").pattern, text))
    waiting: list[int] = []
    named: list[int] = []
    is_score = False
    for n, found in enumerate(percents):
        lead = text[percents[n - 1].end() if n else 0 : found.start()]
        trail = " ".join(text[found.end() :].split(" ")[:2]).partition(",")[0]
        value, count = float(found[1].replace(",", ".")), _count(lead, known)
        fresh = _components(lead, known)
        waiting, named = fresh or waiting, named + fresh
        is_listed = n + 1 < len(percents) and len(text[found.end() : percents[n + 1].start()]) < 7
        figure = (value, 0.5 * 0.1 ** len(found[2] or ""), said.passage.place, said.text)
        # In "an accuracy of 70% (chance: 50%)", the second figure is a score too.
        is_score = bool(known.find("score", lead)) or (is_score and not (fresh or count))
        near = _clause_around(found, known)
        if known.find("target", near):  # "Class explains 60% of PC1's variance, and 1% of PC2's."
            return
        if (is_score or known.find("score", near)) and not known.find("variance", near):
            continue
        said_of_it = lead[-28:] if value % 5 or count or fresh else lead
        if known.find("bound", f"{said_of_it} {trail}") and not found[2]:
            yield Claim("threshold", 0, *figure)
        elif known.find("remainder", f"{lead} {trail}"):
            continue
        elif count > 1 and is_listed and not fresh:
            waiting = named = list(range(1, count + 1))
            yield Claim("share", waiting[0], *figure)
            waiting = waiting[1:]
        elif count > 1 or known.find("cumulative", f"{lead} {trail}") or len(fresh) > 1:
            if len(fresh) > 1 and is_listed:
                yield Claim("share", waiting.pop(0), *figure)
            elif is_listed:
                return
            elif covered := count or _leading(named) or (0 if named else kept):
                yield Claim("total", covered, *figure)
        elif count == 1 and not waiting and said.mentions("kept"):
            yield Claim("total", 1, *figure)
        elif waiting:
            yield Claim("share", waiting.pop(0), *figure)


def _clause_around(found: re.Match[str], known: cues.Cues) -> str:
    divider = rf"[,;:()](?!\d)|{known.pattern('count_break').pattern}"
    before, after = found.string[: found.start()][-30:], found.string[found.end() :][:40]
    return f"{re.split(divider, before)[-1]} {re.split(divider, after)[0]}"


def _leading(components: list[int]) -> int:
    """How many they are, if they are the first few."""
    distinct = sorted(set(components))
    return len(distinct) if distinct == list(range(1, len(distinct) + 1)) else 0


def _count(text: str, known: cues.Cues) -> int:
    """The K of the last "K components"."""
    found = list(known.pattern("k_components").finditer(cues.fold(text)))
    if not found:
        return 0
    # In "2 of the 7 components", they are 2.
    lead = found[-1].string[: found[-1].start()]
    digits = re.search(rf"\d{{1,4}}(?= {known.pattern('count_total').pattern} $)", lead)
    digits = digits or re.search(r"\d{1,4}", found[-1][0])
    return known.rank("number_word", found[-1][0]) or (int(digits[0]) if digits else 1)


def _components(text: str, known: cues.Cues) -> list[int]:
    if _count(text, known) > 1:
        return []
    numbered = re.findall(r"(?<![a-z])(?:pc|cp|componente?|factor) ?(\d{1,2})(?![\d.,]\d|\d)", text)
    ordinals = (known.rank("ordinal", one[0]) for one in known.pattern("ordinal").finditer(text))
    return list(dict.fromkeys(map(int, numbered) if numbered else ordinals))


def settled(stated: Iterable[Claim], kind: str) -> dict[int, Claim]:
    """By component, leaving out any with two values, as when a report compares two runs."""
    grouped = defaultdict(list)
    for claim in stated:
        if claim.kind == kind:
            grouped[claim.component].append(claim)
    return {
        component: min(group, key=lambda claim: claim.rounding)
        for component, group in grouped.items()
        if max(c.percent for c in group) - min(c.percent for c in group) <= 1
    }


def contradiction(facts: Facts, stated: Sequence[Claim]) -> Verdict | None:
    found = [*_arithmetic(stated), *_below_threshold(facts, stated), *_against_kaiser(facts)]
    return next(iter(found), None)


def _arithmetic(stated: Sequence[Claim]) -> Iterator[Verdict]:
    shares, totals = settled(stated, "share"), settled(stated, "total")
    ordered = [shares[number].percent for number in sorted(shares)]
    if ordered != sorted(ordered, reverse=True):
        shares = {}  # Rising shares are running totals, put in other words.
    for total in totals.values():
        parts = [claim for number, claim in shares.items() if number <= total.component]
        added = sum(claim.percent for claim in parts)
        # Twice the rounding, since some people cut digits off instead.
        slack = 2 * sum(claim.rounding for claim in (*parts, total)) + 1e-9
        is_complete = len(parts) == total.component
        if total.percent > 100:
            yield _missed(total, "No components explain more than 100% of the variance.")
        elif added - total.percent > slack or (is_complete and total.percent - added > slack):
            yield _missed(total, f"The shares that it states add up to {added:.1f}%.")
    if (added := sum(claim.percent - claim.rounding for claim in shares.values())) > 100:
        yield _missed(shares[max(shares)], f"The shares add up to over 100% ({added:.0f}%).")


def _below_threshold(facts: Facts, stated: Sequence[Claim]) -> Iterator[Verdict]:
    kept, threshold = _kept(facts), settled(stated, "threshold").get(0)
    if not (kept and threshold) or facts.first("named_rule"):
        return
    total = settled(stated, "total").get(_count(kept.text, facts.cues))
    is_admitted = kept.is_amid("concession")
    if not total or is_admitted or total.percent + total.rounding >= threshold.percent:
        return
    # A lower round figure may be the threshold that the student settled on.
    said = cues.fold(kept.passage.text)
    rounds = (int(one[0][:2]) for one in facts.cues.pattern("round_percent").finditer(said))
    if not any(one < total.percent for one in rounds):
        yield _missed(total, f"That is less than the stated threshold of {threshold.percent:g}%.")


def _against_kaiser(facts: Facts) -> Iterator[Verdict]:
    kept = _kept(facts)
    if not (kept and facts.first("kaiser")) or facts.first("variance_threshold"):
        return
    if kept.is_amid("concession"):
        return
    for said in (fact.statement for fact in facts.on("eigenvalues")):
        opening = facts.cues.find("eigenvalues", said.text)
        listed = _DECIMAL.findall(cues.fold(said.text)[opening.end() :]) if opening else []
        values = [value for one in listed if (value := float(one.replace(",", "."))) != 1]
        if len(values) > 2 and values == sorted(values, reverse=True) and values[0] > 1:
            above, count = sum(value > 1 for value in values), _count(kept.text, facts.cues)
            if above > count or (above < count and above < len(values)):
                yield Verdict(
                    "missed",
                    f"Kaiser's rule keeps {above} of these, not {count}.",
                    said.passage.place,
                    said.text,
                )


def _missed(claim: Claim, reason: str) -> Verdict:
    return Verdict("missed", reason, claim.place, claim.quote)
