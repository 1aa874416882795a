"""One version of a file while it is rewritten, and the way back to its real lines."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

from sdkgen.linediff.fold.docstrings import Span, docstring_spans
from sdkgen.linediff.fold.rules import Rule

DROPPED = b"\0"  # stands for a whole line, newline included
NOTE = b"\x1f"  # a mark of no rule, for a rewrite's own use


class Side:
    """Rewrites change `text`. They keep the number of lines, counting those that they drop."""

    def __init__(self, content: bytes) -> None:
        self.content = content
        self.text = content
        self.rules: set[Rule] = set()  # those whose marks may be in `text`
        self.counted: Counter[Rule] = Counter()  # lines explained without a mark
        self.line_numbers: Sequence[int] | None = None  # the real index of each line, if lines were moved

    def mark(self, rule: Rule) -> bytes:
        self.rules.add(rule)
        return rule.mark

    def dropped(self, rule: Rule, lines: int = 1) -> bytes:
        return (self.mark(rule) + DROPPED) * lines

    def drop(self, rule: Rule, lines: bytes, most: int = 1) -> None:
        """Drops whole lines, given with their newlines."""
        pattern = re.compile(rb"(?<![^\n\0])" + re.escape(lines))
        if lines in self.text:
            self.text = pattern.sub(self.dropped(rule, lines.count(b"\n")), self.text, most)

    def rearrange(self, ranges: Sequence[tuple[int, int]]) -> None:
        """Puts byte ranges of whole lines in a new order. Call it before any rewrite that marks lines."""
        text = self.text
        numbers = self.line_numbers or range(text.count(b"\n"))
        lines, index = {}, 0
        for start, end in sorted(ranges):
            count = text.count(b"\n", start, end)
            lines[start, end], index = numbers[index : index + count], index + count
        self.line_numbers = [number for span in ranges for number in lines[span]]
        self.content = self.text = b"".join([text[start:end] for start, end in ranges])

    def holds_marks_of_its_own(self) -> bool:
        return any(mark in self.content for mark in (DROPPED, NOTE, *(rule.mark for rule in self.rules)))

    @cached_property
    def rewritten(self) -> bytes:
        """Read this, and what follows, only after the last rewrite."""
        text = self.text
        for mark in (DROPPED, NOTE, *(rule.mark for rule in self.rules)):
            text = text.replace(mark, b"")
        return text

    @cached_property
    def lines(self) -> list[bytes]:
        return self.rewritten.split(b"\n")

    @cached_property
    def docstrings(self) -> list[Span]:
        return docstring_spans(self.lines)

    @cached_property
    def real_lines(self) -> list[bytes]:
        """Without newlines. The last is empty if the file ends in one."""
        return self.lines if self.text is self.content and not self.rules else self.content.split(b"\n")

    def real_index(self, index: int) -> int:
        """Where a rewritten line is in `real_lines`, or where the dropped lines just before it start."""
        return index + bisect_left(self._drops, index)

    def explained(self, shown: Sequence[tuple[int, int]]) -> Counter[Rule]:
        """How many lines each rule changed, outside the `shown` ranges of rewritten lines."""
        marked = self.text.split(b"\n") if shown and self.rules else []
        visible = b"".join([b"".join(marked[start:end]) for start, end in shown]) if marked else b""
        by_mark = {rule: self.text.count(rule.mark) - visible.count(rule.mark) for rule in self.rules}
        return self.counted + Counter(by_mark)

    @cached_property
    def _drops(self) -> list[int]:
        """For each dropped line, the index of the rewritten line that follows it."""
        return list(accumulate(part.count(b"\n") for part in self.text.split(DROPPED)[:-1]))
