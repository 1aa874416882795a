"""Keeps two runs out of one folder. The system drops the lock with the process, so it is never stale."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sdkgen.support.errors import Problem, SdkgenError

_PATIENCE_SECONDS = 2.0  # the workers of a killed run hold its lock for a moment
_RETRY_SECONDS = 0.02


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Makes `folder` and locks it. After a failure, the folders that this made are gone again."""
    made = [path for path in (folder, *folder.parents) if not os.path.lexists(path)]
    if not made and not folder.is_dir():
        raise SdkgenError(
            Problem("the output is not a folder", str(folder), "give -o a folder, or a new name")
        )
    folder.mkdir(parents=True, exist_ok=True)
    descriptor = _wait_for_lock(folder)
    try:
        yield
    except BaseException:
        for path in made:
            with suppress(OSError):
                path.rmdir()
        raise
    finally:
        os.close(descriptor)


def _wait_for_lock(folder: Path) -> int:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while (descriptor := _try_lock(folder)) is None:
        if time.monotonic() > deadline:
            hint = "nothing was changed; try again when it has finished"
            raise SdkgenError(Problem("another run of sdkgen is writing to this folder", str(folder), hint))
        time.sleep(_RETRY_SECONDS)
    return descriptor


if sys.platform == "win32":

    def _try_lock(folder: Path) -> int | None:
        try:
            return os.open(folder / ".sdkgen-lock", os.O_CREAT | os.O_EXCL | os.O_TEMPORARY)
        except FileExistsError:
            return None

else:
    import fcntl

    def _try_lock(folder: Path) -> int | None:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(descriptor)
            return None
        except OSError:
            pass  # some network drives have no locks
        return descriptor
