"""Write a table to time runs on. Its target is the two-class column `y`.

Usage: python inputs.py numeric ROWS COLUMNS OUT.csv
       python inputs.py mixed ROWS OUT.csv
       python inputs.py categorical ROWS CATEGORIES LEVELS OUT.csv
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

BLOCK = 100_000
FACTORS = 5
SEED = 11


def numeric(rows: int, columns: int) -> Iterator[pd.DataFrame]:
    """A few latent factors, and a last column of pure noise."""
    rng = np.random.default_rng(SEED)
    loadings = rng.normal(size=(FACTORS, columns))
    loadings[:, -1] = 0
    scale = 10 ** rng.uniform(0, 2, columns)
    for start in range(0, rows, BLOCK):
        count = min(BLOCK, rows - start)
        factors = rng.normal(size=(count, FACTORS))
        values = ((factors @ loadings + rng.normal(size=(count, columns))) * scale).round(3)
        target = np.where(factors[:, 0] + 0.5 * rng.normal(size=count) > 0, "yes", "no")
        yield pd.DataFrame(values).add_prefix("x").assign(y=target)


def categorical(rows: int, categories: int, levels: int) -> Iterator[pd.DataFrame]:
    """Ten measures, and further ones cut into named bands."""
    table = pd.concat(numeric(rows, 10 + categories))
    names = [f"kind {chr(ord('a') + level)}" for level in range(levels)]
    for column in table.columns[10:-1]:
        table[column] = pd.qcut(table[column], levels, names).astype(object)
    yield table


def mixed(rows: int) -> Iterator[pd.DataFrame]:
    """More like a student's: an id, a date, categories, free text, gaps, tails and a rare class."""
    rng = np.random.default_rng(SEED)
    wealth, activity = rng.normal(size=(2, rows))
    words = np.array("slow fast cheap dear helpful rude late early broken fine".split())  # noqa: SIM905
    table = pd.DataFrame({
        "customer_id": np.arange(rows) * 3 + 1000,
        "joined": (np.datetime64("2015-01-01") + rng.integers(0, 3000, rows)).astype(str),
        "region": rng.choice(["north", "south", "east", "west", "islands"], rows),
        "plan": np.where(wealth + rng.normal(size=rows) > 0, "premium", "basic"),
        "comment": list(map(" ".join, rng.choice(words, (rows, 6)).tolist())),
        "age": rng.integers(18, 90, rows),
    })  # fmt: skip
    for at in range(8):
        values = np.exp((wealth, activity)[at % 2] * 0.6 + rng.normal(0, 0.5, rows)) * 10 ** (
            at % 4
        )
        table[f"amount_{at}"] = np.where(rng.random(rows) < 0.03, np.nan, values.round(2))
    yield table.assign(y=np.where(activity + rng.normal(size=rows) < -1.4, "left", "stayed"))


if __name__ == "__main__":
    kind, *size, out = sys.argv[1:]
    make = {one.__name__: one for one in (numeric, categorical, mixed)}[kind]
    with Path(out).open("wb") as sink:
        for at, block in enumerate(make(*map(int, size))):
            options = csv.WriteOptions(include_header=at == 0, quoting_style="none")
            csv.write_csv(pa.Table.from_pandas(block, preserve_index=False), sink, options)
