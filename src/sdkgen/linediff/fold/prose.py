"""Folds the changes in how a description is laid out. These rules judge the edits that rewriting leaves."""

import re
import string
from collections.abc import Callable
from typing import NamedTuple

from sdkgen.linediff.engine import Edit
from sdkgen.linediff.fold import rules
from sdkgen.linediff.fold.rules import Rule
from sdkgen.linediff.fold.sides import Side

Normaliser = Callable[[str], str]

_QUOTES = b'"""'
_LABEL = b":param "
_BACKTICK = ord("`")  # looking for an integer in bytes is several times faster
_MOST_BLANK_LINES = 8
_NOT_LETTERS = bytes(set(range(128)).difference(string.ascii_letters.encode()))
_LETTER = re.compile(rb"[A-Za-z]")
_FENCE_INFO = re.compile(rb"(``` *+\w*+).*")
_ENTRY_START = re.compile(rb"^(:param .*? \w+: ?)", re.MULTILINE)
_ENTRY_INDENT = b"\n" + b" " * 7
_ESCAPE = re.compile(rb'\\([\\"])')


class _Passage(NamedTuple):
    """The lead text or `:param` entries that an edit touches, as indexes of lines."""

    quotes: int  # the nearest line above with triple quotes
    start: int
    end: int


class _Passages:
    """Finds the passages of edits that come in order, looking at no line twice."""

    def __init__(self, side: Side) -> None:
        self._side = side
        self._last = _Passage(-1, 0, 0)
        self._searched = 0

    def around(self, start: int, end: int) -> _Passage:
        lines = self._side.lines
        quotes, first, last = self._last
        touched = start + (start < end)  # lines that are only inserted belong to the entry above
        for index in reversed(range(self._searched, min(touched, len(lines)))):
            text = lines[index].lstrip()
            if text.startswith(_QUOTES):
                quotes, first = index, max(first, index + 1)
                break
            if index > first and text.startswith(_LABEL):
                first = index
        last = max(last, end)
        while last < len(lines) and not lines[last].lstrip().startswith((_LABEL, _QUOTES)):
            last += 1
        self._last, self._searched = _Passage(quotes, first, last), touched
        return self._last


class Prose:
    """Judges the edits of one file."""

    def __init__(self, old: Side, new: Side, normalise: Normaliser) -> None:
        self._old, self._new = old, new
        self._old_passages, self._new_passages = _Passages(old), _Passages(new)
        self._normalise = normalise
        self._verdicts: dict[tuple[_Passage, _Passage], bool] = {}

    def rule_for(self, edit: Edit) -> Rule | None:
        old_start, old_end, new_start, new_end, lines = edit
        if (old_start == old_end or new_start == new_end) and _LETTER.search(lines):
            return None
        before, _, after = lines.partition(b"\n+")
        if _letters(before) != _letters(after) or lines.find(_QUOTES) >= 0:
            return None
        is_blank = not lines.replace(b"\n+", b"").replace(b"\n-", b"").strip(b"\n")
        if is_blank and _precedes_entries(self._new.real_lines, *self._new.real_indexes([new_end])):
            return rules.LEAD_TEXT_SPACING
        passages = (
            self._old_passages.around(old_start, old_end),
            self._new_passages.around(new_start, new_end),
        )
        if passages not in self._verdicts:
            self._verdicts[passages] = self._is_only_normalised(*passages)
        return rules.NORMALISED_TEXT if self._verdicts[passages] else None

    def _is_only_normalised(self, old: _Passage, new: _Passage) -> bool:
        if old.quotes < 0 or new.quotes < 0:
            return False
        old_text, new_text = _text(self._old, old), _text(self._new, new)
        if _letters(old_text) != _letters(new_text):
            return False
        olds, news = _entries(old_text), _entries(new_text)
        return (
            olds[1::2] == news[1::2]
            and all(map(self._says_the_same, olds[::2], news[::2]))
            and old.end <= self._old.docstring_ends.get(old.quotes, -1)
            and new.end <= self._new.docstring_ends.get(new.quotes, -1)
        )

    def _says_the_same(self, was: str, now: str) -> bool:
        return (
            was == now or self._normalise(was).rstrip("\n") == now or self._normalise(now).rstrip("\n") == was
        )


def _precedes_entries(lines: list[bytes], index: int) -> bool:
    following = b"".join(lines[index : index + _MOST_BLANK_LINES + 1])
    return following.lstrip().startswith(_LABEL)


def _letters(text: bytes) -> bytes:
    """Normalising keeps every letter, except in the first line of a fence."""
    if _BACKTICK in text:
        text = _FENCE_INFO.sub(lambda fence: fence[1], text)
    return text.translate(None, _NOT_LETTERS)


def _text(side: Side, passage: _Passage) -> bytes:
    indent = side.lines[passage.quotes].partition(_QUOTES)[0]
    return b"\n".join([line.removeprefix(indent) for line in side.lines[passage.start : passage.end]])


def _entries(text: bytes) -> list[str]:
    """The lead text, then each entry's label and description."""
    parts = _ENTRY_START.split(_ESCAPE.sub(rb"\1", text))
    parts[2::2] = [description.replace(_ENTRY_INDENT, b"\n") for description in parts[2::2]]
    return [part.decode(errors="surrogateescape").rstrip("\n") for part in parts]
