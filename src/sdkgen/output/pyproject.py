"""pyproject.toml is shared with the user, so each of its keys has an owner."""

import json
import tomllib
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from sdkgen.output.record import Record, as_written, record_line
from sdkgen.output.toml_values import BUILD_SYSTEM, Key, TomlValues, read_values
from sdkgen.tree.base import PYPROJECT

NAME, DYNAMIC = ("project", "name"), ("project", "dynamic")
_LICENSE, _CLASSIFIERS = ("project", "license"), ("project", "classifiers")
_OPTIONAL = (
    *(("project", name) for name in ("description", "keywords", "license")),
    *(("project", "urls", name) for name in ("Homepage", "Repository")),
)


class Merge(NamedTuple):
    """How the file that is there takes in the generated one."""

    present: bytes
    generated: bytes
    values: TomlValues  # all that the file should hold
    ours: TomlValues
    changed: bool
    overwritten: list[Key]  # values that go, and that sdkgen cannot show that it wrote
    doubtful: list[Key]  # values that stay, and that an earlier schema may have given

    def content(self) -> bytes:
        """Raises ValueError if the keys cannot be put into the user's tables."""
        if not self.changed:
            return self.present
        text = as_written(self.present).decode()
        hashes_in_values = json.dumps(tomllib.loads(text), default=str).count("#")
        if text.count("#") == hashes_in_values and self.values == read_values(self.generated):
            return self.generated
        from sdkgen.output.toml_editing import with_values

        return with_values(self.present, self.values)


def dotted(key: Key) -> str:
    return ".".join(key)


def record_lines(values: TomlValues) -> list[str]:
    return [record_line(*_as_recorded(key, value)) for key, value in values.items()]


def is_recorded(record: Record) -> bool:
    return record.has_digest(f"{PYPROJECT}#{dotted(NAME)}")


def _as_recorded(key: Key, value: Any) -> tuple[str, bytes]:
    return f"{PYPROJECT}#{dotted(key)}", json.dumps(value, sort_keys=True, default=str).encode()


def merge(
    present: bytes,
    generated: bytes,
    record: Record,
    earlier: Callable[[], Iterable[TomlValues]],
    setup_fields: list[str],
) -> Merge:
    """`generated` is empty if the schema asks for no such file; `setup_fields` are what setup.py declares.

    `earlier` gives what sdkgen may have written in a file of which there is no record.
    """
    found, wanted = read_values(present), read_values(generated)
    is_unrecorded = NAME in found and not is_recorded(record)
    written = {key for key, value in found.items() if record.vouches_for(*_as_recorded(key, value))}
    if is_unrecorded:
        for values in [wanted] if found == wanted else [wanted, *earlier()]:
            written.update(key for key, value in values.items() if found.get(key) == value)
    theirs = {key: value for key, value in found.items() if key not in written}

    if not wanted and is_unrecorded:
        # Nothing says which schema these came from, and they would outrank setup.py.
        given = {("project", field) for field in setup_fields}
        theirs = {key: value for key, value in theirs.items() if key not in given}
    if not wanted and any(key[0] == "project" for key in theirs):
        # Builds refuse a [project] that has no name, and ignore in setup.py what it does not call dynamic.
        fields = [field for field in setup_fields if field == "version" or not _sets(theirs, field)]
        wanted = {NAME: found.get(NAME), DYNAMIC: fields} if NAME in found else {}
    if BUILD_SYSTEM in theirs:
        wanted.pop(BUILD_SYSTEM, None)
    if isinstance(wanted.get(_LICENSE), str) and "License ::" in str(theirs.get(_CLASSIFIERS)):
        del wanted[_LICENSE]  # setuptools refuses to build with both
    left_to_setup = {("project", field) for field in wanted.get(DYNAMIC, ())}
    values = {key: value for key, value in theirs.items() if key not in left_to_setup} | wanted
    if isinstance(dynamic := theirs.get(DYNAMIC), list):
        fields = [field for field in dynamic if not _sets(wanted, field)]
        fields += [field for field in wanted.pop(DYNAMIC, ()) if field not in fields]
        values[DYNAMIC] = fields

    return Merge(
        present,
        generated,
        values,
        ours=wanted,
        changed=values != found,
        overwritten=[key for key in found if key not in written and not _keeps(values.get(key), found[key])],
        doubtful=[key for key in _OPTIONAL if is_unrecorded and key in values and key not in wanted],
    )


def _sets(values: TomlValues, field: str) -> bool:
    return any(key[:2] == ("project", field) for key in values)


def _keeps(new: Any, old: Any) -> bool:
    is_extended = isinstance(new, list) and isinstance(old, list) and new[: len(old)] == old
    return is_extended or new == old
