"""Reads input, output and result classes, enums and the configuration class.

Every reader takes what it knows, and appends to `leftovers` the text that it could not place.
"""

import re
from typing import Literal

from msgspec.structs import replace

from sdkgen.scan.declarations import Enum, EnumMember, Member, ObjectClass
from sdkgen.scan.literals import (
    IN_DOCSTRING,
    IN_DOUBLE_QUOTES,
    IN_SINGLE_QUOTES,
    IN_TRIPLE_QUOTES,
    LITERAL,
    NUMBER,
    docstring_text,
    parse_default,
    parse_literal,
    unescape,
)

_OPTIONAL = ("Optional[", "pulumi.Input[Optional[", "pulumi.Output[Optional[")
_DECORATORS = (
    r"\n    @(?:_builtins\.)?property\n"
    rf'    @pulumi\.getter(?:\(name="({IN_DOUBLE_QUOTES})"\))?'
    rf'(?:\n    @_utilities\.deprecated\("""({IN_TRIPLE_QUOTES})"""\))?'
)
_ACCESSORS = (
    r"\n    def (\w+)\(self\) -> (.*):"
    rf'(?:\n        """({IN_DOCSTRING})""")?'
    r'(?:\n        return pulumi\.get\(self, "\w+"\)\n)?'
    r'(?:\n    @\w+\.setter\n    def .*\n        pulumi\.set\(self, "\w+", value\)\n)?'
)
_GETTER = re.compile(_DECORATORS + _ACCESSORS)
_EDITED_GETTER = re.compile(f"(?:{_DECORATORS})?{_ACCESSORS}")
_CLASS_HEAD = re.compile(rf'class (\w+)(\(dict\))?:(?:\n    """({IN_DOCSTRING})""")?')
_DEFAULT = re.compile(r"\n        if (\w+) is None:\n            \w+ = (.*)")
_CONST = re.compile(rf'pulumi\.set\(__self__, "(\w+)", ({LITERAL})\)\n')
_ALIAS = re.compile(r"^(\w+) = \1_+$", re.MULTILINE)  # upstream's name for a class that sdkgen had to rename
_ENTRY = re.compile(r"\n        :param (.*?) (\w+): ")
_TYPE_CHECK = re.compile(r"isinstance\((\w+), (?!(?:_builtins\.)?dict\))")


def read_getters(text: str, leftovers: list[str]) -> tuple[str, list[Member], str]:
    """The text before the getters of a class, their members, and the text after them."""
    parts = _GETTER.split(text)
    if "(self) -> " in "".join(parts[::6]):
        # A member whose decorators were edited still counts: other files' imports depend on its type.
        parts = _EDITED_GETTER.split(text)
        leftovers.append(parts[0].rpartition("\n\n")[2] if len(parts) > 1 else "")
    members = [
        Member(
            name,
            wire_name or name,
            annotation,
            not annotation.startswith(_OPTIONAL),
            docstring_text(docstring, 8) if docstring else "",
            deprecation or "",
        )
        for wire_name, deprecation, name, annotation, docstring in zip(
            parts[1::6], parts[2::6], parts[3::6], parts[4::6], parts[5::6], strict=True
        )
    ]
    leftovers += filter(None, parts[6:-1:6])
    return parts[0], members, parts[-1] if members else ""


def read_object_class(text: str, leftovers: list[str]) -> ObjectClass | None:
    """Reads from the decorator of a class, or from the TypedDict before it."""
    start = 0 if text.startswith("@") else text.find("\n@pulumi.input_type\n") + 1
    head = _CLASS_HEAD.match(text, text.find("\n", start) + 1)
    if not head:
        leftovers.append(text)
        return None
    role: Literal["input", "output", "result"]
    role = "input" if text.startswith("@pulumi.input", start) else "output" if head[2] else "result"
    constructor, members, rest = read_getters(text[head.end() :], leftovers)
    leftovers.append(_ALIAS.sub("", rest) if " = " in rest else rest)
    description, blank_lines = docstring_text(head[3], 4) if head[3] else "", -1
    if role != "result":
        body_start = 0
        if (opening := constructor.find('):\n        """\n')) >= 0:
            body_start = constructor.find('\n        """\n', opening + 14)
            docstring = constructor[opening + 14 : body_start + 9]
            if not docstring.startswith("\n        :param ") or description:
                lead, blank_lines = _lead_text(docstring_text(docstring, 8), members)
                description = description or lead
            if role == "output" and ("Union[" in docstring or "Any" in constructor[:opening]):
                _add_documented_types(members, docstring)
        _add_values(members, constructor[body_start:], leftovers)
    else:
        checked = set(_TYPE_CHECK.findall(constructor))
        members = [m if m.name in checked else replace(m, checked_loosely=True) for m in members]
    warns_of_keys = role == "output" and constructor.startswith("\n    @staticmethod\n    def __key_warning")
    return ObjectClass(head[1], role, tuple(members), description, blank_lines, warns_of_keys, start > 0)


