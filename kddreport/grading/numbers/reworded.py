"""The numbers in the student's own words, against the repeated run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from kddreport.grading.cues import Cues
from kddreport.grading.numbers.claims import Claim, read_claims
from kddreport.grading.numbers.figures import Figures
from kddreport.grading.numbers.recomputed import Recomputed, Shown
from kddreport.grading.numbers.tokens import Tokenizer, agree
from kddreport.grading.verdict import Verdict

if TYPE_CHECKING:
    from kddreport.results import Analysis

POINTS_OFF = 0.5
"""Beyond its rounding, a share that is further off than this is wrong."""
_OF_THE_ANALYSIS = "count_topic count_kept dropped test_rows count_rows count_columns"


class Outcome(NamedTuple):
    agrees: bool
    right: str = ""
    """What the run gives for the thing that the number seems to stand for."""
    is_clear: bool = False
    """That it does stand for that."""


def judge_own_words(
    shown: Sequence[Shown], page: Recomputed, run: "Analysis", is_whole: bool
) -> Iterator[Verdict]:
    """A verdict for each number. Beside a whole page of ours, it may be about some other run."""
    cues = page.tokenizer.cues
    own = [one for one in shown if one.own_numbers(in_names=True) and _is_worded(one, cues)]
    figures = Figures(page.printed if own else (), cues)
    read = [_Sentence(one, page.tokenizer, figures, run) for one in own]
    counts = (one for sentence in read for one in sentence.claims if one.unit == "components")
    states_k = is_whole or run.pca.retained in (one.value for one in counts)
    if not is_whole:
        yield from _unread(shown, page, run)
    for sentence in read:
        for claim in sentence.claims:
            # A label may hold any number, but "it drops 7 columns" is no label.
            is_no_label = claim.role and (claim.unit != "percent" or sentence.has("variance"))
            if claim.text not in sentence.said.own_numbers(in_names=bool(is_no_label)):
                continue
            agrees, right, is_clear = sentence.check(claim, states_k)
            seen, where = claim.text + "%" * (claim.unit == "percent"), (claim.place, claim.quote)
            if agrees:
                yield Verdict("met")
            elif right:
                is_firm = is_clear and not (is_whole or claim.is_hedged)
                reason = f"It gives {seen}, where the repeated run gives {right}."
                yield Verdict("missed" if is_firm else "unsure", reason, *where)
            elif is_whole and not claim.role and sentence.is_on_other_matters:
                yield Verdict("not-applicable")
            else:
                yield Verdict("unsure", f"The repeated run has nothing to confirm {seen}.", *where)


def _unread(shown: Sequence[Shown], page: Recomputed, run: "Analysis") -> Iterator[Verdict]:
    """A count may be given without a number, as in "a single component" or "no columns"."""
    find, k = page.tokenizer.cues.find, run.pca.retained
    claims = (claim for one in shown for claim in read_claims(one.text, "", page.tokenizer))
    lacks_k = not any(one.unit == "components" and one.value == k for one in claims)
    drops_several = run.selection and len(run.selection.dropped) > 1
    for one in (one for one in shown if not one.found):
        if not find("count_kept dropped count_cut", one.text):
            continue
        where = one.passage.place, one.text
        if lacks_k and find("count_index", one.text) and not find("count_columns", one.text):
            yield Verdict(
                "unsure", f"The repeated run keeps K = {k}. Is that what it says?", *where
            )
        elif drops_several and find("count_vague", one.text):
            yield Verdict("unsure", "The repeated run drops several columns.", *where)


def _is_worded(said: Shown, cues: Cues) -> bool:
    """A page's number, a date and an axis's ticks are text too, but "K = 3" is a statement."""
    is_stated = {"=", ":"} & set(said.tokens) and cues.find(
        f"{_OF_THE_ANALYSIS} count_k", said.text
    )
    return bool(is_stated) or sum(map(str.isalpha, said.tokens)) > 1


class _Sentence:
    def __init__(
        self, said: Shown, tokenizer: Tokenizer, figures: Figures, run: "Analysis"
    ) -> None:
        self.said, self.cues, self.figures, self.run = said, tokenizer.cues, figures, run
        self.claims = read_claims(said.text, said.passage.place, tokenizer)
        self.kept_share = float(run.pca.cumulative[run.pca.retained - 1])

    def has(self, terms: str, part: str = "") -> bool:
        return bool(self.cues.find(terms, part or self.said.text))

    @property
    def is_on_other_matters(self) -> bool:
        return self.has("count_foreign") or not self.has(_OF_THE_ANALYSIS)

    def check(self, claim: Claim, states_k: bool) -> Outcome:
        if claim.role in ("share", "total"):
            covered = 2 if self._is_of_the_plane(claim) else self.run.pca.retained
            return self._share(replace(claim, component=claim.component or covered))
        if claim.unit == "percent":
            return Outcome(self._other_percent(claim))
        if claim.unit:
            return self._count(claim, states_k)
        is_size = self.has("count_rows dataset") or self.is_on_other_matters
        return Outcome((is_size and claim.value == self.run.data.rows) or self._is_ours(claim))

    def _is_of_the_plane(self, claim: Claim) -> bool:
        return self.has("count_plane", claim.clause) and not self.has("count_kept remainder")

    def _is_ours(self, claim: Claim) -> bool:
        return self.figures.confirm(claim.text, self.said.tokens)

    def _share(self, claim: Claim) -> Outcome:
        pca = self.run.pca
        shares = pca.shares.tolist()
        printed = [round(share, 3) for share in shares]  # The student may have added these up.
        gap = min(map(claim.gap, (shares, printed, pca.axis_shares.tolist())))
        # "Nine components are needed for 95%" names a threshold, which the ninth first passes.
        is_reached = self.has("count_enough") and claim.component in self._reaching(claim)
        is_clear = self._is_plainly_a_share(claim) and claim.component < len(shares)
        right = f"{claim.percent_of(shares):.1f}%"
        return Outcome(gap < 1e-6 or is_reached, right, is_clear and gap > POINTS_OFF)

    def _is_plainly_a_share(self, claim: Claim) -> bool:
        """We may have misread a true figure: a setting, the rest, a total or another's share."""
        pca = self.run.pca
        is_setting = not claim.value % 5 and self.figures.has_percent(claim.text)
        if is_setting or _is_among(claim, pca.shares[claim.component :].sum()):
            return False
        if _is_among(claim, *pca.shares[: pca.retained + 2], *pca.cumulative[: pca.retained]):
            is_running = _is_among(claim, pca.shares[: claim.component].sum())
            return claim.role == "total" or (len(self.claims) == 1 and not is_running)
        return self.has("variance explains cumulative") and not self._is_ours(claim)

    def _other_percent(self, claim: Claim) -> bool:
        """It must be the figure that its sentence speaks of."""
        if claim.role == "threshold" and claim.component:
            total = self.run.pca.shares[: claim.component].sum()
            is_passed = claim.component == self.run.pca.retained and claim.value <= 100 * total
            is_true = _is_among(claim, total) or (is_passed and self.has("bound"))
            return is_true or claim.component in self._reaching(claim)
        if claim.role == "threshold":  # Results have decimals, and settings none.
            return _is_among(claim, self.kept_share) or self.figures.has_percent(claim.text)
        share = 1 - self.kept_share if self.has("remainder") else self.kept_share
        is_of_all = self.has("variance remainder") and not self.has("score target ordinal")
        if is_of_all and self._is_of_the_plane(claim):
            return _is_among(claim, sum(axis.share for axis in self.run.projection.axes))
        if is_of_all and _is_among(claim, share):
            return True
        held_out = self.run.split.test / self.run.data.rows
        parts = {"count_training": 1 - held_out, "test_rows": held_out}
        for text in (claim.clause, self.said.text):
            named = [share for part, share in parts.items() if self.has(part, text)]
            if len(named) == 1 and _is_among(claim, *named):
                return True
        return not named and self._is_ours(claim)

    def _count(self, claim: Claim, states_k: bool) -> Outcome:
        is_total = claim.is_whole_set or self.has("dataset count_topic count_whole", claim.clause)
        if claim.unit == "columns" and not (claim.role or is_total):
            return Outcome(self._is_ours(claim))  # "Thirty columns were useless" is no total.
        values = self._counts(claim.unit, claim.role, claim.clause)
        if (claim.unit, claim.role, claim.value) == ("components", "kept", 2) and not states_k:
            is_plotted = self.has("count_plane", claim.clause)  # It may still be meant as K.
            return Outcome(False, str(values[0]), is_clear=not is_plotted and 2 not in values)
        if claim.value in values or not values:
            return Outcome(claim.value in values)
        # In "PCA turns the columns into components, and I kept 8", either may be meant.
        is_either = self.has("count_columns") and self.has("count_topic")
        units = {claim.unit, *("columns", "components") * is_either}
        is_clear = not any(claim.value in self._counts(unit, claim.role) for unit in units)
        if claim.role:
            # In "this leaves 25 that I throw away", two roles compete for one number.
            is_alone = len(self.claims) == 1 and claim.unit == "components"
            is_torn = is_alone and self.has("count_kept") and self.has("dropped")
            return Outcome(False, str(values[0]), is_clear and not is_torn)
        if claim.unit != "components":
            return Outcome(self._is_ours(claim))
        # Where nothing else on the page is K, a plain count of components is.
        is_k = not (states_k or claim.is_whole_set or self.has("ordinal"))
        return Outcome(False, str(values[0]) * is_k, is_clear)

    def _counts(self, unit: str, role: str, part: str = "") -> list[int]:
        """The values that a count may truly have, by this part of its sentence or by all of it."""
        run, data, used, pca = self.run, self.run.data, self.run.preparation, self.run.pca
        named = [k for rule, k in pca.by_criterion.items() if self.has(f"count_{rule}", part)]
        ks = named if part and named else [pca.retained, *named]
        plane = [2] * self.has("count_plane", part)
        percents = [one for one in self.claims if one.unit == "percent"]
        reaching = [k for one in percents for k in self._reaching(one)]
        # The check of a total covers the number of its components.
        summed = [one.component for one in percents if one.role == "total"]
        dropped = len(run.selection.dropped) if run.selection else 0
        aside = len(data.columns) - bool(data.target) - used.candidates
        kinds = (data.columns, pca.columns, set(pca.sources))
        return {
            ("components", "kept"): ks + plane,
            ("components", "dropped"): [len(pca.shares) - k for k in ks],
            ("components", "enough"): ks + reaching,
            ("components", ""): [*ks, *plane, *reaching, *summed, len(pca.shares)],
            ("columns", "kept"): [used.candidates - dropped],
            ("columns", "dropped"): [dropped, dropped + aside, *[aside] * bool(aside)],
            ("columns", ""): [used.candidates, used.candidates + aside, *map(len, kinds)],
            ("rows", "training"): [run.split.train, used.rows],
            ("rows", "test"): [run.split.test],
            ("rows", ""): [data.rows],
            ("classes", ""): [len(used.classes or ())],
        }.get((unit, role), [])

    def _reaching(self, percent: Claim) -> set[int]:
        """The fewest components that hold it, exactly or when their total is rounded."""
        totals = 100 * self.run.pca.cumulative
        return {int((totals < percent.value - slack).sum()) + 1 for slack in (0, POINTS_OFF)}


def _is_among(percent: Claim, *shares: float) -> bool:
    return any(agree(percent.text, f"{100 * one:.4f}") for one in shares)
