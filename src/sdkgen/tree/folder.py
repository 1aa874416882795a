"""Folders, without what tools leave in them."""

import os
import stat
from collections.abc import Iterator

from sdkgen.tree import limits
from sdkgen.tree.base import PROJECT_FILES, Oddity, Tree

RECORD_FOLDER = ".sdkgen"
BACKUP_FOLDER = ".sdkgen-backup"

_ALWAYS_SKIPPED = frozenset(
    {"__pycache__", ".git", ".hg", ".svn", ".DS_Store", "Thumbs.db", ".idea", ".vscode", ".eggs"}
    | {".mypy_cache", ".pytest_cache", ".ruff_cache", ".nox", ".tox", ".sdkgen-staging", BACKUP_FOLDER}
)


class FolderTree(Tree):
    kind = "folder"

    def __init__(self, path: str) -> None:
        self.origin = path
        self._root = os.path.abspath(path)
        self._sizes: dict[str, int] = {}
        self._links: set[str] = set()
        self.oddities: list[Oddity] = []
        self.skipped: list[str] = []
        total = 0
        for relative, entry in self._walk():
            if entry.is_symlink():
                self._links.add(relative)
                self.oddities.append(Oddity("link", relative))
            elif not entry.is_file():
                self.oddities.append(Oddity("special", relative))
                continue
            size = self._sizes[relative] = entry.stat(follow_symlinks=False).st_size
            total += size
            limits.check_count(path, len(self._sizes))
            limits.check_sizes(path, relative, size, total)
        self._sizes = dict(sorted(self._sizes.items()))

    def __getitem__(self, path: str) -> bytes:
        if path not in self._sizes:
            raise KeyError(path)
        location = os.path.join(self._root, path)
        if path in self._links:
            return os.fsencode(os.readlink(location))
        with open(location, "rb", buffering=0) as file:
            return limits.checked_content(self.origin, path, file.readall())

    def __iter__(self) -> Iterator[str]:
        return iter(self._sizes)

    def __len__(self) -> int:
        return len(self._sizes)

    def size_hint(self, path: str) -> int:
        return self._sizes[path]

    def is_executable(self, path: str) -> bool:
        return bool(os.lstat(os.path.join(self._root, path)).st_mode & stat.S_IXUSR)

    def _walk(self) -> Iterator[tuple[str, os.DirEntry[str]]]:
        pending = [(self._root, "")]
        while pending:
            folder, prefix = pending.pop()
            with os.scandir(folder) as found:
                entries = sorted(found, key=lambda entry: entry.name)
            siblings = {entry.name for entry in entries}
            for entry in entries:
                is_folder = entry.is_dir(follow_symlinks=False)
                if is_folder and entry.name == RECORD_FOLDER and _holds_only_records(entry):
                    continue
                if entry.name in _ALWAYS_SKIPPED or (is_folder and _is_left_by_a_build(entry, siblings)):
                    self.skipped.append(prefix + entry.name)
                elif is_folder:
                    limits.check_depth(self.origin, f"{prefix}{entry.name}/")
                    pending.append((entry.path, f"{prefix}{entry.name}/"))
                else:
                    yield prefix + entry.name, entry


def _holds_only_records(folder: os.DirEntry[str]) -> bool:
    with os.scandir(folder) as entries:
        return all(
            entry.is_file() and entry.name.endswith((".record", ".gitattributes")) for entry in entries
        )


def _is_left_by_a_build(folder: os.DirEntry[str], siblings: set[str]) -> bool:
    def holds(*names: str) -> bool:
        return any(os.path.lexists(os.path.join(folder.path, name)) for name in names)

    # Inside a package every folder counts: a provider may well have a module named `build`.
    if "__init__.py" in siblings or holds("__init__.py"):
        return False
    if holds("pyvenv.cfg"):
        return True
    if siblings.isdisjoint(PROJECT_FILES):
        return False
    # Providers' makefiles build in a copy of the project, in `bin`.
    is_copy = folder.name == "bin" and holds(*PROJECT_FILES)
    return is_copy or folder.name in ("build", "dist") or folder.name.endswith(".egg-info")
