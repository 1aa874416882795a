"""Turns annotations into a schema's type expressions."""

from collections.abc import Callable, Iterator
from typing import Any, Literal, TypeAlias

from sdkgen.sdk.syntax.annotations import TypeNode

Spec: TypeAlias = dict[str, Any]
ClassShape: TypeAlias = Literal["wrapped", "bare", "output"]

ANY: Spec = {"$ref": "pulumi.json#/Any"}
PRIMITIVES = {"str": "string", "int": "integer", "float": "number", "bool": "boolean"}

_LEAVES: dict[str, Spec] = {
    **{kind: {"type": name} for kind, name in PRIMITIVES.items()},
    "asset": {"$ref": "pulumi.json#/Asset"},
    "archive": {"$ref": "pulumi.json#/Archive"},
}
_DEEPEST = 60


def type_spec(node: TypeNode, wrapped: bool, reference: Callable[[str], Spec], depth: int = 0) -> Spec:
    """Specs are shared, so none may be changed in place."""
    return _spec(node, wrapped and not node.takes_output, wrapped, reference, depth)


def _spec(node: TypeNode, plain: bool, wrapped: bool, reference: Callable[[str], Spec], depth: int) -> Spec:
    if node.kind == "named":
        spec = reference(node.name)
    elif not node.items or depth > _DEEPEST:
        spec = _LEAVES.get(node.kind, ANY)
    elif node.kind == "union" and wrapped and not plain:
        # Its members are not wrapped again. One that is itself a union shows `plain` by its own members.
        members = (
            (m, m.kind == "union" and any(inner.takes_output for inner in m.items)) for m in node.items
        )
        spec = {"oneOf": [_spec(*member, wrapped, reference, depth + 1) for member in members]}
    else:
        items = [type_spec(item, wrapped, reference, depth + 1) for item in node.items]
        if node.kind == "union":
            spec = {"oneOf": items}
        elif node.kind == "list":
            spec = {"type": "array", "items": items[0]}
        else:
            spec = {"type": "object", "additionalProperties": items[0]}
    return {**spec, "plain": True} if plain and spec is not ANY else spec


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
    """An input's `spec`, changed so that as an output it gives `output`: unions print differently."""
    for key in ("items", "additionalProperties"):
        if key in spec and output.items:
            return {**spec, key: shown_as(spec[key], output.items[0])}
    if output.kind == "any" and spec.get("$ref") != ANY["$ref"]:
        return as_union(spec)
    if "oneOf" in spec and output.kind in PRIMITIVES:
        return {**spec, "type": PRIMITIVES[output.kind]}
    return spec


def references_in(specs: list[Spec]) -> list[str]:
    """The `$ref`s in type expressions, built-ins included. Uses up the list."""
    found = []
    for spec in specs:
        if "$ref" in spec:
            found.append(spec["$ref"])
        elif "oneOf" in spec:
            specs += spec["oneOf"]
        elif "items" in spec:
            specs.append(spec["items"])
        elif "additionalProperties" in spec:
            specs.append(spec["additionalProperties"])
    return found


def local_reference(section: str, token: str) -> str:
    return f"#/{section}/{token}"


def objects_in(document: Spec | list[Spec]) -> Iterator[Spec]:
    """Every JSON object in `document`, outermost first."""
    pending: list[Any] = [document]
    for node in pending:
        values = node.values() if isinstance(node, dict) else node
        pending += [value for value in values if isinstance(value, dict | list)]
        if isinstance(node, dict):
            yield node
