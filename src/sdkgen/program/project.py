"""A user's program: its files, parsed.

project = read_project(["."])
project.imported_packages    # {"pulumi", "pulumi_aws", "json"}
project.unparsed             # the files that are not Python, each with the reason
"""

import ast
import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

from sdkgen.program.finding_files import python_files
from sdkgen.program.source import SourceFile, Unparsed, parse_file, read_file


class Project:
    """`files` and `unparsed` are in the order of their paths."""

    def __init__(self, files: Iterable[SourceFile | Unparsed]) -> None:
        ordered = sorted(files, key=lambda file: file.file)
        self.files = {file.file: file for file in ordered if isinstance(file, SourceFile)}
        self.unparsed = tuple(file for file in ordered if isinstance(file, Unparsed))

    @cached_property
    def imported_packages(self) -> frozenset[str]:
        """The top-level names in all its absolute imports, those in functions too."""
        names: set[str] = set()
        for file in self.files.values():
            for node in file.imports:
                if isinstance(node, ast.Import):
                    names.update(alias.name for alias in node.names)
                elif node.module and not node.level:
                    names.add(node.module)
        return frozenset(name.partition(".")[0] for name in names)

    def with_contents(self, contents: Mapping[str, bytes]) -> "Project":
        """The project as it would be if these files had these bytes."""
        changed = {file: parse_file(file, content) for file, content in contents.items()}
        return Project([*{**self.files, **changed}.values(), *self.unparsed])


def read_project(paths: Iterable[str | os.PathLike[str]]) -> Project:
    """The files and folders at `paths`. A file is read once, however many of them lead to it."""
    found: dict[str, Path] = {}
    for path in paths:
        for file in sorted(python_files(Path(path)), key=os.path.islink):
            found.setdefault(os.path.realpath(file), file)
    return Project(read_file(_shown(file)) for file in found.values())


def _shown(file: Path) -> str:
    try:
        return Path(os.path.relpath(file)).as_posix()
    except ValueError:  # on another drive
        return file.as_posix()
