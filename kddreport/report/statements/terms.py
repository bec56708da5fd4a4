"""The terms that several sentences share."""

import re
from collections.abc import Iterable

from kddreport.core.options import Criterion, Options
from kddreport.core.text import visible
from kddreport.report.statement import (
    Amount,
    Listing,
    Run,
    Share,
    Statement,
    Verbatim,
    listing,
    names,
    passages_of,
    say,
)
from kddreport.results import Analysis
from kddreport.stats.retention import bend
from kddreport.stats.separability import Score
from kddreport.steps import step
from kddreport.steps.encode import Encoder
from kddreport.steps.method import Decomposition

passage = passages_of("terms")
USUAL_STEP = 4
"""Where this step has another number, the later ones can only be named."""


@passage
def heading(run: Run, title: str | None) -> Statement | Verbatim:
    """A title of the student's own keeps the step's number, unless it opens with it."""
    if not title or not title.strip():
        return say("terms.title")
    step = run.options.step
    if re.match(rf"\W*({step}(?!\d)|\w+\s*{step}\s*\w?\s*([:：.–—-]|$))", title):
        return Verbatim(visible(title))
    return say(".own", title=Verbatim(visible(title)))


@passage
def modelling_step(run: Run) -> Statement:
    return say(".numbered" if run.options.step == USUAL_STEP else ".named")


@passage
def interpretation_step(run: Run) -> Statement:
    return say(".numbered" if run.options.step == USUAL_STEP else ".named")


@passage
def more(run: Run, count: int) -> Statement:
    return say(".items", count=count)


@passage
def axis(run: Run, number: int) -> str:
    return f"{Decomposition.named(run.options.method).axis}{number}"


def title_of(option: str, name: str) -> str:
    """For a method that has no sentence of its own."""
    return str(step(option, name).title)


def has_singular_values(options: Options) -> bool:
    return not Decomposition.chosen(options).centres


def axes(numbers: Iterable[int]) -> Listing:
    return listing(say("terms.axis", number) for number in numbers)


@passage
def method(run: Run) -> Statement:
    return say(".name", by=weighting(run.analysis))


@passage
def method_in_full(run: Run) -> Statement:
    return say(".name", by=weighting(run.analysis))


def weighting(analysis: Analysis) -> str | None:
    """The standard name for a decomposition whose levels are weighted by their frequency."""
    prepared = analysis.preparation
    if not prepared.encoded_columns or not Encoder.named(prepared.encoding).weighs_levels:
        return None
    return "famd" if prepared.measures or prepared.text else "mca"


@passage
def total(run: Run) -> Statement:
    """What the shares are shares of."""
    return say(".variance" if run.analysis.pca.centred else ".squares")


@passage
def measure(run: Run) -> str:
    """Of how much of the target one axis explains."""
    return "η²" if run.has_classes else "R²"


@passage
def explained(run: Run, share: float) -> Statement:
    number = ".ranks" if run.analysis.projection.on_ranks else ".number"
    return say(".classes" if run.has_classes else number, share=Share(share))


@passage
def score(run: Run, score: Score) -> Share | float:
    return Share(score.raw) if run.has_classes else score.raw


@passage
def criterion(run: Run, code: str) -> Statement:
    return say(f".{code}", threshold=Share(run.options.threshold, None))


@passage
def role(run: Run, code: str, count: int) -> Statement:
    return say(f".{code}", count=count)


@passage
def ids_aside(run: Run) -> Statement:
    """How a count of equal rows opens."""
    ids = run.analysis.data.row_labels
    return say(".some" if ids else ".none", columns=names(ids, 2))


@passage
def rows(run: Run, shown: int) -> Statement:
    training = run.analysis.preparation.rows
    return say(".all" if shown == training else ".sample", shown=shown, rows=training)


@passage
def rows_at_hand(run: Run) -> Statement:
    prepared = run.analysis.preparation
    return say("terms.rows", prepared.streamed_sample or prepared.rows)


@passage
def kept_axes(run: Run) -> Statement:
    pca = run.analysis.pca
    if pca.retained == 1:
        return say(".one")
    return say(".all" if pca.retained == len(pca.shares) else ".first", count=pca.retained)


def missing_codes(analysis: Analysis) -> list[float]:
    return sorted(set().union(*analysis.data.missing_codes.values()))


def listed_codes(analysis: Analysis) -> Listing:
    return listing((Amount(code, 12) for code in missing_codes(analysis)), 3)


def split_columns(analysis: Analysis) -> list[str]:
    """A split by time may follow several, as in `year+month`."""
    if (name := analysis.split.column) is None:
        return []
    return [name] if any(one.name == name for one in analysis.data.columns) else name.split("+")


def left_out(analysis: Analysis) -> dict[str, list[str]]:
    """The columns that were never candidates, by role."""
    text = analysis.preparation.text
    by_role: dict[str, list[str]] = {}
    for column in analysis.data.columns:
        is_used = column.role in ("measure", "flag", "category", "target")
        if not is_used and not (text and column.name == text.column):
            role = "split" if column.name in split_columns(analysis) else column.role
            by_role.setdefault(role, []).append(column.name)
    if analysis.preparation.constant:
        by_role["constant-in-training"] = list(analysis.preparation.constant)
    return by_role


def rivals(run: Run) -> dict[int, list[str]]:
    """The criteria that would keep another number than the chosen one, by that number."""
    counts = run.analysis.pca.by_criterion
    chosen = run.options.components or counts[run.options.criterion]
    by_count: dict[int, list[str]] = {}
    for code in other_criteria(run):
        if counts[code] != chosen:
            by_count.setdefault(counts[code], []).append(code)
    return by_count


def other_criteria(run: Run) -> list[Criterion]:
    """A scree plot that does not bend has no elbow to cite."""
    pca, own = run.analysis.pca, None if run.options.components else run.options.criterion
    return [
        one for one in pca.by_criterion if one != own and (one != "elbow" or bend(pca.eigenvalues))
    ]
