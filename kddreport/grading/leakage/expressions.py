"""Evaluate expressions to abstract values."""

import ast
from abc import ABC, abstractmethod
from collections import ChainMap
from dataclasses import replace

from kddreport.grading.leakage import (
    containers,
    estimators,
    frames,
    functions,
    indexing,
    spark_columns,
)
from kddreport.grading.leakage import knowledge as known
from kddreport.grading.leakage.learning import (
    choosers_in,
    cut_off,
    either,
    note_comparison,
    operate,
)
from kddreport.grading.leakage.ledger import Call, Ledger
from kddreport.grading.leakage.parsing import CodeSource
from kddreport.grading.leakage.values import (
    MOST_ITEMS,
    Const,
    DataTable,
    Estimator,
    Function,
    Instance,
    Items,
    Name,
    Scope,
    Slice,
    Value,
    as_table,
    combine,
    pile,
    statistics_in,
    weight,
)


def truth(value: Value) -> bool | None:
    """How a condition turns out, if that can be told."""
    if isinstance(value, Const):
        return bool(value.value)
    return True if isinstance(value, Estimator | Function | Instance) else None


class Evaluator(ABC):
    """The expression half of the interpreter."""

    def __init__(self, ledger: Ledger, source: CodeSource, scope: Scope) -> None:
        self.ledger, self.source, self.scope = ledger, source, scope

    @abstractmethod
    def bind(self, target: ast.expr, value: Value) -> None: ...

    @abstractmethod
    def enter(self, function: Function, call: Call) -> Value: ...

    def value(self, node: ast.expr) -> Value:
        result = self._value(node)
        self.ledger.spend(weight(result))
        return result

    def _value(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(constant):
                return Const(constant)
            case ast.Name(name):
                return self.scope.get(name) or Name(
                    f"pyspark.{name}" if "*" in self.scope else name
                )
            case ast.Attribute(owner, name):
                return self._attribute(self.value(owner), name, node)
            case ast.Subscript(owner, index):
                return self._subscript(self.value(owner), index)
            case ast.Slice(lower, upper, step):
                return containers.span(
                    [self.value(n) if n else Const(None) for n in (lower, upper, step)]
                )
            case ast.JoinedStr(nodes):
                return containers.text(self._values(nodes))
            case ast.FormattedValue(inner):
                return self.value(inner)
            case ast.Call():
                return self._call(node)
            case ast.List(nodes) | ast.Tuple(nodes) | ast.Set(nodes):
                return Items(self._values(nodes))
            case ast.Dict(keys, nodes):
                labels = [self.value(key) if key else DataTable() for key in keys[:MOST_ITEMS]]
                return Items([self.value(each) for each in nodes[:MOST_ITEMS]], labels)
            case ast.BinOp(left, operator, right):
                return self.arithmetic(self.value(left), operator, self.value(right))
            case ast.UnaryOp(operator, operand):
                return self._unary(operator, self.value(operand))
            case ast.Compare(left, [operator, *_], [right, *_]):
                return self._compare(self.value(left), operator, self.value(right))
            case ast.BoolOp(operator, nodes):
                values = self._values(nodes)
                decisive = (v for v in values if truth(v) is isinstance(operator, ast.Or))
                undecided = (v for v in values if truth(v) is None)
                return next(decisive, None) or next(undecided, values[-1])
            case ast.IfExp(test, then, otherwise):
                outcome = truth(self.value(test))
                taken = [then, otherwise] if outcome is None else [then if outcome else otherwise]
                return either(self._values(taken), self.ledger)
            case ast.Lambda():
                return Function(node, self.source, self.scope)
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                return self._comprehension(node)
        return DataTable()

    def _values(self, nodes: list[ast.expr]) -> list[Value]:
        values: list[Value] = []
        for node in nodes[:MOST_ITEMS]:
            value = self.value(node.value if isinstance(node, ast.Starred) else node)
            spread = isinstance(node, ast.Starred)
            values += value.values if spread and isinstance(value, Items) else [value]
        return values[:MOST_ITEMS]

    def at(self, node: ast.expr, name: str = "") -> Call:
        """A call without arguments. In a chain over several lines, a method is on its last."""
        number = node.end_lineno if isinstance(node, ast.Attribute) else None
        line = self.source.line(number or node.lineno)

        def invoke(callee: Value, args: list[Value]) -> Value:
            return self._invoke(callee, Call("", args, {}, line, self.ledger, invoke))

        return Call(name, [], {}, line, self.ledger, invoke)

    def _attribute(self, owner: Value, name: str, node: ast.expr) -> Value:
        match owner:
            case Name(path):
                return Name(f"{path[-200:]}.{name}")
            case Estimator():
                return estimators.attribute(owner, name, self.at(node))
            case Instance(members):
                return members.get(name) or DataTable()
        return frames.attribute(as_table(owner), name)

    def _subscript(self, owner: Value, node: ast.expr) -> Value:
        index, is_pair = self.value(node), isinstance(node, ast.Tuple)
        if isinstance(owner, Name) and owner.path.endswith((".c_", ".r_")):
            return combine(index) if owner.path.endswith("c_") else pile(index)
        if isinstance(owner, Items) and not is_pair:
            holds_rows = len(owner.values) == 1 and owner.keys is None and as_table(owner).rows
            if not (holds_rows and isinstance(index, Slice)):
                return containers.lookup(owner, index, self.ledger)
        first = node.elts[0] if isinstance(node, ast.Tuple) and node.elts else node
        text = ast.unparse(first).removeprefix("0")
        self.ledger.spend(len(text) // 20)
        return indexing.read(as_table(owner), index, is_pair, text, self.ledger)

    def arithmetic(self, left: Value, operator: ast.operator, right: Value) -> Value:
        match left, operator, right:
            case Items(), ast.Add(), _:
                more = right.values if isinstance(right, Items) else [right]
                return Items([*left.values, *more][:MOST_ITEMS])
            case DataTable(rows=()), ast.Sub(), Items():
                return left.less(right)
            case (Const(str()), ast.Add(), _) | (_, ast.Add(), Const(str())):
                if not combine(left, right).fits:
                    return containers.text([left, right])
        return operate(type(operator).__name__, left, right, self.ledger)

    def _unary(self, operator: ast.unaryop, value: Value) -> Value:
        match operator, value:
            case ast.Not(), _ if truth(value) is not None:
                return Const(not truth(value))
            case ast.USub(), Const(int(number) | float(number)):
                return Const(-number)
        return as_table(value).copy()

    def _compare(self, left: Value, operator: ast.cmpop, right: Value) -> Value:
        if (
            isinstance(operator, ast.In | ast.NotIn)
            and (found := containers.holds(right, left)) is not None
        ):
            return Const(found is isinstance(operator, ast.In))
        if isinstance(operator, ast.Eq | ast.NotEq | ast.Is | ast.IsNot):
            wanted = isinstance(operator, ast.Eq | ast.Is)
            if isinstance(left, Const) and isinstance(right, Const):
                return Const((left == right) is wanted)
            if right == Const(None) and (truth(left) or as_table(left).rows):
                return Const(not wanted)
            note_comparison(left, right, self.ledger)
        if isinstance(operator, ast.NotEq | ast.NotIn) and isinstance(left, DataTable):
            left = left.less(right)
        if (
            isinstance(left, DataTable)
            and not left.statistics
            and (left.rows or not choosers_in(right))
        ):
            return DataTable(left.rows, left.traces, form="mask", lacks=left.lacks)
        return replace(cut_off(combine(left, right)), form="mask")

    def _comprehension(
        self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp
    ) -> Value:
        result = Items([], [] if isinstance(node, ast.DictComp) else None)
        conditions: list[Value] = []

        def loop(generators: list[ast.comprehension]) -> None:
            if not generators:
                key = self.value(node.key) if isinstance(node, ast.DictComp) else DataTable()
                item = node.value if isinstance(node, ast.DictComp) else node.elt
                containers.store(result, key, self.value(item))
                return
            first, *rest = generators
            for element in containers.elements(self.value(first.iter), self.at(first.iter)):
                self.bind(first.target, element)
                tests = self._values(first.ifs)
                conditions.extend(t for t in tests if statistics_in(t) or as_table(t).lacks)
                if all(truth(test) is not False for test in tests):
                    loop(rest)

        outer, self.scope = self.scope, ChainMap({}, *self.scope.maps)
        try:
            loop(node.generators)
        finally:
            self.scope = outer
        return combine(result, *conditions) if conditions else result

    def _call(self, node: ast.Call) -> Value:
        callee = node.func
        is_method = isinstance(callee, ast.Attribute)
        owner = self.value(callee.value if isinstance(callee, ast.Attribute) else callee)
        args = self._values(node.args)
        keywords = {each.arg: self.value(each.value) for each in node.keywords if each.arg}
        name = callee.attr if isinstance(callee, ast.Attribute) else ""
        if name == "withColumn" and len(args) == 2:
            read = spark_columns.read_by(node.args[-1], self.value)
            args[1] = spark_columns.derived(args[1], as_table(owner), read)
        if name == "alias" and args and (column := spark_columns.origin(owner, callee, self.value)):
            return Items([column], args[:1])
        call = replace(self.at(callee, name), args=args, keywords=keywords)
        return self._method(owner, call) if is_method else self._invoke(owner, call)

    def _method(self, owner: Value, call: Call) -> Value:
        match owner:
            case Name(path):
                return self._invoke(Name(f"{path}.{call.name}"), call)
            case Estimator():
                return estimators.method(owner, call)
            case Instance():
                return self._own_method(owner, call)
            case Const(str()) if result := containers.text_method(owner, call):
                return result
            case Items() if result := containers.method(owner, call):
                return result
        return frames.method(as_table(owner), call)

    def _own_method(self, owner: Instance, call: Call) -> Value:
        member = owner.members.get(call.name)
        if isinstance(member, Function):
            takes_self = member.takes_owner(owner.is_class)
            return self.enter(member, call.on(owner) if takes_self else call)
        if call.name == "fit_transform":  # inherited from TransformerMixin
            self._own_method(owner, replace(call, name="fit"))
            return self._own_method(owner, replace(call, name="transform", args=call.args[:1]))
        return self._invoke(member, call) if member else combine(*call.values)

    def _invoke(self, callee: Value, call: Call) -> Value:
        match callee:
            case Function():
                return self.enter(callee, call)
            case Name(path):
                call = replace(call, name=path.rpartition(".")[2])
                return containers.builtin(call) or functions.call_function(path, call)
            case Instance(members, is_class=True):
                if "forward" in members or _is_model(members):
                    return Estimator(known.Role.MODEL)
                instance = Instance(dict(members))
                self._own_method(instance, replace(call, name="__init__"))
                return instance
            case Estimator():  # a network is run by calling it
                name = "predict" if callee.seen else "fit"  # first on the training rows
                result = estimators.method(callee, replace(call, name=name))
                return result if name == "predict" else DataTable(as_table(call.argument(0)).rows)
        return combine(*call.values)


def _is_model(members: dict[str, Value]) -> bool:
    """A class whose `fit` is given data is a model; one that holds its data is followed inside."""
    fit = members.get("fit")
    return "predict" in members and isinstance(fit, Function) and len(fit.node.args.args) > 1
