"""Reads modules into declarations: one when it is asked for, or all of two versions in worker processes."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from msgspec import msgpack
from msgspec.structs import force_setattr

from sdkgen.api.declarations import Declaration, Role, pack
from sdkgen.api.generated import ModuleReader
from sdkgen.sdk.contents import read_contents
from sdkgen.sdk.files import Summary
from sdkgen.sdk.likeness import declare_the_same, same_classes
from sdkgen.sdk.model import Sdk, SdkModule
from sdkgen.sdk.modules import Block, scan_blocks
from sdkgen.sdk.outlines import has_outlines, outlines_of
from sdkgen.sdk.shape import UTILITIES
from sdkgen.support.parallel import parallel_map

_BYTES_WORTH_WORKERS = 4 << 20
_TASKS = 48


class Reading(NamedTuple):
    """As `sdk.contents.Contents`."""

    declarations: Sequence[Declaration]
    is_handwritten: bool = False
    additions: tuple[str, ...] = ()
    reason: str = ""
    summary: Summary | None = None
    imports: Mapping[str, int] = {}  # the dotted names that it imports from SDKs, each with its line
    first_lines: Mapping[str, int] = {}  # of its classes and functions, if the other version lacks the module
    outlines: Sequence[Declaration] = ()  # more types, whose members are read only if they are asked for


Readings = tuple[Reading | None, Reading | None]  # one object twice if the file is the same


class _Declarations(list[Declaration]):
    """Leaves a worker process as MessagePack, which is several times quicker to load than a pickle."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpacked, (pack(self[:]),)


_DECODER = msgpack.Decoder(list[Declaration])


def _unpacked(packed: bytes) -> list[Declaration]:
    return _DECODER.decode(packed)


def read_module(
    module: SdkModule,
    package: str,
    wanted: Callable[[Block], bool] = lambda _: True,
    in_outline: bool = False,
) -> Reading:
    """`package` starts every name, so that the declarations of a renamed package still pair up."""
    generated, is_handwritten, additions, reason = read_contents(module, wanted)
    reader = ModuleReader(generated.imports, module, package, in_outline)
    declarations = _Declarations(reader.declarations(generated))
    return Reading(declarations, is_handwritten, additions, reason, module.summary, _imports(module, package))


def _imports(module: SdkModule, package: str) -> Mapping[str, int]:
    if module.sdk.package == package:
        return module.sdk_imports
    return {_renamed(name, module.sdk.package, package): line for name, line in module.sdk_imports.items()}


def _renamed(dotted: str, old_package: str, package: str) -> str:
    first, dot, rest = dotted.partition(".")
    return package + dot + rest if first == old_package else dotted


def read_all(old: Sdk, new: Sdk, package: str, jobs: int | None) -> dict[str, Readings]:
    """By module, in the order of their paths."""
    paths = old.paths | new.paths
    paths.pop(UTILITIES, None)
    sizes = {name: (new if name in new.paths else old).tree.size_hint(path) for name, path in paths.items()}
    jobs = jobs if sum(sizes.values()) > _BYTES_WORTH_WORKERS else 1
    tasks = sorted(_shares(sizes), key=lambda names: max(map(sizes.__getitem__, names)), reverse=True)
    results = parallel_map(_read_share, (old, new, package), tasks, jobs=jobs, label="Reading")
    readings = {name: pair for share in results for name, pair in share.items()}
    read_members = _members_reader(old, package)
    for before, _ in readings.values():
        for found in (*before.declarations, *before.outlines) if before else ():
            if not found.packed_members:
                force_setattr(found, "read_members", read_members)
    return {name: readings[name] for name in sorted(paths, key=paths.__getitem__)}


def _shares(sizes: Mapping[str, int]) -> Iterator[list[str]]:
    """The modules in runs of about one size. The copies of one for each API version follow each other."""
    share: list[str] = []
    room = enough = sum(sizes.values()) // _TASKS
    for name in sorted(sizes, key=lambda name: (name.partition(".")[0], name.rpartition(".")[2])):
        if share and sizes[name] > room:
            yield share
            share, room = [], enough
        share.append(name)
        room -= sizes[name]
    if share:
        yield share


