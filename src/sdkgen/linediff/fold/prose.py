"""Folds the changes in how a description is laid out. These rules judge the edits that rewriting leaves."""

import re
import string
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from itertools import compress
from operator import ne, not_

from sdkgen.linediff.fold import rules
from sdkgen.linediff.fold.rules import FoldRule
from sdkgen.linediff.fold.sides import APART, FoldedText, HalfEdits, unmarked
from sdkgen.sdk.syntax.docstrings import Passage, Passages, entries_follow, labels_and_descriptions
from sdkgen.sdk.syntax.strings import QUOTES
from sdkgen.support.search import contains

Normaliser = Callable[[str], str]

_NOT_LETTERS = bytes(set(range(128)).difference(string.ascii_letters.encode(), APART))
_LETTER = re.compile(rb"[A-Za-z]")
_FENCE_INFO = re.compile(rb"(``` *+\w*+).*")


class ProseJudge:
    """Judges the edits of one file."""

    def __init__(self, old: FoldedText, new: FoldedText, normalise: Normaliser) -> None:
        self._old, self._new = old, new
        self._normalise = normalise
        self._verdicts: dict[tuple[Passage, Passage], bool] = {}

    @cached_property
    def _passages(self) -> dict[FoldedText, Passages]:
        return {side: Passages(side.lines.padded) for side in (self._old, self._new)}

    def fold(self, removed: HalfEdits, added: HalfEdits) -> tuple[list[bool], Counter[FoldRule]]:
        """Whether each edit is left, and the lines that each rule explains."""
        (olds, before), (news, after) = removed, added
        is_left = list(map(ne, _letters_of_each(before, after), _letters_of_each(after, before)))
        counts: Counter[FoldRule] = Counter()
        for edit in compress(range(len(is_left)), map(not_, is_left)):
            old, new = range(olds.starts[edit], olds.ends[edit]), range(news.starts[edit], news.ends[edit])
            if rule := self._rule_for(old, new, before[edit] + after[edit]):
                counts[rule] += max(len(old), len(new))
            else:
                is_left[edit] = True
        return is_left, counts

    def _rule_for(self, old: range, new: range, lines: bytes) -> FoldRule | None:
        if contains(lines, QUOTES):
            return None
        if not unmarked(lines).strip(b"\n") and self._precedes_entries(new.stop):
            return rules.LEAD_TEXT_SPACING
        passages = self._passage(self._old, old), self._passage(self._new, new)
        if passages not in self._verdicts:
            self._verdicts[passages] = self._is_only_normalised(*passages)
        return rules.NORMALISED_TEXT if self._verdicts[passages] else None

    def _passage(self, side: FoldedText, lines: range) -> Passage:
        """Lines that are only inserted belong to the entry above, and others to that of the first."""
        after_first = lines.start + 1 if lines else lines.start
        return self._passages[side].around(*side.lines.offsets((after_first, lines.stop)))

    def _precedes_entries(self, index: int) -> bool:
        lines = self._new.real_lines
        offset = lines.offset(*self._new.real_indexes([index]))
        return entries_follow(lines.padded, offset) and not self._new.is_in_value(offset)

    def _is_only_normalised(self, old: Passage, new: Passage) -> bool:
        if old.quotes < 0 or new.quotes < 0:
            return False
        old_text, new_text = (
            self._passages[self._old].unindented(old),
            self._passages[self._new].unindented(new),
        )
        if _letters(old_text) != _letters(new_text):
            return False
        (old_labels, olds), (new_labels, news) = map(labels_and_descriptions, (old_text, new_text))
        return (
            old_labels == new_labels
            and all(map(self._says_the_same, olds, news))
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
