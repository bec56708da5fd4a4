"""The calls to the library. They run in a process of their own, which can be stopped at once."""

import gc
import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from kddreport.analysis.loading import open_table
from kddreport.api import Report, build
from kddreport.app.student import downloads
from kddreport.app.student.choices import CONTROLS, Choices, numeric, reading, wording
from kddreport.app.student.draft import Brief, Download, Draft, Outline, Page
from kddreport.core import fonts
from kddreport.core.document import MARGIN_MM, Paragraph, plain
from kddreport.core.options import Options
from kddreport.core.plain import as_plain
from kddreport.engines.rows import Progress
from kddreport.errors import InputError
from kddreport.grading.grades import check
from kddreport.report.statements.findings import finding_key
from kddreport.report.wording import Wording
from kddreport.tables.numbers import number_text
from kddreport.tables.targets import suggested_targets
from kddreport.writers.html import page

PREVIEW_ROWS, PREVIEW_COLUMNS = 12, 40
MANY_ROWS = 20_000
# With content of its own in the margins, a browser prints no date and address there.
STYLE = f"""<style>
@page {{ @top-left {{ content: "" }} @bottom-left {{ content: "" }} }}
@media screen {{
  .new-page {{ margin: {MARGIN_MM}mm -{MARGIN_MM}mm 0; padding: {MARGIN_MM}mm {MARGIN_MM}mm 2pt;
    border-top: 3mm solid #e9e8e4 }}
}}
</style>"""


@dataclass
class Builder:
    """It keeps its last results, so that new words need no new analysis."""

    _outline: tuple[Brief, Outline] | None = None
    _report: tuple[Brief, Report] | None = None

    def run(self, task: str, status: Path, *arguments: Any) -> Any:
        """An `InputError` is returned, since the worker takes whatever is raised for a fault."""

        def progress(stage: str, share: float | None) -> None:
            with suppress(OSError):
                status.write_text(json.dumps([stage, share]))

        try:
            return getattr(self, task)(progress, *arguments)
        except InputError as error:
            return InputError(error.with_flags)

    def draft(self, progress: Progress, brief: Brief) -> Draft:
        draft = Draft(brief)
        try:
            draft = replace(draft, outline=self._outlined(brief, progress))
            if not brief.choices.keys() & {"target", "segments"}:
                return draft
            report = self._built(brief, progress)
            progress("Setting the page", None)
            return replace(draft, page=_page(report))
        except InputError as error:
            return replace(draft, error=error.with_flags)

    def download(self, progress: Progress, brief: Brief, kind: str, folder: Path) -> Download:
        report = self._built(brief, progress)
        progress("Writing", None)
        return downloads.write(report, brief, kind, folder)

    def check(self, progress: Progress, brief: Brief, folder: Path, rubric: str) -> dict[str, Any]:
        progress("Reading your report and recomputing its numbers", None)
        tables = [path for path in (brief.data, brief.test) if path]
        grade, *others = check(folder, tables, rubric=rubric).submissions
        if others:
            raise InputError("That holds several students' work. Mark it under Grader.")
        marks = [
            {**as_plain(mark.verdict), "title": mark.criterion.title, "advice": mark.advice}
            for mark in grade.marks
        ]
        return {
            "files": sorted(path.name for path in folder.iterdir()),
            "percent": grade.percent,
            "problems": grade.problems,
            "marks": [] if grade.error else marks,
        }

    def _outlined(self, brief: Brief, progress: Progress) -> Outline:
        key = replace(brief, choices=reading(brief.choices))
        if self._outline is None or self._outline[0] != key:
            self._outline = key, _outline(key, progress)
        return self._outline[1]

    def _built(self, brief: Brief, progress: Progress) -> Report:
        key = replace(brief, choices=numeric(brief.choices))
        if self._report is None or self._report[0] != key:
            was_large = self._report and self._report[1].analysis.data.rows > MANY_ROWS
            self._report = None
            if was_large:  # Two large tables need not be held at once.
                gc.collect()
            self._report = key, build(key.data, test=key.test, progress=progress, **key.choices)
        return _worded(self._report[1], brief.choices)


