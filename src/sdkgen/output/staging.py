"""Changes a folder all or not at all: files are written aside, then moved in, and moved back on failure."""

import os
from collections.abc import Iterable
from contextlib import suppress

from sdkgen.output.disk import Disk, DiskEntry, folders_above
from sdkgen.tree.folder import BACKUP_FOLDER, RECORD_FOLDER

STAGING_FOLDER = ".sdkgen-staging"  # inside the output folder, so that a move is a rename


class Staging:
    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._made: set[str] = set()
        self._follows_killed_run = disk.entry(STAGING_FOLDER) is not DiskEntry.ABSENT

    def write(self, path: str, content: bytes) -> None:
        """Sets a file aside. Several processes may do so at once."""
        location = self._staged(path)
        if (folder := os.path.dirname(location)) not in self._made:
            os.makedirs(folder, exist_ok=True)
            self._made.add(folder)
        with open(location, "wb") as file:
            file.write(content)

    def commit(self, written: Iterable[str], removed: list[str]) -> None:
        """Moves in what was set aside, and removes files. On any failure, the folder is as it was."""
        # A new folder moves in whole.
        moves = sorted({self._topmost_new(path) for path in written}, key=self._turn)
        steps = [(path, False) for path in removed] + [(path, True) for path in moves]
        steps.sort(key=lambda step: _stage_of(step[0]))
        if steps:
            os.makedirs(self._backup(""), exist_ok=True)
        begun = 0
        try:
            for path, arrives in steps:
                begun += 1
                self._step(path, arrives, self._backup(str(begun)))
        except BaseException:
            for number in range(begun, 0, -1):
                with suppress(OSError):
                    self._undo(*steps[number - 1], self._backup(str(number)))
            raise
        folders = {folder for path in removed for folder in folders_above(path)}
        self._remove_empty(folders.union(self._disk.package_folders if self._follows_killed_run else ()))

    def clear(self) -> None:
        """Removes all that is set aside, by this run or by one that was killed."""
        location = self._disk.location(STAGING_FOLDER)
        if self._disk.entry(STAGING_FOLDER) is DiskEntry.FOLDER:
            _remove_tree(location)
        elif os.path.lexists(location):
            os.unlink(location)

    def _staged(self, path: str) -> str:
        return self._disk.location(f"{STAGING_FOLDER}/new/{path}")

    def _backup(self, name: str) -> str:
        return self._disk.location(f"{STAGING_FOLDER}/old/{name}")

    def _topmost_new(self, path: str) -> str:
        while self._disk.folder_entry(parent := path.rpartition("/")[0]) is not DiskEntry.FOLDER:
            path = parent
        return path

    def _turn(self, path: str) -> tuple[bool, bool, str]:
        """An order in which, should the run be killed, each file can still be told to be ours.

        Without a record, data is known by the code beside it, and a renamed package by the old project file.
        """
        is_project_file = "/" not in path and os.path.isfile(self._staged(path))
        return is_project_file, not path.endswith(".py"), path

    def _step(self, path: str, arrives: bool, backup: str) -> None:
        target, staged = self._disk.location(path), self._staged(path)
        entry = self._disk.entry(path)
        if arrives and entry is DiskEntry.FILE and os.path.isfile(staged):
            try:
                os.link(target, backup)  # so that the path is never without a file
            except OSError:
                os.rename(target, backup)
        elif entry is not DiskEntry.ABSENT:
            os.rename(target, backup)
        if arrives:
            os.replace(staged, target)

    def _undo(self, path: str, arrives: bool, backup: str) -> None:
        """Works wherever the step stopped."""
        target, staged = self._disk.location(path), self._staged(path)
        if arrives and not os.path.lexists(staged):
            os.rename(target, staged)
        if os.path.lexists(backup) and not os.path.lexists(target):
            os.rename(backup, target)

    def _remove_empty(self, folders: set[str]) -> None:
        for folder in sorted(folders, reverse=True):
            location = self._disk.location(folder)
            with suppress(OSError):
                # Left alone with its bytecode, a folder would still import, as an empty package.
                if (
                    os.listdir(location) == ["__pycache__"]
                    and self._disk.entry(f"{folder}/__pycache__") is DiskEntry.FOLDER
                ):
                    _remove_tree(os.path.join(location, "__pycache__"))
                os.rmdir(location)


def _stage_of(path: str) -> int:
    """A backup is in place before its original goes, and the record changes after all that it describes."""
    return {BACKUP_FOLDER: 0, RECORD_FOLDER: 2}.get(path.partition("/")[0], 1)


def _remove_tree(location: str) -> None:
    from shutil import rmtree

    rmtree(location)
