"""What a program can reach."""

from sdkgen.api.changes import DeclarationChange, MemberChange, ModuleChange
from sdkgen.api.declarations import Kind, Role
from sdkgen.api.results import Effect, Severity
from sdkgen.api.rules.registry import PACKAGE, Note, Verdict, rule
from sdkgen.sdk.shape import OUTPUTS


@rule("export-removed", Severity.BREAKING, Effect.CRASHES, on=list(Kind), field="export")
def export_removed(change: DeclarationChange) -> Verdict:
    """Its module still defines it, and its package no longer has it: `__init__.py` or `__all__` changed."""
    return f"{change.old.kind} `{change.old.short_name}` is no longer exported by `{change.old.folder}`"


@rule("name-taken-over", Severity.BREAKING, Effect.CRASHES, on=list(Kind), field="owner")
def name_taken_over(change: DeclarationChange) -> Verdict:
    """The name is still there, and now means another class or function."""
    message = f"the name `{change.old.short_name}` now belongs to something else"
    return f"{message}; what it meant is now `{change.successor}`" if change.successor else message


@rule("module-unexported", Severity.BREAKING, (Effect.CRASHES, Effect.TYPES), on=[PACKAGE], field="export")
def module_unexported(change: ModuleChange) -> Verdict:
    """Its package no longer imports the submodule. Other modules load `outputs`, so that one still works."""
    package, _, name = change.old.rpartition(".")
    return Note(f"`{package}` no longer imports `{name}`", effect=Effect.TYPES if name == OUTPUTS else None)


@rule("import-broken", Severity.BREAKING, Effect.CRASHES, on=[PACKAGE], field="import")
def import_broken(change: ModuleChange) -> Verdict:
    """The SDK's own code needs a module or a name that the SDK does not have, such as `_utilities.py`."""
    return f"`{change.old}` is missing, and the SDK's own code needs it"


@rule(
    "annotation-unresolved",
    Severity.BREAKING,
    (Effect.CRASHES, Effect.TYPES),
    on=list(Role),
    field="annotation",
)
def annotation_unresolved(change: MemberChange) -> Verdict:
    """The runtime evaluates all the annotations of a class, so any use of it raises. It skips parameters."""
    message = f"the annotation of {change.name} names `{change.new.type}`, which cannot be found"
    if change.owner.forms and change.role is Role.INPUT:
        return Note(message, effect=Effect.TYPES)
    return f"{message}, so every use of `{change.shown.short_name}` fails"
