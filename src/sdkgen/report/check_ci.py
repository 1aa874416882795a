"""What `check` found, as JSON and as GitHub's annotations."""

import json
import os
from collections.abc import Iterator
from itertools import takewhile

from sdkgen.linediff import FileDiff
from sdkgen.report.check import advice, bounded_diff, notes, verdict
from sdkgen.report.github import annotation
from sdkgen.report.problems import problem_annotations, problem_json
from sdkgen.reproduce.checking import Checked
from sdkgen.reproduce.drift import Drift

FORMAT_VERSION = 1

_MEANINGS = {
    "edited": "This is not what the schema generates.",
    "missing": "The schema generates this file, and the SDK lacks it.",
    "stale": "The schema no longer generates this.",
    "extra": "This is no part of the generated SDK.",
}


def check_json(result: Checked) -> str:
    diffs = {file.path: file for file in result.diffs}
    report = {
        "format_version": FORMAT_VERSION,
        "schema": result.schema,
        "sdk": result.sdk,
        "ok": result.ok,
        "compared": result.compared,
        "cause": result.cause or None,
        "detected": result.detected,
        "matching_dialect": result.matching_dialect,
        "generator": result.generator,
        "drift": [
            {
                "path": entry.path,
                "status": entry.status,
                "remark": entry.remark or None,
                "file": _file(result, entry) or None,
                "line": _first_changed_line(diffs.get(entry.path)),
            }
            for entry in result.drift
        ],
        "excluded": result.excluded,
        "overlays": result.overlays,
        "hand_written": result.hand_written,
        "mend": result.mend,
        "warnings": list(map(problem_json, result.warnings)),
    }
    return json.dumps(report, indent=2)


def check_github(result: Checked) -> str:
    """Annotations alone: on a line of its own, text from the SDK could pass for a command to the runner."""
    return "\n".join(_annotations(result))


def _annotations(result: Checked) -> Iterator[str]:
    summary = "\n".join([*notes(result), verdict(result), *advice(result)])
    yield annotation("notice" if result.ok else "error", summary, title="sdkgen check")
    diffs = {file.path: file for file in result.diffs}
    for entry in result.drift:
        diff = diffs.get(entry.path)
        lines = [_MEANINGS[entry.status], entry.remark, *(bounded_diff(diff) if diff else ())]
        yield annotation(
            "error",
            "\n".join(filter(None, lines)),
            title=f"{entry.status} {entry.path}",
            file=_file(result, entry),
            line=_first_changed_line(diff),
        )
    yield from problem_annotations(result.warnings)


def _file(result: Checked, entry: Drift) -> str:
    """From the working folder; empty unless the SDK is a folder on disk."""
    if result.folder is None:
        return ""
    return os.path.relpath(os.path.join(result.folder, entry.path)).replace(os.sep, "/")


def _first_changed_line(diff: FileDiff | None) -> int | None:
    for hunk in diff.hunks() if diff else ():
        context = takewhile(lambda line: line.startswith(" "), hunk.lines)
        return max(hunk.old_start + len(list(context)), 1)
    return None
