"""A checkout on Windows may have changed every line's end, which changes nothing for Python."""


def has_windows_lines(content: bytes) -> bool:
    """The first line decides: a description can hold a carriage return of its own."""
    return content.endswith(b"\r", 0, max(content.find(b"\n"), 0))


def with_unix_lines(content: bytes) -> bytes:
    return content.replace(b"\r\n", b"\n") if has_windows_lines(content) else content
