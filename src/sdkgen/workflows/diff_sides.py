"""Opens the two sides of a diff, whatever kind each is."""

from collections.abc import Sequence
from typing import NamedTuple

from sdkgen.errors import Problem
from sdkgen.sources import Source, open_source
from sdkgen.sources.align import Aligned, align
from sdkgen.sources.release import Release, release_of
from sdkgen.tree import Tree


class Opened(NamedTuple):
    sides: Aligned
    old: Release
    new: Release
    warnings: list[Problem]


def open_sides(old: Source | Tree, new: Source | Tree, refs: Sequence[Source]) -> Opened:
    old_tree, new_tree = (open_source(s) for s in (old, new))
    return Opened(align(old_tree, new_tree), release_of(old_tree), release_of(new_tree), [])
