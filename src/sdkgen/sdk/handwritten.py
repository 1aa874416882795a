"""Reads the functions, classes and imports of ordinary Python, without running it."""

import ast

from msgspec import Struct

from sdkgen.sdk.syntax.statements import assigned, dotted, statements, within_limits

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


def read_definitions(tree: ast.Module) -> dict[str, Def | Class]:
    """The functions and classes at the top level. Raises SyntaxError."""
    with within_limits():
        return {
            node.name: _class(node) if isinstance(node, ast.ClassDef) else _function(node, is_method=False)
            for node in statements(tree.body)
            if isinstance(node, _Def | ast.ClassDef)
        }


def _class(node: ast.ClassDef) -> Class:
    methods: dict[str, Def] = {}
    attributes: set[str] = set()
    for item in statements(node.body):
        if isinstance(item, _Def):
            methods[item.name] = _function(item, is_method=True)
            for statement in statements(item.body):
                on_self = (name for name in assigned(statement) if name.startswith("self."))
                attributes.update(name.removeprefix("self.") for name in on_self)
        elif isinstance(item, ast.ClassDef):
            attributes.add(item.name)
        else:
            attributes.update(assigned(item))
    bases = (dotted(base.value if isinstance(base, ast.Subscript) else base) for base in node.bases)
    decorators = _decorators(node)
    if decorators & {"dataclass", "define", "frozen", "s"}:
        attributes.add("__init__")  # written by the decorator
    return Class(
        tuple(base or "?" for base in bases), methods, frozenset(attributes), "deprecated" in decorators
    )


def _function(node: _Def, is_method: bool) -> Def:
    arguments, decorators = node.args, _decorators(node)
    positional, first_keyword = [*arguments.posonlyargs, *arguments.args], len(arguments.posonlyargs)
    defaults = [None] * (len(positional) - len(arguments.defaults)) + [*map(ast.unparse, arguments.defaults)]
    parameters = [
        Parameter(argument.arg, True, place >= first_keyword and not argument.arg.startswith("_"), default)
        for place, (argument, default) in enumerate(zip(positional, defaults, strict=True))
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
    return {dotted(decorator).rpartition(".")[2] for decorator in called}
