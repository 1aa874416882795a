"""Collects what is wrong with one schema, by place."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from sdkgen.schema.refusals import Refusal
from sdkgen.support.errors import Problem, did_you_mean

Spec: TypeAlias = dict[str, Any]  # one object of the document
SchemaPath: TypeAlias = tuple[str | int, ...]  # the keys that lead to a value

_MAX_SUGGESTIONS = 20  # each searches every known name


def pointer(origin: str, place: SchemaPath) -> str:
    """`schema.json#/types/a~1b`: a file and a JSON pointer."""
    steps = "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in place)
    return f"{origin}#{steps}" if steps else origin


class Findings:
    def __init__(self, origin: str) -> None:
        self.origin = origin
        self.problems: list[Problem] = []
        self.refusals: list[Refusal] = []
        self.is_past_limit = False
        self._malformed: set[SchemaPath] = set()
        self._suggestions = 0

    def malformed(self, place: SchemaPath, message: str, hint: str = "") -> None:
        """Reports a value of the wrong shape. What follows from its absence is not reported again."""
        self.problems.append(Problem(message, pointer(self.origin, place), hint))
        self._malformed.add(place)

    def is_malformed(self, place: SchemaPath) -> bool:
        return place in self._malformed

    def error(self, place: SchemaPath, message: str, hint: str = "") -> None:
        if place not in self._malformed:
            self.problems.append(Problem(message, pointer(self.origin, place), hint))

    def past_limit(self, place: SchemaPath, message: str, hint: str) -> None:
        self.is_past_limit = True
        self.error(place, message, hint)

    def warning(self, place: SchemaPath, message: str, hint: str = "") -> None:
        self.problems.append(Problem(message, pointer(self.origin, place), hint, warning=True))

    def outlawed(self, place: SchemaPath, message: str, since: int, hint: str) -> None:
        """Something that older schemas do and sdkgen accepts, but newer upstream releases refuse."""
        self.warning(place, message, f"{hint}; upstream refuses this from 3.{since} on")
        self.refused(place, message, hint, since=since)

    def refused(
        self,
        place: SchemaPath,
        message: str,
        hint: str,
        *,
        since: int = 0,
        until: int | None = None,
        by_default: bool = False,
    ) -> None:
        """An error only for some dialects, which is for whoever knows the dialect to report."""
        problem = Problem(message, pointer(self.origin, place), hint)
        self.refusals.append(Refusal(problem, since, until, by_default))

    def suggest(self, word: str, known: Iterable[str], otherwise: str) -> str:
        """A hint that names the closest known word, if there is one."""
        self._suggestions += 1
        if self._suggestions > _MAX_SUGGESTIONS:
            return otherwise
        # A slip of the keyboard spares one end of a word, and this test is far cheaper than comparing.
        half = len(word) // 2
        start, end = word[:half].lower(), word[half:].lower()
        near = [name for name in known if name.lower().startswith(start) or name.lower().endswith(end)]
        near.sort(key=lambda name: len(set(name).symmetric_difference(word)) + abs(len(name) - len(word)))
        return did_you_mean(word, near[:50]) or otherwise
