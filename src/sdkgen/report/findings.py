"""API findings as text and as JSON."""

from collections.abc import Iterator
from textwrap import wrap
from typing import Any

import click
import msgspec

from sdkgen.api.results import ApiReport, Finding, Severity
from sdkgen.report.wording import one_line

HEADINGS = {Severity.BREAKING: "Breaking", Severity.WARNING: "Warnings", Severity.INFO: "Other changes"}
_WIDTH = 110
_COLOURS = {Severity.BREAKING: "red", Severity.WARNING: "yellow", Severity.INFO: "green"}


def verdict(report: ApiReport) -> str:
    """One line that sums the report up, for every format."""
    counts = [f"{count} {severity}" for severity in Severity if (count := report.count(severity))]
    found = ", ".join(counts) or "no API change"
    if report.ignored:
        found += f" ({report.ignored} ignored)"
    if report.not_compared:
        found += f", {len(report.not_compared)} not compared"
    return f"{found[0].upper()}{found[1:]}. Version bump: {report.bump}."


def findings_json(report: ApiReport) -> dict[str, Any]:
    """The keys that `--api` adds to a JSON report."""
    keys: dict[str, Any] = msgspec.to_builtins(report)
    return keys


def findings_text(report: ApiReport, colour: bool = False) -> str:
    def styled(text: str, fg: str | None = None, bold: bool | None = None, dim: bool | None = None) -> str:
        text = one_line(text)
        return click.style(text, fg=fg, bold=bold, dim=dim) if colour else text

    def entry(finding: Finding) -> Iterator[str]:
        yield f"    {styled(finding.message)}  {styled(f'[{finding.rule}]', dim=True)}"
        if finding.old is not None:
            yield styled(f"      - {finding.old}", fg="red")
        if finding.new is not None:
            yield styled(f"      + {finding.new}", fg="green")
        # Under the package's own name, the reader could not tell which resources and functions are meant.
        is_widespread = finding.severity is Severity.WARNING and "." not in finding.group
        if finding.also and (is_widespread or finding.severity is Severity.BREAKING):
            names = ", ".join(path.partition(".")[2] for path in finding.also)
            lines = wrap(f"also: {names}", _WIDTH, break_long_words=False)
            yield from (styled(f"      {line}", dim=True) for line in lines)

    lines = [styled(verdict(report), bold=True)]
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
