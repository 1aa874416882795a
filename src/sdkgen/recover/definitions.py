"""Builds the schema's entry for each type, resource and function."""

import re
from operator import attrgetter

from msgspec.structs import replace

from sdkgen.codegen.names.upstream import enum_member_name, is_lone_symbol, snake, title
from sdkgen.codegen.spelling.literals import enum_number
from sdkgen.recover.inventory import ScannedFunction, ScannedResource
from sdkgen.recover.object_types import JoinedType
from sdkgen.recover.properties import PropertySpecs
from sdkgen.recover.texts import Texts
from sdkgen.recover.tokens import TOKEN, lower_first
from sdkgen.recover.type_specs import PRIMITIVES, ClassShape, Spec, as_union, shown_as
from sdkgen.sdk.declarations import Enum, ObjectClass, SdkEnumMember, SdkFunction, SdkMember
from sdkgen.sdk.shape import RESULT_SUFFIX
from sdkgen.sdk.syntax.annotations import may_name_classes

_METHOD_TOKEN = re.compile(r"[\w.:/-]+")
_member_facts = attrgetter(
    "wire_name", "required", "description", "deprecation", "default", "environment", "const"
)


class Definitions:
    def __init__(self, properties: PropertySpecs, texts: Texts, trust_outputs: bool) -> None:
        """`trust_outputs`: which of a type's classes to believe, where an edit has made them disagree."""
        self._properties = properties
        self._texts = texts
        self._trust_outputs = trust_outputs
        self.met_disagreement = False
        self.lifts_results = False

    def object_type(self, type_: JoinedType) -> Spec:
        given, output = type_.wrapped or type_.bare, type_.output
        side: ClassShape = "wrapped" if type_.wrapped else "bare" if given else "output"
        source = given or output
        assert source
        members = source.members
        if given and output and _facts(given) != _facts(output):
            self.met_disagreement = True
            if self._trust_outputs:
                source, members = output, _typed_like(output, given)
        spec = _described({"type": "object"}, self._texts.of_class(source))
        spec |= self._properties.of(members, type_.folder, side)
        if given and output:
            properties = spec.get("properties", {})
            for member in output.members:
                may_hide_union = member.documented_as or not may_name_classes(member.annotation)
                if may_hide_union and member.wire_name in properties:
                    properties[member.wire_name] = shown_as(properties[member.wire_name], member.type)
        return spec

    def enum(self, enum: Enum) -> Spec:
        members = [
            _described(
                {**_label(member, enum), "value": member.value}, self._texts.of_enum(member.description)
            )
            for member in enum.members
        ]
        spec = _described({"type": PRIMITIVES[enum.base]}, self._texts.of_enum(enum.description))
        return {**spec, "enum": members}

    def resource(self, folder: str, file: ScannedResource, shown_name: str) -> Spec:
        """Without its methods and `replaceOnChanges`, which touch other entries."""
        resource = file.resource
        spec = _described({}, self._texts.of_resource(resource, shown_name))
        if resource.deprecation:
            spec["deprecationMessage"] = self._texts.message(resource.deprecation)
        spec |= self._properties.of(resource.outputs, folder, "output")
        for name in resource.secret_outputs:
            spec.get("properties", {}).get(name, {})["secret"] = True
        if args := file.object_class(resource.args_class):
            inputs = self._properties.of(args.members, folder, "wrapped", "requiredInputs")
            properties = inputs.pop("properties", {})
            secret, json = set(resource.secret_inputs), set(resource.json_inputs)
            for member in args.members if secret or json else ():
                if member.name in secret:
                    properties[member.wire_name]["secret"] = True
                if member.name in json and member.type.kind == "str":
                    properties[member.wire_name] = as_union(properties[member.wire_name])  # no string is JSON
            spec |= {"inputProperties": properties, **inputs} if properties else {}
        if state := file.object_class(resource.state_class):
            spec["stateInputs"] = {"type": "object", **self._properties.of(state.members, folder, "wrapped")}
        if resource.kind == "component":
            spec["isComponent"] = True
        if aliases := [alias for alias in resource.aliases if "\\" not in alias]:
            spec["aliases"] = [{"type": alias} if alias else {} for alias in aliases]
        return spec

    def function(self, folder: str, file: ScannedFunction) -> Spec:
        function = file.function
        spec = self._callable(function, folder, "bare")
        if file.result:
            spec["outputs"] = self.result(file.result, folder)
        elif function.has_output_form:
            spec["outputs"] = self._returned(function, folder)
        if not function.has_plain_form:
            spec["plain"] = False
        order = [parameter.wire_name for parameter in function.parameters]
        if order != sorted(order):
            spec["multiArgumentInputs"] = order
        return spec

    def methods(
        self, folder: str, file: ScannedResource, token: str, itself: str
    ) -> dict[str, tuple[str, Spec]]:
        """Each method's name, token and function. `itself` is the `$ref` of the resource `token`."""
        results = {result.name: result for result in file.resource.results}
        found = {}
        for method in file.resource.methods:
            spec = self._callable(method, folder, "wrapped")
            inputs = spec.setdefault("inputs", {})
            inputs["properties"] = {"__self__": {"$ref": itself}, **inputs.get("properties", {})}
            inputs["required"] = ["__self__", *inputs.get("required", ())]
            if result := results.get(method.result_class):
                spec["outputs"] = self._method_result(method, result, folder)
            elif method.returns != "None":
                spec["outputs"] = self._returned(method, folder)
            name = _method_name(method)
            sound = method.token.startswith(token + "/") and _METHOD_TOKEN.fullmatch(method.token)
            found[name] = (
                (method.token if sound and TOKEN.fullmatch(method.token) else f"{token}/{name}"),
                spec,
            )
        return found

    def result(self, result: ObjectClass, folder: str) -> Spec:
        spec = _described({"type": "object", "properties": {}}, self._texts.of_class(result))
        return spec | self._properties.of(result.members, folder, "output")

    def _returned(self, function: SdkFunction, folder: str) -> Spec:
        return self._properties.type_of(function.returns, folder, "output")

    def _method_result(self, method: SdkFunction, result: ObjectClass, folder: str) -> Spec:
        spec = self.result(result, folder)
        if method.call != "call_plain":
            self.lifts_results |= method.lifted
            return spec
        if method.lifted and list(spec["properties"]) == ["res"]:
            return {**spec["properties"]["res"], "plain": True}
        self.lifts_results |= not method.returns.rstrip("'").endswith(result.name)
        return {**spec, "plain": True}

    def _callable(self, function: SdkFunction, folder: str, side: ClassShape) -> Spec:
        spec = _described({}, self._texts.of_function(function, is_method=side == "wrapped"))
        if function.deprecation:
            spec["deprecationMessage"] = self._texts.message(function.deprecation, quotes_escaped=False)
        if function.parameters:
            spec["inputs"] = {"type": "object", **self._properties.of(function.parameters, folder, side)}
        return spec


