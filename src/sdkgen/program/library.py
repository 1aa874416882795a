"""What calls of Python's and Pulumi's own functions do with values."""

import ast
import re
import sys
from collections.abc import Callable

from sdkgen.program.definitions import Instance, Partial, Super, UserFunction
from sdkgen.program.importing import RUNTIME
from sdkgen.program.methods import CONFIG, call_method, new_dict
from sdkgen.program.objects import Objects, pair, some
from sdkgen.program.values import (
    ANYTHING,
    DATA,
    SCALAR,
    TEXT,
    UNKNOWN,
    Arguments,
    AttributeBag,
    Entry,
    ExternalName,
    Items,
    Made,
    Read,
    Site,
    Step,
    Table,
    Values,
    is_none,
    joined,
    parts_of,
    passing,
    strings_in,
)

RESOURCE_OPTIONS = "pulumi.ResourceOptions"

Model = Callable[[Objects, Arguments, Site], Values]
_MODELS: dict[str, Model] = {}


def call_outside(walk: Objects, callee: ExternalName, arguments: Arguments, site: Site) -> Values:
    """A call of something that is neither the project's nor an SDK's."""
    parts = callee.dotted.removeprefix("builtins.").split(".")
    if parts[0] == RUNTIME and len(parts) > 2 and parts[1] in ("output", "resource", "config"):
        del parts[1]
    if model := _MODELS.get(".".join(parts)):
        return model(walk, arguments, site) or ANYTHING
    given = arguments.each
    is_known = callee.package in sys.stdlib_module_names or callee.package.startswith(RUNTIME)
    held = tuple(parts_of(given))
    names = tuple(value for value in held if isinstance(value, ExternalName))
    if lost := names if is_known else given:
        walk.lose(lost, site, f"is passed to `{parts[-1]}`")
    if is_known:
        walk.hand_on(given)
    may_come_back = any(isinstance(value, (Made, Read, Instance)) for value in held)
    is_plain = callee.package == RUNTIME or (callee.package in sys.stdlib_module_names and not may_come_back)
    return (DATA,) if is_plain else ANYTHING


def _models(*names: str) -> Callable[[Model], Model]:
    def register(model: Model) -> Model:
        _MODELS.update(dict.fromkeys(names, model))
        return model

    return register


@_models(
    "pulumi.Output.from_input", "pulumi.Output.secret", "pulumi.Output.unsecret", "asyncio.ensure_future"
)
@_models("asyncio.run", "asyncio.create_task", "types.MappingProxyType", "staticmethod", "functools.cache")
def _same(walk: Objects, arguments: Arguments, site: Site) -> Values:
    return arguments.at(0) or arguments.keywords.each


@_models("typing.cast", "typing_extensions.cast")
def _cast(walk: Objects, arguments: Arguments, site: Site) -> Values:
    values, written = arguments.at(1), arguments.positional[0].value if arguments.positional else None
    if UNKNOWN in values and written and isinstance(written.node, ast.expr) and written.file is site.file:
        return walk.annotated(written.node, walk.scope)
    return values


@_models("copy.copy", "copy.deepcopy")
def _copy(walk: Objects, arguments: Arguments, site: Site) -> Values:
    copies = (
        call_method(walk, value, "copy", Arguments(), site) if isinstance(value, Table | Items) else None
        for value in arguments.at(0)
    )
    return joined(copy or (value,) for value, copy in zip(arguments.at(0), copies, strict=True))


_models("dict", "collections.OrderedDict")(new_dict)


@_models("collections.defaultdict")
def _defaultdict(walk: Objects, arguments: Arguments, site: Site) -> Values:
    return (Table(rest=walk.call(arguments.at(0), Arguments(), site), site=site, branch=walk.branch),)


@_models("list", "tuple", "iter")
def _list(walk: Objects, arguments: Arguments, site: Site) -> Values:
    return (walk.elements(arguments.at(0), site) if arguments.at(0) else Items([], branch=walk.branch),)


@_models("set", "frozenset", "sorted", "reversed", "itertools.chain", "itertools.cycle", "collections.deque")
def _reordered(walk: Objects, arguments: Arguments, site: Site) -> Values:
    items = walk.elements(joined(entry.values for entry in arguments.positional), site)
    if key := arguments.keywords.get("key"):
        walk.call(key, passing(items.each or ANYTHING), site)
    return (Items(items.entries, is_exact=False),)


@_models("next", "min", "max", "random.choice")
def _one_of(walk: Objects, arguments: Arguments, site: Site) -> Values:
    first = _reordered(walk, Arguments(arguments.positional[:1], arguments.keywords), site)
    return joined([walk.elements(first, site).each, arguments.at(1, "default")])


