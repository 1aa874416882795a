"""Hands large results from workers to their parent through files, at a fraction of a pipe's cost."""

import mmap
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

_WORTH_SPOOLING_BYTES = 2048


class Ticket(NamedTuple):
    worker: int
    start: int
    end: int


class Spool:
    """Each worker appends to a file of its own. Without a folder, everything travels as it is."""

    def __init__(self, folder: str = "") -> None:
        self._folder = folder
        self._maps: dict[int, memoryview] = {}

    def put(self, content: bytes) -> bytes | Ticket:
        if self._folder and len(content) >= _WORTH_SPOOLING_BYTES:
            # A full disk only costs time.
            with suppress(OSError), open(self._path(os.getpid()), "ab", buffering=0) as file:
                start = file.tell()
                if file.write(content) == len(content):
                    return Ticket(os.getpid(), start, start + len(content))
        return content

    def get(self, held: bytes | Ticket) -> bytes | memoryview:
        """Call it when all workers are done. The view outlives the folder."""
        if isinstance(held, bytes):
            return held
        if held.worker not in self._maps:
            with open(self._path(held.worker), "rb") as file:
                self._maps[held.worker] = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        return self._maps[held.worker][held.start : held.end]

    def _path(self, worker: int) -> str:
        return os.path.join(self._folder, str(worker))


@contextmanager
def open_spool(wanted: bool) -> Iterator[Spool]:
    with ExitStack() as stack:
        folder = ""
        if wanted and os.name == "posix":  # Windows cannot delete a file that is mapped
            from tempfile import TemporaryDirectory

            with suppress(OSError):
                folder = stack.enter_context(TemporaryDirectory(prefix="sdkgen-"))
                stack.enter_context(_removed_if_terminated(folder))
        yield Spool(folder)


@contextmanager
def _removed_if_terminated(folder: str) -> Iterator[None]:
    """SIGTERM runs no `finally`. A program that handles it, or calls from a thread, is left to itself."""
    import shutil
    import signal
    import threading

    def remove_and_die(*_: object) -> None:
        if os.getpid() == owner:  # forked workers inherit this handler
            shutil.rmtree(folder, ignore_errors=True)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.raise_signal(signal.SIGTERM)

    owner = os.getpid()
    with ExitStack() as stack:
        is_main = threading.current_thread() is threading.main_thread()
        if is_main and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
            stack.callback(signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, remove_and_die))
        yield
