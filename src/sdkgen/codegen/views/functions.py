"""A function's file: its result classes, its plain form and its `_output` form."""

from collections.abc import Sequence

from msgspec import Struct

from sdkgen.codegen.context import ModuleContext, Prelude
from sdkgen.codegen.names.members import parameter_names
from sdkgen.codegen.plan.layout import Shape
from sdkgen.codegen.plan.prepare import EMPTY_RESULT
from sdkgen.codegen.plan.usage import mentioned, result_mentions
from sdkgen.codegen.spelling.annotations import Position
from sdkgen.codegen.spelling.docstrings import DEFAULT_FUNCTION_LEAD, IN_CLASS, with_entries
from sdkgen.codegen.views.classes import entries
from sdkgen.codegen.views.results import ResultClass, holds_objects, result_class, value_annotation
from sdkgen.codegen.views.sending import call_preparation
from sdkgen.schema.model import Function, MapOf, ObjectType, Property


class Form(Struct, frozen=True):
    name: str
    is_output: bool
    parameters: list[tuple[str, str]]  # name, annotation
    align: str
    returns: str


class FunctionFile(Struct, frozen=True):
    prelude: Prelude
    exports: list[str]
    forms: list[Form]
    docstring: str
    preparation: list[str]
    arguments: list[tuple[str, str]]  # the wire name's literal, the parameter
    token: str
    result: ResultClass | None
    awaitable: str
    has_result: bool
    single: bool  # the runtime unwraps the result
    as_it_comes: bool  # the result is returned with no class around it
    cast: str  # before `invoke_single`: the type that the one value is passed to
    whole: bool  # and whether the result is that value
    typed_as: str  # the annotation by which objects inside the result become output classes
    deprecation: str
    notice: str
    warnings: str
    dict: str


def function_file(context: ModuleContext, function: Function) -> FunctionFile:
    dialect, literals, module = context.dialect, context.literals, context.module
    names = module.functions[function.token]
    own = names.plain, names.output
    inputs, parameters = _in_order(function, parameter_names(function.inputs, context.mended))
    speller = context.speller(Shape.BARE, Position.KEYWORD, own)
    outputs = context.speller(Shape.OUTPUT, Position.CLASS, own)

    result, awaitable, typed_as = None, "", ""
    plain_returns = output_returns = "None" if context.mended else "Awaitable[None]"
    if isinstance(function.result, ObjectType):
        output_returns, awaitable = module.classes.results[function.token]
        result = result_class(context, output_returns, function.result, function.token, own)
        plain_returns = awaitable
    elif function.result:
        plain_returns = output_returns = value_annotation(
            context, function.result, outputs, context.globals(own)
        )
        if context.mended and holds_objects(function.result, outputs):
            typed_as = plain_returns.replace("'", "")

    def form(name: str, is_output: bool, annotations: list[str], returns: str) -> Form:
        return Form(
            name,
            is_output,
            list(zip(parameters, annotations, strict=True)),
            " " * len(f"def {name}("),
            returns,
        )

    forms = []
    if function.has_plain_form or not dialect.output_only_functions:
        forms.append(form(names.plain, False, [speller[prop.type][1] for prop in inputs], plain_returns))
    if function.result:
        late = context.speller(Shape.BARE, Position.KEYWORD, own, late=True)
        annotations = [
            _output_parameter(context, late.unwrapped(prop.type), prop.required) for prop in inputs
        ]
        forms.append(form(names.output, True, annotations, f"pulumi.Output[{output_returns}]"))

    described = entries(context, inputs, parameters, speller, IN_CLASS, function.token)
    lead = (
        context.prose.filtered(function.description, function.token)
        if function.description
        else DEFAULT_FUNCTION_LEAD
    )
    has_fields = bool(result and result.fields)
    message = context.deprecation(function.deprecation)
    warnings = context.globals(parameters, own).warnings if message else ""

    imports, taken = context.imports, mentioned(function.inputs)
    given = imports.homes(result_mentions(function, context.mended)) | imports.accepted_outputs(taken)
    is_inline = isinstance(function.result, ObjectType) and not function.result.token
    prelude = context.prelude(
        imports.of_file(module, imports.homes(taken), given),
        [function.result.properties] if isinstance(function.result, ObjectType) else [],
        awaitable=not (has_fields and is_inline),
        warnings=[warnings],
    )
    is_value = bool(function.result) and not result
    as_it_comes = bool(function.result) and not has_fields and dialect.invoke_single
    return FunctionFile(
        prelude=prelude,
        exports=([result.name, awaitable] if result else []) + [form.name for form in forms],
        forms=forms,
        docstring=call_docstring(lead, described, IN_CLASS),
        preparation=call_preparation(context, inputs, parameters, Shape.BARE),
        arguments=[(literals.string(prop.name), name) for prop, name in zip(inputs, parameters, strict=True)],
        token=literals.string(function.token),
        result=result,
        awaitable=awaitable,
        has_result=bool(function.result),
        # `invoke_single` crashes on a result that holds no value.
        single=as_it_comes and not (context.mended and function.result is EMPTY_RESULT),
        as_it_comes=as_it_comes,
        cast=plain_returns if is_value else "",
        whole=isinstance(function.result, MapOf) and dialect.whole_map_results,
        typed_as=typed_as,
        deprecation=message and literals.message(message),
        notice=message and literals.log_message(f"{names.plain} is deprecated: {message}"),
        warnings=warnings,
        dict=context.globals(parameters, own).dict,
    )


def call_docstring(lead: str, described: list[str], indent: str) -> str:
    """A blank line always stands above the entries of a function or method, even with no lead."""
    if described and not lead:
        return "\n".join(["", *described])
    return with_entries(lead, described, indent, spaced=True)


def _in_order(function: Function, names: Sequence[str]) -> tuple[Sequence[Property], Sequence[str]]:
    if not function.argument_order:
        return function.inputs, names
    position = {prop.name: at for at, prop in enumerate(function.inputs)}
    order = [position[name] for name in function.argument_order]
    return [function.inputs[at] for at in order], [names[at] for at in order]


def _output_parameter(context: ModuleContext, annotation: str, required: bool) -> str:
    bare = annotation if required else f"Optional[{annotation}]"
    if bare == "Any":
        return "Optional[Any]"
    if context.dialect.optional_inside_input:
        return f"pulumi.Input[Optional[{bare}]]"
    return f"Optional[pulumi.Input[{bare}]]"
