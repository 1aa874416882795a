"""How the generated code changed by release, upstream's and sdkgen's, as independent traits."""

import re
from typing import Annotated, NamedTuple

from msgspec import Struct

from sdkgen.support.errors import Problem, SdkgenError

OLDEST = 143
NEWEST = 272
UPSTREAM_TOOL = "pulumi-language-python"
OWN_TOOL = "sdkgen"
EARLIER_OWN_RELEASES = ("sdkgen-0.1.0",)  # newest first; each is a value of `--dialect`


class Trait(NamedTuple):
    """One change of upstream's generator, in releases 3.`since` up to but not including 3.`until`."""

    since: int
    summary: str
    cosmetic: bool = False  # no program can tell the difference
    until: int | None = None

    def holds_in(self, minor: int) -> bool:
        return self.since <= minor and (self.until is None or minor < self.until)


class OwnTrait(NamedTuple):
    """One change of sdkgen's default output, which no upstream release has."""

    since: tuple[int, ...]  # sdkgen's version
    summary: str


def _cosmetic(since: int, summary: str, until: int | None = None) -> Trait:
    return Trait(since, summary, True, until)


class Dialect(Struct, frozen=True, kw_only=True):
    """The traits of one generator. Code asks for a trait, never for a release."""

    release: str  # for messages only
    mended: bool  # upstream's faults are fixed; true for sdkgen's own releases
    normalises_schema: bool  # as `pulumi package gen-sdk` does, and its library does not
    pulumi_floor: str

    namespaces: Annotated[bool, Trait(157, "`namespace` is part of package names")]
    untyped_aliases: Annotated[bool, Trait(158, "an alias without a type is emitted")]
    qualified_builtins: Annotated[bool, _cosmetic(160, "`X` became `builtins.X`")]
    doubled_enum_import: Annotated[bool, _cosmetic(160, "`_enums.py` imports `builtins` twice", 166)]
    pulumi_type_attribute: Annotated[bool, _cosmetic(163, "resources have a `pulumi_type` attribute", 166)]
    pyproject_dependencies: Annotated[bool, Trait(163, "`dependencies` are requirements in pyproject.toml")]
    setup_dependencies: Annotated[bool, Trait(165, "`dependencies` are requirements in setup.py")]
    capped_typing_extensions: Annotated[bool, Trait(165, "pyproject.toml caps `typing-extensions` below 5")]
    type_tokens: Annotated[bool, _cosmetic(166, "resources and enums have `@pulumi.type_token`")]
    private_builtins: Annotated[bool, _cosmetic(185, "`builtins.X` became `_builtins.X`")]
    scalar_results: Annotated[bool, Trait(200, "functions may return what is not an object")]
    whole_map_results: Annotated[bool, Trait(203, "a map result is returned whole")]
    invoke_single: Annotated[bool, Trait(204, "such functions call `invoke_single`")]
    dicts_by_default: Annotated[bool, Trait(208, "keywords take TypedDicts without a `language.python`")]
    git_files: Annotated[bool, _cosmetic(209, "the project has `.gitignore` and `.gitattributes`")]
    output_only_functions: Annotated[bool, Trait(214, "`plain: false` drops a function's plain form")]
    unguarded_dicts: Annotated[bool, _cosmetic(220, "TypedDicts lost their `if not MYPY:` guard")]
    spaced_lead_text: Annotated[bool, _cosmetic(221, "a blank line follows a constructor's lead text")]
    child_module_suffix: Annotated[bool, Trait(227, "a file named like a child module gets `_`")]
    exact_index_module: Annotated[bool, Trait(231, "only `index` itself is the root module")]
    providers_module: Annotated[bool, Trait(232, "`providers` is a module of its own")]
    qualified_isinstance: Annotated[bool, Trait(232, "a result named like its type checks `_builtins.X`")]
    optional_inside_input: Annotated[bool, _cosmetic(233, "`Optional[Input[T]]` became `Input[Optional[T]]`")]
    relative_provider: Annotated[bool, _cosmetic(233, "the package's own provider is imported relatively")]
    dev_post_versions: Annotated[bool, Trait(233, "`-dev.N` and `-post.N` versions convert properly")]
    dict_items_name_classes: Annotated[bool, Trait(233, "optional TypedDict items name classes", until=242)]
    token_order: Annotated[bool, _cosmetic(243, "input classes are sorted by token")]
    provider_enum_strings: Annotated[bool, Trait(246, "a provider's string enums are sent as strings")]
    normalised_text: Annotated[bool, _cosmetic(247, "every description is normalised as Markdown")]
    doc_references: Annotated[bool, Trait(247, "`{{% ref %}}` in a description becomes a name")]
    multi_argument_inputs: Annotated[bool, Trait(247, "`multiArgumentInputs` orders parameters")]
    source_final_newline: Annotated[bool, _cosmetic(248, "text ends in a newline only if its source does")]
    register_package: Annotated[bool, Trait(249, "parameterized packages call `register_package`")]
    extensions: Annotated[bool, Trait(251, "`extensionParameterization` is understood")]
    literal_consts: Annotated[bool, Trait(259, "a `const` is annotated as a `Literal`")]
    outputs_as_inputs: Annotated[bool, _cosmetic(261, "keywords accept `outputs.X` beside `X` and `XDict`")]
    packaging_requirement: Annotated[bool, Trait(262, "the SDK requires `packaging`, not `parver`")]

    conformed_inputs: Annotated[bool, OwnTrait((0, 2), "dicts and secrets are sent as the schema says")]
    mixed_inputs: Annotated[bool, OwnTrait((0, 2), "classes, dicts and Outputs mix at any depth")]
    runtime_names: Annotated[bool, OwnTrait((0, 2), "no attribute that the runtime sets hides a property")]
    relocatable: Annotated[bool, OwnTrait((0, 2), "no module imports its package by name")]
    late_annotations: Annotated[bool, OwnTrait((0, 2), "annotations hold when Python evaluates them late")]
    true_metadata: Annotated[bool, OwnTrait((0, 2), "the project declares all that the SDK needs")]
    numbered_members: Annotated[bool, OwnTrait((0, 2), "the 33rd enum member of one name gets a number")]

    @property
    def builtins_prefix(self) -> str:
        """What stands before `str`, `int`, `float` and `bool` in an annotation."""
        return "_builtins." if self.private_builtins else "builtins." if self.qualified_builtins else ""


