"""Writing files so that nothing is lost."""

import os
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self

from kddreport.errors import InputError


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


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete."""
    final = path.resolve()
    draft = final.with_name(f".{uuid.uuid4().hex[:12]}.part")
    made = [folder for folder in final.parents if not folder.exists()]
    try:
        final.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as sink:
                if final.exists():
                    draft.chmod(final.stat().st_mode)
                yield sink
            draft.replace(final)
        finally:
            draft.unlink(missing_ok=True)
            with suppress(OSError):  # Only empty folders go.
                for folder in made:
                    folder.rmdir()
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. "
            "Close it if it is open in another program, or choose another place with -o."
        ) from error


def write_atomically(path: Path, data: bytes) -> None:
    write_all({path: data})


def write_all(files: Mapping[Path, bytes]) -> None:
    """Write every file in full before any of them replaces an earlier one."""
    with ExitStack() as drafts:
        for path, data in files.items():
            sink = drafts.enter_context(replacing(path))
            sink.write(data)
            sink.flush()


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
