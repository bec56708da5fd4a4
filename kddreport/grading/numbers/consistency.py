"""Whether the figures that a report states about its components can all be true."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from kddreport.grading.cues import fold
from kddreport.grading.facts import Facts
from kddreport.grading.numbers.claims import Claim, components_in, read_claims
from kddreport.grading.numbers.tokens import Tokenizer
from kddreport.grading.verdict import Verdict

_DECIMAL = re.compile(r"(?<![\d.,])\d{1,4}[.,]\d{1,6}(?! ?%|\d)")


def stated_shares(facts: Facts) -> tuple[list[Claim], Verdict | None]:
    """The shares and totals of variance, and the first contradiction among the figures."""
    tokenizer, kept = Tokenizer(facts.cues), facts.evidence(["components_kept pca"])
    k = components_in(read_claims(kept.statement.text, "", tokenizer)) if kept else 0
    claims = [
        replace(claim, component=claim.component or k)
        for said in (fact.statement for fact in facts.on("variance_figure"))
        for claim in read_claims(said.text, said.passage.place, tokenizer)
    ]
    found = list(_arithmetic(claims))
    if kept and k and not kept.statement.has("~concession"):
        found += _below_threshold(facts, claims, k, kept.statement.passage.text)
        found += _against_kaiser(facts, k)
    shares = [one for one in claims if one.role in ("share", "total") and one.component]
    return shares, next(iter(found), None)


def _settled(claims: Sequence[Claim], role: str) -> dict[int, Claim]:
    """By component, leaving out any with two values, as when a report compares two runs."""
    own = sorted((one for one in claims if one.role == role), key=lambda one: one.rounding)
    return {
        one.component: one
        for one in reversed(own)
        if all(
            abs(one.value - other.value) <= 1 for other in own if other.component == one.component
        )
    }


def _arithmetic(claims: Sequence[Claim]) -> Iterator[Verdict]:
    shares = [one for _, one in sorted(_settled(claims, "share").items())]
    if shares != sorted(shares, key=lambda one: -one.value):
        shares = []  # Rising shares are running totals, put in other words.
    for covered, total in _settled(claims, "total").items():
        parts = [one for one in shares if one.component <= covered]
        added = sum(one.value for one in parts)
        # Twice the rounding, since some people cut digits off instead.
        slack = 2 * sum(one.rounding for one in (*parts, total)) + 1e-9
        if total.value > 100:
            yield _missed(total, "No components explain more than 100% of the variance.")
        elif added - total.value > slack or (
            len(parts) == covered > 0 and total.value - added > slack
        ):
            yield _missed(total, f"The shares that it states add up to {added:.1f}%.")
    if (added := sum(one.value - one.rounding for one in shares)) > 100:
        yield _missed(shares[-1], f"The shares add up to over 100% ({added:.0f}%).")


def _below_threshold(facts: Facts, claims: Sequence[Claim], k: int, said: str) -> Iterator[Verdict]:
    total, threshold = _settled(claims, "total").get(k), _settled(claims, "threshold").get(k)
    if total and threshold and total.value + total.rounding < threshold.value:
        # A lower round figure may be the threshold that the student settled on.
        rounds = (
            int(one[0][:2]) for one in facts.cues.pattern("round_percent").finditer(fold(said))
        )
        if not (facts.first("named_rule") or any(one < total.value for one in rounds)):
            yield _missed(total, f"That is less than the stated threshold of {threshold.text}%.")


def _against_kaiser(facts: Facts, k: int) -> Iterator[Verdict]:
    for fact in facts.on("eigenvalues") if facts.hold(["kaiser -variance_threshold"]) else ():
        opening = facts.cues.find("eigenvalues", fact.statement.text)
        listed = _DECIMAL.findall(opening.string, opening.end()) if opening else []
        values = [value for one in listed if (value := float(one.replace(",", "."))) != 1]
        above = sum(value > 1 for value in values)
        is_scree = len(values) > 2 and above and values == sorted(values, reverse=True)
        if is_scree and (above > k or above < min(k, len(values))):
            yield fact.verdict("missed", f"Kaiser's rule keeps {above} of these, not {k}.")


def _missed(claim: Claim, reason: str) -> Verdict:
    return Verdict("missed", reason, claim.place, claim.quote)
