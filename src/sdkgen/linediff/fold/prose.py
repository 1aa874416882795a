"""Folds the changes in how a description is laid out. These rules judge the edits that rewriting leaves."""

import re
import string
from bisect import bisect_left
from collections.abc import Callable

from sdkgen.linediff.engine import Edit
from sdkgen.linediff.fold import rules
from sdkgen.linediff.fold.docstrings import QUOTES
from sdkgen.linediff.fold.rules import Rule
from sdkgen.linediff.fold.sides import Side

Normaliser = Callable[[str], str]

_NOT_LETTERS = bytes(set(range(128)).difference(string.ascii_letters.encode()))
_ENTRY_START = re.compile(r"^(:param .*? \w+: ?)", re.MULTILINE)
_ENTRY_INDENT = "\n" + " " * 7
_ESCAPE = re.compile(r'\\([\\"])')


def rule_for_edit(edit: Edit, old: Side, new: Side, normalise: Normaliser) -> Rule | None:
    before = b"".join(old.lines[edit.old_start : edit.old_end])
    after = b"".join(new.lines[edit.new_start : edit.new_end])
    if not before and not after and _precedes_entries(new.lines, edit.new_end):
        return rules.LEAD_TEXT_SPACING
    if not _may_be_layout(before, after):
        return None
    olds, news = _entries(old, edit.old_start, edit.old_end), _entries(new, edit.new_start, edit.new_end)
    if not olds or [label for label, _ in olds] != [label for label, _ in news]:
        return None
    for (_, was), (_, now) in zip(olds, news, strict=True):
        if was != now and normalise(was).rstrip("\n") != now and normalise(now).rstrip("\n") != was:
            return None
    return rules.NORMALISED_TEXT


def _precedes_entries(lines: list[bytes], index: int) -> bool:
    while index < len(lines) - 1 and not lines[index]:
        index += 1
    return index < len(lines) and lines[index].lstrip().startswith(b":param ")


def _may_be_layout(before: bytes, after: bytes) -> bool:
    """Normalising keeps every letter, except in the first line of a fence."""
    was, now = before.translate(None, _NOT_LETTERS), after.translate(None, _NOT_LETTERS)
    return was == now or (before.find(b"```") >= 0 and after.find(b"```") >= 0)


def _entries(side: Side, start: int, end: int) -> list[tuple[str, str]]:
    """The lead text or `:param` entries that the lines touch, as labels and descriptions."""
    position = bisect_left(side.docstrings, (start,)) - 1
    if position < 0 or end > side.docstrings[position].last:
        return []
    first, last = side.docstrings[position]
    lines = side.lines
    indent, _, rest = lines[first].partition(QUOTES)
    if rest or lines[last] != lines[first]:
        return []
    label = indent + b":param "
    if start == end:
        start = max(start - 1, first + 1)
    while start > first + 1 and not lines[start].startswith(label):
        start -= 1
    while end < last and not lines[end].startswith(label):
        end += 1
    text = b"\n".join(line.removeprefix(indent) for line in lines[start:end]).decode(errors="surrogateescape")
    lead, *labelled = _ENTRY_START.split(_ESCAPE.sub(r"\1", text))
    entries = zip(labelled[::2], labelled[1::2], strict=True)
    return [("", lead.rstrip("\n"))] + [
        (name, description.replace(_ENTRY_INDENT, "\n").rstrip("\n")) for name, description in entries
    ]
