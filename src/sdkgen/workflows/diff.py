"""`sdkgen.diff`: what changed between two versions of an SDK."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from sdkgen.accounting.reasons import release_reasons
from sdkgen.distribution.align import Aligned, align
from sdkgen.distribution.contents import record_paths
from sdkgen.distribution.paths import folder_name, package_folder
from sdkgen.distribution.release import Release, release_of
from sdkgen.linediff.results import FileDiff, Folded
from sdkgen.linediff.selection import FileSelection
from sdkgen.linediff.trees import TreeDiff, Wanted, compare_trees
from sdkgen.sources import Source, open_unless_schema
from sdkgen.support.errors import Problem
from sdkgen.tree import Tree

if TYPE_CHECKING:
    from sdkgen.api.results import ApiReport
    from sdkgen.codegen.markdown import Descriptions
    from sdkgen.linediff.fold import Folding


class Diff(NamedTuple):
    old: Release
    new: Release
    files: Sequence[FileDiff] | None  # what is left if `folded` is set; None if only the API was compared
    folded: Sequence[Folded] | None = None
    unfolded: Sequence[FileDiff] | None = None  # the plain diff beside a folded one, if both were asked for
    api: "ApiReport | None" = None
    reasons: Sequence[str] = ()  # why NEW is a potentially problematic release
    unexplained: Sequence[FileDiff] | None = None  # the audit: new lines that the generator does not explain
    left_out: Sequence[str] = ()  # packaging files that only one of two kinds of source has
    warnings: Sequence[Problem] = ()
    caveats: Sequence[str] = ()  # why some changes may not be the schema's
    include: Sequence[str] = ()  # the globs that limited the comparison
    exclude: Sequence[str] = ()
    whole_prefix: str = ""  # what the paths of findings and of `unexplained` have before those of `files`

    @property
    def is_partial(self) -> bool:
        return bool(self.include or self.exclude)

    @property
    def files_beyond_unexplained(self) -> Sequence[FileDiff]:
        """`files`, less those whose every change `unexplained` already shows."""
        shown = {file.path: file for file in self.unexplained or ()}
        return [
            file
            for file in self.files or ()
            if not ((twin := shown.get(self.whole_prefix + file.path)) and twin.has_same_edits(file))
        ]

    @property
    def title(self) -> str:
        new_name = "" if self.new.name == self.old.name else self.new.name
        return " ".join(filter(None, (self.old.name, self.old.label, "→", new_name, self.new.label)))


def diff(
    old: Source | Tree,
    new: Source | Tree,
    *,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    refs: Sequence[Source] = (),
    fetch_refs: bool = False,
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
    - `fetch_refs` downloads those that `refs` lack.
    - `lines=False` skips the line diff, and `hunks=False` keeps only its counts.
    - `patch` adds the data of binary files, which a patch needs.
    - `fold` hides what a change of generator did. With `unfolded`, the plain diff comes too.
    - `api` compares what a program sees, without the findings that `ignore` names by rule or path.
    - `audit` finds the new lines that the generator does not explain.
    """
    before, after = open_unless_schema(old), open_unless_schema(new)
    are_schemas = not isinstance(before, Tree) and not isinstance(after, Tree)
    warnings: list[Problem] = []
    caveats: list[str] = []
    if isinstance(before, Tree) and isinstance(after, Tree):
        sides = align(before, after)
    else:
        from sdkgen.reproduce.schema_side import render_sides

        before, after, sides, caveats = render_sides(before, after, refs, warnings, fetch_refs)
    releases = release_of(before), release_of(after)
    selected = FileSelection(include, exclude) if include or exclude else None
    if selected:
        warnings += selected.warnings([*sides.old, *sides.new])

    fold = fold and lines
    wanted = Wanted(
        plain=lines and (unfolded or not fold),
        folding=_folding(sides, *releases) if fold else None,
        hunks=hunks,
        binary_patches=patch,
    )
    if lines or audit or record_paths(sides.new_whole):
        found = compare_trees(sides.old, sides.new, wanted, selected, jobs)
    else:  # nothing needs a digest, and a schema's files would be rendered once more for it
        found = TreeDiff([], [], [], dict.fromkeys(filter(selected, sides.new), b""))
    result = Diff(
        *releases,
        files=found.left if fold else found.plain if lines else None,
        folded=found.folded if fold else None,
        unfolded=found.plain if fold and unfolded else None,
        reasons=release_reasons(sides.old_whole, sides.new_whole, _in_whole(sides, found.digests)),
        left_out=sides.left_out,
        warnings=warnings,
        caveats=caveats,
        include=tuple(include),
        exclude=tuple(exclude),
        whole_prefix=sides.whole_prefix,
    )
    if api:
        from sdkgen.api.compare import compare

        report = compare(
            sides.old_whole,
            sides.new_whole,
            with_schemas=are_schemas,
            ignore=ignore,
            selected=selected,
            jobs=jobs,
        )
        result = result._replace(api=report)
    if audit:
        from sdkgen.accounting.unexplained import unexplained_changes

        audited = unexplained_changes(sides, _in_whole(sides, found.digests).keys(), refs, jobs)
        result = result._replace(
            unexplained=audited.changes,
            reasons=list(dict.fromkeys([*result.reasons, *audited.reasons])),
            warnings=list(dict.fromkeys([*result.warnings, *audited.warnings])),
        )
    return result


def _in_whole(sides: Aligned, digests: dict[str, bytes]) -> dict[str, bytes]:
    return {sides.whole_prefix + path: digest for path, digest in digests.items()}


def _folding(sides: Aligned, old: Release, new: Release) -> "Folding":
    from sdkgen.linediff.fold import Folding

    package = folder_name(package_folder(sides.new_whole) or "")
    return Folding((old.version, new.version), package, _normalise)


def _normalise(description: str) -> str:
    return _descriptions().unfiltered(description)


@cache
def _descriptions() -> "Descriptions":
    from sdkgen.codegen.markdown import Descriptions
    from sdkgen.dialects import dialect_for

    return Descriptions(dialect_for("latest"), bridged=False)