def _described(spec: Spec, description: str) -> Spec:
    return {"description": description, **spec} if description else spec


def _facts(found: ObjectClass) -> list[object]:
    """All that a type's input class and its output class both record."""
    return [*map(_member_facts, found.members), found.description, found.blank_lines]


def _typed_like(output: ObjectClass, given: ObjectClass) -> tuple[SdkMember, ...]:
    annotations = {member.name: member.annotation for member in given.members}
    return tuple(
        replace(member, annotation=annotations[member.name], documented_as="")
        if member.name in annotations
        else member
        for member in output.members
    )


def _label(member: SdkEnumMember, enum: Enum) -> Spec:
    """A `name`, unless the value gives the member its name."""
    value = member.value
    printed = enum_number(float(value)) if enum.base == "float" and not isinstance(value, str) else str(value)
    if not is_lone_symbol(printed) and enum_member_name(printed, enum.name) == member.name:
        return {}
    pascal_case = "".join(map(str.capitalize, member.name.split("_")))
    fits = enum_member_name(pascal_case, enum.name) == member.name
    return {"name": pascal_case if fits else member.name.lower()}


def _method_name(method: SdkFunction) -> str:
    """The result class keeps the name's capitals, and so does the token, by custom."""
    stem = method.result_class.removesuffix(RESULT_SUFFIX)
    last = method.token.rpartition("/")[2]
    fitting = (name for name in (last, lower_first(stem)) if snake(name) == method.name)
    return next((name for name in fitting if not stem or title(name) == stem), method.name)
