"""Finds all matches of a pattern, and accounts for the text between them."""

import re
from collections.abc import Iterator
from typing import Any

# How many readings of one sort are kept. A text mostly recurs soon: in the other version of its file, or in
# the copy for the next version of an API.
RECENT = 64


def split_matches(pattern: re.Pattern[str], text: str) -> tuple[list[str], Iterator[tuple[Any, ...]]]:
    """The text before, between and after the matches; and the groups of each, None where one took no part."""
    parts, step = pattern.split(text), pattern.groups + 1
    return parts[::step], zip(*[parts[group::step] for group in range(1, step)], strict=True)
