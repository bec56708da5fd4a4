"""The grader's two files, `rubric.toml` and `overrides.toml`, which are also edited by hand."""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from kddreport.app.grader.toml_text import TomlText
from kddreport.core.files import write_all
from kddreport.errors import InputError
from kddreport.grading.grades import OVERRIDES, RUBRIC
from kddreport.grading.overrides import Decisions, Override, read_overrides
from kddreport.grading.rubric import CODES, Rubric, read_rubric, shipped

Parsed = TypeVar("Parsed")
Entries = Mapping[tuple[str, str], Override | str | None]
"""By submission, and by criterion, "comment" or "pages". `None` takes a decision back."""
STARTERS = {RUBRIC: "rubrics/kdd.toml", OVERRIDES: OVERRIDES}


@dataclass
class Sheets:
    """Every change starts from what is on disk, and is written only if `check` would read it."""

    folder: Path

    def __post_init__(self) -> None:
        self.rubric = read_rubric()
        self.decided: dict[str, Decisions] = {}
        self.trouble = ""
        """Why the files cannot be read. The last that could stay in force."""
        self.were_read = False
        self._contents: dict[str, bytes] = {}
        self._edited = TomlText("")

    def text(self, name: str) -> str:
        return self._contents[name].decode("utf-8-sig", "replace")

    def reload(self) -> bool:
        """Whether either file has changed."""
        contents = {name: self._content(name) for name in STARTERS}
        if contents == self._contents:
            return False
        try:
            self._adopt(contents, {})
        except InputError as error:
            self._contents, self.trouble = contents, str(error)
        return True

    def entry(self, name: str, key: str) -> Override | str | None:
        its = self.decided.get(name, Decisions())
        texts = {"comment": its.comment, "pages": its.pages}
        return its.overrides.get(key) or texts.get(key) or None

    def enter(self, entries: Entries) -> None:
        overrides = self.editable(OVERRIDES)
        for path, entry in entries.items():
            overrides.set(path, _written(entry))
        self.write({OVERRIDES: str(overrides)})

    def editable(self, name: str) -> TomlText:
        self.refuse_if_broken()
        # The overrides of a large class take ten times longer to parse than to write.
        if str(self._edited) != self.text(name):
            self._edited = TomlText(self.text(name))
        return self._edited

    def refuse_if_broken(self) -> None:
        if self.trouble:
            raise InputError(f"Nothing was saved. {self.trouble}")

    def change_rubric(self, text: str) -> None:
        """Partial points keep their share. Decisions on a criterion that goes become comments."""
        before = {one.code: one.points for one in self.rubric.criteria}
        after = {one.code: one.points for one in parse_rubric(text.encode()).criteria}
        overrides, gone = self.editable(OVERRIDES), []
        for name, entries in tomllib.loads(str(overrides)).items():
            for code, one in self.decided[name].overrides.items():
                if code not in (*after, *CODES):
                    gone.append((name, code))
                elif one.points and code in after and after[code] != before.get(code):
                    share = min(one.points / before.get(code, after[code] or 1), 1)
                    points = min(round(share * after[code], 4), after[code])
                    entry = entries[code]
                    scaled = entry | {"points": points} if isinstance(entry, dict) else points
                    overrides.set((name, code), scaled)
        overrides.comment_out(*gone)
        self.write({RUBRIC: text, OVERRIDES: str(overrides)})

    def write(self, texts: Mapping[str, str]) -> None:
        changes = {name: text.encode(errors="replace") for name, text in texts.items()}
        self._adopt(self._contents | changes, changes)

    def _adopt(self, contents: dict[str, bytes], changes: Mapping[str, bytes]) -> None:
        is_same = not self.trouble and contents[RUBRIC] == self._contents.get(RUBRIC)
        rubric = self.rubric if is_same else parse_rubric(contents[RUBRIC])
        decided = _parsed(OVERRIDES, contents[OVERRIDES], lambda path: read_overrides(path, rubric))
        write_all({self.folder / name: content for name, content in changes.items()})
        self._contents, self.rubric, self.decided, self.trouble = contents, rubric, decided, ""
        self.were_read = True

    def _content(self, name: str) -> bytes:
        """An editor may take a file away for a moment as it saves, so none is put in its place."""
        try:
            return (self.folder / name).read_bytes()
        except FileNotFoundError:
            return shipped(STARTERS[name]).encode()
        except OSError as error:
            raise InputError(f"Cannot read {self.folder / name}: {error.strerror}.") from error


def parse_rubric(content: bytes) -> Rubric:
    return _parsed(RUBRIC, content, read_rubric)


def _parsed(name: str, content: bytes, read: Callable[[Path], Parsed]) -> Parsed:
    with TemporaryDirectory() as folder:
        (draft := Path(folder, name)).write_bytes(content)
        try:
            return read(draft)
        except InputError as error:
            message = str(error).replace(str(draft), name).replace(" and run again", "")
            raise InputError(message) from None


def _written(entry: Override | str | None) -> Any:
    """In the shortest of the forms that `read_overrides` takes."""
    if not isinstance(entry, Override):
        return entry or None
    key, value = ("status", entry.status) if entry.points is None else ("points", entry.points)
    return {key: value, "note": entry.note} if entry.note else value
