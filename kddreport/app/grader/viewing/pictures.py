"""The pictures that a report names, taken from what was handed in with it."""

import base64
import posixpath
from collections.abc import Sequence
from html import escape
from pathlib import PurePosixPath
from urllib.parse import unquote

from kddreport.grading.passages import tidy
from kddreport.grading.submissions import Upload

KINDS = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".svg": "svg+xml"}
KINDS |= {".webp": "webp", ".bmp": "bmp"}


class Pictures:
    def __init__(self, report: Upload, files: Sequence[Upload]) -> None:
        self.report = report
        self._files = [file for file in files if file.suffix in (*KINDS, ".pdf") and file != report]

    def address(self, named: str) -> str | None:
        """As a `data:` address. A platform may flatten the folders and put ids before a name."""
        if named.startswith("data:image/"):
            return named
        path = unquote(named).replace("\\", "/")
        exact = posixpath.normpath(posixpath.join(posixpath.dirname(self.report.path), path))
        base = posixpath.basename(path)
        spellings = {
            f: (f.path, f.path[: -len(f.suffix)]) for f in self._files
        }  # LaTeX's has none.
        found = [file for file, both in spellings.items() if exact in both] or [
            file
            for file, both in spellings.items()
            if any(f"/{one}".endswith((f"/{base}", f"_{base}")) for one in both)
        ]
        if len({spellings[file][1] for file in found}) != 1:
            return None
        return embedded(found[0].name, found[0].read())

    def tag(self, named: str, about: str) -> str:
        address = self.address(named)
        return image(address, about) if address else absent(not_handed_in(named))


def embedded(name: str, data: bytes) -> str | None:
    suffix = PurePosixPath(name).suffix.lower()
    if suffix == ".pdf":
        from kddreport.app.grader.viewing.pdf import page_picture

        suffix, data = ".jpg", page_picture(data, 1)
    kind = KINDS.get(suffix)
    return kind and f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def image(address: str, about: str = "", points: float = 0) -> str:
    """`about` is what the checker quotes of it."""
    width = f' style="width: {points:.0f}pt"' if points else ""
    return f'<img src="{escape(address)}" alt="" data-about="{escape(about)}"{width}>'


def not_handed_in(named: str) -> str:
    return f"A picture that was not handed in: {tidy(named[:120])}"


def absent(reason: str) -> str:
    return f'<span class="kdd-absent">{escape(reason)}</span>'
