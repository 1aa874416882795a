"""Which files of a project sdkgen generated. The files themselves say so: there is no state file."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Mapping
from functools import cached_property

from sdkgen.codegen.options import Options
from sdkgen.dialects import OWN_TOOL
from sdkgen.distribution.metadata import Distribution, read_distribution, read_plugin
from sdkgen.distribution.paths import PLUGIN_FILE
from sdkgen.schema.model import Package
from sdkgen.sdk.utilities import HEADER
from sdkgen.support.line_ends import with_unix_lines
from sdkgen.tree import MODULE_SUFFIXES

README = "README.md"
PYPROJECT = "pyproject.toml"
SETUP = "setup.py"

_GIT_FILES = (".gitignore", ".gitattributes")


def generator_of(source: bytes) -> str | None:
    """The tool that a Python file's header names."""
    header = HEADER.match(source.removeprefix(BOM_UTF8))
    return header[1].decode(errors="replace") if header else None


def implements_overlay(source: bytes, package: Package) -> bool:
    """Providers put the generator's header on hand-written overlays too, so only a definition tells."""
    marked = {
        token.rpartition(":")[2].replace("_", "").lower().encode()
        for entries in (package.resources, package.functions)
        for token, entry in entries.items()
        if entry.overlay
    }
    defined = re.findall(rb"\n(?:class|def) (\w+)", source) if marked else ()
    return any(name.replace(b"_", b"").lower() in marked for name in defined)


def is_exported(files: Mapping[str, bytes], path: str) -> bool:
    """Whether the `__init__.py` beside a module takes in its names, as it does for an overlay."""
    folder, _, name = path.rpartition("/")
    line = f"\nfrom .{name.rpartition('.')[0]} import *".encode(errors="replace")
    return line in files.get(f"{folder}/__init__.py", b"")


class Ownership:
    """Judges `files`, the project as it is now, for `package` generated as `package_dir`."""

    def __init__(
        self, files: Mapping[str, bytes], package: Package, package_dir: str, options: Options
    ) -> None:
        self._files = files
        self._package = package
        self._package_dir = package_dir
        self._options = options

    def owns(self, path: str, content: bytes) -> bool:
        """Whether the file at a path that the schema yields may be replaced."""
        if path.endswith(MODULE_SUFFIXES) and self._has_our_header(content):
            return True
        if path == PYPROJECT:
            return read_distribution({path: content}).name.replace("-", "_") in self._own_packages
        if path == README:
            return self._owns_readme(with_unix_lines(content))
        folder, _, within = path.partition("/")
        if within in self._options.overlays:
            return self._is_earlier_overlay(path)
        return self._is_package_data(folder, within, content)

    def yields_to_user(self, path: str) -> bool:
        """Whether ours is only a starting point, so that the user's own stays, even under `--force`."""
        return path in _GIT_FILES or (path == README and self._options.readme is None)

    def stale(self, wanted: Iterable[str]) -> list[str]:
        """The files of ours that the schema no longer yields."""
        return [path for path in sorted(set(self._files).difference(wanted)) if self._is_stale(path)]

    def _is_stale(self, path: str) -> bool:
        folder, _, within = path.partition("/")
        if path == PYPROJECT:
            # One that merely names the package may hold the user's settings for other tools.
            content = with_unix_lines(self._files[path])
            return content.startswith(b'[project]\n  name = "') and self.owns(path, content)
        if path == SETUP:
            return self._has_our_header(self._files[path]) and self._declared(path).name in self._own_packages
        if not within or (folder != self._package_dir and folder != self._former_package):
            return False
        if path.endswith(MODULE_SUFFIXES):
            source = self._files[path]
            return self._has_our_header(source) and not implements_overlay(source, self._package)
        return "/" not in within and self._is_package_data(folder, within, self._files[path])

    def _has_our_header(self, source: bytes) -> bool:
        return generator_of(source) in (OWN_TOOL, self._options.tool_name)

    def _holds_our_code(self, folder: str) -> bool:
        names = ("__init__.py", "_utilities.py", "provider.py")
        return any(self._has_our_header(self._files.get(f"{folder}/{name}", b"")) for name in names)

    def _describes_provider(self, plugin_file: bytes) -> bool:
        plugin = read_plugin(plugin_file)
        return plugin is not None and (plugin.parameters or plugin).name == self._package.name

    def _is_package_data(self, folder: str, name: str, content: bytes) -> bool:
        if not self._holds_our_code(folder):
            return False
        if name == PLUGIN_FILE:
            return self._describes_provider(content)
        return name == README or (name == "py.typed" and not content.strip())

    def _declared(self, path: str) -> Distribution:
        return read_distribution({path: self._files.get(path, b"")})

    @cached_property
    def _former_package(self) -> str | None:
        """The folder that the project builds, if that is this provider under an earlier package name."""
        folder = self._declared(PYPROJECT).name or self._declared(SETUP).name
        if folder == self._package_dir or f"{folder}/{PLUGIN_FILE}" not in self._files:
            return None
        is_ours = self._holds_our_code(folder) and self._describes_provider(
            self._files[f"{folder}/{PLUGIN_FILE}"]
        )
        return folder if is_ours else None

    @cached_property
    def _own_packages(self) -> set[str]:
        folders = [folder for folder in (self._package_dir, self._former_package) if folder]
        names = {folder for folder in folders if self._holds_our_code(folder)}
        return names | {name.replace("-", "_") for name in names}

    def _owns_readme(self, content: bytes) -> bool:
        for folder in self._own_packages:
            placeholders = (
                with_unix_lines(self._files.get(f"{folder}/{README}", b"")),
                f"# {folder}\n".encode(),
            )
            if content in placeholders:
                return True
        if self._options.readme is None or not self._own_packages:
            return False
        # An earlier version of the file given as `--readme` names the provider, or has its title.
        text = content.decode(errors="replace")
        same_title = text.partition("\n")[0] == self._options.readme.partition("\n")[0] != ""
        return same_title or self._package.name.lower() in text.lower()

    def _is_earlier_overlay(self, path: str) -> bool:
        """An overlay has no header, but the files generated with it mention it."""
        if not self._holds_our_code(self._package_dir):
            return False
        within = path.partition("/")[2].encode(errors="replace")
        packaging = self._files.get(PYPROJECT, b"") + self._files.get(SETUP, b"")
        return (
            is_exported(self._files, path) or b'"%b"' % within in packaging or b"'%b'" % within in packaging
        )
