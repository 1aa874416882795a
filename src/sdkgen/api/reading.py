"""Reads modules into declarations: one when it is asked for, or all of two versions in worker processes."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from sdkgen.api.declarations import Declaration
from sdkgen.api.generated import ModuleReader
from sdkgen.sdk.contents import declare_the_same, holds_types, read_contents, same_classes
from sdkgen.sdk.files import Summary
from sdkgen.sdk.model import Sdk, SdkModule
from sdkgen.sdk.modules import Block
from sdkgen.sdk.shape import UTILITIES
from sdkgen.support.parallel import parallel_map

_BYTES_WORTH_WORKERS = 4 << 20


class Reading(NamedTuple):
    """As `sdk.contents.Contents`."""

    declarations: list[Declaration]
    is_handwritten: bool = False
    additions: tuple[str, ...] = ()
    reason: str = ""
    summary: Summary | None = None
    imports: Mapping[str, int] = {}  # the dotted names that it imports from SDKs, each with its line
    first_lines: Mapping[str, int] = {}  # of its classes and functions, if the other version lacks the module


Readings = tuple[Reading | None, Reading | None]  # one object twice if the file is the same


def read_module(module: SdkModule, package: str, wanted: Callable[[Block], bool] = lambda _: True) -> Reading:
    """`package` starts every name, so that the declarations of a renamed package still pair up."""
    generated, is_handwritten, additions, reason = read_contents(module, wanted)
    declarations = list(ModuleReader(generated, module, package).declarations())
    return Reading(declarations, is_handwritten, additions, reason, module.summary, _imports(module, package))


def _imports(module: SdkModule, package: str) -> dict[str, int]:
    return {_renamed(name, module.sdk.package, package): line for name, line in module.sdk_imports.items()}


def _renamed(dotted: str, old_package: str, package: str) -> str:
    first, dot, rest = dotted.partition(".")
    return package + dot + rest if first == old_package else dotted


def _read_alone(module: SdkModule | None, package: str) -> Reading | None:
    """All of it came or went, so the report will want to say where."""
    if not module:
        return None
    first_lines = module.first_lines if module.has_header else {}
    return read_module(module, package)._replace(first_lines=first_lines)


def read_all(old: Sdk, new: Sdk, package: str, jobs: int | None) -> dict[str, Readings]:
    """By module, in the order of their paths."""
    paths = {name: (path, sdk) for sdk in (old, new) for name, path in sdk.paths.items() if name != UTILITIES}
    sizes = {name: sdk.tree.size_hint(path) for name, (path, sdk) in paths.items()}
    tasks = sorted(sizes, key=sizes.__getitem__, reverse=True)
    jobs = jobs if sum(sizes.values()) > _BYTES_WORTH_WORKERS else 1
    readings = parallel_map(_read_versions, (old, new, package), tasks, jobs=jobs, label="Reading")
    return dict(sorted(zip(tasks, readings, strict=True), key=lambda item: paths[item[0]][0]))


def _read_versions(work: tuple[Sdk, Sdk, str], name: str) -> Readings:
    old, new, package = work[0].uncached(name), work[1].uncached(name), work[2]
    if not old or not new:
        return _read_alone(old, package), _read_alone(new, package)
    before = read_module(old, package)
    if old.source == new.source:
        return before, before
    if before.is_handwritten or before.additions or before.reason:
        return before, read_module(new, package)
    if not holds_types(new):
        if not declare_the_same(old, new):
            return before, read_module(new, package)
        return before, Reading(before.declarations, summary=new.summary, imports=_imports(new, package))
    same = same_classes(old, new)  # these are read once
    after = read_module(new, package, lambda block: block.name not in same)
    if not after.is_handwritten:
        after.declarations.extend(found for found in before.declarations if found.short_name in same)
    return before, after
