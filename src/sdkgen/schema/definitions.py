"""Binds the entries of `types`, `resources` and `functions`."""

from typing import Any

from sdkgen.schema.findings import Findings, SchemaPath, Spec
from sdkgen.schema.model import (
    SELF,
    EnumMember,
    EnumType,
    Function,
    ObjectType,
    Properties,
    Resource,
    TypeRef,
)
from sdkgen.schema.type_binding import Targets, TypeBinder
from sdkgen.schema.values import SCALAR_TYPES


class DefinitionBinder:
    def __init__(self, targets: Targets, findings: Findings) -> None:
        self.types = TypeBinder(targets, findings)
        self._findings = findings
        self.method_owners: dict[str, str] = {}  # a function's token -> its resource's

    def object_type(self, token: str, spec: Spec, place: SchemaPath) -> ObjectType:
        properties = self._property_set(spec, place)
        description = self.types.text(spec, "description", place)
        return ObjectType(token, properties, description, spec.get("isOverlay") or False)

    def enum_type(self, token: str, spec: Spec, place: SchemaPath) -> EnumType:
        base: Any = spec.get("type")
        members = []
        if base not in SCALAR_TYPES:
            message = f"a named type cannot be {base!r}" if base else "no type is given"
            hint = "use 'object', or for an enum boolean, integer, number or string"
            self._findings.error((*place, "type"), message, hint)
            return EnumType(token, "string")
        if not spec.get("enum"):
            hint = "list them under 'enum'; only objects and enums can be named types"
            self._findings.error((*place, "enum"), "the enum has no members", hint)
        for index, member in enumerate(spec.get("enum") or ()):
            if member is None:
                continue
            where = (*place, "enum", index)
            value = self.types.value(member, "value", [base], where)
            if value is not None:
                description = self.types.text(member, "description", where)
                members.append(EnumMember(value, member.get("name") or "", description))
        description = self.types.text(spec, "description", place)
        return EnumType(token, base, tuple(members), description, spec.get("isOverlay") or False)

    def function(self, token: str, spec: Spec, place: SchemaPath) -> Function:
        inputs = self._property_set(spec.get("inputs") or {}, (*place, "inputs"))
        order = tuple(filter(None, spec.get("multiArgumentInputs") or ()))
        if order and sorted(order) != (names := [prop.name for prop in inputs]):
            message = "'multiArgumentInputs' must list each input once"
            hint = f"the inputs are {', '.join(names)}" if names else "the function has no inputs"
            self._findings.error((*place, "multiArgumentInputs"), message, hint)
        outputs = spec.get("outputs") or {}
        return Function(
            token,
            inputs,
            self._result(outputs, (*place, "outputs")),
            outputs.get("plain") is True,
            order,
            spec.get("plain") is not False,
            self.types.text(spec, "description", place),
            self.types.text(spec, "deprecationMessage", place),
            spec.get("isOverlay") or False,
        )

    def resource(self, token: str, spec: Spec, place: SchemaPath) -> Resource:
        """The resource without its methods."""
        outputs = self._property_set(spec, place)
        inputs = self.types.properties(spec, place, "inputProperties", "requiredInputs")
        self._refuse_plain_list(spec, "plainInputs", place)
        state = spec.get("stateInputs") or {}
        component = spec.get("isComponent") or False
        for name in ("urn",) if component else ("id", "urn"):
            if (spec.get("properties") or {}).get(name):
                message = f"the output {name!r} hides the one that every resource has"
                self._findings.warning((*place, "properties", name), message, "rename it")
        if (state.get("properties") or {}).get("id"):
            where = (*place, "stateInputs", "properties", "id")
            self._findings.outlawed(where, "the state input 'id' is reserved", 232, "rename it")
        for index, alias in enumerate(spec.get("aliases") or ()):
            if isinstance(alias, str):
                where_alias, hint = (*place, "aliases", index), 'write {"type": TOKEN}'
                self._findings.refused(where_alias, "the alias is a string", hint, until=158)
        aliases = (alias for alias in spec.get("aliases") or () if alias is not None)
        return Resource(
            token,
            inputs,
            outputs,
            self._property_set(state, (*place, "stateInputs")),
            (),
            tuple(alias if isinstance(alias, str) else alias.get("type") or "" for alias in aliases),
            self.types.text(spec, "description", place),
            self.types.text(spec, "deprecationMessage", place),
            component,
            spec.get("isOverlay") or False,
        )

    def methods(
        self, owner: Resource, tokens: Spec, functions: dict[str, Function], place: SchemaPath
    ) -> tuple[tuple[str, Function], ...]:
        methods = []
        for name, token in sorted(tokens.items()):
            if not token:
                continue
            if fault := self._method_fault(owner, name, token, functions):
                self._findings.error((*place, "methods", name), *fault)
                continue
            self.method_owners[token] = owner.token
            methods.append((name, functions[token]))
            if (first := functions[token].inputs[0].name) != SELF:
                where = ("functions", token, "inputs", "properties", first)
                message = f"upstream refuses a method with an input that sorts before {SELF!r}"
                hint = "start the name with a lower-case letter"
                self._findings.warning(where, message, hint)
                self._findings.refused(where, f"the input sorts before {SELF!r}", hint)
        return tuple(methods)

    def _method_fault(
        self, owner: Resource, name: str, token: str, functions: dict[str, Function]
    ) -> tuple[str, str] | None:
        """A message and a hint, if the function cannot be this method."""
        if token not in functions:
            hint = self._findings.suggest(token, functions, "define it under 'functions'")
            return f"function {token!r} is not defined", hint
        if token in self.method_owners:
            message = f"function {token!r} is already a method of {self.method_owners[token]!r}"
            return message, "give each method a function of its own"
        if not token.startswith(owner.token + "/"):
            return f"a method's token must start with {owner.token + '/'!r}", f"use '{owner.token}/{name}'"
        if all(prop.name != SELF for prop in functions[token].inputs):
            return f"function {token!r} has no input {SELF!r}", "add one that refers to the resource"
        if any(prop.name == name for prop in owner.outputs):
            return f"{name!r} is both a method and an output", "rename one of them"
        return None

    def _result(self, outputs: Spec, place: SchemaPath) -> ObjectType | TypeRef | None:
        if outputs.get("properties") is not None or self._findings.is_malformed((*place, "properties")):
            return self.object_type("", outputs, place)
        return self.types.type(outputs, place) if any(outputs.values()) else None

    def _property_set(self, spec: Spec, place: SchemaPath) -> Properties:
        if "plain" in spec:
            self._refuse_plain_list(spec, "plain", place)
        return self.types.properties(spec, place)

    def _refuse_plain_list(self, spec: Spec, key: str, place: SchemaPath) -> None:
        if spec.get(key) and isinstance(spec[key], list):
            hint = "set 'plain: true' on each of those properties"
            self._findings.error((*place, key), f"a list under {key!r} is an obsolete form", hint)
