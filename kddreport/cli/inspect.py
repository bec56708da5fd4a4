"""`kddreport inspect`: how a file was read, each column's role, and the decisions."""

import json
import shlex
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from rich import box
from rich.table import Table

from kddreport.analysis.loading import divide, open_table
from kddreport.cli.terminal import console, progress_bar, safe
from kddreport.core.options import Options, flag
from kddreport.core.plain import as_plain
from kddreport.engines.rows import Rows
from kddreport.errors import InputError
from kddreport.tables.names import quoted
from kddreport.tables.numbers import number_text
from kddreport.tables.schema import Schema

# Laying out more rows than this as a table takes seconds.
MOST_LINES = 500
MOST_DECISIONS = 60
# By topic: what a decision does, and what to check where it was not taken.
OUTCOMES = {
    "id": ("set aside as an id", "may be an id"),
    "code": ("read as a category", "may be a code"),
    "calendar": ("read as time, not as a quantity", "may be time, not a quantity"),
    "blank": ("blanks read as 0", "blanks may mean 0"),
    "ordered": ("ordered, and read as numbers", "may be ordered"),
    "subject": ("each subject's rows stay together", "subjects lie on both sides of the split"),
    "series": ("the latest rows are held out", "a series, but not split by time"),
    "copies": ("equal rows stay together", "equal rows may lie on both sides of the split"),
    "leak": ("set aside as a leak", "may be a leak"),
    "repeat": ("set aside as a repeat", "may be a repeat"),
    "constant": ("set aside as all but constant", "all but constant"),
    "sparse": ("set aside as mostly empty", "mostly empty"),
}


@dataclass(frozen=True)
class _Totals:
    filled: NDArray[np.int64]
    means: NDArray[np.float64]
    """Zero for a column without numbers."""

    @classmethod
    def of(cls, frame: pd.DataFrame, schema: Schema) -> Self:
        # Flags keep their means, and blanks are counted as they stand in the file.
        frame = replace(schema, columns=(), blank_is_zero=()).conform(frame)
        is_number = (frame.dtypes == "float64").to_numpy()
        filled, means = np.asarray(frame.count(), np.int64), np.zeros(frame.shape[1])
        # Dividing first keeps the sum of huge numbers finite.
        shares = frame.loc[:, is_number].to_numpy(float) / np.maximum(filled[is_number], 1)
        means[is_number] = np.nansum(shares, axis=0)
        return cls(filled, means)

    def merge(self, other: Self) -> Self:
        filled = self.filled + other.filled
        share = other.filled / np.maximum(filled, 1)
        return type(self)(filled, self.means * (1 - share) + other.means * share)


def run(data: str, options: Options, as_json: bool) -> None:
    found = describe(data, options)
    if as_json:
        print(json.dumps(found, indent=2, allow_nan=False))
    else:
        _show(found)


def describe(data: str, options: Options) -> dict[str, Any]:
    """The JSON form, over all rows of the table."""
    with progress_bar() as progress:
        opened = open_table(data, options, progress, needs_target=False)
        source, table, census = opened.source, opened.table, opened.table.census
        schema, decisions = opened.structure.schema, opened.structure.decisions
        try:
            loaded = divide(opened, None, progress)
            schema, decisions = loaded.training.schema, loaded.decisions
            split = {"option": loaded.training.options.split, **as_plain(loaded.split)}
        except InputError as error:  # A table too small to split still has columns to show.
            split = {"option": None, "method": None, "refusal": str(error)}
    totals = Rows(table).fold(partial(_Totals.of, schema=schema), _Totals.merge)
    columns = []
    for column, filled, mean in zip(schema.columns, totals.filled, totals.means, strict=True):
        style = source.styles.columns[column.name]
        is_number = style.kind == "number" or column.name in schema.ratings
        columns.append(
            asdict(column)
            | {
                "missing": census.rows - int(filled),
                "mean": float(mean) if filled and is_number else None,
                "unreadable": census.unreadable[column.name],
                "missing_codes": list(schema.missing_codes.get(column.name, ())),
                "reading": style.remark(),
            }
        )
    return {
        "rows": census.rows,
        "target": schema.target,
        "task": schema.task,
        "file": {"name": source.name, **source.facts},
        "repairs": dict(census.repairs),
        "columns": columns,
        "split": split,
        "decisions": as_plain(decisions),
    }


def _show(found: dict[str, Any]) -> None:
    facts, columns = dict(found["file"]), found["columns"]
    size = f"{found['rows']:,} rows, {len(columns):,} columns"
    console.print(safe(f"{facts.pop('name')}: {size}"), style="bold")
    console.print(safe("; ".join(f"{key}: {value}" for key, value in facts.items())))
    for repair, count in found["repairs"].items():
        console.print(f"{repair.capitalize()}: {count:,}")

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in ("column", "role", "missing", "mean", "reason"):
        side: Any = "right" if heading in ("missing", "mean") else "left"
        table.add_column(heading, justify=side, overflow="fold")
    unusual = [one for one in columns[MOST_LINES:] if one["role"] != "measure"][:MOST_LINES]
    for column in columns[:MOST_LINES] + unusual:
        mean = "" if column["mean"] is None else f"{column['mean']:.6g}"
        cells = (column["name"], column["role"], f"{column['missing']:,}", mean, _reason(column))
        table.add_row(*map(safe, cells))
    console.print(table)
    if table.row_count < len(columns):
        console.print(f"And {len(columns) - table.row_count:,} more; --json lists them all.")
    console.print(safe(_split_line(found["split"])), style="bold", soft_wrap=True)
    decisions = sorted(found["decisions"], key=lambda one: "split" not in one["overrule"])
    for decision in decisions[:MOST_DECISIONS]:
        style = None if decision["taken"] else "yellow"
        console.print(safe(_decision_line(decision)), style=style, soft_wrap=True)
    if len(decisions) > MOST_DECISIONS:
        console.print(f"And {len(decisions) - MOST_DECISIONS:,} more; --json lists them all.")
    console.print("To overrule a guess, see 'kddreport inspect --help'.", style="dim")


def _split_line(split: dict[str, Any]) -> str:
    if split["option"] is None:
        return f"No split: {split['refusal']}"
    return f"Split {split['option']}: {split['train']:,} training and {split['test']:,} test rows"


def _decision_line(decision: dict[str, Any]) -> str:
    outcome = OUTCOMES[decision["topic"]][not decision["taken"]]
    about = f"{quoted(decision['columns'])}: {outcome}" if decision["columns"] else outcome
    evidence = (
        f"{key.replace('_', ' ')} {value if isinstance(value, str) else f'{round(value, 2):,}'}"
        for key, value in decision["evidence"].items()
    )
    options = (
        f"{flag(option)} {shlex.quote(value)}"
        for option, values in decision["overrule"].items()
        for value in ([values] if isinstance(values, str) else values)
    )
    reason = "; ".join([decision["sign"].replace("-", " "), *evidence])
    return f"  {about} ({reason}). Otherwise: {' '.join(options)}"


def _reason(column: dict[str, Any]) -> str:
    codes = ", ".join(map(number_text, column["missing_codes"]))
    parts = (
        column["reason"],
        column["reading"],
        codes and f"{codes} counted as missing",
        column["unreadable"] and f"{column['unreadable']:,} unreadable, counted as missing",
    )
    return "; ".join(filter(None, parts))
