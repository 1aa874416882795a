"""Recognises one member under two names, and holds the matching that declarations use too."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple, TypeVar

from sdkgen.api.declarations import Declaration, Member, Role
from sdkgen.api.types import shape_of

Named = TypeVar("Named", Declaration, Member)
Keys = Callable[[Named], Iterable[Hashable]]
Describe = Callable[[Role], tuple[Mapping[str, str], Mapping[str, str]]]  # old and new descriptions, by name

_ADVICE = re.compile(
    r"\b(?:use|using|favou?r of|(?:replaced|superseded) (?:by|with)|(?:renamed|moved|migrate|switch) to)"
    r"(?: (?:the|new|field|argument|attribute|property|resource|function))*+ [`'\"]*(\w[\w.:/-]*)",
    re.IGNORECASE,
)
_CODE = re.compile(r"`[^`]*`")
_WORD = re.compile(r"[a-z0-9]+")


class Successor(NamedTuple):
    name: str
    certain: bool = True


def advised_names(deprecation: str) -> list[str]:
    """What a deprecation message says to use, as it spells it."""
    return [name.rstrip(".:/-") for name in _ADVICE.findall(deprecation)]


def letters(name: str) -> str:
    """The same for `maxSize`, `max_size` and `MaxSize`."""
    return name.replace("_", "").lower()


def singled_out(
    gone: Iterable[Named], fresh: Iterable[Named], old_keys: Keys[Named], new_keys: Keys[Named] | None = None
) -> list[tuple[Named, Named]]:
    """The pairs that have a key to themselves. Nothing is in two pairs."""
    holders: dict[Hashable, tuple[list[Named], list[Named]]] = {}
    for side, (items, keys) in enumerate(((gone, old_keys), (fresh, new_keys or old_keys))):
        for item in items:
            for key in keys(item):
                holders.setdefault(key, ([], []))[side].append(item)
    pairs, used = [], set[tuple[int, str]]()
    for old, new in holders.values():
        if len(old) == len(new) == 1 and used.isdisjoint(both := {(0, old[0].name), (1, new[0].name)}):
            pairs.append((old[0], new[0]))
            used |= both
    return pairs


class Advice:
    """Finds the member that a deprecation message names. Only one of the same type simply takes its place."""

    def __init__(self, members: Mapping[str, Member]) -> None:
        self._members = members

    def for_member(self, member: Member) -> Successor | None:
        wanted = {letters(name) for name in advised_names(member.deprecation)} - {letters(member.name)}
        named = [each for name in wanted for each in self._by_letters.get(name, ())]
        if not named:
            return None
        _, first = min(named)
        return Successor(first.name, len(named) == 1 and _fit(member, first))

    @cached_property
    def _by_letters(self) -> dict[str, list[tuple[int, Member]]]:
        index: dict[str, list[tuple[int, Member]]] = {}
        for place, member in enumerate(self._members.values()):
            index.setdefault(letters(member.name), []).append((place, member))
        return index


def renamed_members(
    old: Declaration, new: Declaration, describe: Describe
) -> dict[Role, dict[str, Successor]]:
    """For each role, the members that are gone and have a new one in their place."""
    if all(members.keys() <= new.members[role].keys() for role, members in old.members.items()):
        return {role: {} for role in old.members}
    roles = {role: _Renames(old, new, role) for role in old.members}
    for renames in roles.values():
        renames.match_by_name()
        renames.match_by_description(describe)
    # What an input was renamed to, its output and its `get` argument were too.
    known = {name: found for renames in roles.values() for name, found in renames.found.items()}
    for renames in roles.values():
        for name, successor in known.items():
            renames.take(name, successor)
    return {role: renames.found for role, renames in roles.items()}


class _Renames:
    def __init__(self, old: Declaration, new: Declaration, role: Role) -> None:
        self._old, self._new, self._role = old, new, role
        before, after = old.members[role], new.members[role]
        self._gone = {name: member for name, member in before.items() if name not in after}
        self._fresh = {name: member for name, member in after.items() if name not in before}
        self.found: dict[str, Successor] = {}

    def take(self, name: str, successor: Successor) -> None:
        if name in self._gone and successor.name in self._fresh:
            del self._gone[name], self._fresh[successor.name]
            self.found[name] = successor

    def match_by_name(self) -> None:
        """The same value, wire name or position, a singular and its plural, or a deprecation's advice."""
        if not self._gone or not self._fresh:
            return
        if self._role is Role.ENUM_MEMBER:
            self._match(lambda member: [member.value])
            return
        self._match(lambda member: [member.wire_name] if member.wire_name else [])
        self._match(lambda member: _with_plurals(letters(member.name)), certain=_fit)
        self._match(
            lambda member: {letters(name) for name in advised_names(member.deprecation)},
            lambda member: [letters(member.name)],
            certain=_fit,
        )
        if self._role is Role.PARAMETER:
            sides = (self._old.positional, self._new.positional)
            places = {name: place for side in sides for place, name in enumerate(side)}
            # An optional parameter in the place of another is seldom the same one, unless it has no name.
            is_by_position = "#" in "".join(places)
            self._match(
                lambda m: [places[m.name]] if m.name in places and (m.required or is_by_position) else []
            )

    def match_by_description(self, describe: Describe) -> None:
        """Guesses, among members of one type."""
        shapes = [
            {_shape(member) for member in side.values() if member.type} for side in (self._gone, self._fresh)
        ]
        if shapes[0].isdisjoint(shapes[1]):
            return
        before, after = describe(self._role)
        texts = {name: before.get(name, "") for name in self._gone} | {
            name: after.get(name, "") for name in self._fresh
        }
        # A description may name other members, which may have been renamed as well.
        for plain in (str.strip, lambda text: _CODE.sub("", text).strip()):
            keys = {name: plain(text) for name, text in texts.items()}
            self._match_guess(keys)
        # A required input must go somewhere: to the one whose name its description spells out.
        words = {name: set(_WORD.findall(texts[name].lower())) for name in self._gone}
        gone, fresh = ([m for m in side.values() if m.required] for side in (self._gone, self._fresh))
        for old, new in singled_out(
            gone if self._role is Role.INPUT else [],
            fresh,
            lambda member: [(member.type, word) for word in sorted(words[member.name])],
            lambda member: [(member.type, member.name.rpartition("_")[2])],
        ):
            if words[old.name].issuperset(new.name.split("_")):
                self.take(old.name, Successor(new.name, certain=False))

    def _match_guess(self, texts: Mapping[str, str]) -> None:
        self._match(
            lambda member: [(_shape(member), texts[member.name])] if texts[member.name] else [],
            certain=lambda old, new: False,
        )

    def _match(
        self,
        old_keys: Keys[Member],
        new_keys: Keys[Member] | None = None,
        certain: Callable[[Member, Member], bool] = lambda old, new: True,
    ) -> None:
        for old, new in singled_out(self._gone.values(), self._fresh.values(), old_keys, new_keys):
            self.take(old.name, Successor(new.name, certain(old, new)))


