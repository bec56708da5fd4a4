"""Every column is named: on the page if they are few, and otherwise in a table after it."""

from collections.abc import Iterable, Iterator

from kddreport.report.statement import Listing, Name, Run, Statement, listing, passages_of, say
from kddreport.report.statements.terms import left_out
from kddreport.results import Analysis

passage = passages_of("appendix")
SEGMENTS_PER_TABLE = 6
MOST_LISTED = 900


def every(columns: Iterable[str]) -> Listing:
    return listing(map(Name, columns))


def table_number(run: Run) -> int | None:
    """`None` if the page names the columns. The tables of the segments' centres come first."""
    analysis = run.analysis
    count = sum(map(len, left_out(analysis).values()))
    count += len(analysis.selection.ranking) if analysis.selection else 0
    if count <= run.brevity.columns:
        return None
    return 1 - (-(run.options.segments or 0) // SEGMENTS_PER_TABLE)


def outcomes(analysis: Analysis) -> Iterator[tuple[str, str]]:
    """Each column, with the key of what became of it. The dropped ones come last."""
    chosen = analysis.selection
    yield from ((name, "kept") for name in (chosen.kept if chosen else ()))
    yield from ((name, "aside") for group in left_out(analysis).values() for name in group)
    yield from ((name, "dropped") for name in (chosen.dropped if chosen else ()))


@passage
def outcomes_caption(run: Run) -> Statement:
    found = [outcome for _, outcome in outcomes(run.analysis)]
    unlisted = found[MOST_LISTED:]
    key = ".all" if not unlisted else ".rest_dropped" if set(unlisted) == {"dropped"} else ".some"
    return say(key, shown=MOST_LISTED, count=len(found))