def _read_share(work: tuple[Sdk, Sdk, str], names: list[str]) -> dict[str, Readings]:
    old, new, package = work
    readings: dict[str, Readings] = {}
    for name in names:
        was, now = old.uncached(name), new.uncached(name)
        before, after = _read_versions(was, now, package)
        if now and after and after is not before and now.head_limit_error:
            after = after._replace(reason=now.head_limit_error)
        readings[name] = before, after
    return readings


def _read_versions(old: SdkModule | None, new: SdkModule | None, package: str) -> Readings:
    if not old:
        return None, _located(read_module(new, package), new) if new else None
    if not new:
        return _located(_read_in_outline(old, package), old), None
    if old.source == new.source:
        before = _read_in_outline(old, package)
        return before, before
    if has_outlines(old) and has_outlines(new) and (readings := _read_types(old, new, package)):
        return readings
    are_alike = declare_the_same(old, new)
    before = read_module(old, package, in_outline=are_alike)
    if before.is_handwritten or before.additions or before.reason or not are_alike:
        return before, read_module(new, package)
    return before, Reading(before.declarations, summary=new.summary, imports=_imports(new, package))


def _located(reading: Reading, module: SdkModule) -> Reading:
    """All of it came or went, so the report will want to say where."""
    return reading._replace(first_lines=module.first_lines) if module.has_header else reading


def _read_in_outline(module: SdkModule, package: str) -> Reading:
    if has_outlines(module):
        outlines, rest = _outlined(module, module.blocks[1:], package)
        if reading := _read_beside(outlines, module, [module.blocks[0], *rest], package):
            return reading
    return read_module(module, package, in_outline=True)


def _read_types(old: SdkModule, new: SdkModule, package: str) -> Readings | None:
    """Scans only the classes that differ. None if those, or the rest, are not all as generators write."""
    same = same_classes(old, new)
    outlines, rest = _outlined(old, (block for block in old.code_blocks if block.name in same), package)
    same.difference_update(block.name for block in rest)
    before, after = (
        _read_beside(
            outlines, module, [each for each in module.code_blocks if each.name not in same], package
        )
        for module in (old, new)
    )
    return (before, after) if before and after else None


def _outlined(
    module: SdkModule, blocks: Iterable[Block], package: str
) -> tuple[list[Declaration], list[Block]]:
    outlines, rest = outlines_of(blocks)
    reader = ModuleReader(module.type_imports, module, package)
    return _Declarations(map(reader.outline, outlines)), rest


def _read_beside(
    outlines: list[Declaration], module: SdkModule, blocks: list[Block], package: str
) -> Reading | None:
    scanned = scan_blocks(blocks)
    if scanned.unread or scanned.resources or scanned.functions:
        return None
    declarations = _Declarations(ModuleReader(scanned.imports, module, package).declarations(scanned))
    return Reading(declarations, summary=module.summary, imports=_imports(module, package), outlines=outlines)


def _members_reader(sdk: Sdk, package: str) -> Callable[[str, str], bytes]:
    """For `Declaration.read_members`."""

    @cache
    def opened(name: str) -> tuple[SdkModule, ModuleReader]:
        module = sdk.module(name)
        assert module
        return module, ModuleReader(module.type_imports, module, package)

    @cache
    def callables_in(name: str) -> dict[str, Declaration]:
        return {found.short_name: found for found in read_module(opened(name)[0], package).declarations}

    @cache
    def read_members(module_name: str, name: str) -> bytes:
        module, reader = opened(module_name)
        if has_outlines(module):
            found = next(reader.declarations(module.declarations_of(name)), None)
        else:
            found = callables_in(module_name).get(name)
        return found.packed_members if found else pack({role: {} for role in Role})

    return read_members
