"""The order of the page."""

import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest

from kddreport.analysis.run import Outcome
from kddreport.core.document import Block, Caption, Heading, Paragraph, Span, Table
from kddreport.core.options import Names
from kddreport.core.recipe import Recipe
from kddreport.core.text import visible
from kddreport.report.illustrations import Illustrations
from kddreport.report.statement import Brevity
from kddreport.report.statements.column_lists import MOST_LISTED, every, is_listed_after, outcomes
from kddreport.report.statements.findings import finding_key
from kddreport.report.wording import Wording
from kddreport.results import Finding

CENTRE_ROWS, SEGMENTS_PER_TABLE = 12, 6
LISTED_ROWS = 40
EVERY_REASON = Brevity(names=200, name_length=60, columns=sys.maxsize, reasons=50)


@dataclass(frozen=True)
class Page:
    outcome: Outcome
    words: Wording
    recipe: Recipe
    illustrations: Illustrations

    @property
    def title(self) -> str:
        return self.words.plain("terms.heading", self.words.options.title)

    def blocks(self) -> Iterator[Block]:
        words = self.words
        yield Heading(1, self.title)
        yield Heading(2, words.plain("terms.reduce_heading"))
        yield from self._reduction()
        yield Heading(2, words.plain("terms.project_heading"))
        yield from self._projection()
        if words.options.tool_statement:
            yield Paragraph(
                words.text("projection.tool_statement", self.recipe.version), style="small"
            )
        repeat = words.text(
            "projection.repeat", self.recipe.line(), self.recipe.settings_file() is not None
        )
        yield Paragraph(repeat, style="small")

    def _reduction(self) -> Iterator[Block]:
        words, options = self.words, self.words.options
        yield from self._own_or("reduction.route", "route")
        if words.analysis.preparation.sampling:
            yield self._paragraph("methods.sampling")
        if (preparation := self._paragraph("methods.preparation")).text:
            yield preparation
        if words.analysis.selection:
            yield self._step_paragraph("reduction.selection", options.selector)
        if "scree" in words.figures:
            yield self._step_paragraph("reduction.components", options.method)
        yield from self.illustrations.reduction

    def _projection(self) -> Iterator[Block]:
        outcome = self.outcome
        if outcome.target_points:
            yield from self._own_or("projection.reading", "reading")
            yield self.illustrations.projection
            yield self._paragraph("projection.cross_check")
        else:
            yield from self._own_or("methods.segments", "reading")
            yield self.illustrations.projection
        yield self._paragraph("projection.discipline")
        yield self._paragraph("projection.caveat")
        if cautions := self._cautions():
            yield self._paragraph("projection.cautions", cautions)
        if not outcome.target_points:
            yield from self._centres()
        numbers = self.words.figures
        if later := [number for number in numbers.values() if number > numbers["loadings"]]:
            yield Paragraph(self.words.text("projection.further_views", later))

    def further_views(self) -> Iterator[Block]:
        """Pictures beyond the one that the step asks for. They open the appendix."""
        words, outcome = self.words, self.outcome
        if outcome.segment_points and outcome.target_points:
            yield Heading(2, words.plain("terms.segments_heading"))
            yield self.illustrations.segments()
            yield Paragraph(words.text("methods.segments"))
            yield from self._centres()
        if embedding := outcome.embedding:
            yield Heading(2, words.plain("terms.embedding_heading"))
            yield self.illustrations.embedding(embedding)
            axes = embedding.points.scores.shape[1]
            yield Paragraph(words.text("methods.embedding", embedding.neighbours, axes))

    def about_columns(self, table_number: int) -> Iterator[Block]:
        """What the page had no room to say of them."""
        if not is_listed_after(self.words.run):
            return
        words = replace(self.words, brevity=EVERY_REASON)
        yield from self._column_table(words, table_number)
        shortest = replace(self.words, brevity=replace(self.words.brevity, names=1))
        if (text := words.text("methods.preparation")) != shortest.text("methods.preparation"):
            yield Paragraph(text, words.plain("methods.preparation_in_full"))

    def _column_table(self, words: Wording, number: int) -> Iterator[Table]:
        """What became of each column. Past one page of rows, several names share a cell."""
        lists = {key: names for key, names in outcomes(words.analysis).items() if names}
        if len(lists.get("kept", ())) > MOST_LISTED and "dropped" not in lists:
            del lists["kept"]  # Pages of names would say only that all were kept.

        def cells(names: Names) -> Iterator[str]:
            shown = names[:MOST_LISTED]
            step = math.ceil(len(shown) / LISTED_ROWS)
            for at in range(0, len(shown), step):
                yield words.plain("appendix.outcome.columns", columns=every(shown[at : at + step]))
            if len(names) > len(shown):
                yield words.plain("figures.more", len(names) - len(shown))

        header = (words.plain(f"appendix.outcome.{key}", count=len(lists[key])) for key in lists)
        key = "appendix.outcome.caption" + "_selection" * ("kept" in lists)
        caption = Caption(words.plain("terms.table"), number, words.text(key))
        rows = zip_longest(*map(cells, lists.values()), fillvalue="")
        if lists:
            yield Table(caption, tuple(header), tuple(rows), is_all_names=True)

    def _paragraph(self, key: str, *values: object) -> Paragraph:
        return Paragraph(self.words.text(key, *values), self.words.plain(f"{key}_lead"))

    def _step_paragraph(self, key: str, method: str) -> Paragraph:
        """A course may word the paragraph of one method alone."""
        words, own = self.words, f"methods.{method}"
        text, lead = (
            own + end if words.is_overridden(own + end) else key + end for end in ("", "_lead")
        )
        return Paragraph(words.text(text), words.plain(lead))

    def _own_or(self, key: str, subject: str) -> Iterator[Paragraph]:
        text, note = f"{subject}_text", f"{subject}_note"
        replacement, addition = (getattr(self.words.options, name) or "" for name in (text, note))
        if replacement.strip():
            yield from _own_words(replacement, text, self.words.plain(f"{key}_lead"))
        else:
            yield replace(self._paragraph(key), option=text)
        yield from _own_words(addition, note)

    def _cautions(self) -> list[tuple[str, Finding]]:
        analysis, most = self.words.analysis, self.words.brevity.findings
        chosen = [one for one in analysis.findings if one.changes_reading(analysis)]
        return [(finding_key(one), one) for one in chosen[:most] if most > 1 or not one.is_aside]

    @property
    def _segment_names(self) -> tuple[str, ...]:
        numbers = range(1, (self.words.options.segments or 0) + 1)
        return tuple(self.words.plain("methods.segment", number) for number in numbers)

    def _centres(self) -> Iterator[Table]:
        words, segments = self.words, self.words.analysis.segments
        if segments is None:
            return
        style, centres = words.numbers, list(segments.centres.items())[:CENTRE_ROWS]
        text = words.text("methods.centres_caption", len(centres))
        for number, start in enumerate(range(0, len(segments.sizes), SEGMENTS_PER_TABLE), 1):
            part = slice(start, start + SEGMENTS_PER_TABLE)
            header = ("", *self._segment_names[part])
            rows = [(words.plain("methods.segment_rows"), *map(style.num, segments.sizes[part]))]
            rows += [(words.label(name), *style.amounts(means)[part]) for name, means in centres]
            yield Table(Caption(words.plain("terms.table"), number, text), header, tuple(rows))


def _own_words(text: str, option: str, lead: str = "") -> Iterator[Paragraph]:
    """A blank line starts a new paragraph. Nothing else is markup."""
    for part in text.replace("\r\n", "\n").split("\n\n"):
        if words := visible(" ".join(part.split())):
            yield Paragraph((Span(words),), lead, option=option)
            lead = ""
