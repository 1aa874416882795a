"""A user's program: its files.

project = read_project(["."])
project.imported_packages    # {"pulumi", "pulumi_aws", "json"}
project.unparsed             # the files that are not Python, each with the reason
"""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from sdkgen.program.finding_files import python_files
from sdkgen.program.importing import RUNTIME
from sdkgen.program.source import SourceFile, Unparsed, read_file, source_file

_LITTLE_CODE = 300_000  # bytes, which are parsed in a twentieth of a second


class Project:
    """`files` and `unparsed` are in the order of their paths.

    Where much code does not name Pulumi, a file of it is only parsed once the program leads there.
    """

    def __init__(self, files: Iterable[SourceFile | Unparsed]) -> None:
        ordered = sorted(files, key=lambda file: file.file)
        self.files = {file.file: file for file in ordered if isinstance(file, SourceFile)}
        self._unread = [file for file in ordered if isinstance(file, Unparsed)]
        others = {file for file in self.files.values() if RUNTIME not in file.text}
        is_little = sum(len(file.content) for file in others) <= _LITTLE_CODE
        for file in list(self.files.values()):
            if is_little or file not in others:
                file.parse()
            if file.failure:
                self._unread.append(file.failure)
                del self.files[file.file]

    @property
    def unparsed(self) -> tuple[Unparsed, ...]:
        """Those that have turned out not to be Python so far."""
        failures = (file.failure for file in self.files.values() if file.failure)
        return tuple(sorted((*self._unread, *failures), key=lambda each: each.file))

    @cached_property
    def imported_packages(self) -> frozenset[str]:
        """The top-level names in all its absolute imports, those in functions too."""
        imports = (each for file in self.files.values() for each in file.may_import)
        return frozenset(each.module.partition(".")[0] for each in imports if not each.level)

    def with_contents(self, contents: Mapping[str, bytes]) -> "Project":
        """The project as it would be if these files had these bytes."""
        changed = {file: source_file(file, content) for file, content in contents.items()}
        return Project([*{**self.files, **changed}.values(), *self._unread])


def read_project(paths: Iterable[str | os.PathLike[str]]) -> Project:
    """The files and folders at `paths`, and the linked folders that they import.

    A file is read once, however many paths lead to it.
    """
    found: dict[str, SourceFile | Unparsed] = {}
    links: list[str] = []
    real_folder = cache(os.path.realpath)

    def read(path: Path) -> None:
        files = {file: os.path.islink(file) for file in python_files(path, links)}
        for file in sorted(files, key=files.__getitem__):
            folder, name = os.path.split(file)
            real = os.path.realpath(file) if files[file] else os.path.join(real_folder(folder), name)
            if real not in found:
                found[real] = read_file(_shown(file))

    for path in paths:
        read(Path(path))
    followed: set[str] = set()
    while links:
        imported = _imported_names(found.values())
        wanted = {real_folder(link): link for link in links if os.path.basename(link) in imported}
        if wanted.keys() <= followed:
            break
        for real in sorted(wanted.keys() - followed):
            followed.add(real)
            read(Path(wanted[real]))
    return Project(found.values())


def _imported_names(files: Iterable[SourceFile | Unparsed]) -> set[str]:
    imports = (each for file in files if isinstance(file, SourceFile) for each in file.may_import)
    return {name for each in imports for name in (*each.module.split("."), *each.names)}


def _shown(file: str) -> str:
    with suppress(ValueError):  # on another drive
        file = os.path.relpath(file)
    return file.replace(os.sep, "/")
