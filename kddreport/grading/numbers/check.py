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
from kddreport.grading.numbers.recomputed import Recomputed, Shown
from kddreport.grading.numbers.reworded import judge_own_words
from kddreport.grading.numbers.stated import Repeat, Stated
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
Build = Callable[[], "Report | None"]


class NumberCheck:
    """Holds the grader's tables, and what was computed from them for earlier reports."""

    def __init__(self, data: Sequence["Data"]) -> None:
        self._data = list(data)
        self._unrepeatable: dict[Repeat, str] = {}

    @lru_cache(RUNS_KEPT)  # noqa: B019
    def _worded(self, repeat: Repeat, lang: str, appendix: bool) -> Recomputed:
        run = self._run(repeat).with_options(lang=lang, appendix=appendix)
        return Recomputed(run.documents(), lang)

    @cached_property
    def _spectra(self) -> list["Spectra"]:
        from kddreport.grading.numbers.plausibility import Spectra

        return [spectra for path in self._data if (spectra := Spectra.of(path))]

    def judge(self, stated: Stated) -> Verdict:
        if not stated.repeat.line:
            return stated.contradiction or self._plausible(stated)
        if stated.repeat not in self._unrepeatable:
            try:
                return self._compared(stated)
            except InputError as error:
                self._unrepeatable[stated.repeat] = str(error)
        return Verdict("unsure", self._unrepeatable[stated.repeat])

    def _compared(self, stated: Stated) -> Verdict:
        # The student's own notes may be in another language than our sentences.
        likeliest, other = cues.likely_languages(stated.text)[:2]
        page, shown, is_whole = self._aligned(stated, likeliest)
        if _agreeing(shown) < FEWEST_COMPARED <= _agreeing(self._aligned(stated, other)[1]):
            page, shown, is_whole = self._aligned(stated, other)
        own = [one for one in shown if one.passage in stated.visible]
        run = self._run(stated.repeat).analysis
        return _overall(shown, judge_own_words(own, page, run, is_whole))

    def _aligned(self, stated: Stated, lang: str) -> tuple[Recomputed, list[Shown], bool]:
        """The full appendix takes seconds, so it is made only for numbers that need it."""
        for appendix in (False, True):
            page = self._worded(stated.repeat, lang, appendix)
            shown, is_whole = page.compare(stated.visible + stated.appendix)
            appended = (one for one in shown if one.passage in stated.appendix)
            if not any(one.own_numbers(in_names=False) for one in appended):
                break
        return page, shown, is_whole

    @lru_cache(RUNS_KEPT)  # noqa: B019
    def _run(self, repeat: Repeat) -> "Report":
        recipe = _recipe(repeat)
        if not self._data:
            raise InputError("Give the table with --data to recompute the numbers.")
        refusal, hashes = "", (recipe.table, recipe.test_table)
        for tables, build in self._attempts(recipe):
            try:
                run = build()
            except InputError as error:
                refusal = refusal or f" One could not be run with its settings: {error.with_flags}"
                continue
            if run and (run.recipe.table, run.recipe.test_table) == hashes:
                # The next report is likely to be on the same table.
                self._data.sort(key=lambda one: id(one) not in map(id, tables))
                return run
        raise InputError(f"No table given with --data gave the hash on the repeat line.{refusal}")

    def _attempts(self, recipe: Recipe) -> Iterator[tuple[Sequence["Data"], Build]]:
        """The tables as they are, then each as an exported one."""
        for tables in permutations(self._data, 2 if recipe.test_table else 1):
            test = tables[1] if recipe.test_table else None
            yield tables, partial(kddreport.build, tables[0], test=test, **recipe.options.numeric())
        from kddreport.grading.numbers.saved_table import rebuilt

        yield from (([data], partial(rebuilt, data, recipe)) for data in self._data)

    def _plausible(self, stated: Stated) -> Verdict:
        """For a report from another tool."""
        if not stated.shares:
            if stated.has_components:
                return Verdict("unsure", "No share of variance was found that could be checked.")
            return Verdict("not-applicable", "It states no figure that can be recomputed.")
        if not self._data:
            return Verdict("unsure", "The shares agree with each other. Give --data to check them.")
        where = (stated.shares[0].place, stated.shares[0].quote)
        spectra = (one for table in self._spectra for one in table.plausible_shares(stated.text))
        if not any(all(one.gap(its) <= POINTS_APART for one in stated.shares) for its in spectra):
            reason = "The shares agree with each other, but no usual PCA of the data gives them."
            return Verdict("unsure", reason, *where)
        reason = f"The shares are within {POINTS_APART:g} points of the table's own."
        if owed := stated.unconfirmable:
            reason += f" Its {owed.text} cannot be recomputed."
            return Verdict("unsure", reason, owed.place, owed.quote)
        return Verdict("met", f"{reason} No other number was compared.", *where)


def _overall(shown: Sequence[Shown], of_own_words: Iterator[Verdict]) -> Verdict:
    verdicts = [
        Verdict(
            "missed" if one.found.is_certain else "unsure",
            f"It shows {seen}, where the repeated run gives {right}.",
            one.passage.place,
            one.text,
        )
        for one in shown
        if one.found
        for seen, right in one.found.differing
    ]
    verdicts += of_own_words
    statuses = [one.status for one in verdicts]
    for status in ("missed", "unsure"):
        if status in statuses:
            return verdicts[statuses.index(status)]
    if not (agreeing := _agreeing(shown) + statuses.count("met")):
        return Verdict("unsure", "It has no number that could be compared.")
    reason = f"All {agreeing} numbers of the analysis agree with its repeat."
    if added := statuses.count("not-applicable"):
        reason += f" Added numbers on other matters, which were not compared: {added}."
    return Verdict("met", reason)


def _agreeing(shown: Sequence[Shown]) -> int:
    return sum(one.found.agreeing for one in shown if one.found)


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
