"""Collects the values of an SDK that are only data, and still matter to a reviewer."""

from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress

from sdkgen.codegen.naming import default_package_name
from sdkgen.codegen.usage import all_resources
from sdkgen.scan.contents import entry_points
from sdkgen.scan.detect import UTILITIES_FILE, Detected
from sdkgen.scan.distribution import PLUGIN_FILE, read_distributions
from sdkgen.scan.line_ends import with_unix_lines
from sdkgen.scan.utilities import base_provider, constants
from sdkgen.schema.model import Package
from sdkgen.tree import Tree
from sdkgen.workflows.audit_result import NOTICE_TITLES, Notice


def notices(tree: Tree, detected: Detected, package: Package | None) -> list[Notice]:
    distinct: dict[tuple[str, str], Notice] = {}
    for notice in (*_declared(tree, detected), *(_in_code(package) if package else ())):
        distinct.setdefault((notice.kind, notice.value), notice)
    kinds = list(NOTICE_TITLES)
    return sorted(distinct.values(), key=lambda notice: (kinds.index(notice.kind), notice.value))


def _declared(tree: Tree, detected: Detected) -> Iterator[Notice]:
    plugin, plugin_path = detected.plugin, detected.folder + PLUGIN_FILE
    if plugin.server:
        yield Notice("download-url", plugin.server, plugin_path)
    utilities_path = detected.folder + UTILITIES_FILE
    support = with_unix_lines(tree.get(utilities_path, b""))
    if url := constants(support)[0]:
        yield Notice("download-url", url, utilities_path)
    if parameters := plugin.parameters:
        yield Notice(
            "base-provider", _base_provider(plugin.name, plugin.version, parameters.value), plugin_path
        )
    if asked_for := base_provider(support):
        yield Notice("base-provider", _base_provider(*asked_for), utilities_path)
    # An installer may read any of these files, and they need not agree.
    for distribution in read_distributions(tree, detected.project_folder):
        yield from (Notice("requirement", line, distribution.path) for line in distribution.requirements)
    yield from (Notice("entry-point", entry, path) for entry, path in entry_points(tree).items())
    yield from (Notice("skipped", path, path) for path in tree.skipped)


def _base_provider(name: str, version: str, parameter: str) -> str:
    """The parameter may tell the base provider which other provider to download."""
    with suppress(ValueError):
        parameter = b64decode(parameter, validate=True).decode()
    return f"{name} {version}: {parameter}"


def _in_code(package: Package) -> Iterator[Notice]:
    for other in package.externals.values():
        yield Notice("import", other.python.package_name or default_package_name(other.name, other.namespace))
    groups = [package.config, *(type_.properties for type_ in package.objects.values())]
    groups += [resource.inputs + resource.state_inputs for resource in all_resources(package)]
    for properties in groups:
        yield from (Notice("environment", name) for prop in properties for name in prop.environment)
