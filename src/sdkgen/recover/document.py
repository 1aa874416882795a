"""Assembles the schema document."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from sdkgen.codegen.names.upstream import title, token_name
from sdkgen.dialects import Dialect
from sdkgen.recover.definitions import Definitions
from sdkgen.recover.discriminators import restore_discriminators
from sdkgen.recover.externals import GUESSED_KEY, Externals
from sdkgen.recover.header import header, package_name
from sdkgen.recover.hidden import FileUses, ReachedTypes, TypeGraph
from sdkgen.recover.inventory import Inventory, ScannedFunction, ScannedResource, loosely
from sdkgen.recover.names import PROVIDER_REFERENCE, Names
from sdkgen.recover.object_types import ObjectTypes
from sdkgen.recover.properties import PropertySpecs
from sdkgen.recover.self_references import restore_self_references
from sdkgen.recover.texts import Texts
from sdkgen.recover.tokens import PLAIN_FORMAT, Tokens, lower_first
from sdkgen.recover.type_specs import Spec, as_union, leaf_of, local_reference
from sdkgen.schema.scopes import Resolver
from sdkgen.schema.tokens import PROVIDER_PREFIX
from sdkgen.sdk.shape import CONFIG, UTILITIES_FILE
from sdkgen.sdk.utilities import foreign_secrets
from sdkgen.tree import Tree

_UNRECORDED = "UnrecordedUses"
_UNRECORDED_NOTE = (
    "Not part of the provider. It stands for uses of types that the Python SDK does not record."
)


class Recovered(NamedTuple):
    document: Spec
    externals: Externals
    met_disagreement: bool  # between two classes of one type


def recover(
    tree: Tree,
    inventory: Inventory,
    dialect: Dialect,
    resolve: Resolver | None,
    *,
    trust_outputs: bool = False,
    verbatim: bool = False,
) -> Recovered:
    """A schema from which `dialect` should generate the SDK again. `verbatim`: nobody will read it."""
    return _Assembly(inventory, dialect, resolve, trust_outputs, verbatim).finish(tree)


class _Assembly:
    def __init__(
        self, inventory: Inventory, dialect: Dialect, resolve: Resolver | None, trust: bool, verbatim: bool
    ) -> None:
        detected = inventory.detected
        providers = [
            file.resource for file in inventory.folders[""].resources if file.resource.kind == "provider"
        ]
        self._inventory, self._dialect = inventory, dialect
        self._name = package_name(detected, providers[0] if providers else None)
        self._tokens = Tokens.of(self._name, inventory, dialect)
        self._objects = ObjectTypes(inventory, self._tokens.bridged)
        self._externals = Externals(resolve, detected.distribution.requirements, inventory.foreign_signs)
        self._names = Names(inventory, self._tokens, self._objects, self._externals, dialect)
        texts = Texts(dialect, self._objects.compatibility == "tfbridge20", verbatim)
        self._properties = PropertySpecs(self._names.reference, texts)
        self._definitions = Definitions(self._properties, texts, trust)
        self._types: Spec = {}
        self._resources: Spec = {}
        self._functions: Spec = {}
        self._provider: Spec = {}
        self._sites: list[FileUses] = []

    def finish(self, tree: Tree) -> Recovered:
        inventory, definitions = self._inventory, self._definitions
        self._types = {token: definitions.enum(enum) for token, enum in self._names.enums.values()}
        self._types |= {type_.token: definitions.object_type(type_) for type_ in self._objects.all}
        for folder, resource_file in inventory.resources():
            self._add_resource(folder, resource_file)
        for folder, function_file in inventory.functions():
            self._add_function(folder, function_file)
        variables = self._config()
        for reference, spec in self._names.missing.items():
            _, section, token = reference.split("/", 2)
            (self._types if section == "types" else self._resources)[token] = spec
        self._account_for_hidden_uses(variables)
        restore_discriminators(
            self._objects.all, [self._types, self._provider, self._resources, self._functions]
        )

        document, python = header(
            self._name, tree, inventory.detected, self._dialect, "dicts" in inventory.signs
        )
        python |= {
            "compatibility": self._objects.compatibility,
            "liftSingleValueMethodReturns": definitions.lifts_results,
            "moduleNameOverrides": self._tokens.overrides,
        }
        if self._tokens.module_format != PLAIN_FORMAT:
            document["meta"]["moduleFormat"] = self._tokens.module_format
        document |= {
            GUESSED_KEY: sorted(self._externals.stand_ins),
            "foreignSecrets": foreign_secrets(tree.get(inventory.detected.folder + UTILITIES_FILE, b"")),
            "allowedPackageNames": sorted(self._tokens.owners),
            "language": {"python": {key: value for key, value in sorted(python.items()) if value}},
            "config": {"variables": variables} if variables else {},
            "types": dict(sorted(self._types.items())),
            "provider": self._provider,
            "resources": dict(sorted(self._resources.items())),
            "functions": dict(sorted(self._functions.items())),
        }
        if {"dicts", "keywords without dicts"} <= inventory.signs and not self._dialect.dicts_by_default:
            del document["language"]  # only without it did upstream leave TypedDicts out of the keywords
        document = {key: value for key, value in document.items() if value}
        return Recovered(document, self._externals, definitions.met_disagreement)

    def _add_resource(self, folder: str, file: ScannedResource) -> None:
        if file.resource.kind == "provider":
            token, itself = PROVIDER_PREFIX + self._name, PROVIDER_REFERENCE
            spec = self._provider = self._definitions.resource(folder, file, title(self._name))
        else:
            token = self._names.resources[folder, file.resource.name]
            itself = local_reference("resources", token)
            spec = self._resources[token] = self._definitions.resource(folder, file, token_name(token))
        if file.self_references:
            members = [*file.resource.outputs, *(m for found in file.module.classes for m in found.members)]
            wire_names = {member.name: member.wire_name for member in members}
            restore_self_references(spec, token, file.resource, file.self_references, wire_names)
        if paths := file.resource.replace_on_changes:
            outputs = spec.get("properties", {})
            longest_name = max([self._longest_name_in_types, *map(len, outputs)])
            for path in paths:
                self._mark_replacing(outputs, path, longest_name)
        inputs = [spec.get("inputProperties", {}), spec.get("stateInputs", {}).get("properties", {})]
        site = FileUses("resource", folder, file.module.imports, inputs, [spec.get("properties", {})], [], [])
        for name, (method_token, method) in self._definitions.methods(folder, file, token, itself).items():
            spec.setdefault("methods", {})[name] = method_token
            self._functions[method_token] = method
            parameters, result = method["inputs"]["properties"], method.get("outputs", {})
            site.parameters.append({key: value for key, value in parameters.items() if key != "__self__"})
            site.results.append(result.get("properties", {"res": result}))
        self._sites.append(site)

    @cached_property
    def _longest_name_in_types(self) -> int:
        return max(
            (len(name) for spec in self._types.values() for name in spec.get("properties", ())), default=0
        )

    def _mark_replacing(self, properties: Spec, path: str, longest_name: int) -> None:
        """Follows a path such as `rules[*].ports`. A property's own name may hold a dot."""
        while True:
            head = path[: longest_name + len("[*]")]
            ends = [step.start() for step in re.finditer(r"\[\*\]|\.|$", head)]
            name = next((path[:end] for end in reversed(ends) if path[:end] in properties), "")
            rest = path[len(name) :].removeprefix("[*]").removeprefix(".*") if name else ""
            if not rest:
                properties.get(name, {})["replaceOnChanges"] = True
                return
            token = leaf_of(properties[name]).get("$ref", "").removeprefix("#/types/")
            properties, path = self._types.get(token, {}).get("properties", {}), rest[1:]

    def _add_function(self, folder: str, file: ScannedFunction) -> None:
        function = file.function
        token = function.token
        if token in self._functions or not self._tokens.accept(token, folder, function.name):
            token = self._names.made_up(folder, lower_first("".join(map(title, function.name.split("_")))))
        spec = self._functions[token] = self._definitions.function(folder, file)
        outputs = spec.get("outputs", {})
        if file.result and loosely(file.result.name) != loosely(function.name + "result"):
            # Only a reference to a type names the result class after anything but the function.
            type_token = self._names.unused_type_token(folder, file.result.name)
            self._types[type_token] = outputs
            spec["outputs"] = {"$ref": local_reference("types", type_token)}
        groups = (
            [spec.get("inputs", {}).get("properties", {})],
            [outputs.get("properties", {"result": outputs})],
        )
        self._sites.append(FileUses("function", folder, file.module.imports, [], [], *groups))

    def _config(self) -> Spec:
        """A variable that is no number or boolean is read as a string. Its name may give away more."""
        config = self._inventory.config
        variables: Spec = self._properties.of(config.config, CONFIG, "output").get("properties", {})
        classes = {t.name: t.token for t in self._objects.all if t.folder == CONFIG and t.output}
        for name, spec in variables.items():
            if title(name) in classes and spec.get("type") == "string" and "default" not in spec:
                del spec["type"]
                spec["$ref"] = local_reference("types", classes[title(name)])
        self._sites.append(FileUses("config", CONFIG, config.imports, [], [variables], [], []))
        return variables

    def _account_for_hidden_uses(self, variables: Spec) -> None:
        types = {local_reference("types", t.token): (t, self._types[t.token]) for t in self._objects.all}
        graph = TypeGraph(types, self._names.targets, bool(self._objects.compatibility), self._dialect)
        given: dict[str, list[Spec]] = {}
        for type_, spec in types.values():
            if type_.output:
                given.setdefault(type_.folder, []).append(spec.get("properties", {}))
        for path, folder in self._inventory.folders.items():
            graph.explain_imports(
                FileUses("types", path, folder.outputs.imports, [], given.get(path, []), [], [])
            )
        for site in self._sites:
            graph.explain_imports(site)
        strings = [name for name, spec in variables.items() if spec.get("type") == "string"]
        unreached = graph.unreached(graph.reach(self._sites), bool(strings))
        if unreached.config:
            members = ({"$ref": reference} for reference in sorted(unreached.config))
            variables[strings[0]] = as_union(variables[strings[0]], *members)
        self._add_overlays(unreached)

    def _add_overlays(self, unreached: ReachedTypes) -> None:
        def properties(references: Iterable[str]) -> Spec:
            return {f"use{n}": {"$ref": reference} for n, reference in enumerate(sorted(references), 1)}

        overlay = {"description": _UNRECORDED_NOTE, "isOverlay": True}
        if unreached.wrapped or unreached.resources:
            uses = {
                "inputProperties": properties(unreached.wrapped),
                "properties": properties(unreached.resources),
            }
            self._resources[self._names.made_up("", _UNRECORDED)] = overlay | uses
        if unreached.bare or unreached.results:
            uses = {"inputs": properties(unreached.bare), "outputs": properties(unreached.results)}
            uses = {key: {"type": "object", "properties": value} for key, value in uses.items() if value}
            self._functions[self._names.made_up("", "get" + _UNRECORDED)] = overlay | uses
        for path, folder in self._inventory.folders.items():
            classes = folder.inputs.classes or folder.outputs.classes or folder.enums
            is_empty = not (classes or folder.resources or folder.functions or folder.has_children)
            if path and is_empty and not (path == CONFIG and self._inventory.config.config):
                self._resources[self._names.made_up(path, _UNRECORDED)] = overlay
