"""Mark a class: examine each submission, check its numbers, and apply the rubric."""

from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING

from kddreport.core.worker import Fault, Stopped, Worker
from kddreport.grading.examine import Examined, examine
from kddreport.grading.numbers.check import NumberCheck
from kddreport.grading.numbers.stated import Repeat, Stated
from kddreport.grading.overrides import Decisions
from kddreport.grading.platforms import Owner
from kddreport.grading.rubric import Criterion, Rubric
from kddreport.grading.submissions import Submission
from kddreport.grading.verdict import Verdict

if TYPE_CHECKING:
    from kddreport.tables.source import Data

SECONDS = 60
MEGABYTES = 2048
_OUR_FAULT = "kddreport failed here ({}). That is no fault of the submission; please report it."


@dataclass(frozen=True)
class Mark:
    criterion: Criterion
    verdict: Verdict
    earned: float
    is_overridden: bool = False

    @property
    def is_partial(self) -> bool:
        return 0 < self.earned < self.criterion.points

    @property
    def advice(self) -> str:
        return self.criterion.feedback if self.verdict.status == "missed" else ""


@dataclass(frozen=True)
class Grade:
    """One submission's result. Its marks follow from the rest, so `replace` applies a decision."""

    name: str
    rubric: Rubric = field(repr=False)
    found: Mapping[str, Verdict]
    """The checker's own verdicts, by criterion."""
    decisions: Decisions
    report: str = ""
    notes: tuple[str, ...] = ()
    error: str | None = None
    owner: Owner | None = None
    origin: str = ""

    @cached_property
    def marks(self) -> tuple[Mark, ...]:
        return tuple(map(self._mark, self.rubric.criteria))

    def _mark(self, criterion: Criterion) -> Mark:
        absent = "The report was not read." if self.error else "It was marked by another rubric."
        verdict = self.found.get(criterion.code, Verdict("unsure", absent))
        if criterion.manual:
            verdict = Verdict("unsure", "The grader judges this.")
        if override := self.decisions.overrides.get(criterion.code):
            reason = f"Decided by the grader. {override.note}".strip()
            verdict = replace(verdict, status=override.status, reason=reason)
        earned = criterion.points * (verdict.status == "met")
        if override and override.points is not None:
            earned = min(override.points, criterion.points)
        return Mark(criterion, verdict, earned, override is not None)

    def having(self, *statuses: str) -> list[Mark]:
        return [mark for mark in self.marks if mark.verdict.status in statuses]

    def points(self, *statuses: str) -> float:
        """What the criteria with these verdicts are worth."""
        return round(sum(mark.criterion.points for mark in self.having(*statuses)), 4)

    @property
    def earned(self) -> float:
        return round(sum(mark.earned for mark in self.marks), 4)

    @property
    def problems(self) -> tuple[str, ...]:
        return (self.error,) if self.error else self.notes

    @property
    def percent(self) -> float | None:
        """Of the points that were decided, so that `unsure` counts neither for nor against."""
        if self.error and self.having("unsure"):
            return None  # The report was not read, so the grader must decide every criterion.
        decided = self.points("met", "missed")
        if self.points("unsure") > decided:
            return None  # Too little is known to stand for the rest.
        return round(100 * self.earned / decided, 1) if decided else None


def mark_class(
    submissions: Sequence[Submission],
    rubric: Rubric,
    decided: Mapping[str, Decisions],
    data: Sequence["Data"] = (),
    seconds: float = SECONDS,
) -> Generator[Grade, None, None]:
    """In other processes, so that a submission which hangs or crashes costs only itself."""
    checks_numbers = any(c.code == "numbers" and not c.manual for c in rubric.criteria)
    reader = Worker(examine, seconds, MEGABYTES)
    # Repeating a run takes longer than reading a report, so different runs take turns on two.
    checkers = [(Worker(NumberCheck(data).judge, seconds, MEGABYTES), Lock()) for _ in range(2)]
    turns: dict[Repeat, int] = {}
    given_up: dict[Repeat, Verdict] = {}

    def numbers(stated: Stated) -> Verdict:
        checker, lock = checkers[turns.setdefault(stated.repeat, len(turns) % 2)]
        with lock:
            try:
                return given_up.get(stated.repeat) or checker.submit(stated).result()
            except Fault as fault:
                return Verdict("unsure", _OUR_FAULT.format(fault))
            except Stopped as stop:
                verdict = Verdict("unsure", f"Recomputing the numbers {stop}, and was given up.")
                return (
                    given_up.setdefault(stated.repeat, verdict) if stated.repeat.line else verdict
                )

    def mark(one: Submission) -> Grade:
        its = decided.get(one.name, Decisions())
        try:
            read = reader.submit(replace(one, pages=its.pages), rubric).result()
        except Stopped as stop:
            read = Examined(error=f"Reading it {stop}. Save it again, or in another format.")
        except Fault as fault:
            read = Examined(error=_OUR_FAULT.format(fault))
        found = {"numbers": numbers(read.numbers)} if read.numbers and checks_numbers else {}
        about = read.report, read.notes, read.error, one.owner, one.origin
        return Grade(one.name, rubric, read.verdicts | found, its, *about)

    with ThreadPoolExecutor(4) as pool, reader, checkers[0][0], checkers[1][0]:
        yield from pool.map(mark, submissions)
