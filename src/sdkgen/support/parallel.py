"""Runs one function over many small tasks, in worker processes when that pays."""

import os
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from typing import Any, TypeVar

from sdkgen.support import progress
from sdkgen.support.errors import Problem, SdkgenError

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")

_BATCHES_PER_WORKER = 24
_MOST_WORKERS_ON_WINDOWS = 61  # `ProcessPoolExecutor` refuses more
_worker_state: tuple[Callable[[Any, Any], Any], Any]
_is_own_process = False


def claim_process() -> None:
    """Says that no other program runs here, so that sdkgen may change settings that are process-wide."""
    global _is_own_process
    _is_own_process = True


def is_own_process() -> bool:
    return _is_own_process


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def workers_are_forked() -> bool:
    """Forked ones start at once, and inherit their work. In another's program, its start method decides."""
    if sys.platform != "linux":
        return False
    if _is_own_process and "multiprocessing" not in sys.modules:
        return True
    from multiprocessing import get_all_start_methods, get_start_method

    return (get_start_method(allow_none=True) or get_all_start_methods()[0]) == "fork"


def parallel_map(
    function: Callable[[Shared, Task], Result],
    shared: Shared,
    tasks: Sequence[Task],
    *,
    jobs: int | None = None,
    label: str = "Working",
) -> list[Result]:
    """`[function(shared, task) for task in tasks]`, on `jobs` processes (default: every core).

    `shared` reaches each worker once: inherited where processes fork, pickled where they are spawned.
    Put the largest tasks first, and pass `jobs=1` for work that is cheaper than starting a pool.
    """
    workers = min(jobs or available_cores(), len(tasks))
    if sys.platform == "win32":
        workers = min(workers, _MOST_WORKERS_ON_WINDOWS)
    if workers > 1:
        finished = _in_workers(function, shared, tasks, workers)
    else:
        finished = ((index, function(shared, task)) for index, task in enumerate(tasks))
    results: dict[int, Result] = {}
    for index, result in finished:
        results[index] = result
        progress.report(label, len(results), len(tasks))
    return [results[index] for index in range(len(tasks))]


def _in_workers(
    function: Callable[[Shared, Task], Result], shared: Shared, tasks: Sequence[Task], workers: int
) -> Iterator[tuple[int, Result]]:
    from sdkgen.support.forking import MOST_BATCHES, in_forks

    # Dealing tasks out like cards spreads the large ones, which come first, over the batches.
    count = min(len(tasks), workers * _BATCHES_PER_WORKER, MOST_BATCHES)
    batches = [tasks[start::count] for start in range(count)]

    def run(number: int) -> list[Result]:
        return [function(shared, task) for task in batches[number]]

    if workers_are_forked():
        finished = in_forks(run, count, min(workers, count), _start_worker)
    else:
        finished = _in_pool(function, shared, batches, workers)
    try:
        with closing(finished):
            for start, results in finished:
                yield from zip(range(start, len(tasks), count), results, strict=True)
    except ChildProcessError:
        hint = "it may have run out of memory; try --jobs 1"
        raise SdkgenError(Problem("a worker process died", hint=hint)) from None


def _in_pool(
    function: Callable[[Shared, Task], Result], shared: Shared, batches: list[Sequence[Task]], workers: int
) -> Generator[tuple[int, list[Result]], None, None]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, initializer=_join_pool, initargs=(function, shared))
    try:
        yield from enumerate(pool.map(_run_batch, batches))
    except BrokenProcessPool as error:
        raise ChildProcessError from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    import signal

    claim_process()
    progress.listener.set(None)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C for all


def _join_pool(function: Callable[[Any, Any], Any], shared: Any) -> None:
    import threading

    global _worker_state
    _worker_state = function, shared
    _start_worker()
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run_batch(batch: Sequence[Any]) -> list[Any]:
    function, shared = _worker_state
    return [function(shared, task) for task in batch]
