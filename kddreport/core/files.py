"""Writing files so that nothing is lost."""

import io
import itertools
import os
import re
import shutil
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self

from kddreport.errors import InputError

_DRAFT = re.compile(r"\.([0-9a-f]{8})[0-9a-f]{4,}\.part")
"""A draft is named by the id of the process that writes it, and a serial number."""
_serial = itertools.count()
_drafts_in_use: set[Path] = set()


@dataclass(frozen=True)
class Inputs:
    """What a run read from a path. `None` stands for a frame, or for nothing."""

    data: Path | None = None
    test: Path | None = None
    config: Path | None = None

    @classmethod
    def of(cls, data: object, test: object, config: object) -> Self:
        given = (data, test, config)
        return cls(*(Path(one) if isinstance(one, str | os.PathLike) else None for one in given))

    @property
    def paths(self) -> tuple[Path, ...]:
        return tuple(path for path in (self.data, self.test, self.config) if path)


class Transaction:
    """Files that change together when the `with` block ends, or not at all."""

    def __init__(self) -> None:
        self._changes: list[tuple[Path, Path | None]] = []
        """Each file with the draft of its new content, or with `None` if it is to go."""
        self._drafts: list[Path] = []
        self._folders: set[Path] = set()
        self._new_folders: list[Path] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if failure is None:
                self._commit()
        finally:
            for draft in self._drafts:
                with suppress(OSError):
                    draft.unlink()
                _drafts_in_use.discard(draft)
            for folder in sorted(self._new_folders, reverse=True):
                with suppress(OSError):  # Only empty folders go.
                    folder.rmdir()

    @contextmanager
    def create(self, path: Path, *, first: bool = False) -> Iterator[BinaryIO]:
        """A draft of `path`. Drafts take their places in order, or `first` before all others."""
        final = path.resolve()
        with writing(path), (draft := self._draft_beside(final)).open("xb") as sink:
            if final.exists():
                shutil.copymode(final, draft)
            yield sink
        self._changes.insert(0 if first else len(self._changes), (final, draft))

    def remove(self, path: Path) -> None:
        self._changes.append((path, None))

    def _draft_beside(self, path: Path) -> Path:
        # Under a second spelling of the folder, our own drafts would look abandoned.
        folder = path.parent.resolve()
        if folder not in self._folders:
            self._new_folders += [one for one in (folder, *folder.parents) if not one.exists()]
            folder.mkdir(parents=True, exist_ok=True)
            _clear_abandoned_drafts(folder)
            self._folders.add(folder)
        draft = folder / f".{os.getpid():08x}{next(_serial):04x}.part"
        self._drafts.append(draft)
        _drafts_in_use.add(draft)
        return draft

    def _commit(self) -> None:
        backups = {path: self._backup(path) for path, _ in self._changes if path.exists()}
        done = []
        try:
            for path, draft in self._changes:
                done.append(path)
                with writing(path):
                    draft.replace(path) if draft else path.unlink()
        except BaseException:
            for path in reversed(done):
                with suppress(OSError):  # The one that could not change is as it was.
                    backups[path].replace(path) if path in backups else path.unlink()
            raise

    def _backup(self, path: Path) -> Path:
        """The file also stays in its place, so that a run killed now leaves no gap."""
        with writing(path):
            backup = self._draft_beside(path)
            try:
                backup.hardlink_to(path)
            except OSError:  # Memory sticks and cloud drives have no hard links.
                shutil.copy2(path, backup)
        return backup


def _clear_abandoned_drafts(folder: Path) -> None:
    for path in folder.glob(".*.part"):
        if (named := _DRAFT.fullmatch(path.name)) and path not in _drafts_in_use:
            import psutil

            # In a container, each run may have the same id as the one that was killed.
            if (writer := int(named[1], 16)) == os.getpid() or writer not in psutil.pids():
                with suppress(OSError):
                    path.unlink()


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Report the system's refusal as something that the user can mend."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. "
            "Close it if it is open in another program, or choose another place."
        ) from error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete."""
    with Transaction() as changes, changes.create(path) as sink:
        yield sink


def write_all(files: Mapping[Path, bytes]) -> None:
    """Write all the files, or change none."""
    with Transaction() as changes:
        for path, data in files.items():
            with changes.create(path) as sink:
                sink.write(data)


def refuse_to_replace(inputs: Iterable[Path], outputs: Iterable[Path]) -> None:
    existing = [path for path in inputs if path.exists()]
    for output in outputs:
        if output.is_dir():
            raise InputError(f"{output} is a folder. Give a file name, such as step4.pdf.")
        if output.exists() and any(map(output.samefile, existing)):
            raise InputError(f"{output} is an input of this run. Choose another output name.")


def spreadsheet_text(cell: str) -> str:
    """Keep a spreadsheet from running a cell as a formula."""
    risky = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
    return f"'{cell}" if risky else cell


def zipped(files: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            # A bare ZipInfo carries a fixed date, so the bytes repeat.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return saved.getvalue()
