"""Renders a schema as one side of a diff, in the dialect of the other side."""

import os
from collections.abc import Sequence
from operator import itemgetter

from sdkgen.codegen.generated import GeneratedSdk
from sdkgen.codegen.options import Options
from sdkgen.distribution.align import Aligned, align
from sdkgen.reproduce.existing import ExistingSdk, Generator
from sdkgen.reproduce.search import closest, workable
from sdkgen.sdk import utilities
from sdkgen.sdk.shape import UTILITIES_FILE
from sdkgen.sources import Source
from sdkgen.sources.packages import load_package
from sdkgen.support.errors import Problem
from sdkgen.tree import MemoryTree, Tree

_PROBED_BYTES = 4_000_000


def render_sides(
    old: Source | Tree, new: Source | Tree, refs: Sequence[Source], warnings: list[Problem]
) -> tuple[Tree, Tree, Aligned]:
    """Each side that is not yet a tree is a schema."""
    sdk = next((side for side in (old, new) if isinstance(side, Tree)), None)
    old, new = (
        side if isinstance(side, Tree) else _render_like(side, sdk, refs, warnings) for side in (old, new)
    )
    sides = align(old, new)
    if sdk is not None:
        sides = sides.without(_known_utilities(sides.old) + _known_utilities(sides.new))
    return old, new, sides


def _render_like(schema: Source, other: Tree | None, refs: Sequence[Source], warnings: list[Problem]) -> Tree:
    """`other` gives what a schema lacks: the dialect, the tool name, the README and often the version."""
    existing = ExistingSdk(MemoryTree({}) if other is None else other)
    package, found = load_package(
        os.fspath(schema), [os.fspath(ref) for ref in refs], default_version=existing.version
    )
    warnings += [problem for problem in dict.fromkeys(found) if problem not in warnings]
    readme = (
        existing.tree.get(existing.project_prefix + "README.md") if not existing.is_bare_package else None
    )
    options = Options(
        readme=None if readme is None else readme.decode(errors="replace"), lazy=existing.is_lazy
    )
    generators = existing.generators(Generator(), package)

    def measured(sdk: GeneratedSdk) -> tuple[int, GeneratedSdk]:
        return _distance(sdk, existing.project(sdk.package_dir)) if len(generators) > 1 else 0, sdk

    sdks = workable(generators, lambda each: GeneratedSdk(package, each.options(options), verify=False))
    return closest(sdks, measured, itemgetter(0))[1]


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
    return sum(
        1 + len(set(ours.splitlines()) ^ set(theirs.splitlines())) for ours, theirs in files if ours != theirs
    )
