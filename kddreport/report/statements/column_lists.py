"""Every column is named: on the page if they are few, and otherwise in a table after it."""

from collections.abc import Iterable

from kddreport.core.options import Names
from kddreport.report.statement import Listing, Name, Run, listing
from kddreport.report.statements.terms import left_out
from kddreport.results import Analysis

MOST_LISTED = 2000


def every(columns: Iterable[str], most: int | None = None) -> Listing:
    return listing(map(Name, columns), most)


def is_listed_after(run: Run) -> bool:
    return sum(map(len, outcomes(run.analysis).values())) > run.brevity.columns


def outcomes(analysis: Analysis) -> dict[str, Names]:
    """The columns, by the key of what became of them."""
    chosen = analysis.selection
    return {
        "kept": chosen.kept if chosen else (),
        "dropped": chosen.dropped if chosen else (),
        "aside": tuple(name for group in set_aside(analysis).values() for name in group),
    }


def set_aside(analysis: Analysis) -> dict[str, list[str]]:
    """By role. The sentence on the split names its groups, which nobody takes for a predictor."""
    by_role = left_out(analysis)
    if analysis.split.method != "time":
        by_role.pop("split", None)
    return by_role
