"""Warns of recursive types where recursion does harm."""

from collections.abc import Iterator, Mapping
from typing import TypeAlias

from sdkgen.schema.findings import Findings
from sdkgen.schema.model import ArrayOf, MapOf, ObjectRef, ObjectType

Graph: TypeAlias = dict[str, list[str]]

_LONGEST_SHOWN = 6


def check_cycles(objects: Mapping[str, ObjectType], findings: Findings) -> None:
    requires: Graph = {}
    marked = []
    for token, object_type in objects.items():
        for prop in object_type.properties:
            if prop.required and type(prop.type) is ObjectRef and not prop.type.package:
                requires.setdefault(token, []).append(prop.type.token)
            if prop.replace_on_changes:
                marked.append(token)
    for cycle in _cycles(requires, list(requires)):
        message = f"required properties form a cycle: {_shown(cycle)}"
        findings.outlawed(("types", cycle[0]), message, 237, "make one of them optional")
    for cycle in _cycles(_holders(objects) if marked else {}, marked):
        message = f"'replaceOnChanges' is not followed round the cycle {_shown(cycle[::-1])}"
        findings.warning(("types", cycle[0]), message, "mark the property that leads into the cycle")


def _holders(objects: Mapping[str, ObjectType]) -> Graph:
    """For each type, those that hold it in a property that is not itself marked."""
    holders: Graph = {}
    for token, object_type in objects.items():
        for prop in object_type.properties:
            held = prop.type
            while isinstance(held, ArrayOf | MapOf):
                held = held.element
            if isinstance(held, ObjectRef) and not held.package and not prop.replace_on_changes:
                holders.setdefault(held.token, []).append(token)
    return holders


def _cycles(graph: Graph, starts: list[str]) -> Iterator[list[str]]:
    """At most one closed walk for each start, so that a dense graph gives one warning and not thousands."""
    visited = set()
    for start in starts:
        if start in visited or start not in graph:
            continue
        visited.add(start)
        trail = {start: iter(graph[start])}  # a depth-first search, without recursion
        found = False
        while trail:
            target = next(trail[next(reversed(trail))], None)
            if target is None:
                trail.popitem()
            elif target in trail and not found:
                found, walked = True, list(trail)
                yield [*walked[walked.index(target) :], target]
            elif target in graph and target not in visited:
                visited.add(target)
                trail[target] = iter(graph[target])


def _shown(cycle: list[str]) -> str:
    short = cycle if len(cycle) <= _LONGEST_SHOWN else [*cycle[: _LONGEST_SHOWN - 1], "...", cycle[-1]]
    return " -> ".join(short)
