"""Drop what shows no relation to the target, then one of each pair that repeats itself."""

from kddreport.core.options import Options
from kddreport.errors import InputError
from kddreport.results import Pair, Selection
from kddreport.stats.selection import select
from kddreport.steps.selector import Selector, ranking
from kddreport.training.candidates import Candidates


class Filter(Selector):
    title = "filter"

    def refuse_options(self, options: Options) -> None:
        if options.keep is not None:
            raise InputError(
                "--keep needs a selector that ranks the columns. Add one, such as --selector kbest."
            )

    def select(self, candidates: Candidates, options: Options) -> Selection:
        names, relevance = candidates.names, candidates.relevance
        result = select(candidates.values, candidates.nominal, relevance, candidates.correlation)
        kept = set(result.kept)
        return Selection(
            selector=self.name,
            kept=tuple(names[at] for at in sorted(kept)),
            dropped=tuple(name for at, name in enumerate(names) if at not in kept),
            ranking=ranking(names, relevance.strength),
            rows=len(candidates.values),
            unrelated=tuple(names[at] for at in result.unrelated),
            redundant=tuple(Pair(names[at], names[of], float(r)) for at, of, r in result.redundant),
            joint=tuple(
                names[at]
                for at in sorted(kept)
                if relevance.partner[at] >= 0 or at in relevance.conditional
            ),
            nothing_related=result.fallback,
        )


STEP = Filter()
