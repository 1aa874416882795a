"""Folds what building a release writes: versions, RECORD and the generator's fixed files."""

import re

from sdkgen.distribution.contents import RECORD_PATH
from sdkgen.linediff.files import compare_file
from sdkgen.linediff.fold import rules
from sdkgen.linediff.fold.rules import Rule
from sdkgen.linediff.fold.sides import DROPPED, Side
from sdkgen.sdk import utilities

_VERSION = rb"(\d[\w.+!-]*+)"
_RELEASE_STAMPS = {
    "METADATA": [rb"\nVersion: %b\n"],
    "PKG-INFO": [rb"\nVersion: %b\n"],
    "pyproject.toml": [rb'\n *version = "%b"\n'],
    "setup.py": [rb'\nVERSION = "%b"\n'],
    "pulumi-plugin.json": [rb'\n  "version": "%b"', rb'\n    "version": "%b"'],
    "_utilities.py": [rb'\ndef get_version\(\).*:\n\s+return "%b"\n', rb'\n\s+package_version="%b",\n'],
}
_BUILD_TOOL = re.compile(rb"\nGenerator: [\w-]+ \(?%b\)?\n" % _VERSION)
_GIT_FILES = {
    ".gitignore": b"*.pyc\n__pycache__\n.mypy_cache\ndist\nbuild\n*.egg-info\n",
    ".gitattributes": b"* linguist-generated\n",
}

_UTILITIES_TAIL = b"def get_plugin_download_url("


def rule_for_whole_file(path: str, old: bytes | None, new: bytes | None) -> Rule | None:
    if RECORD_PATH.fullmatch(path):
        return rules.RECORD
    is_git_file = path in _GIT_FILES and {old, new} == {None, _GIT_FILES[path]}
    return rules.GIT_FILES if is_git_file else None


def fold_version(name: str, old: Side, new: Side, versions: tuple[str, str]) -> None:
    """A stamp that is not its release's version shows: it may fetch another plugin."""
    for stamp in _RELEASE_STAMPS.get(name, ()):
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
    """Semver and PEP 440 spell one version with the same numbers, and stages with the same initials."""
    parts = [re.findall(r"\d+|(?<![a-z])[a-z]", text.partition("+")[0]) for text in (stamp.decode(), version)]
    return version in ("", "0.0.0") or parts[0] == parts[1]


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
