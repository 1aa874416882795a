"""Tells which parts of a module are generated, which are hand-written, and which cannot be trusted."""

from collections.abc import Callable
from typing import NamedTuple

from sdkgen.sdk import shape
from sdkgen.sdk.declarations import Declarations
from sdkgen.sdk.files import ModuleFile
from sdkgen.sdk.model import Sdk
from sdkgen.sdk.modules import Block, scan_blocks

_TYPE_FILES = (f"/{shape.INPUTS_FILE}", f"/{shape.OUTPUTS_FILE}")


class Contents(NamedTuple):
    generated: Declarations
    is_handwritten: bool = False
    additions: tuple[str, ...] = ()  # hand-written functions and classes in a generated module
    reason: str = ""  # why some or all of it was not read


def holds_types(module: ModuleFile) -> bool:
    """Whether it is a file of object types, whose classes can be read one at a time."""
    return f"/{module.path}".endswith(_TYPE_FILES) and module.has_header


def has_typed_dicts(sdk: Sdk) -> bool | None:
    """None without input classes. Each has a TypedDict or none has, so the smallest file of them tells."""
    files = (path for path in sdk.paths.values() if f"/{path}".endswith(f"/{shape.INPUTS_FILE}"))
    source = sdk.tree.get(min(files, key=sdk.tree.size_hint, default=""), b"")
    return b"Dict(TypedDict):" in source if b"\n@pulumi.input_type" in source else None


def read_contents(module: ModuleFile, wanted: Callable[[Block], bool] = lambda _: True) -> Contents:
    """Of its classes, only those that are `wanted`."""
    if not module.has_header:
        return _handwritten(module)
    scanned = scan_blocks(block for block in module.blocks if block.kind != "class" or wanted(block))
    if not scanned.unread:
        return Contents(scanned)
    # An overlay can carry the generator's header, and classes that look like its own.
    is_generated = (
        (holds_types(module) and any(block.kind == "class" for block in module.blocks))
        or (
            b"_utilities.get_" in module.source
            and (scanned.resources or scanned.functions or scanned.classes)
        )
        or scanned.enums
        or scanned.config
    )
    # Such as Kubernetes's `CustomResource`, a copy of generated code that works out its token when it runs.
    computes_token = any(not resource.token for resource in scanned.resources)
    if module.parse_error or not is_generated or computes_token:
        return _handwritten(module)
    return _without_edits(scanned, module)


def _handwritten(module: ModuleFile) -> Contents:
    return Contents(Declarations(), not module.parse_error, reason=module.parse_error)


def _without_edits(scanned: Declarations, module: ModuleFile) -> Contents:
    """A generated module with lines of another shape. A function or class added to it is hand-written."""
    unread = {part.block: part.line for part in scanned.unread}
    kinds = (scanned.resources, scanned.functions, scanned.classes, scanned.enums)
    declared = {found.name for of_a_kind in kinds for found in of_a_kind}
    additions = tuple(
        block
        for block, line in unread.items()
        if block in module.definitions and block not in declared and f" {block}" in line
    )
    edited = [block for block in unread if block and block not in additions]
    if not edited:
        return Contents(scanned, additions=additions)
    # The args, state and result classes of a file are parts of its one resource or function.
    types = [] if scanned.resources or scanned.functions else scanned.classes
    kept = Declarations(
        imports=scanned.imports,
        classes=[found for found in types if found.name not in edited],
        enums=[found for found in scanned.enums if found.name not in edited],
    )
    reason = f"`{edited[0]}` has a line that no generator writes: {unread[edited[0]][:80]}"
    return Contents(kept, additions=additions, reason=reason)
