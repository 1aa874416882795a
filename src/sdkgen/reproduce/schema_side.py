"""Renders a schema as one side of a diff, in the dialect of the other side."""

import os
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from msgspec.structs import replace

from sdkgen.codegen.generated import GeneratedSdk
from sdkgen.codegen.options import Options
from sdkgen.dialects import distinct_releases
from sdkgen.distribution.align import Aligned, align
from sdkgen.output.ownership import GIT_FILES
from sdkgen.reproduce.existing import ExistingSdk, Generator
from sdkgen.reproduce.search import closest, workable
from sdkgen.schema.model import Package
from sdkgen.sdk import utilities
from sdkgen.sdk.shape import UTILITIES_FILE
from sdkgen.sources import Source
from sdkgen.sources.packages import as_local, load_package
from sdkgen.support.errors import Problem
from sdkgen.support.listing import first_few
from sdkgen.tree import MemoryTree, Tree

_PROBED_BYTES = 4_000_000


class Rendered(NamedTuple):
    old: Tree
    new: Tree
    sides: Aligned
    caveats: list[str]  # why a change may not be the schema's, or may not show


def render_sides(
    old: Source | Tree,
    new: Source | Tree,
    refs: Sequence[Source],
    warnings: list[Problem],
    fetch_refs: bool = False,
) -> Rendered:
    """Each side that is not yet a tree is a schema."""
    sdk = next((side for side in (old, new) if isinstance(side, Tree)), None)
    existing = ExistingSdk(MemoryTree({}) if sdk is None else sdk)
    caveats = _generator_caveats(existing)

    def rendered(side: Source | Tree) -> Tree:
        if isinstance(side, Tree):
            return side
        paths = [os.fspath(ref) for ref in refs]
        package, found = load_package(os.fspath(side), paths, None, existing.version, fetch_refs=fetch_refs)
        warnings.extend([problem for problem in dict.fromkeys(found) if problem not in warnings])
        # No schema removes hand-written code. Where the SDK is the new side, though, that code is news.
        tree, overlays = _render_like(package, existing, keeps_overlays=sdk is old)
        if overlays:
            caveats.append(f"The SDK's hand-written modules are taken to stay: {first_few(overlays)}")
        return tree

    before, after = rendered(old), rendered(new)
    sides = align(before, after)
    if sdk is not None:
        sides = sides.without(_known_utilities(sides.old) + _known_utilities(sides.new))
    return Rendered(before, after, sides, caveats)


def _generator_caveats(existing: ExistingSdk) -> list[str]:
    """Says so if a schema cannot be rendered as the SDK's generator would render it."""
    if existing.predates_dialects:
        oldest = distinct_releases()[0]
        cause = f"The SDK's generator is older than {oldest}, the oldest that sdkgen reproduces"
    elif existing.has_unknown_generator:
        cause = "The SDK's _utilities.py is edited, or from a generator that is newer than this sdkgen knows"
    else:
        return []
    return [
        f"{cause}, so some of these changes may be the generator's and not the schema's. "
        "To see only the schema's, compare with the schema of that release, such as TAG:PATH."
    ]


def _render_like(package: Package, existing: ExistingSdk, keeps_overlays: bool) -> tuple[Tree, list[str]]:
    """`existing` gives what a schema lacks, such as the dialect and the README. Also names the overlays."""
    package = as_local(package) if existing.is_local(package) else package
    readme = (
        existing.tree.get(existing.project_prefix + "README.md") if not existing.is_bare_package else None
    )
    options = Options(
        readme=None if readme is None else readme.decode(errors="replace"), lazy=existing.is_lazy
    )
    generators = existing.generators(Generator(), package)

    def generated(generator: Generator) -> tuple[GeneratedSdk, list[str]]:
        sdk = GeneratedSdk(package, generator.options(options), verify=False)
        if overlays := existing.overlays(package, sdk, sdk.package_dir) if keeps_overlays else {}:
            sdk = GeneratedSdk(package, replace(generator.options(options), overlays=overlays), verify=False)
        return sdk, sorted(overlays)

    def measured(made: tuple[GeneratedSdk, list[str]]) -> tuple[int, GeneratedSdk, list[str]]:
        sdk, overlays = made
        return _distance(sdk, existing.project(sdk.package_dir)) if len(generators) > 1 else 0, sdk, overlays

    return closest(workable(generators, generated), measured, itemgetter(0))[1:]


def _known_utilities(tree: Tree) -> list[str]:
    """The `_utilities.py` files of upstream or an earlier sdkgen. Today's is other text, so is no match."""
    paths = [path for path in tree if path.rpartition("/")[2] == UTILITIES_FILE]
    return [path for path in paths if utilities.recognise(tree[path]) or utilities.is_earlier_own(tree[path])]


def _distance(sdk: GeneratedSdk, existing: Tree) -> int:
    """How many lines of a sample differ. Markers do not tell all releases apart, and this does."""
    shared = [path for path in sdk if path in existing and not path.endswith(UTILITIES_FILE)]
    step = sum(map(existing.size_hint, shared)) // _PROBED_BYTES + 1
    sample = [path for path in shared[::step] if existing.size_hint(path) < _PROBED_BYTES]
    files = ((sdk[path], existing[path]) for path in sample)
    lacking = sum(path in existing and path not in sdk for path in GIT_FILES)
    return lacking + sum(
        1 + len(set(ours.splitlines()) ^ set(theirs.splitlines())) for ours, theirs in files if ours != theirs
    )
