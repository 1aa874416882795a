"""What generated code does to an input before it is sent. `_utilities.conform` is the other half."""

from collections.abc import Container, Sequence

from sdkgen.codegen.context import ModuleContext
from sdkgen.codegen.plan.conversions import has_list_in_union, is_filled_in
from sdkgen.codegen.plan.layout import Shape
from sdkgen.codegen.spelling.annotations import Position
from sdkgen.codegen.spelling.literals import quoted
from sdkgen.codegen.views.fields import Field
from sdkgen.schema.model import Primitive, Property


def mark_fields(
    context: ModuleContext, views: list[Field], properties: Sequence[Property], shape: Shape, token: str
) -> None:
    """Gives the getters of an input class their decorators."""
    conversions = context.layout.conversions(shape)
    tags = context.layout.conversions(Shape.WRAPPED).tags.get(token, {})
    for view, prop in zip(views, properties, strict=True):
        if prop.secret or tags or not (type(prop.type) is Primitive or conversions.is_ordinary(prop.type)):
            view.marks = marks = ["secret_field"] * conversions.is_secret(prop)
            marks += ["list_in_union"] * has_list_in_union(prop.type)
            if prop.name in tags and prop.const is None:
                marks.append(f"discriminator({', '.join(map(quoted, tags[prop.name]))})")


def conversion(
    context: ModuleContext,
    prop: Property,
    name: str,
    shape: Shape,
    hidden: Container[str],
    on_resource: bool = False,
) -> str:
    """The statement that converts the variable `name`; empty if the runtime sends it rightly as it is."""
    if type(prop.type) is Primitive or not context.dialect.conformed_inputs:
        return ""
    conversions = context.layout.conversions(shape)
    if not (conversions.on_resource if on_resource else conversions.holds_objects)(prop.type):
        return ""
    annotation = context.speller(shape, Position.CLASS, hidden).unwrapped(prop.type)
    keep_keys = ", keep_keys=True" if on_resource and not has_list_in_union(prop.type) else ""
    return f"{name} = _utilities.conform({name}, {annotation}, __name__{keep_keys})"


def is_secret(context: ModuleContext, prop: Property, shape: Shape) -> bool:
    return (
        context.layout.conversions(shape).is_secret(prop) if context.dialect.conformed_inputs else prop.secret
    )


def secrecy(context: ModuleContext, prop: Property, name: str, shape: Shape) -> str:
    """The statement that marks the variable `name`; empty if it is no secret."""
    is_marked = context.dialect.conformed_inputs and is_secret(context, prop, shape)
    return f"{name} = _utilities.secret({name})" if is_marked else ""


def call_preparation(
    context: ModuleContext, inputs: Sequence[Property], names: Sequence[str], shape: Shape
) -> list[str]:
    """The lines that ready the arguments of a function or method."""
    lines = []
    for prop, name in zip(inputs, names, strict=True) if context.dialect.conformed_inputs else ():
        if is_filled_in(prop):
            lines += [f"if {name} is None:", f"    {name} = {context.default(prop)}"]
        lines += filter(
            None, [conversion(context, prop, name, shape, names), secrecy(context, prop, name, shape)]
        )
    return lines
