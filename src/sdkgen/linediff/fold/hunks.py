"""Prints the edits that are left after folding, with the files' real lines and numbers."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from string import ascii_letters

from sdkgen.linediff.engine import CONTEXT_LINES
from sdkgen.linediff.files import NO_FINAL_NEWLINE, hunk_range
from sdkgen.linediff.fold.sides import Side

Ranges = tuple[int, int, int, int]  # the start and end of some real lines of OLD, and of NEW

_UNENDED = NO_FINAL_NEWLINE[:-1]
_HEADING_STARTS = frozenset((ascii_letters + "_$").encode())
_HEADING_BYTES = 80


def print_hunks(old: Side, new: Side, edits: Sequence[Ranges]) -> bytes:
    """Context comes from NEW, since the sides differ there by what was folded."""
    old_lines, new_lines = old.real_lines, new.real_lines
    groups = list(_grouped(edits))
    limits = [group[0][2] for group in groups[1:]] + [len(new_lines) - (not new_lines[-1])]
    parts: list[bytes] = []  # each starts with the newline that ends the line before it
    heading, searched, printed = b"", 0, 0
    for group, limit in zip(groups, limits, strict=True):
        (old_first, _, new_first, _), (_, old_last, _, new_last) = group[0], group[-1]
        before = min(CONTEXT_LINES, new_first - printed, old_first)
        start = position = new_first - before
        printed = min(new_last + CONTEXT_LINES, limit)
        heading, searched = _heading(new_lines, searched, start) or heading, start
        old_count = before + old_last - old_first + printed - new_last
        if old.line_numbers and old_first < len(old.line_numbers):
            old_first = max(old.line_numbers[old_first], before)
        ranges = hunk_range(old_first - before, old_count), hunk_range(start, printed - start)
        parts.append(b"\n@@ -%b +%b @@%b" % (*ranges, heading))
        for old_start, old_end, new_start, new_end in group:
            if position < new_start:
                parts += b"\n ", b"\n ".join(new_lines[position:new_start])
            if old_start < old_end:
                parts += b"\n-", b"\n-".join(old_lines[old_start:old_end])
                if old_end == len(old_lines):
                    parts.append(_UNENDED)
            if new_start < new_end:
                parts += b"\n+", b"\n+".join(new_lines[new_start:new_end])
            position = new_end
        if position < printed:
            parts += b"\n ", b"\n ".join(new_lines[position:printed])
    parts[0] = parts[0][1:]
    parts.append(NO_FINAL_NEWLINE if printed == len(new_lines) else b"\n")
    return b"".join(parts)


def _grouped(edits: Sequence[Ranges]) -> Iterator[list[Ranges]]:
    """Edits share a hunk if they are close, and equally far apart on both sides."""
    group = [edits[0]]
    for (_, old_end, _, new_end), edit in pairwise(edits):
        gap = edit[2] - new_end
        if gap > 2 * CONTEXT_LINES or gap != edit[0] - old_end:
            yield group
            group = []
        group.append(edit)
    yield group


def _heading(lines: list[bytes], start: int, end: int) -> bytes:
    """git's function context: the nearest line above that starts like a name."""
    for line in reversed(lines[start:end]):
        if line and line[0] in _HEADING_STARTS:
            return b" " + line[:_HEADING_BYTES].rstrip()
    return b""
