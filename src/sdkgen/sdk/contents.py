"""Tells which parts of a module are generated, which are hand-written, and which cannot be trusted."""

from collections.abc import Callable
from typing import NamedTuple

from sdkgen.sdk import shape
from sdkgen.sdk.declarations import Declarations
from sdkgen.sdk.files import ModuleFile
from sdkgen.sdk.model import Sdk
from sdkgen.sdk.modules import Block, scan_blocks
from sdkgen.support.patterns import pattern

_TYPE_FILES = (f"/{shape.INPUTS_FILE}", f"/{shape.OUTPUTS_FILE}")
_OPTIONAL_ITEM = pattern(rb": NotRequired\[.*Args(?:Dict)?'.*")
_CLASS_FIELD = pattern(rb"\n {17}\w+: .*Args'.*")
_HELPER_CALL = pattern(rb"\b_utilities\.(\w+)\(")

DICT_IN_DICT, CLASS_IN_DICT, DICT_IN_CLASS = "a dict in a dict", "a class in a dict", "a dict in a class"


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


def nestings(sdk: Sdk) -> dict[str, bool]:
    """Which ways to nest inputs its annotations accept. Those that it has no example of are left out."""
    accepted: dict[str, bool] = {}
    files = (path for path in sdk.paths.values() if f"/{path}".endswith(f"/{shape.INPUTS_FILE}"))
    for path in sorted(files, key=sdk.tree.size_hint):
        source = sdk.tree[path]
        if field := _CLASS_FIELD.search(source):
            accepted[DICT_IN_CLASS] = b"ArgsDict'" in field[0]
        if item := _OPTIONAL_ITEM.search(source):
            return accepted | {DICT_IN_DICT: b"ArgsDict'" in item[0], CLASS_IN_DICT: b"Args'" in item[0]}
        if field and b"(TypedDict):" not in source:
            break
    return accepted


def converts_dicts(sdk: Sdk) -> bool:
    """Whether a dict is sent as its class is, everywhere. If not, the runtime only translates the keys of a
    resource's inputs, and not inside a union."""
    return b"\ndef conform(" in sdk.tree.get(sdk.folder + shape.UTILITIES_FILE, b"")


def missing_helpers(sdk: Sdk) -> set[str]:
    """What the root module, the provider and a function call in `_utilities.py`, and do not find there."""
    helpers = sdk.module(shape.UTILITIES)
    if not helpers:
        return set()
    function = next((name for name in sdk.paths if name.rpartition(".")[2].startswith("get_")), "")
    samples = filter(None, map(sdk.module, {"", shape.PROVIDER, function}))
    called = {name.decode() for module in samples for name in _HELPER_CALL.findall(module.source)}
    return called - helpers.names


def sources_with_aliases(sdk: Sdk) -> dict[str, bytes]:
    """The modules in which a resource may have an alias. Unpacks every resource and function."""
    sources = ((name, sdk.tree[path]) for name, path in sdk.paths.items() if not shape.is_shared_file(path))
    return {name: source for name, source in sources if b"pulumi.Alias(" in source}


def read_contents(module: ModuleFile, wanted: Callable[[Block], bool] = lambda _: True) -> Contents:
    """Of its classes, only those that are `wanted`. Descriptions may be left out."""
    if not module.has_header:
        return _handwritten(module)

    def scan(blocks: list[Block]) -> Declarations:
        return scan_blocks(block for block in blocks if block.kind != "class" or wanted(block))

    scanned = scan(module.code_blocks)
    if scanned.unread:  # what was taken for a docstring may have been none
        scanned = scan(module.blocks)
    if not scanned.unread:
        return Contents(scanned)
    if module.path.endswith(shape.CONFIG_FILE) and len(module.blocks) == 1:  # settings as variables
        reason = f"it has a line that no generator writes: {scanned.unread[0].line[:80]}"
        return Contents(Declarations(), reason=reason)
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
    if (module.parse_error and not module.is_too_large) or not is_generated or computes_token:
        return _handwritten(module)
    return _without_edits(scanned, module)


def _handwritten(module: ModuleFile) -> Contents:
    return Contents(Declarations(), not module.parse_error, reason=module.parse_error)


def _without_edits(scanned: Declarations, module: ModuleFile) -> Contents:
    """A generated module with lines of another shape. A function or class added to it is hand-written."""
    unread = {part.block: part.line for part in scanned.unread}
    kinds = (scanned.resources, scanned.functions, scanned.classes, scanned.enums)
    declared = {found.name for of_a_kind in kinds for found in of_a_kind}
    additions = dict.fromkeys(
        block
        for block, line in unread.items()
        if block in module.definitions and block not in declared and f" {block}" in line
    )
    edited = dict.fromkeys(block for block in unread if block and block not in additions)
    if not edited:
        return Contents(scanned, additions=tuple(additions), reason=module.parse_error)
    # The args, state and result classes of a file are parts of its one resource or function.
    types = [] if scanned.resources or scanned.functions else scanned.classes
    kept = Declarations(
        imports=scanned.imports,
        classes=[found for found in types if found.name not in edited],
        enums=[found for found in scanned.enums if found.name not in edited],
    )
    first = next(iter(edited))
    reason = f"`{first}` has a line that no generator writes: {unread[first][:80]}"
    return Contents(kept, additions=tuple(additions), reason=reason)
