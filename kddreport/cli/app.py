"""The commands and their options."""

import atexit
import gc
import io
import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from kddreport.cli.check import check
from kddreport.cli.parameters import with_options
from kddreport.core import options as groups
from kddreport.core.options import Options
from kddreport.core.version import VERSION
from kddreport.errors import InputError

OUTPUTS = "More outputs"

app = typer.Typer(
    help="Write Step 4 of a KDD project (data reduction and projection) from a table.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"]},
)

TableArgument = Annotated[str, typer.Argument(metavar="DATA", help="The table; - reads a pipe.")]


def _option(panel: str, about: str, *names: str, metavar: str = " ") -> Any:
    return typer.Option(
        *names, help=about, metavar=metavar, rich_help_panel=panel, show_default=False
    )


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"kddreport {VERSION}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    pass


@app.command()
@with_options(
    groups.ESSENTIALS, groups.COLUMNS, groups.SPLIT, groups.REDUCTION, groups.PREPARATION,
    groups.PAGE, groups.VOICE, OUTPUTS, groups.READING, groups.RUNNING,
)  # fmt: skip
def build(
    data: Annotated[
        str | None,
        typer.Argument(
            metavar="DATA", help="The table: CSV, Excel, SPSS and more.", show_default=False
        ),
    ] = None,
    output: Annotated[
        list[Path] | None,
        _option(
            groups.ESSENTIALS,
            "A .html, .pdf, .docx, .md, .tex or .json file. Repeatable. Default: step4.html.",
            "--output",
            "-o",
            metavar="FILE",
        ),
    ] = None,
    open_: Annotated[bool | None, _option(groups.ESSENTIALS, "Open the result.", "--open")] = None,
    test: Annotated[
        Path | None, _option(groups.SPLIT, "A ready test table.", metavar="FILE")
    ] = None,
    export: Annotated[
        Path | None,
        _option(OUTPUTS, "Write the reduced tables, the model and a script.", metavar="FOLDER"),
    ] = None,
    figures: Annotated[
        Path | None, _option(OUTPUTS, "Write each figure as PNG, SVG and PDF.", metavar="FOLDER")
    ] = None,
    config: Annotated[
        Path | None,
        _option(
            groups.RUNNING,
            "A file of options. Default: kddreport.toml, if it is there.",
            metavar="FILE",
        ),
    ] = None,
    watch: Annotated[
        bool | None,
        _option(groups.RUNNING, "Rebuild when the data, config or templates change.", "--watch"),
    ] = None,
    **options: Any,
) -> None:
    """Write the report, as in: kddreport build data.csv --target churn -o step4.pdf"""
    from kddreport.cli.build import run

    given = {"data": data, "output": output, "test": test, "export": export, "figures": figures}
    run(given | options | {"open": open_, "watch": watch}, config)


@app.command("app")
def browser_app(
    opened: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FILE_OR_FOLDER]",
            help="A table to report on, or a class to mark.",
            exists=True,
            show_default=False,
        ),
    ] = None,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="With 0, any that is free.")
    ] = 0,
    open_: Annotated[bool, typer.Option("--open/--no-open", help="Open the browser.")] = True,
    folder: Annotated[
        Path, typer.Option("--folder", metavar="FOLDER", help="Where your work is kept.")
    ] = Path("kddreport-app"),
) -> None:
    """Write or mark a report in the browser. Nothing leaves this machine."""
    import threading
    import webbrowser

    from kddreport.app.server import Server
    from kddreport.app.workspace import Workspace

    server = Server(Workspace(folder.resolve(), opened and opened.resolve()), port)
    typer.echo(server.link)
    typer.echo(f"Your work is kept in {folder}. Press Ctrl-C to stop.", err=True)
    if open_:  # Some browsers return only when they are closed.
        threading.Thread(target=webbrowser.open, args=[server.link], daemon=True).start()
    gc.set_threshold(50_000)  # A server runs for hours, so its garbage must go.
    server.run()


@app.command()
def demo(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where to write.")
    ] = Path("demo"),
) -> None:
    """Build the reports of the shipped examples."""
    from kddreport.cli.demo import run

    run(output)


@app.command()
@with_options(groups.ESSENTIALS, groups.READING, groups.COLUMNS, groups.SPLIT)
def inspect(
    data: TableArgument,
    as_json: Annotated[bool, _option(groups.ESSENTIALS, "Print JSON.", "--json")] = False,
    **options: Any,
) -> None:
    """Show how a file is read, each column's role, and the split."""
    from kddreport.cli.inspect import run

    run(data, Options.of(options), as_json)


@app.command()
@with_options(groups.ESSENTIALS, groups.READING)
def apply(
    model: Annotated[Path, typer.Argument(metavar="MODEL.json", help="From build --export.")],
    data: TableArgument,
    output: Annotated[
        Path,
        _option(groups.ESSENTIALS, "The CSV file to write.", "--output", "-o", metavar="OUT.csv"),
    ],
    **options: Any,
) -> None:
    """Project new rows with a saved model."""
    from kddreport.cli.apply import run

    run(model, data, output, Options.of(options))


app.command()(check)


@app.command()
def templates(folder: Annotated[Path, typer.Argument(help="Where to copy them.")]) -> None:
    """Copy the templates out, to change them and use them with --templates."""
    from kddreport.cli.terminal import console, safe, show_copies
    from kddreport.core.folder import write_folder
    from kddreport.core.languages import SHIPPED

    files = {
        name.as_posix(): path.read_bytes()
        for path in sorted(SHIPPED.rglob("*"))
        if path.is_file() and path.suffix != ".py"
        if not {"__pycache__", "app", "fonts"} & set((name := path.relative_to(SHIPPED)).parts)
    }
    show_copies(write_folder(folder, files, kind="templates"))
    console.print(safe(f"Copied the templates. Edit them, then build with --templates {folder}"))


def main() -> None:
    # The libraries make a million lasting objects as they load. Searching those for garbage, then
    # and again at exit, would be a sixth of a usual run.
    gc.set_threshold(1_500_000)
    atexit.register(gc.freeze)
    # Once glibc has freed a block this large, it reuses smaller ones and stops mapping each anew.
    bytes(31 * 2**20)
    # Idle linear-algebra threads otherwise spin, and take the processor from the one at work.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")
    if isinstance(sys.stdout, io.TextIOWrapper):  # On Windows, a pipe cannot take every character.
        sys.stdout.reconfigure(errors="replace")
    try:
        app(prog_name="kddreport")
    except InputError as error:
        from kddreport.cli.terminal import show_error

        show_error(error)
        sys.exit(2)