_NOTES = {
    name: hint.__metadata__[0]
    for name, hint in Dialect.__annotations__.items()
    if hasattr(hint, "__metadata__")
}
TRAITS = {name: note for name, note in _NOTES.items() if isinstance(note, Trait)}
OWN_TRAITS = {name: note for name, note in _NOTES.items() if isinstance(note, OwnTrait)}

_LOCAL_VERSIONS = 148  # changed only upstream's `_utilities.py`, by which it is detected
_PULUMI_FLOORS = {OLDEST: "3.142.0", 166: "3.165.0", 233: "3.231.0"}


def dialect_for(release: str | None = None, tool_name: str | None = None) -> Dialect:
    """The dialect that `--dialect` and `--tool-name` ask for; with no release, the newest one, mended."""
    is_own = release is None or release in EARLIER_OWN_RELEASES
    minor = NEWEST if is_own or release == "latest" else minor_of(str(release))
    return Dialect(
        release=f"3.{minor}",
        mended=is_own,
        normalises_schema=is_own or tool_name in (None, UPSTREAM_TOOL),
        pulumi_floor=_PULUMI_FLOORS[max(since for since in _PULUMI_FLOORS if since <= minor)],
        **{name: trait.holds_in(minor) for name, trait in TRAITS.items()},
        **{name: is_own and _has_own_trait(release, trait) for name, trait in OWN_TRAITS.items()},
    )


def _has_own_trait(release: str | None, trait: OwnTrait) -> bool:
    return release is None or tuple(map(int, release.removeprefix(f"{OWN_TOOL}-").split("."))) >= trait.since


def distinct_releases() -> list[str]:
    """The first release of each run of releases that share one output, oldest first."""
    edges = {OLDEST, _LOCAL_VERSIONS, *_PULUMI_FLOORS}
    for trait in TRAITS.values():
        edges |= {trait.since, trait.until or trait.since}
    return [f"3.{minor}" for minor in sorted(edges)]


def minor_of(release: str) -> int:
    match = re.fullmatch(r"v?3\.([0-9]{1,6})(\.[0-9]+)?", release)
    if not match or int(match[1]) < OLDEST:
        hint = f"give an upstream release from 3.{OLDEST} on, such as 3.185, or 'latest'"
        raise SdkgenError(Problem(f"unknown dialect {release!r}", hint=hint))
    return int(match[1])
