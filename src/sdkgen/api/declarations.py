"""What a package offers its users, free of dialect and of descriptions, so that equal means unchanged."""

from enum import StrEnum
from functools import lru_cache
from typing import Any

from msgspec import Struct, msgpack


class Kind(StrEnum):
    RESOURCE = "resource"
    FUNCTION = "function"
    METHOD = "method"
    CLASS = "class"  # hand-written
    INPUT_TYPE = "input type"
    OUTPUT_TYPE = "output type"
    ENUM = "enum"
    CONFIG = "configuration"


TYPES = frozenset({Kind.INPUT_TYPE, Kind.OUTPUT_TYPE, Kind.ENUM})
COMPONENT = "a component"  # a resource's `nature`


class Role(StrEnum):
    """Which way a member's value flows."""

    INPUT = "input"
    OUTPUT = "output"
    LOOKUP = "`get` argument"
    PARAMETER = "parameter"  # of hand-written code
    SETTING = "setting"
    ENUM_MEMBER = "enum member"


class Member(Struct, frozen=True, gc=False, array_like=True):
    name: str
    wire_name: str = ""
    type: str = ""  # as `types.spelled` gives it
    required: bool | None = False  # must be given, or is always there; None if Python does not record it
    output_levels: int = 0  # where it takes an `Output`: bit 0 for the value, bit 1 for its items, and so on
    deprecation: str = ""
    default: str = ""  # source text, as is `value`
    environment: tuple[str, ...] = ()
    value: str = ""  # of an enum member or a constant
    secret: bool = False
    as_json: bool = False  # a provider sends it as JSON text
    # Only a schema says these:
    replaces: bool = False  # the provider replaces the resource when it changes
    union: str = ""  # an output's type with the members of its union, spelled like `type`


Members = dict[Role, dict[str, Member]]

# Most declarations are only passed between processes and found equal, which is quickest as bytes.
pack = msgpack.Encoder().encode
_unpack = lru_cache(maxsize=64)(msgpack.Decoder(Members).decode)


class Declaration(Struct, frozen=True, gc=False, array_like=True):
    kind: Kind
    name: str  # dotted, with the package's name
    module: str  # the one that defines it, without the package's name
    packed_members: bytes = pack({})
    references: tuple[str, ...] = ()  # the types that its inputs and outputs name
    lookup_references: tuple[str, ...] = ()  # those that only a resource's `get` takes
    token: str = ""
    aliases: tuple[str, ...] = ()
    deprecation: str = ""
    nature: str = ""  # a custom resource or a component, `def` or `async def`, an enum's base type
    positional: tuple[str, ...] = ()
    forms: tuple[str, ...] = ()  # the names under which a generated function can be called
    result_class: str = ""  # dotted
    args_class: str = ""
    replace_on_changes: tuple[str, ...] = ()
    handwritten: bool = False
    origin: str = ""  # where a re-exported hand-written declaration is defined
    is_generated_export: bool = False  # it has this name only through a generated `__init__.py`
    packed_names: str = ""  # of a resource or function: `member_names`, sorted, one to a line
    # Of what was read in outline, whose `packed_members` are empty: gives them by module and name.
    read_members: Any = None

    @property
    def members(self) -> Members:
        return _unpack(self._packed)

    @property
    def enum_members_by_value(self) -> dict[str, str]:
        """The name of the first that has each."""
        return _by_value(self._packed)

    @property
    def _packed(self) -> bytes:
        return self.packed_members or self.read_members(self.module, self.short_name)

    @property
    def member_names(self) -> frozenset[str]:
        """What tells it under another name. A constant or an enum member goes by its value."""
        if self.packed_names:
            return frozenset(self.packed_names.split("\n"))
        roles = self.members.values()
        return frozenset(member.value or name for of_a_role in roles for name, member in of_a_role.items())

    @property
    def short_name(self) -> str:
        if self.kind is Kind.METHOD:
            return ".".join(self.name.split(".")[-2:])
        return self.name.rpartition(".")[2]

    @property
    def folder(self) -> str:
        """The dotted name of the package or module that it is an attribute of."""
        return self.name.rpartition(".")[0]

    def path_of(self, role: Role, member: str) -> str:
        """A member's dotted name. What a function gives is a member of its result class."""
        return f"{(role is Role.OUTPUT and self.result_class) or self.name}.{member}"

    @property
    def group(self) -> str:
        """What its findings are listed under."""
        return self.name.rpartition(".")[0] if self.kind is Kind.METHOD else self.name


@lru_cache(maxsize=4)
def _by_value(packed: bytes) -> dict[str, str]:
    return {member.value: name for name, member in reversed(_unpack(packed)[Role.ENUM_MEMBER].items())}


def literal(value: str | float | bool) -> str:
    """As `Member.default` and `Member.value` hold it. `1.0` is sent as `1` is."""
    return repr(value).removesuffix(".0")
