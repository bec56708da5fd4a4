"""Walk a submission's statements in order, without running any of them."""

import ast
from collections import ChainMap
from collections.abc import Iterable
from dataclasses import replace

from kddreport.grading.leakage import containers, indexing
from kddreport.grading.leakage.expressions import Evaluator, truth
from kddreport.grading.leakage.knowledge import RELEVANT
from kddreport.grading.leakage.learning import choosers_in, either
from kddreport.grading.leakage.ledger import Call, Ledger
from kddreport.grading.leakage.parsing import CodeSource, parse
from kddreport.grading.leakage.rows import on_side
from kddreport.grading.leakage.values import (
    Const,
    DataTable,
    Function,
    Instance,
    Items,
    Name,
    Scope,
    Value,
    columns_in,
    combine,
)
from kddreport.grading.leakage.verdict import Cell

_DEEPEST_CALLS = 12
_MOST_ROUNDS = 400


def follow(cells: Iterable[Cell]) -> Ledger:
    """Record what the cells learn, split and evaluate when run from top to bottom."""
    ledger = Ledger()
    scope: Scope = ChainMap({"__name__": Const("__main__")})
    for cell in cells:
        ledger.spend(1 + len(cell.source) // 20)
        source = parse(cell)
        ledger.spend(min(len(source.lost), 300) * (len(cell.source) // 200))
        lost = map(source.line, source.lost)
        ledger.unread += [line for line in lost if RELEVANT.search(line.code)]
        Interpreter(ledger, source, scope).run(source.body)
    return ledger


class Interpreter(Evaluator):
    """One cell, or one call of a function that the submission defines."""

    def __init__(
        self, ledger: Ledger, source: CodeSource, scope: Scope, callers: tuple[ast.AST, ...] = ()
    ) -> None:
        super().__init__(ledger, source, scope)
        self.callers = callers
        self.rounds = 1
        self.returned: list[Value] = []
        self.globals: set[str] = set()

    def run(self, body: list[ast.stmt]) -> bool:
        """Follow a block, and tell whether it surely ends early."""
        for statement in body:
            self.ledger.spend()
            try:
                if self._statement(statement):
                    return True
            except (RecursionError, ValueError):  # nesting or a number too large for ast.unparse
                self.ledger.unread.append(self.source.line(statement.lineno))
        return False

    def _statement(self, node: ast.stmt) -> bool:
        match node:
            case ast.Expr(expression):
                self.value(expression)
            case ast.Assign(targets, expression):
                value = self.value(expression)
                for target in targets:
                    self.bind(target, value)
            case ast.AnnAssign(target, _, ast.expr() as expression):
                self.bind(target, self.value(expression))
            case ast.AugAssign(target, operator, expression):
                self.bind(
                    target, self.arithmetic(self.value(target), operator, self.value(expression))
                )
            case ast.Delete(targets):
                self._delete(targets)
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case ast.FunctionDef(name):
                self.scope[name] = Function(node, self.source, self.scope)
                if RELEVANT.search(self._text(node, node)):
                    self.ledger.never_called[node] = self.source.line(node.lineno)
            case ast.ClassDef():
                self._define_class(node)
            case ast.Global(names):
                self.globals.update(names)
            case ast.Return(expression):
                self.returned.append(self.value(expression) if expression else Const(None))
                return True
            case ast.Continue() | ast.Break():
                return True
            case ast.If():
                return self._branch(node)
            case ast.For():
                self._loop(node)
            case ast.While(_, body):
                with self.ledger.searching():
                    self.run(body)
            case ast.With(items, body):
                for item in items:
                    value = self.value(item.context_expr)
                    if item.optional_vars:
                        self.bind(item.optional_vars, value)
                return self.run(body)
            case ast.Try(body, _, otherwise, final):
                return self.run([*body, *otherwise, *final])
        return False

    def _loop(self, node: ast.For) -> None:
        elements = containers.elements(self.value(node.iter), self.at(node.iter))
        outer = self.rounds
        if outer * len(elements) > _MOST_ROUNDS and columns_in(*elements):
            elements = [DataTable()]  # every pair of columns is too many; one unknown name will do
        self.rounds = outer * len(elements)
        for element in elements:
            self.bind(node.target, element)
            self.run(node.body)
        self.rounds = outer

    def _branch(self, node: ast.If) -> bool:
        """Follow both arms of an undecided `if`, each from the names as they were before it."""
        test = self.value(node.test)
        if (outcome := truth(test)) is not None:
            return self.run(node.body if outcome else node.orelse)
        names = self.scope.maps[0]
        self.ledger.spend(len(names) // 20)
        before, changes, ends = dict(names), [], []
        guessing, choosers = self.ledger.guessing, self.ledger.choosers
        for arm in (node.body, node.orelse):
            self.ledger.guessing = guessing or self._fits_or_reuses(node)
            self.ledger.choosers = choosers | choosers_in(test)
            ends.append(self.run(arm))
            self.ledger.guessing, self.ledger.choosers = guessing, choosers
            changes.append({k: v for k, v in names.items() if before.get(k) is not v})
            names.update(before)
        for name in changes[0] | changes[1]:
            values = [change[name] for change in changes if name in change]
            is_flag = all(isinstance(value, Const) for value in values)
            names[name] = DataTable() if is_flag else either(values, self.ledger)
        return all(ends)

    def _fits_or_reuses(self, node: ast.If) -> bool:
        """Whether one arm fits and the other only transforms, as for training and test rows."""
        arms = [self._text(arm[0], arm[-1]) for arm in (node.body, node.orelse) if arm]
        fits = [".fit" in text for text in arms]
        return any(fits) and any(".transform(" in text and ".fit" not in text for text in arms)

    def _text(self, first: ast.stmt, last: ast.stmt) -> str:
        text = "\n".join(self.source.lines[first.lineno - 1 : last.end_lineno])
        self.ledger.spend(len(text) // 2000)
        return text

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            if isinstance(node, ast.ImportFrom) and alias.name == "*":
                if str(node.module).startswith("pyspark"):  # its names are scikit-learn's too
                    self.scope["*"] = Name("pyspark")
            elif isinstance(node, ast.ImportFrom):
                self.scope[alias.asname or alias.name] = Name(f"{node.module}.{alias.name}")
            elif alias.asname:
                self.scope[alias.asname] = Name(alias.name)

    def _define_class(self, node: ast.ClassDef) -> None:
        members: dict[str, Value] = {}
        for base in map(self.value, node.bases):
            members |= base.members if isinstance(base, Instance) else {}
        scope = ChainMap(members, *self.scope.maps)
        Interpreter(self.ledger, self.source, scope, self.callers).run(node.body)
        for name, member in members.items():
            if isinstance(member, Function) and member.scope is scope:
                members[name] = replace(member, scope=self.scope)  # methods do not see each other
        self.scope[node.name] = Instance(members, is_class=True)

    def _delete(self, targets: list[ast.expr]) -> None:
        for target in targets:
            if isinstance(target, ast.Subscript):
                owner, columns = self.value(target.value), columns_in(self.value(target.slice))
                if isinstance(owner, DataTable):
                    owner.traces = indexing.without(owner, columns).traces

    def bind(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(name):
                if isinstance(value, DataTable):
                    self._name_table(target, value)
                self.scope.maps[-1 if name in self.globals else 0][name] = value
            case ast.Tuple(targets) | ast.List(targets):
                names = [ast.unparse(each) for each in targets]
                self.ledger.spend(len(names))
                for each, share in zip(targets, containers.unpack(value, names), strict=True):
                    self.bind(each, share)
            case ast.Attribute(owner, name):
                self._store(self.value(owner), Const(name), value, is_pair=False)
            case ast.Subscript(owner, index):
                is_pair = isinstance(index, ast.Tuple)
                self._store(self.value(owner), self.value(index), value, is_pair)

    def _name_table(self, name: ast.Name, table: DataTable) -> None:
        if table.form != "indexer" and not table.is_one_column:
            table.view = None  # several columns are a copy, which can be changed on its own
        if (side := indexing.side_named(name.id)) and table.rows and not table.statistics:
            table.rows = on_side(table.rows, side)
            self.ledger.name_side(side, table, self.source.line(name.lineno))

    def _store(self, owner: Value, key: Value, value: Value, is_pair: bool) -> None:
        match owner, key:
            case Instance(members), Const(str(name)):
                members[name] = value
            case Items(), _:
                containers.store(owner, key, value)
            case DataTable(), Const("columns"):
                owner.traces = indexing.unnamed(owner).traces
            case DataTable(), _:
                indexing.assign(owner, key, is_pair, value, self.ledger)

    def enter(self, function: Function, call: Call) -> Value:
        node = function.node
        if node in self.callers or len(self.callers) >= _DEEPEST_CALLS:
            return combine(*call.values)
        self.ledger.never_called.pop(node, None)
        scope = ChainMap({}, *function.scope.maps)
        inner = Interpreter(self.ledger, function.source, scope, (*self.callers, node))
        inner._receive(node.args, call)
        if isinstance(node, ast.Lambda):
            return inner.value(node.body)
        inner.run(node.body)
        return either(inner.returned or [Const(None)], self.ledger)

    def _receive(self, parameters: ast.arguments, call: Call) -> None:
        positional = [*parameters.posonlyargs, *parameters.args]
        self.ledger.spend(len(positional) + len(parameters.kwonlyargs))
        defaults = [
            *zip(reversed(positional), reversed(parameters.defaults), strict=False),
            *zip(parameters.kwonlyargs, parameters.kw_defaults, strict=True),
        ]
        given: dict[str, Value] = {each.arg: DataTable() for each in positional}
        given |= {each.arg: self.value(default) for each, default in defaults if default}
        given |= {each.arg: value for each, value in zip(positional, call.args, strict=False)}
        if parameters.vararg:
            given[parameters.vararg.arg] = Items(call.args[len(positional) :])
        self.scope.update(given | call.keywords)
