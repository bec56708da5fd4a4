"""What the terminal says after a build."""

from collections.abc import Sequence
from pathlib import Path

from rich.padding import Padding
from rich.text import Text

from kddreport.api import Report
from kddreport.cli.terminal import console, safe, show_copies
from kddreport.core import fonts
from kddreport.core.folder import is_users_copy
from kddreport.report.statements.terms import left_out
from kddreport.report.wording import Wording
from kddreport.results import Analysis

MOST_LINES = 8


def show_findings(report: Report, config: Path | None) -> None:
    analysis = report.analysis
    data, split, pca = analysis.data, analysis.split, analysis.pca
    goal = f"{data.task} of '{data.target}'" if data.target else "no target"
    _say(f"{data.rows:,} rows ({split.train:,} training, {split.test:,} test); {goal}", "bold")
    if config:
        _item(f"Options were read from {config}.")
    if selection := analysis.selection:
        _item(f"Selection keeps {len(selection.kept):,} of {len(selection.ranking):,} columns.")
    if report.options.route != "select":
        share = pca.axis_shares[: pca.retained].sum()
        _item(f"{pca.retained:,} of {len(pca.shares):,} axes are kept, and explain {share:.1%}.")
    but = ", with some overlap" if analysis.projection.picture == "mostly-apart" else ""
    _item(f"Separability in the plot: {analysis.projection.separability}{but}.")
    if data.is_headless and not report.options.label:
        _item("The file has no header. Name the columns on the page with --label 1=age.")

    _section("Left out or mended", _left_out(analysis))
    doubts = (one for one in analysis.decisions if one.topic == "code" and not one.taken)
    if codes := [name for one in doubts for name in one.columns]:
        _say("Numbers that may be codes", "bold")
        shown = ", ".join(codes[:MOST_LINES]) + ", …" * (len(codes) > MOST_LINES)
        _item(f"{shown}: used as measures. If one is a code, add --role COLUMN=category.")
    if analysis.findings:
        _say("Findings", "bold")
    # The terminal speaks English, whatever the report's language.
    words = Wording(analysis, report.with_options(lang="en").options)
    for finding in analysis.findings:
        message, remedy = words.note(finding)
        _item(Text.assemble((f"{finding.code}: ", "yellow"), f"{message} ", (remedy, "dim")))


def show_written(report: Report, paths: Sequence[Path]) -> None:
    if any(path.suffix != ".json" for path in paths):
        if report.runs_over:
            _say(
                "Your own words or added methods take the report past one page.",
                "yellow",
            )
        if lacking := fonts.missing("".join(report.document.texts())):
            _say(
                f"No shipped font has {' '.join(sorted(lacking)[:10])}; see --label.",
                "yellow",
            )
    for path in dict.fromkeys(paths):
        if not is_users_copy(path):
            _say(f"Wrote {path}", "green")
    show_copies(paths)


def _left_out(analysis: Analysis) -> list[str]:
    data, prepared = analysis.data, analysis.preparation
    unused = {name for names in left_out(analysis).values() for name in names}
    unused -= set(prepared.constant)
    lines = [f"{cause.capitalize()}: {count:,}" for cause, count in data.repairs.items()]
    if data.rows_without_target:
        lines.append(f"Rows with no target: {data.rows_without_target:,}")
    lines += [
        f"{name}: unreadable cells ({count:,}), counted as missing"
        for name, count in data.unreadable.items()
    ]
    lines += [f"{name}: constant in the training rows" for name in prepared.constant]
    return lines + [
        f"{one.name}: {one.role}, {one.reason}" for one in data.columns if one.name in unused
    ]


def _section(title: str, lines: list[str]) -> None:
    if lines:
        _say(title, "bold")
    for line in lines[:MOST_LINES]:
        _item(line)
    if len(lines) > MOST_LINES:
        _item(f"and {len(lines) - MOST_LINES:,} more; 'kddreport inspect' lists every column")


def _say(line: str, style: str) -> None:
    console.print(safe(line), style=style, soft_wrap=True)


def _item(line: str | Text) -> None:
    text = Text(safe(line)) if isinstance(line, str) else line
    if console.is_terminal:
        console.print(Padding(text, (0, 0, 0, 2), expand=False))
    else:
        console.print(Text("  ") + text, soft_wrap=True)
