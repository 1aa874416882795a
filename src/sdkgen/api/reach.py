"""What a program can no longer reach, although it may still be declared: lost exports, imports and types."""

from collections.abc import Iterator
from functools import cache

from msgspec.structs import replace

from sdkgen.api.changes import DeclarationChange, MemberChange, ModuleChange, Sides, SymbolChange
from sdkgen.api.declarations import Declaration, Kind, Role
from sdkgen.api.locating import source_members
from sdkgen.api.results import Place
from sdkgen.api.surface import Surface
from sdkgen.api.types import names_in
from sdkgen.sdk import shape
from sdkgen.sdk.contents import missing_helpers
from sdkgen.sdk.model import SdkModule


class Reachability:
    """The model of an SDK reads files to give the truth, so it is asked only where there is doubt."""

    def __init__(self, old: Surface, new: Surface, sides: Sides) -> None:
        self._old, self._new, self._sides = old, new, sides
        self._lost_names = cache(self._find_lost_names)

    def changes(self, old: Declaration, new: Declaration) -> list[SymbolChange]:
        """Of a generated declaration that both versions have."""
        changes: list[SymbolChange] = []
        lost = self._lost_names(old.folder) if old.name == new.name else None
        if lost:
            for place, (kind, name) in enumerate(_exported(old)):
                if name in lost and self._old.exports(before := _part_of(old, kind, name)):
                    kind, name = _exported(new)[place]
                    changes += self._lost_export(before, _part_of(new, kind, name)) if name else ()
        if new.references and not all(self._is_imported(name, new) for name in new.references):
            changes += self._unresolved(old, new)
        return changes

    def how_name_went(self, old: Declaration, new: Declaration | None) -> str:
        """The field of a change: `old` lost its name to another, from the exports, or to a rename."""
        if old.short_name in self._new.origins(old.folder) and self._new.symbol(old.name):
            return "owner"
        is_still_defined = new and (new.module, new.short_name) == (old.module, old.short_name)
        return "export" if is_still_defined else "name"

    def _lost_export(self, old: Declaration, new: Declaration) -> Iterator[DeclarationChange]:
        if new.name == old.name and self._new.exports(new):
            return
        if old.name.endswith(shape.DICT_SUFFIX) and not self._new.defined_as(new):
            return  # the whole package lost its TypedDicts
        field = self.how_name_went(old, new)
        successor = self._new.defined_as(new) if new.name == old.name else new.name
        yield DeclarationChange(old=old, new=new, field=field, successor=successor)

    def _find_lost_names(self, folder: str) -> set[str]:
        before, after = self._old.origins(folder), self._new.origins(folder)
        return {name for name, _ in before.items() - after.items()}

    def _is_imported(self, name: str, user: Declaration) -> bool:
        """Whether an annotation plainly finds the class. If not, it still may."""
        package = name.partition(".")[0]
        imports = self._new.imports[user.module]
        if package != self._new.package:
            return package in imports
        found = self._new.get(name)
        if found and found.module == user.module and found.kind is not Kind.OUTPUT_TYPE:
            return True  # an output class is named through its module, even there
        if not found or not self._new.exports(found):
            return False
        if f"{package}.{found.module}" in imports:
            return True
        # A package above its module will do, and so will the class itself.
        parts = [package, *found.module.split("."), found.short_name]
        return any(".".join(parts[:end]) in imports for end in range(2, len(parts) + 1))

    def _unresolved(self, old: Declaration, new: Declaration) -> Iterator[MemberChange]:
        broken = _unresolved_members(self._new, new)
        if broken and not _unresolved_members(self._old, old):
            # One is enough to break the whole class, and an input of a function breaks the least.
            role, name, spelling = max(broken, key=lambda each: each[0] is Role.OUTPUT and bool(new.forms))
            member = new.members[role][name]
            yield MemberChange(
                old=old.members[role].get(name, member),
                new=replace(member, type=spelling),
                field="annotation",
                role=role,
                old_owner=old,
                owner=new,
                sides=self._sides,
            )


