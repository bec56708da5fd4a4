"""What the server and its worker say to each other. It is plain data, and holds no table."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kddreport.app.student.choices import Choices


@dataclass(frozen=True)
class Brief:
    """All that a report depends on."""

    data: Path
    test: Path | None
    choices: Choices
    modified: tuple[int | None, ...]
    """When the tables were last saved: one named on the command line is read where it lies."""


@dataclass(frozen=True)
class Outline:
    """The table before any analysis."""

    rows: int
    facts: dict[str, str]
    columns: dict[str, dict[str, Any]]
    first_rows: list[list[str]]
    suggestions: list[str]
    samples: dict[str, list[str]]
    """A few values of each column that raised a doubt."""


@dataclass(frozen=True)
class Page:
    html: bytes
    version: str
    assets: dict[str, tuple[str, bytes]]
    """Its fonts and pictures by hash, each with its media type."""
    runs_over: bool
    missing_glyphs: str
    paragraphs: list[tuple[str, str]]
    """For each paragraph, the option that holds or would replace it, and its words."""
    names: dict[str, tuple[str, str]]
    """For each column or class as the page shows it, the option and key that rename it."""
    figures: list[str]
    axes: dict[str, str]
    """For each axis that can be named, its key in that option and what the page calls it."""
    classes: list[str]
    results: dict[str, Any]
    """The parts of the report's JSON that the panel shows, with English messages."""


@dataclass(frozen=True)
class Draft:
    brief: Brief
    outline: Outline | None = None
    page: Page | None = None
    error: str | None = None
    was_stopped: bool = False
    """The input is not at fault, so another try may succeed."""


@dataclass(frozen=True)
class Download:
    path: Path | None = None
    notes: list[str] = field(default_factory=list)
    print_instead: bool = False
