"""The findings that a user has chosen not to see."""

import re
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase

from sdkgen.api.results import Finding
from sdkgen.api.rules import RULES
from sdkgen.support.errors import Problem, SdkgenError, did_you_mean

_LIKE_AN_ID = re.compile(r"[a-z]+(?:-[a-z]+)+")  # no Python name has a hyphen


def ignore_filter(entries: Iterable[str]) -> Callable[[Finding], bool]:
    """Each entry is a rule id, a path, or `rule:path`."""
    parsed = [_parse(entry.strip()) for entry in entries]
    return lambda finding: any(rule in ("", finding.rule) and _covers(path, finding) for rule, path in parsed)


def _parse(entry: str) -> tuple[str, str]:
    rule, colon, path = entry.partition(":")
    if not colon and entry not in RULES and not _LIKE_AN_ID.fullmatch(entry):
        return "", entry
    if rule not in RULES:
        hint = did_you_mean(rule, RULES) or "docs/api-rules.md lists the rules"
        raise SdkgenError(Problem(f"cannot ignore {rule!r}: there is no such rule", hint=hint))
    return rule, path.strip() or "*"


def _covers(path: str, finding: Finding) -> bool:
    """A path covers what is below it and what is listed under it. It may leave out the package's name."""
    names = [
        spelling for name in (finding.path, finding.group) for spelling in (name, name.partition(".")[2])
    ]
    return any(fnmatchcase(name, pattern) for name in names if name for pattern in (path, path + ".*"))
