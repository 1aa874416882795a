"""One version of a file while it is rewritten, and the way back to its real lines."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress, repeat
from operator import add
from typing import NamedTuple

from sdkgen.linediff.engine import Ranges
from sdkgen.linediff.fold.rules import LONG_MARK_END, LONG_MARK_START, RULES, SHORT_MARKS, FoldRule
from sdkgen.sdk.syntax.strings import ByteSpan, is_docstring, is_in_string, long_strings, long_values
from sdkgen.support.search import LineStarts, count, find, first_of, last_of

DROPPED = b"\0"  # stands for a whole line, newline included
MASK = b"\x1f"  # starts a line inside a string, so that no pattern matches there
STRAY = b"\x1e"  # follows a name from a `builtins` that the file does not import
APART = b"\x1d"  # separates pieces of text that are worked on together
_CONTROLS = SHORT_MARKS + LONG_MARK_START + LONG_MARK_END + DROPPED + MASK + STRAY + APART


def has_marks(text: bytes) -> bool:
    """A file that has one of these bytes of its own is not rewritten."""
    return last_of(text, _CONTROLS) >= 0


def dropped(rule: FoldRule, lines: bytes) -> bytes:
    """What takes the place of these whole lines."""
    return (rule.mark + DROPPED) * lines.count(b"\n")


def unmarked(text: bytes) -> bytes:
    return _split_marks(text)[0]


def _split_marks(text: bytes) -> tuple[bytes, Counter[bytes]]:
    """The text without marks, and how many there were of each."""
    counts: Counter[bytes] = Counter()
    start = 0
    while (start := first_of(text, _CONTROLS, start)) >= 0:
        last = text.index(LONG_MARK_END, start) if text.startswith(LONG_MARK_START, start) else start
        mark = text[start : last + 1]
        shorter = text.replace(mark, b"")  # marks are sparse, so this beats `translate`
        text, counts[mark] = shorter, (len(text) - len(shorter)) // len(mark)
    return text, counts


class HalfEdits(NamedTuple):
    """One side's half of each edit between the rewritten texts."""

    ranges: Ranges
    texts: list[bytes]  # the lines with their marks, each after a newline

    def only(self, wanted: Sequence[bool]) -> "HalfEdits":
        starts, ends = (list(compress(indexes, wanted)) for indexes in self.ranges)
        return HalfEdits(Ranges(starts, ends), list(compress(self.texts, wanted)))


