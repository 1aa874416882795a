"""What `validate` found, as text."""

from sdkgen.report.safe_text import printable
from sdkgen.report.wording import counted
from sdkgen.workflows.validate import Validation


def validation_text(result: Validation) -> str:
    """Errors come last, where the eye lands."""
    verdict = counted(len(result.errors), "error") if result.errors else "valid"
    if result.warnings:
        verdict += ", " + counted(len(result.warnings), "warning")
    return printable("\n".join([*map(str, result.warnings + result.errors), f"{result.origin}: {verdict}"]))
