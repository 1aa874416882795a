"""Tells from their text, without scanning it, which blocks of two versions of a file declare the same."""

from collections import Counter

from sdkgen.sdk.files import ModuleFile
from sdkgen.sdk.modules import Block, scan_blocks
from sdkgen.sdk.syntax.spellings import (
    OPTIONAL_INSIDE,
    OPTIONAL_OUTSIDE,
    PRIVATE,
    QUALIFIED,
    builtins_prefix,
    without_output_twins,
)
from sdkgen.support.patterns import pattern
from sdkgen.support.search import contains, count, find, replaced

_NO_VALUE = b" is None:\n"
_DEFAULT = pattern(_NO_VALUE + rb".*")
_ENUM_VALUE = pattern(rb" = .*")


def same_classes(old: ModuleFile, new: ModuleFile) -> set[str]:
    """Of two files of types. A name that either defines twice is left out."""
    before = {block.name: block for block in old.code_blocks[1:]}
    pairs = ((before[now.name], now) for now in new.code_blocks[1:] if now.name in before)
    prefixes = _prefixes_to_drop(old, new)
    same = {now.name for was, now in pairs if _are_alike(was, now, prefixes)}
    uses = Counter(block.name for module in (old, new) for block in module.code_blocks)
    return {name for name in same if name and uses[name] == 2}


def declare_the_same(old: ModuleFile, new: ModuleFile) -> bool:
    """Whether two versions of a generated file differ only in docstrings and spelling."""
    if not new.has_header or new.is_package or not 1 < len(old.code_blocks) == len(new.code_blocks):
        return False
    (old_head, *old_blocks), (new_head, *new_blocks) = old.code_blocks, new.code_blocks
    pairs, prefixes = zip(old_blocks, new_blocks, strict=True), _prefixes_to_drop(old, new)
    if not all(_are_alike(was, now, prefixes) for was, now in pairs):
        return False
    return scan_blocks([old_head]) == scan_blocks([new_head])


def _prefixes_to_drop(old: ModuleFile, new: ModuleFile) -> tuple[bytes, ...]:
    return () if builtins_prefix(old.source) == builtins_prefix(new.source) else (PRIVATE, QUALIFIED)


def _are_alike(was: Block, now: Block, prefixes: tuple[bytes, ...]) -> bool:
    if was.source == now.source:
        return True
    old, new = _without_typed_dict(was), _without_typed_dict(now)
    if old == new:
        return True
    if count(old, b"\n") != count(new, b"\n"):
        return False
    if _in_one_spelling(old, prefixes) != _in_one_spelling(new, prefixes):
        return False
    # Respelling also reaches into strings.
    if was.kind == "enum":
        return _ENUM_VALUE.findall(old) == _ENUM_VALUE.findall(new)
    return (
        was.kind == "resource"
        or not contains(old, _NO_VALUE)
        or _DEFAULT.findall(old) == _DEFAULT.findall(new)
    )


def _without_typed_dict(block: Block) -> bytes:
    """It only repeats the class after it."""
    if block.kind != "class" or block.source.startswith(b"@"):
        return block.source
    return block.source[find(block.source, b"\n@pulumi.input_type\n") + 1 :]


def _in_one_spelling(source: bytes, prefixes: tuple[bytes, ...]) -> bytes:
    for prefix in prefixes:
        source = replaced(source, prefix, b"")
    source = replaced(source, OPTIONAL_INSIDE, OPTIONAL_OUTSIDE)
    if source.startswith(b"def "):  # an `_output` form says `Optional` twice
        source = replaced(source, OPTIONAL_INSIDE, OPTIONAL_OUTSIDE)
    return without_output_twins(source)
