"""Finds docstrings without parsing, which would take ten times as long as the diff."""

import re

# `[^"]` scans several times faster than `[^"\\]`. Closing quotes after a backslash count as unreadable.
_LONG = r"{0}{0}{0}[^{0}]*+(?:(?:{0}(?!{0}{0})|(?<=[^\\]\\){0})[^{0}]*+)*+(?<!\\){0}{0}{0}"
_SHORT = r"{0}(?!{0}{0})(?:[^{0}\\\n]++|\\.)*+{0}"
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
    rf"""((?:[^"'#]++|#[^\n]*+|{_OTHER_STRING})*+)(?:{_LONG.format(_DOUBLE)}(?=\n|\Z)|(.*))""".encode(),
    re.DOTALL,
)
_NOT_A_STATEMENT_AFTER = tuple(bytes([character]) for character in b"([{,=+%\\")


def code_of(text: bytes) -> bytes | None:
    """The text without its docstrings. None if a string cannot be told from one for certain."""
    pieces = []
    for code, rest in _CODE_THEN_DOCSTRING.findall(text):
        piece = code.rstrip(b" ")
        if rest or piece[-1:] not in b"\n" or piece.rstrip().endswith(_NOT_A_STATEMENT_AFTER):
            return None
        pieces.append(piece[:-1])
    return b"".join(pieces)


def docstring_starts(text: bytes) -> set[int]:
    """The indexes of the lines on which docstrings open."""
    if code_of(text) is None:
        return set()
    starts, line, position = set(), 0, 0
    for match in _CODE_THEN_DOCSTRING.finditer(text):
        line += text.count(b"\n", position, match.end(1))
        position = match.end(1)
        starts.add(line)
    return starts
