"""The classes that the app remembers, and whose files are whose in each."""

import itertools
import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from pathlib import Path, PurePosixPath

from kddreport.app.workspace import workspace
from kddreport.core.files import write_all
from kddreport.errors import InputError
from kddreport.grading.platforms import read_labels
from kddreport.grading.submissions import Submission, Upload, collect

RECORD = "class.json"
_BESIDE_THE_WORK = re.compile(
    r"(?i)[.~].*|readme\b.*|index\.html|.*\.(csv|tsv|xlsx?|parquet|json|toml|log|png|jpe?g|svg)"
)


@dataclass
class Class:
    """Its paths are relative to `home` if they lie there, so that the app's folder can move."""

    home: Path
    title: str
    sources: list[str] = field(default_factory=list)
    """Folders and zips. A later one's submission replaces an earlier one's of that name."""
    output: str = "grades"
    tables: list[str] = field(default_factory=list)
    gradebook: str = ""
    assignment: str = ""

    @property
    def id(self) -> str:
        return self.home.name

    @property
    def folder(self) -> Path:
        """What `check` calls the output folder."""
        return self.home / self.output

    @property
    def table_names(self) -> list[str]:
        return [PurePosixPath(table).name for table in self.tables]

    @property
    def last_used(self) -> datetime:
        paths = self.home / RECORD, self.folder / "overrides.toml"
        return datetime.fromtimestamp(max(one.stat().st_mtime for one in paths if one.exists()))

    def save(self) -> None:
        record = {key: value for key, value in asdict(self).items() if key != "home"}
        write_all({self.home / RECORD: json.dumps(record, indent=2).encode()})

    def new_folder(self) -> Path:
        """For one upload, so that none replaces another."""
        return _unused(self.home, "upload")

    def submissions(self) -> dict[str, Submission]:
        ours = self.home.parents[1].resolve(), self.folder.resolve()
        found: dict[str, Submission] = {}
        for path in filter(Path.exists, map(self.home.joinpath, self.sources)):
            with suppress(InputError, OSError):  # Its grades can still be seen and decided.
                batch = _handed_in_again(path, found) or handed_in(path, ours)
                found |= {one.name: one for one in batch}
        return found


def remembered() -> list[Class]:
    """The most recently used first."""
    found = []
    for path in workspace().root.glob(f"grader/*/{RECORD}"):
        with suppress(OSError, ValueError, TypeError):
            found.append(Class(path.parent, **json.loads(path.read_bytes())))
    return sorted(found, key=lambda one: one.last_used, reverse=True)


def new_class(title: str) -> Class:
    stem = re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")[:40] or "class"
    return Class(_unused(workspace().folder("grader"), stem), title)


def earlier_grades(opened: Path) -> Path | None:
    """The output folder of a run of `check`, if that is what was opened, or lies in it."""
    return next(
        (one for one in (opened, opened / "grades") if (one / "grades.json").is_file()), None
    )


def handed_in(path: Path, ours: Sequence[Path]) -> list[Submission]:
    """A platform's download as `check` takes it, and any other class as `check FOLDER/*` does."""
    ours = [one for one in ours if one.is_relative_to(path.resolve())]
    whole = collect([path], next(iter(ours), None))
    if not whole:
        return []
    if not whole[0].origin:
        return [one for one in whole if not _lies_in(one.files[0].holder, ours)]
    if not path.is_dir():
        return _in_plain_zip(whole[0]) if path.suffix.lower() == ".zip" else whole
    entries = [
        one
        for one in sorted(path.iterdir())
        if not (_BESIDE_THE_WORK.fullmatch(one.name) or one.is_symlink() or _lies_in(one, ours))
    ]
    is_one_file = len(entries) == 1 and entries[0].is_file()
    return handed_in(entries[0], ours) if is_one_file else collect(entries)


def _handed_in_again(folder: Path, known: Mapping[str, Submission]) -> list[Submission]:
    """The files of one student who is already known, which by themselves look like no download."""
    paths = sorted(folder.iterdir()) if known and folder.is_dir() else []
    labels = read_labels([path.name for path in paths])
    names = {label.submission if label else p.name for p, label in zip(paths, labels, strict=True)}
    if len(names) != 1 or (name := names.pop()) not in known:
        return []
    files = tuple(Upload(path.name, path) for path in paths)
    return [Submission(name, files, labels[0].owner if labels[0] else None)]


def _in_plain_zip(archive: Submission) -> list[Submission]:
    """Each of its files or folders is a student's, below any folder that holds them all."""
    members = {PurePosixPath(one.path).parts: one for one in archive.files[0].members()}
    while len({parts[0] for parts in members}) == 1 and all(len(parts) > 1 for parts in members):
        members = {parts[1:]: one for parts, one in members.items()}
    students: dict[str, list[Upload]] = defaultdict(list)
    for (name, *inner), member in sorted(members.items()):
        if not _BESIDE_THE_WORK.fullmatch(name):
            students[name].append(replace(member, name="/".join(inner) or name))
    return [Submission(name, tuple(files)) for name, files in students.items()]


def _lies_in(holder: Path | bytes, folders: Sequence[Path]) -> bool:
    return isinstance(holder, Path) and any(map(holder.resolve().is_relative_to, folders))


def _unused(parent: Path, stem: str) -> Path:
    for number in itertools.count(1):
        with suppress(FileExistsError):
            (folder := parent / (stem if number == 1 else f"{stem}-{number}")).mkdir()
            break
    return folder
