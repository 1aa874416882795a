"""Tells docstrings, other strings and code apart without parsing, which would take ten times a diff.

A docstring here is a string that is a whole statement, as a class's and an attribute's are. No program
gets its text as a value. What cannot be shown to be one counts as a value.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sdkgen.sdk.syntax.literals import COMMENT, IN_DOCSTRING, LONG_STRING, SHORT_STRING
from sdkgen.support.patterns import pattern
from sdkgen.support.search import contains, count, find

QUOTES = b'"""'

# Repeated groups are atomic, since `(?:...)*+` mismatches before Python 3.11.5.
_PLAIN_LONG_STRING = rf'"""{IN_DOCSTRING}(?<!\\)"""'
_LONG_STRING = f"{_PLAIN_LONG_STRING}|{LONG_STRING}"
_ONE_LINE_STRING = "|".join(rf"{q}(?!{q}{q})[^{q}\\\n]*+(?>\\[^\r\n][^{q}\\\n]*+)*+{q}" for q in "\"'")
_CODE_THEN_STRING = pattern(
    rf"""(?>[^"'#]++|{COMMENT}|{_ONE_LINE_STRING})*+(?:({_LONG_STRING}|{SHORT_STRING})|\Z)""".encode()
)
_NOT_CODE = rf"{COMMENT}|(?<![fF])(?<![fF][rR])(?:{_LONG_STRING}|{SHORT_STRING})".encode()
_FORMAT_PREFIX = pattern(rb"(?<=[fFtT])|(?<=[fFtT][rR])")
_PLAIN_FIELDS_ONLY = pattern(rb"(?>[^{}]++|\{\{|\}\}|\{[^{}#\n]*+\})*+")

# Only in brackets can a line continue an expression, and no expression goes on in any of these ways.
_DECORATOR = rf"@[\w.]++(?>\((?>[\w=, ]++|{_LONG_STRING}|{SHORT_STRING})*+\))?\n\s*+"
_CONDITION = r"(?!.*\b(?:else|lambda)\b)(?>[\w .,=!<>]++|\([\w .,]*+\))++"
_CONTINUING_WORD = r"(?:if|else|for|async(?! def )|and|or|in|is|not|as)\b"
_THEN_A_STATEMENT = (
    rf"(?=\n|\Z)(?>\s++|{COMMENT})*+"
    rf"""(?:(?!{_CONTINUING_WORD})[A-Za-z_\x80-\xff][\w\x80-\xff]*+(?!["'])"""
    rf"|\Z|\.\.\.|if {_CONDITION}:\n|(?>{_DECORATOR})++(?:async def|def|class) )"
)
_STATEMENT_FOLLOWS = pattern(_THEN_A_STATEMENT.encode())
_STARTS_A_LINE = "|".join(rf"(?<=[^\\\r]\n {{{indent}}})" for indent in (8, 4, 0))
_CODE_AND_DOCSTRINGS = pattern(
    rf"(?>{IN_DOCSTRING}(?:{_STARTS_A_LINE}){_PLAIN_LONG_STRING}(?={_THEN_A_STATEMENT}))*+".encode()
)


class ByteSpan(NamedTuple):
    start: int
    end: int


def long_values(text: bytes) -> list[ByteSpan]:
    """The strings that may span lines and are not docstrings."""
    return [span for span in long_strings(text, skip_docstrings=True) if not is_docstring(text, *span)]


def code_of(text: bytes) -> bytes:
    """The text without its docstrings."""
    pieces, position = [], 0
    for start, end in long_strings(text):
        if is_docstring(text, start, end):
            pieces.append(text[position:start].rstrip(b" ").removesuffix(b"\n"))
            position = end
    return b"".join([*pieces, text[position:]])


def uses_module(text: bytes, name: bytes) -> bool:
    """Whether code, and not only a string or a comment, has `name.x`."""
    dotted = name + b"."
    if not (found := count(text, dotted)) or found == count(text, b"_" + dotted):
        return False
    use = re.compile(rb"%b\.(?<![\w.]%b\.)\w" % (name, name))
    return bool(use.search(text) and use.search(re.sub(_NOT_CODE, b"", text)))


def is_in_string(text: bytes, line_start: int) -> bool:
    return any(end > line_start for _, end in long_strings(text[: line_start + 1]))


def long_strings(text: bytes, *, skip_docstrings: bool = False) -> Iterator[ByteSpan]:
    """The strings in triple quotes, and others that a backslash continues.

    From a string whose end is unclear, the rest of the text is one span. With `skip_docstrings`, the
    docstrings that are laid out as generators do it may be left out, which is much faster.
    """
    # If only `"""` spans lines, the lines between two such strings need not be read.
    can_skip = not contains(text, b"'" * 3) and not _has_continued_line(text)
    position = 0
    while True:
        if can_skip:
            if skip_docstrings and (skipped := _CODE_AND_DOCSTRINGS.match(text, position)):
                position = skipped.end()
            if (quotes := find(text, QUOTES, position)) < 0:
                return
            position = max(position, text.rfind(b"\n", position, quotes))
        match = _CODE_THEN_STRING.match(text, position)
        if match and not match[1]:
            return
        if not match or _may_nest_quotes(text, *match.span(1)):
            yield ByteSpan(position, len(text))
            return
        position = match.end()
        yield ByteSpan(*match.span(1))


def is_docstring(text: bytes, start: int, end: int) -> bool:
    """Whether a span of `long_strings` is a statement."""
    line_start = text.rfind(b"\n", 0, start) + 1
    return (
        text.startswith(QUOTES, start)
        and not text[line_start:start].strip(b" ")
        and not text.endswith((b"\\\n", b"\\\r\n"), 0, line_start)
        and _STATEMENT_FOLLOWS.match(text, end) is not None
        and (end < len(text) or re.fullmatch(_LONG_STRING.encode(), text[start:]) is not None)
    )


def _has_continued_line(text: bytes) -> bool:
    """Two backslashes at a line's end, which many descriptions have, continue nothing."""
    ends = count(text, b"\\\n")
    is_odd = ends and (ends != count(text, b"\\\\\n") or contains(text, b"\\\\\\\n"))
    return bool(is_odd) or contains(text, b"\\\r")


def _may_nest_quotes(text: bytes, start: int, end: int) -> bool:
    """From Python 3.12 on, quotes in an f-string's field do not end it."""
    return bool(_FORMAT_PREFIX.match(text, start)) and not _PLAIN_FIELDS_ONLY.fullmatch(text, start, end)
