"""Reads the functions, classes and imports of ordinary Python, without running it."""

import ast
import warnings
from collections.abc import Iterable, Iterator

from msgspec import Struct

_PROPERTY_DECORATORS = frozenset(
    {"property", "cached_property", "abstractproperty", "getter", "setter", "deleter"}
)
_Def = ast.FunctionDef | ast.AsyncFunctionDef


class Parameter(Struct, frozen=True, gc=False):
    name: str  # `*` and `**` for the variadic ones, whose names no caller sees
    by_position: bool
    by_keyword: bool
    default: str | None = None  # source text


class Def(Struct, frozen=True, gc=False):
    """A function, or a method without its `self`."""

    parameters: tuple[Parameter, ...]
    is_async: bool = False
    is_property: bool = False
    is_deprecated: bool = False


class Class(Struct, frozen=True):
    bases: tuple[str, ...]  # dotted names as written
    methods: dict[str, Def]
    attributes: frozenset[str]  # assigned in the body, or on `self` in a method
    is_deprecated: bool = False


class Namespace(Struct):
    """What a module binds at its top level, on any branch of an `if` or `try`."""

    definitions: dict[str, Def | Class] = {}
    references: dict[
        str, str
    ] = {}  # imports and aliases: a dotted name, absolute or starting with this module
    variables: set[str] = set()
    star_imports: list[str] = []
    exported: list[str] | None = None  # `__all__`


def read_namespace(source: bytes, module: str, is_package: bool) -> Namespace:
    """`module` is its dotted name. Raises SyntaxError."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
        return _namespace(tree, module, module if is_package else module.rpartition(".")[0])
    except (ValueError, RecursionError, MemoryError) as error:
        raise SyntaxError(str(error) or "nested too deeply") from None


def _namespace(tree: ast.Module, module: str, package: str) -> Namespace:
    names = Namespace()
    for node in _statements(tree.body):
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                names.definitions[node.name] = _function(node, is_method=False)
            case ast.ClassDef():
                names.definitions[node.name] = _class(node)
            case ast.Import():
                for alias in node.names:
                    top = alias.name.partition(".")[0]
                    names.references[alias.asname or top] = alias.name if alias.asname else top
            case ast.ImportFrom():
                base = [package.rsplit(".", node.level - 1)[0]] if node.level else []
                origin = ".".join(filter(None, [*base, node.module]))
                for alias in node.names:
                    if alias.name == "*":
                        names.star_imports.append(origin)
                    else:
                        names.references[alias.asname or alias.name] = f"{origin}.{alias.name}"
            case ast.Assign(value=value) | ast.AnnAssign(value=value) | ast.AugAssign(value=value):
                for name in _assigned(node):
                    if name == "__all__" and value:
                        names.exported = [*(names.exported or ()), *_strings(value)]
                    elif value and (target := _dotted(value)):
                        names.references.setdefault(name, f"{module}.{target}")
                    else:
                        names.variables.add(name)
    return names


def _statements(body: Iterable[ast.AST]) -> Iterator[ast.AST]:
    for node in body:
        if isinstance(node, ast.If) and "__main__" in _strings(node.test):
            continue
        if isinstance(node, ast.If | ast.Try | ast.ExceptHandler | ast.With):
            yield from _statements(ast.iter_child_nodes(node))
        else:
            yield node


def _class(node: ast.ClassDef) -> Class:
    methods: dict[str, Def] = {}
    attributes: set[str] = set()
    for item in _statements(node.body):
        if isinstance(item, _Def):
            methods[item.name] = _function(item, is_method=True)
            for statement in _statements(item.body):
                attributes.update(name[5:] for name in _assigned(statement) if name.startswith("self."))
        elif isinstance(item, ast.ClassDef):
            attributes.add(item.name)
        else:
            attributes.update(_assigned(item))
    bases = (_dotted(base.value if isinstance(base, ast.Subscript) else base) for base in node.bases)
    decorators = _decorators(node)
    if decorators & {"dataclass", "define", "frozen", "s"}:
        attributes.add("__init__")  # written by the decorator
    return Class(
        tuple(base or "?" for base in bases), methods, frozenset(attributes), "deprecated" in decorators
    )


def _function(node: _Def, is_method: bool) -> Def:
    arguments, decorators = node.args, _decorators(node)
    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = [None] * (len(positional) - len(arguments.defaults)) + [*map(ast.unparse, arguments.defaults)]
    parameters = [
        Parameter(
            argument.arg, True, argument in arguments.args and not argument.arg.startswith("_"), default
        )
        for argument, default in zip(positional, defaults, strict=True)
    ]
    if is_method and "staticmethod" not in decorators:
        del parameters[:1]
    parameters += [
        Parameter(argument.arg, False, True, ast.unparse(default) if default else None)
        for argument, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
    ]
    parameters += [Parameter("*", False, False, "()")] if arguments.vararg else []
    parameters += [Parameter("**", False, False, "{}")] if arguments.kwarg else []
    is_property = bool(decorators & _PROPERTY_DECORATORS)
    is_async = isinstance(node, ast.AsyncFunctionDef)
    return Def(() if is_property else tuple(parameters), is_async, is_property, "deprecated" in decorators)


def _decorators(node: _Def | ast.ClassDef) -> set[str]:
    called = (found.func if isinstance(found, ast.Call) else found for found in node.decorator_list)
    return {_dotted(decorator).rpartition(".")[2] for decorator in called}


def _assigned(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Assign(targets=parts) | ast.Tuple(elts=parts) | ast.List(elts=parts):
            for part in parts:
                yield from [_dotted(part)] if _dotted(part) else _assigned(part)
        case ast.AnnAssign(target=target) | ast.AugAssign(target=target):
            yield _dotted(target)


def _strings(node: ast.AST) -> list[str]:
    constants = (part.value for part in ast.walk(node) if isinstance(part, ast.Constant))
    return [value for value in constants if isinstance(value, str)]


def _dotted(node: ast.AST) -> str:
    """Empty for any other expression."""
    if isinstance(node, ast.Attribute) and (owner := _dotted(node.value)):
        return f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""
