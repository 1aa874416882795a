"""Errors and warnings about a schema, as JSON and as GitHub's annotations."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

from sdkgen.report.github import annotation
from sdkgen.support.errors import Problem


def problem_json(problem: Problem) -> dict[str, Any]:
    file, pointer = _file_and_pointer(problem)
    return {
        "message": problem.message,
        "where": problem.where,
        "file": file,
        "pointer": pointer,
        "hint": problem.hint,
    }


def problem_annotations(problems: Sequence[Problem]) -> Iterator[str]:
    lines: dict[str, int] = {}
    for file in {
        file for file, pointer in map(_file_and_pointer, problems) if pointer and os.path.isfile(file)
    }:
        from sdkgen.schema.lines import lines_of

        lines |= lines_of(
            file, (problem.where for problem in problems if problem.where.startswith(f"{file}#"))
        )
    for problem in problems:
        file, _ = _file_and_pointer(problem)
        yield annotation(
            "warning" if problem.warning else "error",
            "\n".join(
                filter(None, (problem.where, problem.message, problem.hint and f"hint: {problem.hint}"))
            ),
            file=file if os.path.isfile(file) else "",
            line=lines.get(problem.where),
        )


def _file_and_pointer(problem: Problem) -> tuple[str, str]:
    file, found, pointer = problem.where.partition("#/")
    return file, "/" + pointer if found else ""
