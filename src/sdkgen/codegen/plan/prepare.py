"""Turns a package as written into the package that one generator sees."""

from msgspec.structs import replace

from sdkgen.dialects import Dialect
from sdkgen.schema.model import (
    SELF,
    ArrayOf,
    EnumRef,
    Function,
    MapOf,
    ObjectRef,
    ObjectType,
    Package,
    Primitive,
    Resource,
    ResourceRef,
    TypeRef,
    UnionOf,
)

# What `gen-sdk` makes of a result with no properties.
EMPTY_RESULT = MapOf(Primitive("string"))


def prepare(package: Package, dialect: Dialect) -> Package:
    """Afterwards every object result is an `ObjectType`."""
    if not dialect.mended:
        from sdkgen.codegen.markdown.old_bridge import with_python_text

        package = with_python_text(package)

    def with_methods(resource: Resource) -> Resource:
        if not resource.methods:
            return resource
        methods = tuple((name, _method(function, package, dialect)) for name, function in resource.methods)
        return replace(resource, methods=methods)

    provider = package.provider
    if provider:
        outputs = tuple(prop for prop in provider.outputs if travels_as_string(prop.type, dialect))
        provider = with_methods(replace(provider, outputs=outputs))
    return replace(
        package,
        provider=provider,
        resources={token: with_methods(resource) for token, resource in package.resources.items()},
        functions={
            token: _function(function, package, dialect) for token, function in package.functions.items()
        },
    )


def travels_as_string(type_: TypeRef, dialect: Dialect) -> bool:
    """A provider's other settings are sent as JSON, and cannot be read back."""
    if isinstance(type_, EnumRef):
        return dialect.provider_enum_strings and type_.base == "string"
    return isinstance(type_, Primitive) and type_.name == "string"


def _function(function: Function, package: Package, dialect: Dialect) -> Function:
    result = function.result
    if isinstance(result, ObjectRef):
        target = (package.externals[result.package] if result.package else package).objects[result.token]
        properties = tuple(
            replace(p, type=seen_from_outside(p.type, result.package)) for p in target.properties
        )
        # The token, where one is kept, names the result class.
        result = ObjectType("" if dialect.normalises_schema else target.token, properties, target.description)
    if dialect.normalises_schema and isinstance(result, ObjectType) and not result.properties:
        result = EMPTY_RESULT
    return function if result is function.result else replace(function, result=result)


def _method(function: Function, package: Package, dialect: Dialect) -> Function:
    inputs = [prop for prop in function.inputs if prop.name != SELF]
    if dialect.normalises_schema:
        inputs = [replace(prop, type=_plain_only_at_top(prop.type, prop.type.plain)) for prop in inputs]
    returns_nothing = isinstance(function.result, ObjectType) and not function.result.properties
    if dialect.mended and returns_nothing and not function.plain_result:
        function = replace(function, result=None)
    return _function(replace(function, inputs=tuple(inputs)), package, dialect)


def _plain_only_at_top(type_: TypeRef, plain: bool = False) -> TypeRef:
    if isinstance(type_, ArrayOf | MapOf):
        return replace(type_, plain=plain, element=_plain_only_at_top(type_.element))
    if isinstance(type_, UnionOf):
        return replace(type_, plain=plain, members=tuple(map(_plain_only_at_top, type_.members)))
    return replace(type_, plain=plain)


def seen_from_outside(type_: TypeRef, package: str) -> TypeRef:
    """A type that is written in `package`, as a package that refers to it would write it."""
    if not package:
        return type_
    if isinstance(type_, ArrayOf | MapOf):
        return replace(type_, element=seen_from_outside(type_.element, package))
    if isinstance(type_, UnionOf):
        return replace(type_, members=tuple(seen_from_outside(member, package) for member in type_.members))
    if isinstance(type_, ObjectRef | EnumRef | ResourceRef) and not type_.package:
        return replace(type_, package=package)
    return type_
