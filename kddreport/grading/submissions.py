"""Which files belong to which student. Archives are read in memory and never unpacked."""

import io
import re
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO

from kddreport.errors import InputError
from kddreport.grading.platforms import Label, Owner, is_a_class, read_labels

MB = 2**20
LARGEST_FILE = 100 * MB

_HANDED_IN = {".pdf", ".doc", ".docx", ".html", ".md", ".tex", ".ipynb", ".py", ".zip"}
_PROGRAMS = {".py", ".ipynb"}
_ENCLOSURES = {".png", ".jpg", ".jpeg", ".svg", ".csv", ".xlsx", ".json", ".log"}
_CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "venv"}
# zipfile inflates the other methods without any limit, however little is asked for.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


@dataclass(frozen=True)
class Upload:
    name: str
    """For display only."""
    holder: Path | bytes
    member: int | None = None
    """Its position in the archive `holder`; names in an archive can repeat and mislead."""

    @property
    def path(self) -> str:
        return self.name.encode(errors="replace").decode()

    @property
    def base(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    def read(self) -> bytes:
        with unzipping(), self._open_holder() as stream:
            if self.member is None:
                return _bounded(stream)
            with zipfile.ZipFile(stream) as archive:
                return read_member(archive, archive.infolist()[self.member])

    def members(self) -> list["Upload"]:
        """The files inside this one, which is a zip archive."""
        # A class's archive on disk may be far larger than any one file is allowed to be.
        holder = self.holder if self.member is None else self.read()
        with unzipping(), Upload(self.name, holder)._open_holder() as stream:
            names = [name.replace("\\", "/") for name in zipfile.ZipFile(stream).namelist()]
        return [
            Upload(name, holder, position)
            for position, name in enumerate(names)
            if not name.endswith("/") and not _is_clutter(name)
        ]

    def _open_holder(self) -> IO[bytes]:
        return self.holder.open("rb") if isinstance(self.holder, Path) else io.BytesIO(self.holder)


@dataclass(frozen=True)
class Submission:
    name: str
    files: tuple[Upload, ...]
    owner: Owner | None = None
    origin: str = ""
    """Its own path, unless it is part of a download. It tells two of one name apart."""
    pages: str = ""
    """Where the grader says that Step 4 is."""


@contextmanager
def unzipping() -> Iterator[None]:
    """Turn what reading a damaged or locked archive raises into an `InputError`."""
    try:
        yield
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError):
        raise InputError("It is damaged, locked or of another kind. Save it again.") from None


def read_member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.compress_type not in _BOUNDED_METHODS or entry.flag_bits & 1:
        raise InputError("It is encrypted or unusually compressed. Make an ordinary zip file.")
    with archive.open(entry) as stream:
        return _bounded(stream)


def collect(
    paths: Iterable[Path], output: Path | None = None, known: Mapping[str, str] | None = None
) -> list[Submission]:
    """One submission for each file or folder, and one for each student in a platform's download.

    `known` gives the origin of each submission that was marked earlier, by its name.
    """
    found: list[tuple[Path, Submission]] = []
    for path in dict.fromkeys(paths):
        if not path.exists():
            raise InputError(f"There is no file or folder '{path}'. Check the path.")
        if path.resolve() != (output and output.resolve()):
            found += [(path, submission) for submission in _submissions(path, output, known or {})]
    return _named_apart(found, known or {})


def _submissions(path: Path, output: Path | None, known: Mapping[str, str]) -> list[Submission]:
    name = path.resolve().name if path.is_dir() else path.name
    files = members = list(_walk(path, output)) if path.is_dir() else [Upload(name, path)]
    if not path.is_dir():
        members = []
        with suppress(InputError):  # It fails again as one submission, and is reported there.
            members = files[0].members() if files[0].suffix == ".zip" else []
    students = _students(members)
    owners = [one.owner for one in students if one.owner]
    if len(owners) > path.is_dir():
        return students
    # One student's part of a download keeps its own name, unless the download was marked.
    (label,) = read_labels([f"{name}/" if path.is_dir() else name])
    if label and label.submission in known:
        return [Submission(label.submission, tuple(files), label.owner)]
    owner = label.owner if label and is_a_class([label]) else next(iter(owners), None)
    return [Submission(name, tuple(files), owner, str(path.resolve()))]


