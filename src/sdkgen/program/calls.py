"""Calls: into the project's functions and classes, of an SDK, and of anything else."""

import ast

from sdkgen.program.definitions import (
    Frame,
    FunctionNode,
    Instance,
    Partial,
    UserClass,
    UserFunction,
    UserScope,
)
from sdkgen.program.library import call_outside
from sdkgen.program.objects import Objects, refined, some
from sdkgen.program.uses import Gap
from sdkgen.program.values import (
    ANYTHING,
    DATA,
    TEXT,
    UNKNOWN,
    Arguments,
    AttributeBag,
    Constant,
    Entry,
    ExternalName,
    Items,
    Made,
    Read,
    Site,
    Table,
    Value,
    Values,
    is_none,
    joined,
    parts_of,
    passing,
    snapshot,
)

_DEEPEST = 30
_MOST_RECURSION = 2
_MOST_IDLE_RUNS = 20
_SHORT_RUN = 60  # expressions


def unknown_arguments() -> Arguments:
    return Arguments(keywords=Table(rest=ANYTHING), more=ANYTHING)


def _vague(value: Value) -> Value:
    """What another call may give in its place."""
    if isinstance(value, Constant) and not is_none(value):
        return TEXT if isinstance(value.value, str) else DATA
    return UNKNOWN if isinstance(value, Table | Items | Instance) else value


