"""Replaces a file whole or not at all."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_BUFFER_BYTES = 2**20


def replace_file(path: Path, chunks: Iterable[bytes]) -> None:
    """A file that is there keeps its mode and, where the system allows, its owner."""
    unfinished = path.with_name(f".sdkgen-{os.urandom(8).hex()}")
    try:
        with unfinished.open("xb", _BUFFER_BYTES) as file:
            if path.exists():
                _take_over(path.stat(), unfinished)
            file.writelines(chunks)
        unfinished.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        with suppress(OSError):
            unfinished.unlink()


def _take_over(old: os.stat_result, new: Path) -> None:
    if hasattr(os, "chown"):
        with suppress(PermissionError):  # only root may keep another user's ownership
            os.chown(new, old.st_uid, old.st_gid)
    new.chmod(old.st_mode & 0o7777)
