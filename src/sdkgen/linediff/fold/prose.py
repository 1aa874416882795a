"""Folds the changes in how a description is laid out. These rules judge the edits that rewriting leaves."""

import re
import string
from collections.abc import Callable

from sdkgen.linediff.engine import Edit
from sdkgen.linediff.fold import rules
from sdkgen.linediff.fold.rules import Rule
from sdkgen.linediff.fold.sides import Side

Normaliser = Callable[[str], str]

_QUOTES = b'"""'
_BACKTICK = ord("`")  # looking for an integer in bytes is several times faster
_LONGEST_DOCSTRING = 5000  # lines; bounds the work for each edit
_NOT_LETTERS = bytes(set(range(128)).difference(string.ascii_letters.encode()))
_LETTER = re.compile(rb"[A-Za-z]")
_FENCE_INFO = re.compile(rb"(``` *+\w*+).*")
_ENTRY_START = re.compile(rb"^(:param .*? \w+: ?)", re.MULTILINE)
_ENTRY_INDENT = b"\n" + b" " * 7
_ESCAPE = re.compile(rb'\\([\\"])')


def rule_for_edit(edit: Edit, old: Side, new: Side, normalise: Normaliser) -> Rule | None:
    if (edit.old_start == edit.old_end or edit.new_start == edit.new_end) and _LETTER.search(edit.lines):
        return None
    before, _, after = edit.lines.partition(b"\n+")
    if _letters(before) != _letters(after) or edit.lines.find(_QUOTES) >= 0:
        return None
    is_blank = not edit.lines.replace(b"\n+", b"").replace(b"\n-", b"").strip(b"\n")
    if is_blank and _precedes_entries(new.lines, edit.new_end):
        return rules.LEAD_TEXT_SPACING
    old_quotes, old_text = _surroundings(old.lines, edit.old_start, edit.old_end)
    new_quotes, new_text = _surroundings(new.lines, edit.new_start, edit.new_end)
    if _letters(old_text) != _letters(new_text):
        return None
    olds, news = _entries(old_text), _entries(new_text)
    if olds[1::2] != news[1::2]:
        return None
    for was, now in zip(olds[::2], news[::2], strict=True):
        if was != now and normalise(was).rstrip("\n") != now and normalise(now).rstrip("\n") != was:
            return None
    in_docstrings = old_quotes in old.docstring_starts and new_quotes in new.docstring_starts
    return rules.NORMALISED_TEXT if in_docstrings else None


def _precedes_entries(lines: list[bytes], index: int) -> bool:
    while index < len(lines) - 1 and not lines[index]:
        index += 1
    return index < len(lines) and lines[index].lstrip().startswith(b":param ")


def _letters(text: bytes) -> bytes:
    """Normalising keeps every letter, except in the first line of a fence."""
    if _BACKTICK in text:
        text = _FENCE_INFO.sub(lambda fence: fence[1], text)
    return text.translate(None, _NOT_LETTERS)


def _surroundings(lines: list[bytes], start: int, end: int) -> tuple[int, bytes]:
    """The line with the opening quotes (-1 if none), and the lead text or entries that the lines touch."""
    above = range(start - 1, max(start - _LONGEST_DOCSTRING, -1), -1)
    first = next((index for index in above if lines[index].find(_QUOTES) >= 0), -1)
    if first < 0 or lines[first].lstrip() != _QUOTES:
        return -1, b""
    indent = lines[first].removesuffix(_QUOTES)
    label = indent + b":param "
    if start == end:
        start = max(start - 1, first + 1)
    while start > first + 1 and not lines[start].startswith(label):
        start -= 1
    last = min(len(lines), first + _LONGEST_DOCSTRING)
    while end < last and not lines[end].startswith(label) and lines[end].find(_QUOTES) < 0:
        end += 1
    return first, b"\n".join([line.removeprefix(indent) for line in lines[start:end]])


def _entries(text: bytes) -> list[str]:
    """The lead text, then each entry's label and description."""
    parts = _ENTRY_START.split(_ESCAPE.sub(rb"\1", text))
    parts[2::2] = [description.replace(_ENTRY_INDENT, b"\n") for description in parts[2::2]]
    return [part.decode(errors="surrogateescape").rstrip("\n") for part in parts]
