"""One version of a file while it is rewritten, and the way back to its real lines."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress, repeat
from operator import add
from typing import NamedTuple

from sdkgen.linediff.engine import Ranges
from sdkgen.linediff.fold.rules import Rule
from sdkgen.sdk.syntax.strings import Span, is_docstring, is_in_string, long_strings, long_values
from sdkgen.support.search import Lines, count, find, last_of

DROPPED = b"\0"  # stands for a whole line, newline included
MASK = b"\x1f"  # starts a line inside a string, so that no pattern matches there
STRAY = b"\x1e"  # follows a name from a `builtins` that the file does not import
APART = b"\x1d"  # separates pieces of text that are worked on together


class Edits(NamedTuple):
    """One side's half of each edit between the rewritten texts."""

    ranges: Ranges
    texts: list[bytes]  # the lines with their marks, each after a newline

    def only(self, wanted: Sequence[bool]) -> "Edits":
        starts, ends = (list(compress(indexes, wanted)) for indexes in self.ranges)
        return Edits(Ranges(starts, ends), list(compress(self.texts, wanted)))


class Side:
    """Rewrites change `text`. They keep the number of lines, counting those that they drop."""

    def __init__(self, content: bytes) -> None:
        self.content = content
        self.text = content
        self.rules: set[Rule] = set()  # those whose marks may be in `text`
        self.counted: Counter[Rule] = Counter()  # lines explained without a mark
        self.line_numbers: Sequence[int] | None = None  # the real index of each line, if lines were moved
        self._is_masked = False
        self._strings: list[Span] = []  # those of the rewritten text that have been read

    @cached_property
    def values(self) -> list[Span]:
        """The strings of `content` that span lines and are not docstrings."""
        return long_values(self.content)

    def is_in_value(self, offset: int) -> bool:
        """Of an offset into `content`."""
        before = bisect_left(self.values, (offset,))
        return before > 0 and offset < self.values[before - 1][1]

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

    def mark(self, rule: Rule) -> bytes:
        self.rules.add(rule)
        return rule.mark

    def dropped(self, rule: Rule, lines: int = 1) -> bytes:
        return (self.mark(rule) + DROPPED) * lines

    def drop(self, rule: Rule, lines: bytes) -> None:
        """Drops the first run of these whole lines, given with their newlines, unless it is in a string."""
        start = find(self.text, lines)
        if start < 0 or is_in_string(self.text, start):
            return
        if self.text[start - 1 : start] in (b"", b"\n", DROPPED):
            self.text = self.text.replace(lines, self.dropped(rule, lines.count(b"\n")), 1)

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

    def has_marks(self, text: bytes) -> bool:
        return last_of(text, APART + self.marks) >= 0

    @property
    def rewritten(self) -> bytes:
        """Read this, and what follows, only after the last rewrite."""
        return self._unmarked[0]

    def edits(self, ranges: Ranges) -> Edits:
        """Takes ranges of rewritten lines."""
        if not ranges.starts:
            return Edits(ranges, [])
        if count(self._marked_part, b"\n") >= ranges.starts[0]:
            return Edits(ranges, Lines(self.text).between(*ranges))
        return Edits(ranges, self.real_lines.between(*self.real_ranges(ranges)))

    @cached_property
    def lines(self) -> Lines:
        """Of the rewritten text."""
        return self.real_lines if self.text is self.content else Lines(self.rewritten)

    @cached_property
    def real_lines(self) -> Lines:
        return Lines(self.content)

    def in_docstring(self, start: int, end: int) -> bool:
        """Whether some whole lines of the rewritten text, by offset, lie between a docstring's quotes."""
        known = self._strings
        while (not known or known[-1][1] < end) and (span := next(self._unread_strings, None)):
            known.append(span)
        index = bisect_left(known, (start,))
        return index > 0 and end <= known[index - 1][1] and is_docstring(self.rewritten, *known[index - 1])

    def real_ranges(self, ranges: Ranges) -> Ranges:
        return Ranges(*map(self.real_indexes, ranges))

    def real_indexes(self, indexes: Sequence[int]) -> Sequence[int]:
        """Where rewritten lines are in `real_lines`, or where the dropped lines just before them start."""
        drops = self._drops
        if drops and indexes[0] <= drops[-1]:
            return [index + bisect_left(drops, index) for index in indexes]
        return list(map(add, indexes, repeat(len(drops))))

    def explained(self, visible: bytes) -> dict[Rule, int]:
        """How many lines each rule changed, apart from some marked lines."""
        totals = self._unmarked[1]
        by_mark = {rule: totals.get(rule.mark[0], 0) - count(visible, rule.mark) for rule in self.rules}
        return {rule: self.counted[rule] + by_mark.get(rule, 0) for rule in (*self.counted, *by_mark)}

    @property
    def marks(self) -> bytes:
        return b"".join([DROPPED, MASK, STRAY, *[rule.mark for rule in self.rules]])

    @cached_property
    def _marked_part(self) -> bytes:
        """The text up to its last mark. On one side that is usually an import."""
        return b"" if self.text is self.content else self.text[: last_of(self.text, self.marks) + 1]

    @cached_property
    def _unmarked(self) -> tuple[bytes, dict[int, int]]:
        """The text without marks, and how many there were of each."""
        text, totals = self._marked_part, {}
        if not text:
            return self.text, {}
        for mark in self.marks:
            shorter = text.replace(bytes([mark]), b"")  # marks are sparse, so this beats `translate`
            text, totals[mark] = shorter, len(text) - len(shorter)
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
    def _unread_strings(self) -> Iterator[Span]:
        return long_strings(self.rewritten)
