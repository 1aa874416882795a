"""Resources, functions and types."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from sdkgen.api.changes import ADDED, REMOVED, DeclarationChange, SymbolChange
from sdkgen.api.declarations import TYPES, Declaration, Kind, Role
from sdkgen.api.results import Effect, Severity
from sdkgen.api.rules.registry import RULES, Note, Verdict, listed, note_on, rule

_CALLABLES = (Kind.FUNCTION, Kind.METHOD)


def _removed(change: DeclarationChange) -> Note:
    old = change.old
    message = f"{old.kind} `{old.short_name}` was removed"
    if change.successor and old.token in change.new.aliases:
        message += f"; `{change.successor}` takes over its state"
    elif change.successor:
        message += f"; `{change.successor}` {'takes' if change.certain else 'may take'} its place"
    return Note(
        message, f"deprecated: {old.deprecation}" if old.deprecation and not old.handwritten else None
    )


def _added(change: DeclarationChange) -> str:
    return f"new {change.new.kind} `{change.new.short_name}`"


def _renamed(change: DeclarationChange) -> Note:
    old, new = change.old, change.new
    how = "moved" if old.short_name == new.short_name else f"renamed to `{new.short_name}`"
    message = f"{old.kind} `{old.short_name}` was {'' if change.certain else 'probably '}{how}"
    return Note(message) if old.folder == new.folder else Note(message, old.name, new.name)


@rule("resource-removed", Severity.BREAKING, Effect.CRASHES, on=[Kind.RESOURCE], field=REMOVED)
def resource_removed(change: DeclarationChange) -> Verdict:
    """Programs that declare it fail. If an existing resource replaces it, the two are compared."""
    return _removed(change)


@rule("resource-renamed", Severity.BREAKING, Effect.CRASHES, on=[Kind.RESOURCE], field="name")
def resource_renamed(change: DeclarationChange) -> Verdict:
    """The class has another name or module. Its members are compared under the new name."""
    return _renamed(change)


@rule("resource-added", Severity.INFO, Effect.NONE, on=[Kind.RESOURCE], field=ADDED)
def resource_added(change: DeclarationChange) -> Verdict:
    """There is a new resource."""
    return _added(change)


@rule("resource-kind-changed", Severity.BREAKING, Effect.CRASHES, on=[Kind.RESOURCE], field="nature")
def resource_kind_changed(change: DeclarationChange) -> Verdict:
    """A custom resource became a component, or the reverse. Only the former has `id` and `get`."""
    return f"`{change.shown.short_name}` was {change.old.nature} and is now {change.new.nature}"


@rule("token-changed", Severity.BREAKING, Effect.DEPLOYS, on=[Kind.RESOURCE], field="token")
def token_changed(change: DeclarationChange) -> Verdict:
    """The resource gets another URN, so the next deployment creates it anew and deletes the old one."""
    old, new = change.old, change.new
    if old.token not in new.aliases:
        return Note(
            f"the type token of `{change.shown.short_name}` changed, and no alias links the two",
            old.token,
            new.token,
        )
    return None


@rule("token-aliased", Severity.INFO, Effect.NONE, on=[Kind.RESOURCE], field="token", extends=False)
def token_aliased(change: DeclarationChange) -> Verdict:
    """The type token changed, and an alias carries existing resources over."""
    message = f"the type token of `{change.shown.short_name}` changed, with an alias for the old one"
    return Note(message, change.old.token, change.new.token)


@rule("alias-removed", Severity.WARNING, Effect.DEPLOYS, on=[Kind.RESOURCE], field="aliases", extends=False)
def alias_removed(change: DeclarationChange) -> Verdict:
    """A stack that still records the resource under that token will replace it."""
    if lost := _aliases_beyond(change.old, change.new):
        return f"`{change.shown.short_name}` is no longer an alias of {listed(lost, 2)}"
    return None


@rule("alias-added", Severity.INFO, Effect.NONE, on=[Kind.RESOURCE], field="aliases", extends=False)
def alias_added(change: DeclarationChange) -> Verdict:
    """The resource takes over those that a stack records under another token."""
    if gained := _aliases_beyond(change.new, change.old):
        return f"`{change.shown.short_name}` is now an alias of {listed(gained, 2)}"
    return None


def _aliases_beyond(one: Declaration, other: Declaration) -> list[str]:
    known = {*other.aliases, other.token}
    return [alias for alias in one.aliases if alias not in known]


@rule("replacement-added", Severity.WARNING, Effect.DEPLOYS, on=[Kind.RESOURCE], field="replace_on_changes")
def replacement_added(change: DeclarationChange) -> Verdict:
    """A property joined `replaceOnChanges`: an edit that was an update now replaces the resource."""
    if paths := _paths_only_in(change, new=True):
        return f"a change of {listed(paths)} now replaces `{change.shown.short_name}`"
    return None


@rule(
    "replacement-removed",
    Severity.INFO,
    Effect.NONE,
    on=[Kind.RESOURCE],
    field="replace_on_changes",
    extends=False,
)
def replacement_removed(change: DeclarationChange) -> Verdict:
    """A property left `replaceOnChanges`."""
    if paths := _paths_only_in(change, new=False):
        return f"a change of {listed(paths)} no longer forces a new `{change.shown.short_name}`"
    return None


def _paths_only_in(change: DeclarationChange, new: bool) -> list[str]:
    """Of properties that both sides have: a new property's mark changes nothing that worked."""
    one, other = (change.new, change.old) if new else (change.old, change.new)
    shared = {member.wire_name for member in other.members[Role.OUTPUT].values()}
    marked = set(other.replace_on_changes)
    paths = (path for path in one.replace_on_changes if path not in marked)
    return [path for path in paths if path.partition(".")[0].removesuffix("[*]") in shared]


