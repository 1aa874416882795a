"""Pairs one old declaration with its new one, and lists what differs. Nothing else of the SDKs is read.

    comparison = Comparison(*open_surfaces(old_tree, new_tree))
    bucket = comparison.of("pulumi_aws.s3.Bucket")
    bucket.changes                                          # its own, and those of its inputs and outputs
    comparison.types_of(bucket, Role.INPUT, "cors_rules")   # the same for the classes of one input

Types are paired by where they are used, starting from a resource or function. That follows a type through
a rename.
"""

from collections.abc import Iterator
from functools import partial
from os.path import commonprefix

from msgspec import Struct
from msgspec.structs import replace

from sdkgen.api.changes import ADDED, REMOVED, DeclarationChange, MemberChange, Sides, SymbolChange
from sdkgen.api.declarations import TYPES, Declaration, Kind, Member, Role
from sdkgen.api.locating import descriptions_of, line_of
from sdkgen.api.reach import Reachability
from sdkgen.api.renames import Advice, Successor, alike_pairs, letters, renamed_members
from sdkgen.api.results import Place
from sdkgen.api.rules import judged
from sdkgen.api.successors import Successors
from sdkgen.api.surface import Surface
from sdkgen.api.types import classes_in, respelled
from sdkgen.sdk.shape import OUTPUTS
from sdkgen.support.graph import reachable

_DECLARATION_FIELDS = ("aliases", "forms", "nature", "positional", "replace_on_changes", "token")
_MEMBER_FIELDS = tuple(sorted(set(Member.__struct_fields__) - {"name", "type", "union", "deprecation"}))
_FIELDS_BESIDE_A_RENAME = ("default", "required", "secret")


class Pair(Struct, frozen=True, order=True, gc=False, cache_hash=True):
    """The dotted names of an old and a new declaration."""

    old: str
    new: str
    certain: bool = True


class Compared(Struct, frozen=True):
    old: Declaration
    new: Declaration | None  # None if it was removed and nothing takes its place
    changes: list[SymbolChange]  # of the declaration and its own members, judged and not merged
    types: list[Pair]  # those that its members name
    renames: dict[Role, dict[str, Successor]]  # of its members
    certain: bool = True  # False if `new` is a guess

    def counterpart(self, role: Role, member: str) -> Member | None:
        """The new member that an old one became."""
        successor = self.renames.get(role, {}).get(member)
        return self.new.members[role].get(successor.name if successor else member) if self.new else None


