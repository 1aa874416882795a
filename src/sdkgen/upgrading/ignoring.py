"""The findings and files that a user has chosen not to see."""

import os
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from sdkgen.api.rules import RULES
from sdkgen.support.errors import Problem, SdkgenError, did_you_mean
from sdkgen.upgrading.results import UseFinding

SILENCER = re.compile(r"#\s*sdkgen:\s*ignore\b(?:\[([^\]]*)\])?")

_LIKE_A_DOTTED_NAME = re.compile(r"\w+(?:\.\w+)+(?<!\.py)(?<!\.yaml)(?<!\.yml)(?<!\.json)")
_LIKE_AN_ID = re.compile(r"[a-z]+(?:-[a-z]+)+")


class Ignoring:
    """Each entry is a rule id, a path, or `rule:path`. A path is a file, a folder or a glob."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._entries = [_parse(entry.strip()) for entry in entries]

    def hides(self, finding: UseFinding) -> bool:
        return any(rule in ("", finding.rule) and _covers(path, finding.file) for rule, path in self._entries)

    def hides_file(self, file: str) -> bool:
        return any(not rule and _covers(path, file) for rule, path in self._entries)


def silenced_rules(comment: str) -> list[str] | None:
    """Those that it names, where none means all. None if it is any other comment."""
    found = SILENCER.search(comment)
    return (found[1] or "").replace(",", " ").split() if found else None


def _parse(entry: str) -> tuple[str, str]:
    rule, _, path = entry.partition(":")
    if _LIKE_A_DOTTED_NAME.fullmatch(place := path or entry) and not os.path.exists(place):
        hint = "give a rule, a file or a folder; the comment `# sdkgen: ignore` silences one line"
        raise SdkgenError(Problem(f"cannot ignore {place!r}: there is no such file or folder", hint=hint))
    if rule in RULES:
        return rule, path or "*"
    if _LIKE_AN_ID.fullmatch(rule) and not os.path.exists(entry):
        hint = did_you_mean(rule, RULES) or "a report names each finding's rule"
        raise SdkgenError(Problem(f"cannot ignore {rule!r}: there is no such rule or folder", hint=hint))
    return "", entry


def _covers(path: str, file: str) -> bool:
    path = os.path.relpath(path.replace("\\", "/") or os.devnull).replace(os.sep, "/")
    names = (file,) if "/" in path else (file, file.rpartition("/")[2])
    return file == path or any(fnmatchcase(name, each) for name in names for each in (path, f"{path}/*"))
