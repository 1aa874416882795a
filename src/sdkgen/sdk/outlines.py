"""Reads what classes a file of types has and which others each names, several times faster than a scan.

An outline vouches for no line of its class. It serves where nothing new can hide: for a class that is the
same in both versions, or whose file is gone.
"""

from collections.abc import Iterable

from sdkgen.sdk import shape
from sdkgen.sdk.declarations import TypeOutline
from sdkgen.sdk.files import ModuleFile
from sdkgen.sdk.modules import Block
from sdkgen.support.patterns import pattern
from sdkgen.support.search import contains, find

_FILES = (f"/{shape.INPUTS_FILE}", f"/{shape.OUTPUTS_FILE}", f"/{shape.ENUMS_FILE}")
_ENUM_BASE = pattern(rb"(?:@pulumi\.type_token.*\n)?class \w+\((?:_?builtins\.)?(str|int|float), Enum\):")
_QUOTED_ANNOTATION = pattern(r"\(self\) -> ([^'\n]*+'.*):")


def has_outlines(module: ModuleFile) -> bool:
    return f"/{module.path}".endswith(_FILES) and module.has_header


def outlines_of(blocks: Iterable[Block]) -> tuple[list[TypeOutline], list[Block]]:
    """The outlines, and the blocks that do not open as a generated type does."""
    outlines, rest = [], []
    for block in blocks:
        if outline := _outline(*block):
            outlines.append(outline)
        else:
            rest.append(block)
    return outlines, rest


def _outline(kind: str, name: str, source: bytes) -> TypeOutline | None:
    if kind == "enum" and (base := _ENUM_BASE.match(source)):
        return TypeOutline(name, "enum", base=base[1].decode())
    is_output = source.startswith(b"@pulumi.output_type\n")
    if kind != "class" or not (is_output or contains(source, b"@pulumi.input_type\n")):
        return None
    first_getter = find(source, b"(self) -> ")
    getters = source[first_getter:].decode(errors="replace") if first_getter >= 0 else ""
    annotations = _QUOTED_ANNOTATION.findall(getters) if "'" in getters else []
    return TypeOutline(name, "output" if is_output else "input", annotations)
