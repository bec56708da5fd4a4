"""Estimators of scikit-learn, imbalanced-learn and Spark: building, fitting, applying, scoring."""

from collections.abc import Iterable
from dataclasses import replace

from kddreport.grading.leakage import knowledge as known
from kddreport.grading.leakage.indexing import select, write
from kddreport.grading.leakage.knowledge import Role
from kddreport.grading.leakage.learning import use
from kddreport.grading.leakage.ledger import Call
from kddreport.grading.leakage.rows import Side, halves, overlap, set_aside_from, sources
from kddreport.grading.leakage.values import (
    MOST_ITEMS,
    Const,
    DataTable,
    Estimator,
    Items,
    ModelTrial,
    Statistic,
    Value,
    as_table,
    columns_in,
    combine,
    flatten,
    tables_in,
    weight,
)

_DATA = ("X", "x", "dataset", "data", "df", "raw_documents")


def build(path: str, call: Call) -> Estimator:
    by_module = (role for module, role in known.MODULES.items() if module in path)
    role = known.CLASSES.get(call.name) or next(by_module, Role.MODEL)
    fills_a_constant = call.option("strategy") == "constant"
    if fills_a_constant or call.option("with_mean") is call.option("with_std") is False:
        role = Role.FIXED
    inner = _steps_in([call.argument(0, "estimator")] if role is Role.SEARCH else call.values)
    names_columns = any(key.endswith(("Col", "Cols")) for key in call.keywords)
    spark = path.startswith("pyspark") or names_columns or any(step.spark for step in inner)
    estimator = Estimator(role, dict(call.keywords), [] if role.learns else inner, spark)
    if call.option("prefit") and inner and inner[-1].seen:
        _fit(estimator, inner[-1].seen, call)
    if "Shuffle" in call.name:
        estimator.settings["holds out"] = Const("test")
    return estimator


def _steps_in(values: Iterable[Value | None]) -> list[Estimator]:
    """Pipelines are kept flat, so nothing that walks them has to recurse."""
    found = [v for v in flatten(values) if isinstance(v, Estimator)]
    return [step for each in found for step in _chain(each)][:MOST_ITEMS]


def _chain(estimator: Estimator) -> list[Estimator]:
    return estimator.steps or [estimator]


def clone(estimator: Estimator) -> Estimator:
    return replace(estimator, steps=[replace(step) for step in estimator.steps])


def folds(splitter: Estimator, call: Call) -> Items:
    """One round of a splitter, as positions to index with."""
    side: Side = "test" if "holds out" in splitter.settings else "fold"
    positions = call.ledger.source()
    return Items([Items([positions.subset(part) for part in halves(call.line, side)])])


def attribute(estimator: Estimator, name: str, call: Call) -> Value:
    if name in known.SEARCH_SCORES and estimator.tuning:
        call.ledger.scored.add(estimator.tuning)
    if name in known.BEST_MODEL:
        return replace(clone(estimator), role=Role.MODEL)
    if name in known.STEP_LISTS:
        return Items(list(estimator.steps))
    if name in known.LEARNT and estimator.seen:
        measure, rows = known.LEARNT[name], estimator.seen.rows
        if measure == "choice" and estimator.role is not Role.SELECTOR:
            return DataTable()
        line = estimator.fitted_at or call.line
        return DataTable(rows, statistics=frozenset({Statistic(measure, line, rows)}))
    return DataTable()


def method(estimator: Estimator, call: Call) -> Value:
    name, given = call.name, call.argument(0, *_DATA)
    data = call.ledger.data(given) if name in known.FIT | known.FIT_AND_APPLY else as_table(given)
    call.ledger.spend(len(estimator.steps) * weight(data))
    if name in known.FIT or (name == "train" and data.rows):
        return train(estimator, data, call)
    if name in known.FIT_AND_APPLY:
        return _fit_and_apply(estimator, data, call)
    if name in known.SCORE and data.trials and estimator.seen is None:  # Spark's evaluators
        call.ledger.scored |= data.trials
        return DataTable()
    if name in known.SCORE or name in known.PREDICT:
        return predict(estimator, data, call, scored=name in known.SCORE)
    if name == "transform":
        if estimator.spark and _model(estimator):
            result, named = data.copy(), columns_in(estimator.settings.get("predictionCol"))
            columns = known.PREDICTION_COLUMNS + (named or ())
            write(result, columns, predict(estimator, data, call), whole=True)
            return result
        return _apply(estimator, data, call)
    if name == "fit_predict":  # cluster labels
        return DataTable(data.rows)
    if name == "split" and estimator.role is Role.FOLDS:
        return folds(estimator, call)
    if name.startswith("set"):
        return _set(estimator, call)
    if name in known.LEARNT:
        return attribute(estimator, name, call)
    if name in ("getOutputCol", "getOutputCols"):
        return estimator.settings.get(_setting(name)) or DataTable()
    if name in ("to", "cuda", "cpu", "eval"):
        return estimator
    return combine(*call.values) if tables_in(*call.values) else call.ledger.source()


