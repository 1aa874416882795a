"""Opens the two sides of a diff, whatever kind each is."""

from collections.abc import Sequence
from typing import NamedTuple

from sdkgen.distribution.align import Aligned, align
from sdkgen.distribution.release import Release, release_of
from sdkgen.sources import Source, is_sdk, open_source
from sdkgen.support.errors import Problem
from sdkgen.tree import Tree


class Opened(NamedTuple):
    sides: Aligned
    old: Release
    new: Release
    warnings: list[Problem]


def open_sides(old: Source | Tree, new: Source | Tree, refs: Sequence[Source]) -> Opened:
    warnings: list[Problem] = []
    before, after = _open_unless_schema(old), _open_unless_schema(new)
    if isinstance(before, Tree) and isinstance(after, Tree):
        return Opened(align(before, after), release_of(before), release_of(after), warnings)

    from sdkgen.reproduce.schema_side import known_utilities, render_like

    sdk = next((side for side in (before, after) if isinstance(side, Tree)), None)
    before, after = (
        side if isinstance(side, Tree) else render_like(side, sdk, refs, warnings) for side in (before, after)
    )
    sides = align(before, after)
    if sdk is not None:
        sides = sides.without(known_utilities(sides.old) + known_utilities(sides.new))
    return Opened(sides, release_of(before), release_of(after), list(dict.fromkeys(warnings)))


def _open_unless_schema(source: Source | Tree) -> Source | Tree:
    return open_source(source) if not isinstance(source, Tree) and is_sdk(source) else source
