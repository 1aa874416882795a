"""`audit --schema`: holds the values in the files that are not compared byte for byte to the schema."""

from collections.abc import Iterator
from contextlib import suppress

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from sdkgen.codegen.project.requirements import requirements
from sdkgen.dialects import dialect_for
from sdkgen.distribution.contents import entry_points
from sdkgen.distribution.metadata import Plugin, parse_requirement, read_distributions, read_plugin
from sdkgen.distribution.paths import PLUGIN_FILE, metadata_paths
from sdkgen.distribution.versions import is_within, names_another_release
from sdkgen.reproduce.regeneration import Regenerated
from sdkgen.schema.model import Package
from sdkgen.sdk import utilities
from sdkgen.sdk.detect import Detected
from sdkgen.sdk.shape import UTILITIES_FILE
from sdkgen.sdk.syntax.literals import unescape
from sdkgen.support.errors import SdkgenError
from sdkgen.support.line_ends import with_unix_lines
from sdkgen.tree import Tree

_Values = dict[str, str]  # by what a person calls each


def departures(tree: Tree, detected: Detected, regenerated: Regenerated) -> Iterator[tuple[str, str]]:
    """A path and a reason."""
    package, generated, release = regenerated.package, regenerated.generated, detected.distribution.version
    path = detected.folder + PLUGIN_FILE
    plugin = read_plugin(tree.get(path, b""))
    if plugin and (expected := read_plugin(generated[f"{generated.package_dir}/{PLUGIN_FILE}"])):
        reasons = _differences(_of_plugin(plugin), _of_plugin(expected))
        reasons += _other_release((plugin.parameters or plugin).version, package, release)
        yield from ((path, reason) for reason in reasons)

    path = detected.folder + UTILITIES_FILE
    source = with_unix_lines(tree.get(path, b""))
    if upstreams := utilities.recognise(source):  # sdkgen's own is compared whole
        reasons = _differences(_of_utilities(source), _of_package(package))
        reasons += _other_release(upstreams.fixed_version, package, release)
        yield from ((path, reason) for reason in reasons)

    yielded, built = _yielded_requirements(detected, regenerated), metadata_paths(tree)
    for distribution in read_distributions(tree, detected.project_folder):
        for line in distribution.requirements if distribution.path in built else ():
            if not _is_covered(line, yielded):
                yield distribution.path, f"requires `{line}`, which the schema does not yield"
    for entry, path in entry_points(tree).items():
        yield path, f"has the entry point `{entry}`, which the schema does not yield"


def _differences(found: _Values, expected: _Values) -> list[str]:
    return [
        f"has {_shown(found.get(name))} as its {name}, and the schema {_shown(expected.get(name))}"
        for name in found | expected
        if found.get(name, "") != expected.get(name, "")
    ]


def _shown(value: str | None) -> str:
    return f"`{value}`" if value else "none"


def _other_release(version: str, package: Package, release: str) -> list[str]:
    """Builds stamp the version, so the distribution's passes as well as the schema's."""
    differs = names_another_release(version, release) and version != package.version
    return [f"asks for version `{version}`, and the distribution is `{release}`"] if differs else []


def _of_plugin(plugin: Plugin) -> _Values:
    values = {"download URL": plugin.server, "kind of plugin": "resource" * plugin.resource}
    if parameters := plugin.parameters:
        base = plugin.name, plugin.version, parameters.name, parameters.value
        values |= _of_parameterization(*base, is_extension=bool(plugin.extension_parameterization))
    return values


def _of_utilities(source: bytes) -> _Values:
    values = {"download URL": unescape(utilities.constants(source)[0])}
    if base := utilities.base_provider(source):
        values |= _of_parameterization(*base, is_extension=utilities.is_extension(source))
    return values


def _of_package(package: Package) -> _Values:
    values = {"download URL": package.plugin_download_url}
    if base := package.parameterization:
        parts = base.base_name, base.base_version, package.name, base.parameter
        values |= _of_parameterization(*parts, is_extension=base.extension)
    return values


def _of_parameterization(*parts: str, is_extension: bool) -> _Values:
    names = "base provider", "base provider's version", "parameterized package", "parameter"
    kind = "extension" if is_extension else "replacement"
    return dict(zip(names, parts, strict=True)) | {"kind of parameterization": kind}


def _yielded_requirements(detected: Detected, regenerated: Regenerated) -> list[Requirement]:
    """Releases of one generator that write the same modules may differ in these."""
    own = [release for release in detected.dialects if dialect_for(release).mended]
    lines: set[str] = set()
    for release in own if regenerated.dialect in own else detected.releases:
        with suppress(SdkgenError):
            dialect = dialect_for(release, detected.tool_name)
            lines.update(requirements(regenerated.package, dialect, regenerated.generated.imported))
    return list(filter(None, map(parse_requirement, lines)))


def _is_covered(line: str, yielded: list[Requirement]) -> bool:
    """Publishers' builds raise a lower bound, so a narrower range passes."""
    found = parse_requirement(line)
    return found is not None and any(
        canonicalize_name(found.name) == canonicalize_name(other.name)
        and (found.url, found.extras) == (other.url, other.extras)
        and other.marker in (None, found.marker)
        and is_within(found.specifier, other.specifier)
        for other in yielded
    )
