"""Each thing that can be downloaded, as one file."""

import shutil
import warnings
from pathlib import Path

import tomlkit

from kddreport.api import Report
from kddreport.app.student.choices import numeric, wording
from kddreport.app.student.draft import Brief, Download
from kddreport.core.config import DEFAULT_CONFIG
from kddreport.core.files import writing
from kddreport.core.options import Options
from kddreport.errors import ExportWarning
from kddreport.writers.pdf import PangoMissing


def write(report: Report, brief: Brief, kind: str, folder: Path) -> Download:
    """`kind` is a format, a track, `figures` or `toml`. Several files are zipped."""
    stem, files, notes = f"step{report.options.step}", folder / "files", []
    shutil.rmtree(folder, ignore_errors=True)
    with writing(folder):
        files.mkdir(parents=True)
        match kind:
            case "toml":
                (files / DEFAULT_CONFIG).write_bytes(config(report, brief).encode(errors="replace"))
            case "figures":
                report.save_figures(files)
            case "python" | "spark" | "spss":
                with warnings.catch_warnings(record=True, action="always") as caught:
                    report.export(files, kind)
                notes = [str(one.message) for one in caught if one.category is ExportWarning]
            case _:
                try:
                    report.save(files / f"{stem}.{kind}")
                except PangoMissing:
                    return Download(print_instead=True)
                if report.recipe.settings_file():
                    notes = ["Your settings are too many for the last line of the page. Hand in "
                             "the settings file from this zip with your report."]  # fmt: skip
        first, *others = files.iterdir()
        if not others:
            return Download(first, notes)
        archive = shutil.make_archive(str(folder / f"{stem}-{kind}"), "zip", files)
    return Download(Path(archive), notes)


def config(report: Report, brief: Brief) -> str:
    """What was asked, not what `auto` became, so that the page gives the same reasons again."""
    tables = {"data": brief.data.name} | ({"test": brief.test.name} if brief.test else {})
    asked = Options.of(numeric(brief.choices)).numeric()
    words = {name: getattr(report.options, name) for name in wording(brief.choices)}
    output = f"step{report.options.step}.docx"
    settings = tomlkit.dumps({**tables, "output": output, **asked, **words})
    return f"# Put this file beside the table, and in that folder run: kddreport build\n{settings}"
