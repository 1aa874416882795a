"""Statements: imports, definitions, assignments, and the ways through branches and loops."""

import ast
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from sdkgen.program.definitions import Instance, Journal, Late, UserClass, UserFunction, UserModule, UserScope
from sdkgen.program.expressions import HANDLERS
from sdkgen.program.machine import AS_IT_IS
from sdkgen.program.methods import call_method
from sdkgen.program.source import SourceFile
from sdkgen.program.type_hints import TypeHints
from sdkgen.program.uses import Gap, Mention
from sdkgen.program.values import (
    ANYTHING,
    DATA,
    UNKNOWN,
    Arguments,
    Constant,
    Entry,
    ExternalName,
    Items,
    Made,
    Read,
    Table,
    Value,
    Values,
    joined,
    passing,
)

_CAUGHT_WHEN_MISSING = {"ImportError", "ModuleNotFoundError", "AttributeError"}
_BUILTIN_KINDS = {"builtins.str": str, "builtins.dict": Table, "builtins.list": Items}


class Statements(TypeHints):
    """A handler gives False if the program does not go on after its statement."""

    def scope_of(self, module: UserModule) -> UserScope | None:
        file = self.importer.file_of(module)
        return self.run_file(file) if file else None

    def run_file(self, file: SourceFile) -> UserScope:
        if file not in self.modules:
            self.modules[file] = scope = UserScope(file)
            with self.having(scope=scope, frames=[], runs=True, is_guarded=False, is_dead=False, branch=0):
                for statement in file.tree.body:
                    try:
                        self.run_block([statement])
                    except RecursionError:
                        self.uses.gaps.append(Gap(self.site(statement), "it is nested too deeply"))
        return self.modules[file]

    def run_block(self, block: list[ast.stmt]) -> bool:
        for position, statement in enumerate(block):
            handler: Callable[[Any], bool | None] = getattr(self, HANDLERS[type(statement)], self._rest)
            if handler(statement) is False:
                if position + 1 < len(block):
                    self._run_dead(block[position + 1 :])
                return False
        return True

    def _run_dead(self, block: list[ast.stmt]) -> bool:
        """What it names still counts, and what it does has no effect."""
        self.scope.journals.append({})
        try:
            with self.having(is_dead=True, leaving=[]):
                self.run_block(block)
        finally:
            self.scope.roll_back()
        return False

    def _either(self, ways: Iterable[Callable[[], bool]]) -> bool:
        """Takes each way from the same start. A variable then holds what any of them left in it."""
        outcomes, scope, branch = [], self.scope, self.branch
        for way in ways:
            scope.journals.append({})
            self.branch = self.new_branch()
            try:
                goes_on = way()
            finally:
                outcome, self.branch = scope.roll_back(), branch
            if goes_on:
                outcomes.append(outcome)
        for name in dict.fromkeys(name for outcome in outcomes for name in outcome):
            scope.set(name, joined(each.get(name, scope.variables.get(name, ())) for each in outcomes))
        return bool(outcomes)

    def _rest(self, node: ast.stmt) -> bool:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr):
                self.evaluate(child)
        return not isinstance(node, ast.Raise)

    def _on_Expr(self, node: ast.Expr) -> None:
        self.evaluate(node.value)

    def _on_Return(self, node: ast.Return) -> bool:
        values = self.evaluate(node.value) if node.value else (Constant(None, self.site(node)),)
        if self.frames and not self.is_dead:
            self.frames[-1].results.append(values)
        return False

    def _on_Continue(self, node: ast.Continue | ast.Break) -> bool:
        if self.leaving and not self.is_dead:
            depth, left = self.leaving[-1]
            names = (name for journal in self.scope.journals[depth:] for name in journal)
            left.append({name: self.scope.variables[name] for name in names})
        return False

    _on_Break = _on_Continue

    def _on_Global(self, node: ast.Global | ast.Nonlocal) -> None:
        for name in node.names:
            owner = self.scope.parent if isinstance(node, ast.Nonlocal) else self.scope.module
            while owner and owner.parent and name not in owner.variables:
                owner = owner.parent
            if owner and owner is not self.scope:
                self.scope.outer[name] = owner

    _on_Nonlocal = _on_Global

    def _on_Assign(self, node: ast.Assign) -> None:
        entry = Entry(self.evaluate(node.value), self.site(node.value) if len(node.targets) == 1 else None)
        for target in node.targets:
            self.assign(target, entry)

    def _on_AnnAssign(self, node: ast.AnnAssign) -> None:
        self._note_annotation(node.annotation, is_evaluated=self.scope.is_class or not self.scope.parent)
        if isinstance(node.target, ast.Attribute):
            for owner in self.evaluate(node.target.value):
                if isinstance(owner, Instance) and owner.of.scope.file is self.scope.file:
                    owner.of.fields.setdefault(node.target.attr, node.annotation)
        if node.value:
            values = self.evaluate(node.value)
            if not self.scope.is_class:  # a field's annotation is asked when it is read
                values = self.as_declared(values, node.annotation, self.scope)
            self.assign(node.target, Entry(values, self.site(node.value)))

    def _note_annotation(self, annotation: ast.expr, is_evaluated: bool = True) -> None:
        with self.having(runs=self.runs and is_evaluated and not self.scope.file.defers_annotations):
            self.of_type(annotation, builds=False)

    def _on_AugAssign(self, node: ast.AugAssign) -> None:
        left, right = self.evaluate(node.target), self.evaluate(node.value)
        results: list[Values] = []
        for value in left:
            if isinstance(value, Items | Table) and isinstance(node.op, ast.Add | ast.BitOr):
                call_method(self, value, "update", passing(right), self.site(node))
                results.append((value,))
            else:
                results.append(self.combined((value,), node.op, right, node.value))
        self.assign(node.target, Entry(joined(results)))

    def _on_Delete(self, node: ast.Delete) -> None:
        for target in node.targets:
            if isinstance(target, ast.Subscript):
                self.remove_item(self.evaluate(target.value), self.evaluate(target.slice))

    def _on_If(self, node: ast.If) -> bool:
        outcome = self.outcome_of(node.test)
        if outcome is not None:
            self._run_dead(node.orelse if outcome else node.body)
            return self.run_block(node.body if outcome else node.orelse)
        match node.test, node.body, node.orelse:
            case ast.Compare(ast.Constant(), [ast.In()]), _, [] if _only_moves_keys(node.body):
                return self.run_block(node.body)  # without the key, the outcome is the same
        with self.guarded_if(self.asks_sdk(node.test)):
            return self._either(partial(self._branch, node, holds) for holds in (True, False))

    def _branch(self, node: ast.If, holds: bool) -> bool:
        self._narrow(node.test, holds)
        with self.having(runs=False) if holds and _last_name(node.test) == "TYPE_CHECKING" else AS_IT_IS:
            return self.run_block(node.body if holds else node.orelse)

    def _narrow(self, condition: ast.expr, holds: bool) -> None:
        match condition:
            case ast.UnaryOp(ast.Not(), inner):
                self._narrow(inner, not holds)
            case ast.BoolOp(operator, parts) if isinstance(operator, ast.And) == holds:
                for part in parts:
                    self._narrow(part, holds)
            case ast.Call(ast.Name("isinstance"), [ast.Name(name), kinds]):
                self._narrow_to(name, self.evaluate(kinds), holds, kinds)
            case ast.Compare(ast.Name(name), [ast.Is() | ast.IsNot() as test], [ast.Constant(None)]):
                if isinstance(test, ast.IsNot) == holds:
                    self._narrow(ast.Name(name), True)
            case ast.Name(name) if holds and name in self.scope.variables:
                values = self.scope.variables[name]
                kept = tuple(v for v in values if not isinstance(v, Constant) or v.value is not None)
                self.scope.set(name, kept or values)

    def _narrow_to(self, name: str, kinds: Values, holds: bool, node: ast.expr) -> None:
        kinds = joined(kind.each if isinstance(kind, Items) else (kind,) for kind in kinds)
        values = self.scope.find(name)
        verdicts = [[_is_instance(value, kind) for kind in kinds] for value in values]
        pairs = list(zip(values, verdicts, strict=True))
        if holds:
            kept = tuple(value for value, found in pairs if any(each is not False for each in found))
            named = (kind for kind in kinds if isinstance(kind, ExternalName) and self.is_of_sdk(kind))
            if (UNKNOWN in kept or not kept) and (made := tuple(Made(k, self.site(node)) for k in named)):
                kept = (*(value for value in kept if value is not UNKNOWN), *made)
        else:
            kept = tuple(value for value, found in pairs if not any(found))
        self.scope.set(name, kept or (DATA,))

    def _on_Match(self, node: ast.Match) -> bool:
        subject = self.evaluate(node.subject)

        def run_case(case: ast.match_case) -> bool:
            if isinstance(case.pattern, ast.MatchClass) and isinstance(node.subject, ast.Name):
                self._narrow_to(node.subject.id, self.evaluate(case.pattern.cls), True, case.pattern.cls)
            self._capture(case.pattern, subject, node)
            if case.guard:
                self.test(case.guard)
            return self.run_block(case.body)

        return self._either([*(partial(run_case, case) for case in node.cases), lambda: True])

    def _capture(self, pattern: ast.AST, subject: Values, node: ast.Match) -> None:
        if isinstance(pattern, ast.expr):
            self.evaluate(pattern)
            return
        is_same = isinstance(pattern, ast.MatchAs | ast.MatchOr)
        for child in ast.iter_child_nodes(pattern):
            self._capture(child, subject if is_same else ANYTHING, node)
        if name := getattr(pattern, "name", None) or getattr(pattern, "rest", None):
            self.scope.set(name, subject if is_same else ANYTHING)

    def _on_For(self, node: ast.For | ast.AsyncFor) -> None:
        items = self.rounds(node.iter)
        if not items.entries:
            self._round(node, (DATA,), self._run_dead)
        for entry in items.entries:
            if items.is_exact:
                self._round(node, entry.values, self.run_block)
            else:
                self._maybe_round(node, entry.values, may_repeat=len(items.entries) == 1)
        self.run_block(node.orelse)

    _on_AsyncFor = _on_For

    def _on_While(self, node: ast.While) -> None:
        self.test(node.test)
        self._maybe_round(node, (), may_repeat=True)
        self.run_block(node.orelse)

    def _maybe_round(
        self, node: ast.For | ast.AsyncFor | ast.While, values: Values, may_repeat: bool
    ) -> None:
        """Goes round a second time if the first left an SDK's value in a variable that was already there."""
        journal: Journal = {}
        self.scope.journals.append(journal)
        try:
            self._either([partial(self._round, node, values, self.run_block), lambda: True])
        finally:
            outcome = self.scope.roll_back()
        for name, now in outcome.items():
            self.scope.set(name, now)
        carried = (value for name, before in journal.items() if before for value in outcome[name])
        if may_repeat and any(isinstance(value, Made | Read) for value in carried) and self.may_repeat(node):
            self._maybe_round(node, values, may_repeat=False)

    def _round(
        self, node: ast.For | ast.AsyncFor | ast.While, values: Values, run: Callable[[list[ast.stmt]], bool]
    ) -> bool:
        left: list[dict[str, Values]] = []  # the variables at each `break` and `continue`
        self.leaving.append((len(self.scope.journals), left))
        try:
            if not isinstance(node, ast.While):
                self.assign(node.target, Entry(values))
            run(node.body)
        finally:
            self.leaving.pop()
        for variables in left:
            for name, held in variables.items():
                self.scope.set(name, joined([self.scope.variables.get(name, ()), held]))
        return True

    def _on_With(self, node: ast.With | ast.AsyncWith) -> bool:
        for item in node.items:
            site = self.site(item.context_expr)
            entered = joined(
                (isinstance(value, Instance) and self.special(value, "__enter__", Arguments(), site))
                or (value,)
                for value in self.evaluate(item.context_expr)
            )
            if item.optional_vars:
                self.assign(item.optional_vars, Entry(entered))
        self.run_block(node.body)
        return True  # the manager may swallow what the body raises

    _on_AsyncWith = _on_With

    def _on_Try(self, node: ast.Try) -> bool:
        caught = [part for each in node.handlers if each.type for part in ast.walk(each.type)]
        is_guarded = any(_last_name(part) in _CAUGHT_WHEN_MISSING for part in caught)
        is_guarded &= not all(isinstance(each.body[-1], ast.Raise) for each in node.handlers)
        with self.guarded_if(is_guarded):
            goes_on = self.run_block(node.body)

        def handle(handler: ast.ExceptHandler) -> bool:
            if handler.type:
                self.evaluate(handler.type)
            if handler.name:
                self.scope.set(handler.name, ANYTHING)
            return self.run_block(handler.body)

        ways: list[Callable[[], bool]] = [
            lambda: self.run_block(node.orelse) and goes_on,
            *(partial(handle, h) for h in node.handlers),
        ]
        return self._either(ways) & self.run_block(node.finalbody)

    _on_TryStar = _on_Try

    def _on_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        function, signature = self.define(node), node.args
        parameters = (*signature.posonlyargs, *signature.args, *signature.kwonlyargs)
        annotations = [each.annotation for each in (*parameters, signature.vararg, signature.kwarg) if each]
        for annotation in filter(None, (*annotations, node.returns)):
            self._note_annotation(annotation)
        outermost = function
        for decorator in reversed(node.decorator_list):
            outermost = self.decorated(outermost, self.evaluate(decorator), self.site(decorator))
            match _last_name(decorator):
                case "staticmethod":
                    function.kind = "static"
                case "classmethod":
                    function.kind = "class"
                case "property" | "cached_property":
                    function.kind = "property"
                case "contextmanager" | "asynccontextmanager":
                    function.kind = "context"
                case "setter" | "deleter":
                    self.scope.set(f"{node.name}.{_last_name(decorator)}", (function,))
                    return
        if function.kind == "context":
            outermost = function
        outermost.kind = function.kind
        if self.scope.is_class:
            self.scope.methods.append(function)
        self.scope.set(node.name, (outermost,))

    _on_AsyncFunctionDef = _on_FunctionDef

    def _on_ClassDef(self, node: ast.ClassDef) -> None:
        for expression in (*node.decorator_list, *(keyword.value for keyword in node.keywords)):
            self.evaluate(expression)
        scope = UserScope(self.scope.file, self.scope.closure, is_class=True)
        owner = UserClass(node, scope, joined(map(self.evaluate, node.bases)))
        ancestors = [each for base in owner.bases if isinstance(base, UserClass) for each in base.lineage]
        owner.lineage = [owner, *reversed(dict.fromkeys(reversed(ancestors)))]  # a shared base comes last
        for statement in node.body:
            if isinstance(statement, ast.AnnAssign) and isinstance(statement.target, ast.Name):
                owner.fields[statement.target.id] = statement.annotation
        with self.having(scope=scope):
            self.run_block(node.body)
        for value in (*scope.methods, *(value for values in scope.variables.values() for value in values)):
            if isinstance(value, UserFunction) and value.scope is scope:
                value.owner = owner
        self.scope.set(node.name, (owner,))

    def _on_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            top = alias.name.partition(".")[0]
            bound = alias.name if alias.asname else top
            if self.importer.find(self.scope.file, alias.name):
                self.scope.set(alias.asname or top, (self.importer.find(self.scope.file, bound) or UNKNOWN,))
            else:
                self.mention(ExternalName(alias.name), self.site(alias))
                self.scope.set(alias.asname or top, (ExternalName(bound),))

    def _on_ImportFrom(self, node: ast.ImportFrom) -> None:
        module = self.importer.find(self.scope.file, node.module or "", node.level)
        for alias in node.names:
            values, site = ANYTHING, self.site(alias)
            if alias.name == "*":
                self._import_all(module or (None if node.level else node.module), alias)
                continue
            if module:
                values = (self.runs and self.from_module(module, alias.name, site)) or (
                    Late(module, alias.name),
                )
            elif not node.level:
                values = (self.mention(ExternalName(f"{node.module}.{alias.name}"), site),)
            self.scope.set(alias.asname or alias.name, values)

    def _import_all(self, source: UserModule | str | None, alias: ast.alias) -> None:
        if isinstance(source, str):
            self.scope.stars.append(source)
            if self.is_of_sdk(reference := ExternalName(source)):
                self.uses.stars.append(Mention(reference, self.site(alias), 0, self.runs, self.is_guarded))
        elif source and (scope := self.scope_of(source)) and scope is not self.scope:
            self.scope.stars += [star for star in scope.stars if star not in self.scope.stars]
            for name, values in scope.variables.items():
                if values and not name.startswith("_"):
                    self.uses.shared_names.add((scope.file.file, name))
                    self.scope.set(name, values)


