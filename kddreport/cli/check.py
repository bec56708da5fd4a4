"""`kddreport check`: mark submissions against the rubric."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from kddreport.grading.grades import Grades

_COLOURS = {"met": "green", "missed": "red", "unsure": "yellow", "not-applicable": "dim"}


def check(
    submissions: Annotated[
        list[Path],
        typer.Argument(
            metavar="SUBMISSION...",
            help="A file or a folder for each student, or a learning platform's zip.",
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
        str | None,
        typer.Option(metavar="kdd|pca|FILE", help="The rubric, if not FOLDER/rubric.toml or kdd."),
    ] = None,
    overrides: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your own verdicts, if not FOLDER/overrides.toml."),
    ] = None,
    gradebook: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A Canvas gradebook or Moodle worksheet to fill in."),
    ] = None,
    assignment: Annotated[
        str | None, typer.Option(metavar="NAME", help="Its column, if there is more than one.")
    ] = None,
    seconds: Annotated[
        float, typer.Option(metavar="N", help="The limit on reading or recomputing one submission.")
    ] = 60,
) -> None:
    """Mark reports against the rubric, with evidence. Submitted code is never run."""
    import kddreport
    from kddreport.cli.terminal import console, errors, progress_bar, safe, show_copies

    with progress_bar() as progress:
        grades = kddreport.check(
            submissions,
            data,
            output=output,
            rubric=rubric,
            overrides=overrides,
            gradebook=gradebook,
            assignment=assignment,
            seconds=seconds,
            progress=progress,
        )
    for name in grades.unknown_names:
        errors.print(safe(f"The overrides name '{name}', which is not among the submissions."))
    _summarise(grades)
    show_copies(grades.written)
    console.print(
        safe(f"Open {output / 'class.html'}. Grades and feedback are beside it."), soft_wrap=True
    )


def _summarise(grades: "Grades") -> None:
    from rich.table import Table
    from rich.text import Text

    from kddreport.cli.terminal import console, safe

    marked = [grade for grade in grades.submissions if grade.name in grades.marked]
    if len(marked) == 1 and not marked[0].error:
        console.print(safe(f"Marked: {marked[0].report}"), soft_wrap=True)
        table = Table.grid(padding=(0, 2))
        for mark in marked[0].marks:
            status, verdict = mark.verdict.status, mark.verdict
            detail = verdict.place if status == "met" else f"{verdict.evidence} {mark.advice}"
            cells = (Text(status, _COLOURS[status], no_wrap=True), safe(mark.criterion.code))
            table.add_row(*cells, safe(detail))
        console.print(table)
    for grade in marked:
        for problem in grade.problems:
            console.print(safe(f"{grade.name}: {problem}"), style="yellow")
    percents = [grade.percent for grade in marked if grade.percent is not None]
    unsure = sum(len(grade.having("unsure")) for grade in marked if not grade.error)
    mean = f"; mean {sum(percents) / len(percents):.0f}%" if percents else ""
    console.print(f"Marked {len(percents)} of {len(marked)}{mean}; unsure verdicts: {unsure}.")
    if kept := len(grades.submissions) - len(marked):
        console.print(f"Earlier grades kept: {kept}.")
    if grades.gradebook:
        entered = [grade.name for grade in grades.gradebook.places(grades.submissions).values()]
        console.print(f"Rows filled in gradebook.csv: {len(entered)}.")
        if left := [grade.name for grade in grades.submissions if grade.name not in entered]:
            why = "Not entered, for want of a mark or of one row that takes it"
            console.print(safe(f"{why}: {', '.join(left)}."), style="yellow")
