"""A diff as Markdown, for a pull-request comment or release notes."""

from collections.abc import Iterator
from itertools import chain

from sdkgen.api.results import ApiReport, Finding, Severity
from sdkgen.report.findings import HEADINGS, UNSEEN, doubt, tags, verdict, where
from sdkgen.report.markdown import LIMIT, Section, code, document, file_row, hunks_section, prose
from sdkgen.report.wording import counted
from sdkgen.workflows.diff import Diff

_MOST_OPEN_ROWS = 25


def diff_markdown(diff: Diff) -> str:
    return document(list(_sections(diff)))


def _sections(diff: Diff) -> Iterator[Section]:
    yield Section(f"## {prose(diff.title)}")
    if diff.api:
        yield Section(f"**{verdict(diff.api)}**" + (f"\n\n{UNSEEN}" if diff.api.has_provider else ""))
    yield from (Section(f"> {prose(caveat)}") for caveat in diff.caveats)
    reasons = (f"- {prose(reason)}" for reason in diff.reasons)
    yield Section("⚠️ Potentially problematic release", reasons, len(diff.reasons), "reason")
    if diff.unexplained:
        heading = f"Files with new lines that the generator does not explain ({len(diff.unexplained):,})"
        yield Section(heading, map(file_row, diff.unexplained), len(diff.unexplained), "file")
    elif diff.unexplained is not None:
        yield Section("The generator explains every new line.")
    if diff.api:
        yield from _api_sections(diff.api)
    if diff.folded:
        rules = (
            f"- {prose(rule.summary)}: {counted(rule.lines, 'line')} in {counted(rule.files, 'file')}"
            for rule in diff.folded
        )
        yield Section("Generator churn, folded", rules, len(diff.folded), "rule")
    if diff.files:
        count = len(diff.files)
        added, removed = sum(file.added for file in diff.files), sum(file.removed for file in diff.files)
        heading = f"Files changed ({count:,}): +{added:,} −{removed:,}"
        yield Section(heading, map(file_row, diff.files), count, "file", collapsed=count > _MOST_OPEN_ROWS)
    elif diff.files is not None:
        yield Section("Nothing else changed." if diff.folded else "No file changed.")
    heading = "Not compared, as only one kind of source has them"
    yield Section(heading, (f"- {code(path)}" for path in diff.left_out), len(diff.left_out), "file", True)
    yield hunks_section("Lines that the generator does not explain", diff.unexplained or ())
    yield hunks_section("Changes", diff.files or ())


def _api_sections(report: ApiReport) -> Iterator[Section]:
    unread = (f"- {code(file.path)}: {prose(file.reason)}" for file in report.not_compared)
    yield Section("Not compared", unread, len(report.not_compared), "file")
    # That every breaking change and warning is named matters more than their details.
    urgent = chain(*(_findings(report, severity, True) for severity in (Severity.BREAKING, Severity.WARNING)))
    detailed = sum(map(len, urgent)) < LIMIT * 9 // 10
    if not detailed:
        yield Section("_Left out to fit a comment: each finding's rule, effect, place and values._")
    for severity in Severity:
        count = report.count(severity)
        collapsed = severity is Severity.INFO and count > _MOST_OPEN_ROWS
        findings = _findings(report, severity, detailed)
        yield Section(f"{HEADINGS[severity]} ({count:,})", findings, count, "finding", collapsed)


def _findings(report: ApiReport, severity: Severity, detailed: bool) -> Iterator[str]:
    for group in report.groups(severity):
        heading = f"- **{code(group.name)}**\n"
        for finding in group.findings:
            yield f"{heading}  - {prose(finding.message)}{_details(finding) if detailed else ''}"
            heading = ""


def _details(finding: Finding) -> str:
    values = (("before", finding.old), ("after", finding.new), ("successor", finding.successor))
    lines = "".join(f"\n    - {when}: {code(value)}" for when, value in values if value is not None)
    place = code(where(finding)) if finding.places and finding.severity is not Severity.INFO else ""
    return f" <sub>{', '.join(filter(None, (tags(finding), doubt(finding), place)))}</sub>{lines}"