@_models("enumerate")
def _enumerate(walk: Objects, arguments: Arguments, site: Site) -> Values:
    items = walk.elements(arguments.at(0), site)
    return (Items([Entry(pair((SCALAR,), entry.values)) for entry in items.entries], items.is_exact),)


@_models("zip")
def _zip(walk: Objects, arguments: Arguments, site: Site) -> Values:
    columns = [walk.elements(entry.values, site) for entry in arguments.positional]
    if not all(column.is_exact for column in columns):
        return _product(walk, arguments, site)
    rows = zip(*(column.entries for column in columns), strict=False)
    return (Items([Entry((Items(list(row)),)) for row in rows]),)


@_models("itertools.product")
def _product(walk: Objects, arguments: Arguments, site: Site) -> Values:
    return (some(pair(*(walk.elements(e.values, site).each or ANYTHING for e in arguments.positional))),)


@_models("map")
def _map(walk: Objects, arguments: Arguments, site: Site) -> Values:
    columns = (walk.elements(entry.values, site).each or ANYTHING for entry in arguments.positional[1:])
    return (some(walk.call(arguments.at(0), passing(*columns), site)),)


@_models("filter")
def _filter(walk: Objects, arguments: Arguments, site: Site) -> Values:
    _map(walk, arguments, site)
    return (Items(walk.elements(arguments.at(1), site).entries, is_exact=False),)


@_models("range")
def _range(walk: Objects, arguments: Arguments, site: Site) -> Values:
    return (some(_number(walk, arguments, site)),)


@_models("isinstance", "issubclass", "callable", "bool", "any", "all", "id", "object")
def _inspects(walk: Objects, arguments: Arguments, site: Site) -> Values:
    return (SCALAR,)


@_models("len", "int", "float", "sum", "round")
def _number(walk: Objects, arguments: Arguments, site: Site) -> Values:
    walk.compute_with(arguments.each)
    return (SCALAR,)


@_models("str", "repr", "json.dumps", "pulumi.Output.concat", "pulumi.Output.format")
@_models("pulumi.Output.json_dumps", "pulumi.get_stack", "pulumi.get_project")
def _text(walk: Objects, arguments: Arguments, site: Site) -> Values:
    walk.hand_on(arguments.each)
    return (TEXT,)


@_models("getattr")
def _getattr(walk: Objects, arguments: Arguments, site: Site) -> Values:
    owners, names, default = arguments.at(0), list(strings_in(arguments.at(1))), arguments.at(2)
    found = [default]
    if len(names) < len(arguments.at(1)):
        walk.lose(owners, site, "is given to `getattr` with a computed name")
        found.append(ANYTHING)
    for owner in owners:
        for name, place in names:
            if default and isinstance(owner, Made | Read):
                found.append((walk.read(owner, Step.GET, name, place),))
            else:
                with walk.guarded_if(bool(default)):
                    found.append(walk.attribute((owner,), name, place))
    return joined(found)


@_models("hasattr")
def _hasattr(walk: Objects, arguments: Arguments, site: Site) -> Values:
    owners, names = arguments.at(0), [name for name, _ in strings_in(arguments.at(1))]
    if UNKNOWN in owners or any(map(walk.is_of_sdk, owners)):
        walk.probes.add(site.node)
    for owner in owners:
        if isinstance(owner, ExternalName) and walk.is_of_sdk(owner):
            walk.uses.probed += (ExternalName(f"{owner.dotted}.{name}") for name in names)
            if len(names) < len(arguments.at(1)):
                walk.lose((owner,), site, "is given to `hasattr` with a computed name")
    return (SCALAR,)


@_models("eval", "exec", "globals", "locals")
def _by_name(walk: Objects, arguments: Arguments, site: Site) -> Values:
    """Code in a string gets at the variables that it spells, and any other code at them all."""
    texts = [text for text, _ in strings_in(arguments.at(0))]
    is_written = bool(texts) and len(texts) == len(arguments.at(0))
    words = set(re.findall(r"\w+", " ".join(texts)))
    names = words if is_written else {*walk.scope.variables, *walk.scope.module.variables}
    written = ast.unparse(site.node)
    packages = [ExternalName(each) for each in walk.packages if each in words or each in written]
    for values in (*map(walk.scope.find, sorted(names)), tuple(packages)):
        walk.lose(tuple(filter(walk.is_of_sdk, values)), site, "may be looked up by its name")
    return ANYTHING


