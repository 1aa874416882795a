"""Properties, enum members and configuration."""

from sdkgen.api.changes import ADDED, REMOVED, MemberChange
from sdkgen.api.declarations import Kind, Member, Role
from sdkgen.api.results import Effect, Severity
from sdkgen.api.rules.registry import Note, Verdict, listed, rule
from sdkgen.api.types import short

_PROPERTIES = (Role.INPUT, Role.OUTPUT)
_MARKED = (*_PROPERTIES, Role.SETTING)
_GIVEN = (Role.INPUT, Role.SETTING)


def _removed(change: MemberChange) -> Note:
    deprecation = change.old.deprecation
    message = f"`{change.shown.short_name}` loses the {change.noun} `{change.old.name}`"
    if change.successor:
        message += f"; its deprecation points to `{change.successor.rpartition('.')[2]}`"
    old = [_typed(change.old)] if change.role in (*_GIVEN, Role.LOOKUP, Role.OUTPUT) else []
    return Note(message, "; ".join(old + [f"deprecated: {deprecation}"] * bool(deprecation)) or None)


def _added(change: MemberChange) -> str:
    return f"`{change.shown.short_name}` gains the {change.noun} `{change.new.name}`"


def _typed(member: Member) -> str:
    return f"{member.name}: {short(member.type)}"


def _is_sent_unasked(change: MemberChange) -> bool:
    """A function sends only what it is given, and so does a class for a constant."""
    new, kind = change.new, change.owner.kind
    return not change.owner.forms and bool(new.default or (new.value and kind is Kind.RESOURCE))


@rule("input-removed", Severity.BREAKING, Effect.CRASHES, on=[Role.INPUT, Role.LOOKUP], field=REMOVED)
def input_removed(change: MemberChange) -> Verdict:
    """Programs that pass it raise TypeError."""
    return _removed(change)


@rule("output-removed", Severity.BREAKING, Effect.CRASHES, on=[Role.OUTPUT], field=REMOVED)
def output_removed(change: MemberChange) -> Verdict:
    """Programs that read it raise AttributeError."""
    return _removed(change)


@rule("required-input-added", Severity.BREAKING, Effect.CRASHES, on=[Role.INPUT], field=ADDED)
def required_input_added(change: MemberChange) -> Verdict:
    """No existing program passes it."""
    new = change.new
    return (
        Note(f"`{change.shown.short_name}` now requires `{new.name}`, a new input", new=_typed(new))
        if new.required
        else None
    )


@rule("input-with-default-added", Severity.BREAKING, Effect.DEPLOYS, on=[Role.INPUT], field=ADDED)
def input_with_default_added(change: MemberChange) -> Verdict:
    """A program that has not changed now also sends the new input's default or constant."""
    if _is_sent_unasked(change):
        message = f"`{change.shown.short_name}` now also sends `{change.new.name}`, a new input"
        return Note(message, new=change.new.value or change.new.default)
    return None


@rule("input-with-environment-added", Severity.WARNING, Effect.DEPLOYS, on=[Role.INPUT], field=ADDED)
def input_with_environment_added(change: MemberChange) -> Verdict:
    """Where its environment variable is set, a program that has not changed now also sends the new input."""
    if change.new.environment and not change.owner.forms:
        return f"{_added(change)}, which reads {listed(change.new.environment)}"
    return None


@rule("input-added", Severity.INFO, Effect.NONE, on=[Role.INPUT], field=ADDED)
def input_added(change: MemberChange) -> Verdict:
    """There is a new optional input."""
    return _added(change)


@rule("output-added", Severity.INFO, Effect.NONE, on=[Role.OUTPUT], field=ADDED)
def output_added(change: MemberChange) -> Verdict:
    """There is a new output. Required or not, no reader is affected."""
    return _added(change)


