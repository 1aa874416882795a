"""Words changes as findings: one for all the classes and functions that show the same change."""

from collections.abc import Hashable, Iterable, Iterator

from msgspec.structs import replace

from sdkgen.api.changes import Change, DeclarationChange, MemberChange, SymbolChange
from sdkgen.api.declarations import TYPES, Declaration, Kind, Role
from sdkgen.api.pairing import Comparison
from sdkgen.api.results import Effect, Finding, Severity
from sdkgen.api.rules import RULES, note_on
from sdkgen.api.surface import Surface
from sdkgen.api.types import shape_of
from sdkgen.api.whole import Listed, shared_group
from sdkgen.sdk.type_names import type_stem

RANKS = {severity: rank for rank, severity in enumerate(Severity)}
_ROLE_RANKS = {role: rank for rank, role in enumerate(Role)}


def finding_of(change: Change, path: str, group: str) -> Finding:
    """Without its places, which are looked up only for the findings that are left after merging."""
    message, old, new, _ = note_on(change)
    return Finding(
        change.rule,
        RULES[change.rule].severity,
        path,
        message,
        group,
        old,
        new,
        effect=change.effect,
        successor=change.successor or None,
        certain=change.certain,
    )


def merge_twins(listed: Iterable[Listed], comparison: Comparison) -> Iterator[Listed]:
    """Leaves one change for each effect of what an input, an output and their classes all show."""
    twins: dict[Hashable, list[Listed]] = {}
    for change, group in listed:
        twins.setdefault(_identity(change, comparison), []).append((change, group))
    for alike in twins.values():
        if len(alike) == 1:
            yield alike[0]
            continue
        effects = {change.effect for change, _ in alike}
        for effect in sorted(effects - {Effect.NONE} or effects):
            same = [twin for twin in alike if twin[0].effect is effect]
            change, group = min(same, key=lambda twin: _precedence(twin[0]))
            declaration = change.owners[1]
            if declaration.kind in TYPES and any(other != group for _, other in same):
                group = shared_group(declaration)
            if isinstance(change, MemberChange):
                roles = {twin.role for twin, _ in same if isinstance(twin, MemberChange)}
                severities = {RULES[twin.rule].severity for twin, _ in same}
                change = replace(
                    change, is_two_way=roles >= {Role.INPUT, Role.OUTPUT} and len(severities) == 1
                )
            yield change, group


def _identity(change: SymbolChange, comparison: Comparison) -> Hashable:
    """Equal for one change as seen in an input and an output, their classes, or two exported names."""
    old, new = change.owners
    owners = _stem(old, comparison.old), _stem(new, comparison.new), bool(change.ahead)
    if isinstance(change, DeclarationChange):
        return owners, change.field
    outcome: object = None
    if change.field == "type":
        outcome = tuple(map(shape_of, change.values))
    elif change.field in ("name", "required", "secret", "replaces"):
        outcome = change.values[1]
    return owners, change.old.name, change.field, outcome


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
    name = declaration.is_generated_export, change.path.count("."), change.path
    return RANKS[RULES[change.rule].severity], not change.certain, role, is_inherited, name
