"""A resource's methods."""

from collections.abc import Collection

from msgspec import Struct

from sdkgen.codegen.context import ModuleContext
from sdkgen.codegen.names.members import field_names
from sdkgen.codegen.plan.layout import Shape
from sdkgen.codegen.spelling.annotations import Position
from sdkgen.codegen.spelling.docstrings import IN_CLASS, IN_METHOD
from sdkgen.codegen.views.classes import entries
from sdkgen.codegen.views.fields import required_first
from sdkgen.codegen.views.functions import call_docstring
from sdkgen.codegen.views.results import ResultClass, holds_objects, result_class, value_annotation
from sdkgen.codegen.views.sending import call_preparation
from sdkgen.schema.model import Function, ObjectType, Property

_PLAIN_VALUE = "res"


class Method(Struct, frozen=True):
    name: str
    parameters: list[tuple[str, str]]  # name, annotation with its default
    align: str
    returns: str
    docstring: str
    notice: str
    preparation: list[str]
    arguments: list[tuple[str, str]]  # the wire name's literal, the parameter
    token: str
    result: ResultClass | None
    is_plain: bool
    lifted: str  # the one field of the result that is returned in its place
    returns_value: bool  # a result that is not an object, and has no class
    typed_as: str
    dict: str


def method(
    context: ModuleContext,
    function: Function,
    name: str,
    owner: str,
    result_name: str,
    in_class: Collection[str],
) -> Method:
    """`in_class` are the names that the resource's class defines before this method."""
    inputs, names = required_first(function.inputs, field_names(function.inputs, context.mended))
    speller = context.speller(Shape.WRAPPED, Position.CLASS, in_class)
    taken = context.speller(Shape.WRAPPED, Position.PARAMETER, in_class)
    outputs = context.speller(Shape.OUTPUT, Position.CLASS, in_class)
    py = context.globals(in_class)

    result, returns, lifted, typed_as = None, "None", "", ""
    if isinstance(function.result, ObjectType):
        result = result_class(context, result_name, function.result, function.token)
        returns = result_name if function.plain_result else f"pulumi.Output['{owner}.{result_name}']"
        lifts = context.package.python.lift_single_value_method_returns and len(result.fields) == 1
        # Upstream annotates a plain call as lifted, but returns the whole result.
        if lifts and not (function.plain_result and context.mended):
            value = value_annotation(context, function.result.properties[0].type, outputs, context.globals())
            returns = f"pulumi.Output[{value}]" if "'" in value else f"pulumi.Output['{value}']"
            lifted = "" if function.plain_result else result.fields[0].name
    elif function.result and function.plain_result:
        holder = ObjectType("", (Property(_PLAIN_VALUE, function.result, required=True),))
        result, lifted = result_class(context, result_name, holder, function.token), _PLAIN_VALUE
        returns = value_annotation(context, function.result, outputs, py)
    elif function.result and context.mended:
        value = outputs[function.result][0]
        returns = f"pulumi.Output[{value}]"
        typed_as = value.replace("'", "") if holds_objects(function.result, outputs) else ""

    literals, message = context.literals, context.deprecation(function.deprecation)
    described = entries(context, inputs, names, speller, IN_METHOD, function.token)
    return Method(
        name=name,
        parameters=[
            (parameter, taken[prop.type][0] if prop.required else taken[prop.type][1] + " = None")
            for prop, parameter in zip(inputs, names, strict=True)
        ],
        align=IN_CLASS + " " * len(f"def {name}("),
        returns=returns,
        docstring=call_docstring(
            context.prose.filtered(function.description, function.token), described, IN_METHOD
        ),
        notice=message and literals.log_message(f"{name} is deprecated: {message}"),
        preparation=call_preparation(context, inputs, names, Shape.WRAPPED),
        arguments=[
            (literals.string(prop.name), parameter) for prop, parameter in zip(inputs, names, strict=True)
        ],
        token=literals.string(function.token),
        result=result,
        is_plain=function.plain_result and result is not None,
        lifted=lifted,
        returns_value=result is None and returns != "None",
        typed_as=typed_as,
        dict=context.globals(names).dict,
    )
