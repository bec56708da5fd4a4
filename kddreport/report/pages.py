"""The fullest report that holds Step 4 to one page, with its appendix."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from kddreport.analysis.run import Outcome
from kddreport.core.document import Block, Document, Heading
from kddreport.core.options import Options
from kddreport.core.recipe import Recipe
from kddreport.core.text import visible
from kddreport.report.compose import Page
from kddreport.report.fitting import LEVELS, fits_one_page
from kddreport.report.wording import Brevity


@dataclass(frozen=True)
class Pages:
    outcome: Outcome
    options: Options
    recipe: Recipe

    def at_every_brevity(self) -> Iterator[Document]:
        return (self._with_appendix(self._page(brevity)) for brevity in LEVELS)

    @cached_property
    def document(self) -> Document:
        """If no wording holds one page, nothing is gained by cutting."""
        return self._with_appendix(self._one_page or self._page(LEVELS[0]))

    @property
    def runs_over(self) -> bool:
        return self._one_page is None

    @cached_property
    def _one_page(self) -> Document | None:
        for at, level in enumerate(LEVELS):
            if fits_one_page(page := self._page(level)):
                # Where figures set the first section's height, its lists can stay long for free.
                fuller = (replace(one, figure_scale=level.figure_scale) for one in LEVELS[:at])
                return next(filter(fits_one_page, (self._page(level, one) for one in fuller)), page)
        return None

    def _page(self, brevity: Brevity, reduction: Brevity | None = None) -> Document:
        options, page = self.options, self._composer(brevity)
        blocks = tuple(page.blocks(self._composer(reduction) if reduction else None))
        author = visible(options.author) if options.author else None
        return Document(page.title, author, options.lang, options.paper, blocks)

    def _composer(self, brevity: Brevity) -> Page:
        return Page.of(self.outcome, self.options, self.recipe, brevity)

    def _with_appendix(self, page: Document) -> Document:
        return replace(page, blocks=page.blocks + self._appendix)

    @cached_property
    def _appendix(self) -> tuple[Block, ...]:
        composer = self._composer(LEVELS[0])
        blocks = list(composer.further_views())
        if self.options.appendix:
            from kddreport.report.appendix import appendix

            page = self._page(LEVELS[0])
            blocks = list(appendix(self.outcome, self.options, page, blocks))
        if not blocks:
            return ()
        return Heading(1, composer.words.plain("appendix.title"), new_page=True), *blocks
