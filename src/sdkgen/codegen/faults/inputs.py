"""Faults in how inputs are taken and sent. Most schemas have many of each kind, so each is told once."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from sdkgen.codegen.faults.fault import Fault
from sdkgen.codegen.names.upstream import snake
from sdkgen.codegen.plan.conversions import has_list_in_union, is_filled_in, unions_in
from sdkgen.codegen.plan.layout import Layout, Shape
from sdkgen.codegen.plan.usage import named_types
from sdkgen.codegen.spelling.imports import INPUTS, FileKey
from sdkgen.schema.model import Primitive, Properties, Property

Taker = Literal["resource", "lookup", "provider", "function", "method", "object"]


class _Group(NamedTuple):
    taker: Taker
    file: FileKey
    token: str
    properties: Properties


def input_faults(layout: Layout) -> Iterator[Fault]:
    holds_objects = layout.conversions(Shape.WRAPPED).holds_objects
    renaming = _types_with_renamed_keys(layout)

    def kinds(taker: Taker, prop: Property) -> Iterator[str]:
        is_call = taker in ("function", "method")
        if prop.secret and taker not in ("resource", "provider"):
            yield "a secret is sent as plain text"
        if is_filled_in(prop) and (is_call or taker == "object"):
            yield "a default is not filled in" + " for a dict" * (not is_call)
        if type(prop.type) is Primitive:
            return
        if has_list_in_union(prop.type):
            yield "the runtime refuses a list in a union"
        untranslated = [prop.type] if is_call or taker == "provider" else unions_in(prop.type)
        if any(named.token in renaming for type_ in untranslated for named in named_types(type_)):
            yield "a dict is sent with Python's keys"
        if holds_objects(prop.type) and taker in ("object", "function"):
            mixed = "a dict inside a class" if taker == "object" else "an Output inside an `_output` argument"
            yield f"type checkers reject {mixed}"

    found: dict[str, list[tuple[_Group, Property]]] = {}
    for group in _groups(layout):
        for prop in group.properties:
            for kind in kinds(group.taker, prop):
                found.setdefault(kind, []).append((group, prop))
    for kind, ((group, prop), *others) in found.items():
        more = f", and {len(others):,} more" if others else ""
        yield Fault(group.file, f"{kind}: {prop.name!r} of {group.token}{more}")


def _groups(layout: Layout) -> Iterator[_Group]:
    for path, names in layout.modules.items():
        for resource in names.module.resources:
            file = path, names.resource_files[resource.token]
            taker: Taker = "provider" if resource is layout.package.provider else "resource"
            yield _Group(taker, file, resource.token, resource.inputs)
            yield _Group("lookup", file, resource.token, resource.state_inputs)
            yield from (_Group("method", file, method.token, method.inputs) for _, method in resource.methods)
        for function in names.module.functions:
            file = path, names.functions[function.token].file
            yield _Group("function", file, function.token, function.inputs)
        for type_ in names.input_types:
            yield _Group("object", (path, INPUTS), type_.token, type_.properties)


def _types_with_renamed_keys(layout: Layout) -> set[str]:
    """Those with a key that Python spells otherwise, at any depth."""
    objects = layout.package.objects
    renaming = (t for t, type_ in objects.items() if any(snake(p.name) != p.name for p in type_.properties))
    return layout.usage.leading_to(renaming, objects)
