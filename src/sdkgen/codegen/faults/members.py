"""Faults inside one class or function: names, literals, defaults and results."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec.structs import replace

from sdkgen.codegen.context import loses_falsy_value
from sdkgen.codegen.faults.fault import Harm
from sdkgen.codegen.names.members import field_names, parameter_names, resource_members
from sdkgen.codegen.names.upstream import is_lone_symbol, snake
from sdkgen.codegen.plan.conversions import is_filled_in
from sdkgen.codegen.plan.prepare import EMPTY_RESULT
from sdkgen.codegen.spelling import literals
from sdkgen.codegen.views.config import is_annotatable
from sdkgen.codegen.views.enums import member_labels, member_names
from sdkgen.codegen.views.results import rejects_valid_values
from sdkgen.dialects import Dialect
from sdkgen.schema.model import (
    EnumType,
    Function,
    MapOf,
    ObjectType,
    Primitive,
    Properties,
    Resource,
    ResourceRef,
)

FoundFaults = Iterator[tuple[str, Harm]]
_NEEDED_IN_A_CLASS = ("pulumi", "_builtins", "_utilities")


def in_object_type(type_: ObjectType, dialect: Dialect, is_output: bool) -> FoundFaults:
    names = field_names(type_.properties, mended=False)
    yield from _in_description(type_.description)
    yield from _in_class(type_.properties, names, field_names(type_.properties, mended=True), dialect)
    yield from _in_defaults(type_.properties)
    if is_output and "items" in names:
        yield "'items' hides the dict method, so a value cannot be copied", Harm.MISBEHAVES
    if not is_output and any(prop.deprecation for prop in type_.properties):
        yield from _hiding(names, "warnings")


def in_resource(resource: Resource, dialect: Dialect, is_custom: bool) -> FoundFaults:
    upstream = resource_members(resource, is_custom, dialect)
    mended = resource_members(resource, is_custom, replace(dialect, mended=True, runtime_names=True))
    properties = tuple(
        {p.name: p for p in resource.state_inputs + resource.outputs + resource.inputs}.values()
    )
    names = [upstream.attributes[prop.name] for prop in properties]
    yield from _in_description(resource.description)
    yield from _in_class(properties, names, [mended.attributes[prop.name] for prop in properties], dialect)
    for group in (resource.state_inputs, resource.outputs):
        yield from _in_texts(tuple(set(group).difference(properties)))
    yield from _in_defaults(resource.inputs)
    yield from _in_literal(resource.token, literals.upstream_string)

    keywords = [upstream.keywords[prop.name] for prop in resource.inputs]
    yield from _renamed(keywords, [mended.keywords[prop.name] for prop in resource.inputs])
    lookup = [prop.name for prop in resource.state_inputs if is_custom]
    yield from _renamed(
        map(upstream.lookup_keywords.__getitem__, lookup), map(mended.lookup_keywords.__getitem__, lookup)
    )
    yield from _renamed(upstream.methods.values(), mended.methods.values(), _NEEDED_IN_A_CLASS)
    yield from _renamed(upstream.result_classes.values(), mended.result_classes.values())
    yield from _hiding(keywords, "super", "isinstance")
    if any(prop.deprecation for prop in resource.inputs):
        yield from _hiding(keywords, "warnings")
    for prop, keyword in zip(resource.inputs, keywords, strict=True):
        if keyword != upstream.attributes[prop.name]:
            yield f"{prop.name!r} cannot be passed in an args object", Harm.MISBEHAVES
    if dialect.untyped_aliases and "" in resource.aliases:
        yield "an alias without a type becomes an alias to the empty type", Harm.MISBEHAVES
    yield from _in_deprecation(resource.deprecation)
    for name, method in resource.methods:
        yield from (
            (f"method {name!r}: {message}", harm) for message, harm in _in_method(method, resource, dialect)
        )


def _in_method(method: Function, owner: Resource, dialect: Dialect) -> FoundFaults:
    yield from _in_call(method, field_names(method.inputs, mended=True), dialect)
    yield from _in_literal(method.deprecation, literals.upstream_log_message)
    if isinstance(method.result, ObjectType):
        if not method.result.properties:
            yield "its result class has no body", Harm.MAY_NOT_COMPILE
    elif method.result and not method.plain_result:
        yield "its result is thrown away", Harm.MISBEHAVES
    elif isinstance(method.result, ResourceRef) and (method.result.token, method.result.package) == (
        owner.token,
        "",
    ):
        yield "its signature names the class before that exists", Harm.FAILS_TO_IMPORT


def in_function(function: Function, dialect: Dialect) -> FoundFaults:
    yield from _in_call(function, parameter_names(function.inputs, mended=True), dialect)
    yield from _in_deprecation(function.deprecation)
    if function.argument_order and not dialect.multi_argument_inputs:
        yield "this release rejects `multiArgumentInputs`", Harm.CANNOT_BE_WRITTEN
    if function.result and not isinstance(function.result, ObjectType) and not dialect.scalar_results:
        yield "this release rejects a result that is not an object", Harm.CANNOT_BE_WRITTEN
    if function.result is EMPTY_RESULT:
        yield "a call crashes, as its result holds no value", Harm.MISBEHAVES
    if isinstance(function.result, ResourceRef):
        yield "the resource that it returns is not imported", Harm.FAILS_TO_IMPORT


def _in_call(function: Function, mended_names: Sequence[str], dialect: Dialect) -> FoundFaults:
    names = [snake(prop.name) for prop in function.inputs]
    yield from _in_description(function.description)
    yield from _renamed(names, mended_names)
    yield from _hiding(names, "dict")
    yield from _in_literal(function.token, literals.upstream_string)
    for prop in function.inputs:
        yield from _in_literal(prop.name, literals.upstream_string)
        yield from _in_description(prop.description)
    if isinstance(function.result, ObjectType):
        properties = function.result.properties
        names = [snake(prop.name) for prop in properties]
        yield from _in_description(function.result.description)
        yield from _in_class(properties, names, field_names(properties, mended=True), dialect)
        if len(properties) > 1 or not dialect.qualified_isinstance:
            yield from _hiding(names, "list", "dict", "str", "int", "float", "bool", "isinstance")
        for prop in properties:
            if rejects_valid_values(prop):
                yield f"the check of the result's {prop.name!r} rejects valid values", Harm.MISBEHAVES
            elif isinstance(prop.type, Primitive) and prop.type.name == "asset":
                yield f"the check of the result's {prop.name!r} fails on Python 3.9", Harm.MISBEHAVES


def in_enum(enum: EnumType) -> FoundFaults:
    for description in (enum.description, *(member.description for member in enum.members)):
        yield from _in_description(description)
    if enum.base == "boolean":
        yield "upstream rejects boolean enums", Harm.CANNOT_BE_WRITTEN
    for label in filter(is_lone_symbol, member_labels(enum)):
        yield f"upstream rejects the member name {label!r}", Harm.CANNOT_BE_WRITTEN
    if not enum.members:
        yield "it has no members", Harm.MAY_NOT_COMPILE
    for name, safe in zip(member_names(enum, mended=False), member_names(enum, mended=True), strict=True):
        if name != safe:
            yield f"the member name {name!r} is invalid or repeated", Harm.FAILS_TO_IMPORT


def in_config(config: Properties, dialect: Dialect) -> FoundFaults:
    names = field_names(config, mended=False)
    yield from _in_class(config, names, field_names(config, mended=True), dialect)
    yield from _in_defaults(config, has_setting=True)
    if "property" in names[:-1] and not dialect.private_builtins:
        yield "'property' hides the decorator", Harm.FAILS_TO_IMPORT
    for prop in config:
        yield from _in_literal(prop.name, literals.upstream_string)
        if not is_annotatable(prop.name):
            yield f"the stub cannot declare {prop.name!r}", Harm.CANNOT_BE_WRITTEN
    if wrong := [prop.name for prop, name in zip(config, names, strict=True) if prop.name != name]:
        yield f"the stub declares names that do not exist, such as {wrong[0]!r}", Harm.MAY_NOT_COMPILE


def _in_class(
    properties: Properties, names: Sequence[str], mended_names: Sequence[str], dialect: Dialect
) -> FoundFaults:
    yield from _renamed(names, mended_names, _NEEDED_IN_A_CLASS)
    yield from _in_texts(properties)
    if "builtins" in names and dialect.builtins_prefix == "builtins.":
        yield "'builtins' hides the module", Harm.FAILS_TO_IMPORT
    if not dialect.qualified_builtins:
        yield from _hiding(names, "str", "int", "float", "bool")
    elif "str" in names and any(isinstance(prop.type, MapOf) for prop in properties):
        yield from _hiding(names, "str")


def _in_texts(properties: Properties) -> FoundFaults:
    for prop in properties:
        if "\0" in prop.description:
            yield from _in_description(prop.description)
        if prop.deprecation:
            yield from _in_literal(prop.deprecation, literals.upstream_message)
        if prop.const is not None or is_filled_in(prop):
            for text in (prop.const, prop.default, *prop.environment):
                yield from _in_literal(text, literals.upstream_string) if isinstance(text, str) else ()


def _in_defaults(properties: Properties, has_setting: bool = False) -> FoundFaults:
    for prop in properties:
        if loses_falsy_value(prop, has_setting + bool(prop.environment) + (prop.default is not None)):
            yield f"an explicit false, 0 or empty {prop.name!r} loses to its default", Harm.MISBEHAVES


def _in_deprecation(message: str) -> FoundFaults:
    if message:
        yield "its deprecation warns on import, even if it is never used", Harm.MISBEHAVES
        yield from _in_literal(message, literals.upstream_message)
        yield from _in_literal(message, literals.upstream_log_message)


def _in_description(description: str) -> FoundFaults:
    if "\0" in description:
        yield "a description holds a NUL character, which Python refuses", Harm.CANNOT_BE_WRITTEN


def _in_literal(text: str, spell: Callable[[str], str]) -> FoundFaults:
    if text.isprintable() and not any(character in text for character in "\\'\""):
        return
    value = literals.literal_value(spell(text))
    if value is None:
        yield f"the text {text!r} is not escaped, and breaks out of its literal", Harm.CANNOT_BE_WRITTEN
    elif value != text or "\\" in text:
        yield f"the text {text!r} is not escaped, so Python misreads it or warns", Harm.MISBEHAVES


def _renamed(names: Iterable[str], mended_names: Iterable[str], needed: Sequence[str] = ()) -> FoundFaults:
    for name, safe in zip(names, mended_names, strict=True):
        if name != safe:
            harm = Harm.FAILS_TO_IMPORT if name in needed else Harm.MAY_NOT_COMPILE
            yield f"the name {name!r} is repeated, reserved or invalid", harm


def _hiding(names: Sequence[str], *needed: str) -> FoundFaults:
    for name in needed:
        if name in names:
            yield f"the name {name!r} hides Python's own", Harm.MISBEHAVES
