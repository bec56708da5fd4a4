"""The figures that the reader sees, against the data."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from itertools import permutations
from typing import TYPE_CHECKING

import kddreport
from kddreport.core.recipe import Recipe
from kddreport.core.version import SAME_NUMERICS, VERSION
from kddreport.errors import InputError
from kddreport.grading import cues
from kddreport.grading.numbers.counts import counts
from kddreport.grading.numbers.recomputed import Recomputed, Shown
from kddreport.grading.numbers.reworded import judge_own_words
from kddreport.grading.numbers.stated import Repeat, Stated
from kddreport.grading.numbers.tokens import Tokenizer
from kddreport.grading.statements import sentences
from kddreport.grading.verdict import Verdict

if TYPE_CHECKING:
    from kddreport.api import Report
    from kddreport.grading.numbers.plausibility import Spectra
    from kddreport.tables.source import Data

FEWEST_COMPARED = 5
"""Of the numbers in our sentences, for the report to be in their language."""
RUNS_KEPT = 8
POINTS_APART = 2.0
"""How far another split of the same table may move a share."""


class NumberCheck:
    """Holds the grader's tables, and what was computed from them for earlier reports."""

    def __init__(self, data: Sequence["Data"]) -> None:
        self._data = list(data)
        self._unrepeatable: dict[Repeat, str] = {}

    # Made on first use, since a cache cannot be sent to a worker.
    @cached_property
    def _run(self) -> Callable[[Repeat], "Report"]:
        return lru_cache(RUNS_KEPT)(self._repeat)

    @cached_property
    def _worded(self) -> Callable[[Repeat, str, bool], Recomputed]:
        return lru_cache(RUNS_KEPT)(self._word)

    def judge(self, stated: Stated) -> Verdict:
        if not stated.repeat.line:
            return self._plausible(stated)
        if stated.repeat not in self._unrepeatable:
            try:
                return self._against_run(stated)
            except InputError as error:
                self._unrepeatable[stated.repeat] = str(error)
        return Verdict("unsure", self._unrepeatable[stated.repeat])

    def _against_run(self, stated: Stated) -> Verdict:
        report = self._run(stated.repeat)
        page, shown = self._in_its_language(stated)
        everywhere = [*shown, *page.compare(stated.appendix)]
        verdicts = [verdict for one in everywhere for verdict in _of_our_words(one)]
        # A page's number, a date and an axis's ticks are text too, but have no words around them.
        own = [
            s
            for s in shown
            if s.own_numbers(in_names=True) and sum(map(str.isalpha, s.phrase.tokens)) > 1
        ]
        if own:
            is_whole = page.is_whole(everywhere)
            verdicts += judge_own_words(own, stated.claims, page, report.analysis, is_whole)
        for status in ("missed", "unsure"):
            if gravest := next((one for one in verdicts if one.status == status), None):
                return gravest
        agreeing = _agreeing(everywhere) + sum(one.status == "met" for one in verdicts)
        if not agreeing:
            return Verdict("unsure", "It has no number that could be compared.")
        added = sum(one.status == "not-applicable" for one in verdicts)
        other = (
            f" Added numbers on other matters, which were not compared: {added}." if added else ""
        )
        return Verdict(
            "met", f"All {agreeing} numbers of the analysis agree with its repeat.{other}"
        )

    def _in_its_language(self, stated: Stated) -> tuple[Recomputed, list[Shown]]:
        """The student's own notes may be in another language than our sentences."""
        tried = []
        for language in cues.likely_languages(stated.text)[:2]:
            page = self._worded(stated.repeat, language, bool(stated.appendix))
            tried.append((page, shown := page.compare(stated.visible)))
            if _agreeing(shown) >= FEWEST_COMPARED:
                return tried[-1]
        return tried[0]

    def _word(self, repeat: Repeat, language: str, appendix: bool) -> Recomputed:
        worded = self._run(repeat).with_options(lang=language, appendix=appendix)
        return Recomputed(worded.documents(), language)

    def _repeat(self, repeat: Repeat) -> "Report":
        recipe = _recipe(repeat)
        if not self._data:
            raise InputError("Give the table with --data to recompute the numbers.")
        refusal = ""
        for data, test, build in self._attempts(recipe):
            try:
                report = build()
            except InputError as error:
                refusal = refusal or f" One could not be run with its settings: {error.with_flags}"
                continue
            hashes = report and (report.recipe.table, report.recipe.test_table)
            if report and hashes == (recipe.table, recipe.test_table):
                # The next report is likely to be on the same table.
                self._data.sort(key=lambda one: one is not data and one is not test)
                return report
        raise InputError(f"No table given with --data gave the hash on the repeat line.{refusal}")

    def _attempts(
        self, recipe: Recipe
    ) -> Iterator[tuple["Data", "Data | None", Callable[[], "Report | None"]]]:
        """The tables as they are, then each as an exported one."""
        from kddreport.grading.numbers.saved_table import rebuilt

        for data, test in self._pairings(recipe):
            yield data, test, partial(kddreport.build, data, test=test, **recipe.options.numeric())
        for data in self._data:
            yield data, None, partial(rebuilt, data, recipe)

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
                    return _uncompared(stated, reason) or Verdict("met", reason, *where)
        reason = "The shares agree with each other, but no usual PCA of the data gives them."
        return Verdict("unsure", reason, *where)

    @cached_property
    def _spectra(self) -> list["Spectra"]:
        from kddreport.grading.numbers.plausibility import Spectra

        return [spectra for path in self._data if (spectra := Spectra.of(path))]


def _of_our_words(shown: Shown) -> Iterator[Verdict]:
    found = shown.comparison
    for seen, right in found.differing if found else ():
        reason = f"It shows {seen}, where the repeated run gives {right}."
        is_certain = found and found.is_certain
        yield Verdict("missed" if is_certain else "unsure", reason, shown.place, shown.text)


def _uncompared(stated: Stated, agreement: str) -> Verdict | None:
    """Without its settings, nothing confirms how many columns a selection kept or dropped."""
    tokenizer = Tokenizer(cues.likely_languages(stated.text)[0])
    for passage in stated.visible:
        for said in sentences(passage.text):
            for count in counts(tokenizer.plain(said), tokenizer.cues):
                if count.unit == "columns" and count.role:
                    reason = f"{agreement} Its counts of columns cannot be recomputed."
                    return Verdict("unsure", reason, passage.place, said)
    return None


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
