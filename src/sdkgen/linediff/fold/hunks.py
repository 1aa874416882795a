"""Prints the edits that are left after folding, with the files' real lines and numbers."""

import re
from itertools import pairwise

from sdkgen.linediff.engine import CONTEXT_LINES, Ranges
from sdkgen.linediff.files import NO_FINAL_NEWLINE, hunk_range
from sdkgen.linediff.fold.sides import Side

_UNENDED = NO_FINAL_NEWLINE[:-1]
# git's function context: the nearest line above that starts like a name.
_LAST_HEADING = re.compile(rb"(?s:.*)\n([A-Za-z_$].{0,79})")


def print_hunks(old: Side, new: Side, olds: Ranges, news: Ranges, old_lines: list[bytes]) -> bytes:
    """Context comes from NEW, since the sides differ there by what was folded.

    `old_lines` has the real lines of each of `olds`.
    """
    lines = new.real_lines
    text, starts, ends = lines.padded, lines.offsets(news.starts), lines.offsets(news.ends)
    removed = [edit.replace(b"\n", b"\n-") for edit in old_lines]
    if removed[-1] and not old.content.endswith(b"\n") and olds.ends[-1] == len(old.real_lines):
        removed[-1] += _UNENDED
    firsts = _first_of_each_hunk(olds, news)
    limits = [news.starts[first] for first in firsts[1:]] + [len(lines) - text.endswith(b"\n\n")]
    parts: list[bytes] = []  # each starts with the newline that ends the line before it
    heading, searched, printed = b"", 0, 0
    for (first, after), limit in zip(pairwise([*firsts, len(starts)]), limits, strict=True):
        old_first, new_first, new_last = olds.starts[first], news.starts[first], news.ends[after - 1]
        before = min(CONTEXT_LINES, new_first - printed, old_first)
        start, printed = new_first - before, min(new_last + CONTEXT_LINES, limit)
        position = lines.offset(start)
        if found := _LAST_HEADING.match(text, searched, position):
            heading = b" " + found[1].rstrip()
        searched = position
        old_count = before + olds.ends[after - 1] - old_first + printed - new_last
        if old.line_numbers and old_first < len(old.line_numbers):
            old_first = max(old.line_numbers[old_first], before)
        ranges = hunk_range(old_first - before, old_count), hunk_range(start, printed - start)
        parts.append(b"\n@@ -%b +%b @@%b" % (*ranges, heading))
        for edit in range(first, after):
            context, added = text[position : starts[edit]], text[starts[edit] : ends[edit]]
            parts += context.replace(b"\n", b"\n "), removed[edit], added.replace(b"\n", b"\n+")
            position = ends[edit]
        parts.append(text[position : lines.offset(printed)].replace(b"\n", b"\n "))
    parts[0] = parts[0][1:]
    parts.append(NO_FINAL_NEWLINE if printed == len(lines) else b"\n")
    return b"".join(parts)


def _first_of_each_hunk(olds: Ranges, news: Ranges) -> list[int]:
    """Edits share a hunk if they are close, and equally far apart on both sides."""
    neighbours = enumerate(zip(olds.ends, olds.starts[1:], news.ends, news.starts[1:], strict=False), 1)
    return [0] + [
        edit
        for edit, (old_end, old_start, new_end, new_start) in neighbours
        if not old_start - old_end == new_start - new_end <= 2 * CONTEXT_LINES
    ]
