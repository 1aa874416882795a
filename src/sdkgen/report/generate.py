"""What `generate` did, in a line."""

from sdkgen.report.safe_text import printable
from sdkgen.workflows.generate import Generated


def generated_text(result: Generated) -> str:
    counts = {
        "created": result.created,
        "updated": result.updated,
        "removed": result.removed,
        "unchanged": result.unchanged,
    }
    summary = ", ".join(f"{len(paths)} {verb}" for verb, paths in counts.items() if paths)
    return printable(f"{result.package} in {result.path}: {summary}" if summary else str(result.path))
