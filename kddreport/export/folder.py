"""Replace an earlier export, and keep whatever the user changed or put there."""

import hashlib
import itertools
import shutil
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

from kddreport.core.files import refuse_to_replace, replacing
from kddreport.errors import InputError

CHECKSUMS = ".exported.sha256"
"""What the last export wrote, as `sha256sum` lists it. Any other content is the user's."""


def write_folder(
    folder: Path, files: Mapping[str, Iterable[bytes] | None], inputs: tuple[Path, ...]
) -> list[Path]:
    """Write each file from its pieces; `None` names one that this export does not have.

    Nothing changes until every file is complete. Returns those written, then any copies kept.
    """
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give --export a folder.")
    wanted = {name: pieces for name, pieces in files.items() if pieces is not None}
    refuse_to_replace(inputs, [folder / name for name in wanted])
    with ExitStack() as drafts:
        # Entered first, so replaced last: it never vouches for a file that was not written.
        listing = drafts.enter_context(replacing(folder / CHECKSUMS))
        earlier, now = _checksums(folder), {}
        for name, pieces in wanted.items():
            sink, digest = drafts.enter_context(replacing(folder / name)), hashlib.sha256()
            for piece in pieces:
                sink.write(piece)
                digest.update(piece)
            sink.flush()
            now[name] = digest.hexdigest()
        listing.write("".join(f"{digest}  {name}\n" for name, digest in now.items()).encode())

        stale = [
            folder / name
            for name in files.keys() & earlier.keys() - wanted.keys()
            if (folder / name).is_file() and not _is_one_of(folder / name, inputs)
        ]
        copies = [
            _copy_aside(path)
            for path in [*(folder / name for name in wanted), *sorted(stale)]
            if path.exists() and _checksum(path) not in (earlier.get(path.name), now.get(path.name))
        ]
        for path in stale:
            path.unlink()
    return [*(folder / name for name in wanted), *copies]


def _checksums(folder: Path) -> dict[str, str]:
    listing = folder / CHECKSUMS
    lines = listing.read_text("utf-8", "replace").splitlines() if listing.exists() else []
    return {name: digest for digest, _, name in (line.partition("  ") for line in lines)}


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_one_of(path: Path, others: tuple[Path, ...]) -> bool:
    return any(other.exists() and path.samefile(other) for other in others)


def _copy_aside(path: Path) -> Path:
    places = (path.with_stem(f"{path.stem}.yours-{number}") for number in itertools.count(1))
    return Path(shutil.copy2(path, next(place for place in places if not place.exists())))
