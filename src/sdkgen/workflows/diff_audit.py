"""`diff --audit`: the lines of NEW that the generator does not explain, and that OLD did not have."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache

from sdkgen.errors import SdkgenError
from sdkgen.linediff import FileDiff, Hunk, compare_file
from sdkgen.sources import Source
from sdkgen.sources.align import Aligned
from sdkgen.workflows.audit import audit


def unexplained_changes(
    sides: Aligned, changed: Collection[str], refs: Sequence[Source], jobs: int | None
) -> list[FileDiff]:
    old, new = sides.old_whole, sides.new_whole

    @cache
    def earlier_hunks() -> dict[str, list[Hunk]]:
        try:
            findings = audit(old, refs=refs, jobs=jobs).findings
        except SdkgenError:  # OLD is no SDK, so nothing in NEW was there before
            return {}
        return {file.path: file.diff.hunks() for file in findings if file.diff}

    def changes() -> Iterator[FileDiff]:
        for file in audit(new, refs=refs, jobs=jobs).findings:
            if file.path not in changed:
                continue
            if file.status == "handwritten" or not file.diff or not file.diff.body:
                yield compare_file(file.path, old.get(file.path), new[file.path])
            elif hunks := _new_hunks(file.diff.hunks(), earlier_hunks().get(file.path, [])):
                yield _with_hunks(file.diff, hunks)

    return list(changes())


def _new_hunks(hunks: list[Hunk], earlier: list[Hunk]) -> list[Hunk]:
    """An edit is old only with the same lines around it: moved elsewhere, it may do something else."""
    known = [hunk.lines for hunk in earlier]
    found = []
    for hunk in hunks:
        if hunk.lines in known:
            known.remove(hunk.lines)
        else:
            found.append(hunk)
    return found


def _with_hunks(file: FileDiff, hunks: list[Hunk]) -> FileDiff:
    signs = [line[0] for hunk in hunks for line in hunk.lines]
    unified = "".join(f"{line}\n" for hunk in hunks for line in (hunk.header, *hunk.lines)).encode()
    return file._replace(added=signs.count("+"), removed=signs.count("-"), body=unified)
