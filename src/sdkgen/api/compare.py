"""Says what changes for a Python program between two versions of a package."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from sdkgen.api.changes import SymbolChange
from sdkgen.api.findings import RANKS, finding_of, merge_twins
from sdkgen.api.ignoring import ignore_filter
from sdkgen.api.packaging import package_changes
from sdkgen.api.pairing import Comparison
from sdkgen.api.reach import module_changes
from sdkgen.api.repeats import PatternedFinding, merge_repeats, pattern
from sdkgen.api.results import ApiReport, Bump, Finding, Severity
from sdkgen.api.rules import RULES, judged
from sdkgen.api.sides import open_surfaces, read_whole
from sdkgen.api.surface import Surface
from sdkgen.api.whole import all_changes
from sdkgen.tree import Tree


def compare(
    old: Tree,
    new: Tree,
    *,
    with_schemas: bool = False,
    ignore: Sequence[str] = (),
    selected: Callable[[str], bool] | None = None,
    jobs: int | None = None,
) -> ApiReport:
    """`with_schemas` is for two generated trees, whose schemas are then compared as well.

    `ignore` holds rule ids, paths and `rule:path`. `selected` says which files' findings are wanted.
    """
    is_ignored = ignore_filter(ignore)
    is_selected = selected or (lambda _: True)
    before, after = open_surfaces(old, new)
    unread = tuple(file for file in read_whole(before, after, jobs) if is_selected(file.path))
    if with_schemas:
        from sdkgen.api.schemas import add_schema_facts

        add_schema_facts(before, after)

    comparison = Comparison(before, after)
    listed = all_changes(comparison)
    if selected:
        listed = [each for each in listed if selected(_file(each[0], comparison))]
    changes = {
        finding_of(change, change.path, group): change for change, group in merge_twins(listed, comparison)
    }
    found: list[PatternedFinding] = [(finding, pattern(change)) for finding, change in changes.items()]
    found += [(finding, None) for finding in _package_findings(before, after, is_selected)]
    kept = [entry for entry in found if not is_ignored(entry[0])]
    merged = [(finding, changes.get(first)) for finding, first in merge_repeats(kept)]
    merged.sort(key=lambda each: _file(each[1], comparison) if each[1] else "")  # to read each file once
    findings = [
        replace(each, places=comparison.places(change)) if change else each for each, change in merged
    ]
    findings.sort(key=lambda each: (RANKS[each.severity], each.group, each.path, each.rule, each.message))
    bump, ignored = _bump(findings, bool(unread)), len(found) - len(kept)
    has_provider = before.is_pulumi or after.is_pulumi
    return ApiReport(tuple(findings), bump, unread, ignored, has_provider, _removed_modules(before, after))


def _removed_modules(old: Surface, new: Surface) -> tuple[str, ...]:
    gone = old.sdk.paths.keys() - new.sdk.paths.keys() - {""}
    return tuple(sorted(old.absolute(name) for name in gone if name.rpartition(".")[0] not in gone))


def _package_findings(old: Surface, new: Surface, is_selected: Callable[[str], bool]) -> Iterator[Finding]:
    name = new.package if new.is_pulumi or old.is_pulumi else new.distribution.name.replace("-", "_")
    for change in judged(package_changes(old, new)):
        if is_selected(change.places[-1].file if change.places else new.distribution.path):
            yield replace(finding_of(change, name, name), places=change.places)
    for lost in judged(module_changes(old, new)):
        if is_selected(lost.place.file):
            yield replace(finding_of(lost, lost.old, lost.old.rpartition(".")[0]), places=(lost.place,))


def _bump(findings: Sequence[Finding], is_incomplete: bool) -> Bump:
    if any(finding.severity is Severity.BREAKING for finding in findings):
        return "major"
    if is_incomplete or any(RULES[finding.rule].extends for finding in findings):
        return "minor"
    return "patch" if findings else "none"


def _file(change: SymbolChange, comparison: Comparison) -> str:
    old, new = change.owners
    module = (old if change.is_loss else new).module
    return comparison.new.sdk.paths.get(module) or comparison.old.sdk.paths[module]
