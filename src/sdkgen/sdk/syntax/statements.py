"""Walks ordinary Python, for the code that the patterns for generated code do not cover."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from sdkgen.sdk.syntax.literals import COMMENT, LONG_STRING, SHORT_STRING

MOST_TOKENS = 500_000  # Python's parser takes up to a kilobyte for each
_TOKEN = (
    rf"(?P<formatted>(?i:[ft]r?|r[ft]))?(?:{LONG_STRING}|{SHORT_STRING})"
    rf"""|(?P<comments>(?>{COMMENT}\s*+)++)|(?P<unclosed>["'])|[\w\x80-\xff]++|\S|\n\s*+"""
).encode()


class TooLargeToParse(SyntaxError):
    pass


@contextmanager
def within_limits() -> Iterator[None]:
    """Source that is too much for the parser, or for a walk of its tree, counts as a syntax error."""
    try:
        yield
    except (ValueError, RecursionError, MemoryError) as error:
        raise SyntaxError(str(error) or "nested too deeply") from None


def parse(source: bytes) -> ast.Module:
    """Raises SyntaxError."""
    if len(source) > MOST_TOKENS and _has_too_many_tokens(source):
        raise TooLargeToParse(f"it has more than the limit of {MOST_TOKENS:,} tokens for hand-written code")
    with within_limits(), warnings.catch_warnings(action="ignore"):
        return ast.parse(source)


def _has_too_many_tokens(source: bytes) -> bool:
    tokens = 0
    for token in re.finditer(_TOKEN, source):
        if token["unclosed"]:
            return tokens + len(source) - token.start() > MOST_TOKENS
        if not token["comments"]:
            tokens += len(token[0]) if token["formatted"] else 1  # its fields are code
        if tokens > MOST_TOKENS:
            return True
    return False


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
