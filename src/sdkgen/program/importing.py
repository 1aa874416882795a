"""Which file of the project an import means."""

import os
import sys
from collections.abc import Collection, Iterable, Iterator
from functools import cache

from sdkgen.program.definitions import UserModule
from sdkgen.program.import_lines import Import
from sdkgen.program.source import SourceFile

RUNTIME = "pulumi"


class Importer:
    """`packages` are known to be installed, so only a module that Python would find first hides one."""

    def __init__(self, files: Iterable[SourceFile], packages: Collection[str]) -> None:
        self._installed = {*packages, *sys.stdlib_module_names}
        self._folder_of: dict[SourceFile, str] = {}
        self._files: dict[str, SourceFile] = {}
        for file in files:
            path = os.path.splitext(os.path.abspath(file.file))[0]
            self._folder_of[file], stem = os.path.split(path)
            self._files[self._folder_of[file] if stem == "__init__" else path] = file
        self._folders = {each for folder in set(self._folder_of.values()) for each in _upwards(folder)}
        self._by_name: dict[str, list[str]] = {}
        for name in sorted({*self._files, *self._folders}):
            if self._is_root(os.path.dirname(name)):
                self._by_name.setdefault(os.path.basename(name), []).append(name)
        self._from_folder = cache(self._search)

    def file_of(self, module: UserModule) -> SourceFile | None:
        """None for a folder without an `__init__.py`."""
        return self._files.get(module.path)

    def child(self, module: UserModule, dotted: str) -> UserModule | None:
        path = os.path.join(module.path, dotted.replace(".", os.sep)) if dotted else module.path
        return UserModule(path) if path in self._files or path in self._folders else None

    def find(self, file: SourceFile, dotted: str, level: int = 0) -> UserModule | None:
        """None if it is not the project's."""
        if level:
            parents = _upwards(self._folder_of[file])
            return self.child(UserModule(parents[level - 1]), dotted) if level <= len(parents) else None
        top, _, rest = dotted.partition(".")
        if top == RUNTIME or top not in self._by_name:
            return None
        found = (self.child(each, rest) for each in self._from_folder(self._folder_of[file], top))
        return next(filter(None, found), None)

    def _search(self, folder: str, top: str) -> list[UserModule]:
        near = [os.path.join(parent, top) for parent in _upwards(folder) if self._is_root(parent)]
        if top in self._installed:
            candidates = [path for path in near[:1] if path in self._files]
        else:  # any other root may be on the path: `src`, or a folder of shared code
            others = self._by_name[top]
            is_near = any(path in self._files for path in near)
            candidates = near if is_near else near + [path for path in others if len(others) == 1]
        return [UserModule(path) for path in candidates if path in self._files or path in self._folders]

    def imported_by(self, file: SourceFile, imports: Iterable[Import]) -> Iterator[SourceFile]:
        for each in imports:
            if base := self.find(file, each.module, each.level):
                modules = (base, *(self.child(base, name) for name in each.names))
                yield from filter(None, (self.file_of(module) for module in modules if module))

    def _is_root(self, folder: str) -> bool:
        """Whether absolute imports may start there. Pulumi runs a folder's `__main__.py` as a script."""
        return folder not in self._files or os.path.join(folder, "__main__") in self._files


def _upwards(folder: str) -> list[str]:
    folders = [folder]
    while (parent := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(parent)
    return folders
