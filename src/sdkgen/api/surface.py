"""All that one version of a package offers, by dotted name, read as far as it is asked about."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

from msgspec.structs import replace

from sdkgen.api.declarations import TYPES, Declaration, Kind, Role, pack
from sdkgen.api.handwritten import declarations_of, is_public_module, public_names
from sdkgen.api.reading import Reading, read_module
from sdkgen.api.renames import letters
from sdkgen.distribution.metadata import Distribution
from sdkgen.sdk import shape
from sdkgen.sdk.contents import converts_dicts, holds_types, sources_with_aliases
from sdkgen.sdk.declarations import ObjectClass
from sdkgen.sdk.model import Sdk, SdkModule, Symbol
from sdkgen.tree import Tree

_NOT_READ = Reading([])
_MODULES_KEPT = 4


class Surface(Mapping[str, Declaration]):
    """Looking a name up reads only its class or file. Iterating gives what has been read so far.

    A resource or function that its package does not export goes by its module's name: `acme.tank.Tank`.
    """

    def __init__(
        self, tree: Tree, sdk: Sdk, package: str, distribution: Distribution, is_pulumi: bool
    ) -> None:
        self.tree, self.sdk, self.distribution, self.is_pulumi = tree, sdk, distribution, is_pulumi
        self.package = package  # starts every name: the new version's import name, on both sides
        self.converts_dicts = converts_dicts(sdk)
        self.imports: dict[str, Mapping[str, int]] = {}  # as `Reading.imports`, of the modules read so far
        self._declarations: dict[str, Declaration] = {}
        self._readings: dict[str, Reading] = {}  # of the modules that were read whole
        self._origins: dict[str, dict[str, str]] = {}
        self._by_letters: dict[str, dict[str, str]] = {}  # the names in `_origins`
        self._callables: dict[str, set[str]] = {}  # by module, the short names of those with a token
        self._written: set[str] = set()  # the modules read so far that have hand-written code
        self._asked: set[str] = set()
        self._is_complete = False
        self._recent = lru_cache(maxsize=_MODULES_KEPT)(sdk.uncached)
        # Names that exist, or may, with no declaration to compare. `a.b.*` stands for any name in `a.b`.
        self._opaque: set[str] = set()

    def __getitem__(self, name: str) -> Declaration:
        if found := self._declarations.get(name) or self.get(name):
            return found
        raise KeyError(name)

    def get(self, name: str) -> Declaration | None:  # type: ignore[override]
        found = self._declarations.get(name)
        if found or self._is_complete or name in self._asked:
            return found
        self._asked.add(name)
        self._look_for(name)
        return self._declarations.get(name)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self.get(name) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self._declarations)

    def __len__(self) -> int:
        return len(self._declarations)

    def all(self) -> list[Declaration]:
        return list(self._declarations.values())

    def absolute(self, *names: str) -> str:
        return ".".join(filter(None, (self.package, *names)))

    def symbol(self, name: str) -> Symbol | None:
        """What a program gets by a dotted name."""
        target = self.sdk.resolve(name.partition(".")[2]) if name.startswith(f"{self.package}.") else None
        return target if isinstance(target, Symbol) else None

    def owner_of(self, name: str) -> Declaration | None:
        """What a name leads to or into: a resource for its Args class, a class for its TypedDict."""
        symbol = self.symbol(name)
        if not symbol:
            return None
        module = symbol.module
        if holds_types(module) and isinstance(found := symbol.declaration, ObjectClass):
            return self.get(
                self.absolute(module.package if found.role == "input" else module.name, found.name)
            )
        owners = (each for each in self.in_module(module.name) if each.kind is not Kind.METHOD)
        return next(
            (each for each in owners if each.kind not in TYPES or each.short_name == symbol.name), None
        )

    def spelled_like(self, folder: str, name: str) -> Declaration | None:
        """What a package exports by this name, whatever its case and underscores."""
        if folder not in self._by_letters:
            self._by_letters[folder] = {letters(each): each for each in reversed(self.origins(folder))}
        alike = self._by_letters[folder].get(letters(name), name)
        return self.get(f"{folder}.{name}") or self.get(f"{folder}.{alike}")

    def origins(self, folder: str) -> dict[str, str]:
        """The names that a package exports, each with the module that it is taken from."""
        if folder not in self._origins:
            package = self.sdk.module(folder.partition(".")[2])
            origins = package.origins if package and package.is_package else {}
            prefix = f"{self.sdk.package}."
            self._origins[folder] = {name: module.removeprefix(prefix) for name, module in origins.items()}
        return self._origins[folder]

    def exports(self, found: Declaration) -> bool:
        """Whether the name of a generated class or function leads to it, as far as can be told."""
        folder, _, name = found.name.rpartition(".")
        name = found.forms[0] if found.forms else name
        if found.module.rpartition(".")[2] == shape.OUTPUTS or self.origins(folder).get(name) == found.module:
            return True
        if symbol := self.symbol(f"{folder}.{name}"):
            return symbol.module.name == found.module
        package = self.sdk.module(folder.partition(".")[2])
        return bool(package and package.is_open)

    def defined_as(self, other: Declaration) -> str:
        """The name of a class or function in the module that defines it, if this version has it there."""
        if other.handwritten:
            return name if (name := self.absolute(other.origin)) in self else ""
        module = self.sdk.module(other.module)
        return (
            self.absolute(other.module, other.short_name)
            if module and module.symbol(other.short_name)
            else ""
        )

    def lacks(self, other: Declaration) -> bool:
        """Whether a declaration of the other version is certainly not here."""
        if found := self.get(other.name):
            if found.handwritten or other.handwritten:
                return found.handwritten != other.handwritten and found.module != other.module
            return found.kind is not other.kind
        if self._is_complete and not self._opaque and other.module not in self._readings:
            return True
        if other.kind not in TYPES and other.short_name in self._callables_in(other.module):
            return True  # by that name, though its module still has it
        parent = other.name.rpartition(".")[0]
        return not (
            other.name in self._opaque
            or self._readings.get(other.module, _NOT_READ).reason
            or (other.kind is Kind.METHOD and parent in self._opaque)
            or (other.handwritten and f"{parent}.*" in self._opaque)
        )

    def missing_from(self, other: "Surface") -> list[Declaration]:
        """The resources and functions that `other` lacks. Only the files that it lacks too are read."""
        if not self._is_complete:
            for module in sorted(self.sdk.paths.keys() - other.sdk.paths.keys()):
                self.in_module(module)
        return [
            found
            for found in self.all()
            if found.token and found.kind is not Kind.METHOD and other.lacks(found)
        ]

    def with_alias(self, token: str) -> list[Declaration]:
        """The resources that take over the state of one with this token."""
        if self._is_complete:
            return self._by_alias.get(token, [])
        modules = [name for name, source in self._sources_with_aliases.items() if token.encode() in source]
        return [found for module in modules for found in self.in_module(module) if token in found.aliases]

    def in_module(self, name: str) -> Sequence[Declaration]:
        """What a file of resources, functions, enums or settings declares."""
        if name not in self._readings and not self._is_complete:
            module = self.sdk.module(name)
            if module and not shape.is_shared_file(module.path):
                self._add(name, read_module(module, self.package))
        return self._readings[name].declarations if name in self._readings else []

    def reopen(self, module: str) -> SdkModule | None:
        """A module whose text is wanted again. After a whole reading only the last few are kept."""
        return self._recent(module) if self._is_complete else self.sdk.module(module)

    def first_line(self, found: Declaration) -> int | None:
        """If it was noted while reading."""
        return self._readings.get(found.module, _NOT_READ).first_lines.get(found.short_name)

    def types_below(self, users: Iterable[Declaration]) -> set[str]:
        """The names in the types of their members, at any depth."""
        get = self._declarations.get if self._is_complete else self.get
        pending = [name for user in users for name in user.references + user.lookup_references]
        below = set()
        for name in pending:
            if name not in below:
                below.add(name)
                if (found := get(name)) and found.kind in TYPES:
                    pending += found.references
        return below

    def complete(self, readings: Mapping[str, Reading]) -> None:
        """Takes the reading of every module."""
        self._is_complete = True
        self.sdk.restore({name: reading.summary for name, reading in readings.items() if reading.summary})
        for name, reading in readings.items():
            self._add(name, reading)
        for name in readings if self._written else ():
            is_package = self.sdk.paths[name].endswith(shape.INIT_FILE)
            if (is_package or name in self._written) and (module := self.sdk.module(name)):
                self._add_handwritten(module)

    def add_empty_config(self, other: "Surface") -> None:
        """An SDK without settings has no `config` module, and each must still be seen to come or go."""
        config = other.get(f"{self.package}.{shape.CONFIG}")
        if config and config.kind is Kind.CONFIG and config.name not in self and self.lacks(config):
            self._declarations[config.name] = replace(config, packed_members=pack({Role.SETTING: {}}))

    def amend(self, name: str, role: Role, fields: Mapping[str, Mapping[str, Any]]) -> None:
        """Sets fields of a declaration's members, which are given by their wire names."""
        found = self._declarations[name]
        if role in found.members:
            members = {
                key: replace(each, **fields.get(each.wire_name, {}))
                for key, each in found.members[role].items()
            }
            self._declarations[name] = replace(found, packed_members=pack(found.members | {role: members}))

    @cached_property
    def _sources_with_aliases(self) -> dict[str, bytes]:
        return sources_with_aliases(self.sdk)

    @cached_property
    def _by_alias(self) -> dict[str, list[Declaration]]:
        heirs: dict[str, list[Declaration]] = {}
        for found in self._declarations.values():
            for alias in found.aliases:
                heirs.setdefault(alias, []).append(found)
        return heirs

    def _callables_in(self, module: str) -> set[str]:
        if module not in self._callables:
            self._callables[module] = {each.short_name for each in self.in_module(module) if each.token}
        return self._callables[module]

    def _look_for(self, name: str) -> None:
        parent, _, last = name.rpartition(".")
        if not name.startswith(f"{self.package}.") or not last:
            return
        # A type that its package does not export is still the type of an input.
        spellings = (name, f"{parent}.{shape.INPUTS}.{last}", f"{parent}.{shape.ENUMS}.{last}")
        symbol = next(filter(None, map(self.symbol, spellings)), None)
        if name == self.absolute(shape.CONFIG):
            self.in_module(f"{shape.CONFIG}.{shape.CONFIG_VARIABLES}")
        elif not symbol:
            if self.symbol(parent):
                self.get(parent)  # a method is read with its class
        elif holds_types(symbol.module):
            reading = read_module(symbol.module, self.package, lambda block: block.name == last)
            self._add_declarations(symbol.module.name, reading)
        else:
            self.in_module(symbol.module.name)
        if name not in self._declarations and (module := self.sdk.module(parent.partition(".")[2])):
            self.in_module(module.name)
            self._add_handwritten(module, only=last)

    def _add(self, module: str, reading: Reading) -> None:
        callables = (found for found in reading.declarations if found.token and found.kind is not Kind.METHOD)
        if hidden := {found.name for found in callables if not self.exports(found)}:
            named = [
                replace(found, name=self.absolute(module, found.short_name))
                if found.group in hidden
                else found
                for found in reading.declarations
            ]
            reading = reading._replace(declarations=named)
        self._readings[module] = reading
        if reading.is_handwritten or reading.additions:
            self._written.add(module)
        self._add_declarations(module, reading)

    def _add_declarations(self, module: str, reading: Reading) -> None:
        self.imports[module] = reading.imports
        for found in (*reading.declarations, *reading.outlines):
            if self._declarations.setdefault(found.name, found) is not found and self.exports(found):
                self._declarations[found.name] = found

    def _add_handwritten(self, module: SdkModule, only: str = "") -> None:
        """The hand-written functions and classes that a module offers, its own and those that it imports."""
        reading, prefix = self._readings.get(module.name, _NOT_READ), self.absolute(module.name)
        if not (reading.is_handwritten or reading.additions or module.is_package) or not is_public_module(
            module
        ):
            return
        if reading.is_handwritten:
            public = set(public_names(module))
            if module.is_open:
                self._opaque.add(f"{prefix}.*")
        elif module.is_package:
            origins = self.origins(prefix)
            candidates = origins.keys() & {only} if only else origins
            written = {
                origin for origin in {origins[name] for name in candidates} if self._has_writing(origin)
            }
            public = {name for name in candidates if origins[name] in written} if written else set()
        else:
            public = set(reading.additions)
        for name in sorted({*(module.names if reading.is_handwritten else ()), *public}):
            dotted = f"{prefix}.{name}"
            if dotted in self._declarations or (only and name != only):
                continue
            symbol = module.get(name) if name in public else None
            if isinstance(symbol, Symbol) and self._is_handwritten(symbol):
                is_export = not (reading.is_handwritten or reading.additions)
                for found in declarations_of(dotted, symbol, self._opaque):
                    self._declarations.setdefault(found.name, replace(found, is_generated_export=is_export))
            elif not isinstance(symbol, SdkModule):
                self._opaque.add(dotted)

    def _has_writing(self, module: str) -> bool:
        self.in_module(module)
        return module in self._written

    def _is_handwritten(self, symbol: Symbol) -> bool:
        if not self._has_writing(symbol.module.name):
            return False
        reading = self._readings[symbol.module.name]
        return symbol.name in (symbol.module.definitions if reading.is_handwritten else reading.additions)
