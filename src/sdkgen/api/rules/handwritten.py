"""Hand-written code."""

from sdkgen.api.changes import ADDED, REMOVED, DeclarationChange, MemberChange
from sdkgen.api.declarations import Kind, Role
from sdkgen.api.results import Effect, Severity
from sdkgen.api.rules.registry import Note, Verdict, rule


def _called(change: MemberChange) -> str:
    return f"`{change.owner.short_name}`"


@rule("class-removed", Severity.BREAKING, Effect.CRASHES, on=[Kind.CLASS], field=REMOVED)
def class_removed(change: DeclarationChange) -> Verdict:
    """Code that names it fails. A class that moved and is still exported from its old place is not listed."""
    message = f"class `{change.old.short_name}` was removed"
    return f"{message}; `{change.successor}` takes its place" if change.successor else message


@rule("class-added", Severity.INFO, Effect.NONE, on=[Kind.CLASS], field=ADDED)
def class_added(change: DeclarationChange) -> Verdict:
    """There is a new public class."""
    return f"new class `{change.new.short_name}`"


@rule(
    "call-style-changed", Severity.BREAKING, Effect.CRASHES, on=[Kind.FUNCTION, Kind.METHOD], field="nature"
)
def call_style_changed(change: DeclarationChange) -> Verdict:
    """A function became `async` or a property, or stopped being one."""
    return f"`{change.new.short_name}` was {change.old.nature} and is now {change.new.nature}"


@rule("parameter-removed", Severity.BREAKING, Effect.CRASHES, on=[Role.PARAMETER], field=REMOVED)
def parameter_removed(change: MemberChange) -> Verdict:
    """Callers that pass it raise TypeError. It is not listed where `*args` or `**kwargs` takes it over."""
    name, owner = change.old.name, change.owner
    parameters = owner.members[Role.PARAMETER]
    heir = "*" if name.startswith("#") else "**"
    if name.startswith("*") or heir in parameters or owner.nature != change.old_owner.nature:
        return None
    return f"{_called(change)} loses the parameter `{name}`"


@rule("parameter-renamed", Severity.BREAKING, Effect.CRASHES, on=[Role.PARAMETER], field="name")
def parameter_renamed(change: MemberChange) -> Verdict:
    """Callers that pass it by keyword raise TypeError."""
    old, new = change.old.name, change.new.name
    if old.startswith("#") or (not change.old.required and "**" in change.owner.members[Role.PARAMETER]):
        return None
    if new.startswith("#"):
        return f"{_called(change)} now takes `{old}` by position only"
    return f"the parameter `{old}` of {_called(change)} was renamed to `{new}`"


@rule("variadic-removed", Severity.WARNING, Effect.CRASHES, on=[Role.PARAMETER], field=REMOVED)
def variadic_removed(change: MemberChange) -> Verdict:
    """`*args` or `**kwargs` is gone. Callers are safe if what they pass now has a parameter of its own."""
    spelling = {"*": "*args", "**": "**kwargs"}.get(change.old.name)
    return spelling and f"{_called(change)} no longer takes `{spelling}`"


@rule("required-parameter-added", Severity.BREAKING, Effect.CRASHES, on=[Role.PARAMETER], field=ADDED)
def required_parameter_added(change: MemberChange) -> Verdict:
    """No existing caller passes it."""
    if change.new.required and change.owner.nature == change.old_owner.nature:
        return f"{_called(change)} now requires `{change.new.name}`, a new parameter"
    return None


@rule("parameter-added", Severity.INFO, Effect.NONE, on=[Role.PARAMETER], field=ADDED)
def parameter_added(change: MemberChange) -> Verdict:
    """There is a new optional parameter."""
    if change.new.name.isidentifier() and not change.new.required:
        return f"{_called(change)} gains the parameter `{change.new.name}`"
    return None


@rule("parameter-became-required", Severity.BREAKING, Effect.CRASHES, on=[Role.PARAMETER], field="required")
def parameter_became_required(change: MemberChange) -> Verdict:
    """Callers that leave it out raise TypeError."""
    return (
        f"{_called(change)} now requires `{change.new.name}`, which was optional"
        if change.new.required
        else None
    )


@rule(
    "parameter-default-changed",
    Severity.WARNING,
    Effect.DEPLOYS,
    on=[Role.PARAMETER],
    field="default",
    extends=False,
)
def parameter_default_changed(change: MemberChange) -> Verdict:
    """The default is written differently. sdkgen runs no code, so it cannot tell if the value is the same."""
    old, new = change.old.default, change.new.default
    return (
        Note(f"the default of `{change.new.name}` in {_called(change)} changed", old, new)
        if old and new
        else None
    )
