"""Which files of a project sdkgen can show that it wrote: by its record, or else by what they hold."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Enum, auto
from functools import cached_property
from itertools import product

from msgspec.structs import replace

from sdkgen.codegen.options import Options
from sdkgen.codegen.project import project_files
from sdkgen.codegen.project.declared import UNSTAMPED_VERSION, package_readme
from sdkgen.dialects import EARLIER_OWN_RELEASES, OWN_TOOL, dialect_for
from sdkgen.distribution.metadata import (
    Distribution,
    project_fields,
    read_distribution,
    read_plugin,
)
from sdkgen.distribution.paths import PLUGIN_FILE, canonical_name
from sdkgen.distribution.versions import to_python
from sdkgen.output.disk import folders_above
from sdkgen.output.pyproject import NAME, Merge, is_recorded, merge
from sdkgen.output.record import Record, as_written, record_line, record_path
from sdkgen.output.toml_values import TomlValues, read_values
from sdkgen.schema.model import Package
from sdkgen.sdk import shape
from sdkgen.sdk.shape import UTILITIES_FILE
from sdkgen.sdk.utilities import HEADER, constants
from sdkgen.support.errors import SdkgenError
from sdkgen.tree import MODULE_SUFFIXES
from sdkgen.tree.base import PYPROJECT, SETUP

README = "README.md"

GIT_FILES = (".gitignore", ".gitattributes")
_GENERATED_LAYOUT = b'[project]\n  name = "'


class Claim(Enum):
    OURS = auto()  # may be replaced or removed
    DOUBTFUL = auto()  # is kept, or backed up if it must be replaced
    EDITED = auto()  # was ours; replacing it takes `--force`
    FOREIGN = auto()  # replacing it takes `--force`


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
    return shape.star_import(name.rpartition(".")[0]) in files.get(f"{folder}/{shape.INIT_FILE}", b"")


class Ownership:
    """Judges `files`, the project as it is now, for `package` generated as `package_dir`.

    `records` holds the folder's records, which a tree leaves out.
    """

    def __init__(
        self,
        files: Mapping[str, bytes],
        records: Mapping[str, bytes],
        package: Package,
        package_dir: str,
        options: Options,
    ) -> None:
        self._files = files
        self._package = package
        self._package_dir = package_dir
        self._options = options
        self._entries: dict[str, set[str]] = {}
        self._record = Record(b"\n".join(records.get(record_path(name), b"") for name in self._folders))
        self.has_record = any(self._record.lists(f"{name}/__init__.py") for name in self._folders)

    def claim(self, path: str, content: bytes) -> Claim:
        """Whose the file is. For pyproject.toml, ask `merged_pyproject`."""
        folder, _, within = path.partition("/")
        is_plugin_file = within == PLUGIN_FILE
        if is_plugin_file and not self._describes_provider(content):
            return Claim.FOREIGN
        if (
            path == SETUP
            and self.has_our_header(content)
            and not self._is_our_name(self._declared(SETUP).name)
        ):
            return Claim.FOREIGN if self._declared(SETUP).name else Claim.DOUBTFUL
        if self._record.has_digest(path):
            if self._record.vouches_for(path, content):
                return Claim.OURS
            if not self._record.lists(path):
                return Claim.DOUBTFUL if is_plugin_file else Claim.EDITED  # builds stamp that file
        is_overlay = within in self._options.overlays
        if path.endswith(MODULE_SUFFIXES) and self.has_our_header(content):
            is_ours = self._record.lists(path) or (not is_overlay and self._predates_record(path, content))
            return Claim.OURS if is_ours else Claim.DOUBTFUL
        if path == README:
            return self._claim_top_readme(as_written(content))
        if not within or not self._holds_our_code(folder):
            return Claim.FOREIGN
        if is_overlay:
            return Claim.DOUBTFUL if self._is_earlier_overlay(path) else Claim.FOREIGN
        return self._claim_package_data(folder, within, as_written(content))

    def has_our_header(self, source: bytes) -> bool:
        return generator_of(source) in (OWN_TOOL, self._options.tool_name)

    def needs_force(self, path: str, content: bytes) -> bool:
        return self.claim(path, content) in (Claim.EDITED, Claim.FOREIGN)

    def yields_to_user(self, path: str) -> bool:
        """Whether ours is only a starting point, so that the user's own stays, even under `--force`."""
        return path in GIT_FILES or (path == README and self._options.readme is None)

    def unwanted(self, wanted: Iterable[str]) -> Iterator[str]:
        """The files that are not `wanted`, in the places where sdkgen removes its own."""
        for path in sorted(set(self._files).difference(wanted)):
            if path == SETUP or ("/" in path and path.partition("/")[0] in self._folders):
                yield path

    def stale(self, wanted: Iterable[str]) -> list[str]:
        """The files of ours that the schema no longer yields, but for pyproject.toml."""
        return [path for path in self.unwanted(wanted) if self._is_stale(path)]

    def seemingly_stale(self, kept: Iterable[str]) -> list[str]:
        """The modules among `kept` that pass for generated ones, though nothing shows that they are."""
        return [path for path in kept if path != SETUP and self._passes_for_generated(path)]

    def unwanted_copies(self, wanted: Iterable[str]) -> dict[str, str]:
        """The record's line for each unedited file that is no longer written, such as an overlay's copy."""
        return {
            path: record_line(path, self._files[path])
            for path in sorted(set(self._files).difference(wanted))
            if self._record.has_digest(path) and self._record.vouches_for(path, self._files[path])
        }

    def merged_pyproject(self, sdk: Mapping[str, bytes]) -> Merge | None:
        """None if the one that is there is another project's. Raises ValueError unless it is TOML."""
        present = self._files[PYPROJECT]
        found = read_values(present)
        name = found.get(NAME, found.get(("tool", "poetry", "name")))
        if name is not None and not (self._is_our_name(str(name)) and self._own_packages):
            return None
        if PYPROJECT in sdk:
            return merge(present, sdk[PYPROJECT], self._record, self._earlier_pyprojects, [])
        is_unrecorded_ours = not self.has_record and as_written(present).startswith(_GENERATED_LAYOUT)
        if not self.wrote_pyproject and not is_unrecorded_ours:
            return None
        fields = project_fields(read_distribution({SETUP: sdk.get(SETUP, b"")}))
        return merge(present, b"", self._record, self._earlier_pyprojects, fields)

    @property
    def wrote_pyproject(self) -> bool:
        return is_recorded(self._record)

    @property
    def predates_records(self) -> bool:
        """Whether the folder holds an SDK of ours, and no record of it."""
        return bool(self._own_packages) and not self.has_record

    @cached_property
    def former_package(self) -> str | None:
        """The folder that the project builds, if that is this provider under an earlier package name."""
        folder = self._declared(PYPROJECT).name or self._declared(SETUP).name
        if folder == self._package_dir or f"{folder}/{PLUGIN_FILE}" not in self._files:
            return None
        is_ours = self._holds_our_code(folder) and self._describes_provider(
            self._files[f"{folder}/{PLUGIN_FILE}"]
        )
        return folder if is_ours else None

    @cached_property
    def _folders(self) -> list[str]:
        return [folder for folder in (self._package_dir, self.former_package) if folder]

    @cached_property
    def _own_packages(self) -> list[str]:
        return [folder for folder in self._folders if self._holds_our_code(folder)]

    def _is_our_name(self, name: str) -> bool:
        return canonical_name(name) in map(canonical_name, self._folders)

    def _is_stale(self, path: str) -> bool:
        if path.endswith(MODULE_SUFFIXES):
            # The record alone removes nothing: it may be older than the file.
            is_known = self._record.lists(path) or (not self.has_record and self._is_in_use(path))
            return is_known and self._passes_for_generated(path)
        is_package_data = path.partition("/")[2] in (PLUGIN_FILE, README, "py.typed")
        return is_package_data and self.claim(path, self._files[path]) is Claim.OURS

    def _passes_for_generated(self, path: str) -> bool:
        source = self._files[path]
        return (
            path.endswith(MODULE_SUFFIXES)
            and self.has_our_header(source)
            and not self._record.has_digest(path)
            and not implements_overlay(source, self._package)
            and self._has_generated_shape(path, source)
        )

    def _predates_record(self, path: str, source: bytes) -> bool:
        """Whether it is a generated module in a folder that has no record."""
        return not self.has_record and self._is_in_use(path) and self._has_generated_shape(path, source)

    def _has_generated_shape(self, path: str, source: bytes) -> bool:
        from sdkgen.sdk.lookalikes import has_generated_shape

        is_shaped = has_generated_shape(path.rpartition("/")[2], source.removeprefix(BOM_UTF8))
        return is_shaped and (path != SETUP or self._is_our_name(self._declared(SETUP).name))

    def _is_in_use(self, path: str) -> bool:
        """Whether each `__init__.py` above the module leads to it, as they do to all that is generated."""
        from sdkgen.sdk.lookalikes import generated_entries

        for folder in folders_above(path):
            if folder not in self._entries:
                self._entries[folder] = generated_entries(self._files.get(f"{folder}/{shape.INIT_FILE}", b""))
            if path.removeprefix(f"{folder}/").partition("/")[0] not in self._entries[folder]:
                return False
        return True

    def _holds_our_code(self, folder: str) -> bool:
        names = (shape.INIT_FILE, shape.UTILITIES_FILE, shape.PROVIDER_FILE)
        return any(self.has_our_header(self._files.get(f"{folder}/{name}", b"")) for name in names)

    def _describes_provider(self, plugin_file: bytes) -> bool:
        plugin = read_plugin(plugin_file)
        return plugin is not None and (plugin.parameters or plugin).name == self._package.name

    def _declared(self, path: str) -> Distribution:
        return read_distribution({path: self._files.get(path, b"")})

    def _claim_package_data(self, folder: str, name: str, content: bytes) -> Claim:
        if name == PLUGIN_FILE:
            plugin = read_plugin(content)
            url, _ = constants(self._files.get(f"{folder}/{UTILITIES_FILE}", b""))
            return Claim.OURS if plugin and plugin.server == url else Claim.DOUBTFUL
        if name == README:
            return Claim.OURS if content in self._derived_readmes else Claim.DOUBTFUL
        return Claim.OURS if name == "py.typed" and not content.strip() else Claim.FOREIGN

    def _claim_top_readme(self, content: bytes) -> Claim:
        if not self.predates_records:
            return Claim.FOREIGN
        if content in self._derived_readmes:
            return Claim.OURS
        if any(
            content == as_written(self._files.get(f"{name}/{README}", b"")) for name in self._own_packages
        ):
            return Claim.DOUBTFUL
        if self._options.readme is None:
            return Claim.FOREIGN
        # An earlier version of the file given as `--readme` names the provider, or has its title.
        text = content.decode(errors="replace")
        same_title = text.partition("\n")[0] == self._options.readme.partition("\n")[0] != ""
        return Claim.DOUBTFUL if same_title or self._package.name.lower() in text.lower() else Claim.FOREIGN

    @cached_property
    def _derived_readmes(self) -> set[bytes]:
        """Those that say no more than the schema does, or than the project file says that it did."""
        summaries = (f"{self._declared(path).summary}\n" for path in (PYPROJECT, SETUP))
        texts = ("", package_readme(self._package), *summaries, *(f"# {name}\n" for name in self._folders))
        return {as_written(text.encode(errors="replace")) for text in texts}

    def _is_earlier_overlay(self, path: str) -> bool:
        """An overlay has no header, but the files generated with it mention it."""
        within = path.partition("/")[2].encode(errors="replace")
        packaging = self._files.get(PYPROJECT, b"") + self._files.get(SETUP, b"")
        return (
            is_exported(self._files, path) or b'"%b"' % within in packaging or b"'%b'" % within in packaging
        )

    def _earlier_pyprojects(self) -> Iterator[TomlValues]:
        """What this schema gives with each release of sdkgen, at the version that the folder has."""
        dialects = (self._options.dialect, *map(dialect_for, (None, *EARLIER_OWN_RELEASES)))
        for folder in self._folders:
            for dialect, is_enabled in product(dialects, (True, False)):
                package = replace(self._package, python=replace(self._package.python, pyproject=is_enabled))
                with suppress(SdkgenError):  # this schema may not suit that release
                    files = project_files(package, replace(self._options, dialect=dialect), folder)
                    yield read_values(files.get(PYPROJECT, b""))
            plugin = read_plugin(self._files.get(f"{folder}/{PLUGIN_FILE}", b""))
            with suppress(SdkgenError):
                stamped = (plugin.parameters or plugin).version if plugin else ""
                yield {("project", "version"): to_python(stamped) if stamped else UNSTAMPED_VERSION}
