"""The parts of a generated docstring, in a module's bytes: lead text, then `:param` entries."""

import re
from typing import NamedTuple

from sdkgen.sdk.syntax.strings import QUOTES
from sdkgen.support.patterns import pattern
from sdkgen.support.search import rfind

_ENTRY = b":param "
_LABEL = pattern(rb"^(:param .*? \w+: ?)", re.MULTILINE)
_CONTINUATION = b"\n" + b" " * len(_ENTRY)
_ESCAPE = pattern(rb'\\([\\"])')
_BLANK_LINES_THEN_ENTRY = pattern(rb"(?:\n *+){1,9}:param ")
_PASSAGE_END = pattern(rb'\n[ \t]*+(?::param |""")|\n\Z')


class Passage(NamedTuple):
    """A lead text or some entries. Each offset is that of the newline before a line."""

    quotes: int  # the nearest line above that starts with triple quotes; -1 if there is none
    start: int
    end: int


class Passages:
    """Finds the passages around places that come in order, looking at no line twice."""

    def __init__(self, text: bytes) -> None:
        """`text` starts and ends with a newline."""
        self._text = text
        self._last = Passage(-1, 0, 0)
        self._searched = 0

    def around(self, start: int, end: int) -> Passage:
        """From the last one that begins before `start`, to the first boundary from `end` on."""
        text = self._text
        quotes, first, last = self._last
        if (found := self._last_line_with(QUOTES, self._searched, start)) >= 0:
            quotes, first = found, max(first, text.index(b"\n", found + 1))
        first = max(first, self._last_line_with(_ENTRY, max(first, self._searched), start))
        last = next(_PASSAGE_END.finditer(text, max(last, end))).start()
        self._last, self._searched = Passage(quotes, first, last), start
        return self._last

    def unindented(self, passage: Passage) -> bytes:
        indent = self._text[passage.quotes : self._text.index(QUOTES, passage.quotes)]
        return self._text[passage.start : passage.end].replace(indent, b"\n").removeprefix(b"\n")

    def _last_line_with(self, beginning: bytes, start: int, end: int) -> int:
        while (found := rfind(self._text, beginning, start, end)) >= 0:
            end = self._text.rfind(b"\n", 0, found)
            if self._text[end : found + len(beginning)].lstrip().startswith(beginning):
                return end
        return -1


def entries_follow(text: bytes, newline: int) -> bool:
    return _BLANK_LINES_THEN_ENTRY.match(text, newline) is not None


def labels_and_descriptions(passage: bytes) -> tuple[list[bytes], list[str]]:
    """Of an unindented passage. The first description is the lead text, and has no label."""
    lead, *entries = _LABEL.split(_ESCAPE.sub(rb"\1", passage))
    labels, descriptions = entries[::2], [text.replace(_CONTINUATION, b"\n") for text in entries[1::2]]
    return labels, [text.decode(errors="surrogateescape").rstrip("\n") for text in (lead, *descriptions)]
