"""A pyproject.toml as a flat map from each setting's path to its value."""

import tomllib
from collections.abc import Iterator
from typing import Any, TypeAlias

from sdkgen.output.record import as_written

Key: TypeAlias = tuple[str, ...]
TomlValues: TypeAlias = dict[Key, Any]

BUILD_SYSTEM = ("build-system",)


def read_values(content: bytes) -> TomlValues:
    """Raises ValueError unless it is TOML."""
    try:
        # As a float, `nan` would differ from itself.
        return dict(_leaves(tomllib.loads(as_written(content).decode(), parse_float=str), ()))
    except RecursionError:
        raise ValueError("nested too deeply") from None


def _leaves(table: dict[str, Any], above: Key) -> Iterator[tuple[Key, Any]]:
    for name, value in table.items():
        key = (*above, name)
        is_one_setting = key == BUILD_SYSTEM or (above == ("project",) and name != "urls")
        if isinstance(value, dict) and not is_one_setting:
            yield from _leaves(value, key)
        else:
            yield key, value
