"""The plane's two charts, from the analysis and its words: the rows, and the loadings."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd

from kddreport.analysis.points import Points
from kddreport.core.arrays import Floats, Indices
from kddreport.core.text import visible
from kddreport.report.figures.axes import Format
from kddreport.report.figures.legend import ByClass, ByNumber, Colouring
from kddreport.report.figures.loadings import LoadingsChart
from kddreport.report.figures.projection import ELLIPSE_SHARE, MOST_ELLIPSES, MarkNotes, Plane
from kddreport.report.statement import Share
from kddreport.report.statements.axes import is_bound, named_leaders
from kddreport.report.statements.projection import named_overlap
from kddreport.report.wording import Wording
from kddreport.tables.ratings import worded_ratings


def plane(words: Wording, points: Points, axes: Sequence[int]) -> Plane:
    return Plane(points.scores, _axis_titles(words, axes), _axis_names(words, axes))


def by_target(words: Wording, points: Points, write: Format) -> Colouring:
    target, score = points.colour, words.analysis.projection.score
    title = words.label(words.analysis.data.target or "")
    if target.classes is None:
        return ByNumber(title, target.values, write)
    order = _class_order(target.classes, points)
    labels = [target.classes[code] for code in order]
    overlapping = named_overlap(score)
    return ByClass(
        title,
        np.argsort(order)[target.values],
        lambda code: words.plain("figures.level", labels[code]),
        partial(words.plain, "figures.other_classes"),
        points.scores[:, :2],
        [at for at, label in enumerate(labels) if label in overlapping],
    )


def by_segment(words: Wording, points: Points) -> ByClass:
    title, codes = words.plain("figures.segment"), points.colour.values
    return ByClass(title, codes, lambda code: str(code + 1), str, points.scores[:, :2])


def _class_order(classes: Sequence[str], points: Points) -> Indices:
    """The order that the labels imply or, for a few mere names, that in which they lie."""
    if steps := worded_ratings({"": classes}).get(""):
        return np.argsort([steps.get(label, np.inf) for label in classes], kind="stable")
    is_numbered = all(len(label) < 3 or any(map(str.isdigit, label)) for label in classes)
    if is_numbered or not 2 < len(classes) <= MOST_ELLIPSES:
        return np.arange(len(classes))
    codes = points.colour.values
    scores = points.scores[:, points.colour.explained(points.scores[:, :2]).argmax()]
    sizes = np.maximum(np.bincount(codes, minlength=len(classes)), 1)
    return np.argsort(np.bincount(codes, scores, len(classes)) / sizes, kind="stable")


def mark_notes(words: Wording) -> MarkNotes:
    return MarkNotes(
        centre=words.plain("figures.marks.centre"),
        ellipse=words.plain("figures.marks.ellipse", share=Share(ELLIPSE_SHARE, 0)),
        far=lambda count: words.plain("figures.marks.far", count=count),
        jittered=words.plain("figures.jittered"),
    )


def row_names(ids: pd.Series | None) -> Callable[[int], str]:
    """A row's number would tell the reader nothing, and a long text is no name."""

    def name(row: int) -> str:
        value = None if ids is None else ids.iloc[row]
        return visible(value) if isinstance(value, str) and len(value) <= 50 else ""

    return name


def loadings(words: Wording, axes: Sequence[int]) -> LoadingsChart:
    """A category's indicators are summed up as one row; any other column has its own."""
    analysis, pca = words.analysis, words.analysis.pca
    sources = pd.Index(pca.sources)
    is_summed = sources.duplicated(keep=False) & (pca.level_shares > 0)
    shown = np.flatnonzero(~(is_summed & sources.duplicated()))
    names, own = np.where(is_summed, sources, pca.columns)[shown], pca.loadings[np.add(axes, -1)]
    values = own.copy()
    for row, axis in enumerate(axes if is_summed.any() else ()):
        values[row, is_summed] = sources[is_summed].map(pca.by_candidate(axis))
    places = {name: at for kind in (sources[shown], names) for at, name in enumerate(kind)}

    leaders = [named_leaders(words.run, number) for number in analysis.projection.numbers]
    named = [link.column for links in leaders for link in links]
    # The text gives two levels of the first category on each axis, and the one that a tree takes.
    categories = ([link for link in links if link.is_category][:1] for links in leaders)
    told = [(link.column, level) for links in categories for link in links for level in link.levels]
    if tree := analysis.projection.tree:
        named.append(tree.column)
        told += [(tree.column, tree.level)] if tree.level and tree.axis else []
    if second := analysis.second_plane:
        named += [second.column, *(link.column for link in pca.leaders(second.new_axis)[:2])]
    named += [one.columns[0] for one in analysis.findings if one.code == "noise-column"][:1]

    def label(at: np.intp) -> str:
        source, column = pca.sources[at], pca.columns[at]
        level = column.removeprefix(f"{source}=")
        sign = " " if is_bound(level) else " = "
        return words.label(source) + f"{sign}{words.level(level)}" * (level != column)

    levels: dict[int, dict[str, Floats]] = {}
    for source, level in told:
        for at in np.flatnonzero(is_summed & (np.array(pca.columns) == f"{source}={level}")):
            levels.setdefault(places[source], {})[label(at)] = own[:, at]
    return LoadingsChart(
        lambda row: words.label(names[row]) if is_summed[shown[row]] else label(shown[row]),
        values[:, shown],
        is_summed[shown],
        _axis_names(words, axes),
        _axis_titles(words, axes),
        title=words.plain("figures.correlation"),
        more=partial(words.plain, "figures.more"),
        write=words.numbers.num,
        named=list(dict.fromkeys(places[name] for name in named if name in places)),
        levels=levels,
        grey_note=words.plain("figures.grey"),
    )


def _axis_names(words: Wording, axes: Sequence[int]) -> list[str]:
    return [words.plain("terms.axis", number) for number in axes]


def _axis_titles(words: Wording, axes: Sequence[int]) -> list[str]:
    shares = words.analysis.pca.axis_shares
    return [words.plain("appendix.axis_label", number, shares[number - 1]) for number in axes]
