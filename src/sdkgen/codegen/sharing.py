"""Shares the files of an SDK out among processes."""

from abc import abstractmethod
from collections.abc import Callable, Iterable
from typing import TypeVar

from sdkgen.support.parallel import available_cores, parallel_map, workers_are_forked
from sdkgen.tree import Tree

Shared = TypeVar("Shared")
Result = TypeVar("Result")

_FORKING_PAYS_FROM_BYTES = 4_000_000
_SPAWNING_PAYS_FROM_BYTES = 40_000_000  # a spawned worker has to import sdkgen and plan the SDK again
_TASKS_PER_WORKER = 8


class RenderedTree(Tree):
    @abstractmethod
    def render_ahead(self, paths: list[str], jobs: int) -> None:
        """Renders these files now, with the classes of each shared out among `jobs` processes."""


def map_files(
    function: Callable[[Shared, str], Result],
    shared: Shared,
    sdk: Tree,
    paths: Iterable[str],
    *,
    jobs: int | None,
    label: str,
) -> dict[str, Result]:
    """`function(shared, path)` for each path, in path order.

    A folder's files go to one process, since they share names and text, unless the folder is too large.
    """
    sizes = {path: sdk.size_hint(path) for path in paths}
    total = sum(sizes.values())
    enough = _FORKING_PAYS_FROM_BYTES
    if total >= enough and not workers_are_forked():  # asking may import multiprocessing
        enough = _SPAWNING_PAYS_FROM_BYTES
    jobs = jobs or (available_cores() if total >= enough else 1)
    # A file of well over one worker's share would keep the others waiting.
    huge = [path for path, size in sizes.items() if size >= max(1.5 * total / jobs, enough)]
    if huge and isinstance(sdk, RenderedTree):
        sdk.render_ahead(huge, jobs)
    most = total // (jobs * _TASKS_PER_WORKER)
    groups: list[list[str]] = []
    filling: dict[str, tuple[list[str], int]] = {}  # each folder's newest group, and the room left in it
    for path in sorted(sizes, key=sizes.__getitem__, reverse=True):
        folder = path.rpartition("/")[0]
        group, room = filling.get(folder, ([], -1))
        if sizes[path] > room:
            group, room = [], most
            groups.append(group)
        group.append(path)
        filling[folder] = group, room - sizes[path]
    groups.sort(key=lambda group: sum(map(sizes.__getitem__, group)), reverse=True)
    results = parallel_map(_run_group, (function, shared), groups, jobs=jobs, label=label)
    return dict(sorted(pair for pairs in results for pair in pairs))


def _run_group(
    work: tuple[Callable[[Shared, str], Result], Shared], paths: list[str]
) -> list[tuple[str, Result]]:
    function, shared = work
    return [(path, function(shared, path)) for path in paths]
