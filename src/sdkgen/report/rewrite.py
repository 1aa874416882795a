"""What `sdkgen rewrite` says about its work."""

import os

from sdkgen.output.rewriting import Rewrite
from sdkgen.report.wording import counted
from sdkgen.support.errors import Problem


def rewrite_problems(result: Rewrite) -> list[Problem]:
    problems = [
        Problem(
            f"left alone: {file.reason}",
            f"{file.path}:{file.line}" if file.line else file.path,
            warning=file.status == "skipped",
        )
        for file in result.with_status("skipped", "broken", "failed")
    ]
    if old := [os.path.abspath(file.path) for file in result.with_status("predates")]:
        files = counted(len(old), "file")
        message = f"{files} from before SDKs imported `builtins` (3.160) cannot be rewritten"
        hint = (
            "regenerate the SDK with `sdkgen generate`; if its schema is lost, `sdkgen extract` recovers it"
        )
        problems.append(Problem(message, os.path.commonpath(old), hint, warning=True))
    return problems


def rewrite_summary(result: Rewrite) -> str:
    changed, unchanged = (len(result.with_status(status)) for status in ("changed", "unchanged"))
    verb = "rewritten" if result.written else "to rewrite"
    parts = [f"{counted(changed, 'file')} {verb}", f"{unchanged:,} unchanged"]
    if left_alone := len(result.files) - changed - unchanged:
        parts.append(f"{left_alone:,} left alone")
    return ", ".join(parts) + "."
