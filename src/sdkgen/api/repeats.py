"""Lists once what a release did in many places, such as giving every resource a `region`."""

from collections.abc import Callable, Hashable, Iterable
from os.path import commonprefix

from msgspec.structs import replace

from sdkgen.api.changes import DeclarationChange, MemberChange, SymbolChange
from sdkgen.api.declarations import TYPES, Role
from sdkgen.api.results import Finding, Severity
from sdkgen.api.types import respelled, short

Entry = tuple[Finding, Hashable]  # with what its repeats have in common, or None if it stands alone

_MANY_TYPES = 4
_MANY_GROUPS = 20


def pattern(change: SymbolChange) -> Hashable:
    """What is left of a change without the name of the class that it is in."""
    if isinstance(change, DeclarationChange):
        if change.field == "name" and change.old.kind in TYPES:
            return _edit(change.old.name, change.new.name)
        if change.field == "positional":
            return frozenset(change.old.positional) ^ frozenset(change.new.positional) or None
        return None
    if change.role is Role.ENUM_MEMBER:
        return change.owner.name if change.field == "added" else None
    if change.field == "type" and change.old_type == change.new.type:
        return _edit(short(change.old.type), short(change.new.type))
    return change.noun, *_without_classes(change)


def merge_repeats(entries: Iterable[Entry]) -> list[Finding]:
    """What breaks a program is never merged across resources, so each lists all that breaks it."""
    within = _merged(entries, lambda finding: finding.group, _MANY_TYPES)
    across = _merged(
        ((finding, None if finding.severity is Severity.BREAKING else shared) for finding, shared in within),
        lambda finding: finding.group.partition(".")[0],
        _MANY_GROUPS,
    )
    return [
        replace(finding, message=f"{finding.message} (and {len(finding.also):,} more like it)")
        if finding.also
        else finding
        for finding, _ in across
    ]


def _merged(entries: Iterable[Entry], group_of: Callable[[Finding], str], many: int) -> list[Entry]:
    merged: list[Entry] = []
    alike: dict[tuple[str, str, Hashable], list[Finding]] = {}
    for finding, shared in entries:
        if shared is None:
            merged.append((finding, None))
        else:
            alike.setdefault((group_of(finding), finding.rule, shared), []).append(finding)
    for (group, _, shared), findings in alike.items():
        if len(findings) < many:
            merged += [(finding, shared) for finding in findings]
            continue
        first = min(findings, key=lambda finding: (len(finding.path), finding.path))
        also = sorted({path for finding in findings for path in (finding.path, *finding.also)} - {first.path})
        merged.append((replace(first, group=group, also=tuple(also)), shared))
    return merged


def _without_classes(change: MemberChange) -> Iterable[Hashable]:
    for member in (change.old, change.new):
        yield replace(member, type=member.type and respelled(member.type, lambda _: "class"))


def _edit(old: str, new: str) -> tuple[str, str]:
    """What stands between the start and the end that two names share."""
    start = len(commonprefix([old, new]))
    end = len(commonprefix([old[start:][::-1], new[start:][::-1]]))
    return old[start : len(old) - end], new[start : len(new) - end]
