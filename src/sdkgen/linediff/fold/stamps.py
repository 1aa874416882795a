"""Folds what building a release writes: versions and the generator's fixed files."""

import re

from sdkgen.distribution.paths import METADATA, PLUGIN_FILE
from sdkgen.distribution.versions import is_same_version
from sdkgen.linediff.files import compare_file
from sdkgen.linediff.fold import rules
from sdkgen.linediff.fold.sides import DROPPED, Side
from sdkgen.sdk import utilities
from sdkgen.tree.base import PKG_INFO, PYPROJECT, SETUP

_VERSION = rb"(\d[\w.+!-]*+)"
_RELEASE_STAMPS = {
    METADATA: [rb"\nVersion: %b\n"],
    PKG_INFO: [rb"\nVersion: %b\n"],
    PYPROJECT: [rb'\n *version = "%b"\n'],
    SETUP: [rb'\nVERSION = "%b"\n'],
    PLUGIN_FILE: [rb'\n  "version": "%b"'],
    "_utilities.py": [
        rb'\n_GENERATED_VERSION = "%b"',
        rb'\n_GENERATED_PYTHON_VERSIONS = "%b"',
        rb'\ndef get_version\(\).*:\n\s+return "%b"\n',
        rb'\n\s+package_version="%b",\n',
    ],
}
_PARAMETERIZED = re.compile(rb'parameterization"', re.IGNORECASE)
_PARAMETERIZED_STAMP = rb'\n    "version": "%b"'  # the outer version is then the base provider's
_BUILD_TOOL = re.compile(rb"\nGenerator: [\w-]+ \(?%b\)?\n" % _VERSION)
_GIT_FILES = {
    ".gitignore": b"*.pyc\n__pycache__\n.mypy_cache\ndist\nbuild\n*.egg-info\n",
    ".gitattributes": b"* linguist-generated\n",
}

_UTILITIES_TAIL = b"def get_plugin_download_url("


def is_git_file(path: str, old: bytes | None, new: bytes | None) -> bool:
    """Whether it is the generator's own, and only one side has it."""
    return path in _GIT_FILES and {old, new} == {None, _GIT_FILES[path]}


def fold_version(name: str, old: Side, new: Side, versions: tuple[str, str]) -> None:
    """A stamp that is not its release's version shows: it may fetch another plugin."""
    is_parameterized = name == PLUGIN_FILE and _PARAMETERIZED.search(old.text + new.text)
    for stamp in [_PARAMETERIZED_STAMP] if is_parameterized else _RELEASE_STAMPS.get(name, ()):
        pattern = re.compile(stamp % _VERSION)
        before, after = pattern.search(old.text), pattern.search(new.text)
        if before and after and _agree(before[1], versions[0]) and _agree(after[1], versions[1]):
            _restamp(new, after, before[1])
    if (
        name == "WHEEL"
        and (before := _BUILD_TOOL.search(old.text))
        and (after := _BUILD_TOOL.search(new.text))
    ):
        _restamp(new, after, before[1])


def _restamp(side: Side, stamp: re.Match[bytes], version: bytes) -> None:
    if stamp[1] != version:
        side.text = (
            side.text[: stamp.start(1)] + version + side.mark(rules.VERSION) + side.text[stamp.end(1) :]
        )


def _agree(stamp: bytes, version: str) -> bool:
    """A package's bare folder has no version other than its stamps."""
    return not version or is_same_version(stamp.decode(), version)


def fold_utilities(old: Side, new: Side) -> None:
    """Only the body. The tail, which says where the plugin comes from, is compared."""
    revisions = utilities.revision_of(old.text), utilities.revision_of(new.text)
    headers = [utilities.HEADER.match(side.text) for side in (old, new)]
    if not all(revisions) or revisions[0] == revisions[1] or not all(headers):
        return
    bodies = []
    for side, header in zip((old, new), filter(None, headers), strict=True):
        body, separator, tail = side.text[header.end() :].partition(b"\n" + _UTILITIES_TAIL)
        # The last line stays, or an edit just below would bring the whole body back into view.
        body, newline, last = body.rpartition(b"\n")
        side.text = header[0] + DROPPED * (body + newline).count(b"\n") + last + separator + tail
        bodies.append(body)
    changes = compare_file("", bodies[0], bodies[1])
    new.counted[rules.UTILITIES] += max(changes.added, changes.removed)
