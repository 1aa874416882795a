"""Folds the changes in how a description is laid out. These rules judge the edits that rewriting leaves."""

import re
import string
from collections import Counter
from collections.abc import Callable
from itertools import compress
from operator import ne, not_
from typing import NamedTuple

from sdkgen.linediff.fold import rules
from sdkgen.linediff.fold.rules import Rule
from sdkgen.linediff.fold.sides import APART, Edits, Side
from sdkgen.sdk.syntax.strings import QUOTES, Span
from sdkgen.support.search import contains, rfind

Normaliser = Callable[[str], str]

_NOT_LETTERS = bytes(set(range(128)).difference(string.ascii_letters.encode(), APART))
_LETTER = re.compile(rb"[A-Za-z]")
_FENCE_INFO = re.compile(rb"(``` *+\w*+).*")
_ENTRY_START = re.compile(rb"^(:param .*? \w+: ?)", re.MULTILINE)
_ENTRY_INDENT = b"\n" + b" " * 7
_ESCAPE = re.compile(rb'\\([\\"])')
_THEN_ENTRIES = re.compile(rb"(?:\n *+){1,9}:param ")
_PASSAGE_END = re.compile(rb'\n[ \t]*+(?::param |""")|\n\Z')


class _Passage(NamedTuple):
    """The lead text or `:param` entries that an edit touches, as offsets of lines."""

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
        text = lines.padded
        quotes, first, last = self._last
        # Lines that are only inserted belong to the entry above.
        touched, end = lines.offsets((start + (start < end), end))
        if (found := _last_line_with(QUOTES, text, self._searched, touched)) >= 0:
            quotes, first = found, max(first, text.index(b"\n", found + 1))
        first = max(first, _last_line_with(b":param ", text, max(first, self._searched), touched))
        last = next(_PASSAGE_END.finditer(text, max(last, end))).start()
        self._last, self._searched = _Passage(quotes, first, last), touched
        return self._last


def _last_line_with(beginning: bytes, text: bytes, start: int, end: int) -> int:
    while (found := rfind(text, beginning, start, end)) >= 0:
        end = text.rfind(b"\n", 0, found)
        if text[end : found + len(beginning)].lstrip().startswith(beginning):
            return end
    return -1


class Prose:
    """Judges the edits of one file."""

    def __init__(self, old: Side, new: Side, normalise: Normaliser) -> None:
        self._old, self._new = old, new
        self._old_passages, self._new_passages = _Passages(old), _Passages(new)
        self._normalise = normalise
        self._blank = b"\n" + old.marks + new.marks
        self._verdicts: dict[tuple[_Passage, _Passage], bool] = {}

    def fold(self, removed: Edits, added: Edits) -> tuple[list[bool], Counter[Rule]]:
        """Whether each edit is left, and the lines that each rule explains."""
        (olds, before), (news, after) = removed, added
        is_left = list(map(ne, _letters_of_each(before, after), _letters_of_each(after, before)))
        counts: Counter[Rule] = Counter()
        for edit in compress(range(len(is_left)), map(not_, is_left)):
            old, new = (olds.starts[edit], olds.ends[edit]), (news.starts[edit], news.ends[edit])
            if rule := self._rule_for(old, new, before[edit] + after[edit]):
                counts[rule] += max(old[1] - old[0], new[1] - new[0])
            else:
                is_left[edit] = True
        return is_left, counts

    def _rule_for(self, old: Span, new: Span, lines: bytes) -> Rule | None:
        if contains(lines, QUOTES):
            return None
        if not lines.strip(self._blank) and self._precedes_entries(new[1]):
            return rules.LEAD_TEXT_SPACING
        passages = self._old_passages.around(*old), self._new_passages.around(*new)
        if passages not in self._verdicts:
            self._verdicts[passages] = self._is_only_normalised(*passages)
        return rules.NORMALISED_TEXT if self._verdicts[passages] else None

    def _precedes_entries(self, index: int) -> bool:
        lines = self._new.real_lines
        offset = lines.offset(*self._new.real_indexes([index]))
        return _THEN_ENTRIES.match(lines.padded, offset) is not None and not self._new.is_in_value(offset)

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
            and self._old.in_docstring(old.start, old.end)
            and self._new.in_docstring(new.start, new.end)
        )

    def _says_the_same(self, was: str, now: str) -> bool:
        return (
            was == now or self._normalise(was).rstrip("\n") == now or self._normalise(now).rstrip("\n") == was
        )


def _letters_of_each(texts: list[bytes], others: list[bytes]) -> list[bytes]:
    """In one go, since `translate` is slow to start. Beside an empty text, one letter says as much as all."""
    needed = [
        text if other or not _LETTER.search(text) else b"x" for text, other in zip(texts, others, strict=True)
    ]
    return _letters((b"\n" + APART).join(needed)).split(APART)


def _letters(text: bytes) -> bytes:
    """Normalising keeps every letter, except in the first line of a fence."""
    if contains(text, b"```"):
        text = _FENCE_INFO.sub(lambda fence: fence[1], text)
    return text.translate(None, _NOT_LETTERS)


def _text(side: Side, passage: _Passage) -> bytes:
    text = side.lines.padded
    indent = text[passage.quotes : text.index(QUOTES, passage.quotes)]
    return text[passage.start : passage.end].replace(indent, b"\n")[1:]


def _entries(text: bytes) -> list[str]:
    """The lead text, then each entry's label and description."""
    parts = _ENTRY_START.split(_ESCAPE.sub(rb"\1", text))
    parts[2::2] = [description.replace(_ENTRY_INDENT, b"\n") for description in parts[2::2]]
    return [part.decode(errors="surrogateescape").rstrip("\n") for part in parts]