@rule(
    "property-renamed",
    Severity.BREAKING,
    Effect.CRASHES,
    on=[*_PROPERTIES, Role.LOOKUP, Role.SETTING],
    field="name",
)
def property_renamed(change: MemberChange) -> Verdict:
    """The old name is gone. Its successor is found as "Successors" above says."""
    how = "renamed" if change.certain else "probably renamed"
    message = f"the {change.noun} {change.name} was {how} to `{change.new.name}`"
    if change.old.type == change.new.type:
        return message
    return Note(message, _typed(change.old), _typed(change.new))


@rule(
    "wire-name-changed", Severity.WARNING, Effect.DEPLOYS, on=[*_PROPERTIES, Role.SETTING], field="wire_name"
)
def wire_name_changed(change: MemberChange) -> Verdict:
    """The Python name stays. Stack configuration, `ignore_changes` and dicts with the old key miss it."""
    return Note(f"the wire name of {change.name} changed", change.old.wire_name, change.new.wire_name)


@rule("property-deprecated", Severity.WARNING, Effect.NONE, on=_MARKED, field="deprecation")
def property_deprecated(change: MemberChange) -> Verdict:
    """The property still works, warns when used, and may be removed."""
    if not change.old.deprecation and not change.under_old_name:
        return Note(f"the {change.noun} {change.name} is deprecated", new=change.new.deprecation)
    return None


@rule("input-became-required", Severity.BREAKING, Effect.CRASHES, on=[Role.INPUT], field="required")
def input_became_required(change: MemberChange) -> Verdict:
    """Programs that leave it out now fail, even where the signature still shows `= None`."""
    if change.values == (False, True):
        return f"`{change.shown.short_name}` now requires `{change.new.name}`, which was optional"
    return None


@rule("input-became-optional", Severity.INFO, Effect.NONE, on=_GIVEN, field="required")
def input_became_optional(change: MemberChange) -> Verdict:
    """Programs may now leave it out."""
    return f"the {change.noun} {change.name} became optional" if change.values == (True, False) else None


@rule("output-became-optional", Severity.BREAKING, Effect.CRASHES, on=[Role.OUTPUT], field="required")
def output_became_optional(change: MemberChange) -> Verdict:
    """Readers may now get None."""
    if not change.new.required:
        type_ = short(change.new.type)
        return Note(f"the output {change.name} became optional", short(change.old.type), f"Optional[{type_}]")
    return None


@rule("output-became-required", Severity.INFO, Effect.NONE, on=[Role.OUTPUT], field="required")
def output_became_required(change: MemberChange) -> Verdict:
    """Readers no longer get None. Only code that builds the output class by hand must pass it."""
    return f"the output {change.name} is now always set"


@rule("default-changed", Severity.BREAKING, Effect.DEPLOYS, on=_MARKED, field="default")
def default_changed(change: MemberChange) -> Verdict:
    """Where a program or the provider leaves the value out, another is now sent or read."""
    if change.old.required or change.new.required:
        return None
    return Note(
        f"the default of {change.name} changed", change.old.default or "None", change.new.default or "None"
    )


@rule("environment-default-changed", Severity.BREAKING, Effect.DEPLOYS, on=_GIVEN, field="environment")
def environment_default_changed(change: MemberChange) -> Verdict:
    """An environment variable no longer gives the default, or another now comes first."""
    old, new = change.old.environment, change.new.environment
    if new[: len(old)] != old:
        return Note(
            f"the environment variables of {change.name} changed", ", ".join(old), ", ".join(new) or "none"
        )
    return None


@rule("environment-default-added", Severity.WARNING, Effect.DEPLOYS, on=_GIVEN, field="environment")
def environment_default_added(change: MemberChange) -> Verdict:
    """One more environment variable can give the default, and is sent where it is set."""
    return f"{change.name} now also reads {listed(change.new.environment[len(change.old.environment) :])}"


@rule("constant-changed", Severity.BREAKING, Effect.DEPLOYS, on=[Role.INPUT], field="value")
def constant_changed(change: MemberChange) -> Verdict:
    """The SDK sends a fixed value for this input whatever is passed, and that value changed."""
    old, new = (member.value or "as passed" for member in (change.old, change.new))
    return Note(f"the value that {change.name} sends changed", old, new)


