"""Find one of our sentences inside a report's, with any numbers and any names in it."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from kddreport.grading.numbers.tokens import NAME, NUMBER, Comparison, Phrase, agree

FEWEST_WORDS = 3
"""A shorter sentence could stand inside any other by chance."""
MOST_PLACINGS = 50


def closest(seen: Phrase, candidates: Iterable[Phrase]) -> Comparison | None:
    """The longest of our sentences that it holds, placed so that the fewest numbers differ."""
    found = [one for ours in candidates for one in islice(_comparisons(seen, ours), MOST_PLACINGS)]
    return max(found, key=lambda one: (len(one.ours.tokens), -len(one.differing)), default=None)


def _comparisons(seen: Phrase, ours: Phrase) -> Iterator[Comparison]:
    if sum(map(str.isalpha, ours.skeleton)) < (
        2 if seen.skeleton == ours.skeleton else FEWEST_WORDS
    ):
        return
    runs = groupby(ours.skeleton, NAME.__eq__)
    pieces = [tuple(run) for is_name, run in runs if not is_name]
    wanted = [token for token in ours.tokens if token != NAME]
    for places in _placings(seen.skeleton, pieces, 0):
        pairs = [(seen.tokens[at], token) for at, token in zip(places, wanted, strict=True)]
        differing = tuple(pair for pair in pairs if not agree(*pair))
        before = () if ours.tokens[0] == NAME else seen.tokens[: places[0]]
        after = () if ours.tokens[-1] == NAME else seen.tokens[places[-1] + 1 :]
        agreeing = ours.skeleton.count(NUMBER) - len(differing)
        unplaced = tuple(token for at, token in enumerate(seen.tokens) if at not in places)
        yield Comparison(ours, agreeing, differing, rest=before + after, unplaced=unplaced)


def _placings(
    seen: tuple[str, ...], pieces: list[tuple[str, ...]], start: int
) -> Iterator[list[int]]:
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
