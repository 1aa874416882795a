"""From the bytes of a file to the codemod and back. libcst is loaded only for a module that needs it."""

import re
import symtable
import warnings

from sdkgen.codemod.engine import decode, encode, parse
from sdkgen.codemod.refusal import CannotRewrite
from sdkgen.sdk.origin import is_generated

# Loose on purpose: the codemod decides. It only spares modules that cannot hold a plain `import builtins`.
_MAY_IMPORT = re.compile(rb"import\b(?:[\w\x80-\xff., \t\f]|\\\r?\n?)*?\bbuiltins\b(?![ \t]+as\b)")


def predates_builtins(source: bytes) -> bool:
    """Whether a generator wrote this module and gave it no import of `builtins`."""
    return is_generated(source) and b"import builtins" not in source


def rewrite_source(source: bytes) -> bytes:
    """The rewritten module, or `source` itself if there is nothing to do. Raises CannotRewrite."""
    text, encoding = decode(source)
    is_known_syntax = _check_syntax(text)
    if not _MAY_IMPORT.search(source):
        return source
    from sdkgen.codemod.shapes import rewrite_by_shapes
    from sdkgen.codemod.whole import rewrite_module

    rewritten = (rewrite_by_shapes if is_known_syntax else rewrite_module)(text, is_generated(source))
    return encode(rewritten, text, source, encoding)


def _check_syntax(text: str) -> bool:
    """False for syntax that is newer than the running Python, which only libcst can read."""
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise CannotRewrite("it has NUL bytes, as UTF-16 does; save it as UTF-8", line, broken=True)
    try:
        with warnings.catch_warnings(action="ignore"):
            symtable.symtable(text, "<module>", "exec")  # the cheapest full parse: it builds no objects
    except (RecursionError, MemoryError):
        raise CannotRewrite("it is nested too deeply for Python to parse", broken=True) from None
    except SyntaxError as error:
        # An error without text comes after parsing. On deep nesting libcst would overflow its stack.
        if error.text is None or error.msg.startswith("too many") or not _libcst_parses(text):
            raise CannotRewrite(f"it does not parse: {error.msg}", error.lineno, broken=True) from None
        return False
    return True


def _libcst_parses(text: str) -> bool:
    try:
        parse(text)
    except CannotRewrite:
        return False
    return True
