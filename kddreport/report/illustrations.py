"""The page's figures: the analysis as charts, with their words and their places in rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from kddreport.analysis.points import Embedding, Points
from kddreport.analysis.run import Outcome
from kddreport.core.document import GUTTER_MM, Caption, Figure, Row, text_width_mm
from kddreport.core.options import Options
from kddreport.report import plots
from kddreport.report.figures import Picture
from kddreport.report.figures.canvas import Canvas
from kddreport.report.figures.legend import Colouring
from kddreport.report.figures.projection import Plane, Scatter
from kddreport.report.figures.scree import Level, Scree, components_shown
from kddreport.report.figures.selection import Entry, SelectionChart, height_to_name
from kddreport.report.statement import Brevity
from kddreport.report.wording import Wording
from kddreport.results import Selection

# The least heights: the page's spare room is added to them.
REDUCTION_MM, PROJECTION_MM = 30.0, 44.0
ALONE_MM = 112.0
"""The width of a figure that has no neighbour."""
FURTHER_VIEW_MM = 72.0
LOADINGS_SHARES = {1: (0.47, 0.53), 2: (0.365, 0.46)}
"""Of their row, beside one plane and beside two: as a rule, and at most for long names."""
WORD_NARROWING = 0.93
"""A row is so much narrower in Word, where the names should be whole too."""
NAMES_IN_FULL = Brevity(name_length=200)
"""A chart cuts names to the room that it has."""


def figure_numbers(outcome: Outcome, options: Options) -> dict[str, int]:
    selection, has_target = outcome.analysis.selection, outcome.target_points is not None
    present = {
        "ranking": selection is not None and _is_scored(selection),
        "scree": options.route != "select",
        "projection" if has_target else "segments": True,
        "loadings": True,
    }
    further = ["segments"] * bool(has_target and outcome.segment_points)
    further += ["embedding"] * bool(outcome.embedding)
    shown = [name for name, is_present in present.items() if is_present] + further
    return {name: number for number, name in enumerate(shown, options.first_figure)}


def _is_scored(selection: Selection) -> bool:
    return bool(selection.search.scores if selection.search else any(selection.ranking.values()))


@dataclass(frozen=True)
class Illustrations:
    """They are the same however brief the text is, and are drawn only when they are written."""

    outcome: Outcome
    options: Options

    @cached_property
    def numbers(self) -> dict[str, int]:
        return figure_numbers(self.outcome, self.options)

    @property
    def wanted_mm(self) -> dict[str, float]:
        """The heights, by name, that have the first claim on a page's spare room."""
        chosen = self.outcome.analysis.selection
        return {"ranking": height_to_name(len(chosen.kept), len(chosen.dropped))} if chosen else {}

    @cached_property
    def reduction(self) -> tuple[Figure | Row, ...]:
        """The selection beside the scree plot, or whichever of them the route has."""
        makers = {"ranking": self._ranking, "scree": self._scree}
        present = [make for name, make in makers.items() if name in self.numbers]
        if len(present) < 2:
            return tuple(make((ALONE_MM, REDUCTION_MM)) for make in present)
        return (Row(tuple(make((self._row_width / 2, REDUCTION_MM)) for make in present)),)

    @cached_property
    def projection(self) -> Row:
        analysis, points = self.outcome.analysis, self.outcome.target_points
        planes = [analysis.projection.numbers]
        planes += [analysis.second_plane.axes] if analysis.second_plane else []
        loadings = plots.loadings(self._labels, analysis.plotted_axes)
        least, most = (share * self._row_width for share in LOADINGS_SHARES[len(planes)])
        beside = min(max(loadings.whole_names_mm / WORD_NARROWING, least), most)
        size = self._row_width - beside, PROJECTION_MM
        if points is None:
            rows = self.segments(size)
        else:
            views = [points, *map(self.outcome.plane, planes[1:])]
            rows = self._scatter("projection", views, planes, self._colouring(points), size)
        return Row((rows, self._figure("loadings", loadings.draw, (beside, PROJECTION_MM))))

    def segments(self, size: tuple[float, float] = (ALONE_MM, FURTHER_VIEW_MM)) -> Figure:
        points, plane = self.outcome.segment_points, self.outcome.analysis.projection.numbers
        assert points is not None
        colouring = plots.by_segment(self._labels, points)
        return self._scatter("segments", [points], [plane], colouring, size)

    def embedding(self, embedding: Embedding) -> Figure:
        points, has_target = embedding.points, self.outcome.target_points is not None
        colouring = (
            self._colouring(points) if has_target else plots.by_segment(self._labels, points)
        )
        titles = [self._labels.plain("figures.embedding_axis", number) for number in (1, 2)]

        def draw(width: float, height: float) -> Canvas:
            planes, notes = [Plane(embedding.plane.scores, titles)], plots.mark_notes(self._labels)
            return Scatter(planes, colouring, self._amount, notes, is_map=True).draw(width, height)

        return self._figure("embedding", draw, (ALONE_MM, FURTHER_VIEW_MM), len(points.scores))

    @cached_property
    def _words(self) -> Wording:
        return Wording(self.outcome.analysis, self.options, figures=self.numbers)

    @cached_property
    def _labels(self) -> Wording:
        return replace(self._words, brevity=NAMES_IN_FULL)

    @property
    def _row_width(self) -> float:
        return text_width_mm(self.options.paper) - GUTTER_MM

    def _amount(self, value: float, decimals: int) -> str:
        """With those decimals; a year has no separator, and an extreme value has an exponent."""
        style = self._labels.numbers
        return (
            style.num(value, decimals)
            if 0 < decimals < 5
            else style.amount(round(value, decimals), 9)
        )

    def _figure(
        self,
        name: str,
        draw: Callable[[float, float], Canvas],
        size: tuple[float, float],
        *facts: object,
        kind: str = "",
    ) -> Figure:
        """`kind` names its caption, where a figure can take several forms."""
        words, key = self._words, f"figures.{kind or name}"
        text = words.text(f"{key}_caption", *facts)
        caption = Caption(words.plain("terms.figure"), self.numbers[name], text)
        return Figure(name, caption, words.plain(f"{key}_alt"), *size, Picture(draw))

    def _ranking(self, size: tuple[float, float]) -> Figure:
        words, selection = self._labels, self.outcome.analysis.selection
        assert selection is not None
        search, style, kept = selection.search, words.numbers, set(selection.kept)
        values, notes = dict(selection.ranking), dict.fromkeys(selection.joint, "joint")
        notes |= dict.fromkeys(selection.forced, "forced")
        if search:
            # A column that was kept in spite of the search has no place on its path.
            path = dict(zip(search.order, search.scores, strict=True))
            late = set(selection.joint) - set(search.order[: len(kept)])
            values = {name: path[name] for name in path if name not in late}
        entries: dict[bool, list[Entry]] = {True: [], False: []}
        for name in dict.fromkeys([*values, *(selection.kept if selection.dropped else notes)]):
            note = words.plain(f"figures.unscored.{notes[name]}") if name in notes else ""
            entries[name in kept].append(Entry(name, values.get(name), note))
        is_large = not search and max(map(abs, values.values())) > 1
        title = "path_x" + "_redone" * search.is_redone if search else "ranking_x"
        chart = SelectionChart(
            entries[True],
            entries[False],
            is_path=search is not None,
            title=words.plain(f"figures.{title}"),
            cut_label=words.plain("figures.cut", kept=len(kept), dropped=len(selection.dropped)),
            label=words.label,
            more=partial(words.plain, "figures.more"),
            write=self._amount,
            write_value=lambda one: style.amount(one, 3) if is_large else style.num(one, 3),
        )
        kind = "path" if search else "ranking"
        return self._figure("ranking", chart.draw, size, len(selection.ranking), kind=kind)

    def _scree(self, size: tuple[float, float]) -> Figure:
        words, pca, options = self._labels, self.outcome.analysis.pca, self.options
        shown, level = components_shown(len(pca.shares), pca.retained), None
        if options.criterion == "cumulative" and options.components is None:
            level = Level(100 * options.threshold, words.numbers.pct(options.threshold, None), True)
        elif options.criterion == "kaiser" and pca.standardised and pca.eigenvalues[0] >= 1:
            level = Level(100 * pca.shares[0] / pca.eigenvalues[0], "λ = 1", False)
        chart = Scree(
            100 * pca.shares[:shown],
            pca.retained,
            level,
            cut_label=words.plain("figures.scree_reached"),
            x_title=words.plain("figures.scree_x", shown),
            share_title=words.plain("figures.scree_y"),
            total_title=words.plain("figures.scree_total"),
            write=words.numbers.num,
        )
        return self._figure("scree", chart.draw, size)

    def _scatter(
        self,
        name: str,
        views: Sequence[Points],
        axes: Sequence[tuple[int, int]],
        colouring: Colouring,
        size: tuple[float, float],
    ) -> Figure:
        planes = [plots.plane(self._labels, *one) for one in zip(views, axes, strict=True)]
        names, notes = plots.row_names(views[0].names), plots.mark_notes(self._labels)
        chart = Scatter(planes, colouring, self._amount, notes, names)
        rows = len(views[0].scores)
        return self._figure(name, chart.draw, size, rows, chart.is_jittered)

    def _colouring(self, points: Points) -> Colouring:
        return plots.by_target(self._labels, points, self._amount)
