"""API findings as the page's templates lay them out."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

from sdkgen.api.results import ApiReport, Effect, Finding, NotCompared, Severity
from sdkgen.report import api_wording as words
from sdkgen.report.condensed import ModuleFinding, by_group, condensed
from sdkgen.report.disclosures import scope
from sdkgen.report.wording import counted, one_line

_MOST_OPEN = 25
_MOST_OPEN_IN_FIRST = 100
_CODE = re.compile("`([^`]+)`")


class FindingItem(NamedTuple):
    finding: Finding
    key: str  # `rule:path`, by which a link names it
    quoted_key: str
    tags: str
    successor: str
    where: str
    also_heading: str
    places: str  # JSON for cause.js: [path, line, side] of each
    clues: str  # JSON for cause.js: names and values that the lines behind it may hold


class FindingGroup(NamedTuple):
    module: str  # with its final dot
    name: str
    items: list[FindingItem]


class Panel(NamedTuple):
    severity: Severity
    heading: str
    total: int
    is_open: bool
    groups: list[FindingGroup]


class ApiView(NamedTuple):
    tone: Severity
    headline: str
    bump: str
    ignored: int
    remarks: list[str]
    not_compared: Sequence[NotCompared]
    effects: list[tuple[Effect, int]]
    panels: list[Panel]


def api_view(report: ApiReport, is_partial: bool, whole_prefix: str) -> ApiView:
    report = condensed(report)
    effects = Counter(finding.effect for finding in report.findings)
    is_in_doubt = is_partial or report.not_compared or report.count(Severity.WARNING)
    return ApiView(
        tone=Severity.BREAKING if report.is_breaking else Severity.WARNING if is_in_doubt else Severity.INFO,
        headline=_headline(report, is_partial),
        bump=words.bump(report, is_partial),
        ignored=report.ignored,
        remarks=words.remarks(report),
        not_compared=report.not_compared,
        effects=[(effect, effects[effect]) for effect in Effect if effects[effect]],
        panels=list(_panels(report, whole_prefix)),
    )


def _headline(report: ApiReport, is_partial: bool) -> str:
    if report.is_breaking:
        return "This upgrade can break programs"
    if report.not_compared:
        return "Part of the API could not be compared"
    return ("No breaking change" if report.findings else "No API change") + scope(is_partial)


def _panels(report: ApiReport, whole_prefix: str) -> Iterator[Panel]:
    keys: Counter[str] = Counter()
    for severity in Severity:
        findings = [finding for finding in report.findings if finding.severity is severity]
        most_open = _MOST_OPEN if keys else _MOST_OPEN_IN_FIRST
        groups = []
        for group, listed in by_group(findings).items():
            module, dot, name = group.rpartition(".")
            items = [_item(finding, _unique_key(finding, keys), whole_prefix) for finding in listed]
            groups.append(FindingGroup(module + dot, name, items))
        is_open = severity is Severity.BREAKING or len(findings) <= most_open
        yield Panel(severity, words.HEADINGS[severity], len(findings), is_open, groups)


def _unique_key(finding: Finding, taken: Counter[str]) -> str:
    key = one_line(f"{'module' if isinstance(finding, ModuleFinding) else finding.rule}:{finding.path}")
    taken[key] += 1
    return key if taken[key] == 1 else f"{key}:{taken[key]}"


def _item(finding: Finding, key: str, whole_prefix: str) -> FindingItem:
    successor = f"Successor: {finding.successor}" if finding.successor else ""
    doubt = "" if finding.certain else f"({words.doubt(finding)})"
    count = len(finding.also)
    is_module = isinstance(finding, ModuleFinding)
    places = [(one_line(at.file.removeprefix(whole_prefix)), at.line, at.side) for at in finding.places]
    return FindingItem(
        finding=finding,
        key=key,
        quoted_key=quote(key, safe=":"),
        tags=words.tags(finding),
        successor=f"{successor} {doubt}".strip(),
        where=words.where(finding),
        also_heading=counted(count, "name") if is_module else f"Also in {counted(count, 'place')}",
        places=json.dumps(places),
        clues=json.dumps(_clues(finding)),
    )


def _clues(finding: Finding) -> dict[str, list[str]]:
    """A line fits a clue if it has all of its words. A `strong` one counts for more than the declaration."""
    name = finding.path.rpartition(".")[2]
    values = [value for value in (finding.old, finding.new) if value]
    subject = finding.rule.partition("-")[0]
    strong = {
        "secret": [f"{name} secret", f"{name} additional_secret_outputs"],
        "default": [f"{name} {value}" for value in values],
        "constant": [f"{name} {value}" for value in values],
        "token": values,
    }
    # A class or function is named all over its file, so there only what else the finding quotes can help.
    others = [clue for clue in (*_CODE.findall(finding.message), *values) if clue != name]
    return {"strong": strong.get(subject, []), "weak": others if finding.path == finding.group else [name]}
