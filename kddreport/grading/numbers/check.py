"""The figures that the reader sees, against the data."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import permutations
from typing import TYPE_CHECKING, Any

import kddreport
from kddreport.core.options import Language
from kddreport.core.recipe import Recipe
from kddreport.core.version import SAME_NUMERICS, VERSION
from kddreport.errors import InputError
from kddreport.grading import cues
from kddreport.grading.numbers.recomputed import Recomputed, Shown
from kddreport.grading.numbers.stated import Repeat, Stated
from kddreport.grading.verdict import Status, Verdict

if TYPE_CHECKING:
    from kddreport.api import Report
    from kddreport.grading.numbers.plausibility import Spectra
    from kddreport.tables.source import Data

FEWEST_COMPARED = 5
RUNS_KEPT = 8
POINTS_APART = 2.0
"""How far another split of the same table may move a share."""


class NumberCheck:
    """Holds the grader's tables, and what was computed from them for earlier reports."""

    def __init__(self, data: Sequence["Data"]) -> None:
        self._data = list(data)

    # Made on first use, since a cache cannot be sent to a worker.
    @cached_property
    def _run(self) -> Callable[[Repeat], "Report | None"]:
        return lru_cache(RUNS_KEPT)(self._repeat)

    @cached_property
    def _worded(self) -> Callable[..., tuple[Recomputed, Sequence[float]]]:
        return lru_cache(RUNS_KEPT)(self._word)

    def judge(self, stated: Stated) -> Verdict:
        try:
            return self._against_run(stated) if stated.repeat.line else self._plausible(stated)
        except InputError as error:
            return Verdict("unsure", str(error))

    def _against_run(self, stated: Stated) -> Verdict:
        ours, shares, shown = self._in_its_language(stated)
        found = [(one, one.comparison) for one in shown if one.comparison]
        for one, result in sorted(found, key=lambda each: not each[1].is_verbatim):
            for seen, right in result.differing:
                reason = f"It shows {seen}, where the repeated run gives {right}."
                status: Status = "missed" if result.is_verbatim else "unsure"
                return Verdict(status, reason, one.place, one.text)
        checked = " ".join(one.text for one, _ in found)
        for claim in stated.claims:
            if claim.quote not in checked and claim.kind != "threshold" and claim.gap(shares) > 0.5:
                reason = f"The repeated run does not give {claim.percent:g}%."
                return Verdict("unsure", reason, claim.place, claim.quote)
        if (agreeing := _agreeing(shown)) < FEWEST_COMPARED:
            return Verdict("unsure", "Too little of the wording is left to compare its numbers.")
        if substitute := ours.substitute(shown):
            one, figure = substitute
            reason = f"The repeated run does not give {figure}."
            return Verdict("unsure", reason, one.place, one.text)
        return Verdict("met", f"All {agreeing} numbers compared agree with the repeated run.")

    def _in_its_language(self, stated: Stated) -> tuple[Recomputed, Sequence[float], list[Shown]]:
        """The student's own notes may be in another language than our sentences."""
        tried = []
        for language in cues.likely_languages(stated.text)[:2]:
            ours, shares = self._worded(stated.repeat, language, stated.has_appendix)
            tried.append((ours, shares, shown := ours.compare(stated.visible)))
            if _agreeing(shown) >= FEWEST_COMPARED:
                break
        return max(tried, key=lambda one: _agreeing(one[2]))

    def _word(
        self, repeat: Repeat, language: Language, appendix: bool
    ) -> tuple[Recomputed, Sequence[float]]:
        report = self._run(repeat)
        if report is None:
            raise InputError("No table given with --data has the hash on the repeat line.")
        worded = report.with_options(lang=language, appendix=appendix)
        return Recomputed(worded.documents(), language), report.analysis.pca.shares.tolist()

    def _repeat(self, repeat: Repeat) -> "Report | None":
        recipe = _recipe(repeat)
        if not self._data:
            raise InputError("Give the table with --data to recompute the numbers.")
        options: dict[str, Any] = recipe.options.numeric()
        for data, test in self._pairings(recipe):
            try:
                report = kddreport.build(data, test=test, **options)
            except InputError:
                continue
            if (report.recipe.table, report.recipe.test_table) == (recipe.table, recipe.test_table):
                # The next report is likely to be on the same table.
                self._data.sort(key=lambda one: one is not data and one is not test)
                return report
        return None

    def _pairings(self, recipe: Recipe) -> Iterator[tuple["Data", "Data | None"]]:
        if recipe.test_table:
            return permutations(self._data, 2)
        return ((data, None) for data in self._data)

    def _plausible(self, stated: Stated) -> Verdict:
        """For a report from another tool."""
        if stated.contradiction:
            return stated.contradiction
        figures = [claim for claim in stated.claims if claim.kind != "threshold"]
        if not figures:
            if stated.has_components:
                return Verdict("unsure", "No share of variance was found that could be checked.")
            return Verdict("not-applicable", "It states no figure that can be recomputed.")
        if not self._data:
            return Verdict("unsure", "The shares agree with each other. Give --data to check them.")
        where = (figures[0].place, figures[0].quote)
        for table in self._spectra:
            for shares in table.plausible_shares(stated.text):
                if all(claim.gap(shares) <= POINTS_APART for claim in figures):
                    reason = f"The shares are within {POINTS_APART:g} points of the table's own."
                    return Verdict("met", reason, *where)
        reason = "The shares agree with each other, but no usual PCA of the data gives them."
        return Verdict("unsure", reason, *where)

    @cached_property
    def _spectra(self) -> list["Spectra"]:
        from kddreport.grading.numbers.plausibility import Spectra

        return [spectra for path in self._data if (spectra := Spectra.of(path))]


def _agreeing(shown: Sequence[Shown]) -> int:
    return sum(one.comparison.agreeing for one in shown if one.comparison)


def _recipe(repeat: Repeat) -> Recipe:
    recipe = Recipe.find(repeat.line, repeat.settings)
    if recipe is None:
        raise InputError("The repeat line is incomplete.")
    if recipe.version not in SAME_NUMERICS:
        raise InputError(
            f"It is from kddreport {recipe.version}, whose numbers differ from those of {VERSION}. "
            f"Check it with kddreport {recipe.version} to repeat its run."
        )
    return recipe
