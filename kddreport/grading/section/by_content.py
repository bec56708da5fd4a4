"""Find the stretches of a report that tell of a method, by how dense they are in its terms."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import inf

from kddreport.grading import cues
from kddreport.grading.passages import Passage
from kddreport.grading.section.outline import Heading, substance
from kddreport.grading.statements import sentences

Titles = Mapping[int, Heading]
"""By position."""

PCA_TERMS = "latent pca_call running_total variance_name"

# What a passage adds to its stretch. One that names the method once adds 1.
MOST_MENTIONS = 3
RESULT = 4
"""So that the student's own PCA outweighs a chapter on its theory."""

# How far a passage leads away from the method, in words of prose.
REACH = 400
"""A stretch goes on this far without naming it, as when a plot is discussed."""
OTHER_METHOD = 150

_CODE = re.compile(r"=|<-|\w\(")
_IMPORT = re.compile(r"(?m)^(?:import |from \S+ import |library\().*")


@dataclass(frozen=True)
class Stretch:
    extent: range
    points: float
    has_result: bool


def stretches(
    passages: Sequence[Passage], headings: Sequence[Heading], terms: str = PCA_TERMS
) -> list[Stretch]:
    """The one with the most points first."""
    titles = {one.position: one for one in headings if not one.runs_on}
    points, distance, is_result = zip(*_weighed(passages, titles, terms), strict=True)
    chains: list[list[int]] = []
    for n in (n for n, its in enumerate(points) if its):
        if not chains or sum(distance[chains[-1][-1] : n]) > REACH:
            chains.append([])
        chains[-1].append(n)
    found = []
    for chain in chains:
        results = [n for n in chain if is_result[n]]
        start = _opening(chain[0], (results or chain)[0], titles, distance)
        extent = range(start, _closing(start, chain[-1], titles, distance))
        found.append(Stretch(extent, sum(points[n] for n in chain if n >= start), bool(results)))
    return sorted(found, key=lambda one: (not one.has_result, -one.points))


def _opening(first: int, result: int, titles: Titles, distance: Sequence[float]) -> int:
    """A chapter of theory names the method too, but the heading over its first result opens it."""
    above = [titles[n] for n in titles if n <= result and sum(distance[n:first]) < REACH / 4]
    is_open = (
        one.position
        for n, one in enumerate(above)
        if one.topic == "pca" and not any(later.ends(one) for later in above[n + 1 :])
    )
    return max(is_open, default=above[-1].position if above else first)


def _closing(start: int, last: int, titles: Titles, distance: Sequence[float]) -> int:
    """At the next heading that is not one of its own, or where the text has wandered off."""
    own = [titles[n] for n in titles if start <= n <= last and titles[n].topic == "pca"][-1:]
    for n in range(last + 1, len(distance)):
        is_over = n in titles and all(titles[n].ends(one) for one in own)
        if is_over or sum(distance[last : n + 1]) > REACH / 2:
            return n
    return len(distance)


def _weighed(
    passages: Sequence[Passage], titles: Titles, terms: str
) -> Iterator[tuple[float, float, bool]]:
    """The points of each passage, how far it leads away, and whether it shows a result."""
    known, part = cues.of_all_languages(), None
    for n, passage in enumerate(passages):
        # What stands above the first numbered part is the report's title, which heads no part.
        is_first = n in titles and titles[n].number == (1,) and not (part and part.number)
        if n in titles and (part is None or is_first or titles[n].topic or titles[n].ends(part)):
            part = titles[n]
        topic = part.topic if part else None
        text = _IMPORT.sub("", passage.text[:2000])
        words = substance(passage) if passage.kind == "text" else 0
        # Factor analysis and clustering have scree plots, eigenvalues and biplots of their own.
        mentions = known.count(terms, text)
        if topic == "other":
            mentions = known.count("pca pca_call plane", text) - known.count("biplot", text)
        others = known.count("other_method", text)
        is_break = n in titles and titles[n].topic in ("other", "appendix")
        plots = "plane scatter" if others else "plane scatter scree variance"
        is_result = mentions > 0 and any(_is_result(one, passage, plots) for one in sentences(text))
        if is_break or known.find("sources_title", text):
            yield 0, inf, False
        elif passage.kind == "text" and not words and n not in titles:
            yield 0, 0, False
        elif is_result or mentions > 2 * others:
            yield min(mentions, MOST_MENTIONS) + RESULT * is_result, 0, is_result
        else:
            yield 0, max(words, OTHER_METHOD * bool(others)), False


def _is_result(text: str, passage: Passage, plots: str) -> bool:
    """A share of the variance, a call, or a plot that is shown. Theory has none of them."""
    find = cues.of_all_languages().find
    is_pointer = find("below figure_label", text) and find("plot", text)
    is_shown = passage.kind in ("caption", "picture") or is_pointer
    return bool(
        (find("share", text) and find("variance", text))
        or (find("pca_call", text) and _CODE.search(text))
        or (is_shown and find(plots, text))
    )
