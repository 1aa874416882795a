"""`diff --audit`: the lines of NEW that the generator does not explain, and that OLD did not have."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

from sdkgen.accounting.judge import account_for
from sdkgen.accounting.notices import new_notices, notices
from sdkgen.accounting.result import AuditedFile
from sdkgen.distribution.align import Aligned
from sdkgen.linediff import FileDiff, Hunk, compare_file
from sdkgen.recover.inventory import take_inventory
from sdkgen.sdk.detect import detect
from sdkgen.sdk.plain_view import plain_view
from sdkgen.sources import Source
from sdkgen.support.errors import Problem, SdkgenError


class Unexplained(NamedTuple):
    changes: list[FileDiff]
    reasons: list[str]  # what the audit has against the release
    warnings: Sequence[Problem]  # such as that NEW's generator is too old to reproduce


def unexplained_changes(
    sides: Aligned, changed: Collection[str], refs: Sequence[Source], jobs: int | None
) -> Unexplained:
    old, new = sides.old_whole, sides.new_whole

    @cache
    def earlier() -> dict[str, AuditedFile]:
        try:
            return {file.path: file for file in account_for(old, None, refs, jobs).findings}
        except SdkgenError:  # OLD is no SDK, so nothing in NEW was there before
            return {}

    result = account_for(new, None, refs, jobs)
    changes, reasons = [], []
    for file in result.findings:
        if file.path not in changed:
            # A file can also go missing, or be stored in another way.
            known = earlier()[file.path].reasons if file.reasons and file.path in earlier() else ()
            reasons += [f"{file.path} {reason}" for reason in file.reasons if reason not in known]
        elif file.status == "handwritten" or not file.diff or not file.diff.unified:
            changes.append(compare_file(file.path, old.get(file.path), new[file.path]))
        else:
            before = earlier().get(file.path)
            if hunks := _new_hunks(file.diff.hunks(), before.diff.hunks() if before and before.diff else []):
                changes.append(_with_hunks(file.diff, hunks))
    doubts = {file.path: file.reasons[0] for file in result.findings if file.status == "unverified"}
    reasons += [f"{file.path} {_wording(doubts.get(file.path))}" for file in changes]
    if detected := detect(old):
        reasons += new_notices(notices(old, take_inventory(plain_view(old), detected, jobs)), result.notices)
    return Unexplained(changes, reasons, result.warnings)


def _wording(doubt: str | None) -> str:
    if doubt:
        return f"cannot be verified from the SDK alone, since it {doubt.rpartition(': ')[0]}"
    return "has new content that the generator does not explain"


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
    return file._replace(added=signs.count("+"), removed=signs.count("-"), unified=unified)
