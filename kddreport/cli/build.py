"""`kddreport build`: once, or again whenever an input changes."""

import gc
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import typer

from kddreport.cli.terminal import console, plain_warnings, progress_bar, show_error
from kddreport.core.config import DEFAULT_CONFIG, overlaid, read_config
from kddreport.core.files import Inputs, refuse_to_replace
from kddreport.core.options import Options
from kddreport.errors import InputError
from kddreport.writers import refuse_unknown_format

POLL_SECONDS = 0.1


@dataclass(frozen=True)
class BuildJob:
    data: str
    test: Path | None
    outputs: list[Path]
    export: Path | None
    figures: Path | None
    open: bool
    watch: bool
    options: dict[str, Any]
    config: Path | None

    @classmethod
    def of(cls, given: Mapping[str, Any], config: Path | None) -> "BuildJob":
        """The command line over the config file."""
        config = config or (DEFAULT_CONFIG if DEFAULT_CONFIG.is_file() else None)
        values = overlaid(read_config(config) if config else {}, given)
        if "data" not in values:
            raise InputError("Name the table, as in: kddreport build data.csv --target churn")
        job = cls(
            data=str(values.pop("data")),
            test=values.pop("test", None),
            outputs=list(dict.fromkeys(values.pop("output", None) or [Path("step4.html")])),
            export=values.pop("export", None),
            figures=values.pop("figures", None),
            open=bool(values.pop("open", False)),
            watch=bool(values.pop("watch", False)),
            options=values,
            config=config,
        )
        # Mistakes that need no data are refused before the slow imports.
        Options.of(job.options)
        for output in job.outputs:
            refuse_unknown_format(output)
        refuse_to_replace(job.inputs, job.outputs)
        if job.watch and job.data == "-":
            raise InputError("--watch cannot read a pipe twice. Save the table to a file.")
        return job

    @property
    def inputs(self) -> tuple[Path, ...]:
        return Inputs.of(self.data, self.test, self.config).paths

    def run(self) -> None:
        with progress_bar() as progress:
            from kddreport.engines.ahead import read_ahead

            data = read_ahead(self.data, Options.of(self.options), progress)
            from kddreport.api import build
            from kddreport.cli.summary import show_findings, show_written

            with plain_warnings():
                report = build(data, test=self.test, progress=progress, **self.options)
        written: list[Path] = []
        try:
            with progress_bar() as progress:
                progress("Writing", None)
                if self.export:
                    with plain_warnings():
                        written += report.export(self.export)
                if self.figures:
                    written += report.save_figures(self.figures)
                # PDF last: a machine without Pango still gets the other formats.
                for output in sorted(self.outputs, key=lambda path: path.suffix.lower() == ".pdf"):
                    if output.resolve() in {path.resolve() for path in written}:
                        raise InputError(f"This run wrote another {output}. Choose another name.")
                    written += report.save(output)
        finally:
            # Only now: a reader such as `head` may close the pipe, and the files come first.
            show_findings(report, self.config)
            show_written(report, written)


def run(given: Mapping[str, Any], config: Path | None) -> None:
    job = BuildJob.of(given, config)
    if job.watch:
        _watch(job, given, config)
        return
    job.run()
    if job.open:
        typer.launch(str(job.outputs[0]))


def _watch(job: BuildJob, given: Mapping[str, Any], config: Path | None) -> None:
    """A mistake is reported and waited out, since the next save may mend it."""
    opened = False
    while True:
        try:
            job = BuildJob.of(given, config)
            seen = _state(job)
            job.run()
            if job.open and not opened:
                opened = not typer.launch(str(job.outputs[0]))
        except InputError as error:
            seen = _state(job)
            show_error(error)
        gc.collect()
        console.print("Watching for changes. Press Ctrl-C to stop.", style="dim")
        _wait_for_change(job, seen)


def _wait_for_change(job: BuildJob, seen: object) -> None:
    """Until the files differ from what was built, and have stopped changing."""
    previous = seen
    while True:
        time.sleep(POLL_SECONDS)
        current = _state(job)
        if current == previous != seen:
            return
        previous = current


def _state(job: BuildJob) -> dict[Path, tuple[int, int]]:
    """Polling a few files sees a save during a build, and works on network drives too."""
    templates = job.options.get("templates")
    paths = [*job.inputs, DEFAULT_CONFIG, *(Path(templates).rglob("[!.]*.*") if templates else ())]
    state = {}
    for path in paths:
        with suppress(OSError):  # Editors save by replacing, so a file can be briefly absent.
            status = path.stat()
            state[path] = status.st_mtime_ns, status.st_size
    return state
