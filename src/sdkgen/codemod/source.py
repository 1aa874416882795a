"""From the bytes of a file to the codemod and back. libcst is loaded only for a module that needs it."""

import re

from sdkgen.codemod.engine import decode, encode
from sdkgen.codemod.syntax import checked_parts
from sdkgen.sdk.origin import is_generated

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
    parts = checked_parts(text)
    if not _MAY_IMPORT.search(source):
        return source
    from sdkgen.codemod.shapes import rewrite_by_shapes
    from sdkgen.codemod.whole import rewrite_module

    generated = is_generated(source)
    rewritten = (
        rewrite_by_shapes(parts, generated, keep_name)
        if parts
        else rewrite_module(text, generated, keep_name)
    )
    return encode(rewritten, text, source, encoding)
