"""Drop what shows no relation to the target, then one of each pair that repeats itself."""

from dataclasses import replace

from kddreport.core.options import Options
from kddreport.errors import InputError
from kddreport.results import Pair, Selection
from kddreport.stats.selection import select
from kddreport.steps.selector import Selector, selection_of
from kddreport.training.candidates import Candidates


class Filter(Selector):
    title = "filter"
    gives_way = True

    def refuse_options(self, options: Options) -> None:
        if options.keep is not None:
            raise InputError(
                "--keep needs a selector that ranks the columns. Leave out --selector filter."
            )

    def select(self, candidates: Candidates, options: Options) -> Selection:
        names, relevance, forced = candidates.names, candidates.relevance, candidates.forced
        result = select(candidates.values, candidates.nominal, relevance, candidates.correlation)
        kept = sorted(result.kept)
        repeats = (Pair(names[at], names[of], float(r)) for at, of, r in result.redundant)
        return replace(
            selection_of(self, candidates, (names[at] for at in kept), relevance.strength),
            unrelated=tuple(names[at] for at in result.unrelated if names[at] not in forced),
            redundant=tuple(pair for pair in repeats if pair.column not in forced),
            joint=tuple(
                names[at]
                for at in kept
                if relevance.partner[at] >= 0 or at in relevance.conditional
            ),
            nothing_related=result.fallback,
        )


STEP = Filter()
