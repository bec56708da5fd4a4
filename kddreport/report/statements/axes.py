"""What the plotted axes mean, by each column's correlation with them."""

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
    passages_of,
    say,
)
from kddreport.results import Axis
from kddreport.results.components import Link
from kddreport.stats.axes import LEADING
from kddreport.steps.encode.famd import POOL

passage = passages_of("axes")
ESSENTIALLY = 0.9
MOST_NAMED = 4


@passage
def meanings(run: Run) -> Statements:
    first, second = run.analysis.projection.axes
    yield say(".first", figure=run.figure("loadings"), meaning=_meaning(run, first))
    yield say(".second", meaning=_meaning(run, second))
    pairs = ((axis.number, axis.tied_with) for axis in (first, second) if axis.tied_with)
    if tied := sorted({number for pair in pairs for number in pair}):
        yield say(".tied", axes=listing(say("terms.axis", number) for number in tied))


def _meaning(run: Run, axis: Axis) -> Statement:
    pca, name = run.analysis.pca, say("terms.axis", axis.number)
    if own := run.axis_names.get(axis.number):
        name = say(".named", axis=name, text=Verbatim(own))
    if axis.shape == "empty":
        return say(".empty", axis=name)
    links = pca.links(axis.number)
    leaders = [one for one in links if abs(one.r) >= LEADING * abs(links[0].r)]
    most = int(np.clip(run.brevity.names - 2, 2, MOST_NAMED))
    named, top = leaders[:most], leaders[0]
    if not pca.centred:
        return say(".uncentred", axis=name, columns=_items(named))
    if len(leaders) == 1 and abs(top.r) >= ESSENTIALLY and not top.is_category:
        return say(".single", axis=name, column=_items(named))
    is_level = all(one.r > 0 and not one.is_category for one in leaders)
    if is_level and len(leaders) > most:
        return say(
            ".level" if len(leaders) > len(links) / 2 else ".group",
            axis=name,
            count=len(leaders),
            low=leaders[-1].r,
            high=top.r,
            columns=listing(map(_named, leaders[:2])),
        )
    kinds: dict[str, list[Link]] = {}
    for one in named:
        kinds.setdefault(
            ".differs" if one.is_category else ".rises" if one.r > 0 else ".falls", []
        ).append(one)
    ways = listing(say(kind, columns=_items(group)) for kind, group in kinds.items())
    return say(
        ".mainly" if len(leaders) > most else ".ways",
        by="three" if len(kinds) == 3 else None,
        axis=name,
        ways=ways,
    )


def _bound(link: Link) -> str | None:
    """A level such as "> 20" brings its own sign."""
    return "bound" if link.levels[0].startswith(tuple("<>=≤≥")) else None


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
