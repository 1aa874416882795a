"""One property, as a class stores it and gives it back."""

from collections.abc import Sequence
from functools import cache

from msgspec import Struct

from sdkgen.codegen.context import ModuleContext
from sdkgen.codegen.plan.conversions import is_filled_in
from sdkgen.codegen.spelling.annotations import Speller
from sdkgen.codegen.spelling.docstrings import indented
from sdkgen.codegen.spelling.literals import double_quoted
from sdkgen.schema.model import Property

_wire_literal = cache(double_quoted)


class Field(Struct, gc=False):
    name: str
    wire_name: str  # a literal; empty when it equals the Python name
    annotation: str
    docstring: str  # escaped and indented, or empty
    deprecation: str  # a literal, or empty
    optional: bool
    parameter: str  # of the constructor
    accepts: str  # the parameter's annotation and default
    value: str  # what is stored: the parameter, or a constant
    takes: str  # the setter's annotation
    marks: Sequence[str] = ()  # the getter's decorators, which say how the field is sent
    default: str = ""
    notice: str = ""  # the literal that is logged for a deprecated input
    checked_type: str = ""  # what a result class passes to `isinstance`
    type_name: str = ""  # how it names that type in its error


def fields(
    context: ModuleContext,
    properties: Sequence[Property],
    names: Sequence[str],
    speller: Speller,
    indent: str,
    parameters: Sequence[str] = (),
    taken: Speller | None = None,
) -> list[Field]:
    """`taken` spells what the constructor and the setters take, if that is more than a getter gives."""
    prose = context.prose
    views = []
    for prop, name, parameter in zip(properties, names, parameters or names, strict=True):
        required, optional = speller[prop.type] if prop.const is None else speller.of(prop)
        annotation = required if prop.required else optional
        if taken is not None:
            required, optional = taken[prop.type] if prop.const is None else taken.of(prop)
        view = Field(
            name,
            "" if name == prop.name else _wire_literal(prop.name),
            annotation,
            indented(prose[prop.description], indent),
            "",
            not prop.required,
            parameter,
            required if prop.required else optional + " = None",
            parameter if prop.const is None else context.literals.scalar(prop.const),
            required if prop.required else optional,
        )
        if prop.deprecation:
            message = context.deprecation(prop.deprecation)
            view.deprecation = context.literals.message(message)
            view.notice = context.literals.message(f"{parameter} is deprecated: {message}")
        if is_filled_in(prop):
            view.default = context.default(prop)
            view.accepts = optional + " = None"
        views.append(view)
    return views


def accessor_order(context: ModuleContext, views: list[Field]) -> list[Field]:
    """While the decorator was the bare `property`, a getter of that name had to come last."""
    if context.dialect.private_builtins:
        return views
    return sorted(views, key=lambda view: view.name == "property")


def required_first(
    properties: Sequence[Property], names: Sequence[str]
) -> tuple[Sequence[Property], Sequence[str]]:
    first = [at for at, prop in enumerate(properties) if prop.required]
    if not first or first[-1] == len(first) - 1:
        return properties, names
    order = first + [at for at, prop in enumerate(properties) if not prop.required]
    return [properties[at] for at in order], [names[at] for at in order]
