"""A language is a folder of templates with a `language.toml`. No code names one."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib import resources
from pathlib import Path
from typing import Any

from kddreport.errors import InputError

SHIPPED = Path(str(resources.files("kddreport.templates")))
SETTINGS = "language.toml"


@dataclass(frozen=True)
class Language:
    """The contents of `language.toml`, which `docs/templates.md` describes."""

    locale: str
    html: str
    word: str
    latex: str
    plurals: Sequence[str]
    list_comma: str
    list_and: str
    space: str = " "
    full_width: bool = False
    rewrites: Sequence[Sequence[str]] = ()


def available(templates: str | None = None) -> list[str]:
    """The codes of our languages, and of those that a course's folder adds."""
    found = (path for root in _roots(templates) for path in root.glob(f"*/{SETTINGS}"))
    return sorted({path.parent.name for path in found})


def load(code: str, templates: str | None = None) -> Language:
    settings: dict[str, Any] = {}
    for root in _roots(templates):
        settings |= read_toml(root / code / SETTINGS)
    try:
        return Language(**settings)
    except TypeError as error:
        cause = str(error).partition("() ")[2]
        raise InputError(f"There is a mistake in {code}/{SETTINGS}: it {cause}.") from None


def read_toml(path: Path) -> dict[str, Any]:
    """The entries by dotted key, read again when the file changes. A missing file has none."""
    return _read_toml(path, path.stat().st_mtime_ns) if path.is_file() else {}


@lru_cache(maxsize=128)
def _read_toml(path: Path, modified: int) -> dict[str, Any]:
    try:
        return _flat(tomllib.loads(path.read_text("utf-8-sig")))
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise InputError(f"There is a mistake in {path}: {error}.") from None


def _flat(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in table.items():
        flat |= (
            _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
        )
    return flat


def _roots(templates: str | None) -> list[Path]:
    return [SHIPPED, Path(templates)] if templates else [SHIPPED]
