"""Prints the edits that are left after folding, with the files' real lines and numbers."""

import re
from itertools import pairwise
from operator import sub

from sdkgen.linediff.engine import CONTEXT_LINES, Ranges
from sdkgen.linediff.files import NO_FINAL_NEWLINE, hunk_range
from sdkgen.linediff.fold.sides import FoldedText

_UNENDED = NO_FINAL_NEWLINE.removesuffix(b"\n")
# git's function context: the nearest line above that starts like a name.
_LAST_HEADING = re.compile(rb"(?s:.*)\n([A-Za-z_$].{0,79})")


def print_hunks(
    old: FoldedText, new: FoldedText, olds: Ranges, news: Ranges, old_lines: list[bytes]
) -> bytes:
    """Context comes from NEW, since the sides differ there by what was folded.

    `old_lines` has the real lines of each of `olds`.
    """
    lines = new.real_lines
    text, starts, ends = lines.padded, lines.offsets(news.starts), lines.offsets(news.ends)
    removed = [edit.replace(b"\n", b"\n-") for edit in old_lines]
    if removed[-1] and not old.content.endswith(b"\n") and olds.ends[-1] == len(old.real_lines):
        removed[-1] += _UNENDED
    firsts = _first_of_each_hunk(olds, news)
    line_count = len(lines) - 1 if text.endswith(b"\n\n") else len(lines)  # none follows a final newline
    limits = [news.starts[first] for first in firsts[1:]] + [line_count]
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
    parts[0] = parts[0].removeprefix(b"\n")
    parts.append(NO_FINAL_NEWLINE if printed == len(lines) else b"\n")
    return b"".join(parts)


def _first_of_each_hunk(olds: Ranges, news: Ranges) -> list[int]:
    """Edits share a hunk if they are close, and equally far apart on both sides."""
    old_gaps, new_gaps = (map(sub, side.starts[1:], side.ends) for side in (olds, news))
    gaps = enumerate(zip(old_gaps, new_gaps, strict=True), start=1)
    return [0] + [edit for edit, (old, new) in gaps if old != new or new > 2 * CONTEXT_LINES]
