"""Reads the text of a string as the expression that it would be if it were evaluated."""

import ast
import builtins
import warnings
from collections.abc import Iterator
from typing import NamedTuple


class Quoted(NamedTuple):
    """What an expression holds, with the strings inside it read as expressions too."""

    attributes: list[str]  # each X of `builtins.X`, and "" for `builtins` by itself
    generics: set[str]  # what is subscripted
    has_call: bool
    has_inner_mention: bool  # a string inside it says `builtins`

    @property
    def may_be_a_type(self) -> bool:
        return any(map(is_builtin_class, self.attributes))


def is_builtin_class(name: str) -> bool:
    return isinstance(vars(builtins).get(name), type)


def read_quoted(source: str) -> Quoted | None:
    """`source` is a string literal, quotes included. None if it is not constant, or is no expression."""
    match _parse(source):
        case ast.List([ast.Constant(text)]) if expression := _parse(text):
            return _summary(expression)
    return None


def _summary(expression: ast.expr) -> Quoted:
    nodes = list(_walk(expression))
    attribute_of = {node.value: node.attr for node in nodes if isinstance(node, ast.Attribute)}
    return Quoted(
        attributes=[
            attribute_of.get(node, "")
            for node in nodes
            if isinstance(node, ast.Name) and node.id == "builtins"
        ],
        generics={ast.unparse(node.value) for node in nodes if isinstance(node, ast.Subscript)},
        has_call=any(isinstance(node, ast.Call) for node in nodes),
        has_inner_mention=any(
            isinstance(node, ast.Constant) and "builtins" in str(node.value) for node in nodes
        ),
    )


def _walk(expression: ast.expr) -> Iterator[ast.AST]:
    for node in ast.walk(expression):
        yield node
        if isinstance(node, ast.Constant) and (inner := _parse(node.value)):
            yield from _walk(inner)


def _parse(text: object) -> ast.expr | None:
    if not isinstance(text, str):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(f"[{text}\n]", mode="eval").body  # brackets allow line breaks and a `*`
    except (SyntaxError, ValueError, MemoryError):
        return None