def are_alike(old: Declaration, new: Declaration) -> bool:
    """Whether two declarations share enough members to be one under two names."""
    before, after = old.member_names, new.member_names
    return old.kind is new.kind and (
        before == after or 2 * len(before & after) >= max(1, min(len(before), len(after)))
    )


def alike_pairs(
    gone: list[Declaration], fresh: list[Declaration]
) -> Iterator[tuple[Declaration, Declaration]]:
    """Each of `gone` that just one of `fresh` is like, with that one."""
    holders: dict[str, list[int]] = {}  # by member; those that have none are alike too
    for index, new in enumerate(fresh if gone else ()):
        for name in new.member_names or {""}:
            holders.setdefault(name, []).append(index)
    for old in gone if fresh else ():
        shared = sorted((holders.get(name, []) for name in old.member_names or {""}), key=len)
        alike: set[int] = set()
        for index in chain.from_iterable(shared):
            if index not in alike and are_alike(old, fresh[index]):
                alike.add(index)
            if len(alike) > 1:
                break
        if len(alike) == 1:
            yield old, fresh[alike.pop()]


def _shape(member: Member) -> str:
    """Its type without the names of classes, and without a list around it."""
    shape = shape_of(member.type)
    return shape.removeprefix("Sequence[").removesuffix("]") if shape.startswith("Sequence[") else shape


def _fit(old: Member, new: Member) -> bool:
    return _shape(old) == _shape(new)


def _with_plurals(name: str) -> Sequence[str]:
    return list(dict.fromkeys([name, name + "s", name + "es", name.removesuffix("y") + "ies"]))
