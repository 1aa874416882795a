"""Shows the text at a syntax error, since its cause is often invisible: a tab, or a no-break space."""

_BEFORE, _AFTER = 30, 30


def excerpt(text: str, line: int, column: int) -> str:
    """A hint that quotes `text` around a place. Both count from 1."""
    found = "".join(text.split("\n", line)[line - 1 : line]).removesuffix("\r")
    shown = found[max(0, column - 1 - _BEFORE) : column + _AFTER].lstrip(" ")
    return f"the text there is {shown!r}" if shown else "the file may be cut short"
