"""The Python names of properties, parameters and methods, scope by scope."""

from collections.abc import Sequence

from msgspec import Struct

from sdkgen.codegen.names import scopes
from sdkgen.codegen.names.scopes import give_out, identifier, member_name, parameter_name, unmangled
from sdkgen.codegen.names.upstream import snake, title, unreserved
from sdkgen.dialects import Dialect
from sdkgen.schema.model import Properties, Resource


def field_names(
    properties: Properties, mended: bool, reserved: frozenset[str] = scopes.FIELD
) -> Sequence[str]:
    upstream = (snake(prop.name) for prop in properties)
    if not mended:
        return list(upstream)
    return give_out([member_name(prop.name) for prop in properties], reserved, upstream)


def parameter_names(properties: Properties, mended: bool) -> Sequence[str]:
    upstream = [snake(prop.name) for prop in properties]
    if not mended:
        return upstream
    return give_out([parameter_name(prop.name) for prop in properties], scopes.FUNCTION_PARAMETERS, upstream)


class ResourceMembers(Struct, frozen=True):
    """Each maps a schema name to a Python name. The runtime joins inputs to outputs by attribute."""

    attributes: dict[str, str]
    parameters: dict[str, str]  # of the args and state classes
    keywords: dict[str, str]  # of the constructor
    lookup_keywords: dict[str, str]  # of `get`
    methods: dict[str, str]
    result_classes: dict[str, str]  # by method


def resource_members(resource: Resource, is_custom: bool, dialect: Dialect) -> ResourceMembers:
    inputs, state, outputs = (
        [prop.name for prop in group] for group in (resource.inputs, resource.state_inputs, resource.outputs)
    )
    properties = list(dict.fromkeys(inputs + outputs + state))
    methods = [name for name, _ in resource.methods]
    upstream = [snake(name) for name in properties]
    results = [unreserved(title(name)) + "Result" for name in methods]

    def by_property(names: Sequence[str]) -> dict[str, str]:
        return dict(zip(properties, names, strict=False))

    def by_method(names: Sequence[str]) -> dict[str, str]:
        return dict(zip(methods, names, strict=True))

    if not dialect.mended:
        plain = by_property(upstream)
        keywords = by_property(
            [name + "_" if name in ("resource_name", "opts") else name for name in upstream]
        )
        method_names = by_method([snake(name) for name in methods])
        return ResourceMembers(plain, plain, keywords, keywords, method_names, by_method(results))

    parameters = give_out([member_name(name) for name in properties], scopes.FIELD, upstream)
    keyword_names = give_out(parameters, scopes.RESOURCE_KEYWORDS)
    # The base class owns `urn` and `id`. Properties with just those schema names are the same thing.
    owned = {"urn"} if resource.component else {"urn", "id"}
    reserved = scopes.RESOURCE_ATTRIBUTES | owned.difference(properties)
    if resource.component:
        reserved |= {"register_outputs"}
    if dialect.runtime_names:
        reserved |= _set_by_runtime(resource, is_custom, dialect)
    if is_custom and ("get" in map(member_name, outputs + methods)):
        reserved |= {"get"}
    in_class = [
        name + "_" if name in owned and name != wire else name
        for name, wire in zip(parameters, properties, strict=True)
    ]
    in_class += [member_name(name) for name in methods] + [unmangled(identifier(name)) for name in results]
    attributes = give_out(in_class, reserved)
    method_start, result_start = len(properties), len(properties) + len(methods)
    return ResourceMembers(
        attributes=by_property(attributes),
        parameters=by_property(parameters),
        keywords=by_property(keyword_names),
        lookup_keywords=by_property(give_out(keyword_names, scopes.RESOURCE_KEYWORDS | {"id"})),
        methods=by_method(attributes[method_start:result_start]),
        result_classes=by_method(attributes[result_start:]),
    )


def _set_by_runtime(resource: Resource, is_custom: bool, dialect: Dialect) -> set[str]:
    """Attributes that a resource gets after its class's body has run, or only as one kind of resource."""
    names = {"pulumi_type"} if dialect.type_tokens or dialect.pulumi_type_attribute else set()
    if resource.component:
        return names | {"_outputs_registered"}
    return names if is_custom else names | {"package"}
