"""Reads enums."""

import re

from sdkgen.sdk.declarations import Enum, SdkEnumMember
from sdkgen.sdk.syntax.literals import (
    IN_DOCSTRING,
    IN_DOUBLE_QUOTES,
    NUMBER,
    docstring_text,
    parse_literal,
    unescape,
)
from sdkgen.sdk.syntax.matching import split_matches
from sdkgen.support.patterns import pattern

_HEAD = pattern(
    rf'(?:@pulumi\.type_token\("({IN_DOUBLE_QUOTES})"\)\n|(@.*)\n)?'
    r"class (\w+)(?:\((?:_?builtins\.)?(str|int|float), Enum\))?:"
    rf'(?:\n    """({IN_DOCSTRING})""")?(?:\n    pass$)?',
    re.MULTILINE,
)
_VALUES = {"str": rf'"{IN_DOUBLE_QUOTES}"', "int": "-?[0-9]{1,400}", "float": NUMBER, "bool": "True|False"}
_MEMBERS = {
    base: pattern(rf'\n    (\w*) = ({value})(?:\n    """({IN_DOCSTRING})""")?')
    for base, value in _VALUES.items()
}


def read_enum(text: str, leftovers: list[str]) -> Enum | None:
    head = _HEAD.match(text)
    if not head:
        leftovers.append(text)
        return None
    token, other_decorator, name, base, docstring = head.groups("")
    base = base or "bool"
    gaps, matches = split_matches(_MEMBERS[base], text[head.end() :])
    leftovers += filter(None, [other_decorator, *gaps])
    members = tuple(
        SdkEnumMember(
            member,
            unescape(value[1:-1]) if base == "str" else parse_literal(value),
            docstring_text(description, 4) if description else "",
        )
        for member, value, description in matches
    )
    return Enum(name, base, token, members, docstring_text(docstring, 4))
