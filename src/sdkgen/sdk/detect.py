"""Says which generator wrote an SDK, from a sample of its files."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from sdkgen.dialects import (
    EARLIER_OWN_RELEASES,
    OLDEST,
    OWN_TOOL,
    TRAITS,
    dialect_for,
    distinct_releases,
    minor_of,
)
from sdkgen.distribution.metadata import Distribution, Plugin, read_distribution, read_plugin
from sdkgen.distribution.paths import PLUGIN_FILE, folder_name, package_folder
from sdkgen.distribution.versions import release_numbers, to_semver
from sdkgen.sdk import utilities
from sdkgen.sdk.plain_view import plain_view
from sdkgen.sdk.shape import INIT_FILE, PROVIDER_FILE, UTILITIES_FILE
from sdkgen.support.errors import SdkgenError
from sdkgen.support.line_ends import with_unix_lines
from sdkgen.support.patterns import pattern
from sdkgen.tree import Tree

Evidence: TypeAlias = tuple[str, bool]  # the name of a trait, and whether a file shows it to hold

_SAMPLED_MODULES = 24
_SAMPLED_INPUTS = 3
_SMALL_FILE = 200_000


class Detected(NamedTuple):
    folder: str  # the package's path in the tree with a final `/`; empty if the tree is the package itself
    package: str  # the import name
    tool_name: str
    version: str  # as written, semver or PEP 440; empty if the SDK records none
    generated_version: str  # the generator's input; a build may have stamped another `version`
    releases: tuple[str, ...]  # of `dialects.distinct_releases()`, those that the markers allow, oldest first
    own: bool  # sdkgen wrote it, with or without `--dialect`
    earlier_own: str | None  # the release of sdkgen that wrote `_utilities.py`, unless it is this one
    plugin: Plugin
    distribution: Distribution

    @property
    def semantic_version(self) -> str:
        """The value of `--version` that gives this SDK; empty if there is none."""
        try:
            return to_semver(self.generated_version) if self.generated_version else ""
        except SdkgenError:
            return ""

    @property
    def project_folder(self) -> str:
        """Where the packaging files are, written like `folder`."""
        return _parent(self.folder)

    @property
    def dialects(self) -> tuple[str | None, ...]:
        """The values of `--dialect` that may have been used, likeliest first. None is sdkgen's default."""
        if not self.own or distinct_releases()[-1] not in self.releases:
            return self.releases
        if self.earlier_own:
            return self.earlier_own, *reversed(self.releases)
        return None, *reversed(self.releases), *EARLIER_OWN_RELEASES


def detect(tree: Tree) -> Detected | None:
    """None if the tree holds no Pulumi SDK. Of several, the one nearest the root."""
    tree = plain_view(tree)
    folder = package_folder(tree)
    if folder is None:
        return None
    samples = {path: with_unix_lines(tree[path]) for path in _sample_paths(tree, folder)}
    headers = filter(None, map(utilities.HEADER.match, samples.values()))
    tool_names = Counter(header[1].decode(errors="replace") for header in headers)
    plugin = read_plugin(tree.get(folder + PLUGIN_FILE, b""))
    if not tool_names and not plugin:
        return None
    plugin = plugin or Plugin()
    tool_name = tool_names.most_common(1)[0][0] if tool_names else OWN_TOOL
    distribution = read_distribution(tree, _parent(folder))
    support = tree.get(folder + UTILITIES_FILE, b"")
    releases = narrowed(
        distinct_releases(), [found for source in samples.values() for found in markers(source)]
    )
    if revision := utilities.revision_of(support):
        minors = {release: minor_of(release) for release in releases}
        releases = _keep(
            releases, [r for r, m in minors.items() if revision.since <= m and revision.reaches(m)]
        )
    releases = _by_requirements(releases, distribution.requirements)
    written = (plugin.parameters or plugin).version or utilities.constants(support)[1] or distribution.version
    generated, spellings = utilities.generated_version(support) or (written, [])
    version = generated if written in ("", "0.0.0", *spellings) else written
    return Detected(
        folder=folder,
        package=package_name(tree, folder),
        tool_name=tool_name,
        version="" if version == "0.0.0" else version,
        generated_version="" if generated == "0.0.0" and not spellings else generated,
        releases=releases,
        own=not revision and (tool_name == OWN_TOOL or b"\ndef get_plugin_download_url() -> " in support),
        earlier_own=utilities.earlier_own_release(support),
        plugin=plugin,
        distribution=distribution,
    )


def predates_dialects(tree: Tree, detected: Detected) -> bool:
    """Whether its `_utilities.py`, or the oldest runtime that it allows, is from before the first dialect."""
    revision = utilities.revision_of(tree.get(detected.folder + UTILITIES_FILE, b""))
    if revision and not revision.reaches(OLDEST):
        return True
    if revision and revision.since >= OLDEST:
        return False
    oldest = release_numbers(dialect_for(f"3.{OLDEST}").pulumi_floor)
    return any(
        release_numbers(floor) < oldest for floor in _pulumi_floors(detected.distribution.requirements)
    )