class FoldedText:
    """Rewrites change `text`. They keep the number of lines, counting those that they drop."""

    def __init__(self, content: bytes) -> None:
        self.content = content
        self.text = content
        self.counted: Counter[FoldRule] = Counter()  # lines explained without a mark
        self.line_numbers: Sequence[int] | None = None  # the real index of each line, if lines were moved
        self._is_masked = False
        self._strings: list[ByteSpan] = []  # those of the rewritten text that have been read

    @cached_property
    def values(self) -> list[ByteSpan]:
        """The strings of `content` that span lines and are not docstrings."""
        return long_values(self.content)

    def is_in_value(self, offset: int) -> bool:
        """Of an offset into `content`."""
        return offset < _last_before(self.values, offset).end

    def mask_values(self) -> None:
        """Call it before a rewrite that looks at more than the head of the file."""
        if self._is_masked:
            return
        text, position = self.text, 0
        pieces: list[bytes] = []
        self._is_masked = True
        for start, end in self.values if text is self.content else long_values(text):
            pieces += text[position:start], text[start:end].replace(b"\n", b"\n" + MASK)
            position = end
        if pieces:
            self.text = b"".join([*pieces, text[position:]])

    def replace_group(self, rule: FoldRule, match: re.Match[bytes], value: bytes) -> None:
        """Takes a match in `text` that has one group."""
        if match[1] != value:
            self.text = self.text[: match.start(1)] + value + rule.mark + self.text[match.end(1) :]

    def drop(self, rule: FoldRule, lines: bytes) -> None:
        """Drops the first run of these whole lines, given with their newlines, unless it is in a string."""
        start = find(self.text, lines)
        if start < 0 or is_in_string(self.text, start):
            return
        if not start or self.text.endswith((b"\n", DROPPED), 0, start):
            self.text = self.text.replace(lines, dropped(rule, lines), 1)

    def rearrange(self, ranges: Sequence[tuple[int, int]]) -> None:
        """Puts byte ranges of whole lines in a new order. Call it before any rewrite that marks lines."""
        text = self.text
        numbers = self.line_numbers or range(count(text, b"\n"))
        lines, index = {}, 0
        for start, end in sorted(ranges):
            following = index + count(text, b"\n", start, end)
            lines[start, end], index = numbers[index:following], following
        self.line_numbers = [number for span in ranges for number in lines[span]]
        self.content = self.text = b"".join([text[start:end] for start, end in ranges])
        vars(self).pop("values", None)

    @property
    def rewritten(self) -> bytes:
        """Read this, and what follows, only after the last rewrite."""
        text, _ = self._unmarked
        return text

    def edits(self, ranges: Ranges) -> HalfEdits:
        """Takes ranges of rewritten lines."""
        if not ranges.starts:
            return HalfEdits(ranges, [])
        if count(self._marked_part, b"\n") >= ranges.starts[0]:
            return HalfEdits(ranges, LineStarts(self.text).between(*ranges))
        return HalfEdits(ranges, self.real_lines.between(*self.real_ranges(ranges)))

    @cached_property
    def lines(self) -> LineStarts:
        """Of the rewritten text."""
        return self.real_lines if self.text is self.content else LineStarts(self.rewritten)

    @cached_property
    def real_lines(self) -> LineStarts:
        return LineStarts(self.content)

    def in_docstring(self, start: int, end: int) -> bool:
        """Whether some whole lines of the rewritten text, by offset, lie between a docstring's quotes."""
        known = self._strings
        while (not known or known[-1].end < end) and (span := next(self._unread_strings, None)):
            known.append(span)
        opening, closing = _last_before(known, start)
        return end <= closing and is_docstring(self.rewritten, opening, closing)

    def real_ranges(self, ranges: Ranges) -> Ranges:
        return Ranges(*map(self.real_indexes, ranges))

    def real_indexes(self, indexes: Sequence[int]) -> Sequence[int]:
        """Where rewritten lines are in `real_lines`, or where the dropped lines just before them start."""
        drops = self._drops
        if drops and indexes[0] <= drops[-1]:
            return [index + bisect_left(drops, index) for index in indexes]
        return list(map(add, indexes, repeat(len(drops))))

    def explained(self, visible: bytes) -> Counter[FoldRule]:
        """How many lines each rule changed, apart from some marked lines."""
        _, totals = self._unmarked
        marked = {
            rule: totals[rule.mark] - count(visible, rule.mark) for rule in RULES if rule.mark in totals
        }
        return self.counted + Counter(marked)

    @cached_property
    def _marked_part(self) -> bytes:
        """The text up to its last mark. On one side that is usually an import."""
        return b"" if self.text is self.content else self.text[: last_of(self.text, _CONTROLS) + 1]

    @cached_property
    def _unmarked(self) -> tuple[bytes, Counter[bytes]]:
        if not self._marked_part:
            return self.text, Counter()
        text, totals = _split_marks(self._marked_part)
        return text + memoryview(self.text)[len(self._marked_part) :], totals

    @cached_property
    def _drops(self) -> list[int]:
        """For each dropped line, the index of the rewritten line that follows it."""
        drops, line, position = [], 0, 0
        while (found := self._marked_part.find(DROPPED, position)) >= 0:
            line, position = line + count(self.text, b"\n", position, found), found + 1
            drops.append(line)
        return drops

    @cached_property
    def _unread_strings(self) -> Iterator[ByteSpan]:
        return long_strings(self.rewritten)


def _last_before(spans: list[ByteSpan], offset: int) -> ByteSpan:
    """The last that starts before the offset, or one that holds nothing."""
    following = bisect_left(spans, (offset,))
    return spans[following - 1] if following else ByteSpan(-1, -1)
