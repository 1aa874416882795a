"""Accounts for types that Python does not show a use of.

As an output, a union is annotated `Any` or as a primitive. Its members still get classes, and still get
imported. So the schema needs some use of them that prints the same: another member of a union where a file's
imports ask for one, and otherwise a property of an overlay, which has no file.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Literal, NamedTuple, TypeAlias

from sdkgen.dialects import Dialect
from sdkgen.recover.names import Referent
from sdkgen.recover.object_types import JoinedType
from sdkgen.recover.type_specs import ANY, PRIMITIVES, Spec, as_union, leaf_of, references_in, with_leaf
from sdkgen.sdk.type_names import TypeImport, type_import
from sdkgen.support.graph import reachable

Reader: TypeAlias = Literal["resource", "function", "config", "types"]


class FileUses(NamedTuple):
    """One generated file: its imports, and the `properties` of what it takes and gives."""

    reader: Reader
    folder: str
    imports: list[str]
    inputs: list[Spec]  # of a resource
    outputs: list[Spec]  # of a resource, the configuration, or the classes of an `outputs.py`
    parameters: list[Spec]  # of a function or of methods
    results: list[Spec]


class ReachedTypes(NamedTuple):
    """The `$ref`s that each kind of root leads to."""

    wrapped: set[str]
    bare: set[str]
    resources: set[str]
    results: set[str]
    config: set[str]


class TypeGraph:
    def __init__(
        self,
        types: dict[str, tuple[JoinedType, Spec]],
        targets: dict[str, Referent],
        compatible: bool,
        dialect: Dialect,
    ) -> None:
        """`types` are by `$ref`, each with its entry in the schema."""
        self._types = types
        self._targets = targets
        self._compatible = compatible
        self._keywords_name_outputs = dialect.outputs_as_inputs
        self._edges = {ref: self._references(spec.get("properties", {})) for ref, (_, spec) in types.items()}
        self._by_folder: dict[str, list[str]] = {}
        for reference, target in targets.items():
            self._by_folder.setdefault(target.folder, []).append(reference)
        self._providers: dict[tuple[TypeImport, str], list[str]] = {}
        self._chosen: dict[tuple[TypeImport, str, Reader, frozenset[TypeImport]], str | None] = {}

    def _references(self, *groups: Spec) -> list[str]:
        specs: list[Spec] = []
        for properties in groups:
            specs += properties.values()
        return list(filter(self._targets.__contains__, references_in(specs)))

    def closure(self, references: Iterable[str]) -> set[str]:
        return reachable(references, lambda reference: self._edges.get(reference, ()))

    def explain_imports(self, site: FileUses) -> None:
        """Adds members to output unions until the file would have all the imports that it has."""
        imports = (type_import(line, site.folder) for line in site.imports)
        observed = frozenset(found for found in imports if found and found.kind != "inputs")
        missing = set(observed)
        if site.reader == "types":
            missing.discard(TypeImport("enums", site.folder))  # these files import the enums anyway
        for groups, as_output in (
            (site.outputs + site.results, True),
            (site.inputs + site.parameters, False),
        ):
            self._strike_off(missing, self._references(*groups) if missing else [], site.folder, as_output)
        if missing and self._keywords_name_outputs:
            accepted = self._types.keys() & self._references(*site.inputs, *site.parameters)
            with_outputs = (self._targets[ref] for ref in accepted if self._types[ref][0].output)
            missing -= {_need_of(target, site.folder, True) for target in with_outputs}
        for need in sorted(missing):
            member = self._provider(need, site, observed) if need in missing else None
            if member and (slot := next(self._slots(site), None)):
                owner, properties, name = slot
                properties[name] = with_leaf(properties[name], partial(_hiding, member=member))
                if owner:
                    self._edges[owner].append(member)
                self._strike_off(missing, [member], site.folder, True)

    def _strike_off(self, missing: set[TypeImport], roots: list[str], folder: str, as_output: bool) -> None:
        seen = set(roots)
        targets, edges = self._targets, self._edges
        for reference in roots:
            missing.discard(_need_of(targets[reference], folder, as_output))
            if not missing:
                return
            for child in edges.get(reference, ()):
                if child not in seen:
                    seen.add(child)
                    roots.append(child)

    def _provider(self, need: TypeImport, site: FileUses, observed: frozenset[TypeImport]) -> str | None:
        """A type that brings the import, and changes nothing else by being reached from this file."""
        key = need, site.folder, site.reader, observed
        if key not in self._chosen:
            fitting = (ref for ref in self._candidates(need, site.folder) if self._fits(ref, site, observed))
            self._chosen[key] = next(fitting, None)
        return self._chosen[key]

    def _candidates(self, need: TypeImport, folder: str) -> list[str]:
        if (need, folder) not in self._providers:
            near = self._by_folder.get(need.source) if need.kind in ("outputs", "enums") else self._targets
            found = [ref for ref in near or () if _need_of(self._targets[ref], folder, True) == need]
            self._providers[need, folder] = sorted(found, key=lambda ref: len(self._edges.get(ref, ())))
        return self._providers[need, folder]

    def _fits(self, candidate: str, site: FileUses, observed: frozenset[TypeImport]) -> bool:
        for reference in self.closure([candidate]):
            if _need_of(self._targets[reference], site.folder, True) not in observed:
                return False
            type_ = self._types[reference][0] if reference in self._types else None
            if type_ and not type_.output:
                return False
            if type_ and site.reader == "resource" and type_.warns_of_keys is False:
                return False
            if type_ and site.reader == "function" and self._compatible and not type_.has_result_suffix:
                return False
        return True

    def _slots(self, site: FileUses) -> Iterator[tuple[str, Spec, str]]:
        """Outputs that could be unions without showing it, likeliest first: an owner's `$ref`, if it is a
        type, its properties, and a name in them."""
        own = [("", properties) for properties in site.outputs or site.results if site.reader != "types"]
        if site.reader == "types":
            below = [ref for ref in self._by_folder.get(site.folder, ()) if ref in self._types]
        else:
            below = sorted(self.closure(self._references(*site.outputs or site.results)) & self._types.keys())
        # An input class would show the union, and so would the docstring of a described property.
        output_only = [ref for ref in below if not (self._types[ref][0].wrapped or self._types[ref][0].bare)]
        nested = [(ref, self._types[ref][1].get("properties", {})) for ref in output_only]
        for only_unions_and_any in (True, False):
            for owner, properties in own + nested:
                for name, spec in properties.items():
                    leaf = leaf_of(spec)
                    if "const" in spec or (owner and "description" in spec):
                        continue
                    # A result class checks a union as a dict, and a primitive as itself.
                    checked = site.reader == "function" and not owner and leaf is spec
                    if (
                        "oneOf" in leaf
                        or leaf.get("$ref") == ANY["$ref"]
                        or (not only_unions_and_any and not checked and _may_hide(leaf, site.reader, owner))
                    ):
                        yield owner, properties, name

    def reach(self, sites: list[FileUses]) -> ReachedTypes:
        def closure(groups: Iterable[list[Spec]]) -> set[str]:
            return self.closure(self._references(*(properties for group in groups for properties in group)))

        return ReachedTypes(
            wrapped=closure(site.inputs for site in sites),
            bare=closure(site.parameters for site in sites),
            resources=closure(site.outputs for site in sites if site.reader == "resource"),
            results=closure(site.results for site in sites),
            config=closure(site.outputs for site in sites if site.reader == "config"),
        )

    def unreached(self, reach: ReachedTypes, has_config: bool) -> ReachedTypes:
        """The types that each kind of root must reach besides, for every class to exist as it does."""
        more = ReachedTypes(set(), set(), set(), set(), set())

        def add(kind: str, reference: str) -> None:
            reached: set[str] = getattr(reach, kind)
            if reference not in reached:
                getattr(more, kind).add(reference)
                reached |= reachable([reference], lambda ref: set(self._edges.get(ref, ())) - reached)

        for reference, (type_, _) in self._types.items():
            if type_.wrapped:
                add("wrapped", reference)
            if type_.bare:
                add("bare", reference)
            if type_.warns_of_keys:
                add("resources", reference)
        as_outputs = reach.resources, reach.results, reach.config
        for reference, (type_, _) in self._types.items():
            if self._compatible and type_.has_result_suffix and reference not in reach.bare:
                add("results", reference)
            if type_.output and not any(reference in found for found in as_outputs):
                if not self._compatible or type_.has_result_suffix:
                    add("results", reference)
                else:
                    add("config" if has_config else "resources", reference)
        return more


def _may_hide(leaf: Spec, reader: Reader, owner: str) -> bool:
    """Only a string in the configuration stands for any type."""
    return leaf.get("type") in (("string",) if reader == "config" and not owner else PRIMITIVES.values())


def _hiding(leaf: Spec, member: str) -> Spec:
    """A union that prints as `leaf` does. The member is in an array, because an enum would show."""
    union = as_union(leaf, {"type": "array", "items": {"$ref": member}})
    return {**union, "type": leaf["type"]} if "type" in leaf else union


def _need_of(target: Referent, folder: str, as_output: bool) -> TypeImport:
    """The import by which a module of `folder` names `target`."""
    kind, where, name = target
    if kind == "external":
        return TypeImport(kind, where)
    if where and where != folder:
        return TypeImport("subpackage's enums" if kind == "enum" else "subpackage", where.partition("/")[0])
    if kind == "resource":
        return TypeImport(kind, name)
    return TypeImport("enums" if kind == "enum" else "outputs" if as_output else "inputs", where)
