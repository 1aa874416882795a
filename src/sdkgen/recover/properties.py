"""Turns members into a schema's properties."""

from collections.abc import Callable, Iterable

from msgspec.structs import astuple

from sdkgen.recover.texts import Texts
from sdkgen.recover.type_specs import PRIMITIVES, Side, Spec, as_union, shown_as, type_spec
from sdkgen.scan.annotations import parse_annotation
from sdkgen.scan.declarations import Member

Reference = Callable[[str, str, Side, bool], Spec]  # of a dotted name, a folder, a side, and "is an object"

_FIRST_RARE_FIELD = Member.__struct_fields__.index("deprecation")
_NOTHING_RARE = astuple(Member("", "", "", False))[_FIRST_RARE_FIELD:]


class Properties:
    def __init__(self, reference: Reference, texts: Texts) -> None:
        self._reference = reference
        self._texts = texts
        self._specs: dict[tuple[str, str, Side], Spec] = {}

    def type_of(self, annotation: str, folder: str, side: Side) -> Spec:
        key = annotation, folder, side
        spec = self._specs.get(key)
        if spec is None:

            def reference(dotted: str) -> Spec:
                return self._reference(dotted, folder, side, f"InputType['{dotted}']" in annotation)

            node = parse_annotation(annotation)
            spec = self._specs[key] = type_spec(node, side == "wrapped", reference)
            if node.literal is not None:
                spec = self._specs[key] = {**spec, "const": self._texts.value(node.literal)}
        return spec

    def of(self, members: Iterable[Member], folder: str, side: Side, required_key: str = "required") -> Spec:
        """The keys `properties` and `required`, where they have anything to hold."""
        properties, required = {}, []
        known, describe = self._specs, self._texts.of_member
        for member in members:
            type_ = known.get((member.annotation, folder, side)) or self.type_of(
                member.annotation, folder, side
            )
            spec = properties[member.wire_name] = {**type_}
            if member.description:
                spec["description"] = describe(member.description)
            if member.required:
                required.append(member.wire_name)
            if astuple(member)[_FIRST_RARE_FIELD:] != _NOTHING_RARE:
                properties[member.wire_name] = self._with_details(spec, member, folder)
        found: Spec = {"properties": properties} if properties else {}
        if required:
            found[required_key] = required
        return found

    def _with_details(self, spec: Spec, member: Member, folder: str) -> Spec:
        if member.documented_as:
            union = shown_as(self.type_of(member.documented_as, folder, "bare"), member.type)
            spec = {**union, **{key: spec[key] for key in ("description",) if key in spec}}
        if member.checked_as_union and member.type.kind in PRIMITIVES:
            spec = shown_as(as_union(spec), member.type)
        if member.deprecation:
            spec["deprecationMessage"] = self._texts.message(member.deprecation)
        if member.const is not None:
            spec["const"] = self._texts.value(member.const)
        if member.default is not None:
            spec["default"] = self._texts.value(member.default)
        if member.environment:
            spec["defaultInfo"] = {"environment": list(map(self._texts.string, member.environment))}
        return spec
