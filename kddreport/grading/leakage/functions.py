"""What the functions of libraries do to rows and their history."""

from dataclasses import replace

from kddreport.grading.leakage import estimators, frames, operations
from kddreport.grading.leakage import knowledge as known
from kddreport.grading.leakage.indexing import dummies, write
from kddreport.grading.leakage.knowledge import Role
from kddreport.grading.leakage.ledger import Call
from kddreport.grading.leakage.rows import RowPart
from kddreport.grading.leakage.values import (
    DataTable,
    Estimator,
    Items,
    Statistic,
    Value,
    as_table,
    columns_in,
    combine,
    flatten,
    passed_on,
    pile,
)


def call_function(path: str, call: Call) -> Value:
    name = call.name
    first = call.argument(0, "X", "a", "data")
    data = as_table(first)
    if name in known.CROSS_VALIDATIONS | known.TUNINGS | known.SCORERS or name == "train":
        return _run_model(call)
    if name in known.ESTIMATOR_METHODS:  # of an object that was defined elsewhere
        return estimators.method(Estimator(Role.MODEL), call)
    if name in known.SCALING or (name == "normalize" and call.option("axis") == 0):
        if call.across() or data.form == "cell":
            return data.copy()
        data = call.ledger.data(first)
        return data.shaped_by([call.ledger.learn(call.line, Role.SCALER, data.rows)])
    if name in ("clone", "deepcopy", "copy") and isinstance(first, Estimator):
        return estimators.clone(first)
    if name in known.CLASSES or name in known.COMPOSERS or _builds_an_object(call):
        return estimators.build(path, call)
    if name == "merge" and data.rows:
        return frames.join(data, replace(call, args=call.args[1:]))
    if name == "get_dummies" and data.is_one_column and "prefix" not in call.keywords:
        return dummies(data)
    if known.SAMPLE_READER.search(path):
        return replace(call.ledger.source(), form="cell")
    if name == "col":  # Spark's columns are followed by their names
        return first or DataTable()
    if name in known.MEASURES and not data.rows and (columns_in(first) or "pyspark" in path):
        return DataTable(statistics=frozenset({Statistic(known.MEASURES[name], call.line, ())}))
    if name in known.DRAWS and (spread := combine(*call.args[:2])).statistics:
        typical = frozenset(replace(found, measure="typical") for found in spread.statistics)
        return replace(spread, statistics=typical)
    return _take_rows(data, call) or operations.shared(call) or _anything(call)


def _take_rows(data: DataTable, call: Call) -> Value | None:
    tables = [as_table(each) for each in call.args]
    if call.name == "train_test_split":
        tables = [call.ledger.data(each) for each in call.args]
        operations.note_split(combine(*tables[:1]), call)
        return Items([half for table in tables for half in operations.split(table, call)])
    if call.name == "resample":
        drawn: list[Value] = [operations.draw(table, call, replacing=True) for table in tables]
        return drawn[0] if len(drawn) == 1 else Items(drawn)
    if call.name == "shuffle" and len(tables) > 1:
        return Items([table.copy() for table in tables])
    if call.name in ("split", "array_split", "random_split") and data.rows and not call.across(2):
        return Items([data.subset(RowPart(f"{call.line} piece {n}")) for n in range(3)])
    if call.name == "delete" and call.option("axis", 2) == 0:
        return data.subset(RowPart(f"{call.line} rest"))
    return None


def _builds_an_object(call: Call) -> bool:
    if not call.name[:1].isupper() or call.name in known.KEEPS_EMPTY:
        return False
    wraps_a_model = any(isinstance(value, Estimator) for value in flatten(call.values))
    return wraps_a_model or not combine(*call.args, call.keywords.get("data")).rows


def _anything(call: Call) -> DataTable:
    """An unknown function passes its data on; given none, it may be loading some."""
    first = call.argument(0, "data")
    result = passed_on(first, *call.args)
    model = next((value for value in call.args if isinstance(value, Estimator)), None)
    if model and result.pair and result.pair[1].rows[0][-1].set_aside:  # an imported evaluation
        trained = estimators.train(model, result.pair[0], replace(call, args=[]))
        return estimators.predict(trained, result.pair[1], call, scored=True)
    if not (result.rows or result.traces):
        result = combine(*call.values)
    if isinstance(first, Items):
        result = replace(pile(first) if call.name == "array" else result, form="frame")
    names = columns_in(call.argument(-1, "columns"))
    if call.name == "DataFrame" and names and result.is_projected:
        named = DataTable(result.rows)
        write(named, names, result, whole=True)
        return named
    is_typed_in = (
        call.name == "DataFrame" and isinstance(first, Items) and len(flatten([first])) > 9
    )
    if result.rows or result.traces or (call.name in known.KEEPS_EMPTY and not is_typed_in):
        return result
    return call.ledger.source()


def _run_model(call: Call) -> Value:
    """Functions that take a model and data, such as cross_val_score and XGBoost's train."""
    if call.name == "train":
        data = combine(*call.args[:2], call.argument(-1, "dtrain", "train_set"))
        return estimators.train(Estimator(Role.MODEL), data, call)
    given = call.argument(0, "estimator")
    model = given if isinstance(given, Estimator) else Estimator(Role.MODEL)
    data = call.ledger.data(call.argument(1, "X", "dtrain", "train_set"))
    if call.name in known.SCORERS:
        return estimators.predict(model, data, call, scored=True)
    estimators.cross_validate(model, data, call, scored=call.name not in known.TUNINGS)
    return DataTable()
