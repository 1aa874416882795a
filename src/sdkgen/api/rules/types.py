"""The types of properties."""

from collections.abc import Mapping

from sdkgen.api.changes import MemberChange
from sdkgen.api.declarations import COMPONENT, Declaration, Kind, Member, Role
from sdkgen.api.results import Effect, Severity
from sdkgen.api.rules.registry import Note, Verdict, rule
from sdkgen.api.types import TypePart, as_sent, classes_in, holds, members_below, parts_of, short
from sdkgen.sdk.syntax.annotations import parse_annotation

_READ = (Role.OUTPUT, Role.SETTING)
_GIVEN = (Role.INPUT, Role.LOOKUP)
_ALL = (*_GIVEN, *_READ)
_REFUSED_OR_UNTYPED = (Effect.CRASHES, Effect.TYPES)


def _note(change: MemberChange, what: str) -> Note:
    old, new = change.old.type, change.new.type
    shown = (short(old), short(new)) if short(old) != short(new) else (old, new)
    return Note(f"the {change.noun} {change.name} {what}", *shown)


def _is_wider(change: MemberChange) -> bool:
    gone = any(name not in change.sides.new for name in classes_in(change.old_type))
    enums = change.sides.old if gone else change.sides.new
    return holds(parse_annotation(change.new.type), parse_annotation(change.old_type), enums)


def _is_narrower(change: MemberChange) -> bool:
    return holds(parse_annotation(change.old_type), parse_annotation(change.new.type), change.sides.new)


def _sends_the_same(change: MemberChange) -> bool:
    """Whether all that was accepted still is, once enums are taken as their values."""
    old, new = as_sent(change.old_type, change.sides.old), as_sent(change.new.type, change.sides.new)
    return holds(new, old, change.sides.new)


def _refused(change: MemberChange, what: str) -> Note:
    is_only_typed = change.role in _GIVEN and _sends_the_same(change)
    return _note(change, what)._replace(effect=Effect.TYPES if is_only_typed else None)


def _classes_that_convert(
    type_: str, declarations: Mapping[str, Declaration], in_unions: bool
) -> list[TypePart]:
    """The places in a type at which a dict is sent as an input class is."""
    parts = (part for part in parts_of(parse_annotation(type_)) if in_unions or not part.in_union)
    return [
        part
        for part in parts
        if (found := declarations.get(part.node.name)) and found.kind is Kind.INPUT_TYPE
    ]


def _is_respelled(member: Member) -> bool:
    return member.name != member.wire_name


@rule("input-class-replaced", Severity.WARNING, Effect.TYPES, on=_GIVEN, field="type")
def input_class_replaced(change: MemberChange) -> Verdict:
    """The input takes a similar class, and the old one still exists. Type checkers object to the old one."""
    replaced = set(classes_in(change.old.type)).difference(classes_in(change.new.type))
    if change.old_type == change.new.type and any(name in change.sides.new for name in replaced):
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


@rule("input-became-untyped", Severity.BREAKING, Effect.DEPLOYS, on=_GIVEN, field="type")
def input_became_untyped(change: MemberChange) -> Verdict:
    """A dict got the schema's keys and defaults, as its class does. It is now sent as it is written."""
    sides, owner = change.sides, change.old_owner
    if not sides.old_converts_dicts and (owner.forms or change.old.as_json):
        return None
    after = _classes_that_convert(change.new.type, sides.new, sides.new_converts_dicts)
    maps = {part.position for part in parts_of(parse_annotation(change.new.type)) if part.node.kind == "map"}
    lost = (
        part.node.name
        for part in _classes_that_convert(change.old.type, sides.old, sides.old_converts_dicts)
        if all(part.position != other.position for other in after)
        and (part.position in maps or _is_wider(change))
    )
    for member in members_below(lost, sides.old):
        is_filled_in = member.default or member.environment or member.secret
        if _is_respelled(member) or (is_filled_in and sides.old_converts_dicts):
            return _note(change, f"now sends a dict as it is written, which changes `{member.name}`")
    return None


@rule("output-became-object", Severity.BREAKING, Effect.CRASHES, on=[Role.OUTPUT], field="type")
def output_became_object(change: MemberChange) -> Verdict:
    """It was a plain dict with the schema's keys. It now has Python's, so an old key raises KeyError."""
    if change.new.type == change.new.union or not _is_narrower(change):
        return None
    gained = [name for name in classes_in(change.new.type) if name not in classes_in(change.old_type)]
    if member := next(filter(_is_respelled, members_below(gained, change.sides.new)), None):
        return _note(change, f"was a plain value and became an object, with no key `{member.wire_name}`")
    return None


@rule("input-type-widened", Severity.INFO, Effect.NONE, on=_GIVEN, field="type")
def input_type_widened(change: MemberChange) -> Verdict:
    """All that was accepted still is: a union gained a member, `int` became `float`, an enum became `str`."""
    if change.old_type != change.new.type and _is_wider(change):
        return _note(change, "has another type, and accepts all that it did")
    return None


@rule("input-type-narrowed", Severity.BREAKING, _REFUSED_OR_UNTYPED, on=_GIVEN, field="type")
def input_type_narrowed(change: MemberChange) -> Verdict:
    """Some values that were accepted no longer are. A string that became an enum still sends the same."""
    return _refused(change, "accepts less") if _is_narrower(change) and not _is_wider(change) else None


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


@rule("type-changed", Severity.BREAKING, _REFUSED_OR_UNTYPED, on=_ALL, field="type")
def type_changed(change: MemberChange) -> Verdict:
    """Neither type holds the other."""
    return _refused(change, "has another type") if change.old_type != change.new.type else None


@rule(
    "input-became-plain",
    Severity.BREAKING,
    (Effect.TYPES, Effect.CRASHES),
    on=[Role.INPUT],
    field="output_levels",
)
def input_became_plain(change: MemberChange) -> Verdict:
    """Type checkers object to an `Output`. The runtime resolves it all the same, except for a component."""
    lost = change.old.output_levels & ~change.new.output_levels
    effect = Effect.CRASHES if change.owner.nature == COMPONENT else None
    if lost & 1 and change.old.type != "Any":
        return Note(f"the input {change.name} no longer accepts an `Output`", effect=effect)
    if lost and change.old.type == change.new.type:
        return Note(f"the input {change.name} no longer accepts an `Output` as an item", effect=effect)
    return None


@rule("encoding-changed", Severity.BREAKING, Effect.DEPLOYS, on=[Role.INPUT], field="as_json")
def encoding_changed(change: MemberChange) -> Verdict:
    """A provider sends a string as it is and any other type as JSON, so `a` became `"a"`, or the reverse."""
    # Any other value is JSON text either way, and a type that refuses the old values has its own finding.
    old, new = as_sent(change.old_type, change.sides.old), as_sent(change.new.type, change.sides.new)
    if not all(holds(type_, parse_annotation("str"), {}) for type_ in (old, new)):
        return None
    how = "JSON text, with quotes" if change.new.as_json else "it is, and no longer as JSON text"
    return f"the input {change.name} now sends a string as {how}"
