"""`sdkgen.diff`: what changed between two versions of an SDK."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from sdkgen.distribution.align import Aligned
from sdkgen.distribution.reasons import release_reasons
from sdkgen.distribution.release import Release
from sdkgen.linediff.selection import Selection
from sdkgen.linediff.trees import Wanted, compare_trees
from sdkgen.sources import Source
from sdkgen.support.errors import Problem
from sdkgen.tree import Tree
from sdkgen.workflows.diff_result import Diff
from sdkgen.workflows.diff_sides import open_sides

if TYPE_CHECKING:
    from sdkgen.codegen.markdown import Descriptions
    from sdkgen.linediff.fold import Folder


def diff(
    old: Source | Tree,
    new: Source | Tree,
    *,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    refs: Sequence[Source] = (),
    lines: bool = True,
    hunks: bool = True,
    patch: bool = False,
    fold: bool = False,
    unfolded: bool = False,
    api: bool = False,
    ignore: Sequence[str] = (),
    audit: bool = False,
    jobs: int | None = None,
) -> Diff:
    """Compares two wheels, sdists, folders, schemas or `name==version` releases. Neither is ever imported.

    - `include` and `exclude` are globs that select files. `refs` are the packages that a schema refers to.
    - `lines=False` skips the line diff, and `hunks=False` keeps only its counts.
    - `patch` adds the data of binary files, which a patch needs.
    - `fold` hides what a change of generator did. With `unfolded`, the plain diff comes too.
    - `api` compares what a program sees, without the findings that `ignore` names by rule or path.
    - `audit` finds the new lines that the generator does not explain.
    """
    opened = open_sides(old, new, refs)
    sides, warnings = opened.sides, opened.warnings
    selected = Selection(include, exclude) if include or exclude else None
    if selected and not any(map(selected, [*sides.old, *sides.new])):
        warnings.append(Problem("--include and --exclude leave no file to compare", warning=True))

    fold = fold and lines
    wanted = Wanted(
        plain=lines and (unfolded or not fold),
        folder=_folder(sides, opened.old, opened.new) if fold else None,
        hunks=hunks,
        binary_patches=patch,
    )
    found = compare_trees(sides.old, sides.new, wanted, selected, jobs)
    result = Diff(
        opened.old,
        opened.new,
        files=found.left if fold else found.plain if lines else None,
        folded=found.folded if fold else None,
        unfolded=found.plain if fold and unfolded else None,
        reasons=release_reasons(sides.old_whole, sides.new_whole, _in_whole(sides, found.digests)),
        left_out=sides.left_out,
        warnings=warnings,
    )
    if api:
        from sdkgen.api.compare import compare

        report = compare(sides.old_whole, sides.new_whole, ignore=ignore, selected=selected, jobs=jobs)
        result = result._replace(api=report)
    if audit:
        from sdkgen.accounting.unexplained import unexplained_changes

        unexplained, reasons = unexplained_changes(sides, _in_whole(sides, found.digests).keys(), refs, jobs)
        distinct = list(dict.fromkeys([*result.reasons, *reasons]))
        result = result._replace(unexplained=unexplained, reasons=distinct)
    return result


def _in_whole(sides: Aligned, digests: dict[str, bytes]) -> dict[str, bytes]:
    return {sides.whole_prefix + path: digest for path, digest in digests.items()}


def _folder(sides: Aligned, old: Release, new: Release) -> "Folder":
    from sdkgen.linediff.fold import Folder

    plugins = (path for path in sides.new_whole if path.endswith("/pulumi-plugin.json"))
    package = min(plugins, key=len, default="/").split("/")[-2]
    return Folder((old.version, new.version), package, _normalise)


def _normalise(description: str) -> str:
    return _descriptions().unfiltered(description)


@cache
def _descriptions() -> "Descriptions":
    from sdkgen.codegen.markdown import Descriptions
    from sdkgen.dialects import dialect_for

    return Descriptions(dialect_for("latest"), bridged=False)
