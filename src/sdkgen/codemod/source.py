"""From the bytes of a file to the codemod and back. libcst is loaded only for a module that needs it."""

import re

from sdkgen.codemod.engine import decode, encode
from sdkgen.codemod.syntax import checked_parts
from sdkgen.sdk.origin import is_generated
from sdkgen.sdk.syntax.spellings import PRIVATE, builtins_prefix

# Loose on purpose: the codemod decides. It only spares modules that cannot hold a plain `import builtins`.
_MAY_IMPORT = re.compile(rb"import\b(?:[\w\x80-\xff., \t\f]|\\\r?\n?)*?\bbuiltins\b(?![ \t]+as\b)")


def predates_builtins(source: bytes) -> bool:
    """Whether a generator wrote this module and gave it no import of `builtins`."""
    return is_generated(source) and b"import builtins" not in source


def rewrite_source(source: bytes, keep_name: bool = False) -> bytes:
    """The rewritten module, or `source` itself if there is nothing to do. Raises CannotRewrite.

    With `keep_name` the module goes on binding `builtins` too.
    """
    text, encoding = decode(source)
    may_import, generated = bool(_MAY_IMPORT.search(source)), is_generated(source)
    if generated and not may_import and builtins_prefix(source) == PRIVATE:
        return source  # checking its syntax would be nine tenths of a run over a current SDK
    parts = checked_parts(text)
    if not may_import:
        return source
    from sdkgen.codemod.shapes import rewrite_by_shapes
    from sdkgen.codemod.whole import rewrite_module

    rewritten = (
        rewrite_by_shapes(parts, generated, keep_name)
        if parts
        else rewrite_module(text, generated, keep_name)
    )
    return encode(rewritten, text, source, encoding)
