"""Finds the lines of a schema file that JSON pointers name."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import yaml

from sdkgen.schema.findings import pointer
from sdkgen.support.errors import SdkgenError
from sdkgen.support.text_files import read_text

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
# JSON's strings may hold these, where YAML refuses them or starts a line.
_SURROGATE_ESCAPE = re.compile(r"\\u[dD](?=[89a-fA-F])")
_NOT_FOR_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufffe\uffff]")


def lines_of(file: str, places: Iterable[str]) -> dict[str, int]:
    """By each of `places`, written as in a `Problem`, its line, or that of what would hold it."""
    enclosing = {place: list(_and_enclosing(place)) for place in places}
    wanted = {each for chain in enclosing.values() for each in chain}
    found: dict[str, int] = {}
    # YAML's parser reads JSON too, and says where it is. What it cannot read goes without a line.
    with suppress(yaml.YAMLError, SdkgenError, StopIteration):
        text = _NOT_FOR_YAML.sub("?", _SURROGATE_ESCAPE.sub(r"\\u0", read_text(file)))
        events = yaml.parse(text, _Loader)
        _walk(
            next(event for event in events if isinstance(event, yaml.NodeEvent)),
            events,
            f"{file}#",
            wanted,
            found,
        )
    return {
        place: line
        for place, chain in enclosing.items()
        if (line := next((found[each] for each in chain if each in found), None))
    }


def _and_enclosing(place: str) -> Iterator[str]:
    while "#/" in place:
        yield place
        place = place.rpartition("/")[0]


def _walk(start: Any, events: Iterator[Any], place: str, wanted: set[str], found: dict[str, int]) -> None:
    """Reads the value that begins with the event `start`."""
    if not isinstance(start, yaml.CollectionStartEvent):
        return
    is_mapping = isinstance(start, yaml.MappingStartEvent)
    for index, event in enumerate(events):
        if isinstance(event, yaml.CollectionEndEvent):
            return
        step = getattr(event, "value", "") if is_mapping else index
        inner = place + pointer("", (step,)).removeprefix("#")
        value = next(events) if is_mapping else event
        if inner in wanted:
            found[inner] = event.start_mark.line + 1
            _walk(value, events, inner, wanted, found)
        else:
            _skip(value, events)


def _skip(start: Any, events: Iterator[Any]) -> None:
    depth = int(isinstance(start, yaml.CollectionStartEvent))
    while depth:
        event = next(events)
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
