"""Parses what `$ref` and `{{% ref %}}` point at."""

import re
from typing import NamedTuple
from urllib.parse import unquote

_EXTERNAL = (
    r"(?:(?:[a-zA-Z][-+.a-zA-Z0-9]*:)?//[^/]*)?/?([-\w]+)/v([0-9]+(?:\.[0-9]+){0,2})([-+][^/]*)?/schema\.json"
)
_DOC_FRAGMENT = (
    r"/?(types|resources|functions)/([^/]+)"
    r"(?:/(properties|inputProperties|inputs/properties|outputs/properties)/([^/]+))?"
)


class ParsedRef(NamedTuple):
    section: str  # "types", "resources" or "provider"; in a description also "functions"
    token: str = ""
    package: str = ""  # empty if the reference names none
    version: str = ""
    group: str = ""  # where `property` is listed, such as "inputs/properties"
    property: str = ""


def parse_reference(text: str) -> ParsedRef | None:
    """The target of a `$ref` other than a built-in, or None if it is malformed."""
    if not (parts := _split(text)):
        return None
    package, version, fragment = parts
    section, _, token = fragment.removeprefix("/").partition("/")
    if (section in ("types", "resources") and token) or (section == "provider" and not token):
        # Bridged schemas escape one `/` in each of thousands of tokens, and `unquote` is slow.
        simple = token.replace("%2F", "/")
        return ParsedRef(section, unquote(token) if "%" in simple else simple, package, version)
    return None


def parse_doc_reference(text: str) -> ParsedRef | None:
    """The target of a `{{% ref %}}`, or None if it is malformed."""
    if not (parts := _split(text)) or not (match := re.fullmatch(_DOC_FRAGMENT, parts[2])):
        return None
    section, token, group, name = match.groups("")
    return ParsedRef(section, unquote(token), parts[0], parts[1], group, unquote(name))


def _split(text: str) -> tuple[str, str, str] | None:
    """The package, its version and the fragment."""
    path, _, fragment = text.partition("#")
    if not path:
        return "", "", fragment
    if not (match := re.fullmatch(_EXTERNAL, unquote(path))):
        return None
    package, numbers, suffix = match.groups("")
    return package, numbers + ".0" * (2 - numbers.count(".")) + suffix, fragment
