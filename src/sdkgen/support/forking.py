"""Shares numbered batches of work between this process and forked copies of it.

`ProcessPoolExecutor` leaves this process idle, and sends every result through a pipe that stalls the workers.
Here this process works too, so its share is never pickled, and the rest comes back in files in memory.
"""

import os
import pickle
import signal
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import IO, Any, NoReturn, TypeVar

Result = TypeVar("Result")
_Outcome = tuple[int, Any, BaseException | None]  # a batch's number, with its result or its error

MOST_BATCHES = 256  # a batch's number travels as one byte


def in_forks(
    run: Callable[[int], Result], count: int, processes: int, start: Callable[[], None]
) -> Generator[tuple[int, Result], None, None]:
    """Each number below `count` with its result, as they finish. A copy calls `start` first.

    Of several errors the first batch's is raised, whatever the timing. ChildProcessError if a copy dies.
    """
    with ExitStack() as stack:
        waiting, dealer, finished, notifier = (
            stack.enter_context(open(end, mode, buffering=0))
            for _ in range(2)
            for end, mode in zip(os.pipe(), ("rb", "wb"), strict=True)
        )
        files = [stack.enter_context(_nameless_file()) for _ in range(count)]
        dealer.write(bytes(range(processes, count)))
        os.set_blocking(waiting.fileno(), False)
        for first in range(1, processes):
            if not (child := os.fork()):
                finished.close()  # so that it ends when no one listens
                _serve(_outcomes(run, first, waiting), files, notifier, start)
            stack.callback(_stop, child)
        notifier.close()

        errors: dict[int, BaseException] = {}
        done = 0
        for number, result, error in _merged(_outcomes(run, 0, waiting), finished, files):
            if error:
                errors[number] = error
            else:
                done += 1
                yield number, result
            if done == count:
                return
        raise errors[min(errors)] if errors else ChildProcessError()


def _nameless_file() -> IO[bytes]:
    if hasattr(os, "memfd_create"):  # not in a Python that was built for old systems, as conda's is
        return open(os.memfd_create("sdkgen"), "w+b")
    from tempfile import TemporaryFile

    return TemporaryFile()


def _outcomes(run: Callable[[int], object], number: int, waiting: IO[bytes]) -> Iterator[_Outcome]:
    """Of one batch, and then of each that this process is the first to take."""
    while True:
        try:
            result = run(number)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # a panic in a compiled library is no Exception
            waiting.read()  # no process starts another
            yield number, None, error
        else:
            yield number, result, None
        if not (ticket := waiting.read(1)):
            return
        number = ticket[0]


def _merged(own: Iterator[_Outcome], finished: IO[bytes], files: Sequence[IO[bytes]]) -> Iterator[_Outcome]:
    os.set_blocking(finished.fileno(), False)
    for outcome in own:
        yield outcome
        yield from (_taken(files[number]) for number in finished.read(MOST_BATCHES) or b"")
    os.set_blocking(finished.fileno(), True)
    while notice := finished.read(1):
        yield _taken(files[notice[0]])


def _taken(file: IO[bytes]) -> _Outcome:
    file.seek(0)
    outcome: _Outcome = pickle.load(file)
    file.truncate(0)
    return outcome


def _serve(
    outcomes: Iterator[_Outcome], files: Sequence[IO[bytes]], notifier: IO[bytes], start: Callable[[], None]
) -> NoReturn:
    try:
        start()
        for number, result, error in outcomes:
            if error:
                import traceback

                error.add_note("".join(["In a worker:\n", *traceback.format_tb(error.__traceback__)]))
            pickle.dump((number, result, error), files[number], pickle.HIGHEST_PROTOCOL)
            files[number].flush()
            notifier.write(bytes([number]))
    finally:
        os._exit(0)


def _stop(child: int) -> None:
    with suppress(ProcessLookupError, ChildProcessError):  # a program that ignores SIGCHLD has reaped it
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
