"""What a schema means, free of Python spelling. Types refer to each other by token: no cycles."""

from typing import Any, Literal, TypeAlias, final

from msgspec import Struct

from sdkgen.schema.refusals import Refusal

SELF = "__self__"  # the input by which a method takes its resource

Scalar: TypeAlias = str | int | float | bool
PrimitiveName: TypeAlias = Literal["string", "boolean", "integer", "number", "any", "asset", "archive"]


class _Type(Struct, frozen=True, gc=False, cache_hash=True, kw_only=True):
    """Hot code tests `type(x) is ArrayOf`, since an `isinstance` that fails takes six times as long."""

    plain: bool = False  # this one level takes no Output


@final
class Primitive(_Type, frozen=True):
    name: PrimitiveName  # Json is "any"
    dangling: bool = False  # stands for a reference to an undefined type


@final
class ArrayOf(_Type, frozen=True):
    element: "TypeRef"


@final
class MapOf(_Type, frozen=True):
    element: "TypeRef"


@final
class UnionOf(_Type, frozen=True):
    members: tuple["TypeRef", ...]
    fallback: PrimitiveName | None = None
    discriminator: str = ""  # the property that tells the members apart
    tags: tuple[tuple[str, str], ...] = ()  # a value of that property, and the token of the member it selects


@final
class ObjectRef(_Type, frozen=True):
    token: str
    package: str = ""  # a key of `Package.externals`; empty for the package that holds the reference


@final
class EnumRef(_Type, frozen=True):
    token: str
    base: PrimitiveName
    package: str = ""


@final
class ResourceRef(_Type, frozen=True):
    token: str  # `pulumi:providers:<name>` for a provider
    package: str = ""


TypeRef: TypeAlias = Primitive | ArrayOf | MapOf | UnionOf | ObjectRef | EnumRef | ResourceRef


class Property(Struct, frozen=True, gc=False):
    """One field of a resource, function, object type or the configuration."""

    name: str  # as on the wire: "maxSize"
    type: TypeRef
    required: bool = False
    description: str = ""
    deprecation: str = ""
    secret: bool = False
    replace_on_changes: bool = False
    const: Scalar | None = None
    default: Scalar | None = None
    environment: tuple[str, ...] = ()
    will_replace: bool = False  # `willReplaceOnChanges`: what the provider does, and no SDK records


Properties: TypeAlias = tuple[Property, ...]  # sorted by name


class ObjectType(Struct, frozen=True, gc=False):
    token: str  # empty for a function's inline result
    properties: Properties = ()
    description: str = ""
    overlay: bool = False


class EnumMember(Struct, frozen=True, gc=False):
    value: Scalar
    name: str = ""
    description: str = ""


class EnumType(Struct, frozen=True, gc=False):
    token: str
    base: PrimitiveName
    members: tuple[EnumMember, ...] = ()
    description: str = ""
    overlay: bool = False


class Function(Struct, frozen=True, gc=False):
    token: str
    inputs: Properties = ()  # a method's include `__self__`
    result: ObjectType | TypeRef | None = None  # as written: an inline object, or a type expression
    plain_result: bool = False
    argument_order: tuple[str, ...] = ()  # multiArgumentInputs
    has_plain_form: bool = True
    description: str = ""
    deprecation: str = ""
    overlay: bool = False


class Resource(Struct, frozen=True, gc=False):
    token: str
    inputs: Properties = ()
    outputs: Properties = ()  # all of them, a provider's too
    state_inputs: Properties = ()
    methods: tuple[tuple[str, Function], ...] = ()  # sorted by name
    aliases: tuple[str, ...] = ()  # type tokens; empty for an alias that has none
    description: str = ""
    deprecation: str = ""
    component: bool = False
    overlay: bool = False


class PythonOptions(Struct, frozen=True, kw_only=True):
    """The package's `language.python` section."""

    present: bool = False
    package_name: str = ""
    requires: dict[str, str] = {}
    python_requires: str = ""
    readme: str = ""
    module_overrides: dict[str, str] = {}
    compatibility: str = ""
    input_types: str = ""
    lift_single_value_method_returns: bool = False
    respect_schema_version: bool = False
    pyproject: bool = False


class Dependency(Struct, frozen=True):
    name: str
    version: str = ""
    namespace: str = ""


class Parameterization(Struct, frozen=True):
    base_name: str
    base_version: str
    parameter: str  # base64
    extension: bool = False


class Package(Struct, frozen=True, kw_only=True):
    name: str
    origin: str = ""  # the file it came from, for messages
    version: str = ""  # semver, with no leading `v`
    namespace: str = ""
    description: str = ""
    attribution: str = ""
    keywords: tuple[str, ...] = ()
    homepage: str = ""
    repository: str = ""
    license: str = ""
    plugin_download_url: str = ""
    module_format: str = "(.*)"
    support_pack: bool = False  # also true when parameterized
    python: PythonOptions = PythonOptions()
    dependencies: tuple[Dependency, ...] = ()
    parameterization: Parameterization | None = None
    foreign_secrets: dict[str, list[str]] = {}  # `extract` keeps these for packages that it was not given
    refusals: tuple[Refusal, ...] = ()  # why some dialects cannot generate it
    has_discriminators: bool = False
    config: Properties = ()
    provider: Resource | None = None  # None only for an extension
    # Each of these four maps a token to its definition, in token order.
    objects: dict[str, ObjectType] = {}
    enums: dict[str, EnumType] = {}
    resources: dict[str, Resource] = {}
    functions: dict[str, Function] = {}  # without methods
    externals: dict[str, "Package"] = {}  # by name, indirect ones too; each holds only what is reached
    document: dict[str, Any] | None = None  # all of an external, if it came as a schema
