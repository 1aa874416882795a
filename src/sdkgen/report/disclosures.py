"""What a reader has to know before trusting a verdict, worded once for every format."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from sdkgen.support.errors import Problem

if TYPE_CHECKING:
    from sdkgen.workflows.diff import Diff


def selection_options(diff: "Diff") -> list[str]:
    """The `--include` and `--exclude` that limited the comparison."""
    return [f"--include {glob}" for glob in diff.include] + [f"--exclude {glob}" for glob in diff.exclude]


def scope(is_partial: bool) -> str:
    """Ends a sentence that would otherwise speak of the whole package."""
    return " in the selected files" if is_partial else ""


def partial_sentence(options: Iterable[str]) -> str:
    return f"Partial report, limited by {' '.join(options)}. Other files were not compared."


def no_file_changed(diff: "Diff") -> str:
    return f"{'Nothing else' if diff.folded else 'No file'} changed{scope(diff.is_partial)}."


def all_explained(diff: "Diff") -> str:
    return f"The generator explains every new line{scope(diff.is_partial)}."


def warning_sentence(warning: Problem) -> str:
    where = f"{_shareable(warning.where)}: " if warning.where else ""
    hint = f" (hint: {warning.hint})" if warning.hint else ""
    return f"{where}{warning.message}{hint}"


def warnings_json(warnings: Iterable[Problem]) -> list[dict[str, Any]]:
    return [
        {"message": each.message, "where": _shareable(each.where) or None, "hint": each.hint or None}
        for each in warnings
    ]


def _shareable(where: str) -> str:
    """A report is passed on, so it names a file without the folders of this machine."""
    path, mark, pointer = where.partition("#")
    return os.path.basename(path) + mark + pointer if os.path.isabs(path) else where