@rule("secret-dropped", Severity.BREAKING, Effect.DEPLOYS, on=_MARKED, field="secret")
def secret_dropped(change: MemberChange) -> Verdict:
    """The value now reaches the state file and the console as plain text."""
    if not change.new.secret:
        return f"the {change.noun} {change.name} is no longer secret, and is stored as plain text"
    return None


@rule("secret-added", Severity.INFO, Effect.NONE, on=_MARKED, field="secret")
def secret_added(change: MemberChange) -> Verdict:
    """The value, and all that is derived from it, is now encrypted and hidden."""
    return f"the {change.noun} {change.name} is now secret"


@rule("provider-replacement-added", Severity.WARNING, Effect.DEPLOYS, on=_PROPERTIES, field="replaces")
def provider_replacement_added(change: MemberChange) -> Verdict:
    """The schema gained `willReplaceOnChanges`: an edit that was an update now replaces the resource."""
    return f"a change of {change.name} now replaces the resource" if change.new.replaces else None


@rule(
    "provider-replacement-removed",
    Severity.INFO,
    Effect.NONE,
    on=_PROPERTIES,
    field="replaces",
    extends=False,
)
def provider_replacement_removed(change: MemberChange) -> Verdict:
    """The schema lost `willReplaceOnChanges`."""
    return f"a change of {change.name} no longer replaces the resource"


@rule("enum-member-removed", Severity.BREAKING, Effect.CRASHES, on=[Role.ENUM_MEMBER], field=REMOVED)
def enum_member_removed(change: MemberChange) -> Verdict:
    """Code that names it raises AttributeError."""
    message = f"the enum member {change.name} was removed"
    if twin := change.owner.enum_members_by_value.get(change.old.value):
        return f"{message}; `{twin}` has its value"
    return Note(message, change.old.value)


@rule("enum-member-renamed", Severity.BREAKING, Effect.CRASHES, on=[Role.ENUM_MEMBER], field="name")
def enum_member_renamed(change: MemberChange) -> Verdict:
    """The value stays, under another name."""
    return f"the enum member {change.name} was renamed to `{change.new.name}`"


@rule("enum-value-changed", Severity.BREAKING, Effect.DEPLOYS, on=[Role.ENUM_MEMBER], field="value")
def enum_value_changed(change: MemberChange) -> Verdict:
    """The same code now sends another value."""
    return Note(f"the value of {change.name} changed", change.old.value, change.new.value)


@rule("enum-member-added", Severity.INFO, Effect.NONE, on=[Role.ENUM_MEMBER], field=ADDED)
def enum_member_added(change: MemberChange) -> Verdict:
    """There is a new enum member."""
    return _added(change)


@rule("config-removed", Severity.BREAKING, Effect.CRASHES, on=[Role.SETTING], field=REMOVED)
def config_removed(change: MemberChange) -> Verdict:
    """Code that reads it from the `config` module raises AttributeError."""
    return _removed(change)


@rule("required-config-added", Severity.BREAKING, Effect.CRASHES, on=[Role.SETTING], field=ADDED)
def required_config_added(change: MemberChange) -> Verdict:
    """No existing stack sets it, so the provider refuses to start."""
    return f"the provider now requires `{change.new.name}`, a new setting" if change.new.required else None


@rule("config-became-required", Severity.BREAKING, Effect.CRASHES, on=[Role.SETTING], field="required")
def config_became_required(change: MemberChange) -> Verdict:
    """The provider refuses to start in a stack that does not set it."""
    return f"the provider now requires the setting `{change.new.name}`" if change.new.required else None


@rule("config-added", Severity.INFO, Effect.NONE, on=[Role.SETTING], field=ADDED)
def config_added(change: MemberChange) -> Verdict:
    """There is a new configuration variable."""
    return _added(change)
