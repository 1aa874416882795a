"""Turns annotations into a schema's type expressions."""

from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple, TypeAlias

from sdkgen.scan.annotations import TypeNode, parse_annotation

Spec: TypeAlias = dict[str, Any]
Side: TypeAlias = Literal["wrapped", "bare", "output"]

ANY: Spec = {"$ref": "pulumi.json#/Any"}
PRIMITIVES = {"str": "string", "int": "integer", "float": "number", "bool": "boolean"}

_LEAVES: dict[str, Spec] = {
    **{kind: {"type": name} for kind, name in PRIMITIVES.items()},
    "asset": {"$ref": "pulumi.json#/Asset"},
    "archive": {"$ref": "pulumi.json#/Archive"},
}
_ROOT_ALIASES = {"_root_inputs": "", "_root_enums": "", "_root_outputs": "outputs"}
_DEEPEST = 60


class Name(NamedTuple):
    """What a dotted name in an annotation points at."""

    package: str  # an import name; empty for the SDK's own
    folder: str
    is_output: bool  # a class of `outputs.py`
    name: str


def locate(dotted: str, folder: str, own_package: str, top_folders: frozenset[str]) -> Name:
    """The meaning of `dotted` in a module of `folder`."""
    *path, name = dotted.split(".")
    if not path or path == ["outputs"]:
        return Name("", folder, bool(path), name)
    if path[0] in _ROOT_ALIASES:
        return Name("", "", bool(_ROOT_ALIASES[path[0]]), name)
    is_output = path[-1] == "outputs"
    if is_output:
        path.pop()
    package = ""
    if path[0].startswith("_") and path[0][1:] in top_folders:
        path[0] = path[0][1:]
    elif path[0] not in top_folders:
        package = path.pop(0).replace("-", "_")
    return Name("" if package == own_package else package, "/".join(path), is_output, name)


def names_in(annotation: str) -> Iterator[str]:
    pending = [parse_annotation(annotation)] if "'" in annotation else []
    while pending:
        node = pending.pop()
        pending += node.items
        if node.kind == "named":
            yield node.name


def type_spec(node: TypeNode, wrapped: bool, reference: Callable[[str], Spec], depth: int = 0) -> Spec:
    """Specs are shared, so none may be changed in place."""
    spec = _unwrapped_spec(node, wrapped, reference, depth)
    return {**spec, "plain": True} if wrapped and not node.takes_output and spec is not ANY else spec


def _unwrapped_spec(node: TypeNode, wrapped: bool, reference: Callable[[str], Spec], depth: int) -> Spec:
    if node.kind == "named":
        return reference(node.name)
    if not node.items or depth > _DEEPEST:
        return _LEAVES.get(node.kind, ANY)
    if node.kind == "union":
        # The members of a union that takes an Output are not wrapped again.
        convert = _unwrapped_spec if node.takes_output else type_spec
        return {"oneOf": [convert(member, wrapped, reference, depth + 1) for member in node.items]}
    element = type_spec(node.items[0], wrapped, reference, depth + 1)
    if node.kind == "list":
        return {"type": "array", "items": element}
    return {"type": "object", "additionalProperties": element}


def with_leaf(spec: Spec, change: Callable[[Spec], Spec]) -> Spec:
    """`spec` with `change` applied to what its arrays and maps hold, or to itself."""
    for key in ("items", "additionalProperties"):
        if key in spec:
            return {**spec, key: with_leaf(spec[key], change)}
    return change(spec)


def leaf_of(spec: Spec) -> Spec:
    while inner := spec.get("items") or spec.get("additionalProperties"):
        spec = inner
    return spec


def as_union(spec: Spec, *more: Spec) -> Spec:
    """A union of `spec` and `more` that keeps what else `spec` says. One member repeated prints as itself."""
    if "oneOf" in spec:
        return {**spec, "oneOf": [*spec["oneOf"], *more]}
    kept = ("type", "$ref", "items", "additionalProperties")
    itself = {key: spec[key] for key in (*kept, "plain") if key in spec}
    return {"oneOf": [itself, *(more or [itself])], **{k: v for k, v in spec.items() if k not in kept}}


def shown_as(spec: Spec, output: TypeNode) -> Spec:
    """`spec`, known from an input, changed so that as an output it gives `output`: unions print differently."""
    for key in ("items", "additionalProperties"):
        if key in spec and output.items:
            return {**spec, key: shown_as(spec[key], output.items[0])}
    if output.kind == "any" and spec.get("$ref") != ANY["$ref"]:
        return as_union(spec)
    if "oneOf" in spec and output.kind in PRIMITIVES:
        return {**spec, "type": PRIMITIVES[output.kind]}
    return spec


def references_in(specs: Any) -> list[str]:
    """The `$ref`s in any number of type expressions, built-ins included."""
    found, pending = [], list(specs)
    for spec in pending:
        if "$ref" in spec:
            found.append(spec["$ref"])
        elif "oneOf" in spec:
            pending += spec["oneOf"]
        elif inner := spec.get("items") or spec.get("additionalProperties"):
            pending.append(inner)
    return found


def local_reference(section: str, token: str) -> str:
    return f"#/{section}/{token}"
