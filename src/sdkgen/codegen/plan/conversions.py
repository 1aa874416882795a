"""Which inputs the runtime would send wrongly, so that generated code converts them first."""

from collections.abc import Callable, Iterator
from functools import cached_property

from msgspec.structs import replace

from sdkgen.codegen.names.upstream import token_name
from sdkgen.codegen.plan.modules import Locator
from sdkgen.codegen.plan.usage import Usage, all_resources, leaf_of, mentioned, named_types
from sdkgen.dialects import Dialect
from sdkgen.schema.model import (
    ArrayOf,
    ObjectRef,
    Package,
    Primitive,
    Properties,
    Property,
    TypeRef,
    UnionOf,
)
from sdkgen.support.graph import reachable


def unions_in(type_: TypeRef) -> Iterator[UnionOf]:
    """The unions of a type expression, outermost first."""
    type_ = leaf_of(type_)
    if isinstance(type_, UnionOf):
        yield type_
        for member in type_.members:
            yield from unions_in(member)


def _alternatives(type_: TypeRef) -> set[TypeRef]:
    """The distinct members of a union, as Python flattens them."""
    if isinstance(type_, UnionOf):
        return {alternative for member in type_.members for alternative in _alternatives(member)}
    return {replace(type_, plain=False)}


def has_list_in_union(type_: TypeRef) -> bool:
    """The runtime refuses a list where the annotation is a union."""
    unions = map(_alternatives, unions_in(type_))
    return any(len(members) > 1 and ArrayOf in map(type, members) for members in unions)


def is_filled_in(prop: Property) -> bool:
    return prop.default is not None or bool(prop.environment)


class Conversions:
    def __init__(self, package: Package, usage: Usage, has_class: Callable[[ObjectRef], bool]) -> None:
        """`has_class`: whether generated code can name an input class for the type."""
        self._package = package
        self._usage = usage
        self._has_class = has_class

    def is_ordinary(self, type_: TypeRef) -> bool:
        """Whether it holds no union, overlay or other package's object. Nearly all types do not."""
        leaf = leaf_of(type_)
        if type(leaf) is ObjectRef:
            return not leaf.package and not self._package.objects[leaf.token].overlay
        return type(leaf) is not UnionOf

    def holds_objects(self, type_: TypeRef) -> bool:
        """The runtime translates no dict for a function, a method or a provider."""
        return any(type(named) is ObjectRef and self._has_class(named) for named in named_types(type_))

    def is_secret(self, prop: Property) -> bool:
        """A type without a class cannot mark its own secrets, so a value that holds one is secret whole."""
        if prop.secret or self.is_ordinary(prop.type):
            return prop.secret
        unnamed = [n for n in named_types(prop.type) if type(n) is ObjectRef and not self._has_class(n)]
        return any(field.secret for ref in reachable(unnamed, self._held) for field in self._fields(ref))

    def _fields(self, ref: ObjectRef) -> Properties:
        return (
            (self._package.externals[ref.package] if ref.package else self._package)
            .objects[ref.token]
            .properties
        )

    def _held(self, ref: ObjectRef) -> list[ObjectRef]:
        held = (named for named in mentioned(self._fields(ref)) if type(named) is ObjectRef)
        return [ObjectRef(named.token, named.package or ref.package) for named in held]

    def on_resource(self, type_: TypeRef) -> bool:
        """For other resources it translates keys, except in unions, and does nothing else."""
        if not self.is_ordinary(type_) and self._is_beyond_runtime(type_):
            return True
        return not self._converted.isdisjoint([named.token for named in named_types(type_)])

    def _is_beyond_runtime(self, type_: TypeRef) -> bool:
        # Another package's classes say what they need only when they run.
        if any(type(n) is ObjectRef and n.package and self._has_class(n) for n in named_types(type_)):
            return True
        return any(len(_alternatives(union)) > 1 and self.holds_objects(union) for union in unions_in(type_))

    @cached_property
    def _converted(self) -> set[str]:
        """The object types that need more than their keys translated, and all that lead to one."""
        objects = self._package.objects
        tokens = [token for token in self._usage.wrapped if not objects[token].overlay]
        needy = [
            token
            for token in tokens
            for prop in objects[token].properties
            if prop.secret
            or prop.const is not None
            or is_filled_in(prop)
            or (type(prop.type) is not Primitive and self._has_unusual_need(prop))
        ]
        return self._usage.leading_to(needy, tokens) if needy else set()

    def _has_unusual_need(self, prop: Property) -> bool:
        return not self.is_ordinary(prop.type) and (
            self.is_secret(prop) or self._is_beyond_runtime(prop.type)
        )

    @cached_property
    def tags(self) -> dict[str, dict[str, list[str]]]:
        """By object type and property: the values by which a discriminator selects that type."""
        tags: dict[str, dict[str, set[str]]] = {}
        for properties in self._inputs() if self._package.has_discriminators else ():
            for type_ in {prop.type for prop in properties if type(prop.type) is not Primitive}:
                for union in unions_in(type_):
                    for tag, token in union.tags:
                        tags.setdefault(token, {}).setdefault(union.discriminator, set()).add(tag)
        return {token: {name: sorted(found[name]) for name in found} for token, found in tags.items()}

    def _inputs(self) -> Iterator[Properties]:
        """Every property that generated code takes in."""
        package = self._package
        for resource in all_resources(package):
            if not resource.overlay:
                yield resource.inputs + resource.state_inputs
                yield from (method.inputs for _, method in resource.methods)
        for function in package.functions.values():
            yield () if function.overlay else function.inputs
        for token in self._usage.wrapped | self._usage.bare:
            yield () if package.objects[token].overlay else package.objects[token].properties


def foreign_secrets(package: Package, dialect: Dialect) -> dict[str, list[str]]:
    """The secret fields of other packages' types, by the dotted name of each input class they may have."""
    found = dict(package.foreign_secrets)
    for other in package.externals.values() if dialect.conformed_inputs else ():
        locator = Locator(other, dialect)
        for token, type_ in other.objects.items():
            if secrets := [prop.name for prop in type_.properties if prop.secret]:
                name = ".".join([locator.import_name, *locator.module_of(token), token_name(token)])
                found |= dict.fromkeys([name + "Args"] if locator.compat else [name, name + "Args"], secrets)
    return dict(sorted(found.items()))
