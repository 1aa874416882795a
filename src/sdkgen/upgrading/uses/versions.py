"""The two versions of one SDK, as a program's names lead into them.

A program may be half way through its upgrade, so a name that only the new version has is traced back to the
one that it replaced. What is still wrong below it is then found as before.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from sdkgen.api.changes import DeclarationChange, MemberChange
from sdkgen.api.declarations import TYPES, Declaration, Kind, Member, Role
from sdkgen.api.pairing import Compared, Comparison, Pair
from sdkgen.api.types import classes_in
from sdkgen.sdk.model import Sdk, Symbol
from sdkgen.sdk.syntax.annotations import TypeNode, parse_annotation
from sdkgen.upgrading.providers import Tokens
from sdkgen.upgrading.uses.ledger import BREAKING

_MOST_TYPES_SEARCHED = 40
_MOST_MODULES_SEARCHED = 2000


class Named(NamedTuple):
    """The class or function in a dotted name."""

    symbol: Symbol  # of the old version, unless `is_new`
    length: int  # the number of parts that lead to it
    rest: tuple[str, ...]  # the parts after it, such as `get` or an enum's member
    is_new: bool


class SpeltMember(NamedTuple):
    """A member, as a program spells it."""

    owner: Compared
    role: Role
    old: Member
    new: Member | None
    spelling: str
    is_current: bool  # the new version knows this spelling
    changes: list[MemberChange]
    types: tuple[TypeNode, TypeNode]  # the old and the new

    def change(self, *fields: str) -> MemberChange | None:
        return next((each for each in self.changes if each.field in fields), None)

    def respelled(self, member: Member, prefers_wire: bool = False) -> str:
        """The name of `member`, in the spelling that the program uses for this one."""
        is_wire = self.spelling != self.old.name or (prefers_wire and self.spelling == self.old.wire_name)
        return (is_wire and member.wire_name) or member.name


class Versions:
    def __init__(self, comparison: Comparison) -> None:
        self.comparison, self.old, self.new = comparison, comparison.old, comparison.new
        self.old_tokens = Tokens(self.old)
        self.named = cache(self._find_named)
        self._by_name: dict[str, Compared | None] = {}
        self._breaks: dict[tuple[str, Role], bool] = {}
        self._members: dict[tuple[int, Role], _Members] = {}

    def _find_named(self, dotted: str) -> Named | None:
        parts = dotted.split(".")
        for sdk in (self.old.sdk, self.new.sdk):
            if found := _symbol_in(sdk, parts):
                return Named(*found, tuple(parts[found[1] :]), sdk is self.new.sdk)
        return None

    def compared(self, named: Named) -> Compared | None:
        """What became of it, or of what it replaced."""
        surface = self.new if named.is_new else self.old
        name = surface.absolute(named.symbol.dotted)
        if name not in self._by_name:
            public = surface.absolute(named.symbol.module.package, named.symbol.name)
            is_exported = surface.symbol(public) == named.symbol
            found = (is_exported and surface.get(public)) or surface.get(name) or surface.owner_of(name)
            self._by_name[name] = self._compare(found, named.is_new) if found else None
        return self._by_name[name]

    def _compare(self, found: Declaration, is_new: bool) -> Compared | None:
        if found.name in self._by_name:  # a type that was met below its user
            return self._by_name[found.name]
        if not is_new:
            return self.comparison.of(found.name)
        if not found.token:
            return None
        pairs = map(self.comparison.pair_of, self._possible_predecessors(found))
        pair = next((pair for pair in pairs if pair and pair.new == found.name), None)
        return self.comparison.compare(Pair(pair.old, pair.new)) if pair else None

    def _possible_predecessors(self, new: Declaration) -> Iterator[Declaration]:
        """Of a resource or function, among those that are gone. Of thousands, only those with its names."""
        names = dict.fromkeys((new.short_name, new.token, *new.aliases))
        for module in dict.fromkeys(each for name in names for each in self.old_tokens.modules_named(name)):
            yield from (each for each in self.old.in_module(module) if each.token and self.new.lacks(each))
        if len(self.old.sdk.paths.keys() - self.new.sdk.paths.keys()) <= _MOST_MODULES_SEARCHED:
            yield from self.old.missing_from(self.new)

    def field_of(
        self, owner: Compared, role: Role, spelling: str, python: bool = True, wire: bool = False
    ) -> SpeltMember | None:
        """None if the old version has no such member, and the new has none that replaces one."""
        return self._members_of(owner, role).spelt(spelling, python, wire)

    def member_changes(self, owner: Compared, role: Role) -> list[MemberChange]:
        return self._members_of(owner, role).changes

    def _members_of(self, owner: Compared, role: Role) -> "_Members":
        key = id(owner), role  # the value keeps `owner` alive
        if key not in self._members:
            self._members[key] = _Members(owner, role)
        return self._members[key]

    def classes_of(self, field: SpeltMember) -> list[Compared]:
        """The classes and enums in its type, each with the one that is now in its place."""
        if not field.new or not (before := classes_in(field.old.type)):
            return []
        found = self.comparison.types_of(field.owner, field.role, field.old.name)
        after = classes_in(field.new.type)
        if not found and len(before) == len(after) == 1:
            old, new = self.old.get(before[0]), self.new.get(after[0])
            if old and new and old.kind is new.kind and old.kind in TYPES:
                found = [self.comparison.compare(Pair(old.name, new.name, certain=False))]
        for each in found:
            if each.new and each.new.name != each.old.name:
                if each.old.name not in self.new:
                    self._by_name.setdefault(each.old.name, each)
                if each.new.name not in self.old:
                    self._by_name.setdefault(each.new.name, each)
        return found

    def may_break(self, owner: Compared, role: Role) -> bool:
        """Whether any use of its members, at any depth, could be a breaking one. In doubt, it could."""
        key = (owner.old.name, role)
        if key not in self._breaks:
            pending, seen = [owner], {owner.old.name}
            for each in pending:
                changes = self.member_changes(each, role)
                if len(seen) > _MOST_TYPES_SEARCHED or any(change.effect in BREAKING for change in changes):
                    self._breaks[key] = True
                    return True
                kind = Kind.OUTPUT_TYPE if role is Role.OUTPUT else Kind.INPUT_TYPE
                below = [p for p in each.types if p.old not in seen and self.old[p.old].kind is kind]
                seen.update(pair.old for pair in below)
                pending += map(self.comparison.compare, below)
            self._breaks[key] = False
        return self._breaks[key]


def _symbol_in(sdk: Sdk, parts: list[str]) -> tuple[Symbol, int] | None:
    for length in range(2, len(parts) + 1):
        target = sdk.resolve(".".join(parts[1:length]))
        if target is None:
            return None
        # In `s3.get_bucket.GetBucketResult`, the function has the name of its own module.
        is_passed = length < len(parts) and sdk.module(".".join(parts[1:length]))
        if isinstance(target, Symbol) and not (is_passed and sdk.resolve(".".join(parts[1 : length + 1]))):
            return target, length
    return None


class _Members:
    """Those of one class in one role, by each spelling that a program may use."""

    def __init__(self, owner: Compared, role: Role) -> None:
        self._owner, self._role = owner, role
        self.changes = [
            each for each in owner.changes if isinstance(each, MemberChange) and each.role is role
        ]
        self.spelt = cache(self._find)

    def _find(self, spelling: str, python: bool, wire: bool) -> SpeltMember | None:
        def is_spelled(member: Member) -> bool:
            return (python and member.name == spelling) or (wire and member.wire_name == spelling)

        owner, role = self._owner, self._role
        members = owner.old.members.get(role, {})
        old = (members.get(spelling) if python else None) or next(filter(is_spelled, members.values()), None)
        if old is None and owner.new:
            renamed = {name: owner.counterpart(role, name) for name in owner.renames.get(role, {})}
            renamed |= {c.old.name: c.new for c in self.changes if c.field == "wire_name"}
            old = next((members[name] for name, new in renamed.items() if new and is_spelled(new)), None)
        if old is None:
            return None
        new = owner.counterpart(role, old.name)
        changes = [each for each in self.changes if each.old.name == old.name]
        types = parse_annotation(old.type), parse_annotation((new or old).type)
        return SpeltMember(owner, role, old, new, spelling, bool(new and is_spelled(new)), changes, types)


def own_change(owner: Compared, *fields: str) -> DeclarationChange | None:
    changes = (each for each in owner.changes if isinstance(each, DeclarationChange))
    return next((each for each in changes if each.field in fields), None)