class Calls(Objects):
    def call(self, callees: Values, arguments: Arguments, site: Site) -> Values:
        if len(callees) == 1:
            return self._call(callees[0], arguments, site) or ANYTHING
        with self.having(branch=self.new_branch()):
            return joined(self._call(callee, arguments, site) for callee in callees) or ANYTHING

    def _call(self, callee: Value, arguments: Arguments, site: Site) -> Values:
        match callee:
            case ExternalName() | Read() if self.is_of_sdk(callee):
                self.uses.calls.append(made := Made(callee, site, snapshot(arguments)))
                return (made,)
            case ExternalName():
                return call_outside(self, callee, arguments, site)
            case UserFunction(wraps=UserFunction() as inner):
                calls, results = inner.calls, self._follow(callee, arguments, site)
                # The wrapper may have left the call to code that is not followed.
                return results if inner.calls > calls else self._call(inner, arguments, site)
            case UserFunction():
                return self._follow(callee, arguments, site)
            case UserClass():
                return self._instantiate(callee, arguments, site)
            case Partial(callees, first):
                keywords = arguments.keywords
                if first.keywords.entries or first.keywords.rest:
                    (keywords := Table()).update((first.keywords,))
                    keywords.update((arguments.keywords,))
                more = first.more or arguments.more
                return self.call(
                    callees, Arguments(first.positional + arguments.positional, keywords, more), site
                )
            case Instance() if result := self.special(callee, "__call__", arguments, site):
                return result
            case Constant():
                return ()
        if callee is DATA:
            self.hand_on(arguments.each)
            return (DATA,)
        self.lose(arguments.each, site, "is passed to a function that is not followed")
        return ANYTHING

    def _follow(self, function: UserFunction, arguments: Arguments, site: Site) -> Values:
        function.calls += 1
        running = [frame.function for frame in self.frames].count(function)
        if running >= _MOST_RECURSION:
            return self._declared_result(function, ANYTHING)
        if self._is_idle(function, arguments):
            self.called.add(function.node)
            return self._declared_result(function, joined(self.idle[function]))
        may_repeat = self.may_repeat(site.node, is_worth_more=function.node in self.declaring)
        if len(self.frames) < _DEEPEST and (may_repeat or function.node not in self.entered):
            if not running:
                self.called.add(function.node)
            return self.enter(function, arguments)
        given = arguments.each
        self.lose(given, site, "is passed along too many calls")
        tables = (each for each in (arguments.keywords, *parts_of(given)) if isinstance(each, Table))
        if function.node in self.declaring and any(table.entries for table in tables):
            self.uses.gaps.append(Gap(site, "keywords or dicts are passed along too many calls", False))
        return self._declared_result(function, ANYTHING)

    def enter(self, function: UserFunction, arguments: Arguments) -> Values:
        """Runs its body."""
        node, calls_before = function.node, len(self.uses.calls)
        work_before, uses_before = self.work, calls_before + len(self.uses.reads)
        self.entered.add(node)
        frame = Frame(function, arguments.at(0))
        before = self.scope, self.runs, self.is_guarded
        self.scope, self.runs, self.is_guarded = (
            UserScope(function.scope.file, function.scope.closure),
            True,
            False,
        )
        self.frames.append(frame)
        try:
            self._bind(function, arguments)
            if isinstance(node, ast.Lambda):
                frame.results.append(self.evaluate(node.body))
            elif self.run_block(node.body):
                frame.results.append((Constant(None, self.site(node)),))
        finally:
            self.frames.pop()
            self.scope, self.runs, self.is_guarded = before
        if len(self.uses.calls) > calls_before:
            self.declaring.add(node)
        if frame.yields:
            return joined(frame.yields) if function.kind == "context" else (some(joined(frame.yields)),)
        results = self._declared_result(function, joined(frame.results) or (DATA,))
        if len(self.uses.calls) + len(self.uses.reads) > uses_before or node in self.declaring:
            self.idle.pop(function, None)
        elif self.work - work_before > _SHORT_RUN and not any(map(self._may_be_input, results)):
            self.idle.setdefault(function, []).append(tuple(map(_vague, results)))
        return results

    def _is_idle(self, function: UserFunction, arguments: Arguments) -> bool:
        """Whether it is long, has had nothing to do with an SDK, and is given nothing to change that."""
        if not (runs := self.idle.get(function)):
            return False
        given = arguments.each
        if len(runs) < _MOST_IDLE_RUNS and any(map(self._may_be_input, given)):
            return False
        held = (value.attributes.each for value in given if isinstance(value, Instance))
        return not any(map(self.is_of_sdk, parts_of(joined([given, *held]))))

    def _may_be_input(self, value: Value) -> bool:
        if isinstance(value, Items):
            return any(isinstance(each, Table) or self.is_of_sdk(each) for each in value.each)
        is_dict = isinstance(value, Table) and bool(value.entries)
        return is_dict or isinstance(value, AttributeBag | UserFunction | Partial) or self.is_of_sdk(value)

    def _declared_result(self, function: UserFunction, values: Values) -> Values:
        annotation = None if isinstance(function.node, ast.Lambda) else function.node.returns
        return self.as_declared(values, annotation, function.scope)

    def as_declared(self, values: Values, annotation: ast.expr | None, scope: UserScope) -> Values:
        if annotation and (UNKNOWN in values or DATA in values or all(map(is_none, values))):
            return refined(values, self.annotated(annotation, scope))
        return values

    def _bind(self, function: UserFunction, arguments: Arguments) -> None:
        signature, keywords = function.node.args, arguments.keywords
        by_position = [*signature.posonlyargs, *signature.args]
        for position, parameter in enumerate([*by_position, *signature.kwonlyargs]):
            name, is_positional = parameter.arg, position < len(by_position)
            if is_positional and position < len(arguments.positional):
                values = arguments.positional[position].values
            elif name in keywords.entries and name not in keywords.optional:
                values = keywords.get(name)
            else:
                more = arguments.more if is_positional else ()
                values = joined([keywords.get(name), keywords.rest, more, function.defaults.get(name, ())])
            if name in keywords.entries:
                self.pin(keywords, name)
            self.scope.set(name, self.as_declared(values or ANYTHING, parameter.annotation, function.scope))
        if rest := signature.vararg:
            more = self.as_declared(arguments.more, rest.annotation, function.scope) if arguments.more else ()
            entries = [*arguments.positional[len(by_position) :], *([Entry(more)] if more else [])]
            self.scope.set(rest.arg, (Items(entries, not more, self.branch),))
        if signature.kwarg:
            named = {parameter.arg for parameter in (*signature.args, *signature.kwonlyargs)}
            others = {key: each for key, each in keywords.entries.items() if key not in named}
            table = Table(others, keywords.optional - named, keywords.rest, keywords.site, self.branch)
            self.scope.set(signature.kwarg.arg, (table,))

    def _instantiate(
        self, owner: UserClass, arguments: Arguments, site: Site, is_example: bool = False
    ) -> Values:
        if any(base.dotted.endswith(".TypedDict") for base in owner.outside_bases) and not is_example:
            return call_outside(self, ExternalName("builtins.dict"), arguments, site)
        instance = Instance(owner, Table(branch=self.branch), is_example)
        if is_example:
            owner.example = instance
        constructor = next(filter(None, (each.scope.variables.get("__init__") for each in owner.lineage)), ())
        if constructor and is_example:
            for function in constructor:
                if isinstance(function, UserFunction):
                    self.enter(function, arguments.after(Entry((instance,))))
        elif constructor:
            self.call(constructor, arguments.after(Entry((instance,))), site)
        elif bases := tuple(filter(self.is_of_sdk, owner.outside_bases)):
            if not is_example:
                self.call(bases, arguments, site)
        elif not is_example:
            self._fill_fields(instance, arguments, site)
        return (instance,)

    def _fill_fields(self, instance: Instance, arguments: Arguments, site: Site) -> None:
        """As the constructor of a dataclass, a named tuple or a model does."""
        names = dict.fromkeys(name for each in reversed(instance.of.lineage) for name in each.fields)
        given = dict(zip(names, (entry.values for entry in arguments.positional), strict=False))
        given |= {str(key): arguments.keywords.get(key) for key in arguments.keywords.entries}
        if unknown := arguments.keywords.rest or arguments.more:
            given = dict.fromkeys(names, unknown) | given
        self.pin(arguments.keywords, *arguments.keywords.entries)
        for name, values in given.items():
            self.set_attribute((instance,), name, Entry(values), site)
        self.special(instance, "__post_init__", Arguments(), site)

    def example_of(self, owner: UserClass) -> Instance:
        if not owner.example:
            if owner.stored or len(self.frames) >= _DEEPEST:
                owner.example = Instance(owner, Table(), is_example=True)
            else:
                with self.having(is_dead=False):
                    self._instantiate(owner, unknown_arguments(), Site(owner.scope.file, owner.node), True)
        assert owner.example
        return owner.example

    def decorated(self, function: UserFunction, decorators: Values, site: Site) -> UserFunction:
        """A decorator is taken to pass arguments and results on, unless it is seen to make a function."""
        if all(isinstance(each, UserFunction) for each in decorators):
            match self.call(decorators, passing((function,)), site):
                case (UserFunction() as wrapper,) if wrapper is not function:
                    return UserFunction(wrapper.node, wrapper.scope, wrapper.defaults, wraps=function)
        return function

    def define(self, node: FunctionNode) -> UserFunction:
        signature = node.args
        names = [parameter.arg for parameter in (*signature.posonlyargs, *signature.args)]
        written = [
            *zip(reversed(names), reversed(signature.defaults), strict=False),
            *zip((parameter.arg for parameter in signature.kwonlyargs), signature.kw_defaults, strict=True),
        ]
        function = UserFunction(
            node, self.scope, {name: self.evaluate(each) for name, each in written if each}
        )
        if node not in self.functions:
            self.functions[node] = function
        return function
