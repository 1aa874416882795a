"""Shares the classes of one file of types out among parts. Any sharing works; this one loads little."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from sdkgen.support.graph import reachable

# Of code, so that no docstring moves a class. Smaller parts load sooner, and more files install slower.
PART_LINES = 500


class PackedClass(NamedTuple):
    """Other classes are given by their positions in the file."""

    lines: int
    leads_to: Sequence[int]  # those of its properties
    stays_with: Sequence[int]  # those that its code runs, and any of the same name


class Part(NamedTuple):
    user: str  # the first module that needs it; empty if no module of the package does
    members: list[int]


def pack(classes: Sequence[PackedClass], users: Mapping[str, Iterable[int]]) -> list[Part]:
    """`users` has the classes that each resource or function names itself."""
    parts: list[Part] = []
    room = 0
    for user, group in _Grouping(classes).groups(users):
        lines = sum(classes[member].lines for member in group)
        if lines > room:
            parts.append(Part(user, []))
            room = PART_LINES
        parts[-1].members.extend(group)
        room -= lines
    return [Part(user, sorted(members)) for user, members in parts]


class _Grouping:
    """Groups the classes that are loaded together: all of a small resource, or one level of a large one."""

    def __init__(self, classes: Sequence[PackedClass]) -> None:
        self._classes = classes
        self._free = set(range(len(classes)))
        self._ties: list[set[int]] = [set(found.stays_with) for found in classes]
        for position, found in enumerate(classes):
            for other in found.stays_with:
                self._ties[other].add(position)

    def groups(self, users: Mapping[str, Iterable[int]]) -> Iterable[tuple[str, set[int]]]:
        unused = (("", [position]) for position in range(len(self._classes)))
        for user, named in (*users.items(), *unused):
            pending = [named]
            while pending:
                if group := self._take(self._free.intersection(pending.pop())):
                    yield user, group
                    pending += (self._classes[member].leads_to for member in sorted(group, reverse=True))

    def _take(self, named: set[int]) -> set[int]:
        below = reachable(named, lambda member: self._free.intersection(self._classes[member].leads_to))
        is_small = sum(self._classes[member].lines for member in below) <= PART_LINES
        group = reachable(below if is_small else named, self._ties.__getitem__)
        self._free -= group
        return group
