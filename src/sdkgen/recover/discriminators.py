"""Gives unions back their discriminators, which sdkgen's output records on each member's class."""

from collections.abc import Iterable, Iterator
from typing import Any

from sdkgen.recover.object_types import JoinedType
from sdkgen.recover.type_specs import Spec, local_reference
from sdkgen.sdk.syntax.literals import unescape


def restore_discriminators(types: Iterable[JoinedType], sections: list[Spec]) -> None:
    tagged: dict[str, dict[str, tuple[str, ...]]] = {}  # by `$ref` and property
    for type_ in types:
        given = type_.wrapped or type_.bare
        if given and (tags := {member.wire_name: member.tags for member in given.members if member.tags}):
            tagged[local_reference("types", type_.token)] = tags
    for union in _unions(sections) if tagged else ():
        members = [member["$ref"] for member in union["oneOf"] if member.get("$ref") in tagged]
        if names := [name for member in members for name in tagged[member]]:
            name = max(names, key=names.count)
            mapping = {unescape(tag): member for member in members for tag in tagged[member].get(name, ())}
            union["discriminator"] = {"propertyName": name, "mapping": mapping}


def _unions(sections: list[Spec]) -> Iterator[Spec]:
    pending: list[Any] = [*sections]
    for node in pending:
        values = node.values() if isinstance(node, dict) else node
        pending += [value for value in values if isinstance(value, dict | list)]
        if isinstance(node, dict) and isinstance(node.get("oneOf"), list):
            yield node
