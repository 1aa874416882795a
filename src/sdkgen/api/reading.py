"""Reads the surfaces of two trees, each file that they share only once."""

from typing import NamedTuple

from sdkgen.api.exports import Source, add_exports
from sdkgen.api.generated import ModuleReader
from sdkgen.api.results import NotCompared
from sdkgen.api.surface import Declaration, Surface
from sdkgen.parallel import parallel_map
from sdkgen.scan.detect import UTILITIES_FILE, detect, package_folder
from sdkgen.scan.distribution import read_distribution
from sdkgen.scan.handwritten import Namespace, read_namespace
from sdkgen.scan.modules import scan_module
from sdkgen.scan.utilities import HEADER
from sdkgen.tree import Tree

_BYTES_WORTH_WORKERS = 4 << 20
_COMPILED = (".so", ".pyd")
_NOT_SHIPPED = frozenset({"setup", "noxfile", "docs", "doc", "examples", "benchmarks", "scripts", "tools"})


class _Side(NamedTuple):
    tree: Tree
    package: str  # of a Pulumi SDK, else empty
    paths: dict[str, str]  # by the path that the file has once installed


class _Reading(NamedTuple):
    declarations: list[Declaration]
    namespace: Namespace | None = None  # of hand-written code
    unread: tuple[str, ...] = ()  # declarations that may be incomplete, or `*`
    reason: str = ""


def read_surfaces(old: Tree, new: Tree, jobs: int | None) -> tuple[Surface, Surface, list[NotCompared]]:
    surfaces = _empty_surface(old), _empty_surface(new)
    # Under one name, the declarations of a renamed package still pair up.
    package = surfaces[1].package or surfaces[0].package
    sides = _side(old, package), _side(new, package)
    sizes = {name: side.tree.size_hint(path) for side in sides for name, path in side.paths.items()}
    tasks = sorted(sizes, key=lambda name: (-sizes[name], name))
    jobs = jobs if sum(sizes.values()) > _BYTES_WORTH_WORKERS else 1
    results = parallel_map(_read_pair, sides, tasks, jobs=jobs, label="Reading")
    readings = dict(sorted(zip(tasks, results, strict=True)))
    not_compared: dict[str, NotCompared] = {}
    for index, (side, surface) in enumerate(zip(sides, surfaces, strict=True)):
        handwritten = {}
        for name, pair in readings.items():
            if not (reading := pair[index]):
                continue
            surface.declarations.update((found.name, found) for found in reading.declarations)
            if reading.namespace:
                handwritten[_module_name(name)] = Source(side.paths[name], reading.namespace)
            if reading.reason and pair[0] is not pair[1]:
                not_compared[name] = NotCompared(side.paths[name], reading.reason)
            surface.opaque.update(reading.unread)
        add_exports(surface, handwritten)
    _leave_out_unread(surfaces, sides, readings)
    return *surfaces, list(not_compared.values())


def _leave_out_unread(
    surfaces: tuple[Surface, Surface],
    sides: tuple[_Side, _Side],
    readings: dict[str, tuple[_Reading | None, _Reading | None]],
) -> None:
    """What a file declares on one side must not seem gone because the other side could not be read."""
    for index in (0, 1):
        files = {
            sides[1 - index].paths.get(name)
            for name, pair in readings.items()
            if (reading := pair[index]) and reading.reason and not reading.unread
        }
        if files:
            declared = surfaces[1 - index].declarations.values()
            surfaces[index].opaque.update(found.name for found in declared if found.file in files)


def _empty_surface(tree: Tree) -> Surface:
    if detected := detect(tree):
        return Surface(detected.package, detected.distribution)
    return Surface("", read_distribution(tree))


def _side(tree: Tree, package: str) -> _Side:
    modules = [path for path in tree if path.endswith((".py", *_COMPILED))]
    if package and (folder := package_folder(tree)) is not None:
        inside = (path for path in modules if path.startswith(folder) and path != folder + UTILITIES_FILE)
        return _Side(tree, package, {f"{package}/{path[len(folder) :]}": path for path in inside})
    paths = {}
    for path in modules:
        installed = f"package/{path}" if "__init__.py" in tree else path.removeprefix("src/")
        parts = _module_name(installed).split(".")
        if all(map(str.isidentifier, parts)) and parts[0] not in _NOT_SHIPPED:
            paths[installed] = path
    return _Side(tree, "", paths)


def _module_name(installed: str) -> str:
    folder, _, file = installed.rpartition("/")
    return f"{folder}/{file.partition('.')[0]}".strip("/").removesuffix("/__init__").replace("/", ".")


def _read_pair(sides: tuple[_Side, _Side], name: str) -> tuple[_Reading | None, _Reading | None]:
    """One object for both sides if the file is the same, and likewise for each declaration."""
    old_source, new_source = (side.tree[side.paths[name]] if name in side.paths else None for side in sides)
    old = None if old_source is None else _read(sides[0], name, old_source)
    if new_source == old_source:
        return old, old
    new = None if new_source is None else _read(sides[1], name, new_source)
    if old and new:
        known = {found.name: found for found in old.declarations}
        new.declarations[:] = [
            known[found.name] if known.get(found.name) == found else found for found in new.declarations
        ]
    return old, new


def _read(side: _Side, name: str, source: bytes) -> _Reading:
    module = _module_name(name)
    if name.endswith(_COMPILED):
        return _Reading([], unread=(f"{module}.*",), reason="it is compiled")
    source = source.removeprefix(b"\xef\xbb\xbf")
    if not side.package or not HEADER.match(source[:400].replace(b"\r\n", b"\n")):
        return _read_handwritten(name, source)
    scanned = scan_module(source)
    folder = name.rpartition("/")[0].replace("/", ".")
    declarations = list(ModuleReader(scanned, side.paths[name], side.package, folder).declarations())
    if not scanned.unread:
        return _Reading(declarations)
    if not any(found.token or found.members and not scanned.resources for found in declarations):
        return _read_handwritten(name, source)  # an overlay can carry the generator's header
    return _read_edited(name, source, declarations, {unread.block: unread.line for unread in scanned.unread})


def _read_edited(
    name: str, source: bytes, declarations: list[Declaration], unread: dict[str, str]
) -> _Reading:
    """A generated module with lines of another shape. A function or class added to it is hand-written."""
    reading = _read_handwritten(name, source)
    if not reading.namespace:
        return reading
    declared = {found.short_name for found in declarations}
    definitions = reading.namespace.definitions
    added = {block: definitions[block] for block in unread if block in definitions and block not in declared}
    doubtful = [block for block in unread if block and block not in added]
    # The args, state and result classes of a file are parts of its one resource or function.
    lost = {
        found.name for found in declarations if found.short_name in doubtful or (doubtful and found.token)
    }
    reason = (
        f"`{doubtful[0]}` has a line that no generator writes: {unread[doubtful[0]][:80]}" if doubtful else ""
    )
    kept = [found for found in declarations if found.name not in lost]
    return _Reading(kept, Namespace(added), tuple(lost), reason)


def _read_handwritten(name: str, source: bytes) -> _Reading:
    try:
        return _Reading([], read_namespace(source, _module_name(name), name.endswith("/__init__.py")))
    except SyntaxError as error:
        return _Reading(
            [], reason=f"it does not parse: {error.msg}" + (f" (line {error.lineno})" if error.lineno else "")
        )
