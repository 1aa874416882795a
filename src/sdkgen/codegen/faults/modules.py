"""Faults between the files and classes of a module, and in what they import."""

from collections.abc import Iterator

from sdkgen.codegen.context import ModuleContext
from sdkgen.codegen.faults.fault import Fault, Harm
from sdkgen.codegen.names import scopes
from sdkgen.codegen.plan.layout import Layout, ModuleNames
from sdkgen.codegen.spelling.imports import ENUMS, INIT, INPUTS, OUTPUTS, FileKey, Home, Imports
from sdkgen.codegen.views.exports import exports
from sdkgen.tree import Tree


def stem_of(layout: Layout, file: FileKey) -> str:
    return "/".join([layout.locator.import_name, *file[0], file[1]])


def collisions(layout: Layout, mended: Layout, tree: Tree) -> Iterator[Fault]:
    """Wherever the mended layout has to choose another name."""
    for module in layout.modules.values():
        for file, name, safe in _names(module, mended):
            if name != safe:
                harm = (
                    Harm.FAILS_TO_IMPORT
                    if _breaks_import(layout, module, name, tree)
                    else Harm.MAY_NOT_COMPILE
                )
                yield Fault((module.path, file), f"the name {name!r} is repeated, reserved or invalid", harm)


def _names(module: ModuleNames, mended: Layout) -> Iterator[tuple[str, str, str]]:
    """Each name's file, the name, and its mended form."""
    classes = module.classes
    for token, file in module.resource_files.items():
        other = mended.home(token)
        yield INIT, file, other.resource_files[token]
        yield file, classes.resources[token].resource, other.classes.resources[token].resource
        yield file, classes.resources[token].args, other.classes.resources[token].args
    for token, names in module.functions.items():
        other = mended.home(token)
        yield names.file, names.plain, other.functions[token].plain
        yield names.file, names.output, other.functions[token].output
        if token in classes.results:
            yield names.file, classes.results[token][0], other.classes.results[token][0]
    for key, name in classes.inputs.items():
        yield INPUTS, name, mended.home(key[0]).classes.inputs.get(key, name)
    for token, name in classes.outputs.items():
        yield OUTPUTS, name, mended.home(token).classes.outputs[token]
    for token, name in classes.enums.items():
        yield ENUMS, name, mended.home(token).classes.enums[token]
    for type_ in module.module.objects[:1] + module.module.enums[:1]:
        yield INIT, ".".join(module.path), ".".join(mended.locator.module_of(type_.token))


def _breaks_import(layout: Layout, module: ModuleNames, name: str, tree: Tree) -> bool:
    if (
        name in scopes.MODULE_FILES
        or name in ("typing", "Enum", "TypedDict")
        or name in module.module.submodules
    ):
        return True
    if name not in scopes.CLASSES or name in module.classes.outputs.values():  # a dict can be subscripted
        return False
    folder = stem_of(layout, (module.path, ""))
    sources = (tree[path] for path in tree if path.startswith(folder) and "/" not in path[len(folder) :])
    return any(
        f"{name}[".encode() in source and (b" import *\n" in source or f"\nclass {name}:".encode() in source)
        for source in sources
    )


def foreign_references(layout: Layout, imports: Imports, mended: Imports) -> Iterator[Fault]:
    """References to a package by a name that it does not have."""
    for module in layout.modules.values():
        for file, inputs, outputs in imports.file_mentions(module):
            key = module.path, file
            for home in imports.homes(inputs + outputs):
                line = imports.reference(module, home, False).line
                if line.startswith("import ") and line != f"import {_import_name(layout, home)}":
                    # What another package is installed as is not ours to know; our own name is.
                    harm = Harm.MISBEHAVES if home.package else Harm.FAILS_TO_IMPORT
                    yield Fault(key, f"`{line}` misses that package's `packageName`", harm)
            for named in {named for named in inputs + outputs if named.package}:
                prefix, right = (
                    each.reference(module, each.home(named), False).prefix for each in (imports, mended)
                )
                if prefix != right:
                    yield Fault(key, f"an annotation looks for {named.token!r} in `{prefix[:-1]}`")


def _import_name(layout: Layout, home: Home) -> str:
    return (layout.external[home.package] if home.package else layout.locator).import_name


class ImportRun:
    """Follows imports as Python would, from the top of the package and then from each module."""

    def __init__(self, layout: Layout, imports: Imports, tree: Tree) -> None:
        self._layout = layout
        self._imports = imports
        self._tree = tree
        self._started: set[FileKey] = set()
        self._resource_files = {
            (path, file) for path, module in layout.modules.items() for file in module.resource_files.values()
        }
        self.faults = list(self._run(((), INIT)))
        self.loaded_with_package = set(self._started)
        for path, module in layout.modules.items():
            if module.module.exists and (path, INIT) not in self._started:
                self.faults += self._run((path, INIT))

    def _run(self, start: FileKey) -> Iterator[Fault]:
        self._started.add(start)
        running = {start: iter(self._imported_by(start))}
        while running:
            file = next(reversed(running))
            target = next(running[file], None)
            if target is None:
                del running[file]
            elif f"{stem_of(self._layout, target)}.py" not in self._tree:
                yield Fault(file, f"it imports {target[1]!r}, which does not exist", Harm.FAILS_TO_IMPORT)
            elif target in running and target in self._resource_files and file[1] != INIT:
                yield Fault(file, f"it and {target[1]!r} import each other", Harm.FAILS_TO_IMPORT)
            elif target in running and target[1] == INPUTS and target[0] == file[0]:
                yield Fault(file, "it imports `_inputs` before that is complete, so its annotations fail")
            elif target not in self._started:
                self._started.add(target)
                running[target] = iter(self._imported_by(target))

    def _imported_by(self, file: FileKey) -> list[FileKey]:
        path, stem = file
        if stem != INIT:
            return self._imports.graph.get(file, [])
        module = self._layout.modules[path]
        if module.module.has_config:
            return [(path, "vars")]
        view = exports(ModuleContext(self._layout, self._imports, module))
        return [
            (path, name) for name in view.files + [INPUTS] * view.has_inputs + [OUTPUTS] * view.has_outputs
        ]
