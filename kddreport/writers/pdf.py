"""The HTML page, typeset by WeasyPrint."""

import io
import os
import platform
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path

from kddreport.core.document import Document
from kddreport.core.options import Options
from kddreport.errors import InputError
from kddreport.writers.html import page
from kddreport.writers.pdf_figures import StandIns

INSTALL_PANGO = {
    "conda": "conda install --channel conda-forge pango glib",
    "debian": "sudo apt install libpango-1.0-0 libpangoft2-1.0-0",
    "fedora": "sudo dnf install pango",
    "arch": "sudo pacman -S pango",
    "alpine": "sudo apk add pango",
    "suse": "sudo zypper install libpango-1_0-0",
    "darwin": "brew install pango, and then: "
    'export DYLD_FALLBACK_LIBRARY_PATH="$(brew --prefix)/lib"',
    "win32": "winget install MSYS2.MSYS2, and then in its shell: "
    "pacman -S mingw-w64-ucrt-x86_64-pango",
}


class PangoMissing(InputError):
    pass


def write(document: Document, path: Path, options: Options) -> dict[Path, bytes]:
    try:
        with redirect_stdout(io.StringIO()):  # A failed import prints a banner.
            from weasyprint import HTML
            from weasyprint.text.fonts import FontConfiguration
            from weasyprint.urls import FatalURLFetchingError, URLFetcher, URLFetcherResponse
    except OSError as error:
        raise PangoMissing(
            f"PDF needs the Pango library, which is missing. Install it with: {install_line()}\n"
            "Or write HTML or Word instead, and print that to PDF."
        ) from error
    # Fonts and pictures are handed over as they are: parsing data: URLs is a sixth of the work.
    parts: dict[str, tuple[str, bytes]] = {}
    stand_ins = StandIns()

    def address(kind: str, content: bytes) -> str:
        parts[url := f"report:{len(parts)}"] = kind, content
        return url

    class Fetcher(URLFetcher):  # type: ignore[misc]
        def fetch(self, url: str, headers: object = None) -> object:
            if url not in parts:
                return super().fetch(url, headers)
            kind, content = parts[url]
            return URLFetcherResponse(url, content, {"Content-Type": kind})

    fetcher = Fetcher(allowed_protocols={"data"}, fail_on_errors=True)
    fonts = FontConfiguration()
    try:
        markup = with_spaces_apart(page(document, options, address, stand_ins.svg_for))
        html = HTML(string=markup, url_fetcher=fetcher)
        with _fixed_clock():
            return {path: html.write_pdf(font_config=fonts, finisher=stand_ins.replace)}
    except FatalURLFetchingError as error:
        raise InputError(
            f"A template refers to an outside file, and reports fetch nothing ({error}). "
            "Embed it as a data: URL."
        ) from error
    finally:
        fonts.__del__()  # It has no other way to remove its temporary folder.


def with_spaces_apart(markup: str) -> str:
    """WeasyPrint breaks a run of text after its first word if only its last space overflows."""
    return re.sub(r"(?<=[^>\s]) (?=<(i|span)\b)", "<span> </span>", markup)


def install_line() -> str:
    # On macOS and Windows, conda's Python does not look among the system's libraries.
    systems = ["conda"] if Path(sys.prefix, "conda-meta").is_dir() else [sys.platform]
    with suppress(OSError):
        release = platform.freedesktop_os_release()
        systems += [release["ID"], *release.get("ID_LIKE", "").split()]
    known = (INSTALL_PANGO[system] for system in systems if system in INSTALL_PANGO)
    return next(known, "your system's package manager (the package is called pango)")


@contextmanager
def _fixed_clock() -> Iterator[None]:
    """Embedded fonts are stamped with the time unless this variable says otherwise."""
    was_unset = "SOURCE_DATE_EPOCH" not in os.environ
    os.environ.setdefault("SOURCE_DATE_EPOCH", "0")
    try:
        yield
    finally:
        if was_unset:
            del os.environ["SOURCE_DATE_EPOCH"]
