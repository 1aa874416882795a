"""Findings as people read them: a module that is gone is one finding, and so is a run of versioned ones."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from msgspec.structs import replace

from sdkgen.api.findings import RANKS
from sdkgen.api.results import ApiReport, Effect, Finding, Place
from sdkgen.sdk.shape import OUTPUTS
from sdkgen.support.listing import first_few

# The rules by which a whole resource, function or class is no longer where it was.
_LOSSES = re.compile(r"(resource|function|class|type|output-type)-(removed|renamed)")
_VERSIONED = re.compile(r"v\d\w*")  # v1beta1, v20230401preview
_EFFECT_RANKS = {effect: rank for rank, effect in enumerate(Effect)}


class ModuleFinding(Finding, frozen=True):
    """Stands for the findings about a module's members, whose paths are in `also`."""

    replaces: int = 0


def condensed(report: ApiReport) -> ApiReport:
    gone = set(report.removed_modules)
    findings: list[Finding] = []
    in_gone: dict[str, list[Finding]] = {}
    for finding in report.findings:
        if module := _gone_module_of(finding, gone):
            in_gone.setdefault(module, []).append(finding)
        else:
            findings.append(finding)
    runs: dict[str, dict[str, list[Finding]]] = {}
    for module, members in in_gone.items():
        runs.setdefault(_run_of(module), {})[module] = members
    findings += map(_one_finding, runs.values())
    findings.sort(key=lambda each: (RANKS[each.severity], each.group, _EFFECT_RANKS[each.effect]))
    return replace(report, findings=tuple(findings))


def module_of(finding: Finding) -> str:
    """The package, or the folder directly in it, that a finding is counted under."""
    package, *names = finding.group.split(".")
    if names and any(f"/{names[0]}/" in f"/{place.file}" for place in finding.places):
        return f"{package}.{names[0]}"
    return package


def by_module(findings: Iterable[Finding]) -> dict[str, list[Finding]]:
    listed: dict[str, list[Finding]] = {}
    for finding in findings:
        listed.setdefault(module_of(finding), []).append(finding)
    return dict(sorted(listed.items()))


def by_group(findings: Iterable[Finding]) -> dict[str, list[Finding]]:
    """By the resource, function or module that they are listed under."""
    listed: dict[str, list[Finding]] = {}
    for finding in findings:
        listed.setdefault(finding.group, []).append(finding)
    return listed


def _gone_module_of(finding: Finding, gone: Collection[str]) -> str | None:
    if not gone or not _LOSSES.fullmatch(finding.rule):
        return None
    module = finding.path.rpartition(".")[0]
    while module and module not in gone:
        module = module.rpartition(".")[0]
    return module if module and all(path.startswith(f"{module}.") for path in finding.also) else None


def _run_of(module: str) -> str:
    parent, _, name = module.rpartition(".")
    return f"{parent}.v*" if _VERSIONED.fullmatch(name) else module


def _one_finding(modules: dict[str, list[Finding]]) -> Finding:
    members = [finding for findings in modules.values() for finding in findings]
    if len(members) == 1:
        return members[0]
    first, *others = names = sorted(modules)
    path = _run_of(first) if others else first
    paths = sorted({each for member in members for each in (member.path, *member.also)})
    homes = Counter(_parent(member.successor) for member in members if member.successor)
    home = homes.most_common(1)[0][0] if homes else None
    moved = [member for member in members if member.successor and _parent(member.successor) == home]
    is_move = len(moved) == len(members) and all(member.rule.endswith("-renamed") for member in members)

    if others:
        span = f"`{_last(first)}` to `{_last(names[-1])}`"
        message = f"{len(names):,} versioned modules of `{_last(_parent(first))}` ({span}) were"
    else:
        message = f"module `{_last(first)}` was"
    message += f" {f'moved to `{home}`' if is_move else 'removed'}, with {len(paths):,} names"
    if homes and not is_move:
        places = first_few([f"`{name}`" for name, _ in homes.most_common()], 3)
        message += f"; successors for {homes.total():,} are in {places}"
    return ModuleFinding(
        rule=", ".join(rule for rule, _ in Counter(member.rule for member in members).most_common()),
        severity=min((member.severity for member in members), key=RANKS.__getitem__),
        effect=min((member.effect for member in members), key=_EFFECT_RANKS.__getitem__),
        path=path,
        group=path,
        message=message,
        also=tuple(paths),
        successor=home if is_move else None,
        certain=not is_move or any(member.certain for member in moved),
        places=_old_places(members[0]),
        replaces=len(members),
    )


def _old_places(finding: Finding) -> tuple[Place, ...]:
    return tuple(place for place in finding.places if place.side == "old")


def _parent(name: str) -> str:
    return name.rpartition(".")[0].removesuffix(f".{OUTPUTS}")


def _last(name: str) -> str:
    return name.rpartition(".")[2]