def _set(estimator: Estimator, call: Call) -> Estimator:
    """Spark's setters, such as setInputCol and setStages."""
    estimator.settings |= call.keywords
    if call.args:
        estimator.settings[_setting(call.name)] = call.args[0]
    if call.name in ("setStages", "setEstimator"):
        estimator.steps = _steps_in(call.args)
    return estimator


def _setting(accessor: str) -> str:
    return accessor[3:4].lower() + accessor[4:]


def train(estimator: Estimator, data: DataTable, call: Call) -> Estimator:
    if estimator.spark:  # Spark returns a new model, and a search leaves its steps as they are
        estimator = clone(estimator)
    if estimator.role is Role.SEARCH:
        estimator.steps = clone(estimator).steps
        estimator.tuning = cross_validate(estimator, data, call, scored=False)
    if call.option("validation_split"):
        cross_validate(estimator, data, call, scored=True)
    _fit(estimator, data, call)
    if estimator.role is Role.MODEL and estimator.seen:  # whether the target counts is left open
        target = as_table(call.argument(1, "y")).fits - data.fits
        estimator.seen = estimator.seen.shaped_by(fit.doubted() for fit in target)
    position = 3 if call.name == "train" else -1
    watched = call.argument(position, "validation_data", "eval_set", "evals", "valid_sets")
    for held_out in tables_in(watched):
        if overlap(sources(held_out.rows), data.rows) or held_out is tables_in(watched)[0]:
            predict(estimator, held_out, call, scored=True)
    return estimator


def _fit(estimator: Estimator, data: DataTable, call: Call) -> None:
    for step in _chain(estimator):
        call.ledger.spend(weight(data))
        step.seen, step.fitted_at = data.copy(), call.line
        step.fit = call.ledger.learn(call.line, step.role, data.rows) if step.role.learns else None
        data = _apply_step(step, data, call)
    if estimator.steps:
        estimator.seen = data


def _fit_and_apply(estimator: Estimator, data: DataTable, call: Call) -> Value:
    if estimator.role is Role.MODEL and not estimator.steps:  # a transformer that is not listed
        estimator.role = Role.OTHER
    _fit(estimator, data, call)
    result = _apply(estimator, data, call)
    if call.name == "fit_transform":
        return result
    return Items([result, as_table(call.argument(1, "y")).copy()])


def _inputs(step: Estimator, data: DataTable) -> DataTable:
    """The columns that a step reads: all of them, except in Spark."""
    if not step.spark:
        return data
    named = [step.settings.get(key) for key in ("inputCol", "inputCols", "featuresCol")]
    return select(data, columns_in(*named) if any(named) else ("features",))


def _apply(estimator: Estimator, data: DataTable, call: Call) -> DataTable:
    for step in _chain(estimator):
        data = _apply_step(step, data, call)
    return data


def _apply_step(step: Estimator, data: DataTable, call: Call) -> DataTable:
    fits = [step.fit] if step.fit else []
    outputs = columns_in(step.settings.get("outputCol"), step.settings.get("outputCols"))
    if not outputs:
        return data.shaped_by(fits)
    result = DataTable(data.rows, data.traces)
    inputs = use(_inputs(step, data), "choose", step.settings.get("inputCols"), call.ledger)
    write(result, outputs, inputs.shaped_by(fits), whole=True)
    return result


def predict(
    estimator: Estimator, data: DataTable, call: Call, *, scored: bool = False
) -> DataTable:
    trial = _trial(estimator, data, call)
    if scored or _has_labels(trial):
        call.ledger.scored.add(trial)
    return DataTable(data.rows).shaped_by([trial])


def _has_labels(trial: ModelTrial) -> bool:
    """Rows held out of the labelled table are for evaluation, however the result is shown."""
    if set_aside_from(sources(trial.rows), trial.rows):
        return True
    files = set(sources(trial.rows))
    own = {p for region in trial.rows for p in region} - {p for r in trial.trained for p in r}
    return files == set(sources(trial.trained)) and not any(
        part.side == "filter"
        or (part.by_value and len(files) > 1)
        or known.GAP_TEST.search(part.key)
        for part in own
    )


def _model(estimator: Estimator) -> Estimator | None:
    return next((step for step in _chain(estimator) if step.role is Role.MODEL), None)


def _trial(estimator: Estimator, data: DataTable, call: Call) -> ModelTrial:
    if estimator.steps or estimator.role is Role.SELECTOR:  # RFE also predicts
        data = _apply(estimator, data, call)
    model, seen = _model(estimator) or estimator, estimator.seen or DataTable()
    fits = _inputs(model, data).fits | _inputs(model, seen).fits
    trial = ModelTrial(call.line, data.rows, seen.rows, fits)
    if data.rows:
        call.ledger.trials[trial] = None
    return trial


def cross_validate(
    estimator: Estimator, data: DataTable, call: Call, *, scored: bool
) -> ModelTrial:
    inner = clone(estimator)
    training, fold = halves(call.line, "fold")
    _fit(inner, data.subset(training), call)
    trial = _trial(inner, data.subset(fold), call)
    if scored:
        call.ledger.scored.add(trial)
    return trial
