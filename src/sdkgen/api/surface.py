"""All that one version of a package offers, by dotted name, read as far as it is asked about."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from msgspec.structs import replace

from sdkgen.api.changes import Subject
from sdkgen.api.declarations import Declaration, Kind, Role, pack
from sdkgen.api.handwritten import declarations_of, is_public_module, public_names
from sdkgen.api.reading import Reading, read_all, read_module
from sdkgen.api.results import NotCompared
from sdkgen.distribution.metadata import Distribution, read_distribution
from sdkgen.sdk import shape
from sdkgen.sdk.contents import holds_types
from sdkgen.sdk.detect import Detected, detect
from sdkgen.sdk.model import Sdk, SdkModule, Symbol, open_python
from sdkgen.tree import Tree

_COMPILED = (".so", ".pyd")
_TAKEN_OVER = "it is generated in one version, and hand-written or reformatted in the other"


class Surface(Mapping[str, Declaration]):
    """Looking a name up reads only its class or file. Iterating gives what has been read so far."""

    def __init__(self, sdk: Sdk, package: str, distribution: Distribution, is_pulumi: bool) -> None:
        self.sdk, self.distribution, self.is_pulumi = sdk, distribution, is_pulumi
        self.package = package  # starts every name: the new version's import name, on both sides
        self._declarations: dict[str, Declaration] = {}
        self._readings: dict[str, Reading] = {}  # of the modules that were read whole
        self._asked: set[str] = set()
        self._is_complete = False
        # Names that exist, or may, with no declaration to compare. `a.b.*` stands for any name in `a.b`.
        self._opaque: set[str] = set()
        self._unread_modules: set[str] = set()

    def __getitem__(self, name: str) -> Declaration:
        if found := self.get(name):
            return found
        raise KeyError(name)

    def get(self, name: str) -> Declaration | None:  # type: ignore[override]
        if not self._is_complete and name not in self._declarations and name not in self._asked:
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

    def lacks(self, other: Declaration) -> bool:
        """Whether a declaration of the other version is certainly not here."""
        if found := self.get(other.name):
            return found.kind is not other.kind and not (found.handwritten or other.handwritten)
        self.in_module(other.module)
        parent = other.name.rpartition(".")[0]
        return not (
            other.name in self._opaque
            or other.module in self._unread_modules
            or (other.kind is Kind.METHOD and parent in self._opaque)
            or (other.handwritten and f"{parent}.*" in self._opaque)
        )

    def missing_from(self, other: "Surface") -> list[Declaration]:
        """The resources and functions that `other` lacks. Only the files that it lacks too are read."""
        if not self._is_complete:
            for module in sorted(self.sdk.paths.keys() - other.sdk.paths.keys()):
                self.in_module(module)
        return [found for found in self.all() if found.token and other.lacks(found)]

    def with_alias(self, token: str) -> list[Declaration]:
        """The resources that take over the state of one with this token."""
        if self._is_complete:
            return self._by_alias.get(token, [])
        paths = ((name, path) for name, path in self.sdk.paths.items() if not shape.is_shared_file(path))
        modules = [name for name, path in paths if token.encode() in self.sdk.tree[path]]
        return [found for module in modules for found in self.in_module(module) if token in found.aliases]

    def in_module(self, name: str) -> list[Declaration]:
        """What a file of resources, functions, enums or settings declares."""
        if name not in self._readings and not self._is_complete:
            module = self.sdk.module(name)
            if module and not shape.is_shared_file(module.path):
                self._add(name, read_module(module, self.package))
        return self._readings[name].declarations if name in self._readings else []

    def symbol(self, name: str) -> Symbol | None:
        """What a program gets by a dotted name."""
        target = self.sdk.resolve(name.partition(".")[2]) if name.startswith(f"{self.package}.") else None
        return target if isinstance(target, Symbol) else None

    def line_of(self, subject: Subject) -> tuple[str, int]:
        """The file that declares it, and the number of the line."""
        found, role, member = subject
        module = self.sdk.module(found.module)
        assert module
        names = found.short_name.split(".")
        if found.handwritten:
            symbol = self.symbol(found.group if found.kind is Kind.METHOD else found.name)
            names[0] = symbol.name if symbol else names[0]
        elif found.kind is Kind.CONFIG:
            names = []
        elif role is Role.OUTPUT and found.result_class:
            names[-1] = found.result_class.rpartition(".")[2]
        elif role is Role.INPUT and found.args_class:
            names = [found.args_class]
        elif role is Role.LOOKUP:
            names.append("get")
        place = module.place_of(*filter(None, [*names, member]))
        return place.path, place.line

    @cached_property
    def _by_alias(self) -> dict[str, list[Declaration]]:
        heirs: dict[str, list[Declaration]] = {}
        for found in self._declarations.values():
            for alias in found.aliases:
                heirs.setdefault(alias, []).append(found)
        return heirs

    def _look_for(self, name: str) -> None:
        parent, _, last = name.rpartition(".")
        if name == f"{self.package}.{shape.CONFIG}":
            self.in_module(f"{shape.CONFIG}.{shape.CONFIG_VARIABLES}")
        elif not (symbol := self.symbol(name)):
            if self.symbol(parent):
                self.get(parent)  # a method is read with its class
        elif holds_types(symbol.module):
            self._add_declarations(read_module(symbol.module, self.package, lambda block: block.name == last))
        elif symbol.module.name not in self._readings:
            self._add(symbol.module.name, read_module(symbol.module, self.package))
        if name not in self._declarations and (module := self.sdk.module(parent.partition(".")[2])):
            self.in_module(module.name)
            self._add_handwritten(module)

    def _add(self, module: str, reading: Reading) -> None:
        self._readings[module] = reading
        self._add_declarations(reading)
        if reading.reason:
            self._unread_modules.add(module)

    def _add_declarations(self, reading: Reading) -> None:
        self._declarations.update((found.name, found) for found in reading.declarations)

    def _add_handwritten(self, module: SdkModule) -> None:
        reading = self._readings.get(module.name)
        if not reading or not (reading.is_handwritten or reading.additions) or not is_public_module(module):
            return
        prefix = ".".join(filter(None, (self.package, module.name)))
        public = public_names(module) if reading.is_handwritten else reading.additions
        if reading.is_handwritten and module.is_open:
            self._opaque.add(f"{prefix}.*")
        for name in {*(module.names if reading.is_handwritten else ()), *public}:
            if module.is_package and self.sdk.module(f"{module.name}.{name}".lstrip(".")):
                continue
            symbol = (
                module.get(name) if name in public and f"{prefix}.{name}" not in self._declarations else None
            )
            if isinstance(symbol, Symbol) and self._is_handwritten(symbol):
                for found in declarations_of(f"{prefix}.{name}", symbol, self._opaque):
                    self._declarations.setdefault(found.name, found)
            else:
                self._opaque.add(f"{prefix}.{name}")

    def _is_handwritten(self, symbol: Symbol) -> bool:
        self.in_module(symbol.module.name)
        reading = self._readings.get(symbol.module.name, Reading([]))
        is_written = reading.is_handwritten or symbol.name in reading.additions
        return is_written and symbol.name in symbol.module.definitions

    def complete(self, readings: Mapping[str, Reading]) -> None:
        """Takes the reading of every module."""
        self._is_complete = True
        modules = [module for name in readings if (module := self.sdk.module(name))]
        for module in modules:
            if summary := readings[module.name].summary:
                module.restore(summary)
            self._add(module.name, readings[module.name])
        for module in modules:
            self._add_handwritten(module)

    def add_empty_config(self, other: "Surface") -> None:
        """An SDK without settings has no `config` module, and each must still be seen to come or go."""
        config = other.get(f"{self.package}.{shape.CONFIG}")
        if config and config.kind is Kind.CONFIG and config.name not in self and self.lacks(config):
            self._declarations[config.name] = replace(config, packed_members=pack({Role.SETTING: {}}))


def open_surfaces(old: Tree, new: Tree) -> tuple[Surface, Surface]:
    """Reads nothing yet."""
    before, after = detect(old), detect(new)
    package = next((found.package for found in (after, before) if found), "")
    return _open(old, before, package), _open(new, after, package)


def _open(tree: Tree, detected: Detected | None, package: str) -> Surface:
    if detected:
        return Surface(Sdk(tree, detected.folder, detected.package), package, detected.distribution, True)
    # Beside an SDK, this may be the same package without the files that mark it as one.
    sdk = Sdk(tree, f"{package}/", package) if f"{package}/{shape.INIT_FILE}" in tree else open_python(tree)
    return Surface(sdk, sdk.package, read_distribution(tree), False)


def read_whole(old: Surface, new: Surface, jobs: int | None) -> list[NotCompared]:
    """Reads all of both, and gives the files that differ and could not be read."""
    readings = read_all(old.sdk, new.sdk, new.package, jobs)
    reasons = dict.fromkeys(_changed_binaries(old.sdk, new.sdk), "it is compiled")
    for name, (before, after) in readings.items():
        if before is after:
            continue
        if _is_taken_over(before, after, new, name) or _is_taken_over(after, before, old, name):
            readings[name] = before, after = Reading([], reason=_TAKEN_OVER), Reading([], reason=_TAKEN_OVER)
        if reason := (after and after.reason) or (before and before.reason):
            reasons[new.sdk.paths.get(name) or old.sdk.paths[name]] = reason
    for side, surface in enumerate((old, new)):
        surface.complete({name: reading for name, pair in readings.items() if (reading := pair[side])})
    old.add_empty_config(new)
    new.add_empty_config(old)
    return [NotCompared(path, reasons[path]) for path in sorted(reasons)]


def _is_taken_over(generated: Reading | None, written: Reading | None, side: Surface, name: str) -> bool:
    module = side.sdk.module(name) if written and (written.is_handwritten or written.additions) else None
    if not generated or not written or not module:
        return False
    names = module.definitions if written.is_handwritten else written.additions
    return any(found.short_name in names for found in generated.declarations)


def _changed_binaries(old: Sdk, new: Sdk) -> Iterator[str]:
    before, after = (
        {
            path.removeprefix(sdk.folder): path
            for path in sdk.tree
            if path.endswith(_COMPILED) and path.startswith(sdk.folder)
        }
        for sdk in (old, new)
    )
    for name, path in (before | after).items():
        if name not in before or name not in after or not old.tree.same_file(before[name], new.tree, path):
            yield path
