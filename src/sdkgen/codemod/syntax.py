"""Checks a module's syntax part by part, since Python's parser takes fifty times the memory of its text."""

import re
import symtable
import warnings

from sdkgen.codemod.engine import parse
from sdkgen.codemod.refusal import CannotRewrite

PART_CHARACTERS = 1 << 16
# Only a guess: it may be inside a string or brackets, and then the part before it does not parse.
_BEFORE_STATEMENT = re.compile(r"\n(?!@).*\n(?!(?:else|elif|except|finally)\b)(?=[A-Za-z_@])")


def checked_parts(text: str) -> list[str] | None:
    """The text, cut between top-level statements. None for syntax that is newer than the running Python."""
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise CannotRewrite("it has NUL bytes, as UTF-16 does; save it as UTF-8", line, broken=True)
    try:
        with warnings.catch_warnings(action="ignore"):
            return _parts(text)
    except (RecursionError, MemoryError):
        raise CannotRewrite("it is nested too deeply for Python to parse", broken=True) from None
    except SyntaxError as error:
        # An error without text comes after parsing. On deep nesting libcst would overflow its stack.
        if error.text is None or error.msg.startswith("too many") or not _libcst_parses(text):
            raise CannotRewrite(f"it does not parse: {error.msg}", error.lineno, broken=True) from None
        return None


def _parts(text: str) -> list[str]:
    parts = []
    start, size = 0, PART_CHARACTERS
    while start < len(text):
        cut = _BEFORE_STATEMENT.search(text, start + size)
        part = text[start : cut.end() if cut else None]
        if len(part) < len(text) and _stands_alone(part):
            parts.append(part)
            start, size = start + len(part), PART_CHARACTERS
        elif cut:
            size = 2 * len(part)
        else:
            _symbols(text)  # so that an error has its line in the whole
            return [*parts, part]
    return parts


def _stands_alone(part: str) -> bool:
    try:
        symbols = _symbols(part)
    except SyntaxError:
        return False
    # Whether `global` is allowed at the top level depends on all that comes before it.
    return "global" not in part or not any(symbol.is_declared_global() for symbol in symbols.get_symbols())


def _symbols(text: str) -> symtable.SymbolTable:
    return symtable.symtable(text, "<module>", "exec")  # the cheapest full parse: it builds no objects


def _libcst_parses(text: str) -> bool:
    try:
        parse(text)
    except CannotRewrite:
        return False
    return True
