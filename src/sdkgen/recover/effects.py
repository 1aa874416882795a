"""What a module does beyond declaring things, by way of its data: the audit's notices come from here."""

from typing import Literal, TypeAlias
from unicodedata import normalize

from sdkgen.codegen.spelling.naming import KEYWORDS
from sdkgen.codegen.spelling.scopes import ALWAYS, RESOURCE_ATTRIBUTES, RESOURCE_CLASSES
from sdkgen.schema.tokens import PROVIDER_PREFIX
from sdkgen.sdk.declarations import Declarations
from sdkgen.sdk.syntax.literals import unescape

Effect: TypeAlias = tuple[Literal["hidden-name", "import", "environment", "plugin"], str]

# Every call of generated code goes through these, so no working SDK has another use for them.
VITAL_NAMES = frozenset({"pulumi", "_utilities", "_builtins", "_warnings"})

_CALLED = frozenset(
    {"builtins", "warnings", "sys", "types", "isinstance", "super", "staticmethod", "property", "overload"}
    | {"dict", "list", "str", "int", "float", "bool", "Enum", "TypedDict"}
)
_IN_MODULE = RESOURCE_CLASSES - KEYWORDS | _CALLED
_IN_INDEX = ALWAYS - KEYWORDS - {"pulumi"} | {"typing"}


def effects_of(module: Declarations) -> set[Effect]:
    """From the SDK's own lines, since a dialect can import what its schema does not name."""
    effects: set[Effect] = {("hidden-name", name) for name in _displaced_names(module)}
    effects.update(
        ("import", line.partition(" ")[2]) for line in module.imports if line.startswith("import ")
    )
    for members in (module.config, *(found.members for found in module.classes)):
        for member in members:
            if member.environment:
                effects.update(("environment", unescape(name)) for name in member.environment)
    # The engine starts, and if need be downloads, the plugin that a token names.
    tokens = [function.token for function in module.functions]
    for resource in module.resources:
        tokens += [resource.token, *(method.token for method in resource.methods)]
    owners = (token.removeprefix(PROVIDER_PREFIX).partition(":")[0].partition("/")[0] for token in tokens)
    effects.update(("plugin", owner) for owner in owners if owner)
    return effects


def _displaced_names(module: Declarations) -> set[str]:
    """Those that the module binds, and that generated code or the runtime needs for something else."""
    bound = [found.name for found in module.classes] + [found.name for found in module.resources]
    bound += [found.name for found in module.functions] + [found.name for found in module.enums]
    bound += [line.rpartition(" ")[2] for line in module.imports]
    methods = [method.name for resource in module.resources for method in resource.methods]
    scopes = (
        (bound, _IN_MODULE),
        (module.children + module.exports, _IN_INDEX),
        (methods, RESOURCE_ATTRIBUTES),
    )
    # Python reads a full-width letter in a name as the plain one.
    return {
        name
        for names, needed in scopes
        if names
        for name in needed.intersection(normalize("NFKC", " ".join(names)).split())
    }