def _lead_text(docstring: str, members: list[Member]) -> tuple[str, int]:
    entries = sum(1 for member in members if member.description)
    return count_blank_lines(docstring.rsplit("\n:param ", entries)[0]) if entries else (docstring, -1)


def count_blank_lines(lead: str) -> tuple[str, int]:
    """The text that stands before `:param` entries, and the number of blank lines after it."""
    text = lead.rstrip("\n")
    return text, len(lead) - len(text) if text else -1


def _add_documented_types(members: list[Member], docstring: str) -> None:
    documented = {name: annotation for annotation, name in _ENTRY.findall(docstring)}
    for index, member in enumerate(members):
        annotation = documented.get(member.name, "")
        if "Union[" in annotation or (annotation and "Any" in member.annotation):
            members[index] = replace(member, documented_as=annotation)


def _add_values(members: list[Member], body: str, leftovers: list[str]) -> None:
    defaults = dict(_DEFAULT.findall(body)) if " is None:" in body else {}
    consts = dict(_CONST.findall(body))
    if not defaults and not consts:
        return
    for index, member in enumerate(members):
        if member.name in consts:
            member = replace(member, const=parse_literal(consts[member.name]))
        if member.name in defaults:
            member = _with_default(member, defaults[member.name], leftovers)
        members[index] = member


def _with_default(member: Member, expression: str, leftovers: list[str]) -> Member:
    if default := parse_default(expression):
        return replace(member, default=default[0], environment=default[1])
    leftovers.append(expression)
    return member


_ENUM_HEAD = re.compile(
    rf'(?:@pulumi\.type_token\("({IN_DOUBLE_QUOTES})"\)\n)?'
    r"class (\w+)(?:\((?:_?builtins\.)?(str|int|float), Enum\))?:"
    rf'(?:\n    """({IN_DOCSTRING})""")?(?:\n    pass$)?',
    re.MULTILINE,
)
_ENUM_MEMBER = re.compile(
    rf'\n    (\w*) = (?:"({IN_DOUBLE_QUOTES})"|({NUMBER}|True|False))(?:\n    """({IN_DOCSTRING})""")?'
)


def read_enum(text: str, leftovers: list[str]) -> Enum | None:
    head = _ENUM_HEAD.match(text)
    if not head:
        leftovers.append(text)
        return None
    parts = _ENUM_MEMBER.split(text[head.end() :])
    leftovers += filter(None, parts[::5])
    members = tuple(
        EnumMember(
            name,
            parse_literal(number) if number else unescape(string.replace("'", "\\'")),
            docstring_text(docstring, 4) if docstring else "",
        )
        for name, string, number, docstring in zip(
            parts[1::5], parts[2::5], parts[3::5], parts[4::5], strict=True
        )
    )
    description = docstring_text(head[4], 4) if head[4] else ""
    return Enum(head[2], head[3] or "bool", head[1] or "", members, description)


_VARIABLE = re.compile(
    r"\n    @(?:_builtins\.)?property\n    def (\w+)\(self\) -> (.*):\n"
    rf'(?:        """({IN_DOCSTRING})"""\n)?'
    r"        return (?:_utilities\.first_set\()?"
    rf"__config__\.get(?:_\w+)?\('({IN_SINGLE_QUOTES})'\)(?:(?: or|,) (.*))?\n"
)


def read_config(text: str, leftovers: list[str]) -> list[Member]:
    parts = _VARIABLE.split(text[text.find("\n") :])
    leftovers += filter(None, parts[::6])
    variables = []
    for name, annotation, docstring, wire_name, default in zip(
        parts[1::6], parts[2::6], parts[3::6], parts[4::6], parts[5::6], strict=True
    ):
        variable = Member(name, wire_name, annotation, False, docstring_text(docstring or "", 8))
        variables.append(_with_default(variable, default, leftovers) if default else variable)
    return variables
