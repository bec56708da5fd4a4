"""Find the stretches of a report that tell of a method, by how dense they are in its terms."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import inf

from kddreport.grading import cues
from kddreport.grading.passages import Passage
from kddreport.grading.section.outline import Heading, substance

Titles = Mapping[int, Heading]
"""By position."""

PCA_TERMS = "latent pca_call running_total variance_name"

# What a passage adds to its stretch. One that names the method once adds 1.
MOST_MENTIONS = 3
RESULT = 4
"""So that the student's own PCA outweighs a chapter on its theory."""
UNDER_OTHER = 1 / 3
"""What a mention is worth under the heading of another method, which may use the components."""

# How far a passage leads away from the method, in words of prose.
REACH = 400
"""A stretch goes on this far without naming it, as when a plot is discussed."""
OTHER_METHOD = 150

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
    points, distance = zip(*_weighed(passages, titles, terms), strict=True)
    chains: list[list[int]] = []
    for n in (n for n, its in enumerate(points) if its):
        if not chains or sum(distance[chains[-1][-1] : n]) > REACH:
            chains.append([])
        chains[-1].append(n)
    found = []
    for chain in chains:
        results = [n for n in chain if points[n] > RESULT]
        start = _opening(chain[0], (results or chain)[0], titles, distance)
        extent = range(start, _closing(start, chain[-1], titles, distance))
        found.append(Stretch(extent, sum(points[n] for n in chain), bool(results)))
    return sorted(found, key=lambda one: -one.points)


def _opening(first: int, result: int, titles: Titles, distance: Sequence[float]) -> int:
    """The introduction names the method too, but the heading over its first result opens it."""
    above = [n for n in titles if n <= result and sum(distance[n:first]) < REACH / 4]
    return max(above, key=lambda n: (titles[n].topic == "pca", n), default=first)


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
) -> Iterator[tuple[float, float]]:
    """The points of each passage, and how far it leads away."""
    known, topic = cues.of_all_languages(), None
    for n, passage in enumerate(passages):
        topic = titles[n].topic if n in titles else topic
        text = _IMPORT.sub("", cues.fold(passage.text[:2000]))
        words = substance(passage) if passage.kind == "text" else 0
        mentions, others = (
            len(known.pattern(one).findall(text)) for one in (terms, "other_method")
        )
        is_share = mentions and known.find("percent", text) and known.find("variance", text)
        if (n in titles and topic in ("other", "appendix")) or known.find("sources_title", text):
            yield 0, inf
        elif passage.kind == "text" and not words and n not in titles:
            yield 0, 0
        elif others and others >= mentions / 2 and not is_share:
            yield 0, max(words, OTHER_METHOD)
        elif mentions:
            is_result = is_share or known.find("scree biplot pca_call", text)
            points = min(mentions, MOST_MENTIONS) + RESULT * bool(is_result)
            yield points * (UNDER_OTHER if topic == "other" else 1), 0
        else:
            yield 0, words
