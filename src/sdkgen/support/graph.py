"""Walks over graphs that may be deep or cyclic, without recursion."""

from collections.abc import Callable, Container, Hashable, Iterable, Iterator
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def reachable(roots: Iterable[Node], successors: Callable[[Node], Iterable[Node]]) -> set[Node]:
    seen = set(roots)
    frontier = seen
    while frontier:
        frontier = set().union(*map(successors, frontier)) - seen
        seen |= frontier
    return seen


def components(
    root: Node, successors: Callable[[Node], Iterable[Node]], finished: Container[Node]
) -> Iterator[list[Node]]:
    """The strongly connected components below `root`, each after all that it leads to.

    Nodes in `finished` are left out, and the caller adds each component to it before taking the next.
    """
    if root in finished:
        return
    open_nodes = [root]
    position = {root: 0}
    starts = [0]  # where each possible component begins in `open_nodes`
    path = [(root, iter(successors(root)))]
    while path:
        node, remaining = path[-1]
        for successor in remaining:
            if successor in finished:
                continue
            if successor in position:
                while starts[-1] > position[successor]:
                    starts.pop()
                continue
            position[successor] = len(open_nodes)
            starts.append(len(open_nodes))
            open_nodes.append(successor)
            path.append((successor, iter(successors(successor))))
            break
        else:
            path.pop()
            if starts[-1] == position[node]:
                start = starts.pop()
                yield open_nodes[start:]
                del open_nodes[start:]
