"""The part of an SDK that some of its names need: the modules and classes that they lead to, near or far."""

import ast
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple, TypeAlias

from sdkgen.sdk import shape
from sdkgen.sdk.bindings import Binding, absolute
from sdkgen.sdk.index import Index, read_index
from sdkgen.sdk.model import Sdk, SdkModule, Symbol, Target
from sdkgen.sdk.syntax.statements import parse
from sdkgen.sdk.type_files import (
    TYPE_MODULES,
    TypeFile,
    Words,
    documented_classes,
    has_handwritten_code,
    only_declares,
    read_type_file,
    words_in,
)

Found: TypeAlias = "Target | None"


class Unit(NamedTuple):
    """What is kept or left out whole: a class in a file of types, or any other module."""

    module: str
    name: str = ""


class Needs:
    """`units` is complete after each call of `add`, `add_all_of` and `finish`."""

    def __init__(self, sdk: Sdk) -> None:
        self.sdk = sdk
        self.units: set[Unit] = set()
        self.kept_for_handwritten: dict[str, str] = {}  # a package that is kept whole, and who imports it
        self.type_file = cache(self._read_type_file)
        self.index = cache(self._read_index)
        self.words = cache(self._read_words)
        self.named_by = cache(self._find_named)
        self._blocks = cache(self._blocks_by_name)
        self._members: dict[str, list[str]] = {}
        for name in sorted(filter(None, sdk.paths)):
            self._members.setdefault(name.rpartition(".")[0], []).append(name)

    def add(self, targets: Iterable[Found]) -> None:
        """A module among them can be imported, and no more is promised of it."""
        self._close(unit for target in targets for unit in self._units_of(target))

    def add_all_of(self, module: SdkModule) -> None:
        """With the modules below it."""
        self._close(self._all_of(module))

    def finish(self) -> None:
        """Adds what every SDK has. No generator writes an empty package or file, so each gets a member."""
        self.add(map(self.sdk.module, ("", shape.UTILITIES, shape.PROVIDER)))
        if config := self.sdk.module(shape.CONFIG):
            self.add_all_of(config)
        while filler := next(self._fillers(), None):
            self._close([filler])

    def members_of(self, package: str) -> list[str]:
        """Its modules and subpackages."""
        return self._members.get(package, [])

    def units_in(self, name: str) -> Iterator[Unit]:
        yield Unit(name)
        if file := self.type_file(name):
            yield from (Unit(name, block.name) for block in file.blocks)

    def _close(self, units: Iterable[Unit]) -> None:
        pending = list(units)
        while pending:
            if (unit := pending.pop()) not in self.units:
                self.units.add(unit)
                pending += self._needed_by(unit)

    def _fillers(self) -> Iterator[Unit]:
        filled = {unit.module if unit.name else unit.module.rpartition(".")[0] for unit in self.units}
        for name in sorted({unit.module for unit in self.units} - filled):
            if file := self.type_file(name):
                yield Unit(name, file.blocks[0].name)
            elif members := self.members_of(name):
                is_types = {member: member.rpartition(".")[2] in TYPE_MODULES for member in members}
                yield Unit(min(members, key=lambda each: (is_types[each], self._size_of(each))))

    def _size_of(self, name: str) -> int:
        return self.sdk.tree.size_hint(self.sdk.paths[name])

    def _needed_by(self, unit: Unit) -> Iterator[Unit]:
        module = self.sdk.module(unit.module)
        if module is None:
            return
        yield Unit(unit.module if unit.name else unit.module.rpartition(".")[0])
        if unit.name:
            yield from self.named_by(unit)
        elif self.index(unit.module):
            yield from (Unit(name) for name in self.members_of(unit.module) if self._is_handwritten(name))
            yield from self._aliased_in(module)
        elif self._is_handwritten(unit.module) or module.is_package:
            yield from self._imported_by_hand(module)
        elif not self.type_file(unit.module):
            yield from self.named_by(unit)
            yield from self._namesakes_of(module)
            if only_declares(module.blocks) and has_handwritten_code(module.blocks):
                yield from self._imported_by_hand(module)
            for found in module.bindings:
                yield from self._units_of(self.imported(module, found))

    def imported(self, module: SdkModule, found: Binding) -> Found:
        """What an import binds, or the module that it takes `*` from. None for another package's."""
        if not found.module:
            return None
        source = self.sdk.relative(absolute(found.module, f"{self.sdk.package}.{module.package}".rstrip(".")))
        if source is None or not (owner := self.sdk.module(source)):
            return None
        if not found.attribute:
            return owner
        submodule = self.sdk.module(f"{source}.{found.attribute}".lstrip(".")) if owner.is_package else None
        return owner.get(found.attribute) or submodule

    def _namesakes_of(self, module: SdkModule) -> Iterator[Unit]:
        """An input type with a resource's name is why that one's args class has another name than usual."""
        inputs = self.sdk.module(f"{module.package}.{shape.INPUTS}".lstrip("."))
        for name in module.listed or ():
            if inputs and name.endswith(shape.INIT_ARGS_SUFFIX):
                yield from self._units_of(
                    inputs.symbol(name.removesuffix(shape.INIT_ARGS_SUFFIX) + shape.ARGS_SUFFIX)
                )

    def _aliased_in(self, index: SdkModule) -> Iterator[Unit]:
        exports = pieces.exports if (pieces := self.index(index.name)) else []
        for export in exports:
            yield from self._units_of(index.get(export.alias) if export.alias else None)

    def _find_named(self, unit: Unit) -> set[Unit]:
        module = self.sdk.module(unit.module)
        named: set[Unit] = set()
        for dotted in self.words(unit).dotted if module else ():
            first, *rest = dotted.split(".")
            target = module.get(first) if module and first in module.names else None
            while rest and isinstance(target, SdkModule):
                name = rest.pop(0)
                target = target.get(name) or self.sdk.module(f"{target.name}.{name}".lstrip("."))
            named.update(self._units_of(target))
        return named - {unit}

    def _imported_by_hand(self, module: SdkModule) -> Iterator[Unit]:
        """Hand-written code may import in a function, and may do anything with a module that it has."""
        if module.is_package or module.parse_error:
            yield from self._all_of(self.sdk.module("" if module.is_too_large else module.package) or module)
        for found in _imports_in(module):
            target = self.imported(module, found)
            if isinstance(target, SdkModule):
                if target.is_package and not module.name.startswith(f"{shape.CONFIG}."):
                    self.kept_for_handwritten.setdefault(target.name, module.path)
                yield from self._all_of(target)
            else:
                yield from self._units_of(target)
                yield from self._units_of(self.imported(module, found._replace(attribute="")))

    def _all_of(self, module: SdkModule) -> Iterator[Unit]:
        yield from self.units_in(module.name)
        for member in filter(None, map(self.sdk.module, self.members_of(module.name))):
            yield from self._all_of(member)

    def _units_of(self, target: Found) -> Iterator[Unit]:
        if isinstance(target, SdkModule):
            yield Unit(target.name)
        elif isinstance(target, Symbol):
            name = target.module.name
            blocks = self._blocks(name).get(target.name)
            yield Unit(name, blocks[0][0] if blocks else "")

    def _is_handwritten(self, name: str) -> bool:
        module = self.sdk.module(name)
        if (
            not module
            or module.is_package
            or name == shape.UTILITIES
            or module.path.endswith(shape.CONFIG_FILE)
        ):
            return False
        return not (module.listed is not None and only_declares(module.blocks))

    def _read_type_file(self, name: str) -> TypeFile | None:
        module = self.sdk.module(name) if name.rpartition(".")[2] in TYPE_MODULES else None
        return read_type_file(*module.blocks) if module else None

    def _read_index(self, name: str) -> Index | None:
        module = self.sdk.module(name)
        index = read_index(module.source) if module and module.is_package and module.has_header else None
        return index if index and index.only_registers else None

    def _blocks_by_name(self, module: str) -> dict[str, list[tuple[str, bytes]]]:
        """Two classes can have one name."""
        found: dict[str, list[tuple[str, bytes]]] = {}
        for block in file.blocks if (file := self.type_file(module)) else ():
            for name in block.names:
                found.setdefault(name, []).append((block.name, block.source))
        return found

    def _read_words(self, unit: Unit) -> Words:
        if unit.name:
            text = b"".join(source for _, source in self._blocks(unit.module)[unit.name])
            words = words_in(text)
            return words._replace(quoted=words.quoted | documented_classes(text))
        module = self.sdk.module(unit.module)
        return words_in(module.source if module else b"")


def _imports_in(module: SdkModule) -> Iterator[Binding]:
    for node in () if module.parse_error else ast.walk(parse(module.source)):
        if isinstance(node, ast.ImportFrom):
            source = "." * node.level + (node.module or "")
            yield from (Binding("import", "", source, alias.name.strip("*")) for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (Binding("import", "", alias.name) for alias in node.names)
            # `import a.b` binds `a`, and so all that is in it.
            yield from (Binding("import", "", a.name.partition(".")[0]) for a in node.names if not a.asname)
