"""The imports of a file, from its syntax tree or, at a small part of the cost, from its text."""

import ast
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

# It starts with a word, which the engine finds many times faster than the start of a statement.
_IMPORTED = re.compile(r"import(?<!\wimport)\b[ \t\f]*(\((?:[\w\s,]+|#.*)*+|[\w \t\f.,*]*)")
_BEFORE_IMPORT = re.compile(r"\s*+(?:from\b([\s.]*+)([\w.\s]*+))?")
_CONTINUED = re.compile(r"(?m)^([^#\n]*)\\\n")  # a backslash in a comment joins no lines
_COMMENT = re.compile(r"#.*")
_FIRST_NAME = re.compile(r"(?:^|,)[\s(]*(\*|\w+(?:\s*\.\s*\w+)*)")


class Import(NamedTuple):
    """`import module`, or `from module import names` with `level` dots before the module."""

    module: str
    level: int = 0
    names: tuple[str, ...] = ()


def imports_among(nodes: Iterable[ast.AST]) -> Iterator[Import]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (Import(alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield Import(node.module or "", node.level, tuple(alias.name for alias in node.names))


def imports_in_text(text: str) -> Iterator[Import]:
    """Strings are not told from code, so it may find too many."""
    text = _CONTINUED.sub(r"\1 ", text) if "\\\n" in text else text
    searched = 0
    for found in _IMPORTED.finditer(text):
        start = max(searched, *(text.rfind(end, searched, found.start()) + 1 for end in "\n;:"))
        before = _BEFORE_IMPORT.fullmatch(text, start, found.start())
        searched = found.end()
        if before:
            names = tuple(map(_unspaced, _FIRST_NAME.findall(_COMMENT.sub("", found[1]))))
            if before[1] is None:
                yield from map(Import, names)
            else:
                yield Import(_unspaced(before[2]), before[1].count("."), names)


def _unspaced(dotted: str) -> str:
    return "".join(dotted.split())
