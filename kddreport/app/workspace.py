"""The folder that holds uploads and choices, so that a restart loses nothing."""

import re
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from flask import current_app
from werkzeug.datastructures import FileStorage

from kddreport.errors import InputError

LARGEST_UPLOAD = 2**30
_FORBIDDEN = re.compile(r'[\x00-\x1f<>:"/\\|?*]')
_DEVICE = re.compile(r"(?i)(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))^")


@dataclass(frozen=True)
class Workspace:
    root: Path
    opened: Path | None = None
    """The file or folder named on the command line."""

    def folder(self, *names: str) -> Path:
        """Made when first asked for, and closed to the machine's other users."""
        folder = self.root.joinpath(*names)
        try:
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"Cannot keep your work in {self.root}: {error.strerror}. Start the app again "
                "in a folder that you may write to."
            ) from error
        return folder


def workspace() -> Workspace:
    """That of the app which is answering this request."""
    found: Workspace = current_app.config["WORKSPACE"]
    return found


def keep(upload: FileStorage | None, folder: Path, longest: int = 60) -> Path:
    """Save an upload in `folder`, under its own name as far as that is safe."""
    if upload is None or not upload.filename:
        raise InputError("No file arrived. Choose one.")
    path = folder / safe_name(upload.filename, longest)
    try:
        upload.save(path)
    except OSError as error:
        path.unlink(missing_ok=True)
        raise InputError(f"Cannot keep {path.name}: {error.strerror}.") from error
    return path


def safe_name(name: str, longest: int = 60) -> str:
    """A name with no folder that every system takes. Werkzeug's own would erase Chinese."""
    kept = _FORBIDDEN.sub("", PureWindowsPath(name).name)[-longest:].strip(". -")
    return _DEVICE.sub("_", kept) or "file"
