"""What `generate` does with one path, given what is there."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from sdkgen.codegen.generated import GeneratedSdk
from sdkgen.codegen.options import Options
from sdkgen.output import pyproject
from sdkgen.output.disk import Disk, DiskEntry
from sdkgen.output.pyproject import Merge, dotted
from sdkgen.output.record import as_written, record_line
from sdkgen.output.toml_values import read_values
from sdkgen.support.inputs import is_read_from
from sdkgen.tree import MODULE_SUFFIXES
from sdkgen.tree.base import PYPROJECT

if TYPE_CHECKING:
    from sdkgen.output.ownership import Ownership

Outcome = Literal["created", "updated", "unchanged", "removed", "left", "refused"]


class Run(NamedTuple):
    sdk: GeneratedSdk
    options: Options
    disk: Disk
    ownership: "Ownership | None"  # None if the folder is empty
    leaving: frozenset[str]  # stale paths in lower case
    inputs: list[str]
    force: bool


class Decision(NamedTuple):
    outcome: Outcome
    record_lines: Sequence[str] = ()
    needs_backup: bool = False
    remark: str = ""  # a warning, or the reason for a refusal


def decide(run: Run, path: str) -> tuple[Decision, bytes]:
    """The decision, and the bytes to write if any are written."""
    entry = run.disk.entry(path)
    if path == PYPROJECT and entry is DiskEntry.FILE and run.ownership:
        return _decide_pyproject(run, run.ownership)
    content = run.sdk[path]
    lines = _record_lines(run, path, content)
    if entry is DiskEntry.ABSENT or run.ownership is None:
        return Decision("created", lines), content
    if entry is DiskEntry.FILE:
        return _decide_file(run, run.ownership, path, content, lines), content
    if run.ownership.yields_to_user(path):
        return Decision("left"), content
    return Decision("updated" if run.force and entry is not DiskEntry.FOLDER else "refused", lines), content


def _record_lines(run: Run, path: str, content: bytes) -> list[str]:
    if path == PYPROJECT:
        return pyproject.record_lines(read_values(content))
    has_header = path.endswith(MODULE_SUFFIXES) and path.partition("/")[2] not in run.options.overlays
    return [record_line(path, None if has_header else content)]


def _decide_file(run: Run, ownership: "Ownership", path: str, content: bytes, lines: list[str]) -> Decision:
    from sdkgen.output.ownership import README, Claim
    from sdkgen.tree.base import SETUP

    if path == README and any(is_read_from(run.disk.location(path), source) for source in run.inputs):
        return Decision("left")  # it is the file given as `--readme`, which stays the user's
    present = run.disk[path]
    # Where case does not count, this may be a stale file that is about to go.
    if present == content and path.casefold() not in run.leaving:
        return Decision("unchanged", lines)
    claim = ownership.claim(path, present)
    if claim is Claim.OURS or as_written(present) == as_written(content):
        return Decision("updated", lines)
    if claim is Claim.DOUBTFUL:
        return Decision("updated", lines, needs_backup=True)
    if ownership.yields_to_user(path):
        may_be_ours = path == README and ownership.predates_records
        return Decision("left", remark="kept as yours; delete it to have it generated" if may_be_ours else "")
    if run.force:
        return Decision("updated", lines)
    if claim is Claim.EDITED:
        return Decision("refused", remark="this file was edited after sdkgen wrote it")
    is_anothers = path == SETUP and ownership.has_our_header(present)
    return Decision("refused", remark="another package's setup.py is in the way" if is_anothers else "")


def _decide_pyproject(run: Run, ownership: "Ownership") -> tuple[Decision, bytes]:
    from sdkgen.tree.base import SETUP

    reason = ""
    try:
        if merge := ownership.merged_pyproject(run.sdk):
            return _merged(merge)
    except ValueError as error:
        reason = f"the generated keys cannot be merged into this file: {error}"
    if PYPROJECT not in run.sdk:
        return Decision("left"), b""
    content = run.sdk[PYPROJECT]
    lines = _record_lines(run, PYPROJECT, content)
    if as_written(run.disk[PYPROJECT]) == content:
        return Decision("unchanged", lines), content
    if run.force:
        return _replaced(run.disk[PYPROJECT], content, lines, is_readable=not reason)
    if SETUP in run.sdk and not ownership.wrote_pyproject:
        remark = reason or "this file is another project's"
        return Decision("left", remark=f"{remark}; to build the SDK, give it a folder of its own"), content
    return Decision("refused", remark=reason), content


def _merged(merge: Merge) -> tuple[Decision, bytes]:
    content = merge.content()
    outcome: Outcome = "unchanged" if not merge.changed else "updated" if content.strip() else "removed"
    remarks = []
    if merge.overwritten:
        remarks.append(f"the schema decides {', '.join(map(dotted, merge.overwritten))}, so change it there")
    if merge.doubtful:
        remarks.append(
            f"kept as yours, since the schema gives none: {', '.join(map(dotted, merge.doubtful))}"
        )
    lines = pyproject.record_lines(merge.ours)
    return Decision(outcome, lines, bool(merge.overwritten), "; ".join(remarks)), content


def _replaced(present: bytes, content: bytes, lines: list[str], is_readable: bool) -> tuple[Decision, bytes]:
    """Under `--force`. Settings for other tools, and comments, are worth a copy even then."""
    found = read_values(present) if is_readable else {}
    has_more = not is_readable or b"#" in present or not found.keys() <= read_values(content).keys()
    return Decision("updated", lines, needs_backup=has_more), content
