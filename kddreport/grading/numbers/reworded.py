"""The numbers in the student's own words, against the repeated run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING

from kddreport.grading.numbers.claims import Claim, read_claims
from kddreport.grading.numbers.recomputed import Recomputed, Shown
from kddreport.grading.numbers.tokens import agree
from kddreport.grading.verdict import Verdict

if TYPE_CHECKING:
    from kddreport.results import Analysis

POINTS_OFF = 0.5
"""Beyond its rounding, a share that is further off than this is wrong."""
Outcome = tuple[bool, str | None]
"""Whether a number agrees with the run, and the right one if it is clear what was meant."""


def judge_own_words(
    own: Sequence[Shown], page: Recomputed, run: "Analysis", is_whole: bool
) -> Iterator[Verdict]:
    """A verdict for each number. Beside a whole page of ours, it may be about some other run."""
    read = [
        _Sentence(s, read_claims(s.text, s.passage.place, page.tokenizer), page, run) for s in own
    ]
    counts = (one for sentence in read for one in sentence.claims if one.unit == "components")
    states_k = is_whole or run.pca.retained in (one.value for one in counts)
    for sentence in read:
        for claim in sentence.claims:
            # A label may hold any number, but "it drops 7 columns" is no label.
            if claim.text not in sentence.said.own_numbers(in_names=bool(claim.role)):
                continue
            agrees, right = sentence.check(claim, states_k)
            shown, where = claim.text + "%" * (claim.unit == "percent"), (claim.place, claim.quote)
            if agrees:
                yield Verdict("met")
            elif right:
                reason = f"It gives {shown}, where the repeated run gives {right}."
                yield Verdict("unsure" if is_whole or claim.is_hedged else "missed", reason, *where)
            elif is_whole and not (claim.role or sentence.has("count_topic")):
                yield Verdict("not-applicable")
            else:
                yield Verdict("unsure", f"The repeated run has nothing to confirm {shown}.", *where)


@dataclass(frozen=True)
class _Sentence:
    said: Shown
    claims: list[Claim]
    page: Recomputed
    run: "Analysis"

    def has(self, terms: str) -> bool:
        return bool(self.page.tokenizer.cues.find(terms, self.said.text))

    def check(self, claim: Claim, states_k: bool) -> Outcome:
        if claim.role in ("share", "total"):
            return self._share(replace(claim, component=claim.component or self.run.pca.retained))
        if claim.unit == "percent":
            return self._other_percent(claim), None
        if claim.unit:
            return self._count(claim, states_k)
        # A figure is known by its digits. A small whole number also needs our word beside it.
        if claim.text.isdigit() and len(claim.text) < 3:
            return self.page.has_beside(claim.text, self.said), None
        is_ratio = self.has("variance") and self._is_a_share(claim.text, 1)
        return is_ratio or any(agree(claim.text, one) for one in self.page.numbers(False)), None

    def _share(self, claim: Claim) -> Outcome:
        pca = self.run.pca
        shares = pca.shares.tolist()
        printed = [round(share, 3) for share in shares]  # The student may have added these up.
        gap = min(map(claim.gap, (shares, printed, pca.axis_shares.tolist())))
        # "Nine components are needed for 95%" names a threshold, which the ninth first passes.
        is_reached = self.has("count_enough") and self._reaching(claim) == claim.component
        # We may have misread a true figure, which belongs to another component or to no share.
        is_a_share, is_on_page = self._is_a_share(claim.text), claim.text in self.page.numbers(True)
        is_anothers = claim.role == "share" if is_a_share else is_on_page
        is_unclear = gap <= POINTS_OFF or is_anothers or claim.component >= len(shares)
        agrees = (
            gap < 1e-6 or is_reached or (is_on_page and is_unclear and not self.has("variance"))
        )
        return agrees, None if is_unclear else f"{claim.percent_of(shares):.1f}%"

    def _other_percent(self, claim: Claim) -> bool:
        """It must be a figure of the kind that its sentence speaks of."""
        is_a_share = self._is_a_share(claim.text)
        is_on_page = any(agree(claim.text, one) for one in self.page.numbers(True))
        held_out = 100 * self.run.split.test / self.run.data.rows
        parts = {"count_training": 100 - held_out, "count_test": held_out}
        if claim.role == "threshold":  # Results have decimals, and settings none.
            return is_a_share or claim.text in self.page.numbers(True)
        if self.has("variance") and not self.has("score target"):
            return is_a_share
        if found := [part for part, share in parts.items() if agree(claim.text, f"{share:.4f}")]:
            is_alone = sum(one.unit == "percent" for one in self.claims) == 1
            if self.has(" ".join(parts)):
                return self.has(" ".join(found)) or not is_alone
            return claim.role != "score" or is_on_page
        return claim.role != "score" if is_a_share else is_on_page

    def _count(self, claim: Claim, states_k: bool) -> Outcome:
        values = self._counts(claim.unit, claim.role)
        if claim.value in values:
            return True, None
        if not claim.role:
            # Where nothing else on the page is K, a plain count of components is.
            is_k = claim.unit == "components" and not (states_k or claim.is_whole_set)
            is_k = is_k and not self.has("ordinal")
            return self.page.has_beside(claim.text, self.said, True), str(values[0]) * is_k
        # In "PCA turns the columns into components, and I kept 8", either may be meant.
        either = (*self._counts("columns", claim.role), *self._counts("components", claim.role))
        is_unclear = self.has("count_columns") and self.has("count_topic") and claim.value in either
        return False, str(values[0]) if values and not is_unclear else None

    def _counts(self, unit: str, role: str) -> list[int]:
        """The values that a count may truly have, the plainest first."""
        run, data, used, pca = self.run, self.run.data, self.run.preparation, self.run.pca
        named = (k for rule, k in pca.by_criterion.items() if self.has(f"count_{rule}"))
        ks, plane = [pca.retained, *named], [2] * self.has("count_plane")
        reaching = [self._reaching(one) for one in self.claims if one.unit == "percent"]
        dropped = len(run.selection.dropped) if run.selection else 0
        aside = len(data.columns) - bool(data.target) - used.candidates
        kinds = (data.columns, used.measures, used.flags, used.categories, pca.columns)
        by_role = {
            "components": {
                "kept": ks + plane,
                "dropped": [len(pca.shares) - k for k in ks],
                "enough": ks + reaching,
                "": [len(pca.shares)],
            },
            "columns": {
                "kept": [used.candidates - dropped],
                "dropped": [dropped, dropped + aside, aside],
                "": [
                    used.candidates,
                    used.candidates + aside,
                    *map(len, (*kinds, set(pca.sources))),
                ],
            },
            "rows": {
                "training": [run.split.train, used.rows],
                "test": [run.split.test],
                "": [data.rows],
            },
            "classes": {"": [len(used.classes or ())]},
        }[unit]
        return by_role.get(role, []) if role else list(chain(*by_role.values()))

    def _reaching(self, percent: Claim) -> int:
        return int((100 * self.run.pca.cumulative < percent.value - POINTS_OFF).sum()) + 1

    def _is_a_share(self, number: str, whole: int = 100) -> bool:
        """Of one of the first components, of the kept ones together, or of the rest."""
        pca = self.run.pca
        kept = pca.cumulative[pca.retained - 1]
        shares = (*pca.shares[: pca.retained + 2], kept, 1 - kept)
        return any(agree(number, f"{whole * one:.4f}") for one in shares)
