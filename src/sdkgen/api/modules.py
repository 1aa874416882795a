"""Reads one module in its old and its new version. This is the work that processes share."""

from codecs import BOM_UTF8
from typing import NamedTuple

from sdkgen.api.generated import ModuleReader
from sdkgen.api.surface import TYPES, Declaration
from sdkgen.sdk.handwritten import Namespace, read_namespace
from sdkgen.sdk.modules import Block, scan_blocks, split_blocks
from sdkgen.sdk.origin import is_generated

COMPILED = (".so", ".pyd")

_TYPE_FILES = ("/_inputs.py", "/outputs.py")
_START_OF_FILE = 1 << 16


class File(NamedTuple):
    path: str  # in a tree
    installed: str  # below site-packages
    package: str  # of the Pulumi SDK that it belongs to, else empty


class Reading(NamedTuple):
    declarations: list[Declaration]
    namespace: Namespace | None = None  # of hand-written code
    reason: str = ""  # why some or all of it was not read


def module_name(installed: str) -> str:
    folder, _, file = installed.rpartition("/")
    return f"{folder}/{file.partition('.')[0]}".strip("/").removesuffix("/__init__").replace("/", ".")


def read_versions(file: File, old: bytes | None, new: bytes | None) -> tuple[Reading | None, Reading | None]:
    """Both are one object if the file is the same. A type whose source is the same is read once."""
    old_blocks = _blocks(file, old)
    before = None if old is None else _read(file, old, old_blocks)
    if new is None or new == old:
        return before, None if new is None else before
    new_blocks = _blocks(file, new)
    if before and not before.namespace and not before.reason and file.installed.endswith(_TYPE_FILES):
        same = _same_classes(old_blocks, new_blocks)
        after = _read(file, new, [block for block in new_blocks if block.name not in same])
        if not after.namespace and not after.reason:
            after.declarations.extend(found for found in before.declarations if found.short_name in same)
            return before, after
    after = _read(file, new, new_blocks)
    if before and (_is_taken_over(before, after) or _is_taken_over(after, before)):
        reason = "it is generated in one version, and hand-written or reformatted in the other"
        return Reading([], reason=reason), Reading([], reason=reason)
    return before, after


def _is_taken_over(generated: Reading, written: Reading) -> bool:
    names = written.namespace.definitions if written.namespace else {}
    return any(found.short_name in names for found in generated.declarations)


def _blocks(file: File, source: bytes | None) -> list[Block]:
    """None of a file that no generator wrote."""
    source = (source or b"").removeprefix(BOM_UTF8)
    if not file.package or not is_generated(source):
        return []
    if source.find(b"._configure(", 0, _START_OF_FILE) >= 0:  # how SDKs of autumn 2023 set their constants
        source = source.replace(b' _setter("', b' pulumi.set(__self__, "')
    return split_blocks(source)


def _same_classes(old: list[Block], new: list[Block]) -> set[str]:
    before, after = (
        {block.name: block.source for block in side if block.kind == "class"} for side in (old, new)
    )
    return {name for name, source in after.items() if before.get(name) == source}


def _read(file: File, source: bytes, blocks: list[Block]) -> Reading:
    if file.installed.endswith(COMPILED):
        return Reading([], reason="it is compiled")
    if not blocks:
        return _read_handwritten(file, source)
    scanned = scan_blocks(blocks)
    folder = file.installed.rpartition("/")[0].replace("/", ".")
    declarations = list(ModuleReader(scanned, file.path, file.package, folder).declarations())
    if not scanned.unread:
        return Reading(declarations)
    reading = _read_handwritten(file, source)
    # An overlay can carry the generator's header, and classes that look like its own.
    has_generated_body = (
        file.installed.endswith(_TYPE_FILES)
        or b"_utilities.get_" in source
        or scanned.enums
        or scanned.config
    )
    if not reading.namespace or not has_generated_body or not declarations:
        return reading
    return _without_edits(declarations, reading.namespace, {part.block: part.line for part in scanned.unread})


def _without_edits(declarations: list[Declaration], names: Namespace, unread: dict[str, str]) -> Reading:
    """A generated module with lines of another shape. A function or class added to it is hand-written."""
    declared = {found.short_name for found in declarations}
    added = {
        block: names.definitions[block]
        for block, line in unread.items()
        if block in names.definitions and block not in declared and f" {block}" in line
    }
    edited = [block for block in unread if block and block not in added]
    if not edited:
        return Reading(declarations, Namespace(added))
    # The args, state and result classes of a file are parts of its one resource or function.
    kept = [found for found in declarations if found.kind in TYPES and found.short_name not in edited]
    reason = f"`{edited[0]}` has a line that no generator writes: {unread[edited[0]][:80]}"
    return Reading(kept, Namespace(added), reason)


def _read_handwritten(file: File, source: bytes) -> Reading:
    is_package = file.installed.endswith("/__init__.py")
    try:
        return Reading([], read_namespace(source, module_name(file.installed), is_package))
    except SyntaxError as error:
        return Reading([], reason=f"line {error.lineno or 1} does not parse: {error.msg}")
