"""What the plotted axes mean, by each column's correlation with them."""

from collections import Counter

import numpy as np

from kddreport.report.statement import (
    Level,
    Listing,
    Name,
    Run,
    Statement,
    Statements,
    Verbatim,
    listing,
    names,
    passages_of,
    say,
)
from kddreport.results.components import Link
from kddreport.stats.axes import LOOSE, NO_SHARE
from kddreport.steps.encode.famd import POOL
from kddreport.tables.themes import theme_of

passage = passages_of("axes")
ESSENTIALLY = 0.9
MOST_NAMED = 4
ONE_THEME, TWO_THEMES = 0.55, 0.65
"""The share of the leading columns' squared loadings that names an axis."""
PARTED, PARTED_LEVELS = 0.9, 0.95
"""A flag or a category that follows an axis so closely leaves gaps in the plot."""
MOST_CLOUDS, MOST_THEMED = 5, 60


@passage
def meanings(run: Run) -> Statements:
    first, second = run.analysis.projection.axes
    yield say(".first", figure=run.figure("loadings"), meaning=say("axes.meaning", first.number))
    yield say(".second", meaning=say("axes.meaning", second.number))
    pairs = ((axis.number, axis.tied_with) for axis in (first, second) if axis.tied_with)
    if tied := sorted({number for pair in pairs for number in pair}):
        yield say(".tied", axes=listing(say("terms.axis", number) for number in tied))
    pca = run.analysis.pca
    parting = [
        one.column
        for axis in (first, second)
        if axis.shape != "empty"
        for one in named_leaders(run, axis.number)
        if one.levels
        and abs(one.r) >= (PARTED_LEVELS if one.is_category else PARTED)
        and pca.sources.count(one.column) <= MOST_CLOUDS
    ]
    if parting:
        yield say(".clouds", columns=names(dict.fromkeys(parting)))


def _themes(leaders: list[Link]) -> list[tuple[str, bool]]:
    """The one or two that make an axis, each with whether its columns rise."""
    groups: dict[tuple[str, bool], list[float]] = {}
    for one in leaders[:MOST_THEMED]:
        if theme := theme_of(one.column):
            groups.setdefault((theme, one.r > 0), []).append(one.r**2)
    # One name may mislead, and would only be said twice.
    weights = Counter({key: sum(squares) for key, squares in groups.items() if len(squares) > 1})
    total = sum(one.r**2 for one in leaders[:MOST_THEMED])
    for count, least in enumerate((ONE_THEME, TWO_THEMES), 1):
        heaviest = dict(weights.most_common(count))
        are_distinct = len({theme for theme, _ in heaviest}) == count
        # The page names the two closest columns next, which must not belie the theme.
        is_led = any((theme_of(one.column), one.r > 0) in heaviest for one in leaders[:2])
        if are_distinct and is_led and sum(heaviest.values()) >= least * total:
            return list(heaviest)
    return []


def _subject(run: Run, number: int) -> Statement:
    """The axis, with its name if the student or its columns give it one."""
    axis, pca = say("terms.axis", number), run.analysis.pca
    if own := run.axis_names.get(number):
        return say(".named", axis=axis, text=Verbatim(own))
    themes = _themes(pca.leaders(number))
    # A second axis of the same columns is not their level again.
    earlier = (one for one in run.analysis.plotted_axes if one < number)
    taken = {theme for one in earlier for theme, _ in _themes(pca.leaders(one))}
    if not themes or taken & {theme for theme, _ in themes}:
        return axis
    (theme, rises), (other, also_rises) = themes[0], themes[-1]
    return say(
        ".themed",
        by=None if theme == other else "both" if rises == also_rises else "opposed",
        axis=axis,
        theme=say(f"axes.theme.{theme}"),
        other=say(f"axes.theme.{other}"),
    )


def named_leaders(run: Run, number: int) -> list[Link]:
    """As many as there is room for, and among them the first that falls."""
    found = run.analysis.pca.leaders(number)
    most = 3 if len(found) == 3 else int(np.clip(run.brevity.names - 2, 2, MOST_NAMED))
    falling = next((one for one in found if one.r < 0), None)
    named = found[:most]
    if not falling or falling in named:
        return named
    # A kind of link that went unnamed would seem weaker than the one that falls.
    firsts = {_way(one): one for one in reversed(found[: found.index(falling) + 1])}
    return [one for one in found if one in named[:-1] or one in firsts.values()]


def _way(link: Link) -> str:
    return ".differs" if link.is_category else ".rises" if link.r > 0 else ".falls"


@passage
def meaning(run: Run, number: int) -> Statement:
    pca = run.analysis.pca
    if pca.axis_shares[number - 1] < NO_SHARE:
        return say(".empty", axis=say("terms.axis", number))
    name, found, named = _subject(run, number), pca.leaders(number), named_leaders(run, number)
    top, counts = found[0], Counter(map(_way, found))
    if not pca.centred:
        return say(".uncentred", axis=name, columns=_items(named))
    if round(abs(top.r), 2) < LOOSE:
        return say(".faint", axis=name, r=abs(top.r))
    is_alone = len(found) == 1 and abs(top.r) >= ESSENTIALLY and not top.is_category
    if is_alone and 2 * top.r**2 > sum(r**2 for r in pca.by_candidate(number).values()):
        return say(".single", axis=name, column=_items(named))
    if counts[".rises"] == len(found) > max(len(named), len(set(pca.sources)) / 2):
        return say(
            ".level",
            by="equal" if round(found[-1].r, 2) == round(top.r, 2) else None,
            axis=name,
            count=len(found),
            low=found[-1].r,
            high=top.r,
            columns=listing(map(_named, found[:2])),
        )
    groups = {way: [one for one in named if _way(one) == way] for way in map(_way, named)}
    ways = listing(
        say(way, by="most" if len(group) < counts[way] else None, columns=_items(group))
        for way, group in groups.items()
    )
    return say(".ways", by="three" if len(groups) == 3 else None, axis=name, ways=ways)


def is_bound(level: str) -> bool:
    """A level such as "> 20" brings its own sign."""
    return level.startswith(tuple("<>=≤≥"))


def _bound(link: Link) -> str | None:
    return "bound" if is_bound(link.levels[0]) else None


def _named(link: Link) -> Name | Statement:
    """A flag says nothing without the level that it stands for."""
    if not link.levels:
        return Name(link.column)
    return say(
        ".flag_alone", by=_bound(link), column=Name(link.column), level=Level(link.levels[0], False)
    )


def _items(links: list[Link]) -> Listing:
    def item(link: Link, is_first: bool) -> Statement:
        levels = [Level(text, is_class=False) for text in link.levels]
        if link.is_category and is_first and POOL not in link.levels:
            return say(
                ".category", column=Name(link.column), r=link.r, low=levels[0], high=levels[1]
            )
        if len(levels) == 1:
            return say(
                ".flag", by=_bound(link), column=Name(link.column), r=link.r, level=levels[0]
            )
        return say(".column", column=Name(link.column), r=link.r)

    return listing(item(link, not at) for at, link in enumerate(links))
