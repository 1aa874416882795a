"""Turns hand-written functions and classes into declarations, with the methods that a class inherits."""

from collections.abc import Iterator

from sdkgen.api.declarations import Declaration, Kind, Member, Role, pack
from sdkgen.sdk.handwritten import Class, Def
from sdkgen.sdk.model import SdkModule, Symbol

_TEST_FOLDERS = frozenset({"test", "tests", "conftest"})
_EMPTY_BASES = frozenset({"object", "Generic", "Protocol", "ABC"})
# Protocols that callers use directly. The other special methods have a default in `object`.
_SPECIAL = frozenset(
    f"__{name}__" for name in ("init", "call", "enter", "exit", "aenter", "aexit", "iter", "getitem", "len")
)


def is_public_module(module: SdkModule) -> bool:
    return not any(part.startswith("_") or part in _TEST_FOLDERS for part in module.name.split("."))


def public_names(module: SdkModule) -> list[str]:
    """Without `__all__`, only a package's imports are meant for others."""
    offered = module.names if module.is_package else module.definitions
    return module.listed or [name for name in offered if not name.startswith("_")]


def declarations_of(name: str, symbol: Symbol, opaque: set[str]) -> Iterator[Declaration]:
    """`name` is one by which `symbol` is exported. A class's other attributes are added to `opaque`."""
    module, origin, definition = symbol.module.name, symbol.dotted, symbol.module.definitions[symbol.name]
    if isinstance(definition, Def):
        yield _callable(Kind.FUNCTION, name, module, origin, definition)
        return
    deprecation = "deprecated" if definition.is_deprecated else ""
    yield Declaration(Kind.CLASS, name, module, deprecation=deprecation, handwritten=True, origin=origin)
    seen = set()
    for owner in _lineage(symbol):
        if owner is None or "__getattr__" in owner[1].methods:
            opaque.add(f"{name}.*")
        if owner is None:
            continue
        owner_name, owner_class = owner
        for method, signature in owner_class.methods.items():
            if method not in seen and (not method.startswith("_") or method in _SPECIAL):
                yield _callable(Kind.METHOD, f"{name}.{method}", module, f"{owner_name}.{method}", signature)
        opaque.update(f"{name}.{attribute}" for attribute in owner_class.attributes)
        seen |= {*owner_class.methods, *owner_class.attributes}


def _lineage(symbol: Symbol) -> Iterator[tuple[str, Class] | None]:
    """The class and its bases, nearest first. None for a base that is defined elsewhere."""
    pending: list[object] = [symbol]
    seen = set()
    for ancestor in pending:
        found = ancestor.module.definitions.get(ancestor.name) if isinstance(ancestor, Symbol) else None
        if not isinstance(ancestor, Symbol) or not isinstance(found, Class):
            yield None
        elif ancestor not in seen:
            seen.add(ancestor)
            yield ancestor.dotted, found
            bases = (base for base in found.bases if base.split(".")[-1] not in _EMPTY_BASES)
            pending += map(ancestor.module.resolve, bases)


def _callable(kind: Kind, name: str, module: str, origin: str, definition: Def) -> Declaration:
    parameters = {}
    for position, parameter in enumerate(definition.parameters):
        # One that no caller can name is known by its place, and may be renamed freely.
        label = f"#{position + 1}" if parameter.by_position and not parameter.by_keyword else parameter.name
        parameters[label] = Member(label, required=parameter.default is None, default=parameter.default or "")
    by_position = zip(parameters, definition.parameters, strict=False)
    return Declaration(
        kind,
        name,
        module,
        pack({Role.PARAMETER: parameters}),
        deprecation="deprecated" if definition.is_deprecated else "",
        nature="a property"
        if definition.is_property
        else "async"
        if definition.is_async
        else "a plain function",
        positional=tuple(label for label, parameter in by_position if parameter.by_position),
        handwritten=True,
        origin=origin,
    )
