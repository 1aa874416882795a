"""An audit for a terminal, and as JSON."""

import json
from collections.abc import Iterator
from textwrap import fill
from typing import Any

from sdkgen.accounting.result import NOT_COVERED, NOTICE_TITLES, Audit, AuditedFile
from sdkgen.report.diff_json import FORMAT_VERSION
from sdkgen.report.diff_text import hunks_text, warning_lines
from sdkgen.report.disclosures import warnings_json
from sdkgen.report.text_style import Style
from sdkgen.report.wording import counted

_WIDTH = 100


def audit_text(audit: Audit, colour: bool = False) -> Iterator[bytes]:
    """The verdict, the files to read and the notices; then the lines of each modified file."""
    style = Style(colour)
    yield "\n\n".join("\n".join(section) for section in _sections(audit, style)).encode() + b"\n"
    for file in audit.findings:
        if file.status != "handwritten" and file.diff and file.diff.unified and file.diff.status != "removed":
            yield f"\n{style(file.path, bold=True)}\n\n".encode()
            yield hunks_text(file.diff, colour)


def _sections(audit: Audit, style: Style) -> Iterator[list[str]]:
    generator = f"dialect {audit.dialect}" if audit.dialect else "sdkgen's default dialect"
    yield [
        f"{style(audit.title, bold=True)} {style(f'({generator}, by {audit.tool_name})', dim=True)}",
        style(audit.verdict, fg="green" if audit.clean else "red", bold=True),
        ", ".join(f"{count:,} {status}" for status, count in audit.counts.items() if count),
    ]
    if audit.warnings:
        yield warning_lines(audit.warnings, style)
    if not audit.clean:
        yield [style("Files to read", bold=True), *(_row(file, style) for file in audit.findings)]
    for kind, title in NOTICE_TITLES.items():
        values = [style(notice.value) for notice in audit.notices if notice.kind == kind]
        if kind == "environment" and values:
            values = fill(", ".join(values), _WIDTH, break_long_words=False, break_on_hyphens=False).split(
                "\n"
            )
        if values:
            yield [style(title, bold=True), *(f"  {value}" for value in values)]
    yield [NOT_COVERED]


def _row(file: AuditedFile, style: Style) -> str:
    row = f"  {style(file.status.ljust(11), fg='red')}  {style(file.path)}"
    if (diff := file.diff) and not diff.binary:
        size = (
            counted(diff.added, "line") if file.status == "handwritten" else f"+{diff.added} -{diff.removed}"
        )
        row += " " + style(f"({size})", dim=True)
    return f"{row} {style('; '.join(file.reasons))}".rstrip()


def audit_json(audit: Audit) -> str:
    report = {
        "format_version": FORMAT_VERSION,
        "name": audit.name,
        "version": audit.version or None,
        "dialect": audit.dialect,
        "tool_name": audit.tool_name,
        "clean": audit.clean,
        "counts": audit.counts,
        "notices": [{**notice._asdict(), "path": notice.path or None} for notice in audit.notices],
        "not_covered": NOT_COVERED,
        "warnings": warnings_json(audit.warnings),
        "files": [_file(file) for file in audit.files],
    }
    return json.dumps(report, indent=2) + "\n"


def _file(file: AuditedFile) -> dict[str, Any]:
    entry: dict[str, Any] = {"path": file.path, "status": file.status}
    if not file.explained:
        entry["reasons"] = file.reasons
    if file.diff:
        entry |= {"added": file.diff.added, "removed": file.diff.removed, "binary": file.diff.binary}
        if file.status != "handwritten":
            entry["hunks"] = [hunk._asdict() for hunk in file.diff.hunks()]
    return entry
