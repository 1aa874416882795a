"""Annotations as trees that are the same in every dialect."""

from functools import lru_cache
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from sdkgen.sdk.syntax.literals import LITERAL, Scalar, parse_literal
from sdkgen.support.patterns import pattern

TypeKind: TypeAlias = Literal[
    "str", "int", "float", "bool", "any", "asset", "archive", "none",
    "list", "map", "union", "named", "unknown",
]  # fmt: skip


class TypeNode(Struct, frozen=True, gc=False, cache_hash=True):
    """One level of a type. `Optional`, `Input` and `Output` are flags, so their order is lost."""

    kind: TypeKind
    name: str = ""  # named: the dotted name as written, such as `outputs.Rule`; unknown: the whole text
    items: tuple["TypeNode", ...] = ()  # the element of a list or map, the members of a union
    optional: int = 0  # how many times `Optional` wraps this level
    takes_output: bool = False  # inside `pulumi.Input[...]`
    literal: Scalar | None = None  # the value of a `Literal[...]`


_ANY = TypeNode("any")
_PRIMITIVES: tuple[TypeKind, ...] = ("str", "int", "float", "bool")
_ATOMS = {
    **{prefix + name: TypeNode(name) for name in _PRIMITIVES for prefix in ("", "builtins.", "_builtins.")},
    "Any": _ANY,
    "None": TypeNode("none"),
    "list": TypeNode("list", items=(_ANY,)),
    "dict": TypeNode("map", items=(_ANY,)),
    "pulumi.Archive": TypeNode("archive"),
    "Union[pulumi.Asset, pulumi.Archive]": TypeNode("asset"),
}
_TRANSPARENT = frozenset(("pulumi.Output", "pulumi.InputType", "Awaitable", "NotRequired"))
_DOTTED_NAME = pattern(r"[^\W\d][\w.-]*")
_ONE_CLASS = pattern(r"(?>(?:Optional|pulumi\.Input|Sequence)\[)*+'((?:\w++\.)*+[A-Z]\w*+)'\]*+")
_LITERAL = pattern(LITERAL)
_PUNCTUATION = pattern(r"[\[\],]")


def parse_annotation(text: str) -> TypeNode:
    """What cannot be read has the kind `unknown`."""
    try:
        return _parse(text)
    except RecursionError:
        return TypeNode("unknown", text)


def may_name_classes(annotation: str) -> bool:
    """A quick test: every class of an SDK is named in quotes."""
    return "'" in annotation


@lru_cache(maxsize=1024)
def class_names(annotation: str) -> tuple[str, ...]:
    """The dotted names in it, as written."""
    if only := _ONE_CLASS.fullmatch(annotation):
        return (only[1],)
    names, pending = [], [parse_annotation(annotation)] if may_name_classes(annotation) else []
    while pending:
        node = pending.pop()
        pending += node.items
        if node.kind == "named":
            names.append(node.name)
    return tuple(names)


def takes_outputs(annotation: str) -> bool:
    """At any level."""
    return "pulumi.Input[" in annotation


def marks_as_object(annotation: str, dotted: str) -> bool:
    """Whether it says that this name is an input class's, and no resource's or enum's."""
    return f"InputType['{dotted}']" in annotation


@lru_cache(maxsize=1 << 17)
def _parse(text: str) -> TypeNode:
    if atom := _ATOMS.get(text):
        return atom
    if text.startswith("'") and text.endswith("'") and len(text) > 2:
        return _parse(text[1:-1])
    if not text.endswith("]"):
        return TypeNode("named" if _DOTTED_NAME.fullmatch(text) else "unknown", text)
    head, _, inner = text[:-1].partition("[")
    if head == "Optional":
        node = _parse(inner)
        return replace(node, optional=node.optional + 1)
    if head == "pulumi.Input":
        return replace(_parse(inner), takes_output=True)
    if head == "Sequence":
        return TypeNode("list", items=(_parse(inner),))
    if head == "Mapping" and inner.startswith(("str, ", "_builtins.str, ")):
        return TypeNode("map", items=(_parse(inner.partition(", ")[2]),))
    if head == "Union":
        return _union([_parse(member) for member in _split_members(inner)])
    if head == "Literal" and _LITERAL.fullmatch(inner):
        value = parse_literal(inner)
        return replace(_ATOMS[type(value).__name__], literal=value)
    return _parse(inner) if head in _TRANSPARENT else TypeNode("unknown", text)


def _union(members: list[TypeNode]) -> TypeNode:
    # `Union['C', 'CDict', ...]` lists the spellings of one object type: `'outputs.C'`, `'CArgs'` and so on.
    if len(members) >= 2 and members[0].kind == "named" and members[1].name == members[0].name + "Dict":
        return members[0]
    return TypeNode("union", items=tuple(members))


def _split_members(text: str) -> list[str]:
    members, start, depth = [], 0, 0
    for mark in _PUNCTUATION.finditer(text):
        if mark[0] != ",":
            depth += 1 if mark[0] == "[" else -1
        elif depth == 0:
            members.append(text[start : mark.start()].strip())
            start = mark.end()
    return [*members, text[start:].strip()]
