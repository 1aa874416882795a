"""The workflow commands by which GitHub Actions annotates the lines of a pull request."""

import os
from pathlib import Path
from typing import Literal

from sdkgen.report.safe_text import printable

_IN_MESSAGE = {"%": "%25", "\n": "%0A"}
_MESSAGE_ESCAPES = str.maketrans(_IN_MESSAGE)
_PROPERTY_ESCAPES = str.maketrans(_IN_MESSAGE | {":": "%3A", ",": "%2C"})


def annotation(
    level: Literal["error", "warning", "notice"],
    message: str,
    *,
    title: str = "",
    file: str = "",
    line: int | None = None,
    columns: tuple[int, int] | None = None,
) -> str:
    """One line, whatever the text holds. `file` is relative to the working folder."""
    start, end = columns or (None, None)
    properties = {
        "file": file and _in_repository(file),
        "line": line,
        "col": start,
        "endColumn": end,
        "title": title,
    }
    written = (
        f"{key}={printable(str(value)).translate(_PROPERTY_ESCAPES)}"
        for key, value in properties.items()
        if value
    )
    return f"::{level} {','.join(written)}::{printable(message).translate(_MESSAGE_ESCAPES)}"


def _in_repository(file: str) -> str:
    """GitHub wants it from the root, whatever the step's `working-directory`."""
    path, root = Path(os.path.abspath(file)), os.environ.get("GITHUB_WORKSPACE")
    return (
        path.relative_to(os.path.realpath(root)).as_posix()
        if root and path.is_relative_to(os.path.realpath(root))
        else file
    )
