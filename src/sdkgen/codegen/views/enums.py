"""A module's `_enums.py`."""

from collections.abc import Sequence

from msgspec import Struct

from sdkgen.codegen.context import ModuleContext
from sdkgen.codegen.names import scopes
from sdkgen.codegen.names.upstream import enum_member_name, token_name
from sdkgen.codegen.spelling.annotations import BUILTIN_TYPES
from sdkgen.codegen.spelling.docstrings import IN_CLASS, indented
from sdkgen.codegen.spelling.literals import double_quoted, enum_number
from sdkgen.schema.model import EnumType, Scalar


class EnumView(Struct, frozen=True):
    name: str
    type_token: str
    base: str  # empty for a boolean enum: no Enum can derive from bool, and the runtime sends nothing else
    docstring: str
    members: list[tuple[str, str, str]]  # name, value, docstring
    needs_pass: bool


class EnumsFile(Struct, frozen=True):
    exports: list[str]
    enums: list[EnumView]


def enums_file(context: ModuleContext) -> EnumsFile:
    def docstring(description: str) -> str:
        if not context.dialect.normalised_text:
            return indented(context.prose[description], IN_CLASS)
        return indented(context.prose.filtered(description).rstrip("\n"), IN_CLASS)

    views = []
    for enum in context.module.module.enums:
        names = member_names(enum, context.mended, context.dialect.numbered_members)
        members = [
            (name, _literal(member.value), docstring(member.description))
            for member, name in zip(enum.members, names, strict=True)
        ]
        text = docstring(enum.description)
        views.append(
            EnumView(
                name=context.module.classes.enums[enum.token],
                type_token=double_quoted(enum.token),
                base=""
                if enum.base == "boolean"
                else context.dialect.builtins_prefix + BUILTIN_TYPES[enum.base],
                docstring=text,
                members=members,
                needs_pass=context.mended and not members and not text,
            )
        )
    return EnumsFile([view.name for view in views], views)


def member_labels(enum: EnumType) -> list[str]:
    return [
        member.name or (member.value if isinstance(member.value, str) else _literal(member.value))
        for member in enum.members
    ]


def member_names(enum: EnumType, mended: bool, numbers: bool = True) -> Sequence[str]:
    labels, enum_name = member_labels(enum), token_name(enum.token)
    if mended:
        return scopes.enum_members(labels, enum_name, numbers)
    return [enum_member_name(label, enum_name) for label in labels]


def _literal(value: Scalar) -> str:
    if isinstance(value, str):
        return double_quoted(value)
    return enum_number(value) if isinstance(value, float) else str(value)
