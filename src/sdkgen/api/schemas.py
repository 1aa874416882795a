"""Adds to two surfaces what their schemas say and Python does not record."""

from collections.abc import Iterator
from typing import Any, Protocol, cast

from sdkgen.api.declarations import Declaration, Kind, Role, literal
from sdkgen.api.surface import Surface
from sdkgen.api.types import respelled
from sdkgen.schema import model
from sdkgen.schema.tokens import PROVIDER_PREFIX
from sdkgen.sdk.shape import CONFIG

# By definition (a section of the schema and a token), role, property and field of `Member`.
# A field with its usual value is left out, so that most definitions have no entry at all.
_Facts = dict[str, dict[str, dict[str, dict[str, Any]]]]

_USUAL: dict[str, Any] = {
    "required": False,
    "secret": False,
    "replaces": False,
    "deprecation": "",
    "default": "",
    "environment": (),
    "union": "",
}
_PRIMITIVES = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "any": "Any"}
_ASSETS = {"asset": "Union[pulumi.Asset, pulumi.Archive]", "archive": "pulumi.Archive"}


class SchemaBacked(Protocol):
    """An SDK that was generated from a schema."""

    @property
    def package(self) -> model.Package: ...

    def classes_of(self, token: str) -> list[str]:
        """The names of an object type's classes within the package. The output class comes last."""


def add_schema_facts(*surfaces: Surface) -> None:
    """The two trees must be `SchemaBacked`. Only the facts in which the schemas differ are added."""
    sdks = [cast(SchemaBacked, surface.tree) for surface in surfaces]
    old, new = (_facts(sdk, surface.package) for sdk, surface in zip(sdks, surfaces, strict=True))
    differing = _differences(old, new)
    for surface, sdk, facts in zip(surfaces, sdks, (old, new), strict=True):
        by_token = {
            (found.kind is Kind.RESOURCE, found.token): found for found in surface.all() if found.token
        }
        for definition, role, wire_names in _grouped(differing):
            known = facts.get(definition, {}).get(role, {})
            values = {
                wire_name: {field: known.get(wire_name, {}).get(field, _USUAL[field]) for field in fields}
                for wire_name, fields in wire_names.items()
            }
            for found in _declarations(definition, surface, sdk, by_token):
                surface.amend(found.name, Role(role), values)


def _differences(old: _Facts, new: _Facts) -> list[tuple[str, ...]]:
    """The path of each fact that differs."""
    # deepdiff is slow to import and to run, so it gets only the definitions that are not equal.
    before, after = ({key: side[key] for key in side if old.get(key) != new.get(key)} for side in (old, new))
    if not before and not after:
        return []
    from deepdiff import DeepDiff

    report = DeepDiff(before, after, view="tree", threshold_to_diff_deeper=0, zip_ordered_iterables=True)
    levels = (level for levels in report.values() for level in levels)
    return [
        leaf
        for level in levels
        for side in (old, new)
        for leaf in _leaves(side, level.path(output_format="list"))
    ]


def _leaves(node: Any, path: list[str], above: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    """The facts at or below `path`."""
    if not isinstance(node, dict):
        yield above
        return
    for key in [key for key in path[:1] if key in node] if path else node:
        yield from _leaves(node[key], path[1:], (*above, key))


def _grouped(paths: list[tuple[str, ...]]) -> Iterator[tuple[str, str, dict[str, set[str]]]]:
    groups: dict[tuple[str, str], dict[str, set[str]]] = {}
    for definition, role, wire_name, field in paths:
        groups.setdefault((definition, role), {}).setdefault(wire_name, set()).add(field)
    return ((definition, role, fields) for (definition, role), fields in groups.items())


def _declarations(
    definition: str, surface: Surface, sdk: SchemaBacked, by_token: dict[tuple[bool, str], Declaration]
) -> list[Declaration]:
    section, _, token = definition.partition(" ")
    if section in ("resource", "function"):
        return [found] if (found := by_token.get((section == "resource", token))) else []
    names = [CONFIG] if section == "config" else sdk.classes_of(token)
    return [found for name in names if (found := surface.get(f"{surface.package}.{name}"))]


def _facts(sdk: SchemaBacked, package: str) -> _Facts:
    facts: _Facts = {}
    for definition, role, properties, fields in _property_lists(sdk.package):
        for prop in properties:
            values = {
                "required": prop.required and prop.default is None and not prop.environment,
                "secret": prop.secret,
                "replaces": prop.will_replace,
                "deprecation": prop.deprecation,
                "default": "" if prop.default is None else literal(prop.default),
                "environment": prop.environment,
                "union": _union(prop.type, sdk, package) if "union" in fields else "",
            }
            if unusual := {field: values[field] for field in fields if values[field]}:
                facts.setdefault(definition, {}).setdefault(role.value, {})[prop.name] = unusual
    return facts


def _property_lists(package: model.Package) -> Iterator[tuple[str, Role, model.Properties, tuple[str, ...]]]:
    """Each list of properties, with the fields that Python may not record of it."""
    yield "config", Role.SETTING, package.config, ("required", "secret", "deprecation")
    for token, type_ in package.objects.items():
        yield f"type {token}", Role.INPUT, type_.properties, ("secret", "replaces")
        yield f"type {token}", Role.OUTPUT, type_.properties, ("secret", "union")
    resources = dict(package.resources)
    if package.provider:
        resources[PROVIDER_PREFIX + package.name] = package.provider
    for token, resource in resources.items():
        yield f"resource {token}", Role.INPUT, resource.inputs, ("replaces",)
        yield f"resource {token}", Role.OUTPUT, resource.outputs, ("replaces", "union")
    methods = (method for resource in resources.values() for _, method in resource.methods)
    for function in (*package.functions.values(), *methods):
        definition, result = f"function {function.token}", function.result
        yield (
            definition,
            Role.INPUT,
            function.inputs,
            ("required", "secret", "deprecation", "default", "environment"),
        )
        if isinstance(result, model.ObjectType):
            yield definition, Role.OUTPUT, result.properties, ("secret", "union")


def _union(type_: model.TypeRef, sdk: SchemaBacked, package: str) -> str:
    """The type as `Member.type` spells one, if it has a union. An output's annotation hides the members."""
    leaf = type_
    while isinstance(leaf, model.ArrayOf | model.MapOf):
        leaf = leaf.element
    return respelled(_spelled(type_, sdk, package), str) if isinstance(leaf, model.UnionOf) else ""


def _spelled(type_: model.TypeRef, sdk: SchemaBacked, package: str) -> str:
    match type_:
        case model.ArrayOf():
            return f"Sequence[{_spelled(type_.element, sdk, package)}]"
        case model.MapOf():
            return f"Mapping[str, {_spelled(type_.element, sdk, package)}]"
        case model.UnionOf():
            return f"Union[{', '.join(_spelled(member, sdk, package) for member in type_.members)}]"
        case model.Primitive():
            return (_PRIMITIVES | _ASSETS)[type_.name]
        case model.EnumRef():
            return _PRIMITIVES[type_.base]  # a union's value is not converted
    classes = sdk.classes_of(type_.token) if isinstance(type_, model.ObjectRef) and not type_.package else []
    name = classes[-1] if classes else type_.token.rpartition(":")[2]
    return f"{type_.package or package}.{name}"
