"""The types of properties."""

from sdkgen.api.changes import MemberChange
from sdkgen.api.declarations import Role
from sdkgen.api.results import Effect, Severity
from sdkgen.api.rules.registry import Note, Verdict, rule
from sdkgen.api.types import holds, names_in, short
from sdkgen.sdk.syntax.annotations import parse_annotation

_READ = (Role.OUTPUT, Role.SETTING)
_ALL = (Role.INPUT, *_READ)


def _note(change: MemberChange, what: str) -> Note:
    old, new = change.old.type, change.new.type
    shown = (short(old), short(new)) if short(old) != short(new) else (old, new)
    return Note(f"the {change.noun} {change.name} {what}", *shown)


def _is_wider(change: MemberChange) -> bool:
    return holds(parse_annotation(change.new.type), parse_annotation(change.old_type), change.declarations)


def _is_narrower(change: MemberChange) -> bool:
    return holds(parse_annotation(change.old_type), parse_annotation(change.new.type), change.declarations)


@rule("input-class-replaced", Severity.WARNING, Effect.TYPES, on=[Role.INPUT], field="type")
def input_class_replaced(change: MemberChange) -> Verdict:
    """The input takes a similar class, and the old one still exists. Type checkers object to the old one."""
    kept = set(names_in(parse_annotation(change.new.type)))
    replaced = (name for name in names_in(parse_annotation(change.old.type)) if name not in kept)
    if change.old_type == change.new.type and any(name in change.declarations for name in replaced):
        return _note(change, "takes another class")
    return None


@rule("single-became-list", Severity.BREAKING, Effect.CRASHES, on=_ALL, field="type")
def single_became_list(change: MemberChange) -> Verdict:
    """Callers must wrap the value in a list, and readers must index it."""
    is_wrapped = change.new.type == f"Sequence[{change.old_type}]"
    return _note(change, "was a single value and became a list") if is_wrapped else None


@rule("list-became-single", Severity.BREAKING, Effect.CRASHES, on=_ALL, field="type")
def list_became_single(change: MemberChange) -> Verdict:
    """Callers must pass the one element, and readers must not index it."""
    is_unwrapped = change.old_type == f"Sequence[{change.new.type}]"
    return _note(change, "was a list and became a single value") if is_unwrapped else None


@rule("input-type-widened", Severity.INFO, Effect.NONE, on=[Role.INPUT], field="type")
def input_type_widened(change: MemberChange) -> Verdict:
    """All that was accepted still is: a union gained a member, `int` became `float`, an enum became `str`."""
    if change.old_type != change.new.type and _is_wider(change):
        return _note(change, "has another type, and accepts all that it did")
    return None


@rule("input-type-narrowed", Severity.BREAKING, Effect.CRASHES, on=[Role.INPUT], field="type")
def input_type_narrowed(change: MemberChange) -> Verdict:
    """Some values that were accepted no longer are."""
    return _note(change, "accepts less") if _is_narrower(change) and not _is_wider(change) else None


@rule("output-type-narrowed", Severity.INFO, Effect.NONE, on=_READ, field="type")
def output_type_narrowed(change: MemberChange) -> Verdict:
    """Readers get some of the values that they could get before, and no others."""
    if change.old_type != change.new.type and _is_narrower(change):
        return _note(change, "has a more exact type")
    return None


@rule("output-type-widened", Severity.BREAKING, Effect.CRASHES, on=_READ, field="type")
def output_type_widened(change: MemberChange) -> Verdict:
    """Readers may get values that they do not expect."""
    return _note(change, "has a wider type") if _is_wider(change) and not _is_narrower(change) else None


@rule("type-changed", Severity.BREAKING, Effect.CRASHES, on=_ALL, field="type")
def type_changed(change: MemberChange) -> Verdict:
    """Neither type holds the other."""
    return _note(change, "has another type") if change.old_type != change.new.type else None


@rule("input-became-plain", Severity.BREAKING, Effect.CRASHES, on=[Role.INPUT], field="output_levels")
def input_became_plain(change: MemberChange) -> Verdict:
    """Programs that pass an `Output` must now resolve it first."""
    lost = change.old.output_levels & ~change.new.output_levels
    if lost & 1 and change.old.type != "Any":
        return f"the input {change.name} no longer accepts an `Output`"
    if lost and change.old.type == change.new.type:
        return f"the input {change.name} no longer accepts an `Output` as an item"
    return None
