"""Reads pip's requirements files, also at a git revision."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from sdkgen.sources import is_at_revision, on_disk
from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.support.text_files import read_text

_LOGICAL_LINE = re.compile(r"(?m)^(?:[^#\n]*\\\n)*.*")
_COMMENT = re.compile(r"(?:^|\s)#.*")
_OPTION = re.compile(r"(?:--(?P<long>[a-z-]+)[=\s]*|-(?P<short>[a-z])\s*)(?P<value>.*)")
_SHORT_OPTIONS = {"r": "requirement", "c": "constraint", "e": "editable", "f": "find-links", "i": "index-url"}
_OWN_OPTIONS = re.compile(r"\s+--(?:hash|config-settings|global-option)\b.*")
_VARIABLE = re.compile(r"\$\{([A-Z0-9_]+)\}")


class Line(NamedTuple):
    option: str  # its long name, such as "find-links"; empty for a requirement
    value: str
    file: str
    is_constraint: bool  # it limits a version, and asks for nothing to be installed


def read_requirements(file: str, is_constraint: bool = False) -> list[Line]:
    """The lines of a file, and of those that it includes with `-r` and `-c`."""
    return list(_lines(file, is_constraint, set()))


def relative_to(file: str, path: str) -> str:
    """What `file` means by `path`."""
    if os.path.isabs(path) or "://" in path:
        return path
    if is_at_revision(file):
        from sdkgen.sources.revisions import beside

        return beside(file, path)
    return os.path.normpath(os.path.join(os.path.dirname(file), path.replace("\\", "/")))


def _lines(file: str, is_constraint: bool, seen: set[tuple[str, bool]]) -> Iterator[Line]:
    if (file, is_constraint) in seen:
        return
    seen.add((file, is_constraint))
    for written in _LOGICAL_LINE.findall(read_text(on_disk(file))):
        text = _COMMENT.sub("", written.replace("\\\n", "")).strip()
        text = _VARIABLE.sub(lambda variable: os.environ.get(variable[1]) or variable[0], text)
        if not (found := _OPTION.fullmatch(text)):
            if text:
                yield Line("", _OWN_OPTIONS.sub("", text), file, is_constraint)
            continue
        option, value = found["long"] or _SHORT_OPTIONS.get(found["short"], "-"), found["value"].strip("\"'")
        if option not in ("requirement", "constraint"):
            yield Line(option, value, file, is_constraint)
        elif "://" in value:
            raise SdkgenError(Problem(f"it includes a {option}s file by URL", file, "download that file"))
        else:
            yield from _lines(relative_to(file, value), is_constraint or option == "constraint", seen)
