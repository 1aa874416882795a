"""Input and output classes."""

from collections.abc import Sequence

from msgspec import Struct

from sdkgen.codegen.context import ModuleContext
from sdkgen.codegen.plan.layout import Shape
from sdkgen.codegen.spelling.annotations import Position, Speller
from sdkgen.codegen.spelling.docstrings import IN_METHOD, entry, with_entries
from sdkgen.codegen.views.fields import Field, accessor_order, fields
from sdkgen.codegen.views.sending import mark_fields
from sdkgen.schema.model import Property


class TypedDictView(Struct, frozen=True, gc=False):
    name: str
    docstring: str
    items: list[tuple[str, str, str]]  # name, annotation, docstring


class ClassView(Struct, gc=False):
    name: str
    fields: list[Field]
    accessors: list[Field]
    init_docstring: str
    is_input: bool
    docstring: str = ""
    twins: Sequence[TypedDictView] = ()
    warnings: str = "warnings"
    renamed: Sequence[Field] = ()  # those that a reader may look up under the wrong key
    text: str = "str"  # how an annotation spells that type
    hides_get: bool = False
    hides_items: bool = False


def entries(
    context: ModuleContext,
    properties: Sequence[Property],
    names: Sequence[str],
    speller: Speller,
    indent: str = IN_METHOD,
    owner: str = "",
) -> list[str]:
    prose = context.prose
    return [
        entry((speller[prop.type] if prop.const is None else speller.of(prop))[0], name, text, indent)
        for prop, name in zip(properties, names, strict=True)
        if (text := prose.within(owner, prop.description) if owner else prose[prop.description])
    ]


def class_view(
    context: ModuleContext,
    name: str,
    lead: str,
    properties: Sequence[Property],
    names: Sequence[str],
    shape: Shape,
    parameters: Sequence[str] = (),
    token: str = "",
) -> ClassView:
    """`properties` are in the class's order, which is required first. `token` is an object type's."""
    is_input = shape is not Shape.OUTPUT
    speller = context.speller(shape, Position.CLASS, names)
    # An `_output` form takes the same class as the plain form, so a bare class may hold Outputs.
    taken = context.speller(shape, Position.PARAMETER, names, late=True) if is_input else None
    views = fields(context, properties, names, speller, IN_METHOD, parameters, taken)
    if is_input and context.dialect.conformed_inputs:
        mark_fields(context, views, properties, shape, token)
    described = entries(
        context,
        properties,
        parameters or names,
        speller if is_input else context.speller(Shape.BARE, Position.DOCSTRING),
    )
    docstring = with_entries(lead, described, IN_METHOD, context.dialect.spaced_lead_text)
    view = ClassView(name, views, accessor_order(context, views), docstring, is_input)
    if is_input:
        view.warnings = warnings_name(context, properties, parameters or names)
    return view


def warnings_name(context: ModuleContext, properties: Sequence[Property], parameters: Sequence[str]) -> str:
    """What an input class's constructor calls that module."""
    is_hidden = "warnings" in parameters and any(prop.deprecation for prop in properties)
    return context.globals(parameters).warnings if is_hidden else "warnings"
