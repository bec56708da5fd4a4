"""Results to carry into the next step: the tables, the model, and code that repeats the steps."""

import warnings
from collections.abc import Iterable
from pathlib import Path

from kddreport.analysis.run import Outcome
from kddreport.core.files import Inputs
from kddreport.core.folder import write_folder
from kddreport.core.recipe import Recipe
from kddreport.errors import ExportWarning
from kddreport.export.analysed import analysed_tables
from kddreport.export.notebook import notebook_files
from kddreport.export.reduced import reduced_tables
from kddreport.export.saved import Losses, SavedModel, load_model
from kddreport.export.spss import spss_files

__all__ = ["SavedModel", "export", "load_model"]


def export(outcome: Outcome, recipe: Recipe, folder: Path, inputs: Inputs) -> list[Path]:
    options, rows = recipe.options, outcome.handover
    track = options.track or ("spark" if options.engine == "spark" else "python")
    if track == "spss":
        code, left_out = spss_files(outcome, options.templates)
    else:
        code, left_out = notebook_files(outcome, track == "spark", options.templates)
    places = outcome.loaded.positions if outcome.options.run_length else None
    losses = Losses.of(outcome.analysis, places)
    model = SavedModel(rows.styles, rows.schema, outcome.model, losses).to_json(recipe)
    files: dict[str, bytes | Iterable[bytes]]
    files = {**analysed_tables(rows), **reduced_tables(outcome), "model.json": model, **code}
    written = write_folder(folder, files, inputs.paths)
    for statement in left_out:
        warnings.warn(statement, ExportWarning, stacklevel=3)
    return written
