"""What `validate` found, as text, as JSON and as GitHub's annotations."""

from sdkgen.report.github import annotation
from sdkgen.report.problems import problem_annotations, problem_json
from sdkgen.report.safe_text import printable
from sdkgen.report.wording import counted
from sdkgen.workflows.validate import Validation

FORMAT_VERSION = 1


def validation_text(result: Validation) -> str:
    """Errors come last, where the eye lands."""
    return printable("\n".join([*map(str, result.warnings + result.errors), _verdict(result)]))


def validation_json(result: Validation) -> str:
    import json

    report = {
        "format_version": FORMAT_VERSION,
        "schema": result.origin,
        "ok": result.ok,
        "errors": list(map(problem_json, result.errors)),
        "warnings": list(map(problem_json, result.warnings)),
    }
    return json.dumps(report, indent=2)


def validation_github(result: Validation) -> str:
    """Errors come first, as GitHub shows only the first few."""
    verdict = annotation("notice", _verdict(result))
    return "\n".join([*problem_annotations(result.errors + result.warnings), verdict])


def _verdict(result: Validation) -> str:
    verdict = counted(len(result.errors), "error") if result.errors else "valid"
    if result.warnings:
        verdict += ", " + counted(len(result.warnings), "warning")
    return f"{result.origin}: {verdict}"
