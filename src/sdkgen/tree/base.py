"""What every kind of tree offers."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

MODULE_SUFFIXES = (".py", ".pyi")
# What tells a wheel, an sdist and a project. `distribution` knows what is in them.
DIST_INFO = ".dist-info"
PKG_INFO = "PKG-INFO"
PROJECT_FILES = PYPROJECT, SETUP = "pyproject.toml", "setup.py"
_ODDITIES = {
    "duplicate": "is in the archive more than once",
    "escapes": "is a path that leaves the archive",
    "link": "is a symbolic link",
    "special": "is a device, pipe or socket",
}


class Oddity(NamedTuple):
    """An entry that is not simply one file at one path.

    - `duplicate`: the archive holds the path more than once. The tree has the last, as installers do.
    - `escapes`: the path is absolute or has `..`. The tree leaves the entry out.
    - `link`: never followed. The tree has the link's target as the file's content, as git does.
    - `special`: a device, pipe or socket. The tree leaves it out.
    """

    kind: Literal["duplicate", "escapes", "link", "special"]
    path: str

    @property
    def description(self) -> str:
        return _ODDITIES[self.kind]


class Tree(Mapping[str, bytes]):
    """Files by relative POSIX path, read or rendered when asked for. Trees can be pickled.

    A subclass needs only `__getitem__`, `__iter__` and `__len__`.
    """

    kind: str = "project"  # or "wheel", "sdist", "folder"
    origin: str = ""  # where it came from, for messages
    alias: str = ""  # what the user called it, if `origin` is only a copy
    oddities: Sequence[Oddity] = ()
    skipped: Sequence[str] = ()  # what tools left in a folder, such as `__pycache__`

    def __contains__(self, path: object) -> bool:
        return path in self._path_set

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.origin!r} of {len(self)} files>"

    def size_hint(self, path: str) -> int:
        """About how many bytes the file has, for sharing out work."""
        return len(self[path])

    def opening(self, path: str, size: int) -> bytes:
        """The first `size` bytes of the file, or all of it if that costs no more. No checksum is verified."""
        return self[path]

    def is_executable(self, path: str) -> bool:
        return False

    def packed(self, path: str) -> object:
        """The file as stored, or None if reading it is as cheap. Equal values mean equal files."""
        return None

    def same_file(self, path: str, other: "Tree", other_path: str) -> bool:
        """Compares bytes, without unpacking them if possible. A checksum alone never decides."""
        packed = self.packed(path)
        return (packed is not None and packed == other.packed(other_path)) or self[path] == other[other_path]

    @cached_property
    def _path_set(self) -> frozenset[str]:
        return frozenset(self)


class MemoryTree(Tree):
    def __init__(self, files: Mapping[str, bytes], origin: str = "") -> None:
        self._files = dict(files)
        self.origin = origin

    def __getitem__(self, path: str) -> bytes:
        return self._files[path]

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)
