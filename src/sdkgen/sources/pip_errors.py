"""Says why pip found no wheel, in pip's words and without the credentials that its URLs may hold."""

import re
from bisect import bisect
from collections.abc import Iterator
from urllib.parse import unquote

from packaging.version import Version

from sdkgen.sources.pip_settings import Setting
from sdkgen.support.errors import Problem

_MOST_REASONS = 12
_HIDDEN = "****"
_VERSIONS = re.compile(r"from versions: ([^)]*)")
# pip says only in its log that an index refused it, or which constraint is in the way.
_REASON_IN_LOG = re.compile(r"(?m)^\S+ +((?:Could not fetch URL|The user requested) .*)")
_BESIDE_THE_POINT = re.compile(r"Retrying \(Retry\(total=[1-9]|from versions: |^DEPRECATION|^\[notice\]")
_USER_OR_QUERY = re.compile(r"(?<=://)\S*(?=@)|(?<=[^\s?]\?)[^\s'\"]+")
_URL = re.compile(r"https?://(?:(?P<user>\S*)@)?[^\s/]*(?P<path>\S*)")
_SHORTEST_TOKEN = 16  # some indexes take one as a part of the path
_SHORTEST_PASSWORD = 3


def had_nowhere_to_look(errors: str, log: str) -> bool:
    """Whether pip saw no release at all, for want of an index. One that answers with an error is there."""
    return "from versions: none" in errors and ("connection error" in log or "Ignoring indexes" in log)


def explain(requirement: str, wanted: Version, errors: str, log: str, settings: list[Setting]) -> Problem:
    """`errors` is what pip printed, and `log` what it wrote to `--log`."""
    lines = [line.strip().removeprefix("ERROR: ") for line in errors.splitlines() if line.strip()]
    if "Traceback (most recent call last):" in lines:
        lines = lines[-1:]
    lines = [line for line in lines if not _BESIDE_THE_POINT.search(line)]
    verdict = [line for line in lines if line.startswith("No matching distribution")]
    reasons = list(dict.fromkeys(verdict + lines + _REASON_IN_LOG.findall(log)))[:_MOST_REASONS]
    cause = _without_credentials("\n  ".join(reasons) or "it gave no reason", settings)
    advice = _nearest_wheels(errors, wanted) or "check the name and version"
    hint = f"{advice}; for a release with no wheel, download its sdist and give the file"
    return Problem(f"pip could not download a wheel: {cause}", requirement, hint)


def _without_credentials(text: str, settings: list[Setting]) -> str:
    """pip hides a password, but not a token elsewhere in a URL, nor any of a URL that it cannot parse."""
    text = _USER_OR_QUERY.sub(_HIDDEN, text)
    secrets = {
        form
        for setting in settings
        for secret in _secrets(setting.value)
        for form in (secret, unquote(secret))
    }
    for secret in sorted(secrets, key=len, reverse=True):
        text = re.sub(re.escape(secret), _HIDDEN, text, flags=re.IGNORECASE)
    return text


def _secrets(value: str) -> Iterator[str]:
    for url in _URL.finditer(value):
        user, _, password = (url["user"] or "").partition(":")
        yield from (part for part in re.split("[/?#@]", password) if len(part) >= _SHORTEST_PASSWORD)
        yield from (part for part in (user, *re.split("[/?&=]", url["path"])) if len(part) >= _SHORTEST_TOKEN)


def _nearest_wheels(errors: str, wanted: Version) -> str:
    """pip lists the versions that have a wheel, in order."""
    listed = _VERSIONS.search(errors)
    versions = (
        [Version(text) for text in re.findall(r"(?<!\S)[0-9]+(?:\.[0-9]+)*(?=,|$)", listed[1])]
        if listed
        else []
    )
    place = bisect(versions, wanted)
    nearest = versions[max(place - 1, 0) : place + 1]
    return f"the nearest with a wheel: {', '.join(map(str, nearest))}" if nearest else ""
