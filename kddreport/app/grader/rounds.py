"""The order in which a grader meets the verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass

from kddreport.grading.marking import Grade, Mark

Spot = tuple[str, str]
"""A submission's name and a criterion's code."""
ORDERS = {"student": "by student", "criterion": "by criterion"}
STOPS = {"unsure": "Doubtful", "missed": "Doubtful and missed", "all": "All verdicts"}


@dataclass(frozen=True)
class Round:
    grades: Sequence[Grade]
    by: str = "student"
    stop: str = "unsure"
    visiting: str = ""
    """A submission that was not read is passed over, unless the grader has opened it."""

    def stops_at(self, grade: Grade, mark: Mark) -> bool:
        if grade.error and grade.name != self.visiting:
            return False
        status = mark.verdict.status
        return status == "unsure" or (self.stop in (status, "all") and not mark.is_overridden)

    def waiting(self) -> list[Spot]:
        return [spot for spot, _, waits in self._verdicts() if waits]

    def first(self, name: str = "", code: str = "") -> Spot | None:
        """Of this submission or this criterion: a doubtful one before any other."""
        ranks = {
            spot: (not waits, mark.verdict.status != "unsure")
            for spot, mark, waits in self._verdicts()
            if name in ("", spot[0]) and code in ("", spot[1])
        }
        return min(ranks, key=ranks.__getitem__, default=None)

    def after(self, spot: Spot, elsewhere: bool = False) -> Spot | None:
        """The next that waits, or the next in another submission. Those passed over come again."""
        waiting = (one for one, _, waits in self._from(spot) if waits)
        return next((one for one in waiting if not elsewhere or one[0] != spot[0]), None)

    def beside(self, spot: Spot) -> Spot:
        """The next in line, waiting or not."""
        return self._from(spot)[0][0]

    def alike(self, grade: Grade, mark: Mark) -> list[Grade]:
        """The others with this very doubt, if it rests on no passage or picture of their own."""
        if mark.verdict.status != "unsure" or mark.verdict.place or grade.error:
            return []
        n = grade.marks.index(mark)
        return [g for g in self.grades if g is not grade and not g.error and g.marks[n] == mark]

    def _from(self, spot: Spot) -> list[tuple[Spot, Mark, bool]]:
        verdicts = self._verdicts()
        n = [one[0] for one in verdicts].index(spot) + 1
        return verdicts[n:] + verdicts[:n]

    def _verdicts(self) -> list[tuple[Spot, Mark, bool]]:
        """Each with whether it waits for the grader."""
        rows = [
            [((g.name, m.criterion.code), m, self.stops_at(g, m)) for m in g.marks]
            for g in self.grades
        ]
        lines = zip(*rows, strict=True) if self.by == "criterion" else rows
        return [verdict for line in lines for verdict in line]
