"""The headings of a report, styled or only typed, and which of the numbered ones are real."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from kddreport.grading import cues
from kddreport.grading.passages import LONGEST_HEADING, Passage, count_words

Topic = Literal["step", "reduce", "project", "appendix", "next", "pca", "other"]
STOCK: tuple[Topic, ...] = ("step", "reduce", "project", "appendix", "next")
"""The titles that the course's template gives, each with a cue of its name."""
OURS = frozenset({"step", "reduce", "project"})
LAST_STEP = 12

_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_CONTENTS_LINE = re.compile(r"(?:\. ?){4}|…{2}|(?:[^\W\d]\)? |[a-z]{4})\d{1,3}$")
_LOWER_CASE_TITLE = re.compile(r"[\d.) ]+[a-z]")


@dataclass(frozen=True)
class Heading:
    position: int
    number: tuple[int, ...]
    topic: Topic | None
    level: float | None
    """None if it is not styled as a heading."""
    runs_on: bool
    """The paragraph's text follows on the same line."""
    is_of_course: bool
    """It has the title that the course's template gives to another step."""
    is_stray: bool = False
    """Its number breaks the report's sequence."""

    def ends(self, start: "Heading") -> bool:
        """Whether it closes the part that an earlier heading opened."""
        if start.number and self.number:
            return self.number[: len(start.number)] > start.number and not self.is_stray
        if start.level is not None and self.level is not None:
            return self.level <= start.level
        return self.topic in ("other", "next", "appendix")


def outline(passages: Sequence[Passage]) -> list[Heading]:
    found = [heading for pair in enumerate(passages) if (heading := _heading(*pair))]
    found = [heading for heading in found if not _is_list_item(heading, passages)]
    sequence = _sequence(found, passages)
    return [replace(one, is_stray=bool(one.number) and one not in sequence) for one in found]


def substance(passage: Passage) -> int:
    """Words, leaving out what a contents page holds."""
    if passage.kind == "picture":
        return 20
    words = count_words(passage.text[:2000])
    is_listing = passage.kind == "text" and (words < 2 * LONGEST_HEADING or "..." in passage.text)
    is_entry = is_listing and _CONTENTS_LINE.search(passage.text[-200:])
    return 0 if is_entry or (words < 4 and passage.kind != "code") else words


def _sequence(headings: Sequence[Heading], passages: Sequence[Passage]) -> set[Heading]:
    """The likeliest run of rising numbers.

    Contents pages, table rows, cross-references and Step 8's repeat of earlier steps all look like
    headings, but they cannot join the run without pushing out more of the real ones.
    """
    stops = [*(one.position for one in headings), len(passages)]
    runs: dict[tuple[int, ...], tuple[float, tuple[Heading, ...]]] = {(): (0, ())}
    for heading, (start, stop) in zip(headings, pairwise(stops), strict=True):
        if heading.number and heading.number[0] <= LAST_STEP:
            below = sum(map(substance, passages[start + 1 : min(stop, start + 4)]))
            weight = 1 + (heading.level is not None) + (heading.topic in STOCK) / 2
            weight += min(below, 20) / 10 - heading.runs_on
            earlier = (run for number, run in runs.items() if number < heading.number)
            total, members = max(earlier, key=lambda run: run[0])
            if total + weight >= runs.get(heading.number, (0,))[0]:
                runs[heading.number] = total + weight, (*members, heading)
    return set(max(runs.values(), key=lambda run: run[0])[1])


def _is_list_item(heading: Heading, passages: Sequence[Passage]) -> bool:
    """An unstyled "5." closely after a "4." that is no heading of ours."""
    if heading.level is not None or len(heading.number) != 1 or heading.topic in OURS:
        return False
    for position in range(max(heading.position - 3, 0), heading.position):
        above = passages[position]
        if above.kind == "text" and _split_number(above.text[:20])[0] == (heading.number[0] - 1,):
            previous = _heading(position, above)
            return previous is None or previous.topic not in OURS
    return False


def _heading(position: int, passage: Passage) -> Heading | None:
    is_styled = passage.kind == "heading"
    if not (is_styled or passage.kind == "text"):
        return None
    number, title = _split_number(cues.fold(passage.text[:300]))
    words = count_words(title)
    if not is_styled and (words > 4 * LONGEST_HEADING or (not number and words > 6)):
        return None
    known = cues.of_all_languages()
    # "Appendix to Step 4" ends in the step's number, and not in a page's.
    if not is_styled and _CONTENTS_LINE.search(known.pattern("step_number").sub("", title)):
        return None
    topic: Topic | None = None
    for one in STOCK:
        found = known.pattern(f"{one}_title").search(title.rstrip(" .:"))
        # A styled heading may lead up to its subject, unless it names another method on the way.
        is_led_up = found and is_styled and _method(title[: found.start()]) != "other"
        if found and (found.start() == 0 or (is_led_up and words <= LONGEST_HEADING)):
            topic = topic or one
    if topic is None and known.pattern("step_label").match(cues.fold(passage.text[:20])):
        topic = "step" if number == (4,) and not title else "next" if number == (5,) else None
    if topic is None and words <= LONGEST_HEADING and (is_styled or not title.endswith(".")):
        topic = _method(title)
    is_sentence = not is_styled and (words > LONGEST_HEADING or title.endswith((".", "。", ";")))
    if not is_styled and not (topic and (number or not is_sentence)):
        is_reference = _LOWER_CASE_TITLE.match(passage.text) and words > 4
        if is_sentence or is_reference or not number or not title[:1].isalpha():
            return None
        topic = None
    level = passage.level if is_styled else None
    is_of_course = bool(known.find("course_title", title))
    return Heading(position, number, topic, level, is_sentence and words > 4, is_of_course)


def _method(title: str) -> Topic | None:
    """The one that is named first: "PCA for regression", but "K-means on the components"."""
    pca, other = (cues.of_all_languages().find(term, title) for term in ("pca", "other_method"))
    if other and (not pca or other.start() <= pca.start()):
        return "other"
    return "pca" if pca else None


def _split_number(text: str) -> tuple[tuple[int, ...], str]:
    known, text = cues.of_all_languages(), text.lstrip("#*•-[( ")
    if label := known.pattern("step_label").match(text):
        text = text[label.end() :].lstrip()
    word = re.match(r"[ivx]+\b", text) or known.pattern("number_word").match(text)
    if word and (label or text[word.end() :].startswith((".", ":", ")", "、", " -"))):
        value = _ROMAN.index(word[0]) + 1 if word[0] in _ROMAN else known.rank("number_word", text)
        text = f"{value or ''}{text[word.end() :]}"
    number, suffix = r"(\d{1,2}(?:\. ?\d{1,2})*)(?![\d%])", known.pattern("step_suffix").pattern
    found = re.match(rf"{number} ?(?:{suffix})?[\s.:)\]、—|-]*", text)
    if not found:
        return (), text
    return tuple(map(int, found[1].split("."))), text[found.end() :]
