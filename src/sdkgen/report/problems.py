"""Errors and warnings about a schema, as JSON and as GitHub's annotations."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sdkgen.report.github import annotation
from sdkgen.support.errors import Problem

_WHERE = re.compile(r"(?P<file>.*?)(?:#(?P<pointer>/.*)|:(?P<line>[0-9]+)(?::[0-9]+)?)?", re.DOTALL)


class _Place(NamedTuple):
    file: str
    pointer: str | None
    line: int | None


def problem_json(problem: Problem) -> dict[str, Any]:
    return {
        "message": problem.message,
        "hint": problem.hint,
        "where": problem.where,
        **_place(problem)._asdict(),
    }


def problem_annotations(problems: Sequence[Problem]) -> Iterator[str]:
    places = {problem.where: _place(problem) for problem in problems}
    lines: dict[str, int] = {}
    for file in {place.file for place in places.values() if place.pointer and os.path.isfile(place.file)}:
        from sdkgen.schema.lines import lines_of

        lines |= lines_of(file, (where for where, place in places.items() if place.file == file))
    for problem in problems:
        file, _, line = places[problem.where]
        text = (problem.where, problem.message, problem.hint and f"hint: {problem.hint}")
        yield annotation(
            "warning" if problem.warning else "error",
            "\n".join(filter(None, text)),
            file=file if os.path.isfile(file) else "",
            line=line or lines.get(problem.where),
        )


def _place(problem: Problem) -> _Place:
    parts = _WHERE.fullmatch(problem.where)
    assert parts
    return _Place(parts["file"], parts["pointer"], int(parts["line"]) if parts["line"] else None)
