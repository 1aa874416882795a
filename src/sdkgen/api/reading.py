"""Reads the surfaces of two trees."""

from typing import NamedTuple

from msgspec.structs import replace

from sdkgen.api.exports import Source, add_exports
from sdkgen.api.modules import COMPILED, File, Reading, module_name, read_versions
from sdkgen.api.results import NotCompared
from sdkgen.api.surface import Kind, Role, Surface, pack
from sdkgen.distribution.metadata import read_distribution
from sdkgen.sdk.detect import UTILITIES_FILE, detect
from sdkgen.support.parallel import parallel_map
from sdkgen.tree import Tree

_BYTES_WORTH_WORKERS = 4 << 20
_NOT_SHIPPED = frozenset({"setup", "noxfile", "docs", "doc", "examples", "benchmarks", "scripts", "tools"})


class _Work(NamedTuple):
    trees: tuple[Tree, Tree]
    paths: tuple[dict[str, str], dict[str, str]]  # of each tree's modules, by their path once installed
    package: str

    def file(self, installed: str) -> File:
        return File(self.paths[1].get(installed) or self.paths[0][installed], installed, self.package)


def read_surfaces(old: Tree, new: Tree, jobs: int | None) -> tuple[Surface, Surface, list[NotCompared]]:
    (before, old_folder), (after, new_folder) = _outline(old), _outline(new)
    # Under one name, the declarations of a renamed package still pair up.
    package = after.package or before.package
    work = _Work(
        (old, new), (_modules(old, old_folder, package), _modules(new, new_folder, package)), package
    )
    sizes = {
        installed: tree.size_hint(path)
        for tree, paths in zip(work.trees, work.paths, strict=True)
        for installed, path in paths.items()
    }
    tasks = sorted(sizes, key=sizes.__getitem__, reverse=True)
    jobs = jobs if sum(sizes.values()) > _BYTES_WORTH_WORKERS else 1
    readings = dict(zip(tasks, parallel_map(_read, work, tasks, jobs=jobs, label="Reading"), strict=True))
    not_compared: dict[str, NotCompared] = {}
    for side, surface in enumerate((before, after)):
        handwritten = {}
        for installed, pair in sorted(readings.items()):
            if not (reading := pair[side]):
                continue
            path = work.file(installed).path
            surface.declarations.update((found.name, found) for found in reading.declarations)
            if reading.namespace:
                handwritten[module_name(installed)] = Source(path, reading.namespace)
            if reading.reason:
                surface.unread_files.add(path)
            if reading.reason and pair[0] is not pair[1]:
                not_compared[path] = NotCompared(path, reading.reason)
        add_exports(surface, handwritten)
    _add_empty_config(before, after, package)
    _add_empty_config(after, before, package)
    return before, after, [not_compared[path] for path in sorted(not_compared)]


def _add_empty_config(surface: Surface, other: Surface, package: str) -> None:
    """An SDK without settings has no `config` module, and each setting must still be seen to come or go."""
    config = other.declarations.get(f"{package}.config")
    if config and config.kind is Kind.CONFIG and not surface.may_have(config):
        surface.declarations.setdefault(config.name, replace(config, packed_members=pack({Role.SETTING: {}})))


def _outline(tree: Tree) -> tuple[Surface, str | None]:
    """A surface without declarations, and the package's folder if this is a Pulumi SDK."""
    if detected := detect(tree):
        has_dicts = _has_typed_dicts(tree, detected.folder)
        return Surface(detected.package, detected.distribution, has_dicts), detected.folder
    return Surface("", read_distribution(tree)), None


def _has_typed_dicts(tree: Tree, folder: str) -> bool | None:
    """A package has one for each input class or for none, so its smallest file of them tells."""
    files = (path for path in tree if path.startswith(folder) and f"/{path}".endswith("/_inputs.py"))
    source = tree.get(min(files, key=tree.size_hint, default=""), b"")
    return b"Dict(TypedDict):" in source if b"\n@pulumi.input_type" in source else None


def _modules(tree: Tree, sdk_folder: str | None, package: str) -> dict[str, str]:
    found = [path for path in tree if path.endswith((".py", *COMPILED))]
    if sdk_folder is not None:
        inside = (
            path for path in found if path.startswith(sdk_folder) and path != sdk_folder + UTILITIES_FILE
        )
        return {f"{package}/{path.removeprefix(sdk_folder)}": path for path in inside}
    modules = {}
    for path in found:
        installed = f"package/{path}" if "__init__.py" in tree else path.removeprefix("src/")
        parts = module_name(installed).split(".")
        if all(map(str.isidentifier, parts)) and parts[0] not in _NOT_SHIPPED:
            modules[installed] = path
    return modules


def _read(work: _Work, installed: str) -> tuple[Reading | None, Reading | None]:
    old, new = (
        tree[paths[installed]] if installed in paths else None
        for tree, paths in zip(work.trees, work.paths, strict=True)
    )
    return read_versions(work.file(installed), old, new)
