"""Lists once what a release did in many places, such as giving every resource a `region`."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from os.path import commonprefix
from typing import NamedTuple

from msgspec.structs import replace

from sdkgen.api.changes import DeclarationChange, MemberChange, SymbolChange
from sdkgen.api.declarations import TYPES, Role
from sdkgen.api.results import Finding, Severity
from sdkgen.api.types import shape_of, short

PatternedFinding = tuple[
    Finding, Hashable
]  # with what its repeats have in common, or None if it stands alone

_MANY_TYPES = 4
_MANY_GROUPS = 20


def pattern(change: SymbolChange) -> Hashable:
    """What is left of a change without the name of the class that it is in."""
    if isinstance(change, DeclarationChange):
        if change.field == "name" and change.old.kind in TYPES:
            return _edit(change.old.name, change.new.name)
        if change.field == "export" and change.old.kind in TYPES:
            return change.old.module
        if change.field == "positional":
            return frozenset(change.old.positional) ^ frozenset(change.new.positional) or None
        return None
    if change.role is Role.ENUM_MEMBER:
        return change.owner.name if change.field == "added" else None
    if change.field == "type" and change.old_type == change.new.type:
        return _edit(short(change.old.type), short(change.new.type))
    return change.noun, *_without_classes(change)


class _Merged(NamedTuple):
    finding: Finding
    shared: Hashable
    first: Finding  # as it was before any merging


def merge_repeats(entries: Iterable[PatternedFinding]) -> Iterator[tuple[Finding, Finding]]:
    """Each finding that is left, with the one that it was made from.

    What breaks a program is never merged across resources, so each lists all that breaks it.
    """
    within = _merged((_Merged(*entry, entry[0]) for entry in entries), lambda found: found.group, _MANY_TYPES)
    across = _merged(
        (
            each._replace(shared=None)
            if each.shared is not None and each.finding.severity is Severity.BREAKING
            else each
            for each in within
        ),
        lambda found: found.group.partition(".")[0],
        _MANY_GROUPS,
    )
    for finding, _, first in across:
        if finding.also:
            finding = replace(finding, message=f"{finding.message} (and {len(finding.also):,} more like it)")
        yield finding, first


def _merged(entries: Iterable[_Merged], group_of: Callable[[Finding], str], many: int) -> list[_Merged]:
    merged: list[_Merged] = []
    alike: dict[tuple[str, Hashable], list[_Merged]] = {}
    for entry in entries:
        found, shared, _ = entry
        if shared is None:
            merged.append(entry)
        else:
            alike.setdefault((group_of(found), (found.rule, found.effect, found.certain, shared)), []).append(
                entry
            )
    for (group, _), repeats in alike.items():
        if len(repeats) < many:
            merged += repeats
            continue
        kept = min(repeats, key=lambda each: (len(each.finding.path), each.finding.path))
        paths = {path for each in repeats for path in (each.finding.path, *each.finding.also)}
        also = tuple(sorted(paths - {kept.finding.path}))
        merged.append(kept._replace(finding=replace(kept.finding, group=group, also=also)))
    return merged


def _without_classes(change: MemberChange) -> Iterable[Hashable]:
    for member in (change.old, change.new):
        yield replace(member, type=member.type and shape_of(member.type))


def _edit(old: str, new: str) -> tuple[str, str]:
    """What stands between the start and the end that two names share."""
    start = len(commonprefix([old, new]))
    end = len(commonprefix([old[start:][::-1], new[start:][::-1]]))
    return old[start : len(old) - end], new[start : len(new) - end]
