"""A table and the student's choices about it, saved at every change."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Self

from kddreport.app.student.choices import Choices, Edit, edited, numeric
from kddreport.core.files import write_all

FILE = "project.json"
MOST_UNDONE = 50
# These speak of the results, so they may stop being true when the numbers change.
READINGS = ("axis", "route_text", "route_note", "reading_text", "reading_note")


@dataclass(frozen=True)
class State:
    data: str
    """Like `test`, a path from the project's folder, so that the workspace can be moved."""
    choices: Choices = field(default_factory=dict)
    answered: list[str] = field(default_factory=list)
    """The questions that are not to be asked again."""
    written_for: Choices = field(default_factory=dict)
    """The tables and numeric choices for which the student last vouched for their own words."""
    test: str | None = None

    @property
    def words_may_be_stale(self) -> bool:
        has_words = any(name in self.choices for name in READINGS)
        return has_words and self != self.vouched_for()

    def vouched_for(self) -> Self:
        return replace(self, written_for=numeric(self.choices) | {"tables": [self.data, self.test]})


@dataclass
class Project:
    folder: Path
    states: list[State]
    """The last is the present one."""
    _typing_in: tuple[str, str | None] | None = None

    @classmethod
    def create(cls, folder: Path, data: Path, choices: Choices) -> Self:
        name = data.relative_to(folder) if data.is_relative_to(folder) else data
        project = cls(folder, [State(str(name), choices)])
        project._save()
        return project

    @classmethod
    def load(cls, folder: Path) -> Self | None:
        try:
            stored = json.loads((folder / FILE).read_bytes())
            return cls(folder, [State(**one) for one in stored["states"]])
        except (OSError, ValueError, LookupError, TypeError):
            return None

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def table(self) -> Path:
        return self.folder / self.state.data

    @property
    def state(self) -> State:
        return self.states[-1]

    @property
    def saved(self) -> datetime:
        return datetime.fromtimestamp((self.folder / FILE).stat().st_mtime)

    @property
    def last_changed(self) -> list[str]:
        before, now = self.states[-2:][0].choices, self.state.choices
        return [name for name in before | now if before.get(name) != now.get(name)]

    def edit(self, edits: Sequence[Edit], answers: str = "") -> None:
        old = self.state
        new = replace(old, choices=edited(old.choices, edits))
        if answers:
            new = replace(new, answered=[*old.answered, answers])
        if not old.words_may_be_stale and any(edit.option in READINGS for edit in edits):
            new = new.vouched_for()
        is_wording = len(edits) == 1 and numeric(new.choices) == numeric(old.choices)
        self.become(new, (edits[0].option, edits[0].key) if is_wording and edits[0].value else None)

    def become(self, state: State, typing_in: tuple[str, str | None] | None = None) -> None:
        """Keystrokes in one field are undone together."""
        if state != self.state:
            goes_on = typing_in is not None and typing_in == self._typing_in
            self.states = [*self.states[-MOST_UNDONE : -1 if goes_on else None], state]
            self._typing_in = typing_in
            self._save()

    def undo(self) -> None:
        self.states, self._typing_in = self.states[:-1] or self.states, None
        self._save()

    def _save(self) -> None:
        stored = {"states": [asdict(one) for one in self.states]}
        write_all({self.folder / FILE: json.dumps(stored).encode()})
