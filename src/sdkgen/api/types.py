"""Types in one spelling for every dialect, and which type holds which."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from sdkgen.api.declarations import Declaration, Kind, Member
from sdkgen.sdk.syntax.annotations import TypeNode, parse_annotation

_ATOMS = {
    "any": "Any",
    "none": "None",
    "archive": "pulumi.Archive",
    "asset": "Union[pulumi.Asset, pulumi.Archive]",
}
_SUBTYPES = {("int", "float"), ("archive", "asset")}


def spelled(node: TypeNode, name_of: Callable[[str], str]) -> str:
    """An annotation without `Optional`, `Input` and `Literal`, and with a union's members sorted."""
    match node.kind:
        case "named":
            return name_of(node.name)
        case "list":
            return f"Sequence[{spelled(node.items[0], name_of)}]"
        case "map":
            return f"Mapping[str, {spelled(node.items[0], name_of)}]"
        case "union":
            members = sorted({spelled(member, name_of) for member in _alternatives(node)})
            return f"Union[{', '.join(members)}]" if len(members) > 1 else members[0]
        case _:
            return node.name or _ATOMS.get(node.kind, node.kind)


@lru_cache(maxsize=1 << 14)
def shape_of(type_: str) -> str:
    """The same for types that differ only in the names of their classes."""
    return respelled(type_, lambda _: "class")


@lru_cache(maxsize=1 << 14)
def classes_in(type_: str) -> tuple[str, ...]:
    return tuple(names_in(parse_annotation(type_)))


def respelled(type_: str, name_of: Callable[[str], str]) -> str:
    return spelled(parse_annotation(type_), name_of)


def short(type_: str) -> str:
    """As shown to a user: classes without their modules."""
    return respelled(type_, lambda name: name.rpartition(".")[2])


def names_in(node: TypeNode) -> Iterator[str]:
    if node.kind == "named":
        yield node.name
    for item in node.items:
        yield from names_in(item)


def output_levels(node: TypeNode) -> int:
    """As `Member.output_levels`."""
    if node.kind == "any":
        return 1
    return node.takes_output | (output_levels(node.items[0]) << 1 if node.kind in ("list", "map") else 0)


def holds(wide: TypeNode, narrow: TypeNode, declarations: Mapping[str, Declaration]) -> bool:
    """Whether every value of `narrow` is one of `wide`. `declarations` has the enums of `narrow`."""
    if wide.kind == "any":
        return True
    if narrow.kind == "union":
        return all(holds(wide, member, declarations) for member in _beyond(narrow, wide))
    if wide.kind == "union":
        return any(holds(member, narrow, declarations) for member in wide.items)
    if narrow.kind == wide.kind:
        return narrow.name == wide.name and all(
            holds(*items, declarations) for items in zip(wide.items, narrow.items, strict=True)
        )
    enum = declarations.get(narrow.name)
    kind = enum.nature if enum and enum.kind is Kind.ENUM else narrow.kind
    return kind == wide.kind or (kind, wide.kind) in _SUBTYPES


def as_sent(type_: str, declarations: Mapping[str, Declaration]) -> TypeNode:
    """With each enum as the type of its values."""

    def name_of(name: str) -> str:
        found = declarations.get(name)
        return found.nature if found and found.kind is Kind.ENUM else name

    return parse_annotation(respelled(type_, name_of))


class TypePart(NamedTuple):
    node: TypeNode
    position: tuple[str, ...]  # the lists and maps around it
    in_union: bool


def parts_of(node: TypeNode, position: tuple[str, ...] = (), in_union: bool = False) -> Iterator[TypePart]:
    is_union = node.kind == "union"
    if not is_union:
        yield TypePart(node, position, in_union)
    for item in node.items:
        yield from parts_of(item, position if is_union else (*position, node.kind), in_union or is_union)


def members_below(names: Iterable[str], declarations: Mapping[str, Declaration]) -> Iterator[Member]:
    """Those of these object types, and of all that they hold."""

    def objects(names: Iterable[str]) -> list[str]:
        kinds = (Kind.INPUT_TYPE, Kind.OUTPUT_TYPE)
        return [name for name in names if name in declarations and declarations[name].kind in kinds]

    seen = set(pending := objects(names))
    for name in pending:
        for members in declarations[name].members.values():
            yield from members.values()
        pending += [each for each in objects(declarations[name].references) if each not in seen]
        seen.update(declarations[name].references)


def _beyond(union: TypeNode, other: TypeNode) -> list[TypeNode]:
    """The members of a union that `other` does not list."""
    listed = set(other.items if other.kind == "union" else ())
    return [member for member in union.items if member not in listed]


def _alternatives(node: TypeNode) -> list[TypeNode]:
    return [leaf for item in node.items for leaf in _alternatives(item)] if node.kind == "union" else [node]
