"""The values of expressions, and what assigning to one does."""

import ast
import builtins
from collections.abc import Callable, Iterator
from typing import Any

from sdkgen.program.calls import Calls
from sdkgen.program.definitions import Instance, UserClass, UserScope
from sdkgen.program.methods import call_method
from sdkgen.program.objects import some
from sdkgen.program.values import (
    ANYTHING,
    DATA,
    SCALAR,
    TEXT,
    UNKNOWN,
    Arguments,
    Constant,
    Entry,
    ExternalName,
    Items,
    Read,
    Table,
    Value,
    Values,
    is_none,
    joined,
)

HANDLERS = {kind: f"_on_{kind.__name__}" for base in (ast.expr, ast.stmt) for kind in base.__subclasses__()}


class Expressions(Calls):
    def evaluate(self, node: ast.expr) -> Values:
        self.work += 1
        handler: Callable[[Any], Values] = getattr(self, HANDLERS[type(node)], self._other)
        return handler(node) or ANYTHING

    def _other(self, node: ast.expr) -> Values:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr):
                self.evaluate(child)
        return (DATA,)

    def _on_Constant(self, node: ast.Constant) -> Values:
        if node not in self.constants:
            self.constants[node] = (Constant(node.value, self.site(node)),)
        return self.constants[node]

    def _on_Name(self, node: ast.Name) -> Values:
        if values := self.settled(self.scope.find(node.id)):
            for value in values:
                if isinstance(value, ExternalName) and value.package in self.packages:
                    self.mention(value, self.site(node))
            return values
        if node.id in vars(builtins):
            return (ExternalName(f"builtins.{node.id}"),)
        return self.starred(self.scope.module.stars, node.id, self.site(node))

    def _on_Attribute(self, node: ast.Attribute) -> Values:
        return self.attribute(self.evaluate(node.value), node.attr, self.site(node))

    def _on_Subscript(self, node: ast.Subscript) -> Values:
        owners, keys = self.evaluate(node.value), self.evaluate(node.slice)
        if not isinstance(node.slice, ast.Slice):
            return self.item(owners, keys, self.site(node))
        return tuple(Items(list(v.entries), False) if isinstance(v, Items) else v for v in owners)

    def _on_JoinedStr(self, node: ast.JoinedStr) -> Values:
        for part in node.values:
            self.hand_on(self.evaluate(part))
        return (TEXT,)

    def _on_FormattedValue(self, node: ast.FormattedValue) -> Values:
        if node.format_spec:
            self.evaluate(node.format_spec)
        return self.evaluate(node.value)

    def _on_Await(self, node: ast.Await | ast.Starred) -> Values:
        return self.evaluate(node.value)

    _on_Starred = _on_Await

    def _on_Yield(self, node: ast.Yield | ast.YieldFrom) -> Values:
        values = self.evaluate(node.value) if node.value else (DATA,)
        if isinstance(node, ast.YieldFrom):
            values = self.elements(values, self.site(node)).each
        if self.frames:
            self.frames[-1].yields.append(values)
        return ANYTHING

    _on_YieldFrom = _on_Yield

    def _on_NamedExpr(self, node: ast.NamedExpr) -> Values:
        self.scope.set(node.target.id, values := self.evaluate(node.value))
        return values

    def _on_Lambda(self, node: ast.Lambda) -> Values:
        return (self.define(node),)

    def test(self, node: ast.expr) -> Values:
        """Evaluates a condition."""
        values = self.evaluate(node)
        for value in values:
            if isinstance(value, Read):
                value.is_tested = True
        return values

    def asks_sdk(self, condition: ast.expr) -> bool:
        """Whether it has asked something of an SDK with `hasattr`."""
        if isinstance(condition, ast.BoolOp):
            return any(map(self.asks_sdk, condition.values))
        return (
            self.asks_sdk(condition.operand)
            if isinstance(condition, ast.UnaryOp)
            else condition in self.probes
        )

    def _on_UnaryOp(self, node: ast.UnaryOp) -> Values:
        match node.op, self.test(node.operand):
            case ast.USub(), (Constant(int() | float() as number),):
                return (Constant(-number, self.site(node)),)
        return (SCALAR,)

    def _on_BoolOp(self, node: ast.BoolOp) -> Values:
        earlier = joined(self.test(each) for each in node.values[:-1])
        with self.guarded_if(self.asks_sdk(node)):
            last = self.evaluate(node.values[-1])
        if isinstance(node.op, ast.And):
            return joined([last, (Constant(None, self.site(node)),)])
        return joined([tuple(value for value in earlier if not is_none(value)), last])

    def _on_IfExp(self, node: ast.IfExp) -> Values:
        self.test(node.test)
        is_guarded = self.is_guarded or self.asks_sdk(node.test)
        with self.having(branch=self.new_branch(), is_guarded=is_guarded):
            return joined([self.evaluate(node.body), self.evaluate(node.orelse)])

    def _on_Compare(self, node: ast.Compare) -> Values:
        """A constant only where a key of a dict is compared, as when one is filtered out."""
        is_identity = isinstance(node.ops[0], ast.Is | ast.IsNot)
        left = self.test(node.left) if is_identity else self.evaluate(node.left)
        right = joined(map(self.evaluate, node.comparators))
        is_search = isinstance(node.ops[0], ast.In | ast.NotIn)
        for table in (value for value in right if isinstance(value, Table) and is_search):
            self.pin(table, *(key.value for key in left if isinstance(key, Constant)))
        if not is_identity:
            self.hand_on(tuple(value for value in left + right if isinstance(value, Read)))
        match left, right, node.ops:
            case (Constant(key, is_key=True),), (Constant(other),), [ast.Eq() | ast.NotEq() as operator]:
                return (Constant((key == other) == isinstance(operator, ast.Eq), self.site(node)),)
            case (Constant(key, is_key=True),), (Items(is_exact=True) as items,), [operator] if is_search:
                others = [value.value for value in items.each if isinstance(value, Constant)]
                if len(others) == len(items.entries) == len(items.each):
                    return (Constant((key in others) == isinstance(operator, ast.In), self.site(node)),)
        return (SCALAR,)

    def outcome_of(self, node: ast.expr) -> bool | None:
        """Evaluates a condition, and gives its result if that is certain."""
        match self.test(node):
            case (Constant(bool() as result),) if isinstance(node, ast.Compare):
                return result
        return None

    def _on_BinOp(self, node: ast.BinOp) -> Values:
        chain = [node]
        while isinstance(chain[-1].left, ast.BinOp):  # a long sum would be too deep for recursion
            chain.append(chain[-1].left)
        values = self.evaluate(chain[-1].left)
        for each in reversed(chain):
            values = self.combined(values, each.op, self.evaluate(each.right), each)
        return values

    def combined(self, left: Values, operator: ast.operator, right: Values, node: ast.expr) -> Values:
        both, site = left + right, self.site(node)
        if isinstance(operator, ast.BitOr) and any(isinstance(value, Table) for value in both):
            table = Table(site=site, branch=self.branch)
            table.update(left)
            table.update(right)
            return (table,)
        if isinstance(operator, ast.BitOr) and any(
            isinstance(value, ExternalName | UserClass) for value in both
        ):
            return joined([left, right])  # a union of types
        if not isinstance(operator, ast.Mod) and any(isinstance(value, Items) for value in both):
            first, second = self.elements(left, site), self.elements(right, site)
            is_exact = second.is_exact and isinstance(operator, ast.Add)
            more = [] if isinstance(operator, ast.Mult) else second.entries
            first.extend(more, is_exact)
            return (first,)
        self.hand_on(both)
        self.compute_with(left if isinstance(operator, ast.Mod) else both)
        is_text = any(v is TEXT or (isinstance(v, Constant) and isinstance(v.value, str)) for v in both)
        return (TEXT,) if is_text else ANYTHING if UNKNOWN in both else (DATA,)

    def _on_List(self, node: ast.List | ast.Tuple | ast.Set) -> Values:
        items = Items([], branch=self.branch)
        for element in node.elts:
            values = self.evaluate(element)
            if isinstance(element, ast.Starred):
                spread = self.elements(values, self.site(element))
                items.extend(spread.entries, spread.is_exact)
            else:
                items.entries.append(Entry(values, self.site(element)))
        return (items,)

    _on_Tuple = _on_Set = _on_List

    def _on_Dict(self, node: ast.Dict) -> Values:
        table = Table(site=self.site(node), branch=self.branch)
        for key, value in zip(node.keys, node.values, strict=True):
            if key is None:
                table.update(self.evaluate(value))
            else:
                keys = self.evaluate(key)
                self.put(table, keys, Entry(self.evaluate(value), self.site(value), self.site(key)), True)
        return (table,)

    def _on_ListComp(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp) -> Values:
        with self.having(scope=UserScope(self.scope.file, self.scope)):
            rounds = [(is_sure, self.evaluate(node.elt)) for is_sure in self._comprehend(node.generators)]
        entries = [Entry(values) for is_sure, values in rounds if is_sure is not None]
        return (Items(entries, all(is_sure is not False for is_sure, _ in rounds), self.branch),)

    _on_SetComp = _on_GeneratorExp = _on_ListComp

    def _on_DictComp(self, node: ast.DictComp) -> Values:
        table = Table(site=self.site(node), branch=self.branch)
        with self.having(scope=UserScope(self.scope.file, self.scope)):
            for is_sure in self._comprehend(node.generators):
                keys, values = self.evaluate(node.key), self.evaluate(node.value)
                if is_sure is not None:
                    self.put(table, keys, Entry(values), is_sure)
        return (table,)

    def _comprehend(self, loops: list[ast.comprehension]) -> Iterator[bool | None]:
        """Sets the variables of each round, and says whether that surely happens. None if it never does."""
        if not loops:
            yield True
            return
        loop = loops[0]
        items = self.rounds(loop.iter)
        for entry in items.entries or [Entry(ANYTHING)]:
            self.assign(loop.target, Entry(entry.values))
            outcomes = [self.outcome_of(condition) for condition in loop.ifs]
            for is_sure in self._comprehend(loops[1:]):
                never = is_sure is None or False in outcomes or not items.entries
                yield None if never else bool(is_sure) and items.is_exact and all(outcomes)

    def rounds(self, iterable: ast.expr) -> Items:
        """One entry for each time that the body of a loop is to be run."""
        items = self.elements(self.evaluate(iterable), self.site(iterable))
        if len(items.entries) <= 1:
            return items
        is_plain = not items.is_exact and not any(isinstance(v, Table | Items) for v in items.each)
        return some(items.each) if is_plain or not self.may_repeat(iterable) else items

    def _on_Call(self, node: ast.Call) -> Values:
        site = self.site(node)
        if not isinstance(node.func, ast.Attribute):
            return self.call(self.evaluate(node.func), self._arguments(node), site)
        owners, name = self.evaluate(node.func.value), node.func.attr
        arguments, results, others = self._arguments(node), [], []
        with self.one_of(owners):
            for owner in owners:
                if (result := call_method(self, owner, name, arguments, site)) is None:
                    others.append(owner)
                else:
                    results.append(result)
        if others:
            method = self.site(node.func)
            if name == "__init__" and (bases := tuple(filter(self.is_of_sdk, others))):
                arguments, callees = Arguments(arguments.positional[1:], arguments.keywords), bases
            else:
                callees = self.attribute(tuple(others), name, method)
            self.uses.blind_reads.pop(method, None)
            results.append(self.call(callees, arguments, site))
        return joined(results)

    def _arguments(self, node: ast.Call) -> Arguments:
        arguments = Arguments(keywords=Table(site=self.site(node)))
        for argument in node.args:
            entry = Entry(self.evaluate(argument), self.site(argument))
            is_starred = isinstance(argument, ast.Starred)
            given = self.elements(entry.values, self.site(argument)) if is_starred else Items([entry])
            if given.is_exact and not arguments.more:
                arguments.positional += given.entries
            else:
                arguments.more = joined([arguments.more, given.each])
        for keyword in node.keywords:
            values = self.evaluate(keyword.value)
            if keyword.arg is None:
                arguments.keywords.update(values)
            else:
                entry = Entry(values, self.site(keyword.value), self.site(keyword))
                arguments.keywords.put(keyword.arg, (entry,))
        return arguments

    def assign(self, target: ast.expr, entry: Entry) -> None:
        match target:
            case ast.Name(name):
                self.scope.set(name, entry.values)
            case ast.Attribute(owner, name):
                self.set_attribute(self.evaluate(owner), name, entry, self.site(target))
            case ast.Subscript(owner, key):
                entry = Entry(entry.values, entry.value, self.site(key))
                self.set_item(self.evaluate(owner), self.evaluate(key), entry, self.site(target))
            case ast.Tuple(targets) | ast.List(targets):
                parts = [self._unpacked(value, target, targets) for value in entry.values]
                for position, each in enumerate(targets):
                    self.assign(each, Entry(joined(part[position] for part in parts) or ANYTHING))
            case ast.Starred(inner):
                self.assign(inner, Entry((some(entry.values),)))

    def _unpacked(self, value: Value, whole: ast.expr, targets: list[ast.expr]) -> list[Values]:
        site = self.site(whole)
        if isinstance(value, Instance) and len(value.of.fields) == len(targets):  # a named tuple
            return [self.attribute((value,), name, site) for name in value.of.fields]
        items = self.elements((value,), site)
        found = [entry.values for entry in items.entries]
        star = next((at for at, each in enumerate(targets) if isinstance(each, ast.Starred)), None)
        if items.is_exact and star is not None and len(found) >= len(targets) - 1:
            end = len(found) - (len(targets) - star - 1)
            return [*found[:star], joined(found[star:end]), *found[end:]]
        return found if items.is_exact and len(found) == len(targets) else [items.each] * len(targets)
