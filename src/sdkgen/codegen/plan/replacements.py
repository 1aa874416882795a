"""The paths of the outputs that are marked `replaceOnChanges`."""

from collections.abc import Iterator
from functools import cached_property

from sdkgen.codegen.plan.prepare import seen_from_outside
from sdkgen.codegen.plan.usage import leaf_of, named_types
from sdkgen.schema.model import ArrayOf, MapOf, ObjectRef, Package, Properties, Resource, TypeRef
from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.support.graph import reachable

TypeKey = tuple[str, str]  # package, token
# Types that all refer to each other have more paths than any file could hold.
MOST_STEPS = 200_000


class Replacements:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._packages = {"": package, **package.externals}

    @cached_property
    def _leading_to_a_mark(self) -> set[TypeKey]:
        objects = [
            (name, type_) for name, package in self._packages.items() for type_ in package.objects.values()
        ]
        marked = {
            (name, type_.token) for name, type_ in objects for p in type_.properties if p.replace_on_changes
        }
        users: dict[TypeKey, list[TypeKey]] = {}
        for name, type_ in objects if marked else ():
            for prop in type_.properties:
                for named in named_types(prop.type):
                    users.setdefault((named.package or name, named.token), []).append((name, type_.token))
        return reachable(marked, lambda key: users.get(key, ()))

    def paths(self, resource: Resource) -> list[str]:
        if not self._leading_to_a_mark and not any(prop.replace_on_changes for prop in resource.outputs):
            return []
        found: list[str] = []
        # Each level: the properties still to visit, their path so far, and the type that led to them.
        levels: list[tuple[Iterator[tuple[str, TypeRef, bool, bool]], str, object]] = [
            (_steps(resource.outputs, ""), "", None)
        ]
        on_path: set[object] = set()
        for _ in range(MOST_STEPS):
            if not levels:
                return found
            remaining, prefix, entered_by = levels[-1]
            for name, type_, required, marked in remaining:
                path = prefix + name + {ArrayOf: "[*]", MapOf: ".*"}.get(type(type_), "")
                if marked:
                    found.append(path)
                elif (inner := self._worth_entering(type_)) and (type_, required) not in on_path:
                    properties = self._packages[inner.package].objects[inner.token].properties
                    levels.append((_steps(properties, inner.package), path + ".", (type_, required)))
                    on_path.add((type_, required))
                    break
            else:
                levels.pop()
                on_path.discard(entered_by)
        message = f"{resource.token!r} has too many `replaceOnChanges` paths: its types refer to each other"
        raise SdkgenError(Problem(message, self._package.origin, "mark the resource's own property instead"))

    def _worth_entering(self, type_: TypeRef) -> ObjectRef | None:
        leaf = leaf_of(type_)
        if type(leaf) is ObjectRef and (leaf.package, leaf.token) in self._leading_to_a_mark:
            return leaf
        return None


def _steps(properties: Properties, package: str) -> Iterator[tuple[str, TypeRef, bool, bool]]:
    return (
        (p.name, seen_from_outside(p.type, package), p.required, p.replace_on_changes) for p in properties
    )
