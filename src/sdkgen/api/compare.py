"""Says what changes for a Python program between two versions of a package."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from sdkgen.api.changes import DeclarationChange, MemberChange, PackageChange
from sdkgen.api.ignoring import ignore_filter
from sdkgen.api.packaging import package_changes
from sdkgen.api.pairing import Change, find_changes
from sdkgen.api.reading import read_surfaces
from sdkgen.api.repeats import Entry, merge_repeats, pattern
from sdkgen.api.results import ApiReport, Bump, Finding, Severity
from sdkgen.api.rules import PACKAGE, RULES, RULES_ON, Note, Rule
from sdkgen.api.surface import Declaration, Kind, Role, Surface
from sdkgen.api.types import respelled
from sdkgen.tree import Tree

_RANKS = {severity: rank for rank, severity in enumerate(Severity)}
_ROLE_RANKS = {role: rank for rank, role in enumerate(Role)}


class _Judged(NamedTuple):
    rule: Rule
    change: Change
    group: str


def compare(
    old: Tree,
    new: Tree,
    *,
    ignore: Sequence[str] = (),
    selected: Callable[[str], bool] | None = None,
    jobs: int | None = None,
) -> ApiReport:
    """`ignore` holds rule ids, paths and `rule:path`. `selected` says which files' findings are wanted."""
    is_ignored = ignore_filter(ignore)
    is_selected = selected or (lambda _: True)
    before, after, not_compared = read_surfaces(old, new, jobs)
    found = list(_declaration_findings(before, after, is_selected))
    if is_selected(after.distribution.path):
        found += [(finding, None) for finding in _package_findings(before, after)]
    kept = [entry for entry in found if not is_ignored(entry[0])]
    findings = sorted(
        merge_repeats(kept), key=lambda each: (_RANKS[each.severity], each.group, each.path, each.rule)
    )
    unread = tuple(file for file in not_compared if is_selected(file.path))
    return ApiReport(tuple(findings), _bump(findings), unread, len(found) - len(kept))


def _bump(findings: Sequence[Finding]) -> Bump:
    if any(finding.severity is Severity.BREAKING for finding in findings):
        return "major"
    if any(RULES[finding.rule].extends for finding in findings):
        return "minor"
    return "patch" if findings else "none"


def _package_findings(old: Surface, new: Surface) -> Iterator[Finding]:
    name = new.package or new.distribution.name.replace("-", "_")
    for change in package_changes(old, new):
        if rule := _first_rule(PACKAGE, change):
            yield _finding(rule, change, name, name)


def _declaration_findings(old: Surface, new: Surface, is_selected: Callable[[str], bool]) -> Iterator[Entry]:
    twins: dict[Hashable, list[_Judged]] = {}
    for change, group in find_changes(old, new):
        subject, file = (
            (change.role, change.owner.file)
            if isinstance(change, MemberChange)
            else (change.new.kind, change.new.file)
        )
        if is_selected(file) and (rule := _first_rule(subject, change)):
            twins.setdefault(_identity(change, old, new), []).append(_Judged(rule, change, group))
    for judged in twins.values():
        rule, change, group = min(judged, key=_precedence)
        if isinstance(change, MemberChange):
            roles = {twin.change.role for twin in judged if isinstance(twin.change, MemberChange)}
            if roles >= {Role.INPUT, Role.OUTPUT} and len({twin.rule.severity for twin in judged}) == 1:
                change = replace(change, noun="input and output")
        yield _finding(rule, change, _path(change), group), pattern(change)


def _first_rule(subject: str, change: Change | PackageChange) -> Rule | None:
    return next((rule for rule in RULES_ON.get((subject, change.field), ()) if rule.judge(change)), None)


def _finding(rule: Rule, change: Change | PackageChange, path: str, group: str) -> Finding:
    verdict = rule.judge(change)
    note = verdict if isinstance(verdict, Note) else Note(str(verdict))
    return Finding(rule.id, rule.severity, path, note.message, group, note.old, note.new)


def _path(change: Change) -> str:
    if isinstance(change, DeclarationChange):
        return change.old.name if change.field == "name" else change.new.name
    return change.path


def _identity(change: Change, old: Surface, new: Surface) -> Hashable:
    """Equal for one change as seen in an input and an output, their classes, or two exported names."""
    if isinstance(change, DeclarationChange):
        return _stem(change.old, old), _stem(change.new, new), change.field
    outcome: object = None
    if change.field == "type":
        outcome = respelled(change.old.type, lambda _: "class"), respelled(change.new.type, lambda _: "class")
    elif change.field in ("required", "secret"):
        outcome = getattr(change.new, change.field)
    # A name that an input or output has lost to a rename is lost to `get` as well.
    field = "removed" if change.field == "name" else change.field
    return _stem(change.owner, new), change.old.name, field, outcome


def _stem(declaration: Declaration, surface: Surface) -> str:
    """`a.Vent` for each of `a.VentArgs`, `a.outputs.Vent` and `a.outputs.VentResult`."""
    name = declaration.name
    if declaration.kind is Kind.OUTPUT_TYPE:
        if (bare := name.removesuffix("Result")) not in surface.declarations:
            name = bare
        return "type " + "".join(name.rsplit("outputs.", 1))
    return (
        "type " + name.removesuffix("Args")
        if declaration.kind is Kind.INPUT_TYPE
        else declaration.origin or name
    )


def _precedence(judged: _Judged) -> tuple[object, ...]:
    """The worst verdict, an input before an output, a method's own class before heirs, the shortest name."""
    change, path = judged.change, _path(judged.change)
    if isinstance(change, MemberChange):
        declaration, role = change.owner, _ROLE_RANKS[change.role]
    else:
        declaration, role = change.new, change.new.kind is Kind.OUTPUT_TYPE
    is_inherited = not declaration.origin.endswith(f".{declaration.short_name}")
    return _RANKS[judged.rule.severity], role, is_inherited, path.count("."), path
