"""Finds docstrings without parsing, which would take ten times as long as the diff."""

import re
from typing import NamedTuple

QUOTES = b'"""'

_QUOTE = QUOTES[0]  # looking for an integer in bytes is several times faster
_FIRST_STRING = re.compile(rb"""[^#'"]*+\"\"\"""")
_CONTINUES_BELOW = (b"(", b"[", b"{", b",", b"=", b"+", b"%", b"\\")
_CONTINUES_ABOVE = (b")", b"]", b"}", b",", b".", b"+", b"%")


class Span(NamedTuple):
    """The indexes of the lines with the opening and the closing quotes."""

    first: int
    last: int


def docstring_spans(lines: list[bytes]) -> list[Span]:
    """Strings that are statements of their own. None at all if the quotes cannot be followed for certain."""
    spans = []
    opened = None
    for index in [index for index, line in enumerate(lines) if _QUOTE in line and line.find(QUOTES) >= 0]:
        line = lines[index]
        count = line.count(QUOTES)
        if count > (2 if opened is None else 1) or line.find(b'\\"""') >= 0:
            return []
        if opened is None and not _FIRST_STRING.match(line):
            return []
        if opened is None and count == 1:
            opened = index
            continue
        span, opened = Span(index if opened is None else opened, index), None
        if _stands_alone(lines, span):
            spans.append(span)
    return spans


def code_of(lines: list[bytes], spans: list[Span]) -> bytes | None:
    """The lines outside the docstrings. None if other quotes there may hide where strings really end."""
    starts = [0, *(span.last + 1 for span in spans)]
    ends = [*(span.first for span in spans), len(lines)]
    code = b"\n".join(
        [b"\n".join(lines[start:end]) for start, end in zip(starts, ends, strict=True) if start < end]
    )
    return None if b"'''" in code else code


def _stands_alone(lines: list[bytes], span: Span) -> bool:
    before = lines[span.first - 1].rstrip() if span.first else b""
    after = lines[span.last + 1].lstrip() if span.last + 1 < len(lines) else b""
    return (
        lines[span.first].lstrip().startswith((QUOTES, b"r" + QUOTES))
        and lines[span.last].endswith(QUOTES)
        and not before.endswith(_CONTINUES_BELOW)
        and not after.startswith(_CONTINUES_ABOVE)
    )
