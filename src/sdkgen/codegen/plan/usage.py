"""Which object types are reached, from where: that decides the classes that exist."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import chain

from sdkgen.schema.model import (
    ArrayOf,
    EnumRef,
    Function,
    MapOf,
    ObjectRef,
    ObjectType,
    Package,
    Primitive,
    Properties,
    Resource,
    ResourceRef,
    TypeRef,
    UnionOf,
)
from sdkgen.support.graph import reachable

NamedRef = ObjectRef | EnumRef | ResourceRef


def leaf_of(type_: TypeRef) -> Primitive | UnionOf | NamedRef:
    """What its arrays and maps hold, or the type itself."""
    while type(type_) is ArrayOf or type(type_) is MapOf:
        type_ = type_.element
    return type_


def named_types(type_: TypeRef) -> Iterable[NamedRef]:
    """The objects, enums and resources that a type expression mentions."""
    type_ = leaf_of(type_)
    if type(type_) is UnionOf:
        return [named for member in type_.members for named in named_types(member)]
    return () if type(type_) is Primitive else (type_,)


def mentioned(properties: Properties) -> list[NamedRef]:
    return [
        named for prop in properties if type(prop.type) is not Primitive for named in named_types(prop.type)
    ]


def result_mentions(function: Function, also_bare_types: bool) -> Iterable[NamedRef]:
    if isinstance(function.result, ObjectType):
        return mentioned(function.result.properties)
    return named_types(function.result) if function.result and also_bare_types else ()


def all_resources(package: Package) -> list[Resource]:
    return [*filter(None, [package.provider]), *package.resources.values()]


def _local_objects(references: Iterable[NamedRef]) -> list[str]:
    return [named.token for named in references if type(named) is ObjectRef and not named.package]


class Usage:
    """Sets of object type tokens. Types that only overlays use count too."""

    def __init__(self, package: Package, mended: bool) -> None:
        self.mentions = {token: mentioned(type_.properties) for token, type_ in package.objects.items()}
        children = {token: _local_objects(references) for token, references in self.mentions.items()}

        def reach(groups: Iterable[Iterable[NamedRef]]) -> set[str]:
            return reachable(_local_objects(chain.from_iterable(groups)), children.__getitem__)

        resources = all_resources(package)
        methods = [function for resource in resources for _, function in resource.methods]
        callables = [*package.functions.values(), *methods]

        self.wrapped = reach(mentioned(resource.inputs + resource.state_inputs) for resource in resources)
        if mended:  # a method's signature names the wrapped classes
            self.wrapped |= reach(mentioned(method.inputs) for method in methods)
        self.bare = reach(mentioned(function.inputs) for function in callables)
        self.resource_outputs = reach(mentioned(resource.outputs) for resource in resources)
        results = reach(result_mentions(function, mended) for function in callables)
        self.outputs = self.resource_outputs | results | reach([mentioned(package.config)])
        self.in_functions = self.bare | results

    def leading_to(self, tokens: Iterable[str], through: Collection[str]) -> set[str]:
        """`tokens`, and the types of `through` that hold one of them at any depth."""
        holders: defaultdict[str, list[str]] = defaultdict(list)
        for token in through:
            for held in _local_objects(self.mentions[token]):
                holders[held].append(token)
        return reachable(tokens, holders.__getitem__)
