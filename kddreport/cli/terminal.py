"""The terminal, on which names and labels are only ever text."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console

from kddreport.core.folder import is_users_copy
from kddreport.core.text import visible as safe
from kddreport.errors import InputError, TemplateWarning

__all__ = [
    "console", "errors", "plain_warnings", "progress_bar", "safe", "show_copies", "show_error"
]  # fmt: skip

console = Console(markup=False, emoji=False, highlight=False)
errors = Console(markup=False, emoji=False, highlight=False, stderr=True, soft_wrap=True)


def show_error(error: Exception) -> None:
    message = error.with_flags if isinstance(error, InputError) else str(error)
    errors.print("Error:", style="bold red", end=" ")
    errors.print("\n".join(map(safe, message.split("\n"))))


def show_copies(written: Iterable[Path]) -> None:
    """Say where the user's own files went, if `write_folder` had to copy any aside."""
    for path in filter(is_users_copy, written):
        console.print(safe(f"Kept your own file as {path}"), style="yellow", soft_wrap=True)


@contextmanager
def plain_warnings() -> Iterator[None]:
    """Show a warning as one line, with no place in our source, and again at each rebuild."""

    def show(message: Warning | str, *_: object, **__: object) -> None:
        errors.print(f"Warning: {safe(str(message))}", style="yellow")

    with warnings.catch_warnings(action="always", category=TemplateWarning):
        warnings.showwarning = show
        yield


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float | None], None]]:
    """A bar that follows (stage, share done) and then vanishes. Only a terminal shows it."""
    if not errors.is_terminal:
        yield lambda stage, share: None
        return
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}"), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=errors, transient=True) as bar:
        task = bar.add_task("Starting", total=None)

        def update(stage: str, share: float | None) -> None:
            bar.tasks[0].total = None if share is None else 1.001  # At its total, the clock stops.
            bar.update(task, description=stage, completed=share or 0)

        yield update
