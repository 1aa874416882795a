"""Binds type expressions and properties. This runs once per property, so the common cases come first."""

from typing import Any, NamedTuple, Protocol
from urllib.parse import unquote

from msgspec.structs import replace

from sdkgen.schema.findings import Findings, SchemaPath, Spec
from sdkgen.schema.limits import MAX_COLLECTION_DEPTH, MAX_TYPE_DEPTH
from sdkgen.schema.model import (
    ArrayOf,
    MapOf,
    ObjectRef,
    Primitive,
    Properties,
    Property,
    Scalar,
    TypeRef,
    UnionOf,
)
from sdkgen.schema.values import SCALAR_TYPES, default_types, describe_misfit, fit

_ANY = Primitive("any")
_UNKNOWN = Primitive("any")  # stands in after an error
_PRIMITIVES: dict[Any, Primitive] = {name: Primitive(name) for name in SCALAR_TYPES}
_BUILT_INS: dict[str, TypeRef] = {
    "pulumi.json#/Any": _ANY,
    "pulumi.json#/Json": _ANY,
    "pulumi.json#/Asset": Primitive("asset"),
    "pulumi.json#/Archive": Primitive("archive"),
}
_COMMON_KEYS = frozenset({"type", "$ref", "items", "description", "willReplaceOnChanges", "language"})
_DEPTH_HINT = "move an inner part to an object type"
_PRIMITIVE_HINT = "use boolean, integer, number or string"


class _Depth(NamedTuple):
    """What lies around a type expression."""

    collections: int = 0  # arrays and maps
    unions: int = 0


_OUTERMOST = _Depth()


class Targets(Protocol):
    """Knows what the references of one package point at."""

    def resolve(self, text: str, spec: Spec, place: SchemaPath) -> TypeRef | None: ...

    def check_text(self, text: str, place: SchemaPath) -> None: ...


