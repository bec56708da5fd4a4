"""Find the part of a report that is marked: Step 4, or else where it carries out PCA."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from kddreport.errors import InputError
from kddreport.grading import cues
from kddreport.grading.criteria.length import pages
from kddreport.grading.passages import Passage
from kddreport.grading.section.by_content import stretches
from kddreport.grading.section.by_heading import step_four, titled
from kddreport.grading.section.outline import Heading, outline, substance

FoundBy = Literal["grader", "heading", "content", "guess", "nothing"]

ABOUT_A_PAGE = 700
"""In words."""
LONGEST_UNTITLED = 4
"""In pages. A file this short, in which no section is found, is marked as a whole."""
FEWEST_POINTS = 6
"""Of a stretch on PCA that is surely the section. Half will do if there is no other choice."""
_RANGE = re.compile(
    r"(?:(page|cell|line)s? ?|pp?\.? ?)?(\d{1,6})(?: ?(?:-|to) ?(?:\1 )?(\d{1,6}))?"
)


@dataclass(frozen=True)
class Section:
    passages: tuple[Passage, ...]
    """With the headings that were typed as ordinary text marked as headings."""
    found_by: FoundBy
    """If by nothing, the passages are the whole file."""
    before: tuple[Passage, ...] = ()
    after: tuple[Passage, ...] = ()
    is_step: bool = False
    """It is Step 4 of the nine, which is judged apart from the steps before it."""
    is_on_pca: bool = False
    """The report has a part on PCA instead, whichever pages the grader names."""
    stretches: tuple[tuple[Passage, ...], ...] = ()
    """All that is marked, in order: the passages, and any other results of the PCA."""

    @property
    def is_found(self) -> bool:
        return self.found_by in ("grader", "heading", "content")

    @property
    def appendix(self) -> tuple[Passage, ...]:
        title = self.after[0].text[:100] if self.is_step and self.after else ""
        return self.after if cues.of_all_languages().find("appendix_title", title) else ()

    @property
    def whereabouts(self) -> str:
        ends = ((one[0].place, one[-1].place) for one in self.stretches)
        places = " and ".join(dict.fromkeys(" to ".join(dict.fromkeys(one)) for one in ends))
        how = {
            "grader": " (named by the grader)",
            "content": " (found by its content)",
            "guess": " (a guess)",
            "nothing": " (the whole file)",
        }
        return places + how.get(self.found_by, "")


def find_section(passages: Sequence[Passage], named: str = "") -> Section:
    """`named` is the grader's choice: "12-14", "cells 3-9", "lines 40-90" or a heading's words."""
    passages = _without_running_heads(passages)
    headings = outline(passages)
    found_by, (extent, *others) = _choose(passages, headings)
    is_step, is_on_pca = found_by == "heading", found_by == "content"
    if named:
        found_by, extent, others = "grader", _named(passages, headings, named), []
    marked = _with_headings(passages, headings)
    section = marked[extent.start : extent.stop]
    parts = tuple(marked[one.start : one.stop] for one in sorted([extent, *others], key=min))
    before, after = marked[: extent.start], marked[extent.stop :]
    return Section(section, found_by, before, after, is_step, is_on_pca, parts)


def _choose(
    passages: Sequence[Passage], headings: Sequence[Heading]
) -> tuple[FoundBy, list[range]]:
    step, is_sure = step_four(passages, headings)
    if is_sure:
        return "heading", [step]
    is_long = pages(passages)[0] > LONGEST_UNTITLED
    is_report = is_long or sum(map(substance, passages)) > ABOUT_A_PAGE
    is_report |= len({one.page for one in passages}) > LONGEST_UNTITLED
    for best, *others in filter(None, [stretches(passages, headings)]):
        is_elsewhere = step and best.extent.stop > step.stop
        if best.points >= FEWEST_POINTS / (1 if step else 2) and (is_report or is_elsewhere):
            return "content", [best.extent, *(one.extent for one in others if one.has_result)]
    if step:
        return "heading", [step]
    guesses = stretches(passages, headings, "selector transformation") if is_long else []
    likeliest = [one.extent for one in guesses if one.points >= FEWEST_POINTS][:1]
    return "guess" if is_long else "nothing", likeliest or [range(len(passages))]


def _without_running_heads(passages: Sequence[Passage]) -> list[Passage]:
    """Text copied from a PDF keeps the title, in capitals, of a step that starts further down."""

    def is_echo(n: int) -> bool:
        text, below = passages[n].text, passages[n + 1 : n + 20]
        return text.isupper() and any(one.text.upper() == text != one.text for one in below)

    return [passage for n, passage in enumerate(passages) if not is_echo(n)]


def _with_headings(passages: Sequence[Passage], headings: Sequence[Heading]) -> tuple[Passage, ...]:
    typed = {
        one.position
        for one in headings
        if not one.runs_on and (one.topic or (len(one.number) > 1 and not one.is_stray))
    }
    return tuple(replace(p, kind="heading") if n in typed else p for n, p in enumerate(passages))


def _named(passages: Sequence[Passage], headings: Sequence[Heading], named: str) -> range:
    wanted = " ".join(cues.fold(named).split())
    span = _RANGE.fullmatch(wanted)
    if not span:
        if extent := titled(passages, headings, wanted):
            return extent
        raise InputError(f"It has no heading “{named}”. Name another, or pages such as 12-14.")
    places = [one.place.partition(" ") for one in passages]
    unit, first, last = span[1] or places[0][0], int(span[2]), int(span[3] or span[2])
    inside = [
        n
        for n, (its_unit, _, number) in enumerate(places)
        if its_unit == unit and number.isdecimal() and first <= int(number) <= last
    ]
    if not inside:
        raise InputError(
            f"It has nothing at “{named}”: it runs from {passages[0].place} to "
            f"{passages[-1].place}. Name a part of that, or the words of a heading."
        )
    return range(inside[0], inside[-1] + 1)
