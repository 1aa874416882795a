"""A whole SDK, as a tree that renders each file when it is asked for."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, cast

from msgspec.structs import replace

from sdkgen.codegen.context import ModuleContext
from sdkgen.codegen.files import PlannedFile, planned_files
from sdkgen.codegen.names.upstream import KEYWORDS
from sdkgen.codegen.options import Options
from sdkgen.codegen.plan.layout import Layout, ModuleNames, Shape
from sdkgen.codegen.plan.prepare import prepare
from sdkgen.codegen.project import project_files
from sdkgen.codegen.rendering import render
from sdkgen.codegen.sharing import RenderedTree, map_files
from sdkgen.codegen.spelling.imports import Imports
from sdkgen.schema.model import Package
from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.support.parallel import parallel_map
from sdkgen.tree import MemoryTree


class GeneratedSdk(RenderedTree):
    """The project's files by path.

    With `verify`, an upstream dialect is searched for upstream's faults: those that break the SDK raise,
    and the others become `warnings`. Leave it off to compare with an SDK that exists, faults and all.
    """

    def __init__(self, package: Package, options: Options, verify: bool = True, jobs: int | None = 1) -> None:
        self._arguments = package, options
        self._options = options
        self.origin = package.origin
        self.warnings: list[Problem] = []
        if not options.tool_name.isprintable():
            raise SdkgenError(Problem(f"the tool name {options.tool_name!r} does not fit on a comment line"))

        self._layout = Layout(prepare(package, options.dialect), options.dialect, options.overlays)
        self._imports = Imports(self._layout)
        self._last_context: ModuleContext | None = None
        self.package_dir = self._layout.locator.import_name
        if not self.package_dir.isidentifier() or self.package_dir in KEYWORDS:
            hint = "set `language.python.packageName` to a Python identifier"
            raise SdkgenError(
                Problem(f"a package named {self.package_dir!r} cannot be imported", self.origin, hint)
            )

        self._files: dict[str, bytes | tuple[ModuleNames, PlannedFile]] = {}
        self._by_folded_path: dict[str, str] = {}
        self.imported = self._imports.other_packages()
        warnings = self.warnings if verify else None
        for path, content in project_files(
            package, options, self.package_dir, warnings, self.imported
        ).items():
            self._add(path, content)
        for module in self._layout.modules.values():
            folder = "/".join([self.package_dir, *module.path])
            for file in planned_files(module):
                self._add(f"{folder}/{file.name}", (module, file))
        for path, content in options.overlays.items():
            self._add(f"{self.package_dir}/{path}", content)

        if verify and not options.dialect.mended:
            from sdkgen.codegen.faults import review

            self.warnings += review(self._layout, self._imports, self)
        if options.lazy:
            self._lay_out_lazily(jobs)

    def _lay_out_lazily(self, jobs: int | None) -> None:
        """A file's place depends on the text of others, so all are rendered at once."""
        from sdkgen.lazy.layout import lazy_layout

        self._arguments = self._arguments[0], replace(self._options, lazy=False)
        plain = map_files(GeneratedSdk.__getitem__, self, self, self, jobs=jobs, label="Rendering")
        self._files = dict(lazy_layout(MemoryTree(plain, self.origin), jobs=jobs))

    @property
    def package(self) -> Package:
        return self._layout.package

    def classes_of(self, token: str) -> list[str]:
        """The names of an object type's classes within the package. The output class comes last."""
        module = self._layout.modules.get(self._layout.locator.module_of(token))
        if module is None:
            return []
        names = ((shape, module.classes.of_object(token, shape)) for shape in Shape)
        return [
            ".".join([*module.path, f"outputs.{name}" if shape is Shape.OUTPUT else name])
            for shape, name in names
            if name
        ]

    def _add(self, path: str, file: bytes | tuple[ModuleNames, PlannedFile]) -> None:
        if other := self._by_folded_path.get(path.casefold()):
            clash = f"two files want the path {path!r}"
            if other != path:
                clash = f"{other!r} and {path!r} differ only in case, which some disks ignore"
            is_overlay = path.removeprefix(f"{self.package_dir}/") in self._options.overlays
            hint = "rename the overlay file" if is_overlay else "rename one of the definitions or modules"
            raise SdkgenError(Problem(clash, self.origin, hint))
        self._by_folded_path[path.casefold()] = path
        self._files[path] = file

    def __getitem__(self, path: str) -> bytes:
        file = self._files[path]
        if isinstance(file, bytes):
            return file
        return b"".join([self._section((path, number)) for number in range(len(file[1].sections))])

    def render_ahead(self, paths: list[str], jobs: int) -> None:
        planned = {path: file[1] for path in paths if not isinstance(file := self._files[path], bytes)}
        keys = [(path, number) for path, file in planned.items() for number in range(len(file.sections))]
        rendered = iter(parallel_map(GeneratedSdk._section, self, keys, jobs=jobs, label="Rendering"))
        self._files |= {
            path: b"".join(islice(rendered, len(file.sections))) for path, file in planned.items()
        }

    def _section(self, key: tuple[str, int]) -> bytes:
        path, number = key
        module, planned = cast("tuple[ModuleNames, PlannedFile]", self._files[path])
        template, view = planned.sections[number]
        return render(
            f"sdk/{template}.jinja",
            file=view(self._context(module)),
            dialect=self._options.dialect,
            tool_name=self._options.tool_name,
            is_parameterized=self._layout.package.parameterization is not None,
        ).encode()

    def _context(self, module: ModuleNames) -> ModuleContext:
        """Files of one module mostly come in a row, and share their types and much of their text."""
        if self._last_context is None or self._last_context.module is not module:
            self._last_context = ModuleContext(self._layout, self._imports, module)
        return self._last_context

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._files))

    def __len__(self) -> int:
        return len(self._files)

    def __reduce__(self) -> tuple[Any, ...]:
        """A spawned worker plans the SDK again, which is cheaper than sending the plan."""
        rendered = {path: file for path, file in self._files.items() if isinstance(file, bytes)}
        return GeneratedSdk, (*self._arguments, False), (rendered, self._options.lazy)

    def __setstate__(self, state: tuple[dict[str, bytes], bool]) -> None:
        rendered, is_all = state
        self._files = {**({} if is_all else self._files), **rendered}

    def size_hint(self, path: str) -> int:
        file = self._files[path]
        return len(file) if isinstance(file, bytes) else file[1].size_hint