class Comparison:
    """Answers for one symbol at a time, and remembers its answers."""

    def __init__(self, old: Surface, new: Surface) -> None:
        self.old, self.new = old, new
        self._sides = Sides(old, new, old.converts_dicts, new.converts_dicts)
        self._successors, self._reach = Successors(old, new), Reachability(old, new, self._sides)
        self._compared: dict[Pair, Compared] = {}

    def of(self, name: str) -> Compared | None:
        """What became of a resource, method, function, type, enum or `config` module of the old version.

        `name` is any by which a program gets it or a part of it, such as `BucketArgs` or `get_bucket_output`.
        None if the old version has nothing of that name, or if either version could not be read.
        """
        old = self.old.get(name) or self.old.owner_of(name)
        if old is None:
            return None
        if old.kind is Kind.CONFIG:
            self.new.add_empty_config(self.old)
        pair = self.pair_of(old) or (self._pair_by_use(old) if old.kind in TYPES else None)
        if pair:
            return self.compare(pair)
        return Compared(old, None, judged([self.loss(old)]), [], {}) if self.new.lacks(old) else None

    def types_of(self, owner: Compared, role: Role, member: str) -> list[Compared]:
        """The classes and enums in the type of an old member, each compared with its counterpart."""
        old, new = owner.old.members[role][member], owner.counterpart(role, member)
        return list(map(self.compare, self._pair_types(old, new, owner.certain))) if new else []

    def places(self, change: SymbolChange) -> tuple[Place, ...]:
        """Where each version declares what changed. This reads the files again, so ask only to show it."""
        old, new = change.subjects
        places = [] if change.field == ADDED else [Place(*line_of(self.old, old), "old")]
        places += [] if change.is_loss else [Place(*line_of(self.new, new), "new")]
        return tuple([place for place in places if place.file])

    def pair_of(self, old: Declaration) -> Pair | None:
        """With the declaration of the same name or, unless it is a type, with its successor."""
        pair = Pair(old.name, old.name)
        if old.kind not in TYPES and self.new.lacks(old):
            group = self.old[old.group]
            if successor := self.new.lacks(group) and self._successors.of_gone(group):
                pair = Pair(old.name, successor.name + old.name.removeprefix(old.group), successor.certain)
        return pair if self._is_pair(pair) else None

    def compare(self, pair: Pair) -> Compared:
        compared = self._compared.get(pair)
        if compared is None:
            compared = self._compared[pair] = self._compare(
                self.old[pair.old], self.new[pair.new], pair.certain
            )
        return compared

    def loss(self, old: Declaration, pair: Pair | None = None) -> DeclarationChange:
        """The change by which the name of `old` is gone. `pair` has its successor, if there is one."""
        new = self.new[pair.new] if pair else None
        field = REMOVED if old.kind is Kind.METHOD else self._reach.how_name_went(old, new)
        if field == "name" and not (new and (old.kind in TYPES or self.old.lacks(new))):
            field = REMOVED
        successor = pair.new if pair else self.new.defined_as(old) if old.handwritten else ""
        return DeclarationChange(
            old=old, new=new or old, field=field, successor=successor, certain=not pair or pair.certain
        )

    def _compare(self, old: Declaration, new: Declaration, certain: bool) -> Compared:
        changes = [] if old.handwritten else self._reach.changes(old, new)
        if old is new or old == new:
            types = [pair for name in old.references if self._is_pair_of_types(pair := Pair(name, name))]
            return Compared(old, new, judged(changes), types, {})

        def describe(role: Role) -> tuple[dict[str, str], dict[str, str]]:
            return descriptions_of(self.old, old, role), descriptions_of(self.new, new, role)

        compared = Compared(old, new, [], [], renamed_members(old, new, describe), certain)
        changes += self._declaration_changes(old, new, certain)
        for role in old.members:
            changes += self._member_changes(compared, new, role)
        if not certain:
            changes = [replace(change, certain=False) for change in changes]
        return replace(compared, changes=judged(changes))

    def _declaration_changes(
        self, old: Declaration, new: Declaration, certain: bool
    ) -> Iterator[SymbolChange]:
        has_lost_name = old.name != new.name and old.kind is not Kind.METHOD and self.new.lacks(old)
        # What was known only by its module's name loses nothing by being exported.
        if has_lost_name and not (old.token and self.new.owner_of(old.name) is new):
            yield self.loss(old, Pair(old.name, new.name, certain))
        change = partial(DeclarationChange, old=old, new=new, under_old_name=self._is_merged(old, new))
        yield from (change(field=field) for field in _differing(old, new, _DECLARATION_FIELDS))
        if old.deprecation != new.deprecation:
            successor = None if old.deprecation else self._successors.of_deprecated(new)
            name, is_certain = successor or ("", True)
            yield change(field="deprecation", successor=name, certain=is_certain)

    def _member_changes(self, compared: Compared, new: Declaration, role: Role) -> Iterator[SymbolChange]:
        """Adds the pairs of types that it meets to `compared`."""
        old, after, renames = compared.old, new.members[role], compared.renames[role]
        change = partial(
            MemberChange,
            role=role,
            old_owner=old,
            owner=new,
            sides=self._sides,
            under_old_name=self._is_merged(old, new),
        )

        def naming(successor: Successor | None, found: MemberChange) -> MemberChange:
            if not successor:
                return found
            return replace(found, successor=new.path_of(role, successor.name), certain=successor.certain)

        before, advice = old.members[role], Advice(after)
        for name, member in before.items():
            renamed = renames.get(name)
            other = after.get(renamed.name if renamed else name)
            if other is None:
                yield naming(advice.for_member(member), change(old=member, new=member, field=REMOVED))
                continue
            pairs = self._pair_types(member, other, compared.certain) if "." in member.type else []
            compared.types.extend(pairs)
            if member == other:
                continue
            differs = partial(
                change, old=member, new=other, old_type=self._under_new_names(member.type, pairs)
            )
            if renamed:
                yield naming(renamed, differs(field="name"))
                for field in _differing(member, other, _FIELDS_BESIDE_A_RENAME):
                    yield differs(field=field, certain=renamed.certain)
                continue
            if member.type != other.type:
                yield differs(field="type")
            elif member.union != other.union:
                was, now = (replace(each, type=each.union or each.type) for each in (member, other))
                yield differs(old=was, new=now, field="type", old_type=was.type)
            yield from (differs(field=field) for field in _differing(member, other, _MEMBER_FIELDS))
            if member.deprecation != other.deprecation:
                yield naming(advice.for_member(other), differs(field="deprecation"))
        taken = {successor.name for successor in renames.values()}
        fresh = (member for name, member in after.items() if name not in before and name not in taken)
        yield from (change(old=member, new=member, field=ADDED) for member in fresh)

    def _is_merged(self, old: Declaration, new: Declaration) -> bool:
        """Whether `new` was there before, and so has changes of its own to be listed under its name."""
        return old.name != new.name and old.kind not in TYPES and not self.old.lacks(new)

    def _pair_by_use(self, old: Declaration) -> Pair | None:
        """A type is mostly named after its user, so the search seldom goes past the first."""
        wanted = letters(old.name.partition(".")[2].replace(f"{OUTPUTS}.", ""))
        for module in sorted(
            self.old.sdk.paths, key=lambda name: -len(commonprefix([letters(name), wanted]))
        ):
            roots = (self.pair_of(user) for user in self.old.in_module(module) if user.kind not in TYPES)
            below = reachable(filter(None, roots), lambda pair: self.compare(pair).types)
            if pair := min((pair for pair in below if pair.old == old.name), default=None):
                return pair
            if any(old.name in self.old.types_below([user]) for user in self.old.in_module(module)):
                break
        return None

    def _is_pair(self, pair: Pair) -> bool:
        old, new = self.old.get(pair.old), self.new.get(pair.new)
        return bool(old and new and old.kind is new.kind and old.handwritten == new.handwritten)

    def _is_pair_of_types(self, pair: Pair) -> bool:
        old, new = self.old.get(pair.old), self.new.get(pair.new)
        return bool(old and new and old.kind is new.kind and old.kind in TYPES)

    def _pair_types(self, member: Member, other: Member, certain: bool) -> list[Pair]:
        before, after = classes_in(member.type), classes_in(other.type)
        kept = set(before).intersection(after)
        pairs = [Pair(name, name) for name in before if name in kept]
        if before != after:
            gone = [self.old[name] for name in before if name not in kept and name in self.old]
            fresh = [self.new[name] for name in after if name not in kept and name in self.new]
            alike = alike_pairs([old for old in gone if old.kind in TYPES], fresh)
            pairs += [Pair(old.name, new.name, certain) for old, new in alike]
        return list(filter(self._is_pair_of_types, pairs))

    def _under_new_names(self, old_type: str, types: list[Pair]) -> str:
        resources = (self.old.get(name) for name in classes_in(old_type))
        pairs = [self.pair_of(found) for found in resources if found and found.kind is Kind.RESOURCE]
        new_names = {pair.old: pair.new for pair in (*types, *pairs) if pair}
        return respelled(old_type, lambda name: new_names.get(name, name)) if new_names else old_type


def _differing(old: object, new: object, fields: tuple[str, ...]) -> list[str]:
    return [field for field in fields if getattr(old, field) != getattr(new, field)]
