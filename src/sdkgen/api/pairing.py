"""Pairs old declarations with new ones, and lists what differs. Rules judge it afterwards.

Types are paired by where they are used, starting from resources and functions. That follows a type through
a rename, and leaves out the types that merely came or went with a property.
"""

from collections.abc import Iterable, Iterator

from sdkgen.api.changes import ADDED, REMOVED, DeclarationChange, MemberChange, changed_fields
from sdkgen.api.renames import are_alike, renamed_declarations, renamed_members
from sdkgen.api.surface import TYPES, Declaration, Kind, Member, Surface
from sdkgen.api.types import names_in, respelled
from sdkgen.sdk.syntax.annotations import parse_annotation
from sdkgen.support.graph import reachable

Change = DeclarationChange | MemberChange
Pair = tuple[str, str]

_DECLARATION_FIELDS = (
    "token",
    "aliases",
    "deprecation",
    "nature",
    "positional",
    "forms",
    "replace_on_changes",
)
_MEMBER_FIELDS = tuple(name for name in Member.__struct_fields__ if name not in ("name", "type"))
_FIELDS_BESIDE_A_RENAME = ("required", "default", "secret")


def find_changes(old: Surface, new: Surface) -> Iterator[tuple[Change, str]]:
    """Each change, with the name that it is listed under."""
    return _Pairing(old, new).changes()


class _Pairing:
    def __init__(self, old: Surface, new: Surface) -> None:
        self._old, self._new = old.declarations, new.declarations
        self._gone = [found for name, found in self._old.items() if _is_missing(found, new)]
        self._fresh = [found for name, found in self._new.items() if _is_missing(found, old)]
        self._renamed = renamed_declarations(self._gone, self._fresh)
        self._renamed |= {
            found.name: moved
            for found in self._gone
            if found.kind is Kind.METHOD and found.group in self._renamed
            if (moved := self._renamed[found.group] + found.name[len(found.group) :]) in self._new
        }
        self._changes: dict[Pair, list[Change]] = {}
        self._children: dict[Pair, list[Pair]] = {}

    def changes(self) -> Iterator[tuple[Change, str]]:
        roots = [
            pair
            for name, found in self._old.items()
            if found.kind not in TYPES and self._is_pair(pair := (name, self._renamed.get(name, name)))
        ]
        self._walk(roots)
        users = self._users(roots)
        # Anybody may use an enum, and hand-written code may use a type that no declaration names.
        in_use = _reachable(self._old, (found for found in self._old.values() if found.kind not in TYPES))
        self._walk(
            [
                (name, name)
                for name, found in self._old.items()
                if found.kind is Kind.ENUM
                or (found.kind in TYPES and name not in in_use and not _is_config_type(found))
                if self._is_pair((name, name))
            ]
        )
        for pair, changes in self._changes.items():
            groups, found = users.get(pair, ()), self._new[pair[1]]
            shared = (
                found.name
                if found.kind is Kind.ENUM
                else found.name.rpartition(".")[0].removesuffix(".outputs")
            )
            group = next(iter(groups)) if len(groups) == 1 else shared
            yield from ((change, group) for change in changes)
        heirs = {alias: found.name for found in self._new.values() for alias in found.aliases}
        removed = list(_unexplained(self._gone, {old for old, _ in self._children}, self._old))
        for found in [*removed, *self._dangling({found.name for found in removed})]:
            yield DeclarationChange(found, found, REMOVED, heirs.get(found.token, "")), found.group
        for found in _unexplained(self._fresh, {new for _, new in self._children}, self._new):
            yield DeclarationChange(found, found, ADDED), found.name.rpartition(".")[0]

    def _dangling(self, reported: set[str]) -> list[Declaration]:
        """Types that are gone though the new version still names them, as when a build lost a file."""
        gone = {found.name for found in self._gone if found.kind in TYPES} - reported
        named = (gone.intersection(found.references) for found in self._new.values() if gone)
        return [self._old[name] for name in set[str]().union(*named)]

    def _is_pair(self, pair: Pair) -> bool:
        old, new = self._old.get(pair[0]), self._new.get(pair[1])
        return bool(old and new and old.kind is new.kind and old.handwritten == new.handwritten)

    def _walk(self, pending: list[Pair]) -> None:
        pending = pending.copy()
        for pair in pending:
            if pair in self._children:
                continue
            old, new = self._old[pair[0]], self._new[pair[1]]
            children: list[Pair] = []
            if old is new or old == new:
                children += zip(old.references, old.references, strict=True)
            else:
                self._changes[pair] = list(self._compare(old, new, children))
            self._children[pair] = [
                child for child in children if self._is_pair(child) and self._old[child[0]].kind in TYPES
            ]
            pending += self._children[pair]

    def _users(self, roots: list[Pair]) -> dict[Pair, set[str]]:
        """The resources and functions that lead to each pair. Two are enough to know that it is shared."""
        users: dict[Pair, set[str]] = {}
        pending = [(root, self._new[root[1]].group) for root in roots]
        for pair, user in pending:
            known = users.setdefault(pair, set())
            if len(known) < 2 and user not in known:
                known.add(user)
                pending += [(child, user) for child in self._children[pair]]
        return users

    def _compare(self, old: Declaration, new: Declaration, children: list[Pair]) -> Iterator[Change]:
        if old.name != new.name and old.kind is not Kind.METHOD and old.name not in self._new:
            yield DeclarationChange(old, new, "name")
        for field in changed_fields(old, new, _DECLARATION_FIELDS):
            yield DeclarationChange(old, new, field)
        for role, before in old.members.items():
            after = new.members[role]
            gone = [member for name, member in before.items() if name not in after]
            fresh = [member for name, member in after.items() if name not in before]
            renamed = renamed_members(old, new, role, gone, fresh)
            for name, member in before.items():
                other = after.get(renamed.get(name, name))
                if other is None:
                    yield MemberChange(member, member, REMOVED, role, old, new, role)
                    continue
                if member == other and "." not in member.type:
                    continue
                old_type = (
                    self._pair_types(member.type, other.type, children) if "." in member.type else member.type
                )
                if other.name != name:
                    yield MemberChange(member, other, "name", role, old, new, role)
                    for field in changed_fields(member, other, _FIELDS_BESIDE_A_RENAME):
                        yield MemberChange(member, other, field, role, old, new, role)
                elif member != other:
                    if member.type != other.type:
                        yield MemberChange(member, other, "type", role, old, new, role, old_type, self._new)
                    for field in changed_fields(member, other, _MEMBER_FIELDS):
                        yield MemberChange(member, other, field, role, old, new, role)
            successors = set(renamed.values())
            yield from (
                MemberChange(m, m, ADDED, role, old, new, role) for m in fresh if m.name not in successors
            )

    def _pair_types(self, old_type: str, new_type: str, children: list[Pair]) -> str:
        """Pairs the classes that two types name, and gives `old_type` with their new names."""
        before, after = (list(names_in(parse_annotation(type_))) for type_ in (old_type, new_type))
        children += [(name, name) for name in before if name in after]
        if before == after:
            return old_type
        new_names = {name: self._renamed[name] for name in before if name in self._renamed}
        candidates = [self._new[name] for name in after if name not in before and name in self._new]
        for old in (self._old[name] for name in before if name not in after and name in self._old):
            alike = [new for new in candidates if old.kind in TYPES and are_alike(old, new)]
            if len(alike) == 1:
                new_names[old.name] = alike[0].name
                children.append((old.name, alike[0].name))
        return respelled(old_type, lambda name: new_names.get(name, name))


