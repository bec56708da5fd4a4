"""Lists, dictionaries and texts: enough to follow lists of columns, models and stages."""

from dataclasses import replace

from kddreport.grading.leakage import estimators
from kddreport.grading.leakage.indexing import side_named
from kddreport.grading.leakage.knowledge import Role
from kddreport.grading.leakage.learning import either
from kddreport.grading.leakage.ledger import Call, Ledger
from kddreport.grading.leakage.rows import RowPart
from kddreport.grading.leakage.values import (
    MOST_ITEMS,
    WILDCARD,
    Const,
    DataTable,
    Estimator,
    Items,
    Slice,
    Value,
    as_table,
    columns_in,
    combine,
)


def elements(value: Value, call: Call) -> list[Value]:
    """What a loop visits. One round stands for all rounds over numbers or over anything unknown."""
    if isinstance(value, Estimator) and value.role is Role.FOLDS:
        value = estimators.folds(value, call)
    if isinstance(value, Items):
        found = value.values if value.keys is None else value.keys
        numbers = all(isinstance(v, Const) and type(v.value) in (int, float) for v in found)
        return [DataTable()] if numbers else list(found)
    table = as_table(value).copy()
    return [replace(table, form="cell") if table.rows else table]


def unpack(value: Value, names: list[str]) -> list[Value]:
    """Share a value among names. Unknown code that returns a train and a test has split rows."""
    if isinstance(value, Items) and len(value.values) >= len(names):
        return value.values[: len(names)]
    table, sides = as_table(value), [side_named(name) for name in names]
    if table.pair and len(names) > 1:
        return [
            table.pair[side == "test" if side else 2 * n >= len(names)].copy()
            for n, side in enumerate(sides)
        ]
    if "train" in sides and "test" in sides:
        return [table.subset(RowPart(side, side)) if side else table.copy() for side in sides]
    return [table.copy() for _ in names]


def lookup(items: Items, index: Value, ledger: Ledger) -> Value:
    if items.keys is not None and index in items.keys:
        return items.values[items.keys.index(index)]
    if isinstance(index, Slice):
        return Items(items.values[index.exact or slice(None)])
    position = index.value if isinstance(index, Const) and items.keys is None else None
    if isinstance(position, int) and -len(items.values) <= position < len(items.values):
        return items.values[position]
    if all(isinstance(value, Const) for value in items.values):
        return replace(combine(index), form="frame")  # perhaps the name of a column
    return either(items.values, ledger)


def holds(container: Value, value: Value) -> bool | None:
    """`value in container`, if all of both is spelt out."""
    if not isinstance(container, Items):
        return None
    members = container.values if container.keys is None else container.keys
    spelt = (
        isinstance(v, Const) and isinstance(v.value, str) and WILDCARD not in v.value
        for v in (value, *members)
    )
    return value in members if all(spelt) else None


def store(items: Items, key: Value, value: Value) -> None:
    if items.keys is not None and key in items.keys:
        items.values[items.keys.index(key)] = value
    elif len(items.values) < MOST_ITEMS:
        items.values.append(value)
        if items.keys is not None:
            items.keys.append(key)


def method(items: Items, call: Call) -> Value | None:
    first = call.argument(0) or DataTable()
    if call.name in ("append", "add", "remove") and call.ledger.choosers:
        store(items, DataTable(), DataTable(statistics=call.ledger.choosers))
    if call.name in ("append", "add", "insert") and call.args:
        store(items, DataTable(), call.args[-1])
    elif call.name == "extend":
        for value in first.values[:] if isinstance(first, Items) else [first]:
            store(items, DataTable(), value)
    elif call.name == "remove" and items.keys is None:
        items.values = [value for value in items.values if value != first]
    elif call.name == "items" and items.keys is not None:
        return Items([Items(list(pair)) for pair in zip(items.keys, items.values, strict=True)])
    elif call.name in ("keys", "values"):
        return Items(list(items.values if call.name == "values" else items.keys or ()))
    elif call.name == "copy":
        return Items(list(items.values), items.keys and list(items.keys))
    elif call.name == "get":
        return lookup(items, first, call.ledger)
    else:
        return None
    return Const(None)


def builtin(call: Call) -> Value | None:
    first = call.argument(0)
    if call.name == "dict" and not call.args:
        return Items(list(call.keywords.values()), [Const(key) for key in call.keywords])
    if call.name in ("list", "set") and first is None:
        return Items([])
    if first is None:
        return None
    if call.name in ("list", "tuple", "sorted", "set", "iter", "tqdm", "reversed"):
        return Items(elements(first, call)) if isinstance(first, Items | Estimator) else None
    if call.name == "next":
        return elements(first, call)[0]
    if call.name == "enumerate":
        found = elements(first, call)
        counted = len(found) > 1 and len(call.values) == 1
        return Items(
            [
                Items([Const(n) if counted else DataTable(form="cell"), each])
                for n, each in enumerate(found)
            ]
        )
    if call.name == "map" and isinstance(items := call.argument(1), Items):
        return Items([call.invoke(first, [each]) for each in elements(items, call)])
    if call.name == "zip":
        lists = [elements(each, call) for each in call.args]
        rounds = range(max(map(len, lists)))
        return Items([Items([each[n % len(each)] for each in lists]) for n in rounds])
    return None


def span(bounds: list[Value]) -> Slice:
    numbers = [b.value for b in bounds if isinstance(b, Const) and isinstance(b.value, int | None)]
    exact = slice(*numbers) if len(numbers) == 3 and numbers[2] != 0 else None
    return Slice(bounds[0] not in (Const(None), Const(0)), bounds[1] != Const(None), exact)


def text(pieces: list[Value]) -> Value:
    """Pieces joined into a column or file name, of which the middle may be unknown."""
    spelt = (columns_in(piece) if isinstance(piece, Const) else None for piece in pieces)
    start, *rest = "".join(s[0][:300] if s else WILDCARD for s in spelt)[:300].split(WILDCARD)
    joined = WILDCARD.join([start, *rest[-1:]])
    return DataTable() if joined == WILDCARD else Const(joined)


def text_method(owner: Const, call: Call) -> Value | None:
    if call.name == "format":
        start, _, end = str(owner.value)[:300].partition("{}")
        return text([Const(start), call.argument(0) or DataTable(), Const(end)])
    return owner if call.name == "cast" else None  # in Spark, a text may stand for a column
