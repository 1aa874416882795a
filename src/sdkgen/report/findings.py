"""API findings as text and as JSON."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import msgspec

from sdkgen.api.results import ApiReport, Effect, Finding, Severity
from sdkgen.report import api_wording as words
from sdkgen.report.condensed import by_group, by_module, condensed
from sdkgen.report.text_style import Style
from sdkgen.support.listing import first_few

MOST_LINES = 7_500
_WRAPPED_LINE = re.compile(r"\S.{0,109}(?= |$)|\S+")  # as `textwrap`, which is slow on thousands of names
_COLOURS = {Severity.BREAKING: "red", Severity.WARNING: "yellow", Severity.INFO: "green"}
_AT_RUN_TIME = (Effect.CRASHES, Effect.DEPLOYS, Effect.INSTALL)
_SECTIONS = (
    ("Breaking", Severity.BREAKING, (*_AT_RUN_TIME, Effect.NONE)),
    ("Warnings", Severity.WARNING, _AT_RUN_TIME),
    ("Breaking, for type checkers only", Severity.BREAKING, (Effect.TYPES,)),
    ("Warnings, for type checkers only", Severity.WARNING, (Effect.TYPES,)),
    ("Warnings, with no effect yet", Severity.WARNING, (Effect.NONE,)),
    ("Other changes", Severity.INFO, tuple(Effect)),
)


def findings_json(report: ApiReport) -> dict[str, Any]:
    """The keys that `--api` adds to a JSON report."""
    keys: dict[str, Any] = msgspec.to_builtins(report)
    del keys["has_provider"]
    return keys | {"limits": [words.UNSEEN] if report.has_provider else []}


def findings_text(report: ApiReport, colour: bool = False, limitation: str = "") -> str:
    """`limitation` is the sentence of a partial report."""
    report, style = condensed(report), Style(colour)
    lines = [style(words.verdict(report, bool(limitation)), bold=True)]
    lines += [style(limitation, fg="yellow", bold=True)] if limitation else []
    lines += [style(sentence, dim=True) for sentence in words.remarks(report)]
    lines += _counts(report.findings, style)
    for is_brief in (False, True):
        listing = list(islice(_listing(report.findings, style, is_brief, counts_others=False), MOST_LINES))
        if len(lines) + len(listing) <= MOST_LINES:
            break
    else:
        listing = list(_listing(report.findings, style, is_brief=True, counts_others=True))
    lines += listing
    if report.not_compared:
        lines += ["", style("Not compared", fg="yellow", bold=True)]
        lines += [style(f"  {file.path}: {file.reason}") for file in report.not_compared]
    return "\n".join(lines) + "\n"


def _counts(findings: Sequence[Finding], style: Style) -> Iterator[str]:
    """A table with a column for each effect and a row for each module."""
    if not findings:
        return
    modules = by_module(findings)
    rows = {"all modules": findings, **modules} if len(modules) > 1 else modules
    effects = [effect for effect in Effect if any(finding.effect is effect for finding in findings)]
    width = max(len(style(name)) for name in rows)
    yield ""
    yield style("Findings".ljust(width) + "".join(f"{effect:>9}" for effect in effects), bold=True)
    for name, listed in rows.items():
        counts = Counter(finding.effect for finding in listed)
        cells = (f"{counts[effect]:,}" if counts[effect] else "-" for effect in effects)
        yield style(name).ljust(width) + "".join(f"{cell:>9}" for cell in cells)


def _listing(findings: Sequence[Finding], style: Style, is_brief: bool, counts_others: bool) -> Iterator[str]:
    for heading, severity, effects in _SECTIONS:
        listed = [each for each in findings if each.severity is severity and each.effect in effects]
        if not listed:
            continue
        yield from ("", style(heading, fg=_COLOURS[severity], bold=True))
        if counts_others and severity is Severity.INFO:
            yield from _rule_counts(listed, style)
            continue
        for group, members in by_group(listed).items():
            yield f"  {style(group, bold=True)}"
            for finding in members:
                sentence = f"    {style(finding.message)}  {style(f'[{words.tags(finding)}]', dim=True)}"
                details = _details(finding, style, is_brief)
                if is_brief:
                    yield "  ".join((sentence, *details))
                else:
                    yield from (sentence, *(f"      {detail}" for detail in details))


def _details(finding: Finding, style: Style, is_brief: bool) -> Iterator[str]:
    if finding.old is not None:
        yield style(f"- {finding.old}", fg="red")
    if finding.new is not None:
        yield style(f"+ {finding.new}", fg="green")
    if finding.successor:
        guess = "" if finding.certain else f" ({words.doubt(finding)})"
        yield style(f"successor: {finding.successor}{guess}")
    elif not finding.certain:
        yield words.doubt(finding)
    if finding.places and finding.severity is not Severity.INFO:
        yield style(f"at {words.where(finding)}", dim=True)
    if words.is_widespread_warning(finding) or (finding.also and finding.severity is Severity.BREAKING):
        names = [path.partition(".")[2] for path in finding.also]
        if is_brief:
            yield style(f"also: {first_few(names, 3)}", dim=True)
        else:
            lines = _WRAPPED_LINE.findall(f"also: {', '.join(names)}")
            yield from (style(line, dim=True) for line in lines)


def _rule_counts(findings: Sequence[Finding], style: Style) -> Iterator[str]:
    yield style("  Too many to list: `--format html` and `--format json` have each one.", dim=True)
    for module, listed in by_module(findings).items():
        rules = Counter(finding.rule for finding in listed).most_common()
        yield f"  {style(module, bold=True)}: " + ", ".join(f"{count:,} {rule}" for rule, count in rules)
