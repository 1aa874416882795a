"""Types in one spelling for every dialect, and which type holds which."""

from collections.abc import Callable, Iterator, Mapping

from sdkgen.api.declarations import Declaration, Kind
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
        return all(holds(wide, member, declarations) for member in narrow.items)
    if wide.kind == "union":
        return any(holds(member, narrow, declarations) for member in wide.items)
    if narrow.kind == wide.kind:
        return narrow.name == wide.name and all(
            holds(*items, declarations) for items in zip(wide.items, narrow.items, strict=True)
        )
    enum = declarations.get(narrow.name)
    kind = enum.nature if enum and enum.kind is Kind.ENUM else narrow.kind
    return kind == wide.kind or (kind, wide.kind) in _SUBTYPES


def _alternatives(node: TypeNode) -> list[TypeNode]:
    return [leaf for item in node.items for leaf in _alternatives(item)] if node.kind == "union" else [node]
