"""What is in an output folder, read without following a symbolic link."""

import os
import stat
from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from pathlib import Path

from sdkgen.distribution.paths import is_package_on_disk
from sdkgen.tree import Tree


class DiskEntry(Enum):
    """The values are words for messages."""

    ABSENT = "nothing"
    FILE = "a file"
    FOLDER = "a folder"
    LINK = "a symbolic link"
    SPECIAL = "a pipe or device"


_ENTRIES = {stat.S_IFREG: DiskEntry.FILE, stat.S_IFDIR: DiskEntry.FOLDER, stat.S_IFLNK: DiskEntry.LINK}


def folders_above(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path


class Disk(Tree):
    """The regular files of a project's top level and of its SDK packages.

    The output folder may be a whole repository, so nothing else in it is walked.
    """

    kind = "folder"

    def __init__(self, root: Path, package_dir: str) -> None:
        self.origin = os.fspath(root)
        self.package_dir = package_dir
        self._folders = {"": DiskEntry.FOLDER}

    def location(self, path: str) -> str:
        return os.path.join(self.origin, *path.split("/"))

    def entry(self, path: str) -> DiskEntry:
        """What is at `path`. Below anything but a real folder there is nothing."""
        if self.folder_entry(path.rpartition("/")[0]) is not DiskEntry.FOLDER:
            return DiskEntry.ABSENT
        try:
            return _ENTRIES.get(stat.S_IFMT(os.lstat(self.location(path)).st_mode), DiskEntry.SPECIAL)
        except FileNotFoundError:
            return DiskEntry.ABSENT

    def folder_entry(self, path: str) -> DiskEntry:
        """As `entry`, but remembered."""
        if path not in self._folders:
            self._folders[path] = self.entry(path)
        return self._folders[path]

    def __getitem__(self, path: str) -> bytes:
        if self.entry(path) is not DiskEntry.FILE:
            raise KeyError(path)
        with open(self.location(path), "rb", buffering=0) as file:
            return file.readall()

    def __iter__(self) -> Iterator[str]:
        return iter(self._listing[0])

    def __len__(self) -> int:
        return len(self._listing[0])

    @property
    def package_folders(self) -> list[str]:
        """The package's folder, and those in it."""
        return [path for path in self._listing[1] if path.partition("/")[0] == self.package_dir]

    @cached_property
    def _listing(self) -> tuple[list[str], list[str]]:
        """Files, and folders."""
        paths, folders = [], []
        pending = [""]
        while pending:
            prefix = pending.pop()
            with os.scandir(self.location(prefix)) as entries:
                for entry in entries:
                    if entry.is_file(follow_symlinks=False):
                        paths.append(prefix + entry.name)
                    elif entry.is_dir(follow_symlinks=False) and (
                        entry.name != "__pycache__" if prefix else self._is_package(entry)
                    ):
                        folders.append(prefix + entry.name)
                        pending.append(f"{prefix}{entry.name}/")
        return sorted(paths), folders

    def _is_package(self, folder: os.DirEntry[str]) -> bool:
        return folder.name == self.package_dir or is_package_on_disk(folder)
