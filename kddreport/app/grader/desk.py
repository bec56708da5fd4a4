"""An open class: its grades in memory, kept in step with its files."""

import hashlib
import json
import secrets
import threading
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from kddreport.app.grader.classes import Class
from kddreport.app.grader.sheets import Entries, Sheets
from kddreport.app.jobs import Job, Progress
from kddreport.core.files import write_all
from kddreport.errors import InputError
from kddreport.grading import records
from kddreport.grading.gradebook import Gradebook
from kddreport.grading.grades import Grades
from kddreport.grading.marking import Grade, mark_class
from kddreport.grading.overrides import Decisions
from kddreport.grading.submissions import Submission, collect

READINGS = "readings.json"


class Desk:
    """A submission is read again only when something that its verdicts rest on has changed."""

    def __init__(self, course: Class) -> None:
        self.course = course
        self.lock = threading.RLock()
        self._revision = secrets.randbits(40)
        self.job: Job[None] | None = None
        self.sheets = Sheets(course.folder)
        self.sheets.reload()
        self.grades: dict[str, Grade] = {}
        self._stored: tuple[int, ...] = ()
        self._take_up_stored()
        self._history: list[Entries] = []
        self._saving = threading.Lock()
        self._saved = 0
        self._find_submissions()
        self._readings = self._stored_readings()
        self._follow_sheets()

    def refresh(self) -> None:
        """Take up whatever was edited by hand, or added by a run of `check`."""
        if self.sheets.reload() | self._take_up_stored():
            self._follow_sheets()

    def take_up_uploads(self) -> None:
        self.course.save()
        self._find_submissions()
        self._revision += 1
        self.read_on()

    def grade(self, name: str) -> Grade:
        if name not in self.grades:
            raise InputError(f"This class has no marked submission '{name}'.")
        return self.grades[name]

    def version(self, name: str) -> str:
        """Changes when its files do."""
        return self._own_ground(name, pages="")

    def in_order(self) -> list[Grade]:
        """No mark is shown while the rubric or the decisions are unknown."""
        known = self.grades.values() if self.sheets.were_read else ()
        return sorted(known, key=lambda grade: grade.name.casefold())

    def decide(self, entries: Entries, continues: bool = False) -> None:
        """`continues` makes it one step with the last on the same entries, as typing is."""
        before = {path: self.sheets.entry(*path) for path in entries}
        self.sheets.enter(entries)
        is_same_step = continues and self._history and self._history[-1].keys() == before.keys()
        if before != entries and not is_same_step:
            self._history.append(before)
        self._follow_sheets()

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def undo(self) -> tuple[str, str]:
        """Returns the submission and the key that were put back."""
        if not self._history:
            raise InputError("There is nothing to undo.")
        self.sheets.refuse_if_broken()
        self.sheets.enter(undone := self._history.pop())
        self._follow_sheets()
        return next(iter(undone))

    def name_pages(self, name: str, pages: str) -> None:
        """They are tried first, so that pages which the report lacks cost it no verdict."""
        with self.lock:
            if name not in self.files:
                raise InputError("Its files are not here. Add them on the page of the class.")
            rubric, grounds = self.sheets.rubric, self._grounds(name, pages)
        decided = {name: Decisions(pages=pages)}
        (grade,) = mark_class([self.files[name]], rubric, decided, self._tables())
        if grade.error and pages:
            raise InputError(grade.error.replace("where the overrides say", "there"))
        with self.lock:
            self.refresh()
            self.sheets.refuse_if_broken()
            self._keep(grade, grounds)
            self.decide({(name, "pages"): pages or None})

    def change_rubric(self, text: str) -> None:
        self.sheets.change_rubric(text)
        self._history.clear()  # Its points were of the other rubric.
        self._follow_sheets()

    def rewrite(self, name: str, text: str) -> None:
        self.sheets.write({name: text})
        self._follow_sheets()

    def gradebook(self) -> Gradebook | None:
        course = self.course
        path = course.home / course.gradebook
        return Gradebook.read(path, course.assignment or None) if course.gradebook else None

    def save(self) -> None:
        """Write everything that `check` writes. Decisions need not wait for it."""
        with self._saving:
            with self.lock:
                self.sheets.refuse_if_broken()
                if self._saved == self._revision or not self.grades:
                    return
                revision, readings = self._revision, json.dumps(self._readings).encode()
                grades = Grades(self.sheets.rubric, tuple(self.in_order()), tuple(self.grades))
            with suppress(InputError):  # The page of the class says what is wrong with it.
                grades = replace(grades, gradebook=self.gradebook())
            grades.save(self.course.folder)
            write_all({self.course.home / READINGS: readings})
            self._saved = revision

    def close(self) -> None:
        """Python would otherwise read the rest of the class before it exits."""
        if self.job:
            self.job.cancel()
            self.job.wait()
        with suppress(InputError):
            self.save()

    @property
    def is_reading(self) -> bool:
        return self.job is not None and not self.job.wait(0)

    @property
    def revision(self) -> str:
        """Changes with anything that a page shows."""
        return f"{self._revision}{' reading' * self.is_reading}"

    def unread(self) -> list[str]:
        """Those that were never read, and those whose verdicts are out of date."""
        with self.lock:
            shared = set(self._shared_grounds())
            return [
                name
                for name in self.files
                if not shared | {self._own_ground(name)} <= set(self._readings.get(name, ()))
                or name not in self.grades
            ]

    def read_on(self) -> None:
        if not (self.sheets.trouble or self.is_reading) and self.unread():
            self.job = Job(self._read)

    def _read(self, progress: Progress) -> None:
        while names := self.unread():
            try:
                self._read_these(names, progress)
            finally:
                if not self.sheets.trouble:
                    self.save()

    def _read_these(self, names: Sequence[str], progress: Progress) -> None:
        with self.lock:
            grounds = {name: self._grounds(name) for name in names}
            chosen = [self.files[name] for name in names]
            marking = mark_class(chosen, self.sheets.rubric, self.sheets.decided, self._tables())
        progress(f"Read 0 of {len(names)}", 0)
        with closing(marking):
            for done, grade in enumerate(marking, 1):
                with self.lock:
                    if not set(self._grounds(grade.name)) <= set(grounds[grade.name]):
                        return  # The rubric or its pages changed meanwhile.
                    self._keep(grade, grounds[grade.name])
                progress(f"Read {done} of {len(names)}", done / len(names))

    def _keep(self, grade: Grade, grounds: list[str]) -> None:
        self.grades[grade.name], self._readings[grade.name] = self._current(grade), grounds
        self._revision += 1

    def _follow_sheets(self) -> None:
        self.grades = {name: self._current(grade) for name, grade in self.grades.items()}
        self._revision += 1
        if not (self.job and self.job.is_cancelled):
            self.read_on()

    def _current(self, grade: Grade) -> Grade:
        """One that has not changed keeps the marks that it has worked out."""
        rubric, decisions = self.sheets.rubric, self.sheets.decided.get(grade.name, Decisions())
        is_current = grade.rubric is rubric and grade.decisions == decisions
        return grade if is_current else replace(grade, rubric=rubric, decisions=decisions)

    def _stored_readings(self) -> dict[str, list[str]]:
        """Grades that `check` left have none, and stand unless the pages or the table are new."""
        path = self.course.home / READINGS
        with suppress(OSError, ValueError):
            return dict(json.loads(path.read_bytes()))
        readings = {
            name: self._grounds(name, grade.decisions.pages)
            for name, grade in self.grades.items()
            if name in self.files and not self.course.tables
        }
        write_all({path: json.dumps(readings).encode()})
        return readings

    def _take_up_stored(self) -> bool:
        """Whether `grades.json` has submissions that were not known here."""
        path = self.course.folder / "grades.json"
        before, self._stored = self._stored, _stamp(path)
        stored = records.read(path, self.sheets.rubric) if self._stored != before else []
        added = {grade.name: grade for grade, _ in stored if grade.name not in self.grades}
        self.grades |= added
        return bool(added)

    def _find_submissions(self) -> None:
        origins = {name: Path(one.origin) for name, one in self.grades.items() if one.origin}
        found = self.course.submissions()
        self.files: dict[str, Submission] = found | {
            name: replace(collect([path])[0], name=name)
            for name, path in origins.items()
            if name not in found and path.exists()
        }
        self._stamps = {
            name: [(file.name, file.member, _stamp(file.holder)) for file in one.files]
            for name, one in self.files.items()
        }

    def _tables(self) -> list[Path]:
        return [self.course.home / table for table in self.course.tables]

    def _grounds(self, name: str, pages: str | None = None) -> list[str]:
        """A digest of each thing that the checker's verdicts on it rest on. Points are none."""
        return [*self._shared_grounds(), self._own_ground(name, pages)]

    def _shared_grounds(self) -> list[str]:
        rubric = self.sheets.rubric
        rules = [(c.code, c.phrases, c.met, c.applies) for c in rubric.criteria if not c.manual]
        return [
            _digest(repr(one)) for one in (*rules, float(rubric.most_pages), self.course.tables)
        ]

    def _own_ground(self, name: str, pages: str | None = None) -> str:
        named = self.sheets.entry(name, "pages") if pages is None else pages
        return _digest(repr((self._stamps[name], named or "")))


def _stamp(holder: Path | bytes) -> tuple[int, ...]:
    if isinstance(holder, Path) and holder.exists():
        return holder.stat().st_size, int(holder.stat().st_mtime)
    return ()


@lru_cache(maxsize=4096)
def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]
