"""What a generated module declares.

Descriptions are plain text. Deprecation messages and string defaults and constants are as spelled between
their quotes, because upstream does not escape them; `literals.unescape` gives the value that a program sees.
"""

from typing import Literal, TypeAlias

from msgspec import Struct

from sdkgen.sdk.syntax.annotations import TypeNode, parse_annotation, takes_outputs
from sdkgen.sdk.syntax.literals import Scalar


class SdkMember(Struct, frozen=True, gc=False):
    """A property of a class, a parameter, or a configuration variable."""

    name: str
    wire_name: str
    annotation: str
    required: bool  # in the schema's sense: a member with a default can be left out all the same
    description: str = ""
    deprecation: str = ""
    default: Scalar | None = None
    environment: tuple[str, ...] = ()
    const: Scalar | None = None
    secret: bool = False  # of an input; only sdkgen's own output records it here
    tags: tuple[str, ...] = ()  # the values by which a discriminator selects this member's class
    # An output's annotation hides a union, as `Any` or a primitive. These two give it away.
    documented_as: str = ""  # the type in an output class's `:param` entry
    checked_as_union: bool = False  # by a result class's constructor

    @property
    def type(self) -> TypeNode:
        return parse_annotation(self.annotation)


SdkMembers: TypeAlias = tuple[SdkMember, ...]  # in the order of the source


class ObjectClass(Struct, frozen=True, gc=False):
    """An input class (a resource's args and state classes too), an output class, or a result class."""

    name: str
    role: Literal["input", "output", "result"]
    members: SdkMembers = ()
    description: str = ""
    blank_lines: int = -1  # between the description and the `:param` entries; -1 without both
    warns_of_keys: bool = False  # has `__key_warning`

    @property
    def takes_outputs(self) -> bool:
        return any(takes_outputs(member.annotation) for member in self.members)


class SdkFunction(Struct, frozen=True, gc=False):
    """A function together with its `_output` form, or a method."""

    name: str  # without `_output`
    token: str
    parameters: SdkMembers = ()  # without `opts` and `__self__`
    returns: str = "None"  # the annotation; of the `_output` form if there is one
    result_class: str = ""  # a class of the module; for a method, one of its resource's `results`
    description: str = ""
    blank_lines: int = -1
    deprecation: str = ""
    has_plain_form: bool = True
    has_output_form: bool = False
    call: str = ""  # the runtime function that it calls, such as `invoke`, `invoke_single` or `call_plain`
    lifted: bool = False  # a method that returns the one member of its result


class SdkResource(Struct, frozen=True, gc=False):
    name: str
    kind: Literal["custom", "component", "provider"]
    token: str  # as the constructor passes it; a provider's has the prefix `pulumi:providers:`
    declared_token: str = ""  # in `@pulumi.type_token` or `pulumi_type`
    args_class: str = ""  # the class of the module that describes the inputs
    state_class: str = ""
    keywords: tuple[str, ...] = ()  # the constructor's, in order, after `resource_name` and `opts`
    outputs: SdkMembers = ()
    secret_inputs: tuple[str, ...] = ()  # Python names
    json_inputs: tuple[str, ...] = ()  # Python names of what a provider sends as JSON
    secret_outputs: tuple[str, ...] = ()  # wire names
    replace_on_changes: tuple[str, ...] = ()  # paths of wire names
    aliases: tuple[str, ...] = ()
    methods: tuple[SdkFunction, ...] = ()
    results: tuple[ObjectClass, ...] = ()  # of the methods
    description: str = ""
    blank_lines: int = -1
    deprecation: str = ""


class SdkEnumMember(Struct, frozen=True, gc=False):
    name: str
    value: Scalar
    description: str = ""


class Enum(Struct, frozen=True, gc=False):
    name: str
    base: str  # `str`, `int` or `float`; `bool` for the class of constants that sdkgen writes
    token: str = ""  # old dialects do not record it
    members: tuple[SdkEnumMember, ...] = ()
    description: str = ""


class TypeOutline(Struct, frozen=True, gc=False):
    """A class of a file of types, without its members."""

    name: str
    role: Literal["input", "output", "enum"]
    annotations: list[str] = []  # those of its members that may name a class
    base: str = ""  # of an enum


class Registration(Struct, frozen=True, gc=False):
    """One class that the root `__init__.py` registers with the Pulumi runtime."""

    token: str
    folder: str  # within the package: "" for the root, else such as "net/v1"
    name: str


class Unread(Struct, frozen=True, gc=False):
    """Source that is not of a generated shape. The declaration that it is in may be incomplete or absent."""

    block: str
    line: str  # the first that was not understood


class Declarations(Struct):
    """The declarations of a module, or of some of its blocks, in the order of the source."""

    imports: list[str] = []  # whole lines: those that bring in types
    classes: list[ObjectClass] = []
    resources: list[SdkResource] = []
    functions: list[SdkFunction] = []
    enums: list[Enum] = []
    config: list[SdkMember] = []
    exports: list[str] = []  # of an `__init__.py`: the files that it imports `*` from, but for `_inputs`
    children: list[str] = []  # of an `__init__.py`: its subpackages
    registrations: list[Registration] = []
    unread: list[Unread] = []