@_models("__import__")
def _import(walk: Objects, arguments: Arguments, site: Site) -> Values:
    modules = _import_module(walk, arguments, site)
    if arguments.at(3, "fromlist"):
        return modules
    return tuple(
        ExternalName(each.package) if isinstance(each, ExternalName) else UNKNOWN for each in modules
    )


@_models("setattr", "object.__setattr__")
def _setattr(walk: Objects, arguments: Arguments, site: Site) -> Values:
    names = list(strings_in(arguments.at(1)))
    for name, place in names:
        walk.set_attribute(arguments.at(0), name, Entry(arguments.at(2)), place)
    if len(names) < len(arguments.at(1)):
        walk.lose(arguments.at(2), site, "is given to `setattr` with a computed name")
    return (DATA,)


@_models("vars", "dataclasses.asdict")
def _vars(walk: Objects, arguments: Arguments, site: Site) -> Values:
    walk.lose(arguments.at(0), site, "is searched by name")
    return ANYTHING


@_models("importlib.import_module")
def _import_module(walk: Objects, arguments: Arguments, site: Site) -> Values:
    names = list(strings_in(arguments.at(0, "name")))
    if len(names) < len(arguments.at(0, "name")):
        written = ast.unparse(site.node)
        packages = tuple(ExternalName(package) for package in walk.packages if package in written)
        walk.lose(packages, site, "is imported from by a computed name")
        return ANYTHING
    return tuple(
        walk.importer.find(site.file, name) or walk.mention(ExternalName(name), place, name.count("."))
        for name, place in names
    )


@_models("super")
def _super(walk: Objects, arguments: Arguments, site: Site) -> Values:
    frame = walk.frames[-1] if walk.frames else None
    owner = frame.function.owner if frame else None
    return tuple(Super(owner, receiver) for receiver in frame.receiver) if frame and owner else ()


@_models("type")
def _type(walk: Objects, arguments: Arguments, site: Site) -> Values:
    return tuple(value.of if isinstance(value, Instance) else DATA for value in arguments.at(0))


@_models("property")
def _property(walk: Objects, arguments: Arguments, site: Site) -> Values:
    getters = (value for value in arguments.at(0, "fget") if isinstance(value, UserFunction))
    return tuple(
        UserFunction(each.node, each.scope, each.defaults, each.owner, "property") for each in getters
    )


@_models("functools.partial")
def _partial(walk: Objects, arguments: Arguments, site: Site) -> Values:
    return (
        Partial(arguments.at(0), Arguments(arguments.positional[1:], arguments.keywords, arguments.more)),
    )


@_models("dataclasses.field", "pydantic.Field", "attrs.field")
def _field(walk: Objects, arguments: Arguments, site: Site) -> Values:
    factory = arguments.keywords.get("default_factory")
    return walk.call(factory, Arguments(), site) if factory else arguments.at(0, "default")


@_models("dataclasses.replace")
def _replace(walk: Objects, arguments: Arguments, site: Site) -> Values:
    copies = [Instance(v.of, Table(), v.is_example) for v in arguments.at(0) if isinstance(v, Instance)]
    for copy in copies:
        copy.attributes.update(tuple(v.attributes for v in arguments.at(0) if isinstance(v, Instance)))
        copy.attributes.update((arguments.keywords,))
    return tuple(copies)


@_models("pulumi.Output.all", "asyncio.gather")
def _all(walk: Objects, arguments: Arguments, site: Site) -> Values:
    if arguments.keywords.each:
        return (arguments.keywords,)
    more = [Entry(arguments.more)] if arguments.more else []
    return (Items([*arguments.positional, *more], is_exact=not more),)


@_models("pulumi.Output.apply")
def _apply(walk: Objects, arguments: Arguments, site: Site) -> Values:
    return walk.call(arguments.at(1, "func"), passing(arguments.at(0)), site)


@_models("pulumi.ResourceOptions.merge")
def _merge(walk: Objects, arguments: Arguments, site: Site) -> Values:
    return tuple(value for value in arguments.each if not is_none(value))


def _record(kind: str, *positional: str) -> None:
    @_models(kind)
    def make(walk: Objects, arguments: Arguments, site: Site) -> Values:
        attributes = Table(branch=walk.branch)
        attributes.update((arguments.keywords,))
        for name, entry in zip(positional, arguments.positional, strict=False):
            attributes.put(name, (entry,))
        return (AttributeBag(kind, attributes),)


_record(RESOURCE_OPTIONS)
_record(CONFIG, "name")
_record("pulumi.Alias")
_record("types.SimpleNamespace")