def _is_missing(declaration: Declaration, surface: Surface) -> bool:
    other = surface.declarations.get(declaration.name)
    if other is None:
        return not surface.may_have(declaration)
    return other.kind is not declaration.kind and not (other.handwritten or declaration.handwritten)


def _is_config_type(declaration: Declaration) -> bool:
    """No program gets one of these: the `config` module gives an object as a string."""
    return declaration.name.split(".")[1:3] == ["config", "outputs"]


def _reachable(declarations: dict[str, Declaration], roots: Iterable[Declaration]) -> set[str]:
    def types_of(found: Declaration) -> list[str]:
        names = found.references + found.lookup_references
        return [name for name in names if name in declarations and declarations[name].kind in TYPES]

    direct = (name for root in roots for name in types_of(root))
    return reachable(direct, lambda name: types_of(declarations[name]))


def _unexplained(
    missing: list[Declaration], paired: set[str], side: dict[str, Declaration]
) -> Iterator[Declaration]:
    """Of the declarations that one side lacks, those that did not just come or go with their user."""
    missing = [found for found in missing if found.name not in paired]
    if not missing:
        return
    names = {found.name for found in missing}
    roots = [found for found in side.values() if found.kind not in TYPES]
    of_survivors = _reachable(side, (found for found in roots if found.name not in names))
    of_missing = _reachable(side, (found for found in roots if found.name in names))
    for found in missing:
        if found.kind is Kind.ENUM:
            is_explained = found.name in of_missing and found.name not in of_survivors
        elif found.kind is Kind.METHOD:
            is_explained = found.group in names
        else:
            is_explained = found.name in of_missing or found.name in of_survivors or _is_config_type(found)
        if not is_explained:
            yield found
