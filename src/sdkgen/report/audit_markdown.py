"""An audit as Markdown, for a pull-request comment or a review's record."""

from sdkgen.accounting.result import NOT_COVERED, NOTICE_TITLES, Audit, AuditedFile
from sdkgen.report.markdown import Section, code, document, hunks_section, prose, warnings_section

_MOST_OPEN_ROWS = 12


def audit_markdown(audit: Audit) -> str:
    counts = audit.counts
    table = [counts, ["---:"] * len(counts), [f"{count:,}" for count in counts.values()]]
    findings = audit.findings
    sections = [
        Section(f"## Audit of {prose(audit.title)}"),
        Section(f"**{audit.verdict}** {NOT_COVERED}"),
        warnings_section(audit.warnings),
        Section("\n".join(f"| {' | '.join(row)} |" for row in table)),
        Section("Files to read", map(_finding, findings), len(findings), "file"),
    ]
    for kind, title in NOTICE_TITLES.items():
        rows = [f"- {code(notice.value)}" for notice in audit.notices if notice.kind == kind]
        sections.append(Section(title, rows, len(rows), "value", collapsed=len(rows) > _MOST_OPEN_ROWS))
    diffs = [file.diff for file in findings if file.diff]
    return document([*sections, hunks_section("Lines that the generator does not explain", diffs)])


def _finding(file: AuditedFile) -> str:
    return f"- {code(file.path)}: " + "; ".join([f"**{file.status}**", *map(prose, file.reasons)])
