"""The order of the appendix."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count

from kddreport.analysis.diagnostics import Diagnostics
from kddreport.analysis.run import Outcome
from kddreport.core.document import (
    Block,
    Bullets,
    Caption,
    Document,
    Figure,
    Heading,
    Paragraph,
    Span,
    Table,
    Text,
)
from kddreport.core.options import Options
from kddreport.findings.usefulness import WeakPlane
from kddreport.report import appendix_plots as plots
from kddreport.report import appendix_tables as tables
from kddreport.report.statement import Brevity
from kddreport.report.statements.findings import finding_key
from kddreport.report.statements.terms import left_out
from kddreport.report.wording import Wording
from kddreport.results import Finding

IN_FULL = Brevity(names=500, name_length=60)
COLUMN_LISTS = ("kept", "joint", "unrelated", "redundant", "outranked", "used", "unencoded")


def appendix(
    outcome: Outcome, options: Options, page: Document, views: list[Block]
) -> Iterator[Block]:
    """The appendix below its title. It opens with `views`, and numbers on from those."""
    page = replace(page, blocks=(*page.blocks, *views))
    figures = {figure.name: figure.caption.number for figure in page.figures}
    return _Appendix(
        outcome,
        outcome.diagnostics,
        Wording(outcome.analysis, options, IN_FULL, figures),
        section_numbers=count(1),
        figure_numbers=count(options.first_figure + len(figures)),
        table_numbers=count(1 + sum(isinstance(block, Table) for block in page.blocks)),
    ).blocks(views)


@dataclass(frozen=True)
class _Appendix:
    outcome: Outcome
    diagnostics: Diagnostics
    words: Wording
    section_numbers: Iterator[int]
    figure_numbers: Iterator[int]
    table_numbers: Iterator[int]

    def blocks(self, views: Iterable[Block]) -> Iterator[Block]:
        yield self._paragraph("basis")
        yield from views
        yield from self._correlation()
        yield from self._retention()
        yield from self._loadings()
        yield from self._reconstruction()
        yield from self._relevance()
        yield from self._scores()
        yield from self._columns()
        yield from self._findings()

    def _correlation(self) -> Iterator[Block]:
        words, diagnostics = self.words, self.diagnostics
        correlations, adequacy = diagnostics.correlations, diagnostics.adequacy
        figure = self._figure("correlations", plots.heat_map(words, correlations))
        yield self._heading("correlation")
        yield self._paragraph("correlation", figure.caption.number)
        yield figure
        if adequacy:
            table = self._table(tables.adequacy_table(words, adequacy))
            yield self._paragraph("adequacy", adequacy, table.caption.number)
            yield table
        else:
            yield self._paragraph("no_adequacy", diagnostics.no_adequacy)
        table = self._table(tables.communalities_table(words, diagnostics))
        yield self._paragraph("communalities", diagnostics.loadings, table.caption.number)
        yield table

    def _retention(self) -> Iterator[Block]:
        stability = self.diagnostics.stability
        variance = self._table(tables.variance_table(self.words, self.diagnostics))
        criteria = self._table(tables.criteria_table(self.words, stability))
        yield self._heading("retention")
        yield self._paragraph("variance", variance.caption.number)
        yield variance
        yield self._paragraph("criteria", stability, criteria.caption.number)
        yield criteria

    def _loadings(self) -> Iterator[Block]:
        loadings = self.diagnostics.loadings
        parts = [self._table(grid) for grid in tables.loadings_tables(self.words, loadings)]
        figure = self._figure("weights", plots.weights_plot(self.words))
        numbers = [part.caption.number for part in parts]
        yield self._heading("loadings")
        yield self._paragraph(
            "loadings", loadings, numbers, figure.caption.number, tables.MOST_AXES
        )
        yield from parts
        yield figure

    def _reconstruction(self) -> Iterator[Block]:
        steps = self.diagnostics.reconstruction
        kept = next(step for step in steps if step.axes == self.words.analysis.pca.retained)
        yield self._heading("reconstruction")
        if len(steps) == 1:
            yield self._paragraph("reconstruction", kept, None)
            return
        table = self._table(tables.reconstruction_table(self.words, steps))
        yield self._paragraph("reconstruction", kept, table.caption.number)
        yield table

    def _relevance(self) -> Iterator[Block]:
        relevance = self.diagnostics.relevance
        if relevance is None:
            return
        figure = self._figure("relevance", plots.relevance_plot(self.words, relevance))
        yield self._heading("relevance")
        yield self._paragraph("relevance", relevance, figure.caption.number)
        yield figure
        weak = self.words.analysis.finding(WeakPlane.code)
        if isinstance(weak, WeakPlane) and weak.better_axes:
            yield self._paragraph("better_plane", weak, self.words.figures["projection"])
        elif self.words.analysis.projection.score and len(relevance) > 2:
            yield self._paragraph("no_better_plane")

    def _scores(self) -> Iterator[Block]:
        scores, reason = self.diagnostics.scores, self.diagnostics.no_scores
        if reason == "no-target":
            return
        yield self._heading("scores")
        if scores is None:
            yield self._paragraph("no_scores", reason)
            return
        table = self._table(tables.scores_table(self.words, scores))
        yield self._paragraph("scoring", scores, table.caption.number)
        yield table
        yield self._paragraph("comparison", scores)

    def _columns(self) -> Iterator[Block]:
        words, analysis = self.words, self.words.analysis
        yield self._heading("columns")
        items = [words.text(f"appendix.{name}_columns") for name in COLUMN_LISTS]
        items += [
            words.text("appendix.left_out_columns", *one) for one in left_out(analysis).items()
        ]
        yield Bullets(tuple(filter(None, items)))
        if analysis.preparation.reshaped:
            table = self._table(tables.skewness_table(words))
            yield self._paragraph("skewness", table.caption.number)
            yield table

    def _findings(self) -> Iterator[Block]:
        words, findings = self.words, self.words.analysis.findings
        yield self._heading("findings")
        for finding in findings:
            yield Paragraph(self._finding(finding), words.plain("appendix.finding_lead", finding))
        if not findings:
            yield self._paragraph("no_findings")

    def _finding(self, finding: Finding) -> Text:
        words = self.words
        space = (Span(words.language.space),) if words.language.space else ()
        found, remedy = (words.text(finding_key(finding, end), finding) for end in ("", "_remedy"))
        named = {span.text for span in found + remedy if span.is_name}
        if not named.issuperset(map(words.label, finding.columns)):
            found += space + words.text("appendix.finding_columns", finding)
        return found + space + words.text("appendix.remedy") + space + remedy

    def _heading(self, name: str) -> Heading:
        number = next(self.section_numbers)
        return Heading(2, self.words.plain(f"appendix.{name}_heading", number, number=number))

    def _paragraph(self, name: str, *values: object) -> Paragraph:
        return Paragraph(self.words.text(f"appendix.{name}", *values))

    def _figure(self, name: str, plot: plots.Plot) -> Figure:
        words = self.words
        text = words.text(f"appendix.{name}_caption", *plot.facts)
        caption = Caption(words.plain("terms.figure"), next(self.figure_numbers), text)
        alt = words.plain(f"appendix.{name}_alt")
        return Figure(name, caption, alt, plot.width_mm, plot.height_mm, plot.picture)

    def _table(self, grid: tables.Grid) -> Table:
        text = self.words.text(f"appendix.{grid.name}_caption", *grid.facts)
        caption = Caption(self.words.plain("terms.table"), next(self.table_numbers), text)
        return Table(caption, tuple(grid.header), tuple(map(tuple, grid.rows)))
