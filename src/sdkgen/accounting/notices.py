"""Collects the values of an SDK that are only data, and still matter to a reviewer."""

from base64 import b64decode
from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec.structs import astuple

from sdkgen.accounting.result import NOTICE_TITLES, Notice, NoticeKind
from sdkgen.distribution.contents import entry_points
from sdkgen.distribution.metadata import read_distributions
from sdkgen.distribution.paths import PLUGIN_FILE, canonical_name, required_name
from sdkgen.distribution.versions import names_another_release, without_versions
from sdkgen.recover.inventory import Inventory
from sdkgen.sdk.detect import Detected
from sdkgen.sdk.plain_view import PlainView
from sdkgen.sdk.shape import INIT_FILE, UTILITIES_FILE, VITAL_NAMES
from sdkgen.sdk.slim_record import SLIM_RECORD
from sdkgen.sdk.utilities import base_provider, constants
from sdkgen.support.line_ends import with_unix_lines
from sdkgen.tree import Tree

# The plain diff already reports download URLs and entry points.
_NEWS: dict[NoticeKind, str] = {
    "plugin": "new plugin",
    "base-provider": "new base provider",
    "package": "new package name",
    "requirement": "new requirement",
    "import": "new import",
    "environment": "new environment variable read",
    "hidden-name": "newly hidden name",
}
_GENERATORS_REQUIREMENTS = ("packaging", "parver", "pulumi", "semver", "typing-extensions")


def notices(tree: Tree, inventory: Inventory) -> list[Notice]:
    distinct: dict[tuple[str, str], Notice] = {}
    for notice in (*_declared(tree, inventory.detected), *_in_code(inventory)):
        distinct.setdefault((notice.kind, notice.value), notice)
    kinds = list(NOTICE_TITLES)
    return sorted(distinct.values(), key=lambda notice: (kinds.index(notice.kind), notice.value))


def new_notices(old: Iterable[Notice], new: Iterable[Notice]) -> list[str]:
    """A sentence for each thing that NEW's data makes it do, and OLD's did not. Versions may change."""
    known = {*map(_subject, old), *(("requirement", name) for name in _GENERATORS_REQUIREMENTS)}
    fresh = {_subject(notice): notice for notice in new if notice.kind in _NEWS}
    return [f"{_NEWS[notice.kind]}: {notice.value}" for key, notice in fresh.items() if key not in known]


def _subject(notice: Notice) -> tuple[str, str]:
    if notice.kind == "requirement":
        return notice.kind, required_name(notice.value)
    if notice.kind in ("plugin", "base-provider"):
        return notice.kind, without_versions(notice.value)
    return notice.kind, notice.value


def _declared(tree: Tree, detected: Detected) -> Iterator[Notice]:
    if isinstance(tree, PlainView) and (record := tree.slim_record):
        share, (name, version, digest) = "part" if tree.is_partial else "all", astuple(record.made_from)
        origin = f"{share} of the release {name} {version}" + (f" (SHA-256 {digest})" if digest else "")
        for value in (origin, f"with the command: {record.command}"):
            yield Notice("slim", value, detected.folder + SLIM_RECORD)
    plugin, plugin_path = detected.plugin, detected.folder + PLUGIN_FILE
    if plugin.server:
        yield Notice("download-url", plugin.server, plugin_path)
    utilities_path = detected.folder + UTILITIES_FILE
    support = with_unix_lines(tree.get(utilities_path, b""))
    url, fixed_version = constants(support)
    if url:
        yield Notice("download-url", url, utilities_path)
    own = plugin.parameters or plugin
    for version, path in ((own.version, plugin_path), (fixed_version, utilities_path)):
        if names_another_release(version, detected.distribution.version):
            yield Notice("plugin", f"{own.name} {version}".lstrip(), path)
    name = detected.distribution.name
    if name and canonical_name(detected.package) != canonical_name(name):
        yield Notice("package", detected.package, detected.folder + INIT_FILE)
    for parameters in filter(None, (plugin.parameterization, plugin.extension_parameterization)):
        described = _base_provider(plugin.name, plugin.version, parameters.name, parameters.value)
        yield Notice("base-provider", described, plugin_path)
    if asked_for := base_provider(support):
        yield Notice("base-provider", _base_provider(*asked_for), utilities_path)
    # An installer may read any of these files, and they need not agree.
    for distribution in read_distributions(tree, detected.project_folder):
        yield from (Notice("requirement", line, distribution.path) for line in distribution.requirements)
    yield from (Notice("entry-point", entry, path) for entry, path in entry_points(tree).items())
    yield from (Notice("skipped", path, path) for path in tree.skipped)


def _base_provider(name: str, version: str, package: str, parameter: str) -> str:
    """The parameter may tell the base provider which other provider to download."""
    with suppress(ValueError):
        parameter = b64decode(parameter).decode()  # as the SDK does, which skips stray characters
    return f"{name} {version} as {package}: {parameter}"


def _in_code(inventory: Inventory) -> Iterator[Notice]:
    for (kind, value), paths in inventory.effects.items():
        if kind == "hidden-name":
            yield from (
                Notice(kind, f"{value} in {path}", path) for path in paths if value not in VITAL_NAMES
            )
        elif not _is_itself(kind, value, inventory.detected.package):
            yield Notice(kind, value, paths[0])


def _is_itself(kind: str, value: str, package: str) -> bool:
    """A package is named after its plugin. `pulumi-plugin.json` cannot vouch: it may be edited too."""
    if kind == "plugin":
        return canonical_name(value) in (canonical_name(package), canonical_name(package).partition("-")[2])
    return kind == "import" and value == package
