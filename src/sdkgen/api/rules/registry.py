"""A rule keeps its id, its severity and its reason together. Its docstring is its documentation."""

from collections.abc import Callable, Collection
from inspect import cleandoc
from typing import Any, NamedTuple, TypeVar

from sdkgen.api.results import Severity
from sdkgen.api.surface import Kind, Role
from sdkgen.support.listing import first_few

PACKAGE = "package"

Subject = Kind | Role | str


class Note(NamedTuple):
    message: str
    old: str | None = None
    new: str | None = None


Verdict = Note | str | None  # None if the rule does not apply
Judge = TypeVar("Judge", bound=Callable[[Any], Verdict])


class Rule(NamedTuple):
    id: str
    severity: Severity
    judge: Callable[[Any], Verdict]
    extends: bool  # there is more to use, or a deprecation, so semver asks for a minor release

    @property
    def reason(self) -> str:
        return cleandoc(self.judge.__doc__ or "").replace("\n", " ")


RULES: dict[str, Rule] = {}
RULES_ON: dict[tuple[Subject, str], list[Rule]] = {}


def rule(
    id: str, severity: Severity, on: Collection[Subject], field: str, extends: bool = True
) -> Callable[[Judge], Judge]:
    """Registers a judge of changes of `field`. Of the rules on one change, the first that applies counts."""

    def register(judge: Judge) -> Judge:
        RULES[id] = Rule(id, severity, judge, extends)
        for subject in on:
            RULES_ON.setdefault((subject, field), []).append(RULES[id])
        return judge

    return register


def listed(names: Collection[str], most: int = 5) -> str:
    return first_few([f"`{name}`" for name in names], most)
