"""One module a format. Each turns a `Document` into files' bytes, and touches no disk."""

from importlib import import_module
from pathlib import Path

from kddreport.core.document import Document
from kddreport.core.options import Options
from kddreport.errors import InputError

WRITERS = {".html": "html", ".pdf": "pdf", ".docx": "docx", ".md": "markdown", ".tex": "latex"}
EXTENSIONS = (*WRITERS, ".json")


def refuse_unknown_format(path: Path) -> None:
    if path.suffix.lower() not in EXTENSIONS:
        raise InputError(
            f"Cannot tell a format from the name '{path.name}'. End it in one of "
            f"{', '.join(EXTENSIONS)}. For pictures alone, use --figures FOLDER."
        )


def write(document: Document, path: Path, options: Options) -> dict[Path, bytes]:
    """Every file that the format at `path` needs, the figures beside it included."""
    writer = import_module(f"kddreport.writers.{WRITERS[path.suffix.lower()]}")
    files: dict[Path, bytes] = writer.write(document, path, options)
    return files
