"""API findings as text and as JSON."""

from collections.abc import Iterator
from textwrap import wrap
from typing import Any

import click
import msgspec

from sdkgen.api.results import ApiReport, Effect, Finding, Severity
from sdkgen.report.wording import counted, one_line

HEADINGS = {Severity.BREAKING: "Breaking", Severity.WARNING: "Warnings", Severity.INFO: "Other changes"}
UNSEEN = "Changes inside the provider's binary are not seen."
_WIDTH = 110
_COLOURS = {Severity.BREAKING: "red", Severity.WARNING: "yellow", Severity.INFO: "green"}


def verdict(report: ApiReport) -> str:
    """One line that sums the report up, for every format."""
    counts = [f"{count} {severity}" for severity in Severity if (count := report.count(severity))]
    found = ", ".join(counts) or "no API change"
    if report.ignored:
        found += f" ({report.ignored} ignored)"
    return f"{found[0].upper()}{found[1:]}. Version bump: {bump(report)}."


def bump(report: ApiReport) -> str:
    if not report.not_compared:
        return report.bump
    least = report.bump if report.bump == "major" else f"at least {report.bump}"
    return f"{least}; {counted(len(report.not_compared), 'file')} not compared"


def tags(finding: Finding) -> str:
    """The rule, and the effect if there is one."""
    return finding.rule if finding.effect is Effect.NONE else f"{finding.rule}, {finding.effect}"


def doubt(finding: Finding) -> str:
    """Empty unless a guess is behind it."""
    return "" if finding.certain else "a guess" if finding.successor else "if the guessed successor is right"


def where(finding: Finding) -> str:
    """Its place in the new version, or else in the old."""
    if not finding.places:
        return ""
    place = finding.places[-1]
    return f"{place.file}:{place.line}{' (old)' if place.side == 'old' else ''}"


def findings_json(report: ApiReport) -> dict[str, Any]:
    """The keys that `--api` adds to a JSON report."""
    keys: dict[str, Any] = msgspec.to_builtins(report)
    del keys["has_provider"]
    return keys | {"limits": [UNSEEN] if report.has_provider else []}


def findings_text(report: ApiReport, colour: bool = False) -> str:
    def styled(text: str, fg: str | None = None, bold: bool | None = None, dim: bool | None = None) -> str:
        text = one_line(text)
        return click.style(text, fg=fg, bold=bold, dim=dim) if colour else text

    def entry(finding: Finding) -> Iterator[str]:
        yield f"    {styled(finding.message)}  {styled(f'[{tags(finding)}]', dim=True)}"
        if finding.old is not None:
            yield styled(f"      - {finding.old}", fg="red")
        if finding.new is not None:
            yield styled(f"      + {finding.new}", fg="green")
        if finding.successor:
            guess = "" if finding.certain else f" ({doubt(finding)})"
            yield styled(f"      successor: {finding.successor}{guess}")
        elif not finding.certain:
            yield styled(f"      {doubt(finding)}")
        if finding.places and finding.severity is not Severity.INFO:
            yield styled(f"      at {where(finding)}", dim=True)
        # Under the package's own name, the reader could not tell which resources and functions are meant.
        is_widespread = finding.severity is Severity.WARNING and "." not in finding.group
        if finding.also and (is_widespread or finding.severity is Severity.BREAKING):
            names = ", ".join(path.partition(".")[2] for path in finding.also)
            lines = wrap(f"also: {names}", _WIDTH, break_long_words=False)
            yield from (styled(f"      {line}", dim=True) for line in lines)

    lines = [styled(verdict(report), bold=True)]
    lines += [styled(UNSEEN, dim=True)] if report.has_provider else []
    for severity in Severity:
        if groups := report.groups(severity):
            lines += ["", styled(HEADINGS[severity], fg=_COLOURS[severity], bold=True)]
        for group in groups:
            lines.append(f"  {styled(group.name, bold=True)}")
            lines += [line for finding in group.findings for line in entry(finding)]
    if report.not_compared:
        lines += ["", styled("Not compared", fg="yellow", bold=True)]
        lines += [styled(f"  {file.path}: {file.reason}") for file in report.not_compared]
    return "\n".join(lines) + "\n"
