"""What a module does beyond declaring things, by way of its data: the audit's notices come from here."""

from typing import Literal, TypeAlias
from unicodedata import normalize

from sdkgen.codegen.names.scopes import ALWAYS, RESOURCE_ATTRIBUTES, RESOURCE_CLASSES
from sdkgen.codegen.names.upstream import KEYWORDS
from sdkgen.schema.tokens import PROVIDER_PREFIX
from sdkgen.sdk.declarations import Declarations
from sdkgen.sdk.shape import CALLED_NAMES
from sdkgen.sdk.syntax.literals import unescape
from sdkgen.sdk.type_names import bound_name, imported_package

ModuleEffect: TypeAlias = tuple[Literal["hidden-name", "import", "environment", "plugin"], str]

_IN_MODULE = RESOURCE_CLASSES - KEYWORDS | CALLED_NAMES
_IN_INDEX = ALWAYS - KEYWORDS - {"pulumi"} | {"typing"}


def effects_of(module: Declarations) -> set[ModuleEffect]:
    """From the SDK's own lines, since a dialect can import what its schema does not name."""
    effects: set[ModuleEffect] = {("hidden-name", name) for name in _displaced_names(module)}
    effects.update(("import", name) for name in map(imported_package, module.imports) if name)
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
    bound += map(bound_name, module.imports)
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
