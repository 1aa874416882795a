"""Finds the public functions, classes and methods of hand-written modules, through re-exports and bases."""

from collections.abc import Iterator
from typing import NamedTuple

from sdkgen.api.surface import Declaration, Kind, Member, Role, Surface, pack
from sdkgen.sdk.handwritten import Class, Def, Namespace

_TEST_FOLDERS = frozenset({"test", "tests", "conftest"})
_EMPTY_BASES = frozenset({"object", "Generic", "Protocol", "ABC"})
# Protocols that callers use directly. The other special methods have a default in `object`.
_SPECIAL = frozenset(
    f"__{name}__" for name in ("init", "call", "enter", "exit", "aenter", "aexit", "iter", "getitem", "len")
)


class Source(NamedTuple):
    file: str
    names: Namespace


class _Found(NamedTuple):
    module: str
    name: str
    definition: Def | Class


def add_exports(surface: Surface, modules: dict[str, Source]) -> None:
    """`modules` holds the hand-written ones by dotted name, private ones included."""
    resolver = _Resolver(modules)
    for module in modules:
        if any(part.startswith("_") or part in _TEST_FOLDERS for part in module.split(".")):
            continue
        bound, is_complete = resolver.bound(module)
        if not is_complete:
            surface.opaque.add(f"{module}.*")
        public = resolver.public(module)
        for name in bound | public:
            found = resolver.resolve(f"{module}.{name}")
            if found and name in public and f"{module}.{name}" not in modules:
                for declaration in resolver.declarations(f"{module}.{name}", found, surface.opaque):
                    surface.declarations.setdefault(declaration.name, declaration)
            elif f"{module}.{name}" not in modules:
                surface.opaque.add(f"{module}.{name}")


class _Resolver:
    def __init__(self, modules: dict[str, Source]) -> None:
        self._modules = modules
        self._public: dict[str, set[str]] = {}

    def bound(self, module: str) -> tuple[set[str], bool]:
        """The names that a module binds, and whether those are all."""
        names = self._modules[module].names
        bound = {*names.definitions, *names.references, *names.variables}
        bound.update(*map(self.public, names.star_imports))
        return bound, "__getattr__" not in bound and all(star in self._modules for star in names.star_imports)

    def public(self, module: str) -> set[str]:
        if module not in self._public and module in self._modules:
            public = self._public[module] = set()  # entered first, since star imports can form a cycle
            file, names = self._modules[module]
            if names.exported:
                public.update(names.exported)
            else:
                # Only a package's imports are meant for others.
                offered = self.bound(module)[0] if file.endswith("__init__.py") else names.definitions
                public.update(name for name in offered if not name.startswith("_"))
        return self._public.get(module, set())

    def resolve(self, dotted: str) -> _Found | None:
        seen = set()
        while dotted not in seen:
            seen.add(dotted)
            module, name = dotted.rpartition(".")[::2]
            attributes = ""
            while module and module not in self._modules:
                attributes = f".{name}{attributes}"
                module, name = module.rpartition(".")[::2]
            if not module or len(seen) > len(self._modules) + 8:
                return None
            names = self._modules[module].names
            if name in names.definitions:
                return None if attributes else _Found(module, name, names.definitions[name])
            stars = (f"{star}.{name}" for star in reversed(names.star_imports) if name in self.public(star))
            dotted = (names.references.get(name) or next(stars, "")) + attributes
        return None

    def declarations(self, name: str, found: _Found, opaque: set[str]) -> Iterator[Declaration]:
        file, origin, definition = (
            self._modules[found.module].file,
            f"{found.module}.{found.name}",
            found.definition,
        )
        if isinstance(definition, Def):
            yield _callable(Kind.FUNCTION, name, file, origin, definition)
            return
        deprecation = "deprecated" if definition.is_deprecated else ""
        yield Declaration(Kind.CLASS, name, file, deprecation=deprecation, handwritten=True, origin=origin)
        seen = set()
        for owner in self._lineage(found):
            if owner is None or "__getattr__" in owner[1].methods:
                opaque.add(f"{name}.*")
            if owner is None:
                continue
            owner_name, owner_class = owner
            for method, signature in owner_class.methods.items():
                if method not in seen and (not method.startswith("_") or method in _SPECIAL):
                    yield _callable(
                        Kind.METHOD, f"{name}.{method}", file, f"{owner_name}.{method}", signature
                    )
            opaque.update(f"{name}.{attribute}" for attribute in owner_class.attributes)
            seen |= {*owner_class.methods, *owner_class.attributes}

    def _lineage(self, found: _Found) -> Iterator[tuple[str, Class] | None]:
        """The class and its bases, nearest first. None for a base that is defined elsewhere."""
        pending: list[_Found | None] = [found]
        seen = set()
        for ancestor in pending:
            if ancestor is None or isinstance(ancestor.definition, Def):
                yield None
            elif (name := f"{ancestor.module}.{ancestor.name}") not in seen:
                seen.add(name)
                yield name, ancestor.definition
                bases = (
                    base for base in ancestor.definition.bases if base.split(".")[-1] not in _EMPTY_BASES
                )
                pending += [self.resolve(f"{ancestor.module}.{base}") for base in bases]


def _callable(kind: Kind, name: str, file: str, origin: str, definition: Def) -> Declaration:
    parameters = {}
    for position, parameter in enumerate(definition.parameters):
        # One that no caller can name is known by its place, and may be renamed freely.
        label = f"#{position + 1}" if parameter.by_position and not parameter.by_keyword else parameter.name
        parameters[label] = Member(label, required=parameter.default is None, default=parameter.default or "")
    by_position = zip(parameters, definition.parameters, strict=False)
    return Declaration(
        kind,
        name,
        file,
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
