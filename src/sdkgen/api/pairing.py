"""Pairs one old declaration with its new one, and lists what differs. Nothing else of the SDKs is read.

Types are paired by where they are used, starting from a resource or function. That follows a type through
a rename.

    comparison = Comparison(*open_surfaces(old_tree, new_tree))
    bucket = comparison.of("pulumi_aws.s3.Bucket")
    bucket.changes                                        # its own, and those of its inputs and outputs
    comparison.types_of(bucket, Role.INPUT, "cors_rules") # the same for the classes of one input
"""

from collections.abc import Iterator
from functools import cached_property, partial
from os.path import commonprefix
from typing import NamedTuple

from sdkgen.api.changes import ADDED, REMOVED, DeclarationChange, MemberChange, SymbolChange
from sdkgen.api.declarations import TYPES, Declaration, Kind, Member, Role
from sdkgen.api.renames import are_alike, renamed_declarations, renamed_members
from sdkgen.api.results import Place
from sdkgen.api.rules import judged
from sdkgen.api.surface import Surface
from sdkgen.api.types import names_in, respelled
from sdkgen.sdk.shape import OUTPUTS
from sdkgen.sdk.syntax.annotations import parse_annotation
from sdkgen.support.graph import reachable

Pair = tuple[str, str]  # the dotted names of an old and a new declaration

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


class Compared(NamedTuple):
    old: Declaration
    new: Declaration | None  # None if it was removed
    changes: list[SymbolChange]  # of the declaration and its own members, judged and not merged
    types: list[Pair]  # those that its members name


