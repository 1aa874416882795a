"""Keeps a list in a message short."""

from collections.abc import Sequence


def first_few(names: Sequence[str], most: int = 5) -> str:
    """`a, b and 7 more`."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
