"""A diff as JSON."""

import json
from typing import Any

from sdkgen.linediff.results import FileDiff
from sdkgen.report.disclosures import warnings_json
from sdkgen.workflows.diff import Diff

FORMAT_VERSION = 1


def diff_json(diff: Diff) -> str:
    report: dict[str, Any] = {
        "format_version": FORMAT_VERSION,
        "old": diff.old._asdict(),
        "new": diff.new._asdict(),
        "partial": diff.is_partial,
        "include": diff.include,
        "exclude": diff.exclude,
        "warnings": warnings_json(diff.warnings),
        "reasons": diff.reasons,
        "caveats": diff.caveats,
    }
    if diff.api:
        from sdkgen.report.findings import findings_json

        report |= findings_json(diff.api)
    if diff.folded is not None:
        report["folded"] = [rule._asdict() for rule in diff.folded]
    if diff.files is not None:
        report["files"] = [_file(file) for file in diff.files]
    if diff.unexplained is not None:
        report["unexplained"] = [
            _file(file) | {"hunks": [hunk._asdict() for hunk in file.hunks()]} for file in diff.unexplained
        ]
    report["left_out"] = diff.left_out
    return json.dumps(report, indent=2) + "\n"


def _file(file: FileDiff) -> dict[str, Any]:
    keys = ("path", "old_path", "status", "added", "removed", "binary", "docstrings_only")
    return {key: getattr(file, key) for key in keys} | {"line_ends": file.line_ends or None}
