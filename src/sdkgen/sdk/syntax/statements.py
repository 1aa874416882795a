"""Walks ordinary Python, for the code that the patterns for generated code do not cover."""

import ast
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


@contextmanager
def within_limits() -> Iterator[None]:
    """Source that is too much for the parser, or for a walk of its tree, counts as a syntax error."""
    try:
        yield
    except (ValueError, RecursionError, MemoryError) as error:
        raise SyntaxError(str(error) or "nested too deeply") from None


def parse(source: bytes) -> ast.Module:
    """Raises SyntaxError."""
    with within_limits(), warnings.catch_warnings(action="ignore"):
        return ast.parse(source)


def statements(body: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Those of one scope, on any branch of an `if` or `try` but `if __name__ == "__main__"`."""
    for node in body:
        if isinstance(node, ast.If) and "__main__" in strings(node.test):
            continue
        if isinstance(node, ast.If | ast.Try | ast.ExceptHandler | ast.With):
            yield from statements(ast.iter_child_nodes(node))
        else:
            yield node


def assigned(node: ast.AST) -> Iterator[str]:
    """The dotted names that a statement assigns to."""
    match node:
        case ast.Assign(targets=parts) | ast.Tuple(elts=parts) | ast.List(elts=parts):
            for part in parts:
                yield from [dotted(part)] if dotted(part) else assigned(part)
        case ast.AnnAssign(target=target) | ast.AugAssign(target=target):
            yield dotted(target)


def strings(node: ast.AST) -> list[str]:
    constants = (part.value for part in ast.walk(node) if isinstance(part, ast.Constant))
    return [value for value in constants if isinstance(value, str)]


def dotted(node: ast.AST) -> str:
    """A name such as `a.b.c`; empty for any other expression."""
    if isinstance(node, ast.Attribute) and (owner := dotted(node.value)):
        return f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""
