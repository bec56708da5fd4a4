"""Find Step 4 by its headings."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, pairwise

from kddreport.grading import cues
from kddreport.grading.passages import Passage
from kddreport.grading.section.outline import OURS, STOCK, Heading, substance

MOST_STARTS = 60
HALVES = frozenset({(4, 1), (4, 2)})


def step_four(passages: Sequence[Passage], headings: Sequence[Heading]) -> tuple[range, bool]:
    """The likeliest extent, since contents pages repeat the headings, and whether it is sure.

    Other coursework may have a heading "Data transformation" too, far from its PCA.
    """
    of_course = [one for one in headings if one.is_of_course]
    starts = [n for n, heading in enumerate(headings) if _may_open(heading)]
    best, found = 0.0, (range(0), False)
    for n in starts[:MOST_STARTS]:
        inside, following = _extent(headings[n:])
        extent = range(inside[0].position, following.position if following else len(passages))
        score = _score(inside, passages, extent)
        if _is_repeat(headings[n], headings[:n], passages):
            score /= 10
        if score > best:
            order = [one.topic for one in inside if one.topic in OURS]
            is_fourth = inside[0].number[:1] == (4,) and len(set(order)) + bool(of_course) > 1
            is_sure = (
                is_fourth or ("reduce", "project") in pairwise(order) or following in of_course
            )
            if is_sure or score >= 1:
                best, found = score, (extent, is_sure)
    return found


def titled(passages: Sequence[Passage], headings: Sequence[Heading], words: str) -> range | None:
    """The longest part under a heading with these words, since a contents page has them too."""
    extents = []
    for n, start in enumerate(headings):
        if words in cues.fold(passages[start.position].text):
            following = (one for one in headings[n + 1 :] if one.ends(start))
            stop = next((one.position for one in following), len(passages))
            extents.append(range(start.position, stop))
    return max(extents, key=lambda one: sum(substance(passages[n]) for n in one), default=None)


def _may_open(heading: Heading) -> bool:
    """The step and its first part may have titles of the student's own."""
    is_styled_four = heading.number == (4,) and heading.level is not None
    is_untitled = heading.topic in (None, "pca") and (heading.number == (4, 1) or is_styled_four)
    return heading.topic in OURS or is_untitled


def _is_repeat(start: Heading, earlier: Sequence[Heading], passages: Sequence[Passage]) -> bool:
    """Step 8 goes through the earlier steps again, often under their own headings."""
    in_sequence = [one.number[0] for one in earlier if one.number and not one.is_stray]
    if start.number and not start.is_stray and start.number[0] - 1 in in_sequence:
        return False
    later_steps = (
        one
        for one in earlier
        if one.topic == "next" or one.number > (6,)
        if (one.number or one.level is not None) and not (one.is_stray or one.runs_on)
        if any(map(substance, passages[one.position + 1 : one.position + 3]))
    )
    return len(list(islice(later_steps, 2))) == 2


def _extent(headings: Sequence[Heading]) -> tuple[Sequence[Heading], Heading | None]:
    """The headings of the section that the first one opens, and the heading that closes it."""
    start = headings[0]
    for n, heading in enumerate(headings[1:], 1):
        if _closes(start, heading):
            return headings[:n], heading
        if start.topic == "step" and not start.number and heading.topic in OURS:
            start = replace(start, number=heading.number[:-1])  # Its parts tell its number.
    return headings, None


def _closes(start: Heading, heading: Heading) -> bool:
    if heading.topic in ("reduce", "project"):
        return False
    is_whole_step = start.topic == "step" or len(start.number) == 1
    if start.number and heading.number:
        step = start.number if is_whole_step else start.number[:-1]
        if heading.number < step and start.level is None and heading.level is not None:
            return True  # The contents page is over.
        if heading.is_stray and heading.level is None and not start.is_stray:
            return False
        if heading.number[: len(step)] <= step or _is_below(start, heading):
            return heading.number[: len(step)] > step and len(heading.number) > 1
        # In a short file, the numbers that open a table's rows may carry on the sequence.
        is_convincing = heading.topic in STOCK or heading.level is not None
        return is_convincing or len(heading.number) > 1 or heading.number == (step[0] + 1,)
    if heading.topic == "appendix":
        return True
    if start.level is None or heading.level is None:
        # Among numbered headings, a bare "Interpretation" is a label inside the section.
        is_plain = start.level is None and not start.number
        return heading.topic == "next" and (
            is_plain or heading.is_of_course or heading.level is not None or bool(heading.number)
        )
    if heading.level == start.level:
        return (heading.topic in ("next", "other") and (is_whole_step or not start.number)) or (
            is_whole_step and heading.topic is None and not start.number
        )
    return heading.level < start.level and (heading.topic in STOCK or not start.number)


def _is_below(start: Heading, heading: Heading) -> bool:
    return start.level is not None and heading.level is not None and heading.level > start.level


def _score(headings: Sequence[Heading], passages: Sequence[Passage], extent: range) -> float:
    titles = {heading.position for heading in headings if not heading.runs_on}
    size = sum(substance(passages[n]) for n in extent[:400] if n not in titles)
    if not size and _is_contents(passages, extent):
        return 0
    start = headings[0]
    order = [heading.topic for heading in headings if heading.topic in OURS]
    # A look-alike in an earlier step, which runs on into the real one, is not the start.
    is_early = start.topic != "step" and ("step", "reduce") in pairwise(order)
    topics, halves = set(order), HALVES & {one.number for one in headings if not one.is_stray}
    named = " ".join(passages[n].text for n in titles)
    if is_early or not (topics or (halves and cues.of_all_languages().find("title_hint", named))):
        return 0
    score = (
        2 * len(topics)
        + 3 * (topics >= {"reduce", "project"})
        + 3 * (start.number[:1] == (4,))
        + len(halves)
        + (start.topic == "step")
        + (start.level is not None)
        + 3 * min(size, 150) / 150
    )
    return score if size else score / 20  # Under 1, so any with some text is preferred.


def _is_contents(passages: Sequence[Passage], extent: range) -> bool:
    """Headings with nothing under them list the report if most of it follows, else are a gap."""
    before, after = passages[: extent.start], passages[extent.stop :]
    return 4 * sum(map(substance, before)) < sum(map(substance, after))
