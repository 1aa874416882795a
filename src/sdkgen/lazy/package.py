"""Lays out the files of one package: its types, the modules that import them, and its `__init__.py`."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import count

from sdkgen.lazy import packing
from sdkgen.sdk import lazy_forms, shape
from sdkgen.sdk.bindings import absolute
from sdkgen.sdk.index import Export, Index, read_index
from sdkgen.sdk.model import Sdk, SdkModule
from sdkgen.sdk.type_files import (
    TYPE_MODULES,
    TypeFile,
    Words,
    first_names,
    only_declares,
    read_type_file,
    words_in,
)
from sdkgen.support.graph import components

_LONGEST_LABEL = 24  # of the module that a part is named after


def lay_out_package(
    sdk: Sdk, name: str, module_names: list[str], *, longest_path: int, is_partial: bool
) -> dict[str, bytes]:
    """The files that change or are new, by path."""
    index = sdk.uncached(name)
    modules = {each.rpartition(".")[2]: module for each in module_names if (module := sdk.uncached(each))}
    if not index or not index.is_package or not index.has_header or _import_each_other(modules):
        return {}
    package = _Package(index, modules, longest_path)
    for stem in TYPE_MODULES:
        package.split(stem, even_if_small=is_partial)
    package.defer_stars()
    package.defer_exports()
    return package.files


def _import_each_other(modules: dict[str, SdkModule]) -> bool:
    """Modules that do may work only in the order in which their package imports them."""

    def imported(stem: str) -> set[str]:
        module = modules[stem]
        package = absolute(".", f"{module.sdk.package}.{module.package}".rstrip("."))
        imports = (found for found in module.bindings if found.module and found.runs)
        names = (f"{absolute(found.module, package)}.{found.attribute}" for found in imports)
        return first_names(name.removeprefix(f"{package}.") for name in names) & modules.keys()

    finished: set[str] = set()
    for stem in modules:
        for component in components(stem, imported, finished):
            if len(component) > 1:
                return True
            finished.update(component)
    return False


class _Package:
    def __init__(self, index: SdkModule, modules: dict[str, SdkModule], longest_path: int) -> None:
        self.files: dict[str, bytes] = {}
        self._index, self._modules = index, modules
        self._folder = index.path.removesuffix(shape.INIT_FILE)
        self._depth = len(index.name.split(".")) if index.name else 0
        self._longest_stem = longest_path - len(f"{self._folder}.py")
        self._split: dict[str, set[str]] = {}  # each file of types that was, with its names
        self._words = cache(lambda stem: words_in(modules[stem].source))

    def split(self, stem: str, even_if_small: bool) -> None:
        file = read_type_file(*self._modules[stem].blocks) if stem in self._modules else None
        if not file or not self._is_generated(stem):
            return
        words = [words_in(block.source) for block in file.blocks]
        parts = self._pack(stem, file, words)
        if len(parts) == 1 and not even_if_small:
            return
        names = self._part_names(stem, parts)
        if max(map(len, names)) > self._longest_stem:
            return
        part_of = {member: name for name, part in zip(names, parts, strict=True) for member in part.members}
        table = [(part_of[position], block.names) for position, block in enumerate(file.blocks)]
        homes = {name: part for part, in_block in table for name in in_block}
        for name, part in zip(names, parts, strict=True):
            used = first_names(word for member in part.members for word in words[member].dotted)
            elsewhere = {other: homes[other] for other in used if homes.get(other, name) != name}
            imports = self._with_lazy_stars(file.imports, used)
            imports = lazy_forms.with_references(imports, stem, elsewhere, self._depth)
            blocks = [file.blocks[member] for member in part.members]
            self._write(name, TypeFile(imports, file.gap, blocks).text())
        self._write(stem, lazy_forms.split_module(lazy_forms.header_of(file.imports), table, self._depth))
        self._split[stem] = set(homes)

    def defer_stars(self) -> None:
        for stem, module in self._modules.items():
            if stem not in self._split and self._is_generated(stem):
                head = module.blocks[0].source
                if self._stars_in(head):
                    lazy = self._with_lazy_stars(head, first_names(self._words(stem).dotted))
                    self._write(stem, lazy + module.source[len(head) :])

    def defer_exports(self) -> None:
        index = read_index(self._index.source)
        if not index or not index.only_registers:
            return
        eager = [export for export in index.exports if not self._can_wait(export)]
        table = self._table(index, eager)
        lazy = {name for module, names in table for name in self._split.get(module, names)}
        lazy.update(child.name for child in index.children)
        bound = [self._bound_by(export) for export in eager]
        if all(names is not None and lazy.isdisjoint(names) for names in bound):
            lines = (export.line for export in eager)
            self._write(shape.INIT, lazy_forms.lazy_index(index, table, lines, self._depth))

    def _pack(self, stem: str, file: TypeFile, words: list[Words]) -> list[packing.Part]:
        positions = defaultdict(list)
        for position, block in enumerate(file.blocks):
            for name in block.names:
                positions[name].append(position)

        def named(dotted: Iterable[str]) -> list[int]:
            names = first_names(name.removeprefix(f"{stem}.") for name in dotted)
            return [position for name in names & positions.keys() for position in positions[name]]

        classes = [
            packing.PackedClass(found.lines, named(found.quoted), named(found.bare)) for found in words
        ]
        users = (user for user in self._modules if user not in (*TYPE_MODULES, shape.UTILITIES))
        return packing.pack(classes, {user: named(self._words(user).dotted) for user in users})

    def _part_names(self, stem: str, parts: list[packing.Part]) -> list[str]:
        """Such as `_inputs_bucket` and `_inputs_bucket2`, cut short where a path would get too long."""
        prefix = "_" + stem.lstrip("_")
        taken = {name.lower() for name in self._modules}
        names = []
        for part in parts:
            label = f"_{part.user.lower()[:_LONGEST_LABEL]}" if part.user.isascii() else ""
            for number in count(1):
                suffix = str(number) if number > 1 else ""
                room = max(self._longest_stem - len(prefix + suffix), 0)
                name = prefix + (label[:room].rstrip("_") + suffix or "1")
                if name not in taken and lazy_forms.PART_FILE.fullmatch(f"{name}.py"):
                    break
                label = label if label.isidentifier() else ""
            taken.add(name)
            names.append(name)
        return names

    def _is_generated(self, stem: str) -> bool:
        """Whether it only declares what it lists, so that nothing depends on when it is imported."""
        module = self._modules.get(stem)
        if not module or module.listed is None or not only_declares(module.blocks):
            return False
        return lazy_forms.RESERVED_NAMES.isdisjoint(found.name for found in module.bindings)

    def _stars_in(self, head: bytes) -> list[str]:
        return [stem for stem in self._split if lazy_forms.star_line(stem) in head]

    def _with_lazy_stars(self, head: bytes, used: set[str]) -> bytes:
        sources = {stem: self._split[stem] & used for stem in self._stars_in(head)}
        return lazy_forms.with_lazy_stars(head, sources, self._depth)

    def _can_wait(self, export: Export) -> bool:
        """A hand-written module may do anything when it is imported, so it still is at once."""
        return self._is_generated(export.module) if export.is_star else not export.alias

    def _bound_by(self, export: Export) -> Iterable[str] | None:
        """None if that cannot be told."""
        module = self._index.sdk.module(f"{self._index.name}.{export.module}".lstrip("."))
        if export.alias:
            return [export.alias]
        if not module or (module.listed is None and module.is_open):
            return None
        # What it merely passes on from this package is the same whichever import comes last.
        return [name for name in module.origins if not self._is_passed_on(name, module)]

    def _is_passed_on(self, name: str, module: SdkModule) -> bool:
        owners = [other.name for other in self._modules.values() if name in (other.listed or ())]
        source = module.sdk.relative(module.origins[name])
        return len(owners) == 1 and source != module.name and source in (self._index.name, *owners)

    def _table(self, index: Index, eager: list[Export]) -> lazy_forms.NameTable:
        """Each name is under the module that binds it last."""
        later = {child.name for child in index.children}
        rows: list[tuple[str, list[str]]] = []
        for export in reversed(index.exports):
            if export in eager:
                continue
            listed = (self._modules[export.module].listed or []) if export.is_star else []
            names = [name for name in dict.fromkeys(listed) if name not in later]
            rows.append((export.module, ["*"] if export.is_star and export.module in self._split else names))
            later.update(listed, [export.module])
        return [*reversed(rows), *((child.name, []) for child in index.children)]

    def _write(self, stem: str, content: bytes) -> None:
        self.files[f"{self._folder}{stem}.py"] = content
