"""Keeps text from a package from acting on a terminal."""

import re

# Control characters but tab and newline, the marks that reorder text on screen, and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")
_PIECE = 1 << 16  # `sub` keeps an object for each match until it is done


def printable(text: str) -> str:
    if len(text) <= _PIECE:
        return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)
    return "".join(printable(text[start : start + _PIECE]) for start in range(0, len(text), _PIECE))


def unprintable(text: str) -> list[str]:
    """Each character that `printable` would spell out, once."""
    return list(filter(_UNPRINTABLE.match, set(text)))
