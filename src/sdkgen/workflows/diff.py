"""`sdkgen.diff`: what changed between two versions of an SDK."""

from collections.abc import Sequence

from sdkgen.linediff.selection import Selection
from sdkgen.sources import Source, open_source
from sdkgen.sources.align import align
from sdkgen.sources.release import release_of
from sdkgen.workflows.diff_result import Diff


def diff(
    old: Source,
    new: Source,
    *,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    hunks: bool = True,
    patch: bool = False,
    jobs: int | None = None,
) -> Diff:
    from sdkgen.linediff.trees import Wanted, compare_trees

    old_tree, new_tree = open_source(old), open_source(new)
    sides = align(old_tree, new_tree)
    found = compare_trees(
        sides.old, sides.new, Wanted(hunks=hunks, binary_patches=patch), Selection(include, exclude), jobs
    )
    return Diff(release_of(old_tree), release_of(new_tree), found.plain, left_out=sides.left_out)
