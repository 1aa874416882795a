"""Turns members into a schema's properties."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import TypeAlias

from sdkgen.recover.texts import Texts
from sdkgen.recover.type_specs import PRIMITIVES, ClassShape, Spec, as_union, shown_as, type_spec
from sdkgen.sdk.declarations import SdkMember
from sdkgen.sdk.syntax.annotations import marks_as_object, parse_annotation

# The `$ref` for a dotted name, given its module's folder, its side, and whether it is known to be an object.
FindReference: TypeAlias = Callable[[str, str, ClassShape, bool], Spec]

# Few members have any of the fields from `deprecation` on, and one comparison tells.
_rare_fields = attrgetter(*SdkMember.__struct_fields__[SdkMember.__struct_fields__.index("deprecation") :])
_NOTHING_RARE = _rare_fields(SdkMember("", "", "", False))


class PropertySpecs:
    def __init__(self, reference: FindReference, texts: Texts) -> None:
        self._reference = reference
        self._texts = texts
        self._specs: defaultdict[tuple[str, ClassShape], dict[str, Spec]] = defaultdict(dict)  # by annotation

    def type_of(self, annotation: str, folder: str, side: ClassShape) -> Spec:
        known = self._specs[folder, side]
        spec = known.get(annotation)
        if spec is None:

            def reference(dotted: str) -> Spec:
                return self._reference(dotted, folder, side, marks_as_object(annotation, dotted))

            node = parse_annotation(annotation)
            spec = known[annotation] = type_spec(node, side == "wrapped", reference)
            if node.literal is not None:
                spec = known[annotation] = {**spec, "const": self._texts.value(node.literal)}
        return spec

    def of(
        self, members: Iterable[SdkMember], folder: str, side: ClassShape, required_key: str = "required"
    ) -> Spec:
        """The keys `properties` and `required`, where they have anything to hold."""
        properties, required = {}, []
        known, describe = self._specs[folder, side], self._texts.of_member
        for member in members:
            spec = (known.get(member.annotation) or self.type_of(member.annotation, folder, side)).copy()
            if member.description:
                spec["description"] = describe(member.description)
            if member.required:
                required.append(member.wire_name)
            if _rare_fields(member) != _NOTHING_RARE:
                spec = self._with_details(spec, member, folder)
            properties[member.wire_name] = spec
        found: Spec = {"properties": properties} if properties else {}
        if required:
            found[required_key] = required
        return found

    def _with_details(self, spec: Spec, member: SdkMember, folder: str) -> Spec:
        if member.documented_as:
            union = shown_as(self.type_of(member.documented_as, folder, "bare"), member.type)
            spec = {**union, **{key: spec[key] for key in ("description",) if key in spec}}
        if member.checked_as_union and member.type.kind in PRIMITIVES:
            spec = shown_as(as_union(spec), member.type)
        if member.deprecation:
            spec["deprecationMessage"] = self._texts.message(member.deprecation)
        if member.const is not None:
            spec["const"] = self._texts.value(member.const)
        if member.secret:
            spec["secret"] = True
        if member.default is not None:
            spec["default"] = self._texts.value(member.default)
        if member.environment:
            spec["defaultInfo"] = {"environment": list(map(self._texts.string, member.environment))}
        return spec
