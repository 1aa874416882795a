"""Gives unions back their discriminators, which sdkgen's output records on each member's class."""

from collections.abc import Iterable

from sdkgen.recover.object_types import JoinedType
from sdkgen.recover.type_specs import Spec, local_reference, objects_in
from sdkgen.sdk.syntax.literals import unescape


def restore_discriminators(types: Iterable[JoinedType], sections: list[Spec]) -> None:
    tagged: dict[str, dict[str, tuple[str, ...]]] = {}  # by `$ref` and property
    for type_ in types:
        given = type_.wrapped or type_.bare
        if given and (tags := {member.wire_name: member.tags for member in given.members if member.tags}):
            tagged[local_reference("types", type_.token)] = tags
    specs = objects_in(sections) if tagged else ()
    for union in (spec for spec in specs if isinstance(spec.get("oneOf"), list)):
        members = [member["$ref"] for member in union["oneOf"] if member.get("$ref") in tagged]
        if names := [name for member in members for name in tagged[member]]:
            name = max(names, key=names.count)
            mapping = {unescape(tag): member for member in members for tag in tagged[member].get(name, ())}
            union["discriminator"] = {"propertyName": name, "mapping": mapping}
