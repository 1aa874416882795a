"""What `sdkgen rewrite` says about its work."""

import os

from sdkgen.errors import Problem
from sdkgen.workflows.rewrite import Rewrite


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
        message = f"{_files(len(old))} from before SDKs imported `builtins` (3.160) cannot be rewritten"
        hint = (
            "regenerate the SDK with `sdkgen generate`; if its schema is lost, `sdkgen extract` recovers it"
        )
        problems.append(Problem(message, os.path.commonpath(old), hint, warning=True))
    return problems


def rewrite_summary(result: Rewrite) -> str:
    changed, unchanged = (len(result.with_status(status)) for status in ("changed", "unchanged"))
    parts = [f"{_files(changed)} {'rewritten' if result.written else 'to rewrite'}", f"{unchanged} unchanged"]
    if left_alone := len(result.files) - changed - unchanged:
        parts.append(f"{left_alone} left alone")
    return ", ".join(parts) + "."


def _files(count: int) -> str:
    return f"{count} file" if count == 1 else f"{count} files"
