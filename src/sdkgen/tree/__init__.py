"""The files of an SDK, wherever they are kept: in a folder, an archive, memory or a schema."""

import os

from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.tree.base import MODULE_SUFFIXES, MemoryTree, Oddity, Tree

__all__ = ["MODULE_SUFFIXES", "MemoryTree", "Oddity", "Tree", "is_archive", "open_tree"]

_ARCHIVE_SUFFIXES = (".whl", ".zip", ".egg", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
_TAR_STARTS = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ")


def open_tree(path: str | os.PathLike[str]) -> Tree:
    """A folder, wheel or sdist. The content decides which, since browsers rename downloads."""
    name = os.fspath(path)
    if os.path.isdir(name):
        from sdkgen.tree.folder import FolderTree

        return FolderTree(name)
    if not os.path.exists(name):
        raise SdkgenError(Problem("no such file or folder", name))
    start = _first_bytes(name)
    if start.startswith(_ZIP_STARTS):
        from sdkgen.tree.zip import ZipTree

        return ZipTree(name)
    if _is_tar(start):
        from sdkgen.tree.tar import TarTree

        return TarTree(name)
    cause = "the file is empty" if os.path.isfile(name) and not start else "it is not a zip or tar archive"
    raise SdkgenError(Problem(f"not a wheel, an sdist or a folder: {cause}", name))


def is_archive(path: str | os.PathLike[str]) -> bool:
    """Whether a file is meant to be a wheel or an sdist, even a damaged one."""
    name = os.fspath(path)
    start = _first_bytes(name)
    named = name.lower().endswith(_ARCHIVE_SUFFIXES) and not os.path.isdir(name)
    return named or start.startswith(_ZIP_STARTS) or _is_tar(start)


def _is_tar(start: bytes) -> bool:
    return start.startswith(_TAR_STARTS) or start[257:262] == b"ustar"


def _first_bytes(name: str) -> bytes:
    if not os.path.isfile(name):  # reading a pipe would use it up
        return b""
    with open(name, "rb") as file:
        return file.read(512)
