"""Recognises one thing under two names."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from sdkgen.api.declarations import Declaration, Kind, Member, Role

Named = TypeVar("Named", Declaration, Member)
Clue = Callable[[Named], Iterable[Hashable]]

_FEWEST_TELLING_MEMBERS = 4


def renamed_declarations(gone: Sequence[Declaration], fresh: Sequence[Declaration]) -> dict[str, str]:
    """Of resources and functions: the same token, an alias, the same name elsewhere, or the same members."""
    clues: list[Clue[Declaration]] = [
        lambda found: [(found.kind, found.token)],
        lambda found: [(found.kind, token) for token in (found.token, *found.aliases)],
        lambda found: [(found.kind, found.name.lower().replace("_", ""))],
        lambda found: [(found.kind, found.short_name, _member_names(found))],
        lambda found: (
            [(found.kind, names)] if len(names := _member_names(found)) >= _FEWEST_TELLING_MEMBERS else []
        ),
    ]
    gone, fresh = (
        [found for found in side if found.token and found.kind is not Kind.METHOD] for side in (gone, fresh)
    )
    return _matched(gone, fresh, clues)


def renamed_members(
    old: Declaration, new: Declaration, role: Role, gone: list[Member], fresh: list[Member]
) -> dict[str, str]:
    """The same value, wire name or position, or a name that differs only in number or underscores."""
    if role is Role.ENUM_MEMBER:
        return _matched(gone, fresh, clues=[lambda member: [member.value]])
    clues: list[Clue[Member]] = [
        lambda member: [member.wire_name] if member.wire_name else [],
        lambda member: _with_plurals(member.name.replace("_", "")),
    ]
    if role is Role.PARAMETER:
        places = {name: place for side in (old, new) for place, name in enumerate(side.positional)}
        # An optional parameter in the place of another is seldom the same one, unless callers cannot name it.
        clues.append(
            lambda member: (
                [places[member.name]]
                if member.name in places and (member.required or "#" in "".join(places))
                else []
            )
        )
    return _matched(gone, fresh, clues=clues)


def are_alike(old: Declaration, new: Declaration) -> bool:
    """Whether two types share enough members to be one type under two names."""
    before, after = _member_names(old), _member_names(new)
    return old.kind is new.kind and (
        before == after or 2 * len(before & after) >= max(1, min(len(before), len(after)))
    )


def _with_plurals(name: str) -> set[str]:
    return {name, name + "s", name + "es", name.removesuffix("y") + "ies"}


def _member_names(declaration: Declaration) -> frozenset[str]:
    return frozenset(
        member.value or name for members in declaration.members.values() for name, member in members.items()
    )


def _matched(gone: Sequence[Named], fresh: Sequence[Named], clues: list[Clue[Named]]) -> dict[str, str]:
    """Pairs that a clue singles out on both sides, trying the strongest clue first."""
    pairs: dict[str, str] = {}
    taken: set[str] = set()
    for clue in clues if gone and fresh else ():
        holders: dict[Hashable, tuple[list[str], list[str]]] = {}
        for side, items in enumerate((gone, fresh)):
            for item in items:
                if item.name not in (taken if side else pairs):
                    for key in clue(item):
                        holders.setdefault(key, ([], []))[side].append(item.name)
        for old, new in holders.values():
            if len(old) == len(new) == 1 and old[0] not in pairs and new[0] not in taken:
                pairs[old[0]] = new[0]
                taken.add(new[0])
    return pairs