def _exported(found: Declaration) -> list[tuple[Kind, str]]:
    """What its package exports for it, in a fixed order; a name is empty if it has no such thing.

    A resource's or function's own name is not listed: without that, it is known by its module's name.
    """
    kind = found.kind
    if kind is Kind.INPUT_TYPE:
        return [(kind, name := found.short_name), (kind, name + shape.DICT_SUFFIX)]
    if kind is Kind.RESOURCE:
        return [(Kind.INPUT_TYPE, found.args_class)]
    if kind is Kind.FUNCTION:
        return [(kind, "".join(found.forms[1:])), (Kind.OUTPUT_TYPE, found.result_class.rpartition(".")[2])]
    return [(kind, found.short_name)] if kind is Kind.ENUM else []


def _part_of(found: Declaration, kind: Kind, name: str) -> Declaration:
    if (kind, name) == (found.kind, found.short_name):
        return found
    return Declaration(kind, f"{found.folder}.{name}", found.module)


def _unresolved_members(surface: Surface, found: Declaration) -> list[tuple[Role, str, str]]:
    """Each member whose annotation has a name that leads nowhere, with that name."""
    module = surface.sdk.module(found.module)
    if not module or module.is_open:
        return []
    return [
        (role, member.name, spelling)
        for role in found.members
        for member in source_members(module, found, role)
        for spelling in names_in(member.type)
        if member.name in found.members[role] and module.resolve(spelling) is None
    ]


def module_changes(old: Surface, new: Surface) -> Iterator[ModuleChange]:
    """Of two SDKs that were read whole."""
    if old.is_pulumi and new.package == old.package:
        yield from _broken_imports(old, new)
        yield from _hidden_modules(old, new)


def _broken_imports(old: Surface, new: Surface) -> Iterator[ModuleChange]:
    """One change for each thing that is missing, however many modules import it."""
    broken = _missing_imports(new)
    was_broken = _missing_imports(old) if broken else {}
    for target, (module, line) in broken.items():
        # Hand-written code may import what only some installations have.
        if target not in was_broken and (module.has_header or old.sdk.may_import(target)):
            yield _import_change(new, target, module, line)
    if (missing := missing_helpers(new.sdk)) and (missing := missing - missing_helpers(old.sdk)):
        helpers = new.sdk.module(shape.UTILITIES)
        assert helpers
        yield _import_change(new, f"{shape.UTILITIES}.{min(missing)}", helpers, 1)


def _missing_imports(surface: Surface) -> dict[str, tuple[SdkModule, int]]:
    """Each name of the SDK's that is imported and not there, with the first module and line to import it."""
    importers: dict[str, tuple[str, int]] = {}
    for module, imports in surface.imports.items():
        for name, line in imports.items():
            importers.setdefault(name, (module, line))
    prefix, sdk = f"{surface.package}.", surface.sdk
    return {
        target: (importer, line)
        for name, (module, line) in importers.items()
        if name.startswith(prefix) and not sdk.may_import(target := name.removeprefix(prefix))
        if (importer := sdk.module(module))
    }


def _import_change(new: Surface, target: str, module: SdkModule, line: int) -> ModuleChange:
    name = new.absolute(target)
    return ModuleChange(old=name, new=name, field="import", place=Place(module.path, line, "new"))


def _hidden_modules(old: Surface, new: Surface) -> Iterator[ModuleChange]:
    """Submodules that are still there, and that their package no longer imports."""
    for name in sorted(old.sdk.paths.keys() & new.sdk.paths.keys()):
        parent, _, last = name.rpartition(".")
        folder = new.absolute(parent)
        if last not in old.origins(folder) or last in new.origins(folder):
            continue
        before, after = old.sdk.module(parent), new.sdk.module(parent)
        if (
            not before
            or not isinstance(before.get(last), SdkModule)
            or (after and (after.is_open or after.get(last)))
        ):
            continue
        # One that was only loaded for the names in it has their findings.
        if line := next((found.line for found in before.bindings if found.name == last and found.runs), 0):
            dotted = new.absolute(name)
            yield ModuleChange(old=dotted, new=dotted, field="export", place=Place(before.path, line, "old"))