def _worded(report: Report, choices: Choices) -> Report:
    """A name for an axis, class or column that has gone is passed over, until that comes back."""
    words = wording(choices)
    present = {
        "axis": _axes(report).keys(),
        "class_label": set(report.analysis.preparation.classes or ()),
        "label": {column.name for column in report.analysis.data.columns},
    }
    for name, keys in present.items():
        words[name] = {key: text for key, text in words.get(name, {}).items() if key in keys}
    return report.with_options(**words)


def _axes(report: Report) -> dict[str, int]:
    return {f"PC{number}": number for number in report.analysis.projection.numbers}


def _outline(brief: Brief, progress: Progress) -> Outline:
    opened = open_table(brief.data, Options.of(brief.choices), progress, needs_target=False)
    rows, columns = opened.structure.rows, opened.structure.schema.columns
    doubted = [name for one in opened.structure.decisions for name in one.columns[:1]]
    first = rows.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS].itertuples(index=False)
    return Outline(
        opened.table.census.rows,
        dict(opened.source.facts),
        {one.name: as_plain(one) for one in columns},
        [list(map(_cell, row)) for row in first],
        suggested_targets(rows, columns),
        {name: list(map(_cell, sorted(rows[name].dropna().unique()[:8]))) for name in doubted},
    )


def _cell(value: Any) -> str:
    if pd.isna(value):
        return ""
    return number_text(float(f"{value:.10g}")) if isinstance(value, float) else str(value)[:40]


def _page(report: Report) -> Page:
    assets = {}

    def address(kind: str, content: bytes) -> str:
        assets[name := hashlib.sha256(content).hexdigest()[:24]] = kind, content
        return f"assets/{name}"

    document, words = report.document, Wording(report.analysis, report.options)
    paragraphs = [block for block in document.blocks if isinstance(block, Paragraph)]
    html = page(document, report.options, address).replace("</head>", f"{STYLE}</head>", 1)
    content = html.encode(errors="replace")
    return Page(
        html=content,
        version=hashlib.sha256(content).hexdigest()[:12],
        assets=assets,
        runs_over=report.runs_over,
        missing_glyphs=" ".join(sorted(fonts.missing("".join(document.texts())))[:10]),
        paragraphs=[(one.option, plain(one.text)) for one in paragraphs],
        names=_names(report),
        figures=[figure.name for figure in document.figures],
        axes={key: words.plain("terms.axis", number) for key, number in _axes(report).items()},
        classes=list(report.analysis.preparation.classes or ()),
        results=_results(report),
    )


def _names(report: Report) -> dict[str, tuple[str, str]]:
    analysis, options = report.analysis, report.options
    classes = analysis.preparation.classes or ()
    words = Wording(analysis, options)
    names = {options.class_label.get(one, one): ("class_label", one) for one in classes}
    names |= {words.label(one.name): ("label", one.name) for one in analysis.data.columns}
    text = " ".join(report.document.texts())
    return {shown: name for shown, name in names.items() if shown in text}


def _results(report: Report) -> dict[str, Any]:
    analysis, pca = report.analysis, report.analysis.pca
    # The panel speaks English and uses the table's own names, whatever the page does.
    words = Wording(analysis, replace(report.options, lang="en", label={}))
    parts = ("data", "split", "preparation", "selection")
    return {name: as_plain(getattr(analysis, name)) for name in parts} | {
        "options": {name: getattr(report.options, name) for name in CONTROLS},
        "retained": pca.retained,
        "by_criterion": as_plain(pca.by_criterion),
        "cumulative": pca.axis_shares.cumsum().tolist(),
        "decisions": [
            as_plain(one) | {"message": words.text("decisions.message", one)}
            for one in analysis.decisions
        ],
        "findings": [
            {"message": words.text(finding_key(one), one), "remedy": words.note(one).remedy}
            for one in analysis.findings
        ],
    }