class TypeBinder:
    def __init__(self, targets: Targets, findings: Findings) -> None:
        self._targets = targets
        self._findings = findings
        self._by_reference: dict[Any, TypeRef] = dict(_BUILT_INS)
        self._interned: dict[TypeRef, TypeRef] = {}
        self.has_discriminators = False

    def properties(
        self, owner: Spec, place: SchemaPath, key: str = "properties", required_key: str = "required"
    ) -> Properties:
        """The properties that `owner` lists under `key`."""
        specs = owner.get(key) or {}
        required = owner.get(required_key) or ()
        if required:
            required = set(required)
            if not specs.keys() >= required:
                self._report_unknown(owner[required_key], specs, (*place, required_key))
        joined = "".join(specs)
        if " " in joined or not joined.isprintable() or "pulumi" in specs or "" in specs:
            self._report_names(specs, (*place, key))
        bound = []
        by_reference, is_common = self._by_reference, _COMMON_KEYS.issuperset
        for name in sorted(specs):
            spec = specs[name]
            if spec is None:
                continue
            description = spec.get("description") or ""
            if "%" in description:
                self._targets.check_text(description, (*place, key, name, "description"))
            if not is_common(spec):
                bound.append(self._rare_property(name, spec, name in required, (*place, key, name)))
                continue
            type_ = by_reference.get(spec["$ref"]) if "$ref" in spec else _PRIMITIVES.get(spec.get("type"))
            if type_ is None:
                type_ = self._shape(spec, (*place, key, name), _OUTERMOST)
            will_replace = spec.get("willReplaceOnChanges") or False
            bound.append(Property(name, type_, name in required, description, will_replace=will_replace))
        return tuple(bound)

    def type(self, spec: Spec, place: SchemaPath, depth: _Depth = _OUTERMOST) -> TypeRef:
        shape = self._shape(spec, place, depth)
        return self._intern(replace(shape, plain=True)) if spec.get("plain") is True else shape

    def text(self, spec: Spec, key: str, place: SchemaPath) -> str:
        """A description or deprecation message."""
        text: str = spec.get(key) or ""
        if "%" in text:
            self._targets.check_text(text, (*place, key))
        return text

    def value(self, spec: Spec, key: str, names: list[str], place: SchemaPath) -> Scalar | None:
        """`spec[key]`, if it is there, as one of the primitive types `names`."""
        if spec.get(key) is None:
            return None
        fitted = fit(spec, key, names)
        if not names:
            hint = f"remove it, or {_PRIMITIVE_HINT}"
            self._findings.error((*place, key), f"a property of this type cannot have a {key!r}", hint)
        elif fitted is None:
            self._findings.error((*place, key), describe_misfit(spec[key], names), "change it or the type")
        return fitted

    def _intern(self, type_: TypeRef) -> TypeRef:
        return self._interned.setdefault(type_, type_)

    def _shape(self, spec: Spec, place: SchemaPath, depth: _Depth) -> TypeRef:
        if reference := spec.get("$ref"):
            return self._by_reference.get(reference) or self._reference(reference, spec, place)
        kind = spec.get("type")
        collections, unions = depth
        if collections + unions > MAX_TYPE_DEPTH:
            message = f"the type is nested deeper than the limit of {MAX_TYPE_DEPTH} levels"
            self._findings.past_limit(place, message, _DEPTH_HINT)
        elif spec.get("oneOf") is not None:
            return self._union(spec, place, depth)
        elif kind in _PRIMITIVES:
            return _PRIMITIVES[kind]
        elif collections == MAX_COLLECTION_DEPTH and kind in ("array", "object"):
            message = f"the type is nested deeper than the limit of {MAX_COLLECTION_DEPTH} arrays and maps"
            self._findings.past_limit(place, message, f"each doubles the SDK's import time; {_DEPTH_HINT}")
        elif kind == "array":
            if (items := spec.get("items")) is not None:
                return self._intern(ArrayOf(self._element(items, (*place, "items"), depth)))
            self._findings.error((*place, "items"), "an array needs 'items'", "give the elements' type")
        elif kind == "object":
            values = spec.get("additionalProperties")
            if values is None:
                return self._intern(MapOf(_PRIMITIVES["string"]))
            return self._intern(MapOf(self._element(values, (*place, "additionalProperties"), depth)))
        elif kind:
            kinds = (*SCALAR_TYPES, "array", "object")
            hint = self._findings.suggest(kind, kinds, f"use {', '.join(kinds)}, or a '$ref'")
            self._findings.error((*place, "type"), f"unknown type {kind!r}", hint)
        elif not any(self._findings.is_malformed((*place, key)) for key in ("$ref", "oneOf")):
            self._findings.error((*place, "type"), "no type is given", "add 'type', '$ref' or 'oneOf'")
        return _UNKNOWN

    def _element(self, spec: Spec, place: SchemaPath, depth: _Depth) -> TypeRef:
        return self.type(spec, place, _Depth(depth.collections + 1, depth.unions))

    def _reference(self, text: str, spec: Spec, place: SchemaPath) -> TypeRef:
        target = self._targets.resolve(text, spec, place)
        if target is None:
            return _UNKNOWN  # not remembered, so that every use is reported
        target = self._by_reference[text] = self._intern(target)
        return target

    def _union(self, spec: Spec, place: SchemaPath, depth: _Depth) -> TypeRef:
        members = tuple(
            self.type(member or {}, (*place, "oneOf", index), _Depth(depth.collections, depth.unions + 1))
            for index, member in enumerate(spec["oneOf"])
            if not self._findings.is_malformed((*place, "oneOf", index))
        )
        if len(spec["oneOf"]) < 2:
            hint = "add a member, or write the only one in place of the union"
            self._findings.error((*place, "oneOf"), "a union needs at least two members", hint)
        fallback = spec.get("type") or None
        if fallback and fallback not in _PRIMITIVES:
            message = f"the type beside 'oneOf' must be primitive, not {fallback!r}"
            self._findings.error((*place, "type"), message, f"remove it, or {_PRIMITIVE_HINT}")
            fallback = None
        if spec.get("discriminator") is not None and not spec["discriminator"].get("propertyName"):
            where = (*place, "discriminator", "propertyName")
            hint = "name the property that tells the members apart"
            self._findings.error(where, "a discriminator needs 'propertyName'", hint)
        discriminator = spec.get("discriminator") or {}
        tags = _tags(discriminator.get("mapping") or {}, members)
        name = discriminator.get("propertyName") or "" if tags else ""
        self.has_discriminators |= bool(tags)
        return self._intern(UnionOf(members, fallback, name, tags))

    def _rare_property(self, name: str, spec: Spec, required: bool, place: SchemaPath) -> Property:
        type_ = self.type(spec, place)
        const = default = None
        if ("const" in spec or "default" in spec) and (type_ is not _UNKNOWN):
            names = default_types(type_)
            const = self.value(spec, "const", names if isinstance(type_, Primitive) else [], place)
            default = self.value(spec, "default", names, place)
        environment: tuple[str, ...] = ()
        if spec.get("defaultInfo") is not None:
            environment = tuple(filter(None, spec["defaultInfo"].get("environment") or ()))
            if not spec["defaultInfo"].get("environment"):
                where = (*place, "defaultInfo", "environment")
                hint = "list a variable, or remove 'defaultInfo'"
                self._findings.error(where, "'defaultInfo' names no environment variable", hint)
        return Property(
            name,
            type_,
            required,
            spec.get("description") or "",
            self.text(spec, "deprecationMessage", place),
            spec.get("secret") or False,
            spec.get("replaceOnChanges") or False,
            const,
            default,
            environment,
            spec.get("willReplaceOnChanges") or False,
        )

    def _report_unknown(self, required: list[str | None], specs: Spec, place: SchemaPath) -> None:
        for index, name in enumerate(required):
            if name is not None and name not in specs:
                hint = self._findings.suggest(name, specs, "define the property, or remove it from this list")
                self._findings.error((*place, index), f"{name!r} is required but is not a property", hint)

    def _report_names(self, specs: Spec, place: SchemaPath) -> None:
        for name in specs:
            if not name:
                self._findings.error((*place, name), "a property's name is empty", "give it a name")
            elif name == "pulumi":
                self._findings.outlawed((*place, name), "the name 'pulumi' is reserved", 172, "rename it")
            elif " " in name or not name.isprintable():
                message = f"the name {name!r} has a space or an unprintable character"
                self._findings.outlawed((*place, name), message, 246, "rename it")


def _tags(mapping: dict[str, str], members: tuple[TypeRef, ...]) -> tuple[tuple[str, str], ...]:
    """A discriminator's entries that name an object of this package among the union's members."""
    tokens = {member.token for member in members if isinstance(member, ObjectRef) and not member.package}
    named = ((tag, unquote(target or "").removeprefix("#/types/")) for tag, target in mapping.items())
    return tuple(sorted((tag, token) for tag, token in named if token in tokens))
