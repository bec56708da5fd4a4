"""The one rule for filling a folder: replace what we wrote, and keep whatever the user did."""

import hashlib
import itertools
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from kddreport.core.files import Transaction, refuse_to_replace, writing
from kddreport.errors import InputError

_YOURS = ".yours-"


def write_folder(
    folder: Path,
    files: Mapping[str, bytes | Iterable[bytes] | None],
    inputs: Sequence[Path] = (),
    kind: str = "exported",
    starters: Mapping[str, bytes] | None = None,
) -> list[Path]:
    """Replace the folder's earlier set of this kind with `files`, whole or not at all.

    A file is its bytes or their pieces, and `None` leaves it out. The hidden `.KIND.sha256` lists
    what was written, so that anything else is known as the user's and is first copied aside.
    `starters` are for the user to edit, and are written only where there is none.
    Returns the files written, then those copies.
    """
    refuse_file(folder)
    wanted = {name: content for name, content in files.items() if content is not None}
    refuse_to_replace(inputs, [folder / name for name in wanted])
    listing = folder / f".{kind}.sha256"
    with writing(folder), Transaction() as changes:
        earlier, now = _checksums(listing), {}
        for name, content in wanted.items():
            digest = hashlib.sha256()
            with changes.create(folder / name) as sink:
                for piece in [content] if isinstance(content, bytes) else content:
                    sink.write(piece)
                    digest.update(piece)
            now[name] = digest.hexdigest()
        stale = [one for one in earlier if one not in now and _may_go(folder / one, folder, inputs)]
        copies = [
            _copy_aside(folder / name, changes)
            for name in [*now, *stale]
            if (folder / name).exists()
            and _checksum(folder / name) not in (earlier.get(name), now.get(name))
        ]
        for name in stale:
            changes.remove(folder / name)
        for name, content in (starters or {}).items():
            if not (folder / name).exists():
                with changes.create(folder / name) as sink:
                    sink.write(content)
        # Last, so that it never vouches for a file that was not written.
        with changes.create(listing) as sink:
            sink.write("".join(f"{digest}  {name}\n" for name, digest in now.items()).encode())
    return [*(folder / name for name in wanted), *copies]


def is_users_copy(path: Path) -> bool:
    return _YOURS in path.name


def refuse_file(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder.")


def _checksums(listing: Path) -> dict[str, str]:
    lines = listing.read_text("utf-8", "replace").splitlines() if listing.exists() else []
    return {name: digest for digest, _, name in (line.partition("  ") for line in lines)}


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _may_go(path: Path, folder: Path, inputs: Sequence[Path]) -> bool:
    """The listing may have come with someone else's folder, so it is trusted only inside it."""
    is_inside = path.is_file() and path.resolve().is_relative_to(folder.resolve())
    return is_inside and not any(one.exists() and path.samefile(one) for one in inputs)


def _copy_aside(path: Path, changes: Transaction) -> Path:
    places = (path.with_stem(f"{path.stem}{_YOURS}{number}") for number in itertools.count(1))
    copy = next(place for place in places if not place.exists())
    with path.open("rb") as source, changes.create(copy, first=True) as sink:
        shutil.copyfileobj(source, sink)
    return copy
