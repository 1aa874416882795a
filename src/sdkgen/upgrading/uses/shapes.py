"""Whether a value has the outward shape of a type, and how a type's shape changed."""

from collections.abc import Callable, Iterable
from enum import Enum, auto

from sdkgen.api.declarations import Kind
from sdkgen.api.surface import Surface
from sdkgen.api.types import holds, shape_of, spelled
from sdkgen.program.values import SCALAR, TEXT, Constant, Items, Table, Value
from sdkgen.sdk.syntax.annotations import TypeNode, parse_annotation

Fit = bool | None  # None if it cannot be told

_OBJECTS = (Kind.INPUT_TYPE, Kind.OUTPUT_TYPE)
_DEEPEST = 4


class Reshaped(Enum):
    NOT = auto()
    INTO_LIST = auto()
    OUT_OF_LIST = auto()
    OTHERWISE = auto()


def reshaped(old: TypeNode, new: TypeNode) -> Reshaped:
    before, after = (shape_of(spelled(each, str)) for each in (old, new))
    if before == after:
        return Reshaped.NOT
    if after == f"Sequence[{before}]":
        return Reshaped.INTO_LIST
    return Reshaped.OUT_OF_LIST if before == f"Sequence[{after}]" else Reshaped.OTHERWISE


def alternatives(node: TypeNode) -> tuple[TypeNode, ...]:
    return node.items if node.kind == "union" else (node,)


def fits(
    value: Value, type_: TypeNode, sdk: Surface, type_of: Callable[[Value], TypeNode | None], depth: int = 0
) -> Fit:
    """The keys of an object are not looked at. `type_of` knows the values that come from the SDK."""
    if type_.kind in ("any", "unknown") or (isinstance(value, Constant) and value.value is None):
        return True
    if type_.kind == "union":
        return _any(fits(value, each, sdk, type_of, depth) for each in type_.items)
    kind = _kind(type_, sdk)
    if isinstance(value, Items | Table):
        if kind == ("list" if isinstance(value, Items) else "map"):
            inner = value.each if depth < _DEEPEST else ()
            found = [fits(each, type_.items[0], sdk, type_of, depth + 1) for each in inner]
            # What is not known, in a list that is written out, is taken to be as its place demands.
            return False not in found
        return isinstance(value, Table) and kind in ("object", "foreign")
    if isinstance(value, Constant):
        is_whole = isinstance(value.value, float) and value.value.is_integer()
        own = "int" if is_whole else type(value.value).__name__
        return own == kind or (own, kind) == ("int", "float")
    if value is TEXT:
        return kind == "str"
    if value is SCALAR:
        return kind in ("int", "float", "bool")
    given = type_of(value)
    return None if given is None or given.kind in ("any", "unknown") else _holds(type_, given, sdk)


def _holds(wide: TypeNode, narrow: TypeNode, sdk: Surface) -> bool:
    def erased(node: TypeNode) -> TypeNode:
        return parse_annotation(spelled(node, lambda name: _kind(TypeNode("named", name), sdk)))

    return holds(erased(wide), erased(narrow), {})


def _kind(node: TypeNode, sdk: Surface) -> str:
    """An enum counts as the type of its values."""
    if node.kind != "named":
        return node.kind
    found = sdk.get(node.name)
    if found is None:
        return "object" if node.name.startswith(f"{sdk.package}.") else "foreign"
    return found.nature if found.kind is Kind.ENUM else "object" if found.kind in _OBJECTS else "resource"


def _any(found: Iterable[Fit]) -> Fit:
    verdicts = set(found)
    return True if True in verdicts else None if None in verdicts else False
