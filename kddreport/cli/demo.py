"""`kddreport demo`: the reports of the shipped examples."""

from importlib import resources
from pathlib import Path

from kddreport import writers
from kddreport.api import build
from kddreport.cli.terminal import console, safe, show_copies
from kddreport.core.folder import write_folder
from kddreport.writers.pdf import PangoMissing

EXAMPLES = {
    "regions": ("health_goal", "a constructed example, not real data"),
    "penguins": (
        "species",
        "Palmer penguins: Gorman, Williams and Fraser, Palmer Station LTER (CC0)",
    ),
    "iris": ("species", "Iris: Anderson's measurements, as published by Fisher (1936)"),
}


def run(folder: Path) -> None:
    files: dict[Path, bytes] = {}
    no_pdf = None
    for name, (target, _) in EXAMPLES.items():
        report = build(Path(str(resources.files("kddreport.examples") / f"{name}.csv")), target)
        try:
            for suffix in ("html",) if no_pdf else ("html", "pdf"):
                files |= writers.write(report.document, Path(f"{name}.{suffix}"), report.options)
        except PangoMissing as error:
            no_pdf = error
    written = write_folder(folder, {path.name: data for path, data in files.items()}, kind="demo")
    for name, (_, credit) in EXAMPLES.items():
        console.print(f"{name}: {credit}", style="bold", soft_wrap=True)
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
