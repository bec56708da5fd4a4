"""`kddreport check`: mark submissions against the rubric."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kddreport.errors import InputError

if TYPE_CHECKING:
    from kddreport.grading.marking import Grade

RUBRIC, OVERRIDES = "rubric.toml", "overrides.toml"
_COLOURS = {"met": "green", "missed": "red", "unsure": "yellow", "not-applicable": "dim"}


def check(
    submissions: Annotated[
        list[Path],
        typer.Argument(
            metavar="SUBMISSION...",
            help="A file or a folder for each student, or a Canvas or Moodle zip.",
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where the grades go.")
    ] = Path("grades"),
    data: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="A table to recompute the numbers from. Repeatable."),
    ] = None,
    rubric: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help=f"The rubric, if not FOLDER/{RUBRIC} or ours."),
    ] = None,
    overrides: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help=f"Your own verdicts, if not FOLDER/{OVERRIDES}."),
    ] = None,
) -> None:
    """Mark reports against the rubric, with evidence. Submitted code is never run."""
    from rich.progress import track

    from kddreport.cli.terminal import console, errors, safe
    from kddreport.core.files import refuse_to_replace, write_all
    from kddreport.grading.marking import mark_class
    from kddreport.grading.outputs import render
    from kddreport.grading.rubric import read_overrides, read_rubric, shipped
    from kddreport.grading.submissions import collect

    for table in data or ():
        if not table.exists():
            raise InputError(f"There is no file '{table}'. Check the path after --data.")
    if output.is_file():
        raise InputError(f"{output} is a file. Give -o a folder.")
    found = collect(submissions, output)
    if not found:
        raise InputError("The output folder is the only submission. Give -o another folder.")
    scheme = read_rubric(rubric or _existing(output / RUBRIC))
    decided = read_overrides(overrides or _existing(output / OVERRIDES), scheme)
    for name in sorted(decided.keys() - {submission.name for submission in found}):
        errors.print(safe(f"The overrides name '{name}', which is not among these submissions."))

    marking = mark_class(found, scheme, decided, data or ())
    is_quiet = not errors.is_terminal
    grades = list(
        track(marking, "Marking", len(found), console=errors, transient=True, disable=is_quiet)
    )

    files = {output / name: content for name, content in render(grades, scheme).items()}
    refuse_to_replace([*submissions, *(data or ())], files)
    for name, given in ((RUBRIC, rubric), (OVERRIDES, overrides)):
        if given is None and not (output / name).exists():
            files[output / name] = shipped(name).encode()
    write_all(files)
    _summarise(grades)
    console.print(
        safe(f"Open {output / 'class.html'}. Grades and feedback are beside it."), soft_wrap=True
    )


def _existing(path: Path) -> Path | None:
    return path if path.exists() else None


def _summarise(grades: Sequence["Grade"]) -> None:
    from rich.table import Table
    from rich.text import Text

    from kddreport.cli.terminal import console, safe

    if len(grades) == 1 and not grades[0].error:
        table = Table.grid(padding=(0, 2))
        for mark in grades[0].marks:
            status = mark.verdict.status
            advice = mark.criterion.feedback if status == "missed" else ""
            detail = mark.verdict.place if status == "met" else f"{mark.verdict.evidence} {advice}"
            cells = (Text(status, _COLOURS[status], no_wrap=True), safe(mark.criterion.code))
            table.add_row(*cells, safe(detail))
        console.print(table)
    for grade in grades:
        for problem in grade.problems:
            console.print(safe(f"{grade.name}: {problem}"), style="yellow")
    percents = [grade.percent for grade in grades if grade.percent is not None]
    unsure = sum(len(grade.having("unsure")) for grade in grades if not grade.error)
    mean = f"; mean {sum(percents) / len(percents):.0f}%" if percents else ""
    console.print(f"Marked {len(percents)} of {len(grades)}{mean}; unsure verdicts: {unsure}.")
