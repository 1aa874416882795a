"""A resource's file: its args and state classes, and the resource's own class."""

from functools import partial

from msgspec import Struct

from sdkgen.codegen.context import ModuleContext, Prelude
from sdkgen.codegen.names.members import ResourceMembers, resource_members
from sdkgen.codegen.names.scopes import CLASSES, Globals
from sdkgen.codegen.names.upstream import token_name
from sdkgen.codegen.plan.conversions import is_filled_in
from sdkgen.codegen.plan.layout import Shape
from sdkgen.codegen.plan.prepare import travels_as_string
from sdkgen.codegen.plan.usage import mentioned
from sdkgen.codegen.spelling.annotations import Position, Speller
from sdkgen.codegen.spelling.docstrings import IN_METHOD, indented
from sdkgen.codegen.spelling.imports import resource_mentions
from sdkgen.codegen.spelling.literals import double_quoted, quoted
from sdkgen.codegen.views.classes import ClassView, class_view, entries
from sdkgen.codegen.views.fields import Field, accessor_order, fields, required_first
from sdkgen.codegen.views.methods import Method, method
from sdkgen.codegen.views.sending import conversion, is_secret, secrecy
from sdkgen.schema.model import ObjectType, Primitive, Properties, Property, Resource


class Keyword(Struct, frozen=True, gc=False):
    name: str
    annotation: str
    attribute: str
    default: str = ""
    required: bool = False
    value: str = ""
    conversion: str = ""  # a statement
    secrecy: str = ""  # a statement, for `get`


class Signature(Struct, frozen=True):
    """The keywords of the constructor or of `get`, and the outputs that they leave unset."""

    keywords: list[Keyword]
    entries: list[str]
    unset: list[str]


class ResourceFile(Struct, frozen=True):
    prelude: Prelude
    name: str
    title: str
    args: str
    state: str  # the class that `get` fills
    classes: list[ClassView]
    base: str
    type_token: str
    registered_as: str
    is_component: bool
    lead: str
    args_optional: bool
    constructor: Signature
    lookup: Signature | None
    keyword_for: str  # a dict literal from attribute to keyword, where they differ
    options: list[tuple[str, str, list[str]]]  # variable, option, values
    getters: list[Field]
    methods: list[Method]
    deprecation: str
    warns_in_module: bool
    notice: str
    warnings: str
    py: Globals
    hides_import: bool
    text: str  # how an annotation spells `str`


def resource_file(context: ModuleContext, resource: Resource) -> ResourceFile:
    literals, layout = context.literals, context.layout
    is_provider = resource is context.package.provider
    is_custom = layout.is_custom(resource)
    names = context.module.classes.resources[resource.token]
    members = resource_members(resource, is_custom, context.dialect)
    title = token_name(resource.token)

    args_lead = f"The set of arguments for constructing a {names.resource} resource."
    classes = [_input_class(context, names.args, args_lead, resource.inputs, members)]
    if is_custom and resource.state_inputs:
        state_lead = f"Input properties used for looking up and filtering {names.resource} resources."
        classes.append(_input_class(context, names.state, state_lead, resource.state_inputs, members))

    lead = f"Create a {title} resource with the given unique name, props, and options."
    lead = context.prose.filtered(resource.description, resource.token) if resource.description else lead

    attributes = [members.attributes[prop.name] for prop in resource.outputs]
    speller = context.speller(Shape.OUTPUT, Position.CLASS, attributes)
    getters = fields(context, resource.outputs, attributes, speller, IN_METHOD)
    for getter in getters:
        getter.annotation = f"pulumi.Output[{getter.annotation}]"
    in_class = {*attributes, *members.methods.values()}
    methods = [
        method(
            context, function, members.methods[name], names.resource, members.result_classes[name], in_class
        )
        for name, function in resource.methods
    ]

    hidden_late = context.hidden_late(in_class)
    signature = partial(
        _signature, context, resource, members, context.speller(Shape.WRAPPED, Position.KEYWORD, hidden_late)
    )
    constructor = signature(resource.inputs, members.keywords)
    keywords = {keyword.name for keyword in constructor.keywords}
    renamed = [
        keyword for keyword in constructor.keywords if keyword.attribute != keyword.name and context.mended
    ]
    message = "" if layout.locator.kubernetes else context.deprecation(resource.deprecation)
    warnings = context.globals(keywords).warnings if message else ""
    return ResourceFile(
        prelude=_prelude(context, resource, [warnings, *(view.warnings for view in classes)]),
        name=names.resource,
        title=title,
        args=names.args,
        state=classes[-1].name,
        classes=classes,
        base="ProviderResource" if is_provider else "CustomResource" if is_custom else "ComponentResource",
        type_token=double_quoted(resource.token),
        registered_as=literals.string(context.package.name if is_provider else resource.token),
        is_component=resource.component,
        lead=indented(lead + "\n" * context.dialect.spaced_lead_text, IN_METHOD),
        args_optional=not any(prop.required for prop in resource.inputs),
        constructor=constructor,
        lookup=signature(resource.state_inputs, members.lookup_keywords) if is_custom else None,
        keyword_for=", ".join(f"{quoted(keyword.attribute)}: {quoted(keyword.name)}" for keyword in renamed),
        options=_options(context, resource),
        getters=accessor_order(context, getters),
        methods=methods,
        deprecation=message and literals.message(message),
        warns_in_module=not is_provider,
        notice=message and literals.log_message(f"{names.resource} is deprecated: {message}"),
        warnings=warnings,
        py=context.globals(keywords),
        hides_import=names.resource in CLASSES,
        text=context.globals(hidden_late).str,
    )


