"""Prints the edits that are left after folding, with the files' real lines and numbers."""

from collections.abc import Iterator, Sequence
from string import ascii_letters

from sdkgen.linediff.engine import CONTEXT_LINES, Edit
from sdkgen.linediff.files import NO_FINAL_NEWLINE, hunk_range
from sdkgen.linediff.fold.sides import Side

_HEADING_STARTS = frozenset(bytes([start]) for start in (ascii_letters + "_$").encode())
_HEADING_BYTES = 80


def print_hunks(old: Side, new: Side, edits: Sequence[Edit]) -> bytes:
    """`edits` count real lines. Context comes from NEW, since the sides differ there by what was folded."""
    old_lines, new_lines = old.real_lines, new.real_lines
    new_count = len(new_lines) - (not new_lines[-1])
    groups = list(_grouped(edits))
    limits = [group[0].new_start for group in groups[1:]] + [new_count]
    parts = []
    heading, searched, printed = b"", 0, 0
    for group, limit in zip(groups, limits, strict=True):
        first, last = group[0], group[-1]
        before = min(CONTEXT_LINES, first.new_start - printed, first.old_start)
        start = position = first.new_start - before
        printed = min(last.new_end + CONTEXT_LINES, limit)
        heading, searched = _heading(new_lines, searched, start) or heading, start
        old_start = first.old_start - before
        if old.line_numbers and first.old_start < len(old.line_numbers):
            old_start = max(old.line_numbers[first.old_start] - before, 0)
        old_count = before + last.old_end - first.old_start + printed - last.new_end
        ranges = hunk_range(old_start, old_count), hunk_range(start, printed - start)
        parts.append(b"@@ -%b +%b @@%b\n" % (*ranges, heading))
        for edit in group:
            parts += (
                _signed(b" ", new_lines, position, edit.new_start),
                _signed(b"-", old_lines, edit.old_start, edit.old_end),
                _signed(b"+", new_lines, edit.new_start, edit.new_end),
            )
            position = edit.new_end
        parts.append(_signed(b" ", new_lines, position, printed))
    return b"".join(parts)


def _grouped(edits: Sequence[Edit]) -> Iterator[list[Edit]]:
    """Edits share a hunk if they are close, and equally far apart on both sides."""
    group = [edits[0]]
    for edit in edits[1:]:
        gap = edit.new_start - group[-1].new_end
        if gap > 2 * CONTEXT_LINES or gap != edit.old_start - group[-1].old_end:
            yield group
            group = []
        group.append(edit)
    yield group


def _heading(lines: list[bytes], start: int, end: int) -> bytes:
    """git's function context: the nearest line above that starts like a name."""
    for line in reversed(lines[start:end]):
        if line[:1] in _HEADING_STARTS:
            return b" " + line[:_HEADING_BYTES].rstrip()
    return b""


def _signed(sign: bytes, lines: list[bytes], start: int, end: int) -> bytes:
    if start >= end:
        return b""
    return b"".join(
        (sign, (b"\n" + sign).join(lines[start:end]), NO_FINAL_NEWLINE if end == len(lines) else b"\n")
    )
