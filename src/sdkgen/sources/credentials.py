"""Keeps the credentials in an index's URL out of messages."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

_HIDDEN = "****"
_USER_OR_QUERY = re.compile(r"(?<=://)\S*(?=@)|(?<=[^\s?]\?)[^\s'\"]+")
_URL = re.compile(r"https?://(?:(?P<user>\S*)@)?[^\s/]*(?P<path>\S*)")
_SHORTEST_TOKEN = 16  # some indexes take one as a part of the path
_SHORTEST_PASSWORD = 3


def without_credentials(text: str, values: Iterable[str]) -> str:
    """`values` are the settings that may hold URLs. A token may stand anywhere in one."""
    text = _USER_OR_QUERY.sub(_HIDDEN, text)
    secrets = {form for value in values for secret in _secrets(value) for form in (secret, unquote(secret))}
    for secret in sorted(secrets, key=len, reverse=True):
        text = re.sub(re.escape(secret), _HIDDEN, text, flags=re.IGNORECASE)
    return text


def _secrets(value: str) -> Iterator[str]:
    for url in _URL.finditer(value):
        user, _, password = (url["user"] or "").partition(":")
        yield from (part for part in re.split("[/?#@]", password) if len(part) >= _SHORTEST_PASSWORD)
        yield from (part for part in (user, *re.split("[/?&=]", url["path"])) if len(part) >= _SHORTEST_TOKEN)
