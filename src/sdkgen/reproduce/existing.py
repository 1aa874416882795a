"""Works out the generation options of an SDK that already exists."""

import os
import re
from typing import NamedTuple

from msgspec.structs import replace

from sdkgen.codegen.options import Options
from sdkgen.dialects import OWN_TOOL, dialect_for
from sdkgen.distribution.contents import hazard
from sdkgen.output.ownership import generator_of, implements_overlay, is_exported
from sdkgen.schema.model import Package
from sdkgen.schema.refusals import accepting_first
from sdkgen.sdk import utilities
from sdkgen.sdk.detect import Detected, detect, predates_dialects
from sdkgen.sdk.plain_view import lazy_folder, plain_view
from sdkgen.sdk.shape import UTILITIES_FILE
from sdkgen.tree import Tree
from sdkgen.tree.base import PROJECT_FILES
from sdkgen.tree.view import TreeView

# What follows the two files that every project lists.
_PACKAGE_DATA = re.compile(r"""(?s)py\.typed['"],\s*['"]pulumi-plugin\.json['"],(.*?)\]""")
_QUOTED = re.compile(r"""(['"])(.+?)\1""")


class Generator(NamedTuple):
    """The values of `--dialect` and `--tool-name`; None for one that is left out."""

    dialect: str | None = None
    tool_name: str | None = None

    def options(self, base: Options) -> Options:
        return replace(base, dialect=dialect_for(*self), tool_name=self.tool_name or OWN_TOOL)


class ExistingSdk:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.detected: Detected | None = detect(tree)

    @property
    def is_upstreams(self) -> bool:
        return self.detected is not None and not self.detected.own

    @property
    def is_lazy(self) -> bool:
        return lazy_folder(self.tree) is not None

    @property
    def earlier_own(self) -> str | None:
        return self.detected.earlier_own if self.detected else None

    @property
    def predates_dialects(self) -> bool:
        return self.detected is not None and self.is_upstreams and predates_dialects(self.tree, self.detected)

    @property
    def version(self) -> str | None:
        """What it was generated with, in semver, if the SDK records that."""
        return (self.detected.semantic_version or None) if self.detected else None

    @property
    def has_unknown_generator(self) -> bool:
        """Whether upstream wrote it with a `_utilities.py` that no known release has."""
        return self.is_upstreams and utilities.revision_of(self._utilities) is None

    def is_local(self, package: Package) -> bool:
        """Whether the version is fixed in it, though the schema does not ask for that."""
        return bool(package.version and not package.support_pack and utilities.constants(self._utilities)[1])

    @property
    def _utilities(self) -> bytes:
        return self.tree.get(self.detected.folder + UTILITIES_FILE, b"") if self.detected else b""

    @property
    def project_prefix(self) -> str:
        """Where in the tree the project is: empty, or a path with a final `/`."""
        return self.detected.project_folder if self.detected else ""

    @property
    def project_folder(self) -> str:
        """Where on disk the project is, if the tree is a folder."""
        return os.path.join(self.tree.origin, os.pardir if self.is_bare_package else self.project_prefix)

    @property
    def is_bare_package(self) -> bool:
        return self.detected is not None and not self.detected.folder

    def generators(self, given: Generator, package: Package) -> list[Generator]:
        """What may have written the SDK from `package`, likeliest first. What is given is kept."""
        if not self.detected:
            return [given]
        tool_name = given.tool_name or self.detected.tool_name
        dialects = (
            (given.dialect,) if given.dialect else accepting_first(self.detected.dialects, package.refusals)
        )
        if given.tool_name or tool_name != OWN_TOOL:
            return [Generator(dialect, tool_name) for dialect in dialects]
        # Under a dialect, naming even the default tool turns off the normalisation of the schema.
        named = [Generator(dialect, OWN_TOOL) for dialect in dialects if not dialect_for(dialect).mended]
        return [*map(Generator, dialects), *named]

    def project(self, package_dir: str) -> Tree:
        """The files at the paths that they have in a generated project."""
        prefix = self.project_prefix
        if self.is_bare_package:
            return TreeView(self.tree, lambda path: f"{package_dir}/{path}")
        return TreeView(self.tree, lambda path: path[len(prefix) :] if path.startswith(prefix) else None)

    def overlays(self, package: Package, generated: Tree, package_dir: str) -> dict[str, bytes]:
        """The hand-written modules that the package exports, and its `data_files`, by path within it."""
        files = plain_view(self.project(package_dir))
        extra = [path for path in files if path.startswith(package_dir + "/") and path not in generated]
        found = [
            path
            for path in extra
            if path.endswith(".py") and is_exported(files, path)
            if generator_of(files[path]) is None or implements_overlay(files[path], package)
        ]
        listed = data_files(self.tree, self.detected) if self.detected else []
        found += [path for path in extra if path.partition("/")[2] in listed]
        return {path.partition("/")[2]: files[path] for path in found}


def data_files(tree: Tree, detected: Detected) -> list[str]:
    """The overlay's files that are no modules, which sdkgen lists in the project. By path in the package."""
    projects = (tree.get(detected.project_folder + name, b"") for name in PROJECT_FILES if detected.own)
    lists = (found[1] for text in projects if (found := _PACKAGE_DATA.search(text.decode(errors="replace"))))
    names = {name for listed in lists for _, name in _QUOTED.findall(listed)}
    return sorted(
        name
        for name in names
        if not name.endswith(".py") and detected.folder + name in tree
        if not hazard(detected.folder + name, tree)
    )
