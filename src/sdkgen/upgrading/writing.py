"""Puts fixed files in place."""

from collections.abc import Sequence
from pathlib import Path

from sdkgen.support.atomic import replace_file
from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.upgrading.outcome import Edited


def write_edits(edits: Sequence[Edited]) -> None:
    """Each file is replaced whole, behind any link to it."""
    if changed := [edit.file for edit in edits if Path(edit.file).read_bytes() != edit.old]:
        hint = "nothing was written; run it again"
        raise SdkgenError(*(Problem("it changed while it was being fixed", file, hint) for file in changed))
    for done, edit in enumerate(edits):
        try:
            replace_file(Path(edit.file).resolve(), [edit.new])
        except OSError as error:
            hint = f"already fixed: {', '.join(each.file for each in edits[:done])}" if done else ""
            raise SdkgenError(Problem(f"cannot be written: {error.strerror}", edit.file, hint)) from None
