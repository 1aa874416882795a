"""What `generate` did, in a line, and a line for each file that it removed."""

from sdkgen.report.wording import one_line
from sdkgen.workflows.generate import Generated


def generated_text(result: Generated) -> str:
    counts = {
        "created": result.created,
        "updated": result.updated,
        "removed": result.removed,
        "unchanged": result.unchanged,
    }
    summary = ", ".join(f"{len(paths)} {verb}" for verb, paths in counts.items() if paths)
    lines = [f"{result.package} in {result.path}: {summary}" if summary else str(result.path)]
    lines += map(str, result.archives[1:])
    lines += [f"  removed {path}" for path in result.removed]
    lines += [f"  backed up {path} as {backup}" for path, backup in result.backups.items()]
    return "\n".join(map(one_line, lines))
