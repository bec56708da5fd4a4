"""Results to carry into the next step: the reduced tables, the model, and a script."""

from collections.abc import Iterable
from pathlib import Path

from kddreport.analysis.run import Outcome
from kddreport.core.files import Inputs
from kddreport.core.folder import write_folder
from kddreport.core.recipe import Recipe
from kddreport.export.saved import SavedModel, load_model
from kddreport.export.script import script
from kddreport.export.tables import Layout, Output

__all__ = ["SavedModel", "export", "load_model"]


def export(outcome: Outcome, recipe: Recipe, folder: Path, inputs: Inputs) -> list[Path]:
    files: dict[str, Iterable[bytes] | None] = {}
    files["train_pca.csv"], files["test_pca.csv"] = _tables(outcome, "components")
    files["train_selected.csv"], files["test_selected.csv"] = (
        _tables(outcome, "selected") if outcome.analysis.selection else (None, None)
    )
    files["model.json"] = [SavedModel.of(outcome.loaded.source, outcome.fit).to_json(recipe)]
    files["reproduce.py"] = [script(outcome, recipe.options, inputs).encode()]
    return write_folder(folder, files, inputs.paths)


def _tables(outcome: Outcome, output: Output) -> tuple[Iterable[bytes], Iterable[bytes]]:
    fit, loaded = outcome.fit, outcome.loaded
    train, test = (
        Layout.of(fit.model, output, fit.training.schema, columns)
        for columns in (loaded.source.columns, loaded.test_columns)
    )
    stream = fit.training.stream
    training_rows = train.csv_of_rows(stream) if stream else train.csv_of_matrix(*fit.balanced)
    return training_rows, test.csv_of_rows(loaded.test)