class Comparison:
    """Answers for one symbol at a time, and remembers its answers."""

    def __init__(self, old: Surface, new: Surface) -> None:
        self.old, self.new = old, new
        self._compared: dict[Pair, Compared] = {}

    def of(self, name: str) -> Compared | None:
        """What became of a resource, method, function, type, enum or `config` module of the old version.

        None if the old version has nothing of that name, or if either version could not be read.
        """
        old = self.old.get(name)
        if old is None:
            return None
        if old.kind is Kind.CONFIG:
            self.new.add_empty_config(self.old)
        pair = self.pair_of(old) or (self._pair_by_use(old) if old.kind in TYPES else None)
        if pair:
            return self.compare(pair)
        return Compared(old, None, judged([self.removal(old)]), []) if self.new.lacks(old) else None

    def types_of(self, owner: Compared, role: Role, member: str) -> list[Compared]:
        """The classes and enums in the type of an old member, each compared with its counterpart."""
        old = owner.old.members[role][member]
        new = owner.new and self._counterparts(owner.old, owner.new, role).get(member)
        return [self.compare(pair) for pair in self._pair_types(old.type, new.type)] if new else []

    def places(self, change: SymbolChange) -> tuple[Place, ...]:
        """Where each version declares what changed. This reads the files again, so ask only to show it."""
        old, new = change.subjects
        before = [] if change.field == ADDED else [Place(*self.old.line_of(old), "old")]
        after = [] if change.field == REMOVED else [Place(*self.new.line_of(new), "new")]
        return (*before, *after)

    def pair_of(self, old: Declaration) -> Pair | None:
        """With the declaration of the same name or, unless it is a type, with its successor."""
        name = old.name
        if old.kind not in TYPES and self.new.lacks(old):
            name = self._renamed.get(old.group, old.group) + name.removeprefix(old.group)
        return (old.name, name) if self._is_pair((old.name, name)) else None

    def compare(self, pair: Pair) -> Compared:
        if pair not in self._compared:
            old, new = self.old[pair[0]], self.new[pair[1]]
            if old == new:
                changes, types = [], [(name, name) for name in old.references]
            else:
                types = []
                changes = judged(self._changes(old, new, types))
            self._compared[pair] = Compared(old, new, changes, list(filter(self._is_pair_of_types, types)))
        return self._compared[pair]

    def removal(self, old: Declaration) -> DeclarationChange:
        heirs = self.new.with_alias(old.token) if old.kind is Kind.RESOURCE else []
        return DeclarationChange(old=old, new=old, field=REMOVED, successor=heirs[-1].name if heirs else "")

    @cached_property
    def _renamed(self) -> dict[str, str]:
        return renamed_declarations(self.old.missing_from(self.new), self.new.missing_from(self.old))

    def _pair_by_use(self, old: Declaration) -> Pair | None:
        """A type is mostly named after its user, so the search seldom goes past the first."""

        def distance(module: str) -> int:
            return -len(commonprefix([_letters(module), _letters(old.name.partition(".")[2])]))

        for module in sorted(self.old.sdk.paths, key=distance):
            roots = (self.pair_of(user) for user in self.old.in_module(module) if user.kind not in TYPES)
            below = reachable(filter(None, roots), lambda pair: self.compare(pair).types)
            if pair := min((pair for pair in below if pair[0] == old.name), default=None):
                return pair
        return None

    def _is_pair(self, pair: Pair) -> bool:
        old, new = self.old.get(pair[0]), self.new.get(pair[1])
        return bool(old and new and old.kind is new.kind and old.handwritten == new.handwritten)

    def _is_pair_of_types(self, pair: Pair) -> bool:
        return self._is_pair(pair) and self.old[pair[0]].kind in TYPES

    def _changes(self, old: Declaration, new: Declaration, types: list[Pair]) -> Iterator[SymbolChange]:
        if old.name != new.name and old.kind is not Kind.METHOD and old.name not in self.new:
            yield DeclarationChange(old=old, new=new, field="name", successor=new.name)
        for field in _differing(old, new, _DECLARATION_FIELDS):
            yield DeclarationChange(old=old, new=new, field=field)
        for role, before in old.members.items():
            change = partial(MemberChange, role=role, old_owner=old, owner=new)
            counterparts = self._counterparts(old, new, role)
            for name, member in before.items():
                other = counterparts.get(name)
                if other is None:
                    yield change(old=member, new=member, field=REMOVED)
                    continue
                pairs = self._pair_types(member.type, other.type) if "." in member.type else []
                types += pairs
                if other.name != name:
                    yield change(old=member, new=other, field="name", successor=new.path_of(role, other.name))
                    for field in _differing(member, other, _FIELDS_BESIDE_A_RENAME):
                        yield change(old=member, new=other, field=field)
                elif member != other:
                    if member.type != other.type:
                        old_type = self._under_new_names(member.type, dict(pairs))
                        yield change(
                            old=member, new=other, field="type", old_type=old_type, declarations=self.new
                        )
                    for field in _differing(member, other, _MEMBER_FIELDS):
                        yield change(old=member, new=other, field=field)
            taken = {member.name for member in counterparts.values()}
            fresh = (member for name, member in new.members[role].items() if name not in taken)
            yield from (change(old=member, new=member, field=ADDED) for member in fresh)

    def _counterparts(self, old: Declaration, new: Declaration, role: Role) -> dict[str, Member]:
        """The new members, by the names that they had."""
        before, after = old.members[role], new.members[role]
        gone = [member for name, member in before.items() if name not in after]
        fresh = [member for name, member in after.items() if name not in before]
        renamed = renamed_members(old, new, role, gone, fresh)
        return {name: after[now] for name in before if (now := renamed.get(name, name)) in after}

    def _pair_types(self, old_type: str, new_type: str) -> list[Pair]:
        before, after = (list(names_in(parse_annotation(type_))) for type_ in (old_type, new_type))
        pairs = [(name, name) for name in before if name in after]
        candidates = [self.new[name] for name in after if name not in before and name in self.new]
        for old in (self.old[name] for name in before if name not in after and name in self.old):
            alike = [new for new in candidates if old.kind in TYPES and are_alike(old, new)]
            if len(alike) == 1:
                pairs.append((old.name, alike[0].name))
        return list(filter(self._is_pair_of_types, pairs))

    def _under_new_names(self, old_type: str, renamed_types: dict[str, str]) -> str:
        def new_name(name: str) -> str:
            old = self.old.get(name)
            pair = self.pair_of(old) if old and old.kind is Kind.RESOURCE else None
            return pair[1] if pair else renamed_types.get(name, name)

        return respelled(old_type, new_name)


def _letters(name: str) -> str:
    return name.replace(f"{OUTPUTS}.", "").replace("_", "").lower()


def _differing(old: object, new: object, fields: tuple[str, ...]) -> list[str]:
    return sorted(field for field in fields if getattr(old, field) != getattr(new, field))
