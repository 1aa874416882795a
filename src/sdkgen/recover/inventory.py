"""Scans an SDK and sorts its declarations by folder, leaving out what the package does not wire in."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from sdkgen.dialects import dialect_for
from sdkgen.recover.effects import ModuleEffect, effects_of
from sdkgen.recover.self_references import find_self_references
from sdkgen.sdk import shape
from sdkgen.sdk.config import read_config_stub
from sdkgen.sdk.declarations import Declarations, Enum, ObjectClass, SdkFunction, SdkMember, SdkResource
from sdkgen.sdk.detect import Detected, Evidence, rare_markers
from sdkgen.sdk.files import ModuleFile
from sdkgen.sdk.modules import scan_module
from sdkgen.sdk.signs import ForeignSign, Sign, foreign_signs_in, signs_in
from sdkgen.sdk.type_names import INPUTS_IMPORT, OUTPUTS_IMPORT, TypeImport, imported_package, type_import
from sdkgen.support.parallel import parallel_map
from sdkgen.tree import Tree

WORTH_WORKERS = 4_000_000  # bytes of source

_SOME_DEFAULT: dict[str, int] = {"bool": False, "int": 0, "float": 0}


class ScannedFile(Struct):
    module: Declarations
    evidence: list[Evidence] = []
    signs: set[Sign] = set()
    self_references: set[str] = set()
    foreign_signs: set[ForeignSign] = set()
    effects: set[ModuleEffect] = set()


class ScannedResource(NamedTuple):
    stem: str
    resource: SdkResource
    module: Declarations
    registered_token: str
    self_references: set[str]

    def object_class(self, name: str) -> ObjectClass | None:
        return next((found for found in self.module.classes if found.name == name), None)


class ScannedFunction(NamedTuple):
    stem: str
    function: SdkFunction
    module: Declarations

    @property
    def result(self) -> ObjectClass | None:
        return next(
            (found for found in self.module.classes if found.name == self.function.result_class), None
        )


class Subpackage(Struct):
    """One Python package of the SDK, which may be the root."""

    path: str  # "" for the root, else such as "net/v1"
    inputs: Declarations = msgspec.field(default_factory=Declarations)
    outputs: Declarations = msgspec.field(default_factory=Declarations)
    enums: list[Enum] = []
    resources: list[ScannedResource] = []
    functions: list[ScannedFunction] = []
    has_children: bool = False


class Inventory(Struct):
    detected: Detected
    folders: dict[str, Subpackage] = {}
    config: Declarations = msgspec.field(default_factory=Declarations)
    overlays: list[str] = []  # exported, but of no generated shape; by path within the package
    evidence: list[Evidence] = []
    signs: set[Sign] = set()  # of the schema's Python options
    foreign_signs: set[ForeignSign] = set()
    effects: dict[ModuleEffect, list[str]] = {}  # with the paths in the tree of the modules that have each

    def resources(self) -> Iterator[tuple[str, ScannedResource]]:
        return ((folder.path, file) for folder in self.folders.values() for file in folder.resources)

    def functions(self) -> Iterator[tuple[str, ScannedFunction]]:
        return ((folder.path, file) for folder in self.folders.values() for file in folder.functions)


def take_inventory(tree: Tree, detected: Detected, jobs: int | None = None) -> Inventory:
    files = _scan_files(tree, detected, jobs)
    inventory = Inventory(detected)
    registered: dict[str, dict[str, str]] = {}
    for entry in files[shape.INIT_FILE].module.registrations if shape.INIT_FILE in files else ():
        registered.setdefault(entry.folder, {})[entry.name] = entry.token
    pending = [""]
    while pending:
        path = pending.pop()
        prefix = path + "/" if path else ""
        folder = inventory.folders[path] = Subpackage(path)
        if path == shape.CONFIG and shape.CONFIG_FILE in files:
            inventory.config = files[shape.CONFIG_FILE].module
            if inventory.config.unread:
                stub = tree.get(detected.folder + shape.CONFIG_STUB_FILE, b"")
                inventory.config.config = _completed(inventory.config.config, read_config_stub(stub))
                inventory.config.imports = scan_module(stub).imports
        index = _index_of(prefix, files)
        _fill(folder, prefix, index, files, registered.get(path, {}), inventory.overlays)
        children = [prefix + child for child in index.children]
        folder.has_children = bool(children)
        pending += [child for child in reversed(children) if f"{child}/{shape.INIT_FILE}" in files]
    for path, file in files.items():
        for effect in file.effects:
            inventory.effects.setdefault(effect, []).append(detected.folder + path)
        inventory.evidence += file.evidence
        inventory.foreign_signs |= file.foreign_signs
        inventory.signs |= file.signs
    return inventory


def _completed(variables: list[SdkMember], stub: list[SdkMember]) -> list[SdkMember]:
    """What an edit has cost `vars.py` is taken from the stub, which would otherwise be reported with it."""
    known = {name: variable for variable in variables for name in (variable.name, variable.wire_name)}
    completed = []
    for declared in stub:
        variable = replace(known.get(declared.name, declared), description=declared.description)
        if variable.default is None and not declared.type.optional:
            variable = replace(variable, default=_SOME_DEFAULT.get(declared.type.kind, ""))
        completed.append(variable)
    return completed or variables


def _index_of(prefix: str, files: dict[str, ScannedFile]) -> Declarations:
    """What a folder's `__init__.py` exports. Upstream's in `config` exports nothing: there, use counts."""
    index = files[prefix + shape.INIT_FILE].module if prefix + shape.INIT_FILE in files else None
    has_settings = f"{prefix}{shape.CONFIG_VARIABLES}.py" in files
    if index and (index.exports or index.children or index.imports or not has_settings):
        return index
    below = [path.removeprefix(prefix) for path in files if path.startswith(prefix)]
    stems = [path.removesuffix(".py") for path in below if "/" not in path]
    lines = {line for file in files.values() for line in file.module.imports}
    is_imported = any(type_import(line, "") == TypeImport("subpackage", shape.CONFIG) for line in lines)
    users = (path for path in below if path not in (shape.INPUTS_FILE, shape.OUTPUTS_FILE))
    own_lines = [line for path in users for line in files[prefix + path].module.imports]
    return Declarations(
        imports=[INPUTS_IMPORT, OUTPUTS_IMPORT] if is_imported or not index else own_lines,
        exports=[stem for stem in stems if _declares_entry(files[f"{prefix}{stem}.py"].module)],
        children=[path.partition("/")[0] for path in below if path.partition("/")[2] == shape.INIT_FILE],
    )


def _declares_entry(module: Declarations) -> bool:
    return bool(module.resources or module.functions or module.enums)


def _fill(
    folder: Subpackage,
    prefix: str,
    index: Declarations,
    files: dict[str, ScannedFile],
    registered: dict[str, str],
    overlays: list[str],
) -> None:
    if INPUTS_IMPORT in index.imports and prefix + shape.INPUTS_FILE in files:
        folder.inputs = files[prefix + shape.INPUTS_FILE].module
    if OUTPUTS_IMPORT in index.imports and prefix + shape.OUTPUTS_FILE in files:
        folder.outputs = files[prefix + shape.OUTPUTS_FILE].module
    unplaced = dict(registered)
    by_stem = {loosely(name): name for name in registered}
    for stem in dict.fromkeys(index.exports):
        path = f"{prefix}{stem}.py"
        scanned = files.get(path) or ScannedFile(Declarations())
        module = scanned.module
        resource = module.resources[0] if module.resources else None
        name = resource.name if resource and resource.name in unplaced else by_stem.get(loosely(stem), "")
        if stem == shape.PROVIDER and not prefix and (not resource or resource.kind == "provider"):
            resource = resource or _stand_in(shape.PROVIDER_CLASS)
        elif name in unplaced and (resource or not module.functions):
            resource = resource or _stand_in(name)
        elif module.unread or registered:  # only an extension has resources that it does not register
            resource = None
        if stem == shape.ENUMS:
            folder.enums = module.enums
        elif resource:
            token = unplaced.pop(name, "")
            folder.resources.append(ScannedResource(stem, resource, module, token, scanned.self_references))
        elif function := next((f for f in module.functions if loosely(f.name) == loosely(stem)), None):
            folder.functions.append(ScannedFunction(stem, function, module))
        elif path in files and path != shape.CONFIG_FILE:
            overlays.append(path)


@cache
def loosely(name: str) -> str:
    """The same for a class or function and for its file, however the file is spelled."""
    return (name if name.isalnum() else "".join(filter(str.isalnum, name))).lower()


def _stand_in(name: str) -> SdkResource:
    """For a file that is missing or past reading, so that it alone is reported and not those that name it."""
    return SdkResource(name, "provider" if name == shape.PROVIDER_CLASS else "custom", "")


def _scan_files(tree: Tree, detected: Detected, jobs: int | None) -> dict[str, ScannedFile]:
    folder = detected.folder
    paths = [
        path
        for path in tree
        if path.startswith(folder) and path.endswith(".py") and path != folder + shape.UTILITIES_FILE
    ]
    paths.sort(key=tree.size_hint, reverse=True)
    if sum(map(tree.size_hint, paths)) < WORTH_WORKERS:
        jobs = 1
    shared = tree, len(detected.releases) > 1, not dialect_for(detected.releases[0]).dicts_by_default
    decode = msgspec.msgpack.Decoder(ScannedFile).decode
    packed = parallel_map(_scan_packed, shared, paths, jobs=jobs, label="Reading")
    return {path.removeprefix(folder): decode(file) for path, file in sorted(zip(paths, packed, strict=True))}


def _scan_packed(shared: tuple[Tree, bool, bool], path: str) -> bytes:
    """MessagePack crosses between processes several times faster than a pickle."""
    tree, wants_evidence, has_old_keywords = shared
    file = ModuleFile(tree, path)
    source, module = file.source, file.declarations
    scanned = ScannedFile(
        module,
        list(rare_markers(source)) if wants_evidence else [],
        signs_in(path, source, look_at_keywords=has_old_keywords),
        find_self_references(module, source),
        foreign_signs_in(path, source) if any(map(imported_package, module.imports)) else set(),
        effects_of(module),
    )
    return msgspec.msgpack.encode(scanned)
