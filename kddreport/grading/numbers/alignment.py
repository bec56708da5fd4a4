"""Find our sentences and our tables' rows in a report, with any numbers and any names in them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice

from kddreport.grading.numbers.tokens import NAME, Phrase, agree, is_number, skeleton

FEWEST_WORDS = 3
"""A shorter sentence could stand inside any other by chance."""
MOST_PLACINGS = 100


@dataclass(frozen=True)
class Alignment:
    ours: Phrase
    places: Sequence[int]
    """Where each of our tokens stands in the report's text, but for the names."""
    differing: tuple[tuple[str, str], ...]
    """Each as it stands in the report, and as recomputed."""
    is_certain: bool = True
    """That it is ours, and not something of the student's that resembles it."""

    @property
    def agreeing(self) -> int:
        return sum(map(is_number, self.ours)) - len(self.differing)


def _aligned(seen: Phrase, ours: Phrase, places: Sequence[int]) -> Alignment:
    pairs = zip((seen[at] for at in places), filter(NAME.__ne__, ours), strict=True)
    return Alignment(ours, places, tuple(pair for pair in pairs if not agree(*pair)))


def closest(seen: Phrase, candidates: Iterable[Phrase]) -> Alignment | None:
    """The longest of our sentences that it holds, placed so that the fewest numbers differ."""
    found: list[Alignment] = []
    shape = skeleton(seen)
    for ours in candidates:
        if sum(map(str.isalpha, ours)) >= FEWEST_WORDS - (shape == skeleton(ours)):
            runs = groupby(skeleton(ours), NAME.__eq__)
            placings = _placings(shape, [tuple(run) for is_name, run in runs if not is_name], 0)
            found += (_aligned(seen, ours, one) for one in islice(placings, MOST_PLACINGS))
    return max(found, key=lambda one: (len(one.places), -len(one.differing)), default=None)


def _placings(seen: Phrase, pieces: list[Phrase], start: int) -> Iterator[list[int]]:
    """Each way in which the pieces follow one another, as the positions that they take."""
    if not pieces:
        yield []
        return
    first, *rest = pieces
    for at in range(start, len(seen) - len(first) + 1):
        if seen[at : at + len(first)] == first:
            placed = False
            for later in _placings(seen, rest, at + len(first)):
                placed = True
                yield [*range(at, at + len(first)), *later]
            if not placed:
                return  # A later start leaves the rest less room still.


def find_rows(rows: Sequence[tuple[Phrase, Phrase]], stream: Phrase) -> Iterator[Alignment]:
    """Each row is its name and its cells, and is known by the name or by most of its figures.

    PDFs run rows together and pasting parts cells, so they are looked for in one stream of tokens.
    """
    places = defaultdict(list)
    for position, token in enumerate(stream):
        places[token].append(position)
    matches = []
    for number, (name, cells) in enumerate(rows):
        figures = [
            (n, t) for n, t in enumerate(cells) if is_number(t) and not t.lstrip("-").isdigit()
        ]
        clues = [*figures, *((-1, token) for token in name[-1:])]
        for start in {
            at - n for n, token in clues for at in places[token][:MOST_PLACINGS] if at >= n
        }:
            seen, first = stream[start : start + len(cells)], max(start - len(name), 0)
            is_named = bool(name) and stream[first:start] == name
            has_figures = 2 * sum(token in seen for _, token in figures) >= len(figures) > 0
            if (is_named or has_figures) and skeleton(seen) == skeleton(cells):
                one = _aligned(stream, cells, range(start, start + len(cells)))
                one = replace(one, places=range(first if is_named else start, start + len(cells)))
                matches.append(
                    ((bool(one.differing), not is_named, -one.agreeing, number, start), one)
                )
    found: set[int] = set()
    taken: set[int] = set()
    for (*_, number, _), one in sorted(matches, key=lambda match: match[0]):
        if number not in found and taken.isdisjoint(one.places):
            found.add(number)
            taken.update(one.places)
            # With no number in common, it may be a row of the student's own table.
            yield replace(one, is_certain=one.agreeing > 0 or len(one.differing) == 1)
