"""Compares two versions of one file."""

from sdkgen.linediff.results import FileDiff, Status
from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.support.search import count
from sdkgen.tree.limits import is_binary

NO_FINAL_NEWLINE = b"\n\\ No newline at end of file\n"

MAX_LINES = 5_000_000  # a diff takes about 100 bytes of memory for each, however short


def compare_file(path: str, old: bytes | None, new: bytes | None, old_path: str | None = None) -> FileDiff:
    """None stands for a file that is absent. Give `old_path` if the file was renamed."""
    file = describe_file(path, old, new, old_path)
    if file.binary or (old or b"") == (new or b""):
        return file
    if old and new:
        from sdkgen.linediff.engine import unified

        hunks, added, removed = unified(old, new)
    else:
        added, removed = count_lines(new or b""), count_lines(old or b"")
        header = b"@@ -%b +%b @@\n" % (hunk_range(0, removed), hunk_range(0, added))
        hunks = header + (_signed(b"+", new) if new else _signed(b"-", old or b""))
    return file._replace(added=added, removed=removed, unified=hunks)


def describe_file(path: str, old: bytes | None, new: bytes | None, old_path: str | None = None) -> FileDiff:
    """Everything but the lines."""
    old_path = None if old is None else old_path or path
    status: Status = (
        "added" if old is None else "removed" if new is None else "changed" if old_path == path else "renamed"
    )
    binary = old != new and (is_binary(old or b"") or is_binary(new or b""))
    if not binary and any(has_too_many_lines(side) for side in (old, new) if side):
        hint = "leave it out with --exclude"
        raise SdkgenError(Problem(f"it has more than the limit of {MAX_LINES:,} lines", path, hint))
    ends = _line_end(old or b""), _line_end(new or b"")
    line_ends = " → ".join(ends) if all(ends) and ends[0] != ends[1] and not binary else ""
    return FileDiff(path, old_path, status, binary=binary, line_ends=line_ends)


def has_too_many_lines(content: bytes, most: int = MAX_LINES) -> bool:
    return len(content) > most and count(content, b"\n") > most


def count_lines(text: bytes) -> int:
    is_unended = bool(text) and not text.endswith(b"\n")
    return count(text, b"\n") + is_unended


def hunk_range(start: int, lines: int) -> bytes:
    """As a hunk's header names so many lines from index `start`."""
    number = start + 1 if lines else start  # an empty range names the line before it
    return b"%d" % number if lines == 1 else b"%d,%d" % (number, lines)


def _signed(sign: bytes, text: bytes) -> bytes:
    lines = text.removesuffix(b"\n").replace(b"\n", b"\n" + sign)
    return b"".join((sign, lines, b"\n" if text.endswith(b"\n") else NO_FINAL_NEWLINE))


def _line_end(text: bytes) -> str:
    first = text.find(b"\n")
    return "" if first < 0 else "CRLF" if text.endswith(b"\r", 0, first) else "LF"
