"""`kddreport apply`: project new rows with a saved model."""

from collections import Counter
from pathlib import Path

from kddreport.cli.terminal import console, progress_bar, safe
from kddreport.core.files import refuse_to_replace, replacing
from kddreport.core.options import Options
from kddreport.errors import InputError

MOST_COLUMNS_NAMED = 5


def run(model: Path, data: str, output: Path, options: Options) -> None:
    refuse_to_replace([model, Path(data)], [output])
    if output.suffix.lower() != ".csv":
        raise InputError(f"apply writes CSV. Name the output {output.with_suffix('.csv')}.")
    with progress_bar() as progress:
        from kddreport.export.csv import header_line, lines
        from kddreport.export.saved import Mended, load_model

        saved, mended = load_model(model), Mended()
        with replacing(output) as sink:
            for number, table in enumerate(saved.projected(data, options, mended)):
                if number == 0:
                    sink.write(header_line(table.columns))
                sink.write(lines(table))
                progress(f"Projected {mended.rows:,} rows", None)

    _say(f"Rows projected: {mended.rows:,}", "bold")
    _count("Missing cells, filled from the training rows", mended.filled)
    _count("Of those, cells that could not be read", mended.unreadable)
    _count("Cells with a level that training did not show", mended.unseen)
    _say(f"Wrote {output}", "green")


def _count(what: str, cells: Counter[str]) -> None:
    if cells:
        named = [f"{name}: {count:,}" for name, count in cells.most_common(MOST_COLUMNS_NAMED)]
        named += ["…"] * (len(cells) > MOST_COLUMNS_NAMED)
        _say(f"{what}: {cells.total():,} ({', '.join(named)})", "yellow")


def _say(line: str, style: str) -> None:
    console.print(safe(line), style=style, soft_wrap=True)