def _pulumi_floors(requirements: tuple[str, ...]) -> set[str]:
    return {floor for line in requirements for floor in re.findall(r"^pulumi\b[^-_]*>=([0-9.]+)", line)}


def _parent(folder: str) -> str:
    return folder[: folder.rstrip("/").rfind("/") + 1]


def narrowed(releases: Iterable[str], evidence: Iterable[Evidence]) -> tuple[str, ...]:
    """The releases that least of the evidence speaks against, so that one edited file is outvoted."""
    votes = Counter(evidence)
    against = {
        release: sum(
            count for (trait, holds), count in votes.items() if TRAITS[trait].holds_in(minor) != holds
        )
        for release in releases
        for minor in [minor_of(release)]
    }
    return tuple(release for release, count in against.items() if count == min(against.values()))


_KEYWORD = pattern(rb"\n {17}\w+: (Optional\[pulumi\.Input\[|pulumi\.Input\[Optional\[)")
_ARGS_LEAD = pattern(rb"The set of arguments for constructing a \w+ resource\.\n(\n?) {8}:param ")
_OPTIONAL_ITEM = pattern(rb": NotRequired\[pulumi\.Input\[Optional\[[\w.\[]*'(\w+Args)(Dict'|', '\1Dict'|')")


def markers(source: bytes) -> Iterator[Evidence]:
    """What one generated module shows of its dialect."""
    head = source[:400]
    if b"\nfrom enum import Enum\n" in head:
        yield "doubled_enum_import", head.count(b"\nimport builtins\n") == 2
    elif b"\nimport warnings\n" not in head:
        return
    yield "qualified_builtins", b"\nimport builtins" in head
    yield "private_builtins", b"\nimport builtins as _builtins\n" in head
    yield from rare_markers(source)
    if b"Dict(TypedDict):\n" in source:
        yield "unguarded_dicts", b"\nMYPY = False\n" not in source
        if item := _OPTIONAL_ITEM.search(source):
            yield "dict_items_name_classes", b"Dict" not in item[2]
    if (constructor := source.rfind(b"\n    def _internal_init(")) >= 0:
        yield "type_tokens", b'\n@pulumi.type_token("' in source
        yield "pulumi_type_attribute", b'):\n\n    pulumi_type = "' in source
        if lead := _ARGS_LEAD.search(source):
            yield "spaced_lead_text", bool(lead[1])
        if keyword := _KEYWORD.search(source, constructor):
            yield "optional_inside_input", keyword[1].startswith(b"pulumi")


def rare_markers(source: bytes) -> Iterator[Evidence]:
    """Those that few modules show, so that a sample can miss them."""
    if b", Literal" in source[:600]:
        yield "literal_consts", True
    if b"Dict', 'outputs." in source:
        yield "outputs_as_inputs", True


def _sample_paths(tree: Tree, folder: str) -> list[str]:
    modules = sorted(path for path in tree if path.startswith(folder) and path.endswith(".py"))
    inputs = sorted((path for path in modules if path.endswith("/_inputs.py")), key=tree.size_hint)
    enums = [path for path in modules if path.endswith("/_enums.py")]
    entries = [path for path in modules if not path.endswith(("/_inputs.py", "/outputs.py", "/__init__.py"))]
    spread = entries[:: len(entries) // _SAMPLED_MODULES + 1]
    small_inputs = [path for path in inputs if tree.size_hint(path) < _SMALL_FILE][-_SAMPLED_INPUTS:]
    fixed = [path for path in (folder + PROVIDER_FILE, folder + INIT_FILE) if path in tree]
    return list(dict.fromkeys(fixed + (small_inputs or inputs[:1]) + enums[:1] + spread))


def _by_requirements(releases: tuple[str, ...], requirements: tuple[str, ...]) -> tuple[str, ...]:
    """A schema can replace a requirement or add one, so these only choose among what the markers allow."""
    floors = _pulumi_floors(requirements)
    releases = _keep(releases, [r for r in releases if dialect_for(r).pulumi_floor in floors])
    parsers = [line for line in requirements if line in ("parver>=0.2.1", "packaging>=24.0")]
    return narrowed(releases, [("packaging_requirement", line.startswith("packaging")) for line in parsers])


def _keep(releases: tuple[str, ...], chosen: list[str]) -> tuple[str, ...]:
    return tuple(chosen) or releases


def package_name(tree: Tree, folder: str) -> str:
    """The import name of the package in `folder`. If that is the whole tree, its root module tells."""
    if folder:
        return folder_name(folder)
    match = re.search(rb"""(?:"fqn": "|lazy_import\(')(\w+)""", tree.get(INIT_FILE, b""))
    return match[1].decode() if match else ""
