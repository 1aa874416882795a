"""Reads input, output and result classes.

Every reader takes what it knows, and appends to `leftovers` the text that it could not place.
"""

import re
from functools import lru_cache
from itertools import starmap
from typing import Any, Literal

from msgspec.structs import replace

from sdkgen.sdk.declarations import ObjectClass, SdkMember
from sdkgen.sdk.syntax.literals import (
    IN_DOCSTRING,
    IN_DOUBLE_QUOTES,
    IN_SINGLE_QUOTES,
    IN_TRIPLE_QUOTES,
    LITERAL,
    docstring_text,
    parse_default,
    parse_literal,
)
from sdkgen.sdk.syntax.matching import split_matches
from sdkgen.support.patterns import pattern

_OPTIONAL = ("Optional[", "pulumi.Input[Optional[", "pulumi.Output[Optional[")
_PROPERTY, _PRIVATE_PROPERTY = "\n    @property\n", "\n    @_builtins.property\n"
_GETTERS_KEPT = 4096  # most recur: in a resource's state class, in similar types, in the other version
_DECORATORS = (
    r"\n    @(?:_builtins\.)?property\n"
    rf'    @pulumi\.getter(?:\(name="({IN_DOUBLE_QUOTES})"\))?'
    rf'(?:\n    @_utilities\.deprecated\("""({IN_TRIPLE_QUOTES})"""\))?'
    r"((?:\n    @_utilities\.(?:secret_field|list_in_union|discriminator\(.*\)))*)"
)
_ACCESSORS = (
    r"\n    def (\w+)\(self\) -> (.*):"
    rf'(?:\n        """({IN_DOCSTRING})""")?'
    # Releases 3.73 to 3.120 warn in the body, where later ones have the decorator.
    rf'(?:\n        warnings\.warn\("""({IN_TRIPLE_QUOTES})""", DeprecationWarning\)'
    rf'\n        pulumi\.log\.warn\("""{IN_TRIPLE_QUOTES}"""\)\n)?'
    r'(?:\n        return pulumi\.get\(self, "\w+"\)\n)?'
    r'(?:\n    @\w+\.setter\n    def .*\n        pulumi\.set\(self, "\w+", value\)\n)?'
)
_GETTER = pattern(_DECORATORS + _ACCESSORS)
_EDITED_GETTER = pattern(f"(?:{_DECORATORS})?{_ACCESSORS}")
_ANY_GETTER = pattern(r"\n    def \w+\(self\) -> ")  # of the class itself, not of a method's result class
_CLASS_HEAD = pattern(rf'class (\w+)(\(dict\))?:(?:\n    """({IN_DOCSTRING})""")?')
_DEFAULT = pattern(r"\n        if (\w+) is None:\n            \w+ = (.*)")
_CONST = pattern(rf'pulumi\.set\(__self__, "(\w+)", ({LITERAL})\)\n')
_CONFIGURED_CONST = pattern(rf'_setter\("(\w+)", ({LITERAL})\)\n')  # releases 3.83 to 3.91
_WARNING = pattern(rf'if (\w+) is not None:\n +warnings\.warn\("""({IN_TRIPLE_QUOTES})"""')
_ALIAS = pattern(r"^(\w+) = \1_+$", re.MULTILINE)  # upstream's name for a class that sdkgen had to rename
_TAG = pattern(rf"'({IN_SINGLE_QUOTES})'")
_ENTRY = pattern(r"\n        :param (.*?) (\w+): ")
_TYPE_CHECK = pattern(r"isinstance\((\w+), (?:_builtins\.)?(\w*)")


def read_getters(text: str, leftovers: list[str]) -> tuple[str, list[SdkMember], str]:
    """The text before the getters of a class, their members, and the text after them."""
    before, *pieces = text.split(_PRIVATE_PROPERTY if _PRIVATE_PROPERTY in text else _PROPERTY)
    members, gaps = zip(*map(_read_getter, pieces), strict=True) if pieces else ((), ("",))
    if all(members) and not any(gaps[:-1]) and not _has_getter(before) and not _has_getter(gaps[-1]):
        return before, list(members), gaps[-1]
    return _read_irregular_getters(text, leftovers)


@lru_cache(maxsize=_GETTERS_KEPT)
def _read_getter(piece: str) -> tuple[SdkMember | None, str]:
    """The member of what follows a `@property`, and the text after it."""
    text = _PROPERTY + piece
    found = _GETTER.match(text)
    return (_member(*found.groups()), text[found.end() :]) if found else (None, piece)


def _has_getter(text: str) -> bool:
    return "(self) -> " in text and bool(_ANY_GETTER.search(text))


