"""`table.csv`: the table as it was analysed, with the side that each row was on."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from kddreport.analysis.handover import Handover
from kddreport.core.arrays import Mask
from kddreport.core.dtypes import TEXT
from kddreport.export.csv import GUARD, header_line, lines, pieces
from kddreport.export.reduced import as_read
from kddreport.steps.encode import FOLD_COLUMN
from kddreport.tables.source import Data

PARTITION = "Partition"
ADDED = (PARTITION, "Fold", FOLD_COLUMN)
_OWN = " (original)"
_CLASHING = re.compile(f"(?:{'|'.join(ADDED)})(?:{re.escape(_OWN)})*", re.IGNORECASE)


def saved_name(name: str) -> str:
    """A column that is named like one that we add gives way, in a manner that can be undone."""
    return name + _OWN if _CLASHING.fullmatch(name) else name


def analysed_tables(rows: Handover) -> dict[str, Iterable[bytes]]:
    """Where fewer rows were fitted than the training rows, those are `sample.csv`."""
    # It may run on an executor, so it holds none of the rows.
    saved = partial(_with_side, like=rows.fitted.iloc[:0].copy(), ids=rows.schema.named("id"))
    fitted = saved(rows.fitted, "train")
    if rows.rare is not None:
        fitted = pd.concat([fitted, saved(rows.rare, "rare")], ignore_index=True)
    for name, fold in rows.folds.items():
        fitted[name] = pd.Series(fold + 1, dtype="Int64").mask(fold < 0)

    def table() -> Iterator[bytes]:
        if rows.is_sample and rows.is_test is None:
            yield header_line([*map(saved_name, rows.columns), PARTITION])
            yield from rows.train.then(partial(saved, side="train")).map(lines)
            yield from rows.test.then(partial(saved, side="test")).map(lines)
        else:
            train = saved(rows.train.collect(), "train") if rows.is_sample else fitted
            yield from pieces(in_table_order(train, saved(rows.test.collect(), "test"), rows))

    return {"table.csv": table()} | ({"sample.csv": pieces(fitted)} if rows.is_sample else {})


def in_table_order(train: pd.DataFrame, test: pd.DataFrame, rows: Handover) -> pd.DataFrame:
    both = pd.concat([train, test], ignore_index=True)
    if rows.is_test is None or len(both) < len(rows.is_test):
        return both
    return both.take(np.argsort(np.argsort(rows.is_test, kind="stable")))


def _with_side(frame: pd.DataFrame, side: str, like: pd.DataFrame, ids: list[str]) -> pd.DataFrame:
    """A table of test rows may lack columns, or have others."""
    frame = frame.reindex(columns=like.columns).reset_index(drop=True)
    for name in like.select_dtypes(exclude="number").columns:
        frame[name] = frame[name].astype(TEXT)
    for name in ids:
        frame[name] = as_read(frame[name])
    sides = pd.Series(side, frame.index, TEXT, PARTITION)
    return pd.concat([frame.rename(columns=saved_name), sides], axis=1)


def restored(data: Data) -> tuple[pd.DataFrame, Mask] | None:
    """An exported table as it was analysed, and which are its test rows. `None` for any other."""
    table = data if isinstance(data, pd.DataFrame) else _as_text(Path(data))
    if table is None or PARTITION not in table.columns[-len(ADDED) :]:
        return None
    cells = {
        _own_name(re.sub(GUARD, r"\1", str(name))): column
        if is_numeric_dtype(column)
        else column.astype(TEXT).str.replace(GUARD, r"\1", regex=True)
        for name, column in table.items()
        if name not in ADDED
    }
    return pd.DataFrame(cells), (table[PARTITION] == "test").to_numpy(bool)


def _as_text(path: Path) -> pd.DataFrame | None:
    try:
        if PARTITION not in pd.read_csv(path, nrows=0):
            return None
        return pd.read_csv(path, dtype=TEXT, keep_default_na=False, na_values="")
    except (OSError, ValueError):
        return None


def _own_name(saved: str) -> str:
    return saved.removesuffix(_OWN) if _CLASHING.fullmatch(saved) else saved
