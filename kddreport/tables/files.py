"""The bytes of a table: from a path or a pipe, packed or not, and within stated limits."""

import bz2
import gzip
import io
import lzma
import os
import shutil
import sys
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO, Any

from kddreport.core.options import did_you_mean
from kddreport.errors import InputError
from kddreport.tables.names import quoted

MB = 2**20
MOST_COLUMNS = 100_000
LONGEST_LINE = 16 * MB
MOST_IN_MEMORY = 1024 * MB
MOST_CELLS_IN_MEMORY = 50_000_000
# Real tables shrink by a factor of 3 to 50.
HIGHEST_PACKING = 250
FREELY_UNPACKED = 64 * MB

_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh9": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
DAMAGE = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_TABLE_SUFFIXES = {".csv", ".tsv", ".data", ".test", ".xlsx", ".xls", ".parquet", ".arff", ".sav"}
_NO_TABLE_SUFFIXES = {".names", ".md", ".pdf", ".doc", ".docx", ".html", ".png", ".jpg", ".xml"}
_NO_TABLE_STEMS = ("readme", "licen", "metadata", "index", ".")


@dataclass(frozen=True)
class File:
    name: str
    size: int
    open: Callable[[], IO[bytes]]
    """The bytes as they are stored, from the start."""
    unpack: Callable[[IO[bytes]], IO[bytes]] | None = None

    @classmethod
    def of(cls, name: str, content: bytes) -> "File":
        return cls(name, len(content), lambda: io.BytesIO(content))

    def pieces(self, size: int) -> Iterator[tuple[bytes, int]]:
        """The content in pieces, each with the number of stored bytes that it took."""
        stored = unpacked = 0
        try:
            with ExitStack() as stack:
                raw = stack.enter_context(self.open())
                stream = stack.enter_context(self.unpack(raw)) if self.unpack else raw
                while piece := stream.read(size):
                    unpacked += len(piece)
                    taken, stored = raw.tell() - stored, raw.tell()
                    check_packing(self.name, unpacked, stored)
                    yield piece, taken
        except InputError:
            raise
        except (*DAMAGE, lzma.LZMAError) as error:
            raise damaged(self.name, error) from None

    def start(self, size: int) -> bytes:
        with closing(self.pieces(size)) as pieces:  # type: ignore[type-var]
            return next(pieces, (b"", 0))[0]

    def whole(self) -> bytes:
        content = io.BytesIO()
        for piece, _ in self.pieces(16 * MB):
            content.write(piece)
            check_size(self.name, content.tell())
        return content.getvalue()


def open_file(path: str | os.PathLike[str]) -> File:
    try:
        file = _stored(Path(path))
    except FileNotFoundError:
        folder = Path(path).parent
        near = [entry.name for entry in folder.glob("*")] if folder.is_dir() else []
        advice = did_you_mean(Path(path).name, near) or " Check the path."
        advice = " Download it first." if "://" in str(path) else advice
        raise InputError(f"There is no file {path}.{advice}") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(
            f"{path} cannot be opened: {cause}. Name a file that you can read."
        ) from None
    start = file.start(8)
    if start.startswith(b"PK\x03\x04"):
        return _from_zip(file)
    for signature, unpack in _UNPACKERS.items():
        if start.startswith(signature):
            return replace(file, unpack=unpack)
    return file


def damaged(name: str, error: BaseException) -> InputError:
    cause = " ".join(str(error).split())[:200]
    return InputError(f"{name} cannot be read ({cause}). Download it again, or save it as CSV.")


def check_packing(name: str, unpacked: int, stored: int) -> None:
    if unpacked > max(FREELY_UNPACKED, HIGHEST_PACKING * stored):
        raise InputError(
            f"{name} unpacks to more than {HIGHEST_PACKING} times its size, which is the limit. "
            "If you trust it, unpack it yourself or save it as CSV."
        )


def check_size(name: str, size: int = 0, cells: int = 0) -> None:
    if size > MOST_IN_MEMORY or cells > MOST_CELLS_IN_MEMORY:
        raise InputError(
            f"{name} is past the limit for a table that is read whole ({MOST_IN_MEMORY // MB} MB "
            f"or {MOST_CELLS_IN_MEMORY:,} cells, empty ones included). Delete stray cells far "
            "from the table, or save it as plain CSV or Parquet, which may have any size."
        )


def check_width(name: str, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise InputError(
            f"{name} has {columns:,} columns, and the limit is {MOST_COLUMNS:,}. "
            "If its rows are the variables, transpose it."
        )


def _stored(path: Path) -> File:
    if str(path) == "-":
        return _spooled("standard input", sys.stdin.buffer)
    with path.open("rb") as stream:
        if not path.is_file():
            return _spooled(path.name, stream)
    return File(path.name, path.stat().st_size, lambda: path.open("rb"))


def _spooled(name: str, pipe: IO[bytes]) -> File:
    """A pipe can be read only once, so keep it in a file that has no name."""
    spool = tempfile.TemporaryFile()  # noqa: SIM115
    shutil.copyfileobj(pipe, spool)
    spool.flush()

    def reopen() -> IO[bytes]:
        os.lseek(spool.fileno(), 0, os.SEEK_SET)
        return os.fdopen(os.dup(spool.fileno()), "rb")

    weakref.finalize(reopen, spool.close)
    return File(name, spool.tell(), reopen)


def _from_zip(file: File) -> File:
    try:
        with file.open() as raw, zipfile.ZipFile(raw) as archive:
            members = [entry.filename for entry in archive.infolist() if not entry.is_dir()]
    except DAMAGE as error:
        raise damaged(file.name, error) from None
    if _WORKBOOK_PARTS & set(members):
        return file
    paths = {member: PurePosixPath(member.lower()) for member in members}
    possible = [
        member
        for member, path in paths.items()
        if path.suffix not in _NO_TABLE_SUFFIXES and not path.name.startswith(_NO_TABLE_STEMS)
    ]
    tables = [member for member in possible if paths[member].suffix in _TABLE_SUFFIXES] or possible
    tables = tables or members
    if len(tables) != 1:
        held = quoted(tables) or "no file"
        raise InputError(f"{file.name} holds {held}. Unpack it and name the table that you want.")
    return replace(
        file,
        name=f"{tables[0]} in {file.name}",
        unpack=lambda raw: zipfile.ZipFile(raw).open(tables[0]),
    )