def _input_class(
    context: ModuleContext, name: str, lead: str, properties: Properties, members: ResourceMembers
) -> ClassView:
    ordered, attributes = required_first(properties, [members.attributes[prop.name] for prop in properties])
    parameters = [members.parameters[prop.name] for prop in ordered]
    return class_view(context, name, lead, ordered, attributes, Shape.WRAPPED, parameters)


def _signature(
    context: ModuleContext,
    resource: Resource,
    members: ResourceMembers,
    speller: Speller,
    inputs: Properties,
    names: dict[str, str],
) -> Signature:
    as_json = resource is context.package.provider
    keywords, hidden = [], {names[prop.name] for prop in inputs}
    for prop in inputs:
        name = names[prop.name]
        is_plain_scalar = type(prop.type) is Primitive and not prop.secret
        secret = not is_plain_scalar and is_secret(context, prop, Shape.WRAPPED)
        is_simple = prop.const is None and not secret and not as_json
        keywords.append(
            Keyword(
                name,
                speller.of(prop)[1],
                members.attributes[prop.name],
                context.default(prop) if is_filled_in(prop) else "",
                prop.required,
                name if is_simple else _sent_value(context, prop, name, as_json, secret),
                ""
                if is_plain_scalar
                else conversion(context, prop, name, Shape.WRAPPED, hidden, not as_json),
                secrecy(context, prop, name, Shape.WRAPPED) if secret else "",
            )
        )
    given = {prop.name for prop in inputs}
    return Signature(
        keywords,
        entries(context, inputs, [keyword.name for keyword in keywords], speller, owner=resource.token),
        [members.attributes[prop.name] for prop in resource.outputs if prop.name not in given],
    )


def _sent_value(context: ModuleContext, prop: Property, keyword: str, as_json: bool, secret: bool) -> str:
    value = keyword if prop.const is None else context.literals.scalar(prop.const)
    is_known = prop.const is not None and context.mended  # Python warns of `'x' is None`
    if as_json and not travels_as_string(prop.type, context.dialect):
        lift = "secret" if secret else "from_input"
        encoded = f"pulumi.Output.{lift}({value}).apply(pulumi.runtime.to_json)"
        return encoded if is_known else f"{encoded} if {value} is not None else None"
    if secret:
        return ("" if is_known else f"None if {value} is None else ") + f"pulumi.Output.secret({value})"
    return value


def _options(context: ModuleContext, resource: Resource) -> list[tuple[str, str, list[str]]]:
    keeps_untyped = context.dialect.untyped_aliases and not context.mended
    aliases = [
        f"pulumi.Alias(type_={double_quoted(alias)})" for alias in resource.aliases if alias or keeps_untyped
    ]
    secrets = [double_quoted(prop.name) for prop in resource.outputs if prop.secret]
    replaced = list(map(double_quoted, context.layout.replacements.paths(resource)))
    options = [
        ("alias_opts", "aliases", aliases),
        ("secret_opts", "additional_secret_outputs", secrets),
        ("replace_on_changes", "replace_on_changes", replaced),
    ]
    return [option for option in options if option[2]]


def _prelude(context: ModuleContext, resource: Resource, warnings: list[str]) -> Prelude:
    imports = context.imports
    taken, given = resource_mentions(resource, context.mended)
    accepted = imports.accepted_outputs(mentioned(resource.inputs + resource.state_inputs))
    references = imports.of_file(
        context.module, imports.homes(taken), imports.homes(given) | accepted, resource
    )
    results = [function.result for _, function in resource.methods]
    groups = [result.properties for result in results if isinstance(result, ObjectType)]
    return context.prelude(
        references, [resource.inputs, resource.outputs, resource.state_inputs, *groups], warnings=warnings
    )