@rule("function-removed", Severity.BREAKING, Effect.CRASHES, on=_CALLABLES, field=REMOVED)
def function_removed(change: DeclarationChange) -> Verdict:
    """Programs that call this function or method fail."""
    return _removed(change)


@rule("function-renamed", Severity.BREAKING, Effect.CRASHES, on=[Kind.FUNCTION], field="name")
def function_renamed(change: DeclarationChange) -> Verdict:
    """The function has another name or module. Its members are compared under the new name."""
    return _renamed(change)


@rule("function-added", Severity.INFO, Effect.NONE, on=_CALLABLES, field=ADDED)
def function_added(change: DeclarationChange) -> Verdict:
    """There is a new function or method."""
    return _added(change)


@rule("function-form-removed", Severity.BREAKING, Effect.CRASHES, on=[Kind.FUNCTION], field="forms")
def function_form_removed(change: DeclarationChange) -> Verdict:
    """The plain or the `_output` form is gone, and the other stays."""
    old, new = change.old, change.new
    lost = [form for form in old.forms if form.replace(old.short_name, new.short_name, 1) not in new.forms]
    return f"{listed(lost)} was removed; {listed(new.forms)} stays" if lost else None


@rule("function-form-added", Severity.INFO, Effect.NONE, on=[Kind.FUNCTION], field="forms")
def function_form_added(change: DeclarationChange) -> Verdict:
    """The function gained its plain or its `_output` form."""
    if len(change.new.forms) > len(change.old.forms):
        return f"the function can now be called as {listed(change.new.forms)}"
    return None


@rule("function-token-changed", Severity.INFO, Effect.NONE, on=_CALLABLES, field="token", extends=False)
def function_token_changed(change: DeclarationChange) -> Verdict:
    """The provider is called under another name, which only mocks in tests can see."""
    if change.old.name == change.new.name:
        return Note(f"the token of `{change.shown.short_name}` changed", change.old.token, change.new.token)
    return None


@rule(
    "positional-shift", Severity.WARNING, (Effect.DEPLOYS, Effect.CRASHES), on=_CALLABLES, field="positional"
)
def positional_shift(change: DeclarationChange) -> Verdict:
    """A value passed by position now reaches another parameter, or none. Keyword callers are safe."""
    old, new = change.old.positional, change.new.positional
    kept = {name for members in change.new.members.values() for name in members}
    if not change.new.handwritten:
        kept.intersection_update(new)
    for index, name in enumerate(old):
        if name in kept and new[index : index + 1] != (name,):
            now = f"is now `{new[index]}`" if index < len(new) else "is no longer taken"
            shift = f"number {index + 1} was `{name}` and {now}"
            message = f"the positional arguments of `{change.shown.short_name}` shift: {shift}"
            is_refused = index >= len(new) and change.new.handwritten
            return Note(message, effect=Effect.CRASHES if is_refused else None)
    return None


@rule("type-removed", Severity.BREAKING, Effect.CRASHES, on=TYPES, field=REMOVED)
def type_removed(change: DeclarationChange) -> Verdict:
    """Code that names this enum or class fails. A type that went with its only user is not listed."""
    return _removed(change)


@rule("type-renamed", Severity.BREAKING, Effect.CRASHES, on=[Kind.INPUT_TYPE, Kind.ENUM], field="name")
def type_renamed(change: DeclarationChange) -> Verdict:
    """Code that names this input class or enum fails. Code that passes dicts or plain values is safe."""
    return _renamed(change)


@rule("output-type-renamed", Severity.WARNING, Effect.CRASHES, on=[Kind.OUTPUT_TYPE], field="name")
def output_type_renamed(change: DeclarationChange) -> Verdict:
    """Only code that names the class, as an annotation does, is affected."""
    return _renamed(change)


@rule("type-added", Severity.INFO, Effect.NONE, on=TYPES, field=ADDED)
def type_added(change: DeclarationChange) -> Verdict:
    """There is a new enum or class. A type that came with its user is not listed."""
    return _added(change)


@rule(
    "deprecated",
    Severity.WARNING,
    Effect.NONE,
    on=[Kind.RESOURCE, Kind.CLASS, *_CALLABLES],
    field="deprecation",
)
def deprecated(change: DeclarationChange) -> Verdict:
    """The resource, function or class still works, warns when used, and may be removed."""
    new = change.new
    if not change.old.deprecation and not change.under_old_name:
        return Note(
            f"{new.kind} `{new.short_name}` is deprecated", new=None if new.handwritten else new.deprecation
        )
    return None


@rule("successor-differs", Severity.WARNING, Effect.NONE, on=[], field="")
def successor_differs(change: SymbolChange) -> Verdict:
    """Something is newly deprecated, and this will break a program that moves on to its successor."""
    assert change.ahead
    successor, rule_id = change.ahead
    note = note_on(replace(change, rule=rule_id))
    return note._replace(message=f"after a move to `{successor.rpartition('.')[2]}`, {note.message}")


def lying_ahead(changes: Iterable[SymbolChange], notice: DeclarationChange) -> Iterator[SymbolChange]:
    """`changes` lie between the deprecated declaration of `notice` and its successor."""
    for change in changes:
        if RULES[change.rule].severity is Severity.BREAKING and change.effect is not Effect.TYPES:
            yield replace(
                change,
                rule="successor-differs",
                effect=Effect.NONE,
                ahead=(notice.successor, change.rule),
                successor=change.successor or notice.successor,
                under_old_name=True,
            )
