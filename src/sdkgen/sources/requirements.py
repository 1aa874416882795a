"""Reads pip's requirements files, also at a git revision.

Variables are not expanded: the file may come from a pull request, and messages quote it.
"""

import os
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple
from urllib.parse import urljoin

from sdkgen.sources import is_at_revision, on_disk
from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.support.text_files import read_text

_LOGICAL_LINE = re.compile(r"(?m)^(?:[^#\n]*\\\n)*.*")
_COMMENT = re.compile(r"(?:^|\s)#.*")
_OPTION = re.compile(r"(?:--(?P<long>[a-z-]+)[=\s]*|-(?P<short>[a-z])\s*)(?P<value>.*)")
_SHORT_OPTIONS = {"r": "requirement", "c": "constraint", "e": "editable", "f": "find-links", "i": "index-url"}
_OWN_OPTIONS = re.compile(r"\s+--(?:hash|config-settings|global-option)\b.*")

_Fetch = Callable[[str], str]


class Line(NamedTuple):
    option: str  # its long name, such as "find-links"; empty for a requirement
    value: str
    file: str
    is_constraint: bool  # it limits a version, and asks for nothing to be installed


def read_requirements(file: str, text_at: _Fetch | None = None) -> list[Line]:
    """The lines of a file, and of those that it includes with `-r` and `-c`. `text_at` fetches one by URL."""
    return list(_lines(file, False, text_at, set()))


def relative_to(file: str, path: str) -> str:
    """What `file` means by `path`."""
    if "://" in file:
        return urljoin(file, path)
    if os.path.isabs(path) or "://" in path:
        return path
    if is_at_revision(file):
        from sdkgen.sources.revisions import beside

        return beside(file, path)
    return os.path.normpath(os.path.join(os.path.dirname(file), path.replace("\\", "/")))


def _lines(
    file: str, is_constraint: bool, text_at: _Fetch | None, seen: set[tuple[str, bool]]
) -> Iterator[Line]:
    if (file, is_constraint) in seen:
        return
    seen.add((file, is_constraint))
    whole = text_at(file) if text_at and "://" in file else read_text(on_disk(file))
    for written in _LOGICAL_LINE.findall("\n".join(whole.splitlines())):
        text = _COMMENT.sub("", written.replace("\\\n", "")).strip()
        if not (found := _OPTION.fullmatch(text)):
            if text:
                yield Line("", _OWN_OPTIONS.sub("", text), file, is_constraint)
            continue
        option, value = found["long"] or _SHORT_OPTIONS.get(found["short"], "-"), found["value"].strip("\"'")
        if option not in ("requirement", "constraint"):
            yield Line(option, value, file, is_constraint)
        elif "://" in value and not text_at:
            raise SdkgenError(Problem(f"it includes a {option}s file by URL", file, "download that file"))
        else:
            yield from _lines(
                relative_to(file, value), is_constraint or option == "constraint", text_at, seen
            )
