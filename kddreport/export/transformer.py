"""The report's steps as a scikit-learn transformer."""

import copy
from dataclasses import fields
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from kddreport.analysis.deciding import settled
from kddreport.analysis.fit import Fit, fit
from kddreport.analysis.preparing import FEWEST_TRAINING_ROWS
from kddreport.analysis.run import Outcome
from kddreport.core.arrays import Floats
from kddreport.core.keywords import naming_keywords
from kddreport.core.options import COLUMNS, PREPARATION, REDUCTION, Options
from kddreport.errors import InputError
from kddreport.export.reduced import Output, Reduction
from kddreport.export.saved import Mended, SavedModel
from kddreport.screens.candidates import screened
from kddreport.screens.structure import read_structure
from kddreport.steps import needing_a_target, refuse_options
from kddreport.steps.model import Model
from kddreport.tables.names import unique_names
from kddreport.tables.source import open_source
from kddreport.tables.styles import Styles
from kddreport.training import Training

# Reading files, splitting, resampling and drawing are not a transformer's work.
_OPTIONS = {
    spec.name
    for spec in fields(Options)
    if spec.metadata["group"] in (COLUMNS, REDUCTION, PREPARATION)
} - {"sample", "sample_by", "balance", "segments", "embed"} | {
    "split",  # It decides the folds.
    "seed",
    "missing",
    "not_missing",
    "decimal",
}


class Reducer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Reduce a table to its kept components, or its selected columns, as numbers.

    `Reducer(**options)` learns from the rows that `fit` is given, so cross-validation leaks
    nothing. `Report.transformer` gives one that holds what a report has learnt.

    Parameters
    ----------
    output
        "components" for the kept axes, or "selected" for the selected columns.
    **options
        Those of `build` for columns, reduction and preparation, such as `components=3`.

    Examples
    --------
    >>> pipeline = make_pipeline(Reducer("selected"), DecisionTreeClassifier())
    >>> cross_val_score(pipeline, X, y)
    """

    def __init__(self, output: Output = "components", **options: Any) -> None:
        self.output = output
        self._options = options

    @staticmethod
    def of(outcome: Outcome, output: Output = "components") -> "Reducer":
        reducer = FrozenReducer(output)
        reducer._hold(outcome.handover.styles, outcome.training, outcome.model)
        return reducer

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {"output": self.output, **self._options}

    def set_params(self, **params: Any) -> Self:
        self.output = params.pop("output", self.output)
        self._options = self._options | params
        return self

    def fit(self, X: Any, y: Any = None) -> Self:
        self._learn(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Floats:
        """Unlike `fit` and then `transform`, this cross-fits target encodings."""
        fitted = self._learn(X, y)
        return np.column_stack(self.reduction_.columns(fitted.training.frame, fitted.matrix))

    @naming_keywords()
    def transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        needed = self.saved_.needed + tuple(self.reduction_.labels)
        (frame,) = self.saved_.cleaned(self._table(X, reset=False), Options(), needed, Mended())
        return np.column_stack(self.reduction_.columns(frame))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array(self.reduction_.names, object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _hold(self, styles: Styles, training: Training, model: Model) -> None:
        self.reduction_ = Reduction.of(model, training, self.output, for_models=True)
        self.saved_ = SavedModel(styles, training.schema, model)

    def _table(self, X: Any, reset: bool) -> pd.DataFrame:
        """A frame's columns are matched by name, and an array's by position."""
        if isinstance(X, pd.DataFrame):
            return validate_data(self, X, skip_check_array=True) if reset else X
        least = (
            {"ensure_min_samples": FEWEST_TRAINING_ROWS, "ensure_min_features": 2} if reset else {}
        )
        array = validate_data(self, X, reset=reset, dtype=None, ensure_all_finite=False, **least)
        return pd.DataFrame(array, columns=getattr(self, "feature_names_in_", None))

    @naming_keywords()
    def _learn(self, X: Any, y: Any) -> Fit:
        table, target = self._table(X, reset=True), None
        if y is not None:
            target = unique_names([*map(str, table.columns), "y"])[-1]
            table = table.assign(**{target: np.asarray(y).ravel()})
        options = Options.of({**self._options, "target": target})
        if foreign := sorted(self._options.keys() - _OPTIONS):
            raise InputError(f"A Reducer has no use for the option '{foreign[0]}'. Leave it out.")
        refuse_options(options)
        if y is None and (needy := needing_a_target(options)):
            raise InputError(f"{needy[0].option}='{needy[0].name}' needs a target. Pass y to fit.")
        source = open_source(table, options)
        frame = next(source.blocks()).frame
        structure = read_structure(frame, source, options)
        if len(structure.rows) < len(frame):
            raise InputError("y has missing values. Leave those rows out.")
        training = Training.in_memory(structure.rows, structure.schema, structure.options)
        fitted = fit(settled(screened(training)[0])[0])
        self._hold(source.styles, fitted.training, fitted.model)
        return fitted


class FrozenReducer(Reducer):
    """Like `FrozenEstimator`, it stays as it is through `fit` and `clone`."""

    def fit(self, X: Any, y: Any = None) -> Self:
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Floats:
        return self.transform(X)

    def set_params(self, **params: Any) -> Self:
        if params:
            raise InputError("A report's transformer is fitted for good. Tune a Reducer() instead.")
        return self

    def __sklearn_clone__(self) -> Self:
        return copy.deepcopy(self)
