"""Tells docstrings, other strings and code apart without parsing, which would take ten times the diff."""

import re
from collections.abc import Iterator

from sdkgen.sdk.utilities import HEADER
from sdkgen.support.search import contains, count, find

Span = tuple[int, int]

QUOTES = b'"""'
SINGLE_QUOTES = b"'''"

# Repeated groups are atomic, since `(?:...)*+` mismatches before Python 3.11.5.
# `[^"]` scans several times faster than `[^"\\]`. Closing quotes after a backslash count as unreadable.
_LONG = r"{0}{0}{0}[^{0}]*+(?>(?:{0}(?!{0}{0})|(?<=[^\\]\\){0})[^{0}]*+)*+(?<!\\){0}{0}{0}"
_SHORT = r"{0}(?!{0}{0})[^{0}\\\n]*+(?>\\.[^{0}\\\n]*+)*+{0}"
_LONG_STRING, _SHORT_STRING = ("|".join(map(form.format, "\"'")) for form in (_LONG, _SHORT))
_COMMENT = r"#[^\n\r]*+"
_CODE_THEN_STRING = re.compile(
    rf"""(?>[^"'#]++|{_COMMENT}|{_SHORT_STRING})*+({_LONG_STRING})""".encode(), re.DOTALL
)
_NOT_CODE = rf"{_COMMENT}|(?<![fF])(?<![fF][rR])(?:{_SHORT_STRING}|{_LONG_STRING})".encode()

# Only in brackets can a line continue an expression, and no expression goes on in any of these ways.
_THEN_A_STATEMENT = re.compile(
    rb"(?=\n|\Z)(?>\s++|#[^\n\r]*+)*+"
    rb"(?:\Z|\.\.\.|@\w|if (?!.*(?:\belse\b|\blambda\b|#)).*:\n"
    rb"|(?!(?:if|else|for|async for|and|or|in|is|not)\b)[A-Za-z_\x80-\xff]\w*+(?![\"']))"
)
_NOT_A_STATEMENT_AFTER = tuple(bytes([character]) for character in b"([{,=+%\\")
_LOOK_BACK_BYTES = 40
_GENERATED_VALUE = re.compile(rb'"""(?<!  """)(?<!\n""")(?s:.*?)"""')


def long_values(text: bytes) -> list[Span]:
    """The strings in triple quotes that are not docstrings."""
    if not HEADER.match(text) or contains(text, SINGLE_QUOTES):
        return [span for span in long_strings(text) if not is_docstring(text, *span)]
    # A generator puts the quotes of a docstring, and no others, at the start of a line.
    if count(text, QUOTES) == count(text, b"  " + QUOTES):
        return []
    return [match.span() for match in _GENERATED_VALUE.finditer(text)]


def code_of(text: bytes) -> bytes:
    """The text without its docstrings."""
    pieces, position = [], 0
    for start, end in long_strings(text):
        if is_docstring(text, start, end):
            pieces.append(text[position:start].rstrip(b" ")[:-1])
            position = end
    return b"".join([*pieces, text[position:]])


def uses_module(text: bytes, name: bytes) -> bool:
    """Whether code, and not only a string or a comment, has `name.x`."""
    dotted = name + b"."
    if not (found := count(text, dotted)) or found == count(text, b"_" + dotted):
        return False
    use = re.compile(rb"%b\.(?<![\w.]%b\.)\w" % (name, name))
    return bool(use.search(text) and use.search(re.sub(_NOT_CODE, b"", text, flags=re.DOTALL)))


def long_strings(text: bytes) -> Iterator[Span]:
    """The strings in triple quotes, up to the first string that is unclear."""
    can_skip = not contains(text, SINGLE_QUOTES)
    position = 0
    while True:
        if can_skip:
            # No other string spans lines without a backslash, so the code above the quotes need not be read.
            newline = text.rfind(b"\n", position, find(text, QUOTES, position))
            if newline > 0 and text[newline - 1] not in b"\\\r":
                position = newline
        if not (match := _CODE_THEN_STRING.match(text, position)):
            return
        position = match.end()
        yield match.span(1)


def is_docstring(text: bytes, start: int, end: int) -> bool:
    """Whether a string in triple quotes is a statement."""
    before = text[max(start - _LOOK_BACK_BYTES, 0) : start].rstrip(b" ")
    return (
        (before.endswith(b"\n") or not start)
        and text.startswith(QUOTES, start)
        and not before.rstrip().endswith(_NOT_A_STATEMENT_AFTER)
        and _THEN_A_STATEMENT.match(text, end) is not None
    )
