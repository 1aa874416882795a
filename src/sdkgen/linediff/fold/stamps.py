"""Folds what building a release writes: versions and the generator's fixed files."""

from sdkgen.distribution.stamps import BUILD_TOOL_STAMP, release_stamps
from sdkgen.distribution.versions import is_same_version
from sdkgen.linediff.files import compare_file
from sdkgen.linediff.fold import rules
from sdkgen.linediff.fold.sides import DROPPED, FoldedText
from sdkgen.sdk import utilities
from sdkgen.sdk.shape import UTILITIES_FILE

_GIT_FILES = {
    ".gitignore": b"*.pyc\n__pycache__\n.mypy_cache\ndist\nbuild\n*.egg-info\n",
    ".gitattributes": b"* linguist-generated\n",
}


def is_git_file(path: str, old: bytes | None, new: bytes | None) -> bool:
    """Whether it is the generator's own, and only one side has it."""
    return path in _GIT_FILES and {old, new} == {None, _GIT_FILES[path]}


def fold_version(name: str, old: FoldedText, new: FoldedText, versions: tuple[str, str]) -> None:
    """A stamp that is not its release's version shows: it may fetch another plugin."""
    stamps = (
        utilities.version_stamps() if name == UTILITIES_FILE else release_stamps(name, old.text, new.text)
    )
    for stamp in stamps:
        before, after = stamp.search(old.text), stamp.search(new.text)
        if before and after and all(map(_agree, (before[1], after[1]), versions)):
            new.replace_group(rules.VERSION, after, before[1])
    if name == "WHEEL":
        before, after = BUILD_TOOL_STAMP.search(old.text), BUILD_TOOL_STAMP.search(new.text)
        if before and after:
            new.replace_group(rules.VERSION, after, before[1])


def _agree(stamp: bytes, version: str) -> bool:
    """A package's bare folder has no version other than its stamps."""
    return not version or is_same_version(stamp.decode(), version)


def fold_utilities(old: FoldedText, new: FoldedText) -> None:
    """Only the body. The tail, which says where the plugin comes from, is compared."""
    before, after = utilities.revision_of(old.text), utilities.revision_of(new.text)
    if before and after and before != after and all(utilities.HEADER.match(side.text) for side in (old, new)):
        changes = compare_file("", _drop_body(old), _drop_body(new))
        new.counted[rules.UTILITIES] += max(changes.added, changes.removed)


def _drop_body(side: FoldedText) -> bytes:
    header, body, _ = utilities.parts(side.text)
    # The last line stays, or an edit just below would bring the whole body back into view.
    lines, newline, _ = body.rpartition(b"\n")
    whole = lines + newline
    side.text = header + DROPPED * whole.count(b"\n") + side.text.removeprefix(header + whole)
    return lines