def _read_irregular_getters(text: str, leftovers: list[str]) -> tuple[str, list[SdkMember], str]:
    gaps, getters = split_matches(_GETTER, text)
    if _has_getter("".join(gaps)):
        # A member whose decorators were edited still counts: other files' imports depend on its type.
        gaps, getters = split_matches(_EDITED_GETTER, text)
        leftovers.append(gaps[0].rpartition("\n\n")[2] if len(gaps) > 1 else "")
    members = list(starmap(_member, getters))
    leftovers += filter(None, gaps[1:-1])
    return gaps[0], members, gaps[-1] if members else ""


def _member(
    wire_name: str, deprecation: str, marks: str, name: str, annotation: str, docstring: str, warning: str
) -> SdkMember:
    member = SdkMember(
        name,
        wire_name or name,
        annotation,
        not annotation.startswith(_OPTIONAL),
        docstring_text(docstring, 8) if docstring else "",
        deprecation or warning or "",
    )
    return replace(member, **_marked(marks)) if marks else member


def _marked(decorators: str) -> dict[str, Any]:
    """The fields of a member that sdkgen's decorators on its getter give."""
    plain, _, tags = decorators.partition("@_utilities.discriminator(")
    return {"secret": "secret_field" in plain, "tags": tuple(_TAG.findall(tags))}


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
        signature, docstring, body = _split_constructor(constructor)
        if docstring:
            if description or not _starts_with_entry(docstring, members):
                lead, blank_lines = _lead_text(docstring_text(docstring, 8), members)
                description = description or lead
            if role == "output" and ("Union[" in docstring or "Any" in signature):
                _add_documented_types(members, docstring)
        _add_values(members, body, leftovers)
    else:
        checks = dict(_TYPE_CHECK.findall(constructor))
        members = [replace(m, checked_as_union=True) if _is_union(m, checks) else m for m in members]
    if "warnings.warn(" in constructor:  # before 3.73, no getter tells of a deprecation
        warned = dict(_WARNING.findall(constructor))
        members = [replace(m, deprecation=m.deprecation or warned.get(m.name, "")) for m in members]
    warns_of_keys = role == "output" and constructor.startswith("\n    @staticmethod\n    def __key_warning")
    return ObjectClass(head[1], role, tuple(members), description, blank_lines, warns_of_keys)


def _split_constructor(text: str) -> tuple[str, str, str]:
    """Up to its docstring, what stands between that one's quotes, and the rest."""
    signature, opening, rest = text.partition('):\n        """')
    lines, _, body = rest.partition('\n        """')
    return (signature, lines + "\n        ", body) if opening else ("", "", text)


def _is_union(member: SdkMember, checks: dict[str, str]) -> bool:
    """Upstream checks a union as a dict. sdkgen does not check it, nor a constant integer."""
    if member.name not in checks:
        return member.type.kind != "any" and member.type.literal is None
    return (
        checks[member.name] == "dict" and "Mapping[" not in member.annotation and "'" not in member.annotation
    )


def _starts_with_entry(docstring: str, members: list[SdkMember]) -> bool:
    entry = _ENTRY.match(docstring)
    return bool(entry and entry[2] == next((member.name for member in members if member.description), None))


def _lead_text(docstring: str, members: list[SdkMember]) -> tuple[str, int]:
    entries = sum(1 for member in members if member.description)
    return count_blank_lines(docstring.rsplit("\n:param ", entries)[0]) if entries else (docstring, -1)


def count_blank_lines(lead: str) -> tuple[str, int]:
    """The text that stands before `:param` entries, and the number of blank lines after it."""
    text = lead.rstrip("\n")
    return text, len(lead) - len(text) if text else -1


def _add_documented_types(members: list[SdkMember], docstring: str) -> None:
    documented = {name: annotation for annotation, name in _ENTRY.findall(docstring)}
    for index, member in enumerate(members):
        annotation = documented.get(member.name, "")
        if "Union[" in annotation or (annotation and "Any" in member.annotation):
            members[index] = replace(member, documented_as=annotation)


def _add_values(members: list[SdkMember], body: str, leftovers: list[str]) -> None:
    defaults = dict(_DEFAULT.findall(body)) if " is None:" in body else {}
    consts = dict((_CONFIGURED_CONST if "._configure(" in body else _CONST).findall(body))
    if not defaults and not consts:
        return
    for index, member in enumerate(members):
        if member.name in consts:
            member = replace(member, const=parse_literal(consts[member.name]))
        if member.name in defaults:
            member = with_default(member, defaults[member.name], leftovers)
        members[index] = member


def with_default(member: SdkMember, expression: str, leftovers: list[str]) -> SdkMember:
    if default := parse_default(expression):
        return replace(member, default=default[0], environment=default[1])
    leftovers.append(expression)
    return member
