"""Says what changes for a Python program between two versions of a package."""

from collections.abc import Callable, Sequence

from sdkgen.api.changes import MemberChange, SymbolChange
from sdkgen.api.findings import RANKS, finding_of, merge_twins
from sdkgen.api.ignoring import ignore_filter
from sdkgen.api.packaging import package_changes
from sdkgen.api.pairing import Comparison
from sdkgen.api.repeats import merge_repeats
from sdkgen.api.results import ApiReport, Bump, Finding, Severity
from sdkgen.api.rules import RULES, judged
from sdkgen.api.surface import open_surfaces, read_whole
from sdkgen.api.whole import all_changes
from sdkgen.tree import Tree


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
    before, after = open_surfaces(old, new)
    not_compared = read_whole(before, after, jobs)
    comparison = Comparison(before, after)
    listed = (
        (change, group) for change, group in all_changes(comparison) if is_selected(_file(change, comparison))
    )
    found = list(merge_twins(listed, comparison))
    if is_selected(after.distribution.path):
        name = after.package if after.is_pulumi else after.distribution.name.replace("-", "_")
        found += [(finding_of(change, name, name), None) for change in judged(package_changes(before, after))]
    kept = [entry for entry in found if not is_ignored(entry[0])]
    findings = sorted(
        merge_repeats(kept), key=lambda each: (RANKS[each.severity], each.group, each.path, each.rule)
    )
    unread = tuple(file for file in not_compared if is_selected(file.path))
    return ApiReport(tuple(findings), _bump(findings), unread, len(found) - len(kept))


def _bump(findings: Sequence[Finding]) -> Bump:
    if any(finding.severity is Severity.BREAKING for finding in findings):
        return "major"
    if any(RULES[finding.rule].extends for finding in findings):
        return "minor"
    return "patch" if findings else "none"


def _file(change: SymbolChange, comparison: Comparison) -> str:
    module = (change.owner if isinstance(change, MemberChange) else change.new).module
    return comparison.new.sdk.paths.get(module) or comparison.old.sdk.paths[module]
