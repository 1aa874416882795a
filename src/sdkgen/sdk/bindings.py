"""The names that a module's top level binds, and where each comes from."""

import ast
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from sdkgen.sdk import shape
from sdkgen.sdk.syntax.statements import assigned, dotted, statements, strings, within_limits

BindingKind: TypeAlias = Literal["definition", "variable", "alias", "import", "lazy import", "star", "del"]

MODULE_CLASS = "__class__"  # bound by `sys.modules[__name__].__class__ = ...`, as `config` does


class Binding(NamedTuple):
    """`from ..a import b as c` has the name `c`, the module `..a` and the attribute `b`."""

    kind: BindingKind
    name: str  # empty for a star import
    module: str = ""  # of an import, as written
    attribute: str = ""  # empty if the module itself is bound; of an alias, the dotted name that it repeats
    line: int = 0
    last_line: int = 0
    runs: bool = True  # false under `if TYPE_CHECKING:`


def bindings_in(tree: ast.Module) -> list[Binding]:
    """In the order of the source. Raises SyntaxError."""
    with within_limits():
        guards = (node for node in tree.body if isinstance(node, ast.If))
        skipped = {
            node
            for guard in guards
            if dotted(guard.test).rpartition(".")[2] == "TYPE_CHECKING"
            for node in statements(guard.body)
        }
        return [
            found._replace(line=_first_line(node), last_line=node.end_lineno or 0, runs=node not in skipped)
            for node in statements(tree.body)
            if isinstance(node, ast.stmt)
            for found in _bound_by(node)
        ]


def listed_in_all(tree: ast.Module) -> list[str] | None:
    """`__all__`, or None if the module has none."""
    values = [
        node.value
        for node in statements(tree.body)
        if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign) and node.value
        if "__all__" in assigned(node)
    ]
    return [name for value in values for name in strings(value)] if values else None


@lru_cache(maxsize=4096)
def absolute(module: str, package: str) -> str:
    """The dotted name that `module`, with or without leading dots, has for a file of `package`."""
    name = module.lstrip(".")
    levels = len(module) - len(name)
    return ".".join(filter(None, [package.rsplit(".", levels - 1)[0], name])) if levels else name


def _first_line(node: ast.stmt) -> int:
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])


def _bound_by(node: ast.stmt) -> Iterator[Binding]:
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            yield Binding("definition", node.name)
        case ast.Import():
            for alias in node.names:
                top = alias.name.partition(".")[0]
                yield Binding("import", alias.asname or top, alias.name if alias.asname else top)
        case ast.ImportFrom():
            module = "." * node.level + (node.module or "")
            for alias in node.names:
                if alias.name == "*":
                    yield Binding("star", "", module)
                elif (node.module, alias.name) == (shape.UTILITIES, shape.ROOT_PACKAGE):
                    yield Binding("import", alias.asname or alias.name, "." * node.level)
                else:
                    yield Binding("import", alias.asname or alias.name, module, alias.name)
        case ast.Delete():
            yield from (Binding("del", dotted(target)) for target in node.targets)
        case ast.Assign(targets=[ast.Attribute(value=ast.Subscript(), attr="__class__")]):
            yield Binding("alias", MODULE_CLASS, attribute=dotted(node.value))
        case ast.Assign() | ast.AnnAssign() | ast.AugAssign():
            yield from (_assignment(name, node.value) for name in assigned(node) if name != "__all__")


def _assignment(name: str, value: ast.expr | None) -> Binding:
    match value:
        case ast.Call(func=ast.Attribute(attr="lazy_import"), args=[ast.Constant(value=str(module))]):
            return Binding("lazy import", name, module)
        case ast.expr() if dotted(value):
            return Binding("alias", name, attribute=dotted(value))
    return Binding("variable", name)
