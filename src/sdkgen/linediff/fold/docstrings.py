"""Finds docstrings without parsing, which would take ten times as long as the diff."""

import re
from collections.abc import Iterator

# Repeated groups are atomic, since `(?:...)*+` mismatches before Python 3.11.5.
# `[^"]` scans several times faster than `[^"\\]`. Closing quotes after a backslash count as unreadable.
_LONG = r"{0}{0}{0}[^{0}]*+(?>(?:{0}(?!{0}{0})|(?<=[^\\]\\){0})[^{0}]*+)*+(?<!\\){0}{0}{0}"
_SHORT = r"{0}(?!{0}{0})[^{0}\\\n]*+(?>\\.[^{0}\\\n]*+)*+{0}"
_DOUBLE, _SINGLE = '"', "'"
_OTHER_STRING = "|".join(
    (
        _SHORT.format(_DOUBLE),
        _SHORT.format(_SINGLE),
        _LONG.format(_SINGLE),
        r"(?<!  )(?<=[^\n])" + _LONG.format(_DOUBLE),
    )
)
# Code, with its comments and strings, up to a string in triple quotes that may start its line.
_CODE_THEN_DOCSTRING = re.compile(
    rf"""((?>[^"'#]++|#[^\n]*+|{_OTHER_STRING})*+){_LONG.format(_DOUBLE)}(?=\n|\Z)""".encode(),
    re.DOTALL,
)
_NOT_A_STATEMENT_AFTER = tuple(bytes([character]) for character in b"([{,=+%\\")


def code_of(text: bytes) -> bytes:
    """The text without its docstrings."""
    pieces, position = [], 0
    for start, end in _docstrings(text):
        pieces.append(text[position:start].rstrip(b" ")[:-1])
        position = end
    return b"".join([*pieces, text[position:]])


def docstring_lines(text: bytes) -> Iterator[tuple[int, int]]:
    """For each docstring, the indexes of the lines with its opening and its closing quotes."""
    last, position = 0, 0
    for start, end in _docstrings(text):
        first = last + text.count(b"\n", position, start)
        last, position = first + text.count(b"\n", start, end), end
        yield first, last


def _docstrings(text: bytes) -> Iterator[tuple[int, int]]:
    """Byte ranges of strings that are statements. What follows an unclear string counts as code."""
    position = 0
    while match := _CODE_THEN_DOCSTRING.match(text, position):
        start, position = match.end(1), match.end()
        before = match[1].rstrip(b" ")
        if before[-1:] in b"\n" and not before.rstrip().endswith(_NOT_A_STATEMENT_AFTER):
            yield start, position