def _walk(folder: Path, output: Path | None) -> Iterator[Upload]:
    """Links are passed over: they could point at any of the grader's files."""
    ours = output and output.resolve()
    for path in sorted(folder.resolve().rglob("*")):
        name = path.relative_to(folder.resolve()).as_posix()
        is_ours = ours is not None and ours != folder.resolve() and path.is_relative_to(ours)
        if path.is_file() and path == path.resolve() and not (_is_clutter(name) or is_ours):
            yield Upload(name, path)


def _students(files: Sequence[Upload]) -> list[Submission]:
    """Group a platform's download by student; empty for any other files."""
    labelled = list(zip(files, read_labels([file.path for file in files]), strict=True))
    if not is_a_class([one for file, one in labelled if one and file.suffix in _HANDED_IN]):
        return []
    groups: dict[str, list[tuple[Upload, Label]]] = defaultdict(list)
    strays = []
    for file, label in labelled:
        if label:
            groups[label.submission].append((file, label))
        elif file.base != "index.html" and file.suffix not in _ENCLOSURES:
            strays.append(Submission(file.path, (file,)))
    students = (_student(name, owned) for name, owned in groups.items())
    return sorted([*students, *strays], key=lambda one: one.name)


def _student(name: str, owned: Sequence[tuple[Upload, Label]]) -> Submission:
    """A later attempt replaces the report or the code of an earlier one, if it has its own."""
    owner = owned[0][1].owner
    receipts = [file for file, label in owned if file.name.endswith(f"_{label.attempt}.txt")]
    with suppress(InputError):  # Blackboard's opens with "Name: Full Name (user)".
        if receipts and (user := re.match(rb".*\((\S+)\)\s", receipts[0].read()[:300])):
            owner = replace(owner, id=user[1].decode(errors="replace"))
    owned = [pair for pair in owned if pair[0] not in receipts] or owned

    def kind(file: Upload) -> tuple[bool, bool]:
        return file.suffix in _PROGRAMS, file.suffix in _ENCLOSURES

    latest = {kind(file): one.attempt for file, one in sorted(owned, key=lambda p: p[1].attempt)}
    owned = [(file, label) for file, label in owned if label.attempt == latest[kind(file)]]
    _, answered = min(owned, key=lambda pair: (not pair[1].owner.reply, kind(pair[0])[::-1]))
    return Submission(
        name, tuple(file for file, _ in owned), replace(owner, reply=answered.owner.reply)
    )


def _named_apart(
    found: list[tuple[Path, Submission]], known: Mapping[str, str]
) -> list[Submission]:
    """Marks and overrides go by name, so equal names get their folder's, or else a number."""
    earlier = {origin: name for name, origin in known.items() if origin}
    counts = Counter(one.name for _, one in found)
    # A file that has gone was moved or handed in again; one that is still there is another's.
    taken = {name for origin, name in earlier.items() if Path(origin).exists()}
    named = []
    for path, one in found:
        name = base = one.name
        if counts[name] > 1 or name in taken:
            name = base = f"{(path.resolve().parent if one.origin else path).name}/{name}"
        copy = 1
        while name in taken:
            name = f"{base} ({(copy := copy + 1)})"
        taken.add(name := earlier.pop(one.origin, name))
        named.append(replace(one, name=name.encode(errors="replace").decode()))
    return named


def _is_clutter(name: str) -> bool:
    parts = (part for part in name.split("/") if part not in (".", ".."))
    return any(part in _CLUTTER or part.startswith((".", "~$")) for part in parts)


def _bounded(stream: IO[bytes]) -> bytes:
    data = stream.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise InputError(f"It is larger than {LARGEST_FILE // MB} MB. Hand in a smaller file.")
    return data
