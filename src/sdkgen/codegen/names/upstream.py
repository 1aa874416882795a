"""How upstream spells a schema's names in Python. `scopes` keeps the results from colliding."""

import keyword
import re
import unicodedata
from functools import cache

# `exec` and `print` were keywords in Python 2, and upstream still avoids them.
KEYWORDS = frozenset([*keyword.kwlist, "exec", "print"])

# Spellings that upstream froze when it changed its rule.
_FROZEN = {
    "openXJsonSerDe": "open_x_json_ser_de",
    "GetPublicIPs": "get_public_i_ps",
    "GetUptimeCheckIPs": "get_uptime_check_i_ps",
}
_SHORT_ENUM_NAMES = dict(
    zip("*0123456789", "Asterisk Zero One Two Three Four Five Six Seven Eight Nine".split(), strict=True)  # noqa: SIM905
)
_WORD_START = re.compile(r"(?<=[^A-Z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][^A-Z0-9s])|^(?=[0-9])")
_NOT_IN_ASCII_NAME = re.compile(r"[^A-Za-z0-9_]")
_LETTERS = ("Lu", "Ll", "Lt", "Lm", "Lo", "Nl")
_MARKS = ("Mn", "Mc", "Pc")


@cache
def snake(name: str) -> str:
    if name in _FROZEN:
        return _FROZEN[name]
    if not name.isascii():
        return _unicode_snake(name)
    return unreserved(_WORD_START.sub("_", _NOT_IN_ASCII_NAME.sub("_", name)).lower())


def _unicode_snake(name: str) -> str:
    """Finds the word starts in an ASCII stand-in that has the same kinds of character."""
    characters, stand_in = [], ""
    for character in name:
        category = unicodedata.category(character)
        characters.append(character.lower()[0] if category in (*_LETTERS, *_MARKS, "Nd") else "_")
        stand_in += "A" if category == "Lu" else "0" if category == "Nd" else "s" if character == "s" else "a"
    starts = {match.start() for match in _WORD_START.finditer(stand_in)}
    if characters[0] != "_" and unicodedata.category(name[0]) in _MARKS:
        starts.add(0)
    return unreserved("".join("_" * (at in starts) + character for at, character in enumerate(characters)))


def unreserved(name: str) -> str:
    return name + "_" if name in KEYWORDS else name


def _upper(text: str) -> str:
    """One character for one, as in Go: `ß` stays."""
    return text.upper() if text.isascii() else "".join(c.upper() if len(c.upper()) == 1 else c for c in text)


def title(name: str) -> str:
    return _upper(name[:1]) + name[1:]


def token_name(token: str) -> str:
    """`acme:net/vpc:peering` gives `Peering`."""
    return title(token[token.rfind(":") + 1 :])


def enum_member_name(label: str, enum_name: str) -> str:
    name = _upper(snake(_SHORT_ENUM_NAMES.get(label, label)))
    if name.startswith("_"):
        name = _upper(snake(enum_name)) + name
    return re.sub("__+", "_", name) if "__" in name else name


def is_lone_symbol(label: str) -> bool:
    """Whether upstream refuses to name an enum member after this."""
    return len(label) == 1 and label.isascii() and not label.isalnum() and label not in "_*"


def default_package_name(name: str, namespace: str) -> str:
    return f"{namespace or 'pulumi'}_{name}".replace("-", "_")
