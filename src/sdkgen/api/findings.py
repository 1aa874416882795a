"""Words changes as findings: one for all the classes and functions that show the same change."""

from collections.abc import Hashable, Iterable, Iterator

from msgspec.structs import replace

from sdkgen.api.changes import Change, DeclarationChange, MemberChange, SymbolChange
from sdkgen.api.declarations import Declaration, Kind, Role
from sdkgen.api.pairing import Comparison
from sdkgen.api.repeats import Entry, pattern
from sdkgen.api.results import Finding, Severity
from sdkgen.api.rules import RULES, note_on
from sdkgen.api.surface import Surface
from sdkgen.api.types import respelled
from sdkgen.sdk.type_names import type_stem

RANKS = {severity: rank for rank, severity in enumerate(Severity)}
_ROLE_RANKS = {role: rank for rank, role in enumerate(Role)}


def finding_of(change: Change, path: str, group: str) -> Finding:
    note = note_on(change)
    return Finding(change.rule, RULES[change.rule].severity, path, note.message, group, note.old, note.new)


def merge_twins(listed: Iterable[tuple[SymbolChange, str]], comparison: Comparison) -> Iterator[Entry]:
    """`listed` holds each change with its group."""
    twins: dict[Hashable, list[tuple[SymbolChange, str]]] = {}
    for change, group in listed:
        twins.setdefault(_identity(change, comparison), []).append((change, group))
    for alike in twins.values():
        change, group = min(alike, key=lambda twin: _precedence(twin[0]))
        if isinstance(change, MemberChange):
            roles = {twin.role for twin, _ in alike if isinstance(twin, MemberChange)}
            severities = {RULES[twin.rule].severity for twin, _ in alike}
            change = replace(change, is_two_way=roles >= {Role.INPUT, Role.OUTPUT} and len(severities) == 1)
        yield finding_of(change, change.path, group), pattern(change)


def _identity(change: SymbolChange, comparison: Comparison) -> Hashable:
    """Equal for one change as seen in an input and an output, their classes, or two exported names."""
    if isinstance(change, DeclarationChange):
        return _stem(change.old, comparison.old), _stem(change.new, comparison.new), change.field
    outcome: object = None
    if change.field == "type":
        outcome = tuple(respelled(type_, lambda _: "class") for type_ in change.values)
    elif change.field in ("required", "secret"):
        outcome = change.values[1]
    # A name that an input or output has lost to a rename is lost to `get` as well.
    field = "removed" if change.field == "name" else change.field
    return _stem(change.owner, comparison.new), change.old.name, field, outcome


def _stem(declaration: Declaration, surface: Surface) -> str:
    if declaration.kind in (Kind.INPUT_TYPE, Kind.OUTPUT_TYPE):
        return "type " + type_stem(declaration.name, declaration.kind is Kind.INPUT_TYPE, surface)
    return declaration.origin or declaration.name


def _precedence(change: SymbolChange) -> tuple[object, ...]:
    """The worst verdict, an input before an output, a method's own class before heirs, the shortest name."""
    if isinstance(change, MemberChange):
        declaration, role = change.owner, _ROLE_RANKS[change.role]
    else:
        declaration, role = change.new, change.new.kind is Kind.OUTPUT_TYPE
    is_inherited = not declaration.origin.endswith(f".{declaration.short_name}")
    return RANKS[RULES[change.rule].severity], role, is_inherited, change.path.count("."), change.path
