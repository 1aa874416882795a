"""Searches bytes with StringZilla, whose vector code is several times faster than the methods of `bytes`."""

from collections.abc import Callable, Iterable

import stringzilla  # type: ignore[import-not-found]

# Each takes a text and a needle. All but `contains` also take a start and an end.
contains: Callable[[bytes, bytes], bool] = stringzilla.contains
count: Callable[..., int] = stringzilla.count
find: Callable[..., int] = stringzilla.find
rfind: Callable[..., int] = stringzilla.rfind


def first_of(text: bytes, wanted: bytes, start: int) -> int:
    """The first place of any of these bytes, or -1."""
    place: int = stringzilla.find_first_of(text, wanted, start)
    return place


def last_of(text: bytes, wanted: bytes) -> int:
    """The last place of any of these bytes, or -1."""
    place: int = stringzilla.find_last_of(text, wanted)
    return place


def trimmed(text: bytes, ordinary: bytes) -> bytes:
    """`text.strip(ordinary)`."""
    start = stringzilla.find_first_not_of(text, ordinary)
    return text[start : stringzilla.find_last_not_of(text, ordinary) + 1] if start >= 0 else b""


def replaced(text: bytes, old: bytes, new: bytes) -> bytes:
    """`text.replace(old, new)`."""
    return new.join(stringzilla.split(text, old)) if contains(text, old) else text


def outside(text: bytes, edge: bytes) -> bytes | None:
    """The text without each pair of edges and what lies between them. None if one is left over."""
    parts = stringzilla.split(text, edge)
    return b"".join(parts[::2]) if len(parts) % 2 else None


class LineStarts:
    """Where the lines of a text start. Splitting it would build an object for each of millions."""

    def __init__(self, text: bytes) -> None:
        # A slice of this between two lines' offsets has the lines between them, each after a newline.
        self.padded = b"\n%b\n" % text
        self._view = stringzilla.Str(self.padded)[1:]
        self._lines = self._view.split(b"\n")

    def __len__(self) -> int:
        """As in `split`, an empty line follows a final newline."""
        return len(self._lines) - 1

    def offset(self, index: int) -> int:
        """The index may be one past the last line."""
        offset: int = self._lines[index].offset_within(self._view)
        return offset

    def offsets(self, indexes: Iterable[int]) -> list[int]:
        lines, view = self._lines, self._view
        return [lines[index].offset_within(view) for index in indexes]

    def between(self, starts: Iterable[int], ends: Iterable[int]) -> list[bytes]:
        """The lines of each range, each line after a newline."""
        text, lines, view = self.padded, self._lines, self._view
        return [
            text[lines[start].offset_within(view) : lines[end].offset_within(view)] if start < end else b""
            for start, end in zip(starts, ends, strict=True)
        ]
