"""The fullest report that holds Step 4 to one page, with its appendix."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from kddreport.analysis.run import Outcome
from kddreport.core.document import Block, Document, Heading, Table
from kddreport.core.options import Options
from kddreport.core.recipe import Recipe
from kddreport.core.text import visible
from kddreport.report.compose import Page
from kddreport.report.illustrations import Illustrations
from kddreport.report.one_page import (
    LEVELS,
    MOST_WORDS,
    SHORT_ENOUGH,
    filled,
    fits_one_page,
    tied,
    word_count,
)
from kddreport.report.statement import Brevity
from kddreport.report.wording import Wording


@dataclass(frozen=True)
class Pages:
    outcome: Outcome
    options: Options
    recipe: Recipe
    _appendices: dict[Brevity, tuple[Block, ...]] = field(default_factory=dict, init=False)

    def at_every_brevity(self) -> Iterator[Document]:
        return (self._with_appendix(self._page(brevity), brevity) for brevity in LEVELS)

    @cached_property
    def document(self) -> Document:
        """If no wording holds one page, nothing is gained by cutting."""
        page, brevity = self._one_page or (tied(self._page(LEVELS[0])), LEVELS[0])
        return self._with_appendix(filled(page, self._illustrations.wanted_mm), brevity)

    @property
    def runs_over(self) -> bool:
        return self._one_page is None

    @cached_property
    def _one_page(self) -> tuple[Document, Brevity] | None:
        for at, brevity in enumerate(LEVELS):
            page = tied(self._page(brevity))
            is_short = at >= LEVELS.index(SHORT_ENOUGH) or word_count(page) <= MOST_WORDS
            if is_short and fits_one_page(page):
                return page, brevity
        return None

    @cached_property
    def _illustrations(self) -> Illustrations:
        return Illustrations(self.outcome, self.options)

    def _page(self, brevity: Brevity) -> Document:
        options, page = self.options, self._composer(brevity)
        author = visible(options.author) if options.author else None
        return Document(page.title, author, options.lang, options.paper, tuple(page.blocks()))

    def _composer(self, brevity: Brevity) -> Page:
        words = Wording(self.outcome.analysis, self.options, brevity, self._illustrations.numbers)
        return Page(self.outcome, words, self.recipe, self._illustrations)

    def _with_appendix(self, page: Document, brevity: Brevity) -> Document:
        full = replace(LEVELS[0], columns=brevity.columns)
        if full not in self._appendices:
            self._appendices[full] = self._appendix(page, full)
        return replace(page, blocks=page.blocks + self._appendices[full])

    def _appendix(self, page: Document, brevity: Brevity) -> tuple[Block, ...]:
        composer = self._composer(brevity)
        blocks = list(composer.further_views())
        tables = sum(isinstance(block, Table) for block in (*page.blocks, *blocks))
        blocks += composer.about_columns(tables + 1)
        if self.options.appendix:
            from kddreport.report.appendix import appendix

            page = self._page(LEVELS[0])
            blocks = list(appendix(self.outcome, self.options, page, blocks))
        if not blocks:
            return ()
        return Heading(1, composer.words.plain("appendix.title"), new_page=True), *blocks
