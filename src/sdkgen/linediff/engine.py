"""The line diff itself, by libgit2, which runs the same algorithm as git."""

import re
from typing import NamedTuple

import pygit2
from pygit2.enums import DiffOption

CONTEXT_LINES = 3

_AS_GIT = DiffOption.INDENT_HEURISTIC | DiffOption.FORCE_TEXT
_RANGES = re.compile(rb"\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")


class Edit(NamedTuple):
    """Lines `old_start:old_end` became lines `new_start:new_end`, counted from 0."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


def unified(old: bytes, new: bytes) -> tuple[bytes, int, int]:
    """The hunks, the number of lines added and the number removed."""
    patch = _patch(old, new, CONTEXT_LINES)
    _, added, removed = patch.line_stats
    return _from(b"\n@@ ", patch.data), added, removed


def edits(old: bytes, new: bytes) -> list[Edit]:
    if old == new:
        return []
    found = []
    for old_line, old_count, new_line, new_count in _RANGES.findall(_patch(old, new, 0).data):
        found.append(Edit(*_span(old_line, old_count), *_span(new_line, new_count)))
    return found


def binary_patch(old: bytes | None, new: bytes | None) -> bytes:
    """With an `index` line of full hashes, without which `git apply` refuses binary data."""
    patch = pygit2.Patch.create_from(old, new, flag=DiffOption.FORCE_BINARY | DiffOption.SHOW_BINARY)
    old_id, new_id = ("0" * 40 if side is None else pygit2.hash(side) for side in (old, new))
    return f"index {old_id}..{new_id}\n".encode() + _from(b"\nGIT binary patch\n", patch.data)


def _patch(old: bytes, new: bytes, context_lines: int) -> pygit2.Patch:
    return pygit2.Patch.create_from(old, new, flag=_AS_GIT, context_lines=context_lines)


def _from(marker: bytes, patch: bytes) -> bytes:
    start = patch.find(marker)
    return patch[start + 1 :] if start >= 0 else b""


def _span(line: bytes, count: bytes) -> tuple[int, int]:
    length = int(count or 1)
    start = int(line) - 1 if length else int(line)  # an empty range names the line before it
    return start, start + length
