"""How a module refers to a named type: the prefix in an annotation, and the import that backs it."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from sdkgen.codegen.names import scopes
from sdkgen.codegen.plan.layout import Layout, ModuleNames
from sdkgen.codegen.plan.modules import ModulePath
from sdkgen.codegen.plan.prepare import seen_from_outside
from sdkgen.codegen.plan.usage import NamedRef, mentioned, named_types, result_mentions
from sdkgen.schema.model import EnumRef, ObjectRef, Resource, ResourceRef
from sdkgen.support.graph import components

FileKey = tuple[ModulePath, str]  # a module, and a file's stem in it
INIT, INPUTS, OUTPUTS, ENUMS = "__init__", "_inputs", "outputs", "_enums"
_DEEPEST_IMPORT_CHAIN = 30  # each link takes several of Python's thousand frames


class Home(NamedTuple):
    """Where a named type lives. All the objects of a module share one, as do its enums."""

    kind: type[NamedRef]
    package: str
    module: ModulePath
    token: str = ""  # of a resource


class Reference(NamedTuple):
    prefix: str
    line: str
    loads: FileKey | None = None  # what the import runs in this package


class Imports:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._mended = layout.dialect.mended
        self._homes: dict[NamedRef, Home] = {}
        self._closures: dict[tuple[str, str], frozenset[Home]] = {}
        self._self_contained: dict[ModulePath, bool] = {}
        self._references: dict[tuple[ModulePath, Home, bool], Reference] = {}

    def is_hand_written(self, named: NamedRef) -> bool:
        """An overlay has no generated class, so mended code does not name one."""
        package = self._layout.package
        if not self._mended or named.package:
            return False
        if type(named) is ResourceRef:
            return named.token in package.resources and package.resources[named.token].overlay
        return (package.objects if type(named) is ObjectRef else package.enums)[named.token].overlay

    def home(self, named: NamedRef) -> Home:
        return self._homes.get(named) or self._homes.setdefault(named, self._find_home(named))

    def _find_home(self, named: NamedRef) -> Home:
        layout = self._layout
        # Upstream looks for another package's enum by this package's rules.
        foreign = named.package and (self._mended or not isinstance(named, EnumRef))
        locator = layout.external[named.package] if foreign else layout.locator
        if type(named) is ResourceRef:
            module = () if layout.is_provider(named.token) else locator.module_of(named.token)
            return Home(ResourceRef, named.package, module, named.token)
        return Home(type(named), named.package, locator.module_of(named.token))

    def homes(self, references: Iterable[NamedRef]) -> set[Home]:
        """The homes of all that `references` lead to. Upstream imports them whether it uses them or not."""
        found: set[Home] = set()
        for named in references:
            if type(named) is not ObjectRef:
                found.update(() if self.is_hand_written(named) else [self.home(named)])
            elif not named.package and self._is_self_contained((home := self.home(named)).module):
                found.add(home)
            else:
                found |= self._closures.get((named.package, named.token)) or self._closure(named)
        return found

    def accepted_outputs(self, references: Iterable[NamedRef]) -> set[Home]:
        """The homes of the output classes that keywords of these types accept."""
        layout = self._layout
        if not layout.dialect.outputs_as_inputs or not layout.keywords_take_dicts:
            return set()
        local = (named for named in references if type(named) is ObjectRef and not named.package)
        return {
            self.home(named) for named in local if named.token in layout.home(named.token).classes.outputs
        }

    def _is_self_contained(self, path: ModulePath) -> bool:
        """Whether the module's objects are all generated and mention only each other, as in most modules."""
        if path not in self._self_contained:
            objects, mentions = self._layout.modules[path].module.objects, self._layout.usage.mentions
            tokens = {type_.token for type_ in objects if not type_.overlay}
            self._self_contained[path] = len(tokens) == len(objects) and all(
                type(named) is ObjectRef and not named.package and named.token in tokens
                for token in tokens
                for named in mentions[token]
            )
        return self._self_contained[path]

    def _closure(self, root: ObjectRef) -> frozenset[Home]:
        def children(key: tuple[str, str]) -> list[tuple[str, str]]:
            return [(named.package, named.token) for named in self._mentions(key) if type(named) is ObjectRef]

        closures = self._closures
        for component in components((root.package, root.token), children, closures):
            found: set[Home] = set()
            for key in component:
                itself = ObjectRef(key[1], key[0])
                for named in (itself, *self._mentions(key)):
                    if named is not itself and type(named) is ObjectRef:
                        found.update(closures.get((named.package, named.token), ()))
                    elif not self.is_hand_written(named):
                        found.add(self.home(named))
            closures.update(dict.fromkeys(component, frozenset(found)))
        return closures[root.package, root.token]

    def _mentions(self, key: tuple[str, str]) -> list[NamedRef]:
        package, token = key
        if not package:
            return self._layout.usage.mentions[token]
        properties = self._layout.package.externals[package].objects[token].properties
        return [named for prop in properties for named in named_types(seen_from_outside(prop.type, package))]

    def of_file(
        self, module: ModuleNames, inputs: set[Home], outputs: set[Home], own: Resource | None = None
    ) -> set[Reference]:
        found = {self.reference(module, home, False) for home in inputs}
        found |= {self.reference(module, home, True) for home in outputs}
        if own and (home := self.home(ResourceRef(own.token))) in inputs | outputs:
            itself = self.reference(module, home, False)
            if not self._mended or not itself.prefix:
                found.discard(itself)
        return found

    def reference(self, module: ModuleNames, home: Home, output: bool) -> Reference:
        key = module.path, home, output
        reference = self._references.get(key)
        if reference is None:
            reference = self._upstream_reference(module.path, home, output)
            if self._mended and not home.package and self._would_break(module, home, reference):
                # The path from the top of the package hides nothing, and importing it runs nothing.
                reference = self._from_the_top(module.path, home, output)
            self._references[key] = reference
        return reference

    def _from_the_top(self, here: ModulePath, home: Home, output: bool) -> Reference:
        name = self._layout.locator.import_name
        reference = _absolute(name, home, output)
        if not self._layout.dialect.relocatable:
            return reference
        return reference._replace(
            line=f"from {'.' * (len(here) + 1)}_utilities import root_package as {name}"
        )

    def _upstream_reference(self, here: ModulePath, home: Home, output: bool) -> Reference:
        layout = self._layout
        if home.package:
            return self._external_reference(home, output)
        up = "." * (len(here) + 1)
        if (
            home.kind is ResourceRef
            and layout.is_provider(home.token)
            and not layout.dialect.relative_provider
        ):
            return Reference(f"pulumi_{layout.package.name}.", f"import {layout.locator.default_name}")
        if home.module and home.module != here:
            top, dotted = home.module[0], ".".join(home.module)
            loads: FileKey = (top,), INIT
            if home.kind is EnumRef:
                return Reference(f"{dotted}.", f"from {up} import {top}", loads)
            inner = "outputs." if output and home.kind is ObjectRef else ""
            return Reference(f"_{dotted}.{inner}", f"from {up} import {top} as _{top}", loads)
        dots = "." if home.module == here else up
        if home.kind is ResourceRef:
            file, name = self._resource_import(home, from_below=home.module != here)
            return Reference("", f"from {dots}{file} import {name}", (home.module, file))
        file = ENUMS if home.kind is EnumRef else OUTPUTS if output else INPUTS
        loads = home.module, file
        if home.module != here:
            alias = "_root_" + file.lstrip("_")
            return Reference(alias + ".", f"from {up} import {file} as {alias}", loads)
        if file == OUTPUTS:
            return Reference("outputs.", "from . import outputs", loads)
        return Reference("", f"from .{file} import *", loads)

    def _resource_import(self, home: Home, from_below: bool) -> tuple[str, str]:
        layout = self._layout
        names = layout.modules[home.module]
        name = layout.resource_class(home.token)
        file = layout.upstream_file(home.token)
        if home.token in names.resource_files and (self._mended or not from_below):
            return names.resource_files[home.token], names.classes.resources[home.token].resource
        return file, name

    def _external_reference(self, home: Home, output: bool) -> Reference:
        layout = self._layout
        locator = layout.external[home.package]
        reference = _absolute(locator.import_name if self._mended else locator.default_name, home, output)
        if self._mended:
            return reference
        if home.kind is EnumRef:
            name = layout.locator.name_in_this_namespace(home.package)
            return reference._replace(prefix=_absolute(name, home, output).prefix)
        if layout.is_provider(home.token):
            return reference._replace(prefix=f"pulumi_{home.package}.")
        return reference

    def _would_break(self, module: ModuleNames, home: Home, reference: Reference) -> bool:
        bound = reference.line.rpartition(" ")[2]
        if home.kind is ResourceRef and not reference.prefix:
            hides = bound in scopes.CLASSES or bound in module.classes.outputs.values()
            hides |= home.module != module.path and bound in module.classes.scope
            return hides or reference.loads in self._tangled_files
        if home.module and home.module != module.path:
            # While the package loads, its attribute `typing` is still the standard library's.
            return (
                bound in scopes.FILE_GLOBALS or bound in module.function_names or home.module[0] == "typing"
            )
        return False

    @cached_property
    def graph(self) -> dict[FileKey, list[FileKey]]:
        """What each file imports from this package, in order, as upstream writes it."""
        graph: dict[FileKey, list[FileKey]] = {}
        for path, names in self._layout.modules.items():
            files = {}
            for file, inputs, outputs in self.file_mentions(names):
                references = {self._upstream_reference(path, home, False) for home in self.homes(inputs)}
                references |= {self._upstream_reference(path, home, True) for home in self.homes(outputs)}
                loads = [ref.loads for ref in sorted(references, key=lambda ref: ref.line) if ref.loads]
                files[path, file] = [key for key in loads if key != (path, file)]
            graph |= files
            last = {(path, INPUTS): 1, (path, OUTPUTS): 2}
            graph[path, INIT] = sorted(files, key=lambda key: (last.get(key, 0), key))
        return graph

    def other_packages(self) -> list[str]:
        """The externals whose SDKs some file imports."""
        modules = self._layout.modules.values() if self._layout.external else ()
        files = (file for names in modules for file in self.file_mentions(names))
        homes = self.homes({named for _, inputs, outputs in files for named in (*inputs, *outputs)})
        return sorted({home.package for home in homes if home.package})

    def file_mentions(self, names: ModuleNames) -> Iterator[tuple[str, list[NamedRef], list[NamedRef]]]:
        mentions = self._layout.usage.mentions
        for resource in names.module.resources:
            yield names.resource_files[resource.token], *resource_mentions(resource, self._mended)
        for function in names.module.functions:
            outputs = list(result_mentions(function, self._mended))
            yield names.functions[function.token].file, mentioned(function.inputs), outputs
        if names.input_types:
            yield INPUTS, [named for type_ in names.input_types for named in mentions[type_.token]], []
        if names.output_types:
            yield OUTPUTS, [], [named for type_ in names.output_types for named in mentions[type_.token]]

    @cached_property
    def _tangled_files(self) -> set[FileKey]:
        """Files that lie on a cycle of imports, or head a chain that is too long."""
        graph = self.graph
        depths: dict[FileKey, int] = {}
        tangled: set[FileKey] = set()
        for root in graph:
            for component in components(root, lambda key: graph.get(key, ()), depths):
                below = [depths.get(child, 0) for key in component for child in graph.get(key, ())]
                depth = 1 + max(below, default=0)
                depths.update(dict.fromkeys(component, depth))
                if len(component) > 1 or depth > _DEEPEST_IMPORT_CHAIN:
                    tangled.update(component)
        return tangled


def resource_mentions(resource: Resource, mended: bool) -> tuple[list[NamedRef], list[NamedRef]]:
    """What a resource's file takes in, and what it gives out."""
    inputs = mentioned(resource.inputs + resource.state_inputs)
    outputs = mentioned(resource.outputs)
    for _, method in resource.methods:
        inputs += mentioned(method.inputs)
        outputs += result_mentions(method, mended or method.plain_result)
    return inputs, outputs


def _absolute(import_name: str, home: Home, output: bool) -> Reference:
    parts = [import_name, *home.module, *["outputs"] * (output and home.kind is ObjectRef)]
    return Reference(".".join(parts) + ".", f"import {import_name}")
