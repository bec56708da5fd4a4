"""The numbers in the student's own words, against the repeated run."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from kddreport.grading.cues import Cues
from kddreport.grading.numbers.claims import Claim
from kddreport.grading.numbers.counts import Count, counts
from kddreport.grading.numbers.recomputed import Recomputed, Shown
from kddreport.grading.numbers.tokens import agree
from kddreport.grading.verdict import Verdict

if TYPE_CHECKING:
    from kddreport.results import Analysis

_RULES = {
    "cumulative": "count_cumulative",
    "kaiser": "count_kaiser",
    "elbow": "count_elbow",
    "parallel": "count_parallel",
}
POINTS_OFF = 0.5
"""Beyond its rounding, a share that is further off than this is wrong."""
Outcome = tuple[bool, str | None]
"""Whether a number agrees with the run, and the right one if it is clear what was meant."""


def judge_own_words(
    own: Sequence[Shown], claims: Sequence[Claim], page: Recomputed, run: "Analysis", is_whole: bool
) -> Iterator[Verdict]:
    """A verdict for each number. Beside a whole page of ours, it may be about some other run."""
    cues = page.tokenizer.cues
    for said in own:
        text = page.tokenizer.plain(said.text)
        shares = {c.percent: c for c in claims if c.quote == said.text and c.kind != "threshold"}
        for count in counts(text, cues):
            # A label may hold any number, but "it drops 7 columns" is no label.
            if count.text not in said.own_numbers(in_names=bool(count.role)):
                continue
            claim = shares.get(_value(count)) if count.is_percent else None
            if claim:
                agrees, right = _check_share(claim, text, run, cues)
                # One of the page's other percentages may only have been taken for a share.
                is_other = count.text in page.numbers(True) and not _is_a_share(count.text, run)
                if is_other and not agrees:
                    agrees, right = _subject(text, cues) != "variance", None
            elif count.is_percent:
                agrees, right = _check_percent(count, text, page, run)
            elif count.unit:
                agrees, right = _check_count(count, text, run, cues)
                agrees = agrees or (not count.role and page.has_beside(count.text, said, True))
            else:
                agrees, right = _is_given(count, said, page), None
            shown = f"{count.text}{'%' * count.is_percent}"
            if agrees:
                yield Verdict("met")
            elif right:
                reason = f"It gives {shown}, where the repeated run gives {right}."
                is_firm = not (is_whole or count.is_hedged)
                yield Verdict("missed" if is_firm else "unsure", reason, said.place, said.text)
            elif is_whole and not (count.role or cues.find("count_topic", text)):
                yield Verdict("not-applicable")
            else:
                reason = f"The repeated run has nothing to confirm {shown}."
                yield Verdict("unsure", reason, said.place, said.text)


def _value(count: Count) -> float:
    return float(re.sub(r"[.,](?=.*[.,])", "", count.text).replace(",", "."))


def _check_share(claim: Claim, sentence: str, run: "Analysis", cues: Cues) -> Outcome:
    shares = run.pca.shares.tolist()
    printed = [round(share, 3) for share in shares]  # The student may have added these up.
    gap = min(map(claim.gap, (shares, printed, run.pca.axis_shares.tolist())))
    right = sum(shares[claim.component - 1 if claim.kind == "share" else 0 : claim.component])
    # "Nine components are needed for 95%" names a threshold, which the ninth is the first to pass.
    if cues.find("count_enough", sentence) and _reaching(claim.percent, run) == claim.component:
        return True, None
    # A true share that seems to be given to the wrong component may have been misread by us.
    is_anothers = claim.kind == "share" and _is_a_share(f"{claim.percent:g}", run)
    is_unclear = gap <= POINTS_OFF or is_anothers or claim.component >= len(shares)
    return gap < 1e-6, None if is_unclear else f"{right:.1%}"


def _check_count(count: Count, sentence: str, run: "Analysis", cues: Cues) -> Outcome:
    value, values = int(re.sub(r"\D", "", count.text)), _right_counts(count, sentence, run, cues)
    # In "PCA turns the columns into components, and I kept 8", either may be meant.
    units = (replace(count, unit=unit) for unit in ("columns", "components"))
    names_both = cues.find("count_columns", sentence) and cues.find("count_topic", sentence)
    is_unclear = names_both and any(value in _right_counts(c, sentence, run, cues) for c in units)
    return value in values, str(values[0]) if values and count.role and not is_unclear else None


def _reaching(percent: float, run: "Analysis") -> int:
    return int((100 * run.pca.cumulative < percent - POINTS_OFF).sum()) + 1


def _right_counts(count: Count, sentence: str, run: "Analysis", cues: Cues) -> list[int]:
    """The values that it may truly have, the plainest first."""
    data, used, pca = run.data, run.preparation, run.pca
    if count.unit == "components":
        rules = [k for rule, k in pca.by_criterion.items() if cues.find(_RULES[rule], sentence)]
        if count.role == "dropped":
            return [len(pca.shares) - k for k in (pca.retained, *rules)]
        if count.role == "kept":
            return [pca.retained, *rules, *[2] * bool(cues.find("count_plane", sentence))]
        percents = [_value(one) for one in counts(sentence, cues) if one.is_percent]
        reaching = [_reaching(one, run) for one in percents]
        totals = (
            [] if count.role else [len(pca.shares), *[2] * bool(cues.find("count_plane", sentence))]
        )
        return [pca.retained, *rules, *reaching, *totals]
    if count.unit == "columns":
        dropped = len(run.selection.dropped) if run.selection else 0
        aside = len(data.columns) - bool(data.target) - used.candidates
        kinds = (used.measures, used.flags, used.categories, pca.columns, set(pca.sources))
        by_role = {
            "dropped": [dropped, dropped + aside, aside],
            "kept": [used.candidates - dropped],
            "": [used.candidates, len(data.columns), used.candidates + aside, *map(len, kinds)],
        }
        return by_role.get(count.role, []) if count.role else sum(by_role.values(), [])  # noqa: RUF017
    if count.unit == "rows":
        training, test = [run.split.train, used.rows], [run.split.test]
        by_role = {"training": training, "test": test, "": [data.rows, *training, *test]}
        return by_role.get(count.role, [])
    return [len(used.classes or ())] if not count.role else []


def _check_percent(count: Count, sentence: str, page: Recomputed, run: "Analysis") -> Outcome:
    """One that names no component must be a figure of the kind that its sentence speaks of."""
    cues, percent = page.tokenizer.cues, count.text
    held_out = run.split.test / run.data.rows
    parts = {"count_training": 1 - held_out, "count_test": held_out}
    subject = _subject(sentence, cues)
    if subject == "variance":
        # Results have decimals, so a whole number of ours is a setting, such as the threshold.
        is_setting = percent.isdigit() and percent in page.numbers(True)
        return (True, None) if is_setting else _check_variance(count, sentence, run, cues)
    if _is_among(percent, *parts.values()):
        named = [share for part, share in parts.items() if cues.find(part, sentence)]
        is_alone = sum(one.is_percent for one in counts(sentence, cues)) == 1
        if named and is_alone:
            return _is_among(percent, *named), None
        if subject != "score" or named:
            return True, None
    is_share = subject != "score" and _is_a_share(percent, run)
    return is_share or _is_other_percent(percent, page, run), None


def _check_variance(count: Count, sentence: str, run: "Analysis", cues: Cues) -> Outcome:
    kept = run.pca.cumulative[run.pca.retained - 1]
    if _is_among(count.text, kept, 1 - kept):
        return True, None
    is_of_kept = cues.find("count_kept", sentence) and cues.find("count_components", sentence)
    if len(list(counts(sentence, cues))) > 1 or cues.find("remainder ordinal", sentence):
        return _is_a_share(count.text, run), None
    if is_of_kept and not cues.find("bound count_plane count_index", sentence):
        return False, f"{kept:.1%}"
    is_total = is_of_kept or cues.find("cumulative", sentence)
    return _is_a_share(count.text, run) and not is_total, None


def _subject(sentence: str, cues: Cues) -> str:
    """What its percentages measure, if it speaks of one thing only."""
    named = [term for term in ("variance", "score", "target") if cues.find(term, sentence)]
    return named[0] if len(named) == 1 else ""


def _is_given(count: Count, said: Shown, page: Recomputed) -> bool:
    """A figure is known by its digits. A small whole number also needs a word of ours beside it."""
    if count.text.isdigit() and len(count.text) < 3:
        return page.has_beside(count.text, said)
    return any(agree(count.text, one) for one in page.numbers(False))


def _is_other_percent(percent: str, page: Recomputed, run: "Analysis") -> bool:
    return any(agree(percent, one) and not _is_a_share(one, run) for one in page.numbers(True))


def _is_a_share(percent: str, run: "Analysis") -> bool:
    """Of one of the first components, of the kept ones together, or of the rest."""
    kept = run.pca.cumulative[run.pca.retained - 1]
    return _is_among(percent, *run.pca.shares[: run.pca.retained + 2], kept, 1 - kept)


def _is_among(percent: str, *shares: float) -> bool:
    return any(agree(percent, f"{100 * one:.4f}") for one in shares)
