"""`kddreport demo`: the reports of the shipped examples."""

from pathlib import Path

from kddreport import writers
from kddreport.api import build
from kddreport.cli.terminal import console, safe, show_copies
from kddreport.core.examples import EXAMPLES
from kddreport.core.folder import write_folder
from kddreport.writers.pdf import PangoMissing


def run(folder: Path) -> None:
    files: dict[Path, bytes] = {}
    no_pdf = None
    for name, example in EXAMPLES.items():
        report = build(example.path, example.target)
        try:
            for suffix in ("html",) if no_pdf else ("html", "pdf"):
                files |= writers.write(report.document, Path(f"{name}.{suffix}"), report.options)
        except PangoMissing as error:
            no_pdf = error
    written = write_folder(folder, {path.name: data for path, data in files.items()}, kind="demo")
    for name, example in EXAMPLES.items():
        console.print(f"{name}: {example.credit}", style="bold", soft_wrap=True)
        for path in written:
            if path.stem == name:
                console.print(safe(f"  Wrote {path}"), soft_wrap=True)
    show_copies(written)
    if no_pdf:
        console.print(str(no_pdf), style="yellow", soft_wrap=True)
    console.print(
        "Next, with your own table: kddreport build data.csv --target COLUMN -o step4.pdf",
        soft_wrap=True,
    )
