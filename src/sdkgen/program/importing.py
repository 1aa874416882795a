"""Which file of the project an import means."""

import ast
import os
import sys
from collections.abc import Collection, Iterable, Iterator
from pathlib import PurePath

from sdkgen.program.definitions import UserModule
from sdkgen.program.source import SourceFile

RUNTIME = "pulumi"


class Importer:
    """`packages` are known to be installed, so only a module that Python would find first hides one."""

    def __init__(self, files: Iterable[SourceFile], packages: Collection[str]) -> None:
        self._installed = {*packages, *sys.stdlib_module_names}
        self._paths = {file: PurePath(os.path.abspath(file.file)) for file in files}
        self._files: dict[str, SourceFile] = {}
        self._folders: set[str] = set()
        for file, path in self._paths.items():
            self._files[str(path.parent if path.stem == "__init__" else path.with_suffix(""))] = file
            self._folders.update(map(str, path.parents))
        self._by_name: dict[str, list[str]] = {}
        for name in sorted({*self._files, *self._folders}):
            if self._is_root(os.path.dirname(name)):
                self._by_name.setdefault(os.path.basename(name), []).append(name)

    def file_of(self, module: UserModule) -> SourceFile | None:
        """None for a folder without an `__init__.py`."""
        return self._files.get(module.path)

    def child(self, module: UserModule, dotted: str) -> UserModule | None:
        path = os.path.join(module.path, *dotted.split(".")) if dotted else module.path
        return UserModule(path) if path in self._files or path in self._folders else None

    def find(self, file: SourceFile, dotted: str, level: int = 0) -> UserModule | None:
        """None if it is not the project's."""
        parents = self._paths[file].parents
        if level:
            return self.child(UserModule(str(parents[level - 1])), dotted) if level <= len(parents) else None
        top, _, rest = dotted.partition(".")
        if top == RUNTIME or top not in self._by_name:
            return None
        near = [path for parent in parents if self._is_root(str(parent)) and (path := str(parent / top))]
        if top in self._installed:
            candidates = [path for path in near[:1] if path in self._files]
        else:  # any other root may be on the path: `src`, or a folder of shared code
            others = self._by_name[top]
            is_near = any(path in self._files for path in near)
            candidates = near if is_near else near + [path for path in others if len(others) == 1]
        found = (self.child(UserModule(path), rest) for path in candidates)
        return next(filter(None, found), None)

    def imported_by(self, file: SourceFile, nodes: Iterable[ast.AST]) -> Iterator[SourceFile]:
        for node in nodes:
            modules: list[UserModule | None] = []
            if isinstance(node, ast.Import):
                modules = [self.find(file, alias.name) for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and (
                base := self.find(file, node.module or "", node.level)
            ):
                modules = [base, *(self.child(base, alias.name) for alias in node.names)]
            yield from filter(None, (self.file_of(module) for module in modules if module))

    def _is_root(self, folder: str) -> bool:
        """Whether absolute imports may start there. Pulumi runs a folder's `__main__.py` as a script."""
        return folder not in self._files or os.path.join(folder, "__main__") in self._files
