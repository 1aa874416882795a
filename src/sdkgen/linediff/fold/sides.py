"""One version of a file while it is rewritten, and the way back to its real lines."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, chain

from sdkgen.linediff.fold.docstrings import docstring_lines
from sdkgen.linediff.fold.rules import RULES, Rule

DROPPED = b"\0"  # stands for a whole line, newline included
MASK = b"\x1f"  # starts a line inside a string, so that no pattern matches there
STRAY = b"\x1e"  # follows a name from a `builtins` that the file does not import

_NOT_IN_OUTLINE = bytes(set(range(256)).difference(b"\n", DROPPED, *(rule.mark for rule in RULES)))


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

    def drop(self, rule: Rule, lines: bytes) -> None:
        """Drops the first run of these whole lines, given with their newlines."""
        start = self.text.find(lines)
        if start >= 0 and self.text[start - 1 : start] in (b"", b"\n", DROPPED):
            self.text = self.text.replace(lines, self.dropped(rule, lines.count(b"\n")), 1)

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
        return any(mark in self.content for mark in self._marks)

    @cached_property
    def rewritten(self) -> bytes:
        """Read this, and what follows, only after the last rewrite."""
        return self.text if self.text is self.content else self.text.translate(None, self._marks)

    @cached_property
    def lines(self) -> list[bytes]:
        return self.real_lines if self.text is self.content else self.rewritten.split(b"\n")

    @cached_property
    def docstring_ends(self) -> dict[int, int]:
        """The last line of each docstring, by its first."""
        return dict(docstring_lines(self.rewritten))

    @cached_property
    def real_lines(self) -> list[bytes]:
        """Without newlines. The last is empty if the file ends in one."""
        return self.content.split(b"\n")

    def real_indexes(self, indexes: Sequence[int]) -> list[int]:
        """Where rewritten lines are in `real_lines`, or where the dropped lines just before them start."""
        drops = self._drops
        return [index + bisect_left(drops, index) for index in indexes]

    def explained(self, starts: Sequence[int], ends: Sequence[int]) -> Counter[Rule]:
        """How many lines each rule changed, outside the given ranges of rewritten lines."""
        visible = b""
        if starts and self.rules:
            marks = self._outline.split(b"\n")
            visible = b"".join(chain.from_iterable(map(marks.__getitem__, map(slice, starts, ends))))
        by_mark = {rule: self._outline.count(rule.mark) - visible.count(rule.mark) for rule in self.rules}
        return self.counted + Counter(by_mark)

    @property
    def _marks(self) -> bytes:
        return DROPPED + MASK + STRAY + b"".join(rule.mark for rule in self.rules)

    @cached_property
    def _drops(self) -> list[int]:
        """For each dropped line, the index of the rewritten line that follows it."""
        return list(accumulate([part.count(b"\n") for part in self._outline.split(DROPPED)[:-1]]))

    @cached_property
    def _outline(self) -> bytes:
        """Only the marks and the newlines."""
        return b"" if self.text is self.content else self.text.translate(None, _NOT_IN_OUTLINE)