def _last_name(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def _only_moves_keys(block: list[ast.stmt]) -> bool:
    """Whether each statement is a `del`, or takes a key out with `pop`."""
    values = [None if isinstance(each, ast.Delete) else getattr(each, "value", each) for each in block]
    return not any(isinstance(each, ast.Return) for each in block) and all(
        value is None or (isinstance(value, ast.Call) and _last_name(value.func) == "pop") for value in values
    )


def _is_instance(value: Value, kind: Value) -> bool | None:
    """None if it cannot be told."""
    match value, kind:
        case Instance(), UserClass():
            return kind in value.of.lineage or (None if value.is_example else False)
        case Made(ExternalName() as made), ExternalName(dotted) if dotted.startswith(f"{made.package}."):
            name = made.dotted.removesuffix(".get").rpartition(".")[2]
            return dotted.endswith(f".{name}") if name[:1].isupper() else None  # else it is a function's
        case Constant() | Items() | Table(), ExternalName(dotted) if dotted in _BUILTIN_KINDS:
            shape = value.value if isinstance(value, Constant) else value
            return isinstance(shape, _BUILTIN_KINDS[dotted])
        case Constant() | Items() | Table() | Made(), UserClass():
            return False
        case Constant() | Items() | Table(), ExternalName(dotted) if dotted.startswith("pulumi_"):
            return False
    return None
