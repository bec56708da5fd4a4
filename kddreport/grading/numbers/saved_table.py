"""Repeating a run from the `table.csv` that it exported."""

from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from kddreport.api import Report, build
from kddreport.core.options import CHOOSABLE, READING, Options
from kddreport.core.recipe import Recipe
from kddreport.errors import InputError
from kddreport.export.analysed import restored
from kddreport.export.saved import SavedModel, load_model
from kddreport.tables.blanks import UNTICKED
from kddreport.tables.frames import read_frame
from kddreport.tables.raw import Hint
from kddreport.tables.source import Data

# These said how to read the original file, and have done their work.
_SPENT = {spec.name for spec in fields(Options) if spec.metadata["group"] == READING}
_HINTS: dict[str, Hint] = {"id": "index", "category": "code"}


def rebuilt(data: Data, recipe: Recipe) -> Report | None:
    """`None` unless it is an exported table. The split is drawn again, not taken on trust.

    What reading the original took away, such as an index, a rating's words or the count of rows
    without a target, comes from the `model.json` beside the table.
    """
    if (found := restored(data)) is None:
        return None
    table, is_test = found
    saved = _model_beside(data, list(table.columns))
    for name, numbers in saved.schema.ratings.items() if saved else ():
        table[name] = table[name].astype(float).map({one: word for word, one in numbers.items()})
    for name in (blanks := saved.schema.blank_is_zero if saved else ()):
        table[name] = table[name].mask(table[name].isin([0, UNTICKED]))
    for name, style in saved.styles.columns.items() if saved else ():
        if style.kind == "text":  # Its labels may look like numbers.
            table[name] = table[name].astype("category")
    if saved and (skipped := saved.losses.skipped) and not recipe.test_table:
        # Any row without a target holds the place of one, since runs are counted in rows.
        is_real = ~np.isin(np.arange(len(table) + len(skipped)), skipped)
        table = table.take(np.maximum(is_real.cumsum() - 1, 0)).reset_index(drop=True)
        table[recipe.options.target] = table[recipe.options.target].where(is_real)
    options = {name: one for name, one in recipe.options.numeric().items() if name not in _SPENT}
    options |= {"decimal": "point", "not_missing": recipe.options.not_missing}
    if recipe.test_table:
        table, test = table[~is_test], table[is_test]
        options["test"] = test.loc[
            :, table.isna().all() | test.notna().any() | test.columns.isin(blanks)
        ]
    report = build(table, **options)
    return _as_saved(report, table, options, saved) if saved else report


def _model_beside(data: Data, columns: list[str]) -> SavedModel | None:
    if not isinstance(data, pd.DataFrame):
        with suppress(InputError):
            saved = load_model(Path(data).with_name("model.json"))
            return saved if [one.name for one in saved.schema.columns] == columns else None
    return None


def _as_saved(
    report: Report, table: pd.DataFrame, options: dict[str, Any], saved: SavedModel
) -> Report:
    pairs = zip(saved.schema.columns, report.analysis.data.columns, strict=False)
    lost = {old.name: old.role for old, new in pairs if new.role != old.role in CHOOSABLE}
    if lost:
        # Told by a hint, an id or a code is still read as a number, as it was at first.
        hints = {name: _HINTS[role] for name, role in lost.items() if role in _HINTS}
        told = {name: role for name, role in lost.items() if name not in hints}
        hinted: Any = replace(read_frame(table), hints=hints)
        options["role"] = {**options.get("role", {}), **told}
        report = build(hinted, **options)
    analysis, losses = report.analysis, saved.losses
    data = replace(
        analysis.data,
        missing_codes=saved.schema.missing_codes,
        rows_without_target=losses.rows_without_target,
        unreadable=losses.unreadable,
        bounds=saved.styles.bounds,
        repairs=losses.repairs,
    )
    decisions = tuple(map(losses.restored, analysis.decisions))
    outcome = replace(report.outcome, analysis=replace(analysis, data=data, decisions=decisions))
    return replace(report, outcome=outcome)
